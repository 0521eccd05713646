// The renderer's context, and the objects that live in it.
#include "render/renderer.hpp"

#include <tuple>

#include "render/context.hpp"
#include "render/depth_probe.hpp"
#include "render/labels/labelled_frame.hpp"
#include "render/missing.hpp"
#include "scene/error.hpp"
#include "scene/paths.hpp"

namespace penumbra::render {

scene::InputPaths inputs_of(const scene::Snapshot& scene, const Options& options) {
  if (options.hdri_file.empty()) return scene.inputs;
  std::vector<std::string> paths = scene.inputs ? *scene.inputs : std::vector<std::string>();
  paths.push_back(scene::absolute_path(options.hdri_file));
  return std::make_shared<const std::vector<std::string>>(std::move(paths));
}

class Renderer::Implementation {
 public:
  explicit Implementation(Driver driver)
      : context_(driver == Driver::kPenumbra ? make_penumbra_context() : make_system_context()) {
    context_->use([this] {
      info_ = {reinterpret_cast<const char*>(glGetString(GL_RENDERER)),
               reinterpret_cast<const char*>(glGetString(GL_VERSION))};
      if (!gl::has_extension("GL_ARB_clip_control"))
        scene::fail("the driver lacks GL_ARB_clip_control: ", info_.renderer);
      resources_ = std::make_unique<RendererResources>();
    });
  }
  Implementation(const Implementation&) = delete;
  Implementation& operator=(const Implementation&) = delete;
  ~Implementation() {
    try {
      context_->use([this] { resources_.reset(); });
    } catch (const std::exception&) {
      // Its names would be deleted from whichever context is current. Ours takes the objects with it.
      std::ignore = resources_.release();
    }
  }

  template <class Work>
  auto use(const Work& work) {
    decltype(work(*resources_)) result{};
    context_->use([&] { result = work(*resources_); });
    return result;
  }
  [[nodiscard]] const DriverInfo& info() const { return info_; }

 private:
  std::unique_ptr<Context> context_;
  DriverInfo info_;
  std::unique_ptr<RendererResources> resources_;
};

Renderer::Renderer(Driver driver) : implementation_(std::make_unique<Implementation>(driver)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::prepare(const Options& options) {
  validate(options);
  if (!options.outputs.color && !options.outputs.linear_color) return;
  implementation_->use([&](RendererResources& resources) {
    EnvironmentMaps& environment = resources.frame.lit.environment;
    environment.choose(options.hdri_file);
    environment.prepare_reflectance_table(false);
    if (!options.plain) environment.prepare_reflections(resources.frame.drawer);
    return true;
  });
}

Frame Renderer::render(const scene::Scene& scene, const Camera& camera, const Options& options, const Motion& motion) {
  return render(scene.snapshot(), camera, options, motion);
}

Frame Renderer::render(const std::shared_ptr<const scene::Snapshot>& scene, const Camera& camera,
                       const Options& options, const Motion& motion) {
  validate(camera);
  validate(options);
  if (motion.camera) validate(*motion.camera);
  check_nothing_missing(*scene, options);
  Frame frame = implementation_->use(
      [&](RendererResources& resources) { return draw_labelled_frame(resources, scene, camera, options, motion); });
  frame.inputs = inputs_of(*scene, options);
  return frame;
}

double Renderer::measure_depth_step(const DepthRange& range, double distance) {
  validate(Camera{.near = range.near, .far = range.far});
  if (!(distance >= range.near && distance <= range.far)) scene::fail("the distance must lie from near to far");
  return implementation_->use(
      [&](RendererResources& resources) { return probe_depth_step(resources.frame.drawer, range, distance); });
}

const DriverInfo& Renderer::driver() const { return implementation_->info(); }

}  // namespace penumbra::render
