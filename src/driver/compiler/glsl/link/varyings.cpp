// Matches the outputs of a stage with the inputs of the next: GLSL 3.30, sections 4.3.4 to 4.3.7 and 4.6.1.
#include <algorithm>

#include "glsl/limits.hpp"
#include "glsl/link/interfaces.hpp"

namespace penumbra::glsl {
namespace {

void append_slots(std::vector<ir::Slot>& slots, uint32_t first, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) slots.push_back(static_cast<ir::Slot>(first + i));
}

bool same_sizes(const Type& a, const Type& b) {
  return a.length == b.length &&
         std::ranges::equal(a.without_array().members, b.without_array().members,
                            [](const Member& x, const Member& y) { return x.type->length == y.type->length; });
}

void check_varyings_agree(const LinkedStage& producer, const Global& output, const LinkedStage& consumer,
                          const Global& input) {
  const auto differ_in = [&](const auto&... what) {
    fail_link("output '", output.interface_name(), "' of the ", stage_name(producer.stage),
              " shader and that input of the ", stage_name(consumer.stage), " shader differ in ", what...);
  };
  const Type& type = consumer.type_for_one_vertex(input);
  if (!matching_types(*output.type, type) || !same_sizes(*output.type, type)) {
    if (input.is_block()) differ_in("their members or sizes");
    differ_in("type: ", *output.type, " and ", type);
  }
  if (input.is_block()) check_same_member_qualifiers(output, input);
  if (effective_interpolation(output.decorations) != effective_interpolation(input.decorations))
    differ_in("interpolation");
  const bool by_pragma = input.decorations.invariant && producer.shaders[0]->language.all_outputs_invariant;
  if (output.decorations.invariant != input.decorations.invariant && !by_pragma &&
      !consumer.shaders[0]->language.is_es300()) {
    differ_in("invariance");
  }
}

const Type* redeclared_per_vertex(const LinkedStage& stage, const Type* CompiledShader::* block) {
  const auto found =
      std::ranges::find_if(stage.shaders, [&](const CompiledShader* shader) { return shader->*block != nullptr; });
  return found != stage.shaders.end() ? (*found)->*block : nullptr;
}

void check_builtins_agree(const LinkedStage& producer, const LinkedStage& consumer) {
  const Type* outputs = redeclared_per_vertex(producer, &CompiledShader::per_vertex_out);
  const Type* inputs = redeclared_per_vertex(consumer, &CompiledShader::per_vertex_in);
  if (outputs != nullptr && inputs != nullptr && !matching_types(*outputs, *inputs)) {
    fail_link("the vertex and geometry shaders redeclare gl_PerVertex differently");
  }
  if (outputs != nullptr && inputs == nullptr && std::ranges::count(consumer.globals, "gl_in", &Global::name) != 0) {
    fail_link("the vertex shader redeclares gl_PerVertex, so a geometry shader that uses gl_in must too");
  }
  const auto check_invariance = [&](std::string_view input, std::string_view output) {
    const auto is_invariant = [](const Global* global) { return global != nullptr && global->decorations.invariant; };
    if (is_invariant(consumer.globals.find(input)) && !is_invariant(producer.globals.find(output)) &&
        !producer.shaders[0]->language.all_outputs_invariant) {
      fail_link(input, " can only be invariant if ", output, " is");
    }
  };
  if (consumer.shaders[0]->language.is_es100()) {
    check_invariance("gl_FragCoord", "gl_Position");
    check_invariance("gl_PointCoord", "gl_PointSize");
  }
  const auto check_color = [&](std::string_view input_name, std::string_view output_name) {
    const Global* input = consumer.globals.find(input_name);
    const Global* output = producer.globals.find(output_name);
    if (input != nullptr && output != nullptr && input->used && output->written &&
        input->decorations.interpolation != output->decorations.interpolation) {
      fail_link(output_name, " and ", input_name, " differ in interpolation");
    }
  };
  check_color("gl_Color", "gl_FrontColor");
  check_color("gl_Color", "gl_BackColor");
  check_color("gl_SecondaryColor", "gl_FrontSecondaryColor");
  check_color("gl_SecondaryColor", "gl_BackSecondaryColor");
}

ir::Interpolation interpolation_for(const Decorations& decorations, const Type& leaf) {
  using enum ir::Interpolation;
  if (decorations.interpolation == InterpolationQualifier::kFlat || !leaf.is_of(ScalarType::kFloat)) return kFlat;
  if (decorations.interpolation == InterpolationQualifier::kNoPerspective) {
    return decorations.centroid ? kNoPerspectiveCentroid : kNoPerspective;
  }
  return decorations.centroid ? kSmoothCentroid : kSmooth;
}

void record_slots(const Type& type, const Decorations& decorations, const ir::Slot*& next, LinkedProgram& program) {
  const Type& base = type.without_array();
  if (!base.is_block) {
    for_each_leaf(type, [&](const Type& leaf) {
      for (uint32_t i = 0; i < leaf.scalars; ++i) program.interpolation[*next++] = interpolation_for(decorations, leaf);
    });
    return;
  }
  for (uint32_t element = 0; element < std::max(type.length, 1U); ++element) {
    for (const Member& member : base.members) record_slots(*member.type, member.decorations, next, program);
  }
}

}  // namespace

