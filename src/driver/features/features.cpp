#include "features/features.hpp"

namespace penumbra {

#include "features/rows.inc"

int whole_version(Api api) { return api == Api::kEs ? kWholeEsVersion : kWholeDesktopVersion; }

std::span<const Extension> extensions() { return kExtensionRows; }

}  // namespace penumbra
