#include "glsl/language.hpp"

#include <array>

#include "glsl/diagnostics.hpp"

namespace penumbra::glsl {

std::string Language::name() const {
  return concat(es ? "GLSL ES " : "GLSL ", version / 100, ".", version / 10 % 10, version % 10);
}

void Language::refuse(const Since& since, Location where, std::string_view feature) const {
  std::string remedies;
  const auto add = [&](std::string_view remedy) {
    remedies += concat(remedies.empty() ? "; it needs " : " or ", remedy);
  };
  if (const int first = es ? since.es : since.desktop; first != 0) add(Language{.version = first, .es = es}.name());
  for (const Extension& extension : penumbra::extensions()) {
    if (since.extensions.has_any(extension.feature) && can_enable(extension)) add(extension.name);
  }
  fail(where, feature, " is not allowed in ", name(), remedies);
}

bool Language::can_enable(const Extension& extension) const {
  const int first = es ? extension.first_glsl_es : extension.first_glsl;
  return first != 0 && version >= first && extension.is_in(es ? Api::kEs : api);
}

std::string_view stage_name(ir::Stage stage) {
  constexpr std::array<std::string_view, 6> kNames = {
      "vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment", "compute"};
  return kNames[static_cast<size_t>(stage)];
}

}  // namespace penumbra::glsl
