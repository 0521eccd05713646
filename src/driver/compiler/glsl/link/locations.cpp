// The locations of vertex attributes and fragment outputs: GL 4.6, sections 11.1.1 and 15.2.3.
#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "glsl/limits.hpp"
#include "glsl/link/interfaces.hpp"

namespace penumbra::glsl {
namespace {

// One for each column of each element, even of three or four doubles.
int columns_in(const Global& variable) {
  return static_cast<int>(variable.type->element_count() * variable.type->without_array().value.columns);
}

class LocationSet {
 public:
  LocationSet(int limit, std::string_view what) : limit_(limit), what_(what) {}

  void reserve_first() { components_[0] = kAllComponents; }

  void take(const Global& variable, bool may_alias) {
    const int first = variable.placement.location;
    if (first > limit_ - columns_in(variable)) {
      fail_link(what_, " '", variable.name, "' at location ", first, " does not fit in ", limit_, " locations");
    }
    const ValueType type = variable.type->without_array().value;
    const unsigned bits =
        (((1U << (type.words() / type.columns)) - 1) << std::max(variable.placement.component, 0)) & kAllComponents;
    for (int location = first; location < first + columns_in(variable); ++location) {
      const bool conflicts =
          (components_[location] & bits) != 0 || (components_[location] != 0 && scalars_[location] != type.scalar);
      if (conflicts && !may_alias) fail_link(what_, " '", variable.name, "' shares a location with another");
      components_[location] |= bits;
      scalars_[location] = type.scalar;
    }
  }

  // Those that have no location yet. The largest go first, as they need locations in a row.
  void place_rest(const std::vector<Global*>& variables) {
    std::multimap<int, Global*, std::greater<>> by_size;
    for (Global* variable : variables) {
      if (variable->placement.location < 0) by_size.emplace(columns_in(*variable), variable);
    }
    for (const auto& [size, variable] : by_size) {
      const auto usable = std::span(components_).first(limit_);
      const auto room = std::ranges::search_n(usable, size, 0);
      if (room.empty())
        fail_link("there is no room for ", what_, " '", variable->name, "' in the ", limit_, " locations");
      variable->placement.location = static_cast<int>(room.begin() - usable.begin());
      take(*variable, false);
    }
  }

 private:
  static constexpr unsigned kAllComponents = 0xF;

  int limit_;
  std::string_view what_;
  std::array<uint8_t, kMaxVertexAttribs> components_{};
  std::array<ScalarType, kMaxVertexAttribs> scalars_{};
};

// An array may be bound by the name of its first element.
template <typename Bindings>
std::optional<typename Bindings::mapped_type> binding_of(const Bindings& bindings, const Global& variable) {
  auto found = bindings.find(variable.name);
  if (found == bindings.end() && variable.type->is_array()) found = bindings.find(concat(variable.name, "[0]"));
  return found != bindings.end() ? std::optional(found->second) : std::nullopt;
}

void give_location_slots(Global& variable, int first_slot) {
  const uint32_t column_words = variable.type->words / columns_in(variable);
  for (uint32_t i = 0; i < variable.type->words; ++i) {
    const uint32_t component = std::max(variable.placement.component, 0) + (i % column_words);
    const uint32_t row = (component < 4 ? first_slot : ir::slot::kAttributeHigh) +
                         4 * (variable.placement.location + (i / column_words));
    variable.slots.push_back(static_cast<ir::Slot>(row + (component % 4)));
  }
}

void check_one_kind_of_color_output(const LinkedStage& fragment, const std::vector<Global*>& outputs) {
  const bool writes_declared = std::ranges::any_of(outputs, &Global::written);
  const bool writes_color = fragment.writes("gl_FragColor") || fragment.writes("gl_SecondaryFragColorEXT");
  const bool writes_data = fragment.writes("gl_FragData") || fragment.writes("gl_SecondaryFragDataEXT");
  if (int{writes_declared} + int{writes_color} + int{writes_data} > 1) {
    fail_link("the fragment shaders may write only one of gl_FragColor, gl_FragData and outputs of their own");
  }
}

}  // namespace

std::vector<Global*> declared_globals(LinkedStage& stage, Storage storage) {
  std::vector<Global*> found;
  for (Global& global : stage.globals) {
    if (global.storage == storage && !global.builtin) found.push_back(&global);
  }
  return found;
}

void link_attributes(LinkedStage& vertex, const LinkOptions& options) {
  const bool may_alias = !vertex.language().is_es3();
  std::vector<Global*> inputs = declared_globals(vertex, Storage::kIn);
  LocationSet locations(kMaxVertexAttribs, "attribute");
  if (const Global* position = vertex.globals.find("gl_Vertex"); position != nullptr && position->active) {
    locations.reserve_first();
  }
  for (Global* input : inputs) {
    if (input->placement.location < 0)
      input->placement.location = binding_of(options.attribute_bindings, *input).value_or(-1);
    if (input->placement.location >= 0 && (input->active || !may_alias)) locations.take(*input, may_alias);
  }
  std::erase_if(inputs, [](const Global* input) { return !input->active; });
  locations.place_rest(inputs);
  for (Global* input : inputs) give_location_slots(*input, ir::slot::kAttribute);
}

void link_fragment_outputs(LinkedStage& fragment, const LinkOptions& options, LinkedProgram& program) {
  std::vector<Global*> outputs = declared_globals(fragment, Storage::kOut);
  check_one_kind_of_color_output(fragment, outputs);
  program.broadcasts_color = fragment.writes("gl_FragColor");
  std::array locations = {LocationSet(kMaxDrawBuffers, "fragment output"),
                          LocationSet(kMaxDualSourceDrawBuffers, "second-source fragment output")};
  for (Global* output : outputs) {
    if (const auto bound = binding_of(options.fragment_bindings, *output); bound && output->placement.location < 0) {
      output->placement.location = bound->location;
      output->placement.index = bound->index;
    }
    if (output->placement.location < 0 && program.es && outputs.size() > 1 &&
        !fragment.language().enabled(Feature::kBlendFuncExtended))
      fail_link("fragment output '", output->name, "' needs a location, as there are several");
    output->placement.index = output->placement.index > 0 ? 1 : 0;
    if (output->placement.location >= 0 && (output->active || program.es))
      locations[output->placement.index].take(*output, false);
  }
  std::erase_if(outputs, [](const Global* output) { return !output->active; });
  locations[0].place_rest(outputs);
  for (Global* output : outputs) {
    give_location_slots(*output, output->placement.index == 0 ? ir::slot::kFragColor : ir::slot::kSecondFragColor);
  }
}

}  // namespace penumbra::glsl
