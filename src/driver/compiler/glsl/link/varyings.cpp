// Matches the outputs of a stage with the inputs of the next: GL 4.6, section 7.4.1, and GLSL 4.60, section 4.3.
#include <algorithm>

#include "glsl/builtin/variables.hpp"
#include "glsl/limits.hpp"
#include "glsl/link/interfaces.hpp"

namespace penumbra::glsl {
namespace {

void append_slots(std::vector<ir::Slot>& slots, uint32_t first, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) slots.push_back(static_cast<ir::Slot>(first + i));
}

bool same_sizes(const Type& a, const Type& b) {
  return a.words == b.words &&
         std::ranges::equal(a.without_array().members, b.without_array().members,
                            [](const Member& x, const Member& y) { return x.type->length == y.type->length; });
}

void check_varyings_agree(const LinkedStage& producer, const Global& output, const LinkedStage& consumer,
                          const Global& input) {
  const auto differ_in = [&](const auto&... what) {
    fail_link("output '", output.interface_name(), "' of the ", stage_name(producer.stage),
              " shader and that input of the ", stage_name(consumer.stage), " shader differ in ", what...);
  };
  if (output.decorations.patch != input.decorations.patch) differ_in("'patch'");
  const Type& given = type_for_one_vertex(output);
  const Type& taken = type_for_one_vertex(input);
  const bool by_location = output.placement.location >= 0 && input.placement.location >= 0 && !consumer.language().es;
  if (output.is_block() != input.is_block() || !(by_location ? matching_members : matching_types)(given, taken) ||
      !same_sizes(given, taken)) {
    if (input.is_block()) differ_in("their members or sizes");
    differ_in("type: ", given, " and ", taken);
  }
  const bool consumer_interpolates = producer.has({440}) || consumer.has({440});
  const auto check_interpolation = [&](const Decorations& from, const Decorations& to) {
    if (effective_interpolation(from) != effective_interpolation(to) && !consumer_interpolates)
      differ_in("interpolation");
    if (from.sample != to.sample && !consumer.has({430, 300})) differ_in("'sample'");
  };
  check_interpolation(output.decorations, input.decorations);
  for (size_t i = 0; input.is_block() && i < given.without_array().members.size(); ++i) {
    const Member& from = given.without_array().members[i];
    const Member& to = taken.without_array().members[i];
    check_interpolation(from.decorations, to.decorations);
    if (from.decorations.centroid != to.decorations.centroid && !consumer.has({430, 310}))
      differ_in("the qualifiers of '", from.name, "'");
  }
  if (input.is_block() && cells_of(output) != cells_of(input) && !cells_of(output).empty() && !cells_of(input).empty())
    differ_in("their locations");
  const bool by_pragma = input.decorations.invariant && producer.language().all_outputs_invariant;
  if (output.decorations.invariant != input.decorations.invariant && !by_pragma && !consumer.has({420, 300}))
    differ_in("invariance");
}

// Two that both have locations match by those, and others by their names.
Global* matching_output(LinkedStage& producer, const Global& input) {
  Global* named = producer.globals.counterpart(input, Storage::kOut);
  if (input.placement.location < 0 || (input.is_block() && producer.language().es)) return named;
  for (Global& output : producer.globals) {
    if (output.storage == Storage::kOut && output.placement.location == input.placement.location &&
        std::max(output.placement.component, 0) == std::max(input.placement.component, 0) &&
        output.decorations.patch == input.decorations.patch) {
      return &output;
    }
  }
  return named != nullptr && named->placement.location < 0 && !producer.language().es ? named : nullptr;
}

uint32_t builtin_length(const LinkedStage& stage, Storage storage, std::string_view name) {
  const Global* global = stage.globals.find(name);
  if (global == nullptr || global->storage != storage) return 0;
  // One that has neither a use nor a size has been given one element.
  return global->used || global->type->length > 1 ? global->type->length : 0;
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
    fail_link("the ", stage_name(producer.stage), " and ", stage_name(consumer.stage),
              " shaders redeclare gl_PerVertex differently");
  }
  if (outputs != nullptr && inputs == nullptr && producer.stage == ir::Stage::kVertex &&
      consumer.stage == ir::Stage::kGeometry && !consumer.has({400, 310}) &&
      std::ranges::count(consumer.globals, "gl_in", &Global::name) != 0) {
    fail_link("the vertex shader redeclares gl_PerVertex, so a geometry shader that uses gl_in must too");
  }
  const auto check_invariance = [&](std::string_view input, std::string_view output) {
    const auto is_invariant = [](const Global* global) { return global != nullptr && global->decorations.invariant; };
    if (is_invariant(consumer.globals.find(input)) && !is_invariant(producer.globals.find(output)) &&
        !producer.language().all_outputs_invariant) {
      fail_link(input, " can only be invariant if ", output, " is");
    }
  };
  if (consumer.language().is_es100()) {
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
    return decorations.sample ? kNoPerspectiveSample : decorations.centroid ? kNoPerspectiveCentroid : kNoPerspective;
  }
  return decorations.sample ? kSmoothSample : decorations.centroid ? kSmoothCentroid : kSmooth;
}

