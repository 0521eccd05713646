// The variants of a program into which state has been lowered, and those that fixed function stands for.
#pragma once

#include <memory>
#include <unordered_map>

#include "fixedfn/key.hpp"
#include "state/context.hpp"
#include "state/executable.hpp"

namespace penumbra::state {

// What a draw's primitives have become after the polygon modes.
struct DrawnShapes {
  bool from_polygons;
  bool some_points;
  bool only_points;
  bool some_lines;
};

// Whether points and lines are drawn with several samples for each pixel.
bool is_multisampling(Context& ctx);

// A variant is made again if it is needed after it has been dropped.
class ProgramVariants {
 public:
  // The program that draws GL_POINTS, GL_LINES or GL_TRIANGLES in the context's present state. `user` may be null.
  // The result's default block starts as the user's does, and its own words after that are used as they are, but for
  // built-in uniforms.
  std::shared_ptr<const Executable> choose(Context& ctx, const std::shared_ptr<const Executable>& user,
                                           GLenum primitive);

 private:
  struct Identity {
    uint64_t user;
    fixedfn::Key key;
    bool operator==(const Identity&) const = default;
  };
  struct IdentityHash {
    size_t operator()(const Identity& identity) const;
  };
  struct Variant {
    std::weak_ptr<const Executable> user;
    std::shared_ptr<const Executable> completed;  // Null where the user's serves as it is.
  };

  void make_room();

  std::unordered_map<Identity, Variant, IdentityHash> variants_;
  size_t made_ = 0;
};

}  // namespace penumbra::state
