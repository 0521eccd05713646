// Draws a scene as the driver would, and compares pictures.
#include <cmath>
#include <cstddef>
#include <cstring>
#include <map>
#include <sstream>
#include <utility>

#include "base/settings.hpp"
#include "exec/queue.hpp"
#include "reference/scene.hpp"

namespace penumbra::reference {
namespace {

using format::Format;

template <class T>
std::shared_ptr<resource::Buffer> buffer_of(const std::vector<T>& items) {
  return std::make_shared<resource::Buffer>(items.size() * sizeof(T), items.data());
}

struct MeshBuffers {
  explicit MeshBuffers(const Mesh& mesh) {
    const auto vertices = buffer_of(mesh.vertices);
    arrays = std::make_shared<pipeline::VertexArrays>(pipeline::VertexArrays{
        {{.buffer = vertices, .stride = sizeof(Vertex), .attribute = 0},
         {.buffer = vertices, .offset = offsetof(Vertex, color), .stride = sizeof(Vertex), .attribute = 1},
         {.buffer = buffer_of(mesh.instance_offsets), .stride = sizeof(Float4), .divisor = 1, .attribute = 2}}});
    std::vector<uint8_t> bytes(mesh.indices.size() * mesh.index_size);
    for (size_t i = 0; i < mesh.indices.size(); ++i)
      std::memcpy(&bytes[i * mesh.index_size], &mesh.indices[i], mesh.index_size);
    indices = buffer_of(bytes);
  }

  std::shared_ptr<const pipeline::VertexArrays> arrays;
  std::shared_ptr<resource::Buffer> indices;
};

class QueueRenderer {
 public:
  explicit QueueRenderer(const Scene& scene) : scene_(scene) {
    const auto image = [&](Format format) -> resource::ImageLayer {
      if (format == Format::kNone) return {};
      return {std::make_shared<resource::Image>(format, scene.width, scene.height, 1, scene.samples)};
    };
    target_ = std::make_shared<pipeline::Target>(
        pipeline::Target{.colors = {image(scene.color_format)},
                         .depth = image(scene.depth_format),
                         .stencil = image(scene.has_stencil ? Format::kS8 : Format::kNone),
                         .width = scene.width,
                         .height = scene.height,
                         .samples = scene.samples});
  }

  Picture run() {
    for (const Step& step : scene_.steps) {
      if (step.clear) queue_.clear(target_, *step.clear);
      if (step.draw) draw(*step.draw);
      if (step.ends_pass) queue_.finish();
    }
    Picture picture{std::vector<Sample>(static_cast<size_t>(scene_.width) * scene_.height * scene_.samples)};
    read(target_->colors[0], offsetof(Sample, color), picture);
    read(target_->depth, offsetof(Sample, depth), picture);
    read(target_->stencil, offsetof(Sample, stencil), picture);
    queue_.finish();
    picture.samples_passed = *samples_passed_;
    return picture;
  }

 private:
  void draw(const Draw& draw) {
    const Mesh& mesh = *draw.mesh;
    const MeshBuffers& buffers = buffers_.try_emplace(&mesh, mesh).first->second;
    const auto uniforms = std::bit_cast<std::array<uint32_t, 16>>(draw.matrix);
    queue_.draw({.target = target_,
                 .program = exec::make_draw_kernels(*draw.shaders),
                 .state = std::make_shared<pipeline::State>(draw.state),
                 .arrays = buffers.arrays,
                 .bindings = bindings_,
                 .samples_passed = draw.counts_samples ? samples_passed_ : nullptr},
                {.call = {.primitive = mesh.primitive,
                          .index_size = mesh.index_size,
                          .restart = mesh.restarts,
                          .restart_index = mesh.restart_index(),
                          .count = mesh.count(),
                          .instances = draw.instances},
                 .indices = buffers.indices.get(),
                 .uniforms = uniforms});
  }

  void read(const resource::ImageLayer& source, size_t field, Picture& picture) {
    if (!source.image) return;
    resource::Image& image = *source.image;
    queue_.access(image, exec::ImageAccess::kRead);
    Sample* next = picture.samples.data();
    for (int y = 0; y < scene_.height; ++y)
      for (int x = 0; x < scene_.width; ++x)
        for (int sample = 0; sample < scene_.samples; ++sample)
          std::memcpy(reinterpret_cast<std::byte*>(next++) + field, image.texel(x, y, 0, sample), image.texel_size());
  }

  const Scene& scene_;
  std::shared_ptr<const pipeline::Target> target_;
  std::shared_ptr<const pipeline::Bindings> bindings_ = std::make_shared<pipeline::Bindings>();
  std::shared_ptr<exec::SampleCounter> samples_passed_ = std::make_shared<exec::SampleCounter>(0);
  std::map<const Mesh*, MeshBuffers> buffers_;
  exec::Queue queue_;
};

bool same_color(Format format, const Sample& a, const Sample& b) {
  if (std::memcmp(&a.color, &b.color, sizeof a.color) == 0) return true;
  const Float4 first = format::unpack_floats(format, &a.color), second = format::unpack_floats(format, &b.color);
  for (int c = 0; c < 4; ++c)
    if (first[c] != second[c] && !(std::isnan(first[c]) && std::isnan(second[c]))) return false;
  return true;
}

std::ostream& operator<<(std::ostream& out, const Sample& sample) {
  out << std::hex << "colour";
  for (const uint32_t word : sample.color) out << ' ' << word;
  return out << ", depth " << sample.depth << ", stencil " << +sample.stencil << std::dec;
}

}  // namespace

Picture draw_with_queue(const Scene& scene, QueueOptions options) {
  const Settings before = settings();
  settings().threads = options.threads;
  settings().planned_threads = options.threads * options.threads;  // So that tiles are cut into many pieces too.
  settings().shortcuts = options.shortcuts;
  Picture picture = QueueRenderer(scene).run();
  settings() = before;
  return picture;
}

std::string difference(const Scene& scene, const Picture& actual, const Picture& expected) {
  std::ostringstream out;
  size_t wrong = 0;
  for (size_t i = 0; i < actual.samples.size(); ++i) {
    const Sample &got = actual.samples[i], &wanted = expected.samples[i];
    if (got.depth == wanted.depth && got.stencil == wanted.stencil && same_color(scene.color_format, got, wanted))
      continue;
    if (wrong++) continue;
    const size_t pixel = i / scene.samples;
    out << "sample " << i % scene.samples << " of (" << pixel % scene.width << ", " << pixel / scene.width << ") has "
        << got << " for " << wanted;
  }
  if (wrong) out << "; " << wrong << " samples differ. ";
  if (actual.samples_passed != expected.samples_passed)
    out << actual.samples_passed << " samples passed for " << expected.samples_passed;
  return out.str();
}

}  // namespace penumbra::reference
