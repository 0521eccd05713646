// From listings to IR. There are no branches, so a register is just the value that was last written to it.
#include <algorithm>
#include <map>

#include "assembly/assembler.hpp"
#include "fixedfn/stages.hpp"
#include "ir/math.hpp"

namespace penumbra::assembly {
namespace {

namespace slot = ir::slot;
using fixedfn::State;
using fixedfn::Vec4;
using ir::Float;

Vec4 all(Float value) { return {value, value, value, value}; }

// Exact where the result is 1, even for a base of 0.
Float power(Float base, Float exponent) { return ir::select(exponent == 0.0F, Float(1.0F), ir::pow(base, exponent)); }

Vec4 light_coefficients(const Vec4& a) {
  const Float specular = power(ir::max(a[1], Float(0.0F)), ir::clamp(a[3], -128.0F, 128.0F));
  return {1.0F, ir::max(a[0], Float(0.0F)), ir::select(a[0] > 0.0F, specular, Float(0.0F)), 1.0F};
}

Vec4 logarithm_in_parts(Float size) {
  const ir::Uint bits(size);
  const Float exponent = ir::to_float(ir::Int(bits >> 23U) - 127), mantissa((bits & 0x7FFFFFU) | 0x3F800000U);
  return {ir::select(size == 0.0F, ir::log2(size), exponent), mantissa, ir::log2(size), 1.0F};
}

Float compute_component(Opcode opcode, Float a, Float b, Float c) {
  switch (opcode) {
    case Opcode::kAbs:
      return ir::abs(a);
    case Opcode::kAdd:
      return a + b;
    case Opcode::kCmp:
      return ir::select(a < 0.0F, b, c);
    case Opcode::kFlr:
      return ir::floor(a);
    case Opcode::kFrc:
      return ir::fract(a);
    case Opcode::kLrp:
      return ir::mix(c, b, a);
    case Opcode::kMad:
      return a * b + c;
    case Opcode::kMax:
      return ir::max(a, b);
    case Opcode::kMin:
      return ir::min(a, b);
    case Opcode::kMul:
      return a * b;
    case Opcode::kSge:
      return ir::to_float(a >= b);
    case Opcode::kSlt:
      return ir::to_float(a < b);
    case Opcode::kSub:
      return a - b;
    default:
      return a;
  }
}

Vec4 compute(Opcode opcode, const Vec4& a, const Vec4& b, const Vec4& c) {
  using fixedfn::dot, fixedfn::xyz;
  switch (opcode) {
    case Opcode::kCos:
      return all(ir::cos(a[0]));
    case Opcode::kDp3:
      return all(dot(xyz(a), xyz(b)));
    case Opcode::kDp4:
      return all(dot(a, b));
    case Opcode::kDph:
      return all(dot(xyz(a), xyz(b)) + b[3]);
    case Opcode::kDst:
      return {1.0F, a[1] * b[1], a[2], b[3]};
    case Opcode::kEx2:
      return all(ir::exp2(a[0]));
    case Opcode::kExp:
      return {ir::exp2(ir::floor(a[0])), ir::fract(a[0]), ir::exp2(a[0]), 1.0F};
    case Opcode::kLg2:
      return all(ir::log2(a[0]));
    case Opcode::kLit:
      return light_coefficients(a);
    case Opcode::kLog:
      return logarithm_in_parts(ir::abs(a[0]));
    case Opcode::kPow:
      return all(power(a[0], b[0]));
    case Opcode::kRcp:
      return all(1.0F / a[0]);
    case Opcode::kRsq:
      return all(ir::inverse_sqrt(ir::abs(a[0])));
    case Opcode::kScs:
      return {ir::cos(a[0]), ir::sin(a[0]), 0.0F, 1.0F};
    case Opcode::kSin:
      return all(ir::sin(a[0]));
    case Opcode::kXpd:
      return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], 1.0F};
    default:
      Vec4 result;
      for (size_t i = 0; i < 4; ++i) result[i] = compute_component(opcode, a[i], b[i], c[i]);
      return result;
  }
}

// Whether the default block can hold it as four words in a row.
bool is_whole(const Parameter& parameter) {
  const Term& first = parameter[0];
  return first.state ? glsl::state_words(*first.state) == 4
                     : std::ranges::none_of(parameter, [](const Term& term) { return term.state.has_value(); });
}

