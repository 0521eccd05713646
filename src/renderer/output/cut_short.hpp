// Tells an output that lost its end, as to a power cut, from a whole file and from somebody else's.
#pragma once

#include <string_view>

namespace penumbra::output {

// Whether the bytes are none, zeros, or only the start of a file such as we write with that extension. Of a whole file
// it reads the first and last few.
bool is_cut_short(std::string_view bytes, std::string_view extension);

}  // namespace penumbra::output
