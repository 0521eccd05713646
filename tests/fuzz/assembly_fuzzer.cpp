// Assembles any text as a vertex and as a fragment program, and runs the IR's passes on what is accepted.
#include <cstddef>
#include <cstdint>

#include "assembly/assembler.hpp"
#include "link_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace penumbra;  // NOLINT(google-build-using-namespace)
  for (const ir::Stage stage : {ir::Stage::kVertex, ir::Stage::kFragment}) {
    const auto outcome = assembly::assemble(stage, {reinterpret_cast<const char*>(data), size});
    const auto* listing = std::get_if<assembly::Listing>(&outcome);
    const bool is_vertex = stage == ir::Stage::kVertex;
    if (listing)
      check_program(*assembly::add_stages(nullptr, is_vertex ? listing : nullptr, is_vertex ? nullptr : listing, true));
    else
      require(std::get<assembly::Fault>(outcome).position <= size);
  }
  return 0;
}
