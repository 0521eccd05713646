// What the scenes that need no model share.
#pragma once

#include <glm/gtc/matrix_transform.hpp>
#include <random>

#include "scene.hpp"

inline std::vector<glm::vec4> random_points(int count, int seed) {
  std::mt19937 bits(seed + 1);
  const auto next = [&] { return float(bits() >> 8) / float(1 << 23) - 1.0f; };
  std::vector<glm::vec4> points(count);
  for (glm::vec4& point : points) point = {next(), next(), next(), next()};
  return points;
}

inline glm::mat4 orbit(float angle, float aspect, float distance, float height) {
  return glm::perspective(0.8f, aspect, 0.1f, 200.0f) *
         glm::lookAt(glm::vec3{distance * std::sin(angle), height, distance * std::cos(angle)}, {0, 0, 0}, {0, 1, 0});
}

template <class Concrete>
Create prepare(const Options& options) {
  return [options] { return std::make_unique<Concrete>(options); };
}
