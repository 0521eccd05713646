// penumbra depth-precision.
#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/flag_values.hpp"
#include "cli/precision_table.hpp"
#include "output/files.hpp"
#include "scene/error.hpp"

namespace penumbra::cli {
namespace {

struct DepthPrecisionCommand {
  PrecisionQuestion question;
  std::optional<double> gap;
  std::optional<double> distance;
  bool json = false;
  std::string plot;
  render::Driver driver = render::Driver::kPenumbra;

  void complete_question() {
    constexpr int kIntervals = 4;
    constexpr double kDefaultGapShare = 1e-4;
    render::validate(render::Camera{.near = question.near, .far = question.far});
    if (question.near < 1e-18 || question.far > 1e18) scene::fail("near and far must lie from 1e-18 to 1e18");
    for (int i = 0; i < kIntervals; ++i) {
      question.distances.push_back(question.near * std::pow(question.far / question.near, double(i) / kIntervals));
    }
    question.distances.push_back(question.far);
    question.gap_distance = distance.value_or((question.near + question.far) / 2);
    question.gap = gap.value_or(question.gap_distance * kDefaultGapShare);
    if (question.gap_distance < question.near || question.gap_distance > question.far)
      scene::fail("the distance must lie from near to far");
    if (question.gap <= 0) scene::fail("the gap must be positive");
    if (distance && std::ranges::count(question.distances, *distance) == 0) {
      question.distances.insert(std::ranges::lower_bound(question.distances, *distance), *distance);
    }
  }

  void run() {
    complete_question();
    if (!plot.empty()) output::check_output_paths({{plot, "-"}}, {});
    render::Renderer renderer(driver);
    const PrecisionTable table = measure_precision(renderer, question);
    std::vector<output::File> files{{"-", json ? precision_json(table) : precision_text(table)}};
    if (!plot.empty()) files.push_back({plot, precision_chart(table, plot)});
    output::write_files(files);
  }
};

}  // namespace

void add_depth_precision_command(CLI::App& app) {
  const auto state = std::make_shared<DepthPrecisionCommand>();
  CLI::App& command =
      *app.add_subcommand("depth-precision", "Tabulate the smallest step in distance that each depth buffer resolves");
  add_number(command, "--near", "D", state->question.near, "The near plane's distance")->required();
  add_number(command, "--far", "D", state->question.far, "The far plane's distance")->required();
  add_number(command, "--gap", "G", state->gap,
             "Say which near plane keeps this gap apart; default 1/10,000 of the distance");
  add_number(command, "--distance", "D", state->distance, "Where that gap is; default half-way from near to far");
  command.add_flag("--json", state->json, "Print JSON instead of a table");
  command.add_option("--plot", state->plot, "Also draw a chart: .png, .jpg or .svg")->type_name("FILE");
  add_choice(command, "--driver", state->driver, render::kDriverNames, "The driver to measure");
  command.footer(
      "Example:\n  penumbra depth-precision --near 0.1 --far 1000 --gap 0.01 --distance 200 --plot steps.png");
  command.callback([state] { state->run(); });
}

}  // namespace penumbra::cli
