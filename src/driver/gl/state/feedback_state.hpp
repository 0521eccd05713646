// Transform feedback objects.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include <optional>
#include "state/buffer_bindings.hpp"
#include "state/limits.hpp"
#include "state/name_table.hpp"

namespace penumbra::pipeline {
struct DrawResults;
}  // namespace penumbra::pipeline

namespace penumbra::state {

class Context;
struct LoadedProgram;

// A change to the bound one sets kDirtyFeedback.
struct Feedback : Object {
  using Object::Object;

  [[nodiscard]] bool is_active() const { return program != nullptr; }
  [[nodiscard]] bool is_recording() const { return is_active() && !paused; }

  [[nodiscard]] bool records_stream(int stream) const;
  // Points a draw at the free part of each buffer, and afterwards notes how far it got.
  void open(Context& ctx, pipeline::DrawResults& results);
  void close(const pipeline::DrawResults& results);

  std::array<BufferRange, kMaxFeedbackBuffers> ranges;
  // By stream, before the last glEndTransformFeedback, if there has been one.
  std::optional<std::array<GLsizei, kMaxVertexStreams>> recorded_vertices;

  // These hold from glBeginTransformFeedback to glEndTransformFeedback.
  std::shared_ptr<LoadedProgram> program;
  GLenum mode = GL_POINTS;
  bool paused = false;
  std::array<GLsizeiptr, kMaxFeedbackBuffers> vertex_bytes{};  // 0 for a buffer that is not used.
  std::array<int, kMaxFeedbackBuffers> streams{};
  std::array<GLsizeiptr, kMaxFeedbackBuffers> written_bytes{};

 private:
  [[nodiscard]] GLsizeiptr free_bytes(int buffer) const;
};

struct FeedbackState {
  [[nodiscard]] std::shared_ptr<Feedback> find(GLuint name) const {
    return name == 0 ? default_object : names.find(name);
  }

  NameTable<Feedback> names;
  std::shared_ptr<Feedback> default_object = std::make_shared<Feedback>(0);
  std::shared_ptr<Feedback> bound = default_object;
};

}  // namespace penumbra::state
