// Finds the outputs that transform feedback names: GL 3.3, section 2.11.6.
#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <unordered_map>

#include "glsl/limits.hpp"
#include "glsl/link/interfaces.hpp"

namespace penumbra::glsl {
namespace {

struct CapturedPart {
  Global* output;
  const Type* type;
  uint32_t first_scalar;
};

using CapturedParts = std::unordered_map<std::string, CapturedPart>;

CapturedParts parts_of_outputs(LinkedStage& stage, Packing& packing) {
  CapturedParts parts;
  for (Global& output : stage.globals) {
    if (output.storage != Storage::kOut) continue;
    const std::string_view name = output.name.empty() ? "" : output.interface_name();
    for (NamedPart& part : packing.named_parts(*output.type, std::string(name), Form::kTight)) {
      parts.emplace(std::move(part.name), CapturedPart{&output, part.type, part.offset});
    }
  }
  return parts;
}

// A whole part, or one element of it.
std::optional<CapturedPart> find_captured_part(const CapturedParts& parts, const std::string& name) {
  if (const auto whole = parts.find(name); whole != parts.end()) return whole->second;
  const size_t bracket = name.rfind('[');
  if (bracket == std::string::npos || !name.ends_with(']')) return std::nullopt;
  const auto array = parts.find(name.substr(0, bracket));
  uint32_t element = 0;
  const auto [end, error] = std::from_chars(&name[bracket + 1], &name.back(), element);
  if (array == parts.end() || error != std::errc() || end != &name.back() || element >= array->second.type->length) {
    return std::nullopt;
  }
  const auto& [output, type, first_scalar] = array->second;
  return CapturedPart{output, type->element, first_scalar + (element * type->element->scalars)};
}

void check_feedback_limits(const LinkedProgram& program) {
  if (!program.feedback_interleaved && program.feedback.size() > kMaxTransformFeedbackSeparateAttribs) {
    fail_link("transform feedback exceeds the limit of ", kMaxTransformFeedbackSeparateAttribs, " separate outputs");
  }
  const size_t limit = program.feedback_interleaved ? kMaxTransformFeedbackInterleavedComponents
                                                    : kMaxTransformFeedbackSeparateComponents;
  size_t components = 0;
  for (const FeedbackVarying& varying : program.feedback) {
    components = varying.slots.size() + (program.feedback_interleaved ? components : 0);
    if (components > limit)
      fail_link("transform feedback of '", varying.name, "' exceeds the limit of ", limit, " components in a buffer");
  }
}

}  // namespace

void link_feedback(LinkedStage* last, const LinkOptions& options, Packing& packing, LinkedProgram& program) {
  program.feedback_interleaved = options.feedback_interleaved;
  if (options.feedback_varyings.empty()) return;
  if (last == nullptr) fail_link("transform feedback needs a vertex shader");
  const CapturedParts parts = parts_of_outputs(*last, packing);
  std::array<bool, ir::slot::kCount> captured{};
  for (const std::string& name : options.feedback_varyings) {
    const std::optional<CapturedPart> part = find_captured_part(parts, name);
    if (!part)
      fail_link("transform feedback names '", name, "', which is not an output of the ", stage_name(last->stage),
                " shader");
    place_output(*last, *part->output);
    const auto slots = std::span(part->output->slots).subspan(part->first_scalar, part->type->scalars);
    for (const ir::Slot slot : slots) {
      if (std::exchange(captured[slot], true)) fail_link("transform feedback names '", name, "' more than once");
    }
    program.feedback.push_back(
        {.name = name,
         .type = part->type->without_array().value,
         .array_size = part->type->length,
         .buffer = options.feedback_interleaved ? 0 : static_cast<uint32_t>(program.feedback.size()),
         .slots = {slots.begin(), slots.end()}});
  }
  check_feedback_limits(program);
}

}  // namespace penumbra::glsl
