// Assembly programs as one more producer of shaders.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "assembly/listing.hpp"
#include "glsl/program.hpp"

namespace penumbra::assembly {

inline constexpr Usage kMostUsage{.instructions = 4096,
                                  .temporaries = 1024,
                                  .parameters = kMaxProgramLocalParameters,
                                  .attributes = kMaxVertexAttribs,
                                  .address_registers = 1,
                                  .arithmetic_instructions = 4096,
                                  .texture_instructions = 4096,
                                  .texture_indirections = 4096};

struct Fault {
  size_t position;  // In bytes.
  std::string cause;
};

std::variant<Listing, Fault> assemble(ir::Stage stage, std::string_view text);

// `user`, which may be null, with stages that it lacks made from listings, which may be null too. Its default block,
// built-in uniforms and samplers start with those of `user`. With `clips`, user clip planes can act on the result.
std::shared_ptr<const glsl::LinkedProgram> add_stages(const glsl::LinkedProgram* user, const Listing* vertex,
                                                      const Listing* fragment, bool clips);

}  // namespace penumbra::assembly
