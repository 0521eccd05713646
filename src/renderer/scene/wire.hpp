// How a reader program hands a model to its parent. Both are from one build, so plain values travel as their bytes.
#pragma once

#include <optional>
#include <string>

#include "scene/model.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {

inline constexpr int kReplyDescriptor = 3;  // In the reader. Libraries may print to the standard ones.

struct Reply {
  std::string error;  // Empty on success.
  Model model;
};

bool send_reply(const Descriptor& pipe, Reply& reply);

// Nothing if the reader ended before it had sent all of it.
std::optional<Reply> receive_reply(const Descriptor& pipe);

}  // namespace penumbra::scene
