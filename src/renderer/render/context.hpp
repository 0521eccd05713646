// An OpenGL 3.3 core context with no window.
#pragma once

#include <functional>
#include <memory>

#include "render/gl_functions.hpp"

namespace penumbra::render {

class Context {
 public:
  Context() = default;
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  virtual ~Context() = default;

  // The context is current during `work`. If the program has one of its own current, another thread does the work.
  void use(const std::function<void()>& work);

 protected:
  void load_functions(const std::function<void*(const char*)>& find);

 private:
  [[nodiscard]] virtual bool thread_has_context() const = 0;
  [[nodiscard]] virtual bool make_current() = 0;
  virtual void release() = 0;

  gl::Functions functions_{};
};

// Both throw scene::Error.
std::unique_ptr<Context> make_penumbra_context();
std::unique_ptr<Context> make_system_context();

}  // namespace penumbra::render
