// The locations of vertex attributes and fragment outputs: GL 3.3, sections 2.11.3 and 3.9.2.
#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "glsl/limits.hpp"
#include "glsl/link/interfaces.hpp"

namespace penumbra::glsl {
namespace {

// One for each column of each element.
int location_count(const Global& variable) {
  return static_cast<int>(variable.type->scalars / variable.type->without_array().value.rows);
}

class LocationSet {
 public:
  LocationSet(int limit, std::string_view what) : limit_(limit), what_(what) {}

  void reserve_first() { taken_ |= 1U; }

  void take(const Global& variable, bool may_alias) {
    if (variable.location > limit_ - location_count(variable)) {
      fail_link(what_, " '", variable.name, "' at location ", variable.location, " does not fit in ", limit_,
                " locations");
    }
    const uint32_t bits = bits_of(variable, variable.location);
    if ((taken_ & bits) != 0 && !may_alias) fail_link(what_, " '", variable.name, "' shares a location with another");
    taken_ |= bits;
  }

  // Those that have no location yet. The largest go first, as they need locations in a row.
  void place_rest(const std::vector<Global*>& variables) {
    std::multimap<int, Global*, std::greater<>> by_size;
    for (Global* variable : variables) {
      if (variable->location < 0) by_size.emplace(location_count(*variable), variable);
    }
    for (const auto& [size, variable] : by_size) {
      variable->location = first_fit(*variable);
      taken_ |= bits_of(*variable, variable->location);
    }
  }

 private:
  static uint32_t bits_of(const Global& variable, int location) {
    return ((1U << location_count(variable)) - 1) << location;
  }

  [[nodiscard]] int first_fit(const Global& variable) const {
    for (int location = 0; location + location_count(variable) <= limit_; ++location) {
      if ((taken_ & bits_of(variable, location)) == 0) return location;
    }
    fail_link("there is no room for ", what_, " '", variable.name, "' in the ", limit_, " locations");
  }

  int limit_;
  std::string_view what_;
  uint32_t taken_ = 0;
};

// An array may be bound by the name of its first element.
template <typename Bindings>
std::optional<typename Bindings::mapped_type> binding_of(const Bindings& bindings, const Global& variable) {
  auto found = bindings.find(variable.name);
  if (found == bindings.end() && variable.type->is_array()) found = bindings.find(concat(variable.name, "[0]"));
  return found != bindings.end() ? std::optional(found->second) : std::nullopt;
}

void give_location_slots(Global& variable, int first_slot) {
  const uint32_t rows = variable.type->without_array().value.rows;
  for (uint32_t i = 0; i < variable.type->scalars; ++i) {
    variable.slots.push_back(static_cast<ir::Slot>(first_slot + (4 * (variable.location + (i / rows))) + (i % rows)));
  }
}

std::vector<Global*> declared_globals(LinkedStage& stage, Storage storage) {
  std::vector<Global*> found;
  for (Global& global : stage.globals) {
    if (global.storage == storage && !global.builtin) found.push_back(&global);
  }
  return found;
}

void check_one_kind_of_color_output(const LinkedStage& fragment, const std::vector<Global*>& outputs) {
  const bool writes_declared = std::ranges::any_of(outputs, &Global::written);
  if (int{writes_declared} + int{fragment.writes("gl_FragColor")} + int{fragment.writes("gl_FragData")} > 1) {
    fail_link("the fragment shaders may write only one of gl_FragColor, gl_FragData and outputs of their own");
  }
}

}  // namespace

void link_attributes(LinkedStage& vertex, const LinkOptions& options, LinkedProgram& program) {
  const bool may_alias = !vertex.shaders[0]->language.is_es300();
  std::vector<Global*> inputs = declared_globals(vertex, Storage::kIn);
  LocationSet locations(kMaxVertexAttribs, "attribute");
  if (const Global* position = vertex.globals.find("gl_Vertex"); position != nullptr && position->active) {
    locations.reserve_first();
  }
  for (Global* input : inputs) {
    if (input->location < 0) input->location = binding_of(options.attribute_bindings, *input).value_or(-1);
    if (input->location >= 0 && (input->active || !may_alias)) locations.take(*input, may_alias);
  }
  std::erase_if(inputs, [](const Global* input) { return !input->active; });
  locations.place_rest(inputs);
  for (Global* input : inputs) give_location_slots(*input, ir::slot::kAttribute);
  for (const Global& input : vertex.globals) {
    if (input.storage != Storage::kIn || !input.active) continue;
    program.attributes.push_back(
        {std::string(input.name), input.type->without_array().value, input.type->length, input.location});
  }
}

void link_fragment_outputs(LinkedStage& fragment, const LinkOptions& options, LinkedProgram& program) {
  std::vector<Global*> outputs = declared_globals(fragment, Storage::kOut);
  check_one_kind_of_color_output(fragment, outputs);
  program.broadcasts_color = fragment.writes("gl_FragColor");
  std::array locations = {LocationSet(kMaxDrawBuffers, "fragment output"),
                          LocationSet(kMaxDualSourceDrawBuffers, "second-source fragment output")};
  for (Global* output : outputs) {
    if (output->location < 0 && program.es && outputs.size() > 1) {
      fail_link("fragment output '", output->name, "' needs a location, as there are several");
    }
    if (const auto bound = binding_of(options.fragment_bindings, *output); bound && output->location < 0) {
      output->location = bound->location;
      output->index = bound->index;
    }
    output->index = output->index > 0 ? 1 : 0;
    if (output->location >= 0 && (output->active || program.es)) locations[output->index].take(*output, false);
  }
  std::erase_if(outputs, [](const Global* output) { return !output->active; });
  locations[0].place_rest(outputs);
  for (Global* output : outputs) {
    give_location_slots(*output, output->index == 0 ? ir::slot::kFragColor : ir::slot::kSecondFragColor);
    program.fragment_outputs.push_back({std::string(output->name), output->type->without_array().value,
                                        output->type->length, output->location, output->index});
  }
}

}  // namespace penumbra::glsl