void place_builtin_variables(LinkedStage& stage) {
  if (stage.writes("gl_ClipVertex") && stage.writes("gl_ClipDistance")) {
    fail_link("the ", stage_name(stage.stage), " shader writes both gl_ClipVertex and gl_ClipDistance");
  }
  for (Global& global : stage.globals) {
    if (!global.builtin || global.storage == Storage::kUniform) continue;
    if (!global.is_block()) append_slots(global.slots, global.slot, global.type->scalars);
    for (const Member& member : global.type->without_array().members)
      append_slots(global.slots, member.slot, member.type->scalars);
  }
}

void place_output(LinkedStage& stage, Global& output) {
  if (!output.slots.empty()) return;
  if (stage.varying_components + output.type->scalars > kMaxVaryingComponents) {
    fail_link("the outputs of the ", stage_name(stage.stage), " shader exceed the limit of ", kMaxVaryingComponents,
              " components");
  }
  append_slots(output.slots, ir::slot::kVarying + stage.varying_components, output.type->scalars);
  stage.varying_components += output.type->scalars;
}

void link_varyings(LinkedStage& producer, LinkedStage& consumer) {
  check_builtins_agree(producer, consumer);
  for (Global& input : consumer.globals) {
    if (input.storage != Storage::kIn || input.builtin) continue;
    Global* output = producer.globals.counterpart(input, Storage::kOut);
    if (output != nullptr) check_varyings_agree(producer, *output, consumer, input);
    if (!input.active) continue;
    if (output == nullptr) {
      fail_link("the ", stage_name(consumer.stage), " shader reads '", input.interface_name(), "', but the ",
                stage_name(producer.stage), " shader declares no such output");
    }
    // From GLSL 1.30, and in ES, its value is merely undefined.
    if (!output->used && !output->is_block() && !producer.has({130, 100}) && !consumer.has({130, 100})) {
      fail_link("the fragment shader reads '", input.name, "', but the vertex shader does not write it");
    }
    place_output(producer, *output);
    input.slots = output->slots;
  }
}

void record_interpolation(const LinkedStage& stage, Storage storage, LinkedProgram& program) {
  for (const Global& global : stage.globals) {
    if (global.storage != storage || global.slots.empty()) continue;
    const bool is_qualified = global.decorations.interpolation != InterpolationQualifier::kNone;
    if (global.builtin && !is_qualified && !global.decorations.centroid) continue;
    const ir::Slot* next = global.slots.data();
    record_slots(*global.type, global.decorations, next, program);
    if (!is_qualified) continue;
    if (global.slot == ir::slot::kFrontColor || global.slot == ir::slot::kBackColor)
      program.color_follows_shade_model = false;
    if (global.slot == ir::slot::kFrontSecondaryColor || global.slot == ir::slot::kBackSecondaryColor) {
      program.secondary_color_follows_shade_model = false;
    }
  }
}

}  // namespace penumbra::glsl