void record_slots(const Type& type, const Decorations& decorations, const ir::Slot*& next, LinkedProgram& program) {
  const Type& base = type.without_array();
  if (!base.is_block) {
    for_each_leaf(type, [&](const Type& leaf) {
      for (uint32_t i = 0; i < leaf.words; ++i) program.interpolation[*next++] = interpolation_for(decorations, leaf);
    });
    return;
  }
  for (uint32_t element = 0; element < type.element_count(); ++element) {
    for (const Member& member : base.members) record_slots(*member.type, member.decorations, next, program);
  }
}

}  // namespace

void place_builtin_variables(LinkedStage& stage) {
  for (const std::string_view distance : {"gl_ClipDistance", "gl_CullDistance"}) {
    if (stage.writes("gl_ClipVertex") && stage.writes(distance))
      fail_link("the ", stage_name(stage.stage), " shader writes both gl_ClipVertex and ", distance);
  }
  const Storage storage = stage.stage == ir::Stage::kFragment ? Storage::kIn : Storage::kOut;
  if (builtin_length(stage, storage, "gl_ClipDistance") + builtin_length(stage, storage, "gl_CullDistance") >
      kMaxCombinedClipAndCullDistances)
    fail_link("the ", stage_name(stage.stage), " shader exceeds the limit of ", kMaxCombinedClipAndCullDistances,
              " clip and cull distances");
  for (Global& global : stage.globals) {
    if (!global.builtin || global.storage == Storage::kUniform) continue;
    if (!global.is_block()) append_slots(global.slots, global.slot, global.type->words);
    for (const Member& member : global.type->without_array().members)
      append_slots(global.slots, member.slot, member.type->words);
  }
}

void check_per_vertex_is_redeclared(const LinkedStage& stage, Storage storage) {
  if (!stage.has({150}) || stage.language().from_spirv) return;
  if (redeclared_per_vertex(
          stage, storage == Storage::kIn ? &CompiledShader::per_vertex_in : &CompiledShader::per_vertex_out) != nullptr)
    return;
  for (const Global& global : stage.globals) {
    if (global.builtin && global.used && global.storage == storage &&
        (global.per_vertex || (storage == Storage::kOut && is_per_vertex_slot(global.slot))))
      fail_link("in a separable program, the ", stage_name(stage.stage), " shader must redeclare gl_PerVertex to use ",
                global.name);
  }
}

void place_output(LinkedStage& stage, Global& output) {
  if (!output.slots.empty()) return;
  const bool patch = output.decorations.patch;
  uint32_t& taken = patch ? stage.patch_components : stage.varying_components;
  const uint32_t limit = patch ? kMaxTessPatchComponents : kMaxVaryingComponents;
  const uint32_t words = type_for_one_vertex(output).words;
  if (taken + words > limit) {
    fail_link("the ", patch ? "patch " : "", "outputs of the ", stage_name(stage.stage), " shader exceed the limit of ",
              limit, " components");
  }
  append_slots(output.slots, (patch ? ir::slot::kPatchVarying : ir::slot::kVarying) + taken, words);
  taken += words;
}

void link_varyings(LinkedStage& producer, LinkedStage& consumer) {
  if (producer.language().from_spirv) {
    place_by_cells(producer, Storage::kOut);
    place_by_cells(consumer, Storage::kIn);
    return;
  }
  check_builtins_agree(producer, consumer);
  for (Global& input : consumer.globals) {
    if (input.storage != Storage::kIn || input.builtin) continue;
    Global* output = matching_output(producer, input);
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
    if (output->placement.stream > 0)
      fail_link("the fragment shader reads '", input.interface_name(), "', which is not of stream 0");
    place_output(producer, *output);
    input.slots = output->slots;
  }
  if (producer.stage != ir::Stage::kTessControl) return;
  // Its other invocations may read them.
  for (Global* output : declared_globals(producer, Storage::kOut)) {
    if (output->active) place_output(producer, *output);
  }
}

void record_interpolation(const LinkedStage& stage, Storage storage, LinkedProgram& program) {
  for (const Global& global : stage.globals) {
    if (global.storage != storage || global.slots.empty() || global.per_vertex) continue;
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
