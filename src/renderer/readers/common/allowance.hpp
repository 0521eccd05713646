// The time and memory that a reader program may use. Both grow with the size of what it has been given.
#pragma once

#include <cstddef>

namespace penumbra::scene {

// Until this is called, the others do nothing.
void enforce_allowance();

void allow_for_file(size_t bytes);
void allow_for_image(size_t texels);

}  // namespace penumbra::scene