class Translation {
 public:
  Translation(glsl::LinkedProgram& program, const Listing& listing)
      : program_(program),
        listing_(listing),
        emitter_(program, listing.stage),
        temporaries_(listing.usage.temporaries) {
    for (const Instruction& instruction : listing.instructions) run(instruction);
  }

  fixedfn::ShaderPtr finish_vertex(bool clips) {
    if (listing_.is_position_invariant) {
      emitter_.set_output4(slot::kPosition,
                           emitter_.transform(State::kModelViewProjectionMatrix, emitter_.attribute(0)));
      if (clips)
        emitter_.set_output4(slot::kClipVertex, emitter_.transform(State::kModelViewMatrix, emitter_.attribute(0)));
    } else if (clips) {
      emitter_.set_output4(slot::kClipVertex,
                           emitter_.transform(State::kProjectionMatrixInverse, emitter_.output4(slot::kPosition)));
    }
    return emitter_.share();
  }

  fixedfn::ShaderPtr finish_fragment() {
    if (listing_.fog != fixedfn::Fog::kOff && emitter_.writes(slot::kFragColor + 3))
      emitter_.set_output4(slot::kFragColor, fixedfn::fogged(emitter_, listing_.fog,
                                                             fixedfn::saturated(emitter_.output4(slot::kFragColor))));
    return emitter_.share();
  }

 private:
  Vec4 parameter(int index) {
    Vec4 values;
    for (size_t i = 0; i < 4; ++i) {
      const Term& term = listing_.parameters[index][i];
      values[i] = term.state ? emitter_.scalar(*term.state, term.index, term.word) : Float(term.constant);
    }
    return values;
  }

  uint32_t place_in_block(std::span<const Parameter> parameters) {
    std::vector<uint32_t>& block = program_.default_block;
    const auto first = static_cast<uint32_t>(block.size());
    for (const Parameter& each : parameters) {
      if (each[0].state)
        program_.builtin_uniforms.push_back({*each[0].state, each[0].index, static_cast<uint32_t>(block.size())});
      for (const Term& term : each) block.push_back(std::bit_cast<uint32_t>(term.constant));
    }
    return first;
  }

  ir::Array copy_to_array(const Register& array) {
    const ir::Array copy = emitter_.array(4 * array.count);
    for (int element = 0, word = 0; element < array.count; ++element)
      for (const Float value : parameter(array.index + element)) emitter_.store(copy, word++, value);
    return copy;
  }

  Vec4 element_of(const Register& array, ir::Int subscript) {
    const std::span elements = std::span(listing_.parameters).subspan(array.index, array.count);
    const ir::Int offset = subscript * 4;
    Vec4 values;
    if (std::ranges::all_of(elements, is_whole)) {
      if (!places_.contains(array.index)) places_[array.index] = place_in_block(elements);
      for (uint32_t i = 0; i < 4; ++i)
        values[i] = Float(emitter_.uniform(places_[array.index] + i, offset, 4 * (array.count - 1)));
    } else {
      if (!copies_.contains(array.index)) copies_[array.index] = copy_to_array(array);
      for (int i = 0; i < 4; ++i) values[i] = Float(emitter_.load(copies_[array.index], offset + i));
    }
    return values;
  }

  Vec4 value_of(const Source& source) {
    const auto [file, index, count] = source.from;
    if (file == File::kTemporary) return temporaries_.empty() ? Vec4() : temporaries_[index];
    if (file == File::kParameter)
      return count > 0 ? element_of(source.from, address_ + source.offset) : parameter(index);
    const auto first = static_cast<ir::Slot>(index);
    if (first == slot::kFogCoord || first == slot::kAttribute + 4 * ir::kFogCoordAttribute)
      return {Float(emitter_.input(first)), 0.0F, 0.0F, 1.0F};
    Vec4 values = emitter_.input4(first);
    if (first == slot::kAttribute + 4 * ir::kNormalAttribute) values[3] = 1.0F;
    return values;
  }

  Vec4 read(const Source& source) {
    const Vec4 whole = value_of(source);
    Vec4 values;
    for (size_t i = 0; i < 4; ++i) {
      const uint8_t choice = source.swizzle[i];
      values[i] = choice < kZero ? whole[choice] : Float(choice == kOne ? 1.0F : 0.0F);
      if (source.negated[i]) values[i] = -values[i];
    }
    return values;
  }

