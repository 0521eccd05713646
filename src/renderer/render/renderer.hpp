// A scene and a camera in; colour, depth and more out.
#pragma once

#include <memory>
#include <string>

#include "render/depth_buffer.hpp"
#include "render/frame.hpp"

namespace penumbra::render {

struct DriverInfo {
  std::string renderer;  // GL_RENDERER.
  std::string version;   // GL_VERSION.
};

// The files that a frame is made from, which no output may replace.
scene::InputPaths inputs_of(const scene::Snapshot& scene, const Options& options);

// Owns a GL context, and keeps the last scene's meshes, textures and shadow maps in it, so reuse one for many frames.
// Any thread may use it, one at a time. It leaves the program's own contexts, and its choice of driver, as they are.
// Errors are scene::Error.
class Renderer {
 public:
  explicit Renderer(Driver driver = Driver::kPenumbra);
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  // Optional: does now the part of a first frame's work that needs no scene, such as reading the HDRI.
  void prepare(const Options& options);

  // The result depends on the arguments alone, not on earlier frames.
  Frame render(const scene::Scene& scene, const Camera& camera, const Options& options = {}, const Motion& motion = {});
  // A snapshot never changes, so renderers on several threads may share one.
  Frame render(const std::shared_ptr<const scene::Snapshot>& scene, const Camera& camera, const Options& options = {},
               const Motion& motion = {});

  // The average step in distance between the values that the driver really stores, from `distance` on.
  double measure_depth_step(const DepthRange& range, double distance);

  [[nodiscard]] const DriverInfo& driver() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace penumbra::render
