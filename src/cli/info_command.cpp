// penumbra info.
#include <fmt/core.h>

#include "base/settings.hpp"
#include "cli/commands.hpp"
#include "output/files.hpp"
#include "render/renderer.hpp"
#include "scene/paths.hpp"

namespace penumbra::cli {

void add_info_command(CLI::App& app) {
  app.add_subcommand("info", "Print the version, instruction set, threads and driver files")->callback([] {
    const render::Renderer renderer;
    const std::string vendor_file = scene::find_runtime_file("penumbra.json");
    const std::string facts = fmt::format(
        "Penumbra {}\nInstruction set: {}\nThreads: {}\nGL_RENDERER: {}\nGL_VERSION: {}\nDriver folder: {}\nEGL vendor "
        "file: {}\n",
        version(), isa_name(settings().isa), settings().threads, renderer.driver().renderer, renderer.driver().version,
        scene::folder_of(vendor_file), vendor_file);
    output::write_files({{{"-", facts}}});
  });
}

}  // namespace penumbra::cli
