// The penumbra command.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "base/settings.hpp"
#include "cli/commands.hpp"
#include "scene/error.hpp"

namespace penumbra::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

int report(std::string_view message, int status) {
  print_aside(fmt::format("penumbra: {}\n", scene::one_line(message)));
  return status;
}

// Otherwise the next file to be opened would take the number of a closed stream, and get its messages.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // An output that was asked for on the standard output must still fail.
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDOUT_FILENO ? O_RDONLY : O_RDWR);
  }
}

// CLI11 takes a word in square brackets for a list, but here it is a file's name or a glob. So such a word is parsed
// with a zero at its end, which no argument can hold, and every option takes that off again.
void parse_keeping_brackets(CLI::App& app, std::span<char*> arguments) {
  const auto unmark = [](std::string word) { return word.substr(0, word.find('\0')); };
  for (CLI::App* command : app.get_subcommands({})) {
    for (CLI::Option* option : command->get_options()) option->transform(unmark);
  }
  std::vector<std::string> reversed(arguments.rbegin(), arguments.rend() - 1);
  for (std::string& word : reversed) {
    if (word.ends_with(']')) word += '\0';
  }
  app.parse(reversed);
}

int run_command_line(std::span<char*> arguments) {
  CLI::App app("OpenGL without a GPU, and a renderer of colour, metric depth and smooth shadows.", "penumbra");
  app.set_version_flag("--version", scene::text("penumbra ", version()));
  app.require_subcommand(0, 1);
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.get_formatter()->column_width(36);
  add_render_command(app);
  add_batch_commands(app);
  add_animate_command(app);
  add_compare_shadows_command(app);
  add_depth_precision_command(app);
  add_run_command(app, split_off_program(arguments));
  add_info_command(app);
  app.footer(R"(Examples:
  penumbra render arm.glb --output arm.png --depth arm.npy
  penumbra batch models/ --views 24 --output dataset/
  MUJOCO_GL=egl penumbra run -- python train.py)");
  try {
    parse_keeping_brackets(app, arguments);
    if (!app.get_subcommands().empty()) return 0;
    print_aside(app.help());
    return kBadUsage;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::RuntimeError& failure) {
    return failure.get_exit_code();
  } catch (const CLI::ParseError& error) {
    return report(scene::text(error.what(), " (see --help)"), kBadUsage);
  }
}

}  // namespace

void print_aside(std::string_view text, std::FILE* stream) { std::fwrite(text.data(), 1, text.size(), stream); }

void print_warning(std::string_view message) {
  print_aside(fmt::format("penumbra: warning: {}\n", scene::one_line(message)));
}

}  // namespace penumbra::cli

int main(int argc, char** argv) {
  // A limit on file size then fails the write, which is cleaned up after. Unlike SIG_IGN, a handler is not inherited.
  std::signal(SIGXFSZ, [](int) {});
  penumbra::cli::fill_closed_streams();
  try {
    return penumbra::cli::run_command_line({argv, static_cast<size_t>(argc)});
  } catch (const std::bad_alloc&) {
    return penumbra::cli::report("out of memory", penumbra::cli::kFailure);
  } catch (const std::exception& error) {
    return penumbra::cli::report(error.what(), penumbra::cli::kFailure);
  }
}
