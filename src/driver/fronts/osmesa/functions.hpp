// The OSMesa interface: GL that draws into a program's own memory.
#pragma once

#include <string_view>

namespace penumbra::osmesa {

// The OSMesa* function of that name, or null.
void* find_function(std::string_view name) noexcept;

}  // namespace penumbra::osmesa