  void write(const Register& to, uint8_t mask, const Vec4& values) {
    const auto first = static_cast<ir::Slot>(to.index);
    if (to.file == File::kOutput &&
        (first == slot::kFogCoord || first == slot::kPointSize || first == slot::kFragDepth)) {
      const int component = first == slot::kFragDepth ? 2 : 0;
      if (fixedfn::has_bit(mask, component)) emitter_.set_output(first, values[component]);
      return;
    }
    // Programs count on the w of a result that they write in part.
    if (to.file == File::kOutput && !emitter_.writes(first + 3)) emitter_.set_output4(first, {0.0F, 0.0F, 0.0F, 1.0F});
    for (ir::Slot i = 0; i < 4; ++i) {
      if (!fixedfn::has_bit(mask, i)) continue;
      if (to.file == File::kOutput)
        emitter_.set_output(first + i, values[i]);
      else
        temporaries_[to.index][i] = values[i];
    }
  }

  Vec4 look_up(const Instruction& instruction, const Vec4& coords) {
    const auto [shape, shadow] = listing_.textures[instruction.unit];
    if (!samplers_.contains(instruction.unit))
      samplers_[instruction.unit] = emitter_.add_sampler(shape, shadow, instruction.unit);
    const bool projects = instruction.opcode == Opcode::kTxp && shape != glsl::SamplerShape::kCube;
    const Float projection = projects ? 1.0F / coords[3] : Float(1.0F);
    ir::LookupRequest request{
        .texture = samplers_[instruction.unit], .coord_count = fixedfn::coordinate_count(shape), .shadow = shadow};
    for (int axis = 0; axis < request.coord_count; ++axis) request.coords[axis] = coords[axis] * projection;
    if (shadow) request.reference = coords[2] * projection;
    if (instruction.opcode == Opcode::kTxb) request.kind = ir::LookupKind::kBiasedLod, request.lod = coords[3];
    const std::array<ir::Value, 4> found = emitter_.lookup(request);
    return {Float(found[0]), Float(found[1]), Float(found[2]), Float(found[3])};
  }

  void run(const Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    const Vec4 a = read(instruction.sources[0]), b = read(instruction.sources[1]), c = read(instruction.sources[2]);
    if (opcode == Opcode::kArl) {
      address_ = ir::to_int(ir::floor(a[0]));
    } else if (opcode == Opcode::kKil) {
      emitter_.discard_if((a[0] < 0.0F) | (a[1] < 0.0F) | (a[2] < 0.0F) | (a[3] < 0.0F));
    } else {
      const Vec4 result = looks_up(opcode) ? look_up(instruction, a) : compute(opcode, a, b, c);
      write(instruction.destination, instruction.mask, instruction.saturates ? fixedfn::saturated(result) : result);
    }
  }

  glsl::LinkedProgram& program_;
  const Listing& listing_;
  fixedfn::Emitter emitter_;
  std::vector<Vec4> temporaries_;
  ir::Int address_;
  // Of the arrays that the address register subscripts, by their first parameters.
  std::map<int, uint32_t> places_;
  std::map<int, ir::Array> copies_;
  std::map<int, int> samplers_;  // By unit.
};

}  // namespace

std::shared_ptr<const glsl::LinkedProgram> add_stages(const glsl::LinkedProgram* user, const Listing* vertex,
                                                      const Listing* fragment, bool clips) {
  auto program = user ? std::make_shared<glsl::LinkedProgram>(*user) : std::make_shared<glsl::LinkedProgram>();
  if (vertex)
    program->shaders[static_cast<size_t>(ir::Stage::kVertex)] = Translation(*program, *vertex).finish_vertex(clips);
  if (!fragment) return program;
  program->shaders[static_cast<size_t>(ir::Stage::kFragment)] = Translation(*program, *fragment).finish_fragment();
  program->outputs.clear();  // They were those of an earlier stage.
  program->broadcasts_color = !fragment->has_draw_buffers;
  program->origin_upper_left = fragment->origin_upper_left;
  program->pixel_center_integer = fragment->pixel_center_integer;
  return program;
}

}  // namespace penumbra::assembly
