// Options, cameras and lights as JSON, under their members' names. A member that is left out keeps its default.
// A matrix is a list of rows, and an enumeration is its name.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "output/products.hpp"
#include "render/camera.hpp"
#include "render/options.hpp"
#include "scene/error.hpp"

namespace nlohmann {

template <class T>
struct adl_serializer<std::optional<T>> {
  static void to_json(json& form, const std::optional<T>& value) { form = value ? json(*value) : json(); }
  static void from_json(const json& form, std::optional<T>& value) {
    value = form.is_null() ? std::nullopt : std::optional(form.get<T>());
  }
};

template <glm::length_t kLength, class T>
struct adl_serializer<glm::vec<kLength, T>> {
  static void to_json(json& form, const glm::vec<kLength, T>& value) {
    for (int i = 0; i < kLength; ++i) form.push_back(value[i]);
  }
  static void from_json(const json& form, glm::vec<kLength, T>& value) {
    if (!form.is_array() || form.size() != kLength) penumbra::scene::fail("expected a list of ", kLength, " numbers");
    for (int i = 0; i < kLength; ++i) value[i] = form[i].get<T>();
  }
};

// The last row, 0 0 0 1, may be left out.
template <>
struct adl_serializer<glm::dmat4> {
  static void to_json(json& form, const glm::dmat4& value) {
    for (int row = 0; row < 4; ++row) form.push_back(glm::transpose(value)[row]);
  }
  static void from_json(const json& form, glm::dmat4& value) {
    if (!form.is_array() || form.size() < 3 || form.size() > 4) penumbra::scene::fail("expected a 4x4 matrix");
    glm::dmat4 rows(1);
    for (size_t row = 0; row < form.size(); ++row) rows[static_cast<int>(row)] = form[row].get<glm::dvec4>();
    value = glm::transpose(rows);
  }
};

}  // namespace nlohmann

namespace penumbra::output {

using Json = nlohmann::json;

// The place of `name` among `names`. Throws scene::Error that lists them.
size_t index_of_name(std::span<const std::string_view> names, std::string_view name);

// All that a sidecar says of its frame, which has no arrays and no scene. Throws scene::Error or Json::exception.
render::Frame frame_of_sidecar(const Json& sidecar);

// Throws scene::Error that gives the line. Nesting has the same limit as in glTF files.
Json parse_json(std::string_view text);
// Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& form, int indent = -1);
std::string as_utf8(const std::string& text);
inline bool is_utf8(const std::string& text) { return as_utf8(text) == text; }
// Without the library's prefix.
std::string describe(const Json::exception& error);

}  // namespace penumbra::output

#define PENUMBRA_JSON_ENUM(Enum, names)                                                               \
  inline void to_json(output::Json& form, Enum value) { form = (names)[static_cast<size_t>(value)]; } \
  inline void from_json(const output::Json& form, Enum& value) {                                      \
    value = static_cast<Enum>(output::index_of_name(names, form.get<std::string>()));                 \
  }

// Defined in json_forms.cpp.
#define PENUMBRA_JSON_FORM(Type)                       \
  void to_json(output::Json& form, const Type& value); \
  void from_json(const output::Json& form, Type& value)

namespace penumbra::scene {
inline constexpr std::array<std::string_view, 3> kLightTypeNames{"directional", "point", "spot"};
PENUMBRA_JSON_ENUM(LightType, kLightTypeNames)
PENUMBRA_JSON_FORM(Light);
PENUMBRA_JSON_FORM(Box);
PENUMBRA_JSON_FORM(Label);
}  // namespace penumbra::scene

namespace penumbra::render {
PENUMBRA_JSON_ENUM(Driver, kDriverNames)
PENUMBRA_JSON_ENUM(PoseAxes, kPoseAxesNames)
PENUMBRA_JSON_ENUM(LensModel, kLensModelNames)
PENUMBRA_JSON_ENUM(CameraFit, kCameraFitNames)
PENUMBRA_JSON_ENUM(DepthBuffer, kDepthBufferNames)
PENUMBRA_JSON_ENUM(ShadowMode, kShadowModeNames)
PENUMBRA_JSON_ENUM(ShadowFit, kShadowFitNames)
PENUMBRA_JSON_ENUM(ToneMapping, kToneMappingNames)
PENUMBRA_JSON_FORM(Resolution);
PENUMBRA_JSON_FORM(Intrinsics);
PENUMBRA_JSON_FORM(Camera);
PENUMBRA_JSON_FORM(CameraRequest);
PENUMBRA_JSON_FORM(Outputs);
PENUMBRA_JSON_FORM(Options);
}  // namespace penumbra::render

namespace penumbra::output {
PENUMBRA_JSON_ENUM(Product, kProductNames)
PENUMBRA_JSON_FORM(Destination);
}  // namespace penumbra::output

// Defines both functions for a structure.
#define PENUMBRA_JSON_READ_MEMBER(member) ::penumbra::output::read_member(form, #member, value.member);
#define PENUMBRA_JSON_WRITE_MEMBER(member) form[#member] = value.member;
#define PENUMBRA_JSON_MEMBERS(Type, ...)                                               \
  void to_json(output::Json& form, const Type& value) {                                \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(PENUMBRA_JSON_WRITE_MEMBER, __VA_ARGS__)) \
  }                                                                                    \
  void from_json(const output::Json& form, Type& value) {                              \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(PENUMBRA_JSON_READ_MEMBER, __VA_ARGS__))  \
  }

namespace penumbra::output {

// Leaves `value` alone if there is no such member. An error names the member.
template <class T>
void read_member(const Json& form, const char* name, T& value) {
  try {
    if (const auto member = form.find(name); member != form.end()) member->get_to(value);
  } catch (const Json::exception& error) {
    scene::fail(name, ": ", describe(error));
  } catch (const scene::Error& error) {
    scene::fail(name, ": ", error.what());
  }
}

template <class T>
std::optional<T> optional_member(const Json& form, const char* name) {
  std::optional<T> value;
  read_member(form, name, value);
  return value;
}

template <class T>
T required_member(const Json& form, const char* name) {
  const std::optional<T> value = optional_member<T>(form, name);
  if (!value) scene::fail("it has no '", name, "'");
  return *value;
}

}  // namespace penumbra::output
