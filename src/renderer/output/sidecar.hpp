// The sidecar that describes a frame. docs/cameras.md has the format, and docs/labels.md its instances.
#pragma once

#include <string>
#include <string_view>

#include "render/frame.hpp"

namespace penumbra::output {

inline constexpr std::string_view kSidecarFormat = "penumbra-frame";
inline constexpr int kSidecarVersion = 2;

std::string sidecar_text(const render::Frame& frame);

// A mask's runs in the compressed text of COCO's `counts`.
std::string counts_text(const render::Mask& mask);
std::vector<uint32_t> runs_in(std::string_view counts);  // Throws scene::Error.

}  // namespace penumbra::output
