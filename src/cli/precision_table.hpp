// The smallest step in distance that each depth buffer resolves, and the ways to show it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/renderer.hpp"

namespace penumbra::cli {

struct PrecisionQuestion {
  double near = 0;
  double far = 0;
  std::vector<double> distances;
  double gap = 0;  // To be kept apart at `gap_distance`.
  double gap_distance = 0;
};

struct PrecisionRow {
  render::DepthRange range;
  std::vector<double> computed;  // For each of the question's distances.
  std::vector<double> measured;
  std::optional<double> near_for_gap;  // As render::near_that_resolves.
};

struct PrecisionTable {
  PrecisionQuestion question;
  std::vector<PrecisionRow> rows;  // Perspective, then orthographic.
};

PrecisionTable measure_precision(render::Renderer& renderer, const PrecisionQuestion& question);

std::string precision_text(const PrecisionTable& table);
std::string precision_json(const PrecisionTable& table);
// An SVG, PNG or JPEG file, by the name's ending.
std::string precision_chart(const PrecisionTable& table, const std::string& path);

}  // namespace penumbra::cli
