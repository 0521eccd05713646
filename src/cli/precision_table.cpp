// Measuring, and the table as text and as JSON.
#include "cli/precision_table.hpp"

#include <fmt/core.h>

#include "output/json_forms.hpp"

namespace penumbra::cli {
namespace {

std::string_view name_of(const PrecisionRow& row) {
  return render::kDepthBufferNames[static_cast<size_t>(row.range.buffer)];
}

std::string steps_text(const PrecisionTable& table, bool orthographic) {
  constexpr double kNoticeablyCoarser = 3;
  std::string text = fmt::format("{:<24}", orthographic ? "Orthographic, at" : "Perspective, at");
  for (const double distance : table.question.distances) text += fmt::format("{:>10.4g} ", distance);
  for (const PrecisionRow& row : table.rows) {
    if (row.range.orthographic != orthographic) continue;
    text += fmt::format("\n  {:<10}computed    ", name_of(row));
    for (const double step : row.computed) text += fmt::format("{:>10.3g} ", step);
    text += fmt::format("\n  {:<10}measured    ", "");
    for (size_t i = 0; i < row.measured.size(); ++i) {
      text += fmt::format("{:>10.3g}{}", row.measured[i],
                          row.measured[i] > kNoticeablyCoarser * row.computed[i] ? '*' : ' ');
    }
  }
  return text + "\n\n";
}

std::string advice_for(const PrecisionRow& row) {
  if (!row.near_for_gap) return "no near plane will do";
  if (*row.near_for_gap == 0) return "any near plane will do";
  return fmt::format("near {:.4g} or more{}", *row.near_for_gap,
                     *row.near_for_gap <= row.range.near ? ", so yours will do" : "");
}

}  // namespace

PrecisionTable measure_precision(render::Renderer& renderer, const PrecisionQuestion& question) {
  PrecisionTable table{question};
  for (const bool orthographic : {false, true}) {
    for (size_t buffer = static_cast<size_t>(render::DepthBuffer::kZ8); buffer < render::kDepthBufferNames.size();
         ++buffer) {
      PrecisionRow& row = table.rows.emplace_back();
      row.range = {static_cast<render::DepthBuffer>(buffer), orthographic, question.near, question.far};
      for (const double distance : question.distances) {
        row.computed.push_back(render::depth_step(row.range, distance));
        row.measured.push_back(renderer.measure_depth_step(row.range, distance));
      }
      row.near_for_gap = render::near_that_resolves(row.range, question.gap_distance, question.gap);
    }
  }
  return table;
}

std::string precision_text(const PrecisionTable& table) {
  const PrecisionQuestion& question = table.question;
  std::string text =
      fmt::format("The smallest step in distance that each depth buffer resolves, with near {} and far {}.\n\n",
                  question.near, question.far);
  text += steps_text(table, false) + steps_text(table, true);
  text += "* The buffer is finer than the 32-bit floats that positions and depths pass through on their way to it.\n\n";
  text += fmt::format("To keep a gap of {:.4g} apart at a distance of {:.4g}, in perspective:\n", question.gap,
                      question.gap_distance);
  for (const PrecisionRow& row : table.rows) {
    if (!row.range.orthographic) text += fmt::format("  {:<10}{}\n", name_of(row), advice_for(row));
  }
  return text;
}

std::string precision_json(const PrecisionTable& table) {
  const PrecisionQuestion& question = table.question;
  output::Json form{{"format", "penumbra-depth-precision"},
                    {"version", 1},
                    {"near", question.near},
                    {"far", question.far},
                    {"distances", question.distances},
                    {"gap", question.gap},
                    {"gap_distance", question.gap_distance}};
  for (const PrecisionRow& row : table.rows) {
    form[row.range.orthographic ? "orthographic" : "perspective"][std::string(name_of(row))] = {
        {"computed", row.computed}, {"measured", row.measured}, {"near_for_gap", row.near_for_gap}};
  }
  return output::json_text(form, 1) + "\n";
}

}  // namespace penumbra::cli
