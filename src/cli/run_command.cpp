// penumbra run: becomes a program whose EGL, GLX and OSMesa are Penumbra's.
#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include "cli/commands.hpp"
#include "scene/error.hpp"
#include "scene/paths.hpp"

namespace penumbra::cli {
namespace {

void choose_driver() {
  const std::string vendor_file = scene::find_runtime_file("penumbra.json");
  const std::string folder = scene::folder_of(vendor_file);
  if (folder.find_first_of(":;") != std::string::npos) {
    scene::fail("the dynamic loader cannot search ", folder, ", because its name has a colon or semicolon");
  }
  std::string library_path = folder;
  if (const char* before = std::getenv("LD_LIBRARY_PATH"); before && *before) library_path += scene::text(":", before);
  // The wheel brings libglvnd for slim containers.
  if (!dlopen("libEGL.so.1", RTLD_LAZY)) library_path += scene::text(":", folder, "/glvnd");
  setenv("LD_LIBRARY_PATH", library_path.c_str(), 1);
  setenv("__EGL_VENDOR_LIBRARY_FILENAMES", vendor_file.c_str(), 1);
  setenv("__GLX_VENDOR_LIBRARY_NAME", "penumbra", 1);
}

[[noreturn]] void become(std::vector<std::string> words) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  const int status = errno == ENOENT ? 127 : 126;  // As a shell has them.
  print_aside(fmt::format("penumbra: cannot run {}: {}\n", scene::one_line(words[0]), scene::system_error_text()));
  throw CLI::RuntimeError(status);
}

}  // namespace

void add_run_command(CLI::App& app, std::span<char*> program) {
  const auto gl_version = std::make_shared<std::string>();
  CLI::App& command =
      *app.add_subcommand("run", "Run a program on Penumbra's driver: penumbra run -- PROGRAM [ARGUMENT...]");
  command.add_option("--gl-version", *gl_version, "Offer no newer version of OpenGL than this (default: 4.6)")
      ->check(CLI::IsMember({"3.3", "4.0", "4.1", "4.2", "4.3", "4.4", "4.5", "4.6"}))
      ->type_name("VERSION");
  command.footer(R"(Examples:
  MUJOCO_GL=egl penumbra run -- python train.py
  PYOPENGL_PLATFORM=egl penumbra run -- python pyrender_views.py
  xvfb-run penumbra run -- openscad -o part.png part.scad)");
  command.callback([gl_version, program] {
    if (program.empty()) throw CLI::RequiredError("A program to run");
    choose_driver();
    if (!gl_version->empty()) setenv("PENUMBRA_GL_VERSION", gl_version->c_str(), 1);
    become({program.begin(), program.end()});
  });
}

std::span<char*> split_off_program(std::span<char*>& arguments) {
  if (arguments.size() < 2 || std::string_view(arguments[1]) != "run") return {};
  size_t own = 2;
  while (own < arguments.size() && arguments[own][0] == '-' && std::string_view(arguments[own]) != "--") {
    own = std::min(own + (std::string_view(arguments[own]) == "--gl-version" ? 2 : 1), arguments.size());
  }
  const bool has_mark = own < arguments.size() && std::string_view(arguments[own]) == "--";
  const std::span<char*> program = arguments.subspan(own + (has_mark ? 1 : 0));
  arguments = arguments.first(own);
  return program;
}

}  // namespace penumbra::cli
