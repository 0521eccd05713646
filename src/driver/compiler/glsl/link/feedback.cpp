// Finds the outputs that transform feedback captures, by name or by layout: GL 4.6, section 11.1.2.1.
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
  uint32_t first_word;
};

using CapturedParts = std::unordered_map<std::string, CapturedPart>;

CapturedParts parts_of_outputs(LinkedStage& stage, Packing& packing) {
  CapturedParts parts;
  for (Global& output : stage.globals) {
    if (output.storage != Storage::kOut || output.per_vertex) continue;
    const std::string_view name = output.name.empty() ? "" : output.interface_name();
    for (NamedPart& part : packing.named_parts(*output.type, std::string(name), {})) {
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
  const auto& [output, type, first_word] = array->second;
  return CapturedPart{output, type->element, first_word + (element * type->element->words)};
}

class FeedbackLinker {
 public:
  FeedbackLinker(LinkedStage& stage, Packing& packing, LinkedProgram& program)
      : stage_(stage), packing_(packing), program_(program) {}

  void capture_by_name(const LinkOptions& options) {
    const CapturedParts parts = parts_of_outputs(stage_, packing_);
    const bool has_gaps = options.feedback_interleaved && has_feature(options.api, Feature::kTransformFeedback3);
    std::array<bool, ir::slot::kCount> captured{};
    uint32_t buffer = 0;
    for (const std::string& name : options.feedback_varyings) {
      if (buffer == kFeedbackBuffers)
        fail_link("transform feedback exceeds the limit of ", kFeedbackBuffers,
                  options.feedback_interleaved ? " buffers" : " separate outputs");
      uint32_t& end = program_.feedback_buffers[buffer].stride_bytes;
      if (has_gaps && name == "gl_NextBuffer") {
        program_.feedback.push_back({.name = name, .buffer = buffer++});
        continue;
      }
      if (const uint32_t skipped = skipped_components(name); has_gaps && skipped != 0) {
        program_.feedback.push_back({.name = name, .array_size = skipped, .buffer = buffer, .byte_offset = end});
        end += skipped * kBytesPerWord;
      } else {
        const std::optional<CapturedPart> part = find_captured_part(parts, name);
        if (!part)
          fail_link("transform feedback names '", name, "', which is not an output of the ", stage_name(stage_.stage),
                    " shader");
        capture(name, *part, buffer, end);
        for (const ir::Slot slot : program_.feedback.back().slots) {
          if (std::exchange(captured[slot], true)) fail_link("transform feedback names '", name, "' more than once");
        }
      }
      check_stride(buffer, options.feedback_interleaved ? kMaxTransformFeedbackInterleavedComponents
                                                        : kMaxTransformFeedbackSeparateComponents);
      if (!options.feedback_interleaved) ++buffer;
    }
  }

  void capture_by_layout() {
    for (Global& output : stage_.globals) {
      if (output.storage != Storage::kOut || output.per_vertex) continue;
      if (output.is_block()) {
        capture_block(output);
      } else {
        capture_value(output, *output.type, std::string(output.name), 0, output.placement.xfb_buffer,
                      output.placement.xfb_offset);
      }
    }
    std::ranges::stable_sort(program_.feedback, {},
                             [](const FeedbackVarying& v) { return std::pair(v.buffer, v.byte_offset); });
    for (size_t i = 1; i < program_.feedback.size(); ++i) {
      const FeedbackVarying& earlier = program_.feedback[i - 1];
      const FeedbackVarying& later = program_.feedback[i];
      if (earlier.buffer == later.buffer &&
          earlier.byte_offset + earlier.slots.size() * kBytesPerWord > later.byte_offset)
        fail_link("'", earlier.name, "' and '", later.name, "' overlap in transform feedback");
    }
    for (uint32_t buffer = 0; buffer < kFeedbackBuffers; ++buffer) settle_stride(buffer);
  }

 private:
  static uint32_t skipped_components(std::string_view name) {
    const bool is_skip =
        name.substr(0, name.size() - 1) == "gl_SkipComponents" && name.back() >= '1' && name.back() <= '4';
    return is_skip ? name.back() - '0' : 0;
  }

  static uint32_t aligned_bytes(uint32_t bytes, bool for_doubles) { return for_doubles ? (bytes + 7) / 8 * 8 : bytes; }

  void capture(std::string name, const CapturedPart& part, uint32_t buffer, uint32_t byte_offset) {
    place_output(stage_, *part.output);
    const auto slots = std::span(part.output->slots).subspan(part.first_word, part.type->words);
    const auto stream = static_cast<uint32_t>(std::max(part.output->placement.stream, 0));
    FeedbackBuffer& target = program_.feedback_buffers[buffer];
    if (std::exchange(has_stream_[buffer], true) && target.stream != stream)
      fail_link("'", name, "' is of another stream than the rest of its buffer");
    target = {std::max(target.stride_bytes, byte_offset + part.type->words * kBytesPerWord), stream};
    has_doubles_[buffer] |= part.type->has(holds::kDouble);
    program_.feedback.push_back({std::move(name),
                                 part.type->without_array().value,
                                 part.type->length,
                                 buffer,
                                 byte_offset,
                                 {slots.begin(), slots.end()}});
  }

  // Each element of an array of blocks goes to the next buffer.
  void capture_block(Global& output) {
    const Type& block = output.type->without_array();
    for (const Member& member : block.members) {
      for (uint32_t element = 0; member.placement.xfb_offset >= 0 && element < output.type->element_count();
           ++element) {
        const std::string instance = output.type->is_array() ? concat(block.name, "[", element, "].")
                                     : output.name.empty()   ? ""
                                                             : concat(block.name, ".");
        capture_value(output, *member.type, concat(instance, member.name), element * block.words + member.offset,
                      member.placement.xfb_buffer + element, member.placement.xfb_offset);
      }
    }
  }

  void capture_value(Global& output, const Type& type, std::string name, uint32_t first_word, uint32_t buffer,
                     int xfb_offset) {
    if (xfb_offset < 0) return;
    if (buffer >= kFeedbackBuffers) fail_link("transform feedback exceeds the limit of ", kFeedbackBuffers, " buffers");
    place_output(stage_, output);
    auto next = static_cast<uint32_t>(xfb_offset);
    for (NamedPart& part : packing_.named_parts(type, std::move(name), {}, first_word)) {
      next = aligned_bytes(next, part.type->has(holds::kDouble));
      capture(std::move(part.name), {&output, part.type, part.offset}, buffer, next);
      next += part.type->words * kBytesPerWord;
    }
  }

  void settle_stride(uint32_t buffer) {
    uint32_t& stride = program_.feedback_buffers[buffer].stride_bytes;
    const uint32_t needed = aligned_bytes(stride, has_doubles_[buffer]);
    stride = stage_.layout.xfb_strides[buffer].value_or(needed);
    if (stride % (has_doubles_[buffer] ? 8 : 4) != 0)
      fail_link("xfb_stride must be a multiple of ", has_doubles_[buffer] ? 8 : 4);
    if (stride < needed)
      fail_link("buffer ", buffer, " of transform feedback needs an xfb_stride of at least ", needed);
    check_stride(buffer, kMaxTransformFeedbackInterleavedComponents);
    if (needed == 0) stride = 0;
  }

  void check_stride(uint32_t buffer, uint32_t limit) const {
    if (program_.feedback_buffers[buffer].stride_bytes > limit * kBytesPerWord)
      fail_link("transform feedback exceeds the limit of ", limit, " components in a buffer");
  }

  LinkedStage& stage_;
  Packing& packing_;
  LinkedProgram& program_;
  std::array<bool, kFeedbackBuffers> has_stream_{};
  std::array<bool, kFeedbackBuffers> has_doubles_{};
};

}  // namespace

void link_feedback(LinkedStage* last, const LinkOptions& options, Packing& packing, LinkedProgram& program) {
  program.feedback_interleaved = options.feedback_interleaved;
  if (last != nullptr && (last->layout.has_xfb_qualifiers || last->language().from_spirv))
    return FeedbackLinker(*last, packing, program).capture_by_layout();
  if (options.feedback_varyings.empty()) return;
  if (last == nullptr) fail_link("transform feedback needs a vertex shader");
  FeedbackLinker(*last, packing, program).capture_by_name(options);
}

}  // namespace penumbra::glsl
