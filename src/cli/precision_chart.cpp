// Step against distance on logarithmic axes: lines are computed, and dots measured.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/precision_table.hpp"
#include "output/canvas.hpp"
#include "scene/paths.hpp"

namespace penumbra::cli {
namespace {

using output::Rgb;

constexpr render::Resolution kChartSize{1120, 520};
constexpr double kLetterHeight = 15;

// It has the drawing functions of output::Canvas. Its text is only ever ours, with nothing to escape.
class SvgChart {
 public:
  void draw_line(glm::dvec2 from, glm::dvec2 to, double width, Rgb color) {
    body_ += fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke-width='{}' stroke='{}'/>\n", from.x, from.y,
                         to.x, to.y, width, hex(color));
  }
  void draw_text(std::string_view text, glm::dvec2 start, double height, Rgb color) {
    constexpr double kEmsInHeight = 0.86;
    body_ += fmt::format("<text x='{:.1f}' y='{:.1f}' font-size='{:.1f}' fill='{}'>{}</text>\n", start.x, start.y,
                         height * kEmsInHeight, hex(color), text);
  }
  [[nodiscard]] std::string encode() const {
    return fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='DejaVu Sans, sans-serif' "
        "stroke-linecap='round'>\n<rect width='100%' height='100%' fill='white'/>\n{}</svg>\n",
        kChartSize.width, kChartSize.height, body_);
  }

 private:
  static std::string hex(Rgb color) { return fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b); }

  std::string body_;
};

// One of the two plots. Its limits are powers of ten.
struct Panel {
  glm::dvec2 bottom_left;
  glm::dvec2 top_right;
  glm::dvec2 lowest;
  glm::dvec2 highest;

  [[nodiscard]] glm::dvec2 at(glm::dvec2 powers) const {
    return glm::mix(bottom_left, top_right, glm::clamp((powers - lowest) / (highest - lowest), 0.0, 1.0));
  }
  [[nodiscard]] glm::dvec2 at(double distance, double step) const {
    return at({std::log10(distance), std::log10(step)});
  }
};

Panel make_panel(const PrecisionTable& table, double left) {
  constexpr double kMostDecades = 16;
  double finest = INFINITY;
  double coarsest = 0;
  for (const PrecisionRow& row : table.rows) {
    finest = std::min(finest, std::ranges::min(row.measured));
    coarsest = std::max(coarsest, std::ranges::max(row.measured));
  }
  const double top = std::floor(std::log10(coarsest)) + 1;
  const double bottom = std::max(std::floor(std::log10(finest)) - 2, top - kMostDecades);
  return {
      {left, 440}, {left + 460, 40}, {std::log10(table.question.near), bottom}, {std::log10(table.question.far), top}};
}

template <class Chart>
void draw_axes(Chart& chart, const Panel& panel, std::string_view title) {
  constexpr Rgb kGrid{222, 224, 228};
  const auto label = [&](double power, glm::dvec2 place, double share_before) {
    const std::string text = fmt::format("{:.3g}", std::pow(10.0, power));
    chart.draw_text(text, place - glm::dvec2(share_before * output::Canvas::text_width(text, kLetterHeight), 0),
                    kLetterHeight, output::kInk);
  };
  for (double power = panel.lowest.y; power <= panel.highest.y; ++power) {
    chart.draw_line(panel.at({panel.lowest.x, power}), panel.at({panel.highest.x, power}), 1, kGrid);
    label(power, panel.at({panel.lowest.x, power}) + glm::dvec2(-8, 5), 1);
  }
  constexpr int kIntervals = 4;
  for (int i = 0; i <= kIntervals; ++i) {
    const double power = std::lerp(panel.lowest.x, panel.highest.x, double(i) / kIntervals);
    chart.draw_line(panel.at({power, panel.lowest.y}), panel.at({power, panel.highest.y}), 1, kGrid);
    label(power, panel.at({power, panel.lowest.y}) + glm::dvec2(0, 22), 0.5);
  }
  chart.draw_text(title, {panel.bottom_left.x, 26}, 18, output::kInk);
}

template <class Chart>
void draw_chart(Chart& chart, const PrecisionTable& table) {
  constexpr std::array<Rgb, 7> kColors{
      {{120, 120, 120}, {230, 159, 0}, {213, 94, 0}, {204, 121, 167}, {86, 180, 233}, {0, 84, 168}, {0, 158, 115}}};
  constexpr int kSegments = 120;
  const std::array panels{make_panel(table, 70), make_panel(table, 630)};
  draw_axes(chart, panels[0], "Perspective: smallest step against distance");
  draw_axes(chart, panels[1], "Orthographic");
  for (const PrecisionRow& row : table.rows) {
    const Panel& panel = panels[row.range.orthographic ? 1 : 0];
    const auto buffer = static_cast<size_t>(row.range.buffer);
    const Rgb color = kColors[buffer - 1];
    const auto computed = [&](int i) {
      const double distance = row.range.near * std::pow(row.range.far / row.range.near, double(i) / kSegments);
      return panel.at(distance, render::depth_step(row.range, distance));
    };
    for (int i = 0; i < kSegments; ++i) chart.draw_line(computed(i), computed(i + 1), 2, color);
    for (size_t i = 0; i < row.measured.size(); ++i) {
      const glm::dvec2 dot = panel.at(table.question.distances[i], row.measured[i]);
      chart.draw_line(dot, dot, 8, color);
    }
    if (row.range.orthographic) continue;
    const glm::dvec2 key(105.0 * static_cast<double>(buffer) - 35, 495);
    chart.draw_line(key, key + glm::dvec2(18, 0), 3, color);
    chart.draw_text(render::kDepthBufferNames[buffer], key + glm::dvec2(25, 5), kLetterHeight, output::kInk);
  }
  chart.draw_text("Lines are computed; dots are measured.", {830, 500}, kLetterHeight, output::kInk);
}

}  // namespace

std::string precision_chart(const PrecisionTable& table, const std::string& path) {
  if (scene::extension_of(path) == "svg") {
    SvgChart chart;
    draw_chart(chart, table);
    return chart.encode();
  }
  output::Canvas chart(kChartSize);
  draw_chart(chart, table);
  return chart.encode(path);
}

}  // namespace penumbra::cli
