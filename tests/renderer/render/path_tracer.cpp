#include "render/path_tracer.hpp"

#include <unistd.h>

#include <fstream>
#include <map>
#include <numbers>
#include <random>

namespace penumbra::render_test {
namespace {

constexpr double kPi = std::numbers::pi;

glm::dvec3 around(const glm::dvec3& normal, double cosine, double turns) {
  const double sine = std::sqrt(1 - cosine * cosine);
  const glm::dvec3 tangent = glm::normalize(glm::cross(normal, glm::dvec3(0.31, 0.57, 0.76)));
  return normal * cosine +
         (tangent * std::cos(2 * kPi * turns) + glm::cross(normal, tangent) * std::sin(2 * kPi * turns)) * sine;
}

Hit next_hit(const Rays& rays, const Hit& from, const glm::dvec3& direction, double scale) {
  return rays.first_hit(from.position + from.normal * (scale * 2e-5), direction);
}

// A bounce off a facet that is drawn from GGX's distribution.
struct Glance {
  glm::dvec3 direction;
  double weight;   // Without Fresnel's term.
  double fresnel;  // Schlick's weight.
};

Glance glance(const glm::dvec3& normal, const glm::dvec3& to_eye, double alpha, const glm::dvec2& random) {
  const double cosine = std::sqrt((1 - random.x) / (1 + (alpha * alpha - 1) * random.x));
  const glm::dvec3 facet = around(normal, cosine, random.y);
  const glm::dvec3 direction = glm::reflect(-to_eye, facet);
  const auto lambda = [&](const glm::dvec3& ray) {
    return (std::sqrt(1 + alpha * alpha * (std::pow(glm::dot(ray, normal), -2) - 1)) - 1) / 2;
  };
  const double aligned = glm::dot(facet, to_eye);
  if (glm::dot(direction, normal) <= 0 || aligned <= 0) return {normal, 0, 0};
  return {direction, aligned / (cosine * glm::dot(to_eye, normal) * (1 + lambda(to_eye) + lambda(direction))),
          std::pow(1 - aligned, 5)};
}

class PathTracer {
 public:
  PathTracer(const Rays& rays, const scene::Material& material, const Sky& sky)
      : rays_(rays),
        sky_(sky),
        color_(material.base_color),
        is_metal_(material.metallic > 0),
        alpha_(std::max(material.roughness * material.roughness, 1e-3F)) {}

  // Follows both lobes at the first bounce, and one of them at the later ones.
  glm::dvec3 leaving(const Hit& hit, const glm::dvec3& to_eye, const glm::dvec2& random, double scale,
                     int bounces = 0) {
    const glm::dvec3 head_on = is_metal_ ? color_ : glm::dvec3(0.04);
    const glm::dvec2 sums = single_bounce(glm::dot(to_eye, hit.normal));
    const glm::dvec3 regained = 1.0 + head_on * (1 / sums.x - 1);
    const glm::dvec3 reflected = regained * (head_on * (sums.x - sums.y) + sums.y);
    const auto arriving = [&](const glm::dvec3& direction) {
      constexpr int kMostBounces = 40;
      const Hit next = next_hit(rays_, hit, direction, scale);
      if (next.id == 0) return sky_(direction);
      return bounces == kMostBounces ? glm::dvec3(0)
                                     : leaving(next, -direction, {uniform(), uniform()}, scale, bounces + 1);
    };
    const double gloss_chance = is_metal_ ? 1 : bounces == 0 ? 0 : reflected.x;
    const bool is_glossy = uniform() < gloss_chance;
    glm::dvec3 sum(0);
    if (is_glossy || bounces == 0) {
      const Glance bounce = glance(hit.normal, to_eye, alpha_, random);
      if (bounce.weight > 0)
        sum += arriving(bounce.direction) * regained * glm::mix(head_on, glm::dvec3(1), bounce.fresnel) *
               bounce.weight / (is_glossy ? gloss_chance : 1);
    }
    if (!is_glossy)
      sum += arriving(around(hit.normal, std::sqrt(1 - random.x), random.y)) * color_ * (1 - reflected.x) /
             (1 - gloss_chance);
    return sum;
  }

