// Brings an image's memory up to date with its tile states.
#pragma once

#include "exec/backlog.hpp"
#include "exec/queue.hpp"

namespace penumbra::exec {

// Work that is started later may read the image's memory, or with ImageAccess::kWrite also change it.
void start_expanding(Backlog& backlog, const ImagePtr& image, ImageAccess access);

// After start_expanding. Work that is started later may read the image's margins too.
void start_filling_margins(Backlog& backlog, const ImagePtr& image);

// Does both as far as work that draws into `target` needs it, to read a level of the texture.
void start_readying(Backlog& backlog, const pipeline::Texture& texture, const ImagePtr& level,
                    const pipeline::Target& target);

}  // namespace penumbra::exec
