// A program object of ARB_vertex_program or ARB_fragment_program.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "state/name_table.hpp"

namespace penumbra::assembly {
struct Listing;
}  // namespace penumbra::assembly

namespace penumbra::state {

struct AssemblyProgram : Object {
  AssemblyProgram(GLuint object_name, GLenum program_target) : Object(object_name), target(program_target) {}

  GLenum target;
  std::string text;
  std::shared_ptr<const assembly::Listing> listing;  // Null until a text has been loaded.
  std::vector<std::array<float, 4>> locals;          // Those past its end are 0.
};

}  // namespace penumbra::state
