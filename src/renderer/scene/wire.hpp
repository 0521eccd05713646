// A model as bytes: from a reader program to its parent, and in a pickled scene.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "scene/model.hpp"
#include "scene/panorama.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {

inline constexpr int kReplyDescriptor = 3;  // In the reader. Libraries may print to the standard ones.

struct Reply {
  std::string error;  // Empty on success.
  Model model;        // After an error, it has only its source files.
  Panorama panorama;  // In place of a model.
};

// Frees the model's meshes and images as they go, so that the two processes need not both hold them all.
bool send_reply(const Descriptor& pipe, Reply& reply);

// Nothing if the reader ended before it had sent all of it.
std::optional<Reply> receive_reply(const Descriptor& pipe);

std::string model_to_bytes(const Model& model);
// Throws Error if they are cut short or from a later release. The result has yet to be validated.
Model model_from_bytes(std::string_view bytes);

}  // namespace penumbra::scene