  double uniform() { return static_cast<double>(generator_()) / 0x1p32; }

 private:
  // All that one bounce returns of even light, and the same weighted by Fresnel's term.
  glm::dvec2 single_bounce(double cosine) {
    constexpr int kSteps = 64;
    constexpr int kSamples = 1000;
    const auto [entry, is_new] = sums_.try_emplace(static_cast<int>(std::clamp(cosine, 0.0, 0.999) * kSteps), 0);
    for (int i = 0; is_new && i < kSamples; ++i) {
      const glm::dvec3 normal(0, 0, 1);
      const Glance bounce = glance(normal, around(normal, (entry->first + 0.5) / kSteps, 0), alpha_,
                                   {(i + 0.5) / kSamples, i * std::numbers::phi});
      entry->second += bounce.weight * glm::dvec2(1, bounce.fresnel) / double{kSamples};
    }
    return entry->second;
  }

  const Rays& rays_;
  const Sky& sky_;
  glm::dvec3 color_;
  bool is_metal_;
  double alpha_;
  std::map<int, glm::dvec2> sums_;
  std::mt19937 generator_{1};
};

}  // namespace

SkyFile::SkyFile(const Sky& sky, int width) {
  static int count = 0;
  path_ = std::filesystem::temp_directory_path() / scene::text("penumbra-sky-", getpid(), "-", ++count, ".hdr");
  std::ofstream file(path_, std::ios::binary);
  file << "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y " << width / 2 << " +X " << width << "\n";
  for (int y = 0; y < width / 2; ++y) {
    for (int x = 0; x < width; ++x) {
      const double down = 2 * kPi * (y + 0.5) / width, turn = 2 * kPi * (x + 0.5) / width - kPi;
      const glm::dvec3 color = sky({std::sin(down) * std::cos(turn), std::cos(down), std::sin(down) * std::sin(turn)});
      int exponent = 0;
      std::frexp(std::max({color.r, color.g, color.b}), &exponent);
      for (int i = 0; i < 3; ++i) file.put(static_cast<char>(static_cast<int>(std::ldexp(color[i], 8 - exponent))));
      file.put(static_cast<char>(exponent + 128));
    }
  }
}

SkyFile::~SkyFile() {
  std::error_code ignored;
  std::filesystem::remove(path_, ignored);
}

double traced_occlusion(const Rays& rays, const Hit& hit, int samples) {
  double open = 0;
  for (int i = 0; i < samples; ++i) {
    open +=
        next_hit(rays, hit, around(hit.normal, std::sqrt((i + 0.5) / samples), i * std::numbers::phi), hit.depth).id ==
                0
            ? 1
            : 0;
  }
  return open / samples;
}

std::vector<glm::dvec3> trace_paths(const Scene& scene, const scene::Material& material, const Camera& camera,
                                    render::Resolution size, const Sky& sky, int samples) {
  const Rays rays(scene);
  PathTracer tracer(rays, material, sky);
  std::vector<glm::dvec3> picture;
  for (const Hit& hit : rays.trace(camera, size)) {
    glm::dvec3& mean = picture.emplace_back(0);
    const glm::dvec3 to_eye = glm::normalize(glm::dvec3(camera.pose[3]) - hit.position);
    const glm::dvec2 shift(tracer.uniform(), tracer.uniform());
    for (int i = 0; hit.id != 0 && i < samples; ++i) {
      mean += tracer.leaving(hit, to_eye, {(i + shift.x) / samples, i * std::numbers::phi + shift.y}, hit.depth) /
              static_cast<double>(samples);
    }
  }
  return picture;
}

}  // namespace penumbra::render_test
