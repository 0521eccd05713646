// The formats of model files, and the endings that name them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace penumbra::scene {

// kOther is whatever is left to Assimp.
enum class Format : uint8_t { kGltf, kObj, kStl, kPly, kOff, k3mf, kFbx, kCollada, kIfc, kUrdf, kOther };

inline constexpr std::string_view kFormatNames = "glTF, GLB, OBJ, STL, PLY, OFF, 3MF, FBX, Collada, IFC or URDF";

Format format_of(std::string_view path);

// Whether the name ends as a model file's usually does; for picking models out of a folder.
bool has_model_extension(const std::string& path);

}  // namespace penumbra::scene
