// Masks and lenses against Embree, and what a loop of edits costs the driver.
#include <gtest/gtest.h>

#include "render/context.hpp"
#include "render/gl_functions.hpp"
#include "render/optics.hpp"
#include "render/rays.hpp"
#include "render/resident.hpp"

namespace penumbra::render_test {
namespace {

constexpr render::Resolution kLabelSize{200, 150};

std::vector<scene::Geometry> heap_of_shapes() {
  return {sphere({0, 0.5, 0}, 0.5, 16), box({-0.9, 0, 0.4}, {0.1, 0.4, 0.8}), sphere({0.3, 0.3, -0.9}, 0.3, 16),
          box({1.2, 0, -0.5}, {2.6, 1.4, 0}), floor_of(6)};
}

Scene scene_of_each(std::span<const scene::Geometry> shapes) {
  Scene scene;
  for (const scene::Geometry& shape : shapes) scene.add_mesh("shape", shape);
  return scene;
}

std::vector<Hit> trace_lens(const Scene& scene, const Camera& camera) {
  const Rays rays(scene);
  if (camera.is_pinhole()) return rays.trace(camera, kLabelSize);
  const render::Optics optics(camera, kLabelSize);
  std::vector<Hit> hits;
  for (int y = 0; y < kLabelSize.height; ++y) {
    for (int x = 0; x < kLabelSize.width; ++x) {
      const std::optional<glm::dvec3> ray = optics.direction({x, y});
      hits.push_back(ray ? rays.first_hit(camera.pose[3], glm::dmat3(camera.pose) * *ray) : Hit());
    }
  }
  return hits;
}

std::vector<Camera> cameras_with_lenses() {
  std::vector<Camera> cameras(4, looking({0.4, 1.1, 3}, {0, 0.4, 0}));
  cameras[0].view_angle_degrees = cameras[1].view_angle_degrees = 45;
  cameras[1].distortion = {-0.2, 0.05, 0.01, -0.01};
  cameras[2].lens = render::LensModel::kFisheye;
  cameras[2].view_angle_degrees = 200;
  cameras[3] = looking({0.7, 0.8, 0.3}, {0, 0.4, 0});
  cameras[3].lens = render::LensModel::kEquirectangular;
  return cameras;
}

TEST(Labels, EmbreeConfirmsAmodalMasks) {
  const std::vector<scene::Geometry> shapes = heap_of_shapes();
  for (const Camera& camera : cameras_with_lenses()) {
    const Frame frame = renderer().render(scene_of_each(shapes), camera,
                                          {.resolution = kLabelSize, .outputs = {.color = false, .instances = true}});
    ASSERT_EQ(frame.instances->size(), shapes.size());
    size_t hidden = 0;
    for (const render::Instance& instance : *frame.instances) {
      const std::vector<Hit> hits = trace_lens(scene_of_each({&shapes[instance.id - 1], 1}), camera);
      const std::vector<uint8_t> mask = instance.amodal.pixels(kLabelSize);
      size_t wrong = 0;
      for (size_t i = 0; i < mask.size(); ++i) wrong += (mask[i] != 0) != (hits[i].id != 0);
      // A pinhole's rasteriser rounds vertices to 1/256 of a pixel.
      EXPECT_LE(wrong, camera.is_pinhole() ? 3U : 0U) << instance.id;
      hidden += instance.amodal.area - instance.visible.area;
    }
    EXPECT_GT(hidden, 300U);
  }
}

TEST(Labels, EachPixelOfALensHasWhatItsOwnRayHits) {
  const Scene scene = scene_of_each(heap_of_shapes());
  for (const Camera& camera : cameras_with_lenses()) {
    if (camera.is_pinhole()) continue;
    const Frame frame = renderer().render(
        scene, camera, {.resolution = kLabelSize, .outputs = {.color = false, .ids = true, .ray_distance = true}});
    const std::vector<Hit> hits = trace_lens(scene, camera);
    for (size_t i = 0; i < hits.size(); ++i) {
      ASSERT_EQ(frame.ids[i], hits[i].id) << i;
      // A ray's direction is floats, whose rounding counts for more where it grazes a surface.
      const double facing =
          std::abs(glm::dot(glm::normalize(hits[i].position - glm::dvec3(camera.pose[3])), hits[i].normal));
      ASSERT_NEAR(frame.ray_distance[i], hits[i].depth, hits[i].id == 0 ? 0 : 3e-7 * hits[i].depth / facing) << i;
    }
  }
}

int uploads = 0;

// Runs `work` with a driver that counts the uploads of buffers and textures.
void counting_uploads(const std::function<void()>& work) {
  render::make_penumbra_context()->use([&] {
    static const render::gl::Functions* real = nullptr;
    real = render::gl::current_functions;
    render::gl::Functions counting = *real;
    counting.glBufferData = [](GLenum target, GLsizeiptr size, const void* data, GLenum usage) {
      ++uploads;
      real->glBufferData(target, size, data, usage);
    };
    counting.glGenerateMipmap = [](GLenum target) {
      ++uploads;
      real->glGenerateMipmap(target);
    };
    render::gl::current_functions = &counting;
    work();
    render::gl::current_functions = real;
  });
}

TEST(Edits, MovingPaintingHidingAndCopyingUploadNothing) {
  scene::Model model{.images = {std::make_shared<const scene::Image>(scene::Image{1, 1, {9, 9, 9, 255}})}};
  model.materials.emplace_back().textures[scene::kBaseColorMap].image = 0;
  for (int i = 0; i < 30; ++i) {
    const auto geometry = std::make_shared<const scene::Geometry>(sphere({i, 0, 0}, 0.4, 4));
    model.meshes.push_back({"ball", {{.geometry = geometry, .material = 0, .targets = {{geometry->positions}}}}});
    model.nodes.push_back({.mesh = i, .morph_weights = {i == 29 ? 0.5 : 0}});
  }
  Scene scene(model);
  counting_uploads([&] {
    render::Resident resident;
    const auto show = [&] {
      resident.update(scene.snapshot());
      for (const scene::Part& part : scene.snapshot()->parts)
        resident.bind(part.material->textures[scene::kBaseColorMap], scene::kBaseColorMap);
      return std::exchange(uploads, 0);
    };
    EXPECT_GT(show(), 30);
    for (int frame = 0; frame < 3; ++frame) {
      for (int node = 0; node < 30; ++node) {
        scene::Material material = scene.material(node);
        material.base_color.r = 0.1F * static_cast<float>(frame);
        scene.set_material(node, material);
        scene.set_transform(node, scene::translation_by({0, frame + node, 0}));
        scene.set_visible(node, node != frame);
      }
      const int copy = scene.copy_node(10, "copy");
      EXPECT_EQ(show(), 0);
      scene.remove_node(copy);
    }
  });
}

}  // namespace
}  // namespace penumbra::render_test
