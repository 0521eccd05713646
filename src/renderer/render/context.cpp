// Making a context current for a piece of work.
#include "render/context.hpp"

#include <future>

#include "scene/error.hpp"

namespace penumbra::render {

void Context::use(const std::function<void()>& work) {
  const auto work_here = [&] {
    if (!make_current()) scene::fail("another thread is using this renderer");
    const auto leave = [](Context* context) { context->release(); };
    const std::unique_ptr<Context, decltype(leave)> current(this);
    gl::current_functions = &functions_;
    work();
  };
  thread_has_context() ? std::async(std::launch::async, work_here).get() : work_here();
}

void Context::load_functions(const std::function<void*(const char*)>& find) {
#define PENUMBRA_LOAD(name) functions_.name = reinterpret_cast<decltype(&::name)>(find(#name));
  PENUMBRA_GL_FUNCTIONS(PENUMBRA_LOAD)
#undef PENUMBRA_LOAD
}

}  // namespace penumbra::render
