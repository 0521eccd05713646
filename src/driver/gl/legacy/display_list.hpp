// Compiles and runs display lists.
#pragma once

#include <memory>
#include <vector>

#include "legacy/vertex_batch.hpp"
#include "state/context.hpp"
#include "state/display_list.hpp"
#include "state/name_table.hpp"

namespace penumbra::legacy {

// Does nothing for a name that has no list, or past the limit of nesting.
void execute_list(Context& ctx, GLuint name);

// Gathers each stretch of vertex commands into one call, which draws a mesh made here and now.
class ListCompiler {
 public:
  ListCompiler(Context& ctx, GLuint name, GLenum mode)
      : ctx_(ctx), list_(std::make_shared<DisplayList>(name)), mode_(mode) {}

  [[nodiscard]] GLuint name() const { return list_->name; }
  [[nodiscard]] GLenum mode() const { return mode_; }
  // Whether a primitive has begun within the stretch. Only then may `vertex` and `end` be called, and only else
  // `begin`.
  [[nodiscard]] bool in_primitive() const { return in_primitive_; }

  void append(std::unique_ptr<RecordedCall> call);
  void begin(GLenum mode);
  void attribute(int attribute, const Float4& value);  // Not attribute 0.
  void vertex(const Float4& position) { batch_.add_vertex(position); }
  void end() { in_primitive_ = false; }
  std::shared_ptr<DisplayList> finish();

 private:
  void close_stretch();

  Context& ctx_;
  std::shared_ptr<DisplayList> list_;
  GLenum mode_;
  VertexBatch batch_;
  bool in_primitive_ = false;
};

}  // namespace penumbra::legacy
