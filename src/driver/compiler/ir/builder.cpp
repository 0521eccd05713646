#include "ir/builder.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"
#include "ir/hasher.hpp"

namespace penumbra::ir {
namespace {

// Whether dividing by these bits equals multiplying by their reciprocal: a power of two, well inside the range.
bool has_exact_reciprocal(uint32_t bits) {
  const uint32_t exponent = (bits >> 23) & 0xFF;
  return (bits & 0x7FFFFF) == 0 && exponent > 1 && exponent < 253;
}

Hash hash_of_shader(const Shader& shader) {
  Hasher hasher;
  hasher.add(std::array{static_cast<uint32_t>(shader.stage), shader.vertices_in, shader.vertices_out,
                        static_cast<uint32_t>(shader.code.size())});
  for (const Instruction& instruction : shader.code) hasher.add(instruction);
  for (const LookupSite& site : shader.lookups) hasher.add(site);
  hasher.add_bytes_of(shader.layout);
  hasher.add(shader.array_sizes);
  hasher.add(shader.shared_sizes);
  hasher.add(shader.tables);
  return hasher.finish();
}

}  // namespace

LookupRequest request_for(const LookupSite& site, const std::function<Value(Id)>& value_for) {
  const auto given_from = [&](int row, int rows) { return std::popcount((site.given >> row) & ((1U << rows) - 1)); };
  LookupRequest request{.kind = site.kind,
                        .texture = site.texture,
                        .coord_count = given_from(0, 4),
                        .shadow = given_from(LookupSite::kReference, 1) != 0,
                        .reference = value_for(site.arguments[LookupSite::kReference]),
                        .lod = value_for(site.arguments[LookupSite::kLod]),
                        .gradient_count = given_from(LookupSite::kDdx, 3),
                        .offset = {site.offset[0], site.offset[1], site.offset[2]},
                        .component = site.component};
  for (int k = 0; k < 4; ++k) request.coords[k] = value_for(site.arguments[k]);
  for (int k = 0; k < 2; ++k) request.gather_offset[k] = Int(value_for(site.arguments[LookupSite::kGatherOffset + k]));
  for (int k = 0; k < 3; ++k) {
    request.ddx[k] = value_for(site.arguments[LookupSite::kDdx + k]);
    request.ddy[k] = value_for(site.arguments[LookupSite::kDdy + k]);
  }
  return request;
}

Builder::Builder(Stage stage, int vertices_in, int vertices_out) {
  shader_.stage = stage;
  shader_.vertices_in = static_cast<uint32_t>(vertices_in);
  shader_.vertices_out = static_cast<uint32_t>(vertices_out);
  id_of(Value());
}

Builder::~Builder() = default;

bool Builder::too_large() const {
  return shader_.code.size() > kMaxInstructions || array_words_ > kMaxArrayWords || too_deep_;
}

Shader Builder::finish() {
  shader_.hash = hash_of_shader(shader_);
  shader_.code.shrink_to_fit();
  return std::move(shader_);
}

void Builder::include(const Shader& shader, const Substitutions& substitutions) {
  PENUMBRA_ASSERT(shader.shared_sizes.empty());
  shader_.layout = shader.layout;
  for (size_t space = 0; space < shader.written_memory.size(); ++space)
    shader_.written_memory[space] |= shader.written_memory[space];
  const uint32_t variable_shift = shader_.variable_count - slot::kCount;
  shader_.variable_count += shader.variable_count - slot::kCount;
  const auto moved = [&](uint32_t index) { return Variable{index < slot::kCount ? index : index + variable_shift}; };
  const auto first_array = static_cast<uint32_t>(shader_.array_sizes.size());
  for (const uint32_t size : shader.array_sizes) array(size);
  const uint32_t first_table = table(shader.tables).first;

  std::vector<Value> copies(shader.code.size());
  std::array<Value, 4> results;
  for (Id id = 0; id < shader.code.size(); ++id) {
    const auto& [op, operands, detail] = shader.code[id];
    const Value a = copies[operands[0]];
    const Value b = copies[operands[1]];
    const Value c = copies[operands[2]];
    Value& copy = copies[id];
    switch (op) {
      case Op::kConstant:
        copy = Value::constant(detail);
        break;
      case Op::kInput: {
        const auto read = static_cast<Slot>(detail % slot::kCount);
        const auto vertex = static_cast<int>(detail / slot::kCount);
        copy = substitutions.input ? substitutions.input(read, vertex) : input(read, vertex);
        break;
      }
      case Op::kInputAt:
        // What stands in for the input is made of others, which are then interpolated at that place.
        interpolating_at_ = {a, b, c};
        copy =
            substitutions.input ? substitutions.input(static_cast<Slot>(detail), 0) : input(static_cast<Slot>(detail));
        interpolating_at_.reset();
        break;
      case Op::kVertexInput:
        copy = vertex_input(static_cast<Slot>(detail), Int(a));
        break;
      case Op::kReadOutput:
      case Op::kWriteOutput:
        shader_.writes[detail] = true;
        copy = append(op, detail, a, b);
        break;
      case Op::kBlockWord:
        copy = append(op, detail, a, substitutions.block ? Value::constant(substitutions.block(b.bits())) : b);
        break;
      case Op::kTableWord:
        copy = append(op, first_table + detail, a);
        break;
      case Op::kLookup:
        results = lookup(request_for(shader.lookups[detail], [&](Id of) { return copies[of]; }));
        break;
      case Op::kResult:
        copy = shader.code[operands[0]].op == Op::kLookup ? results[detail] : append(op, detail, a);
        break;
      case Op::kLoadElement:
      case Op::kStoreElement:
        copy = append(op, first_array + detail, a, b);
        break;
      case Op::kLoad:
        copy = load(moved(detail));
        break;
      case Op::kStore:
        store(moved(detail), a);
        break;
      case Op::kIf:
      case Op::kBlock:
      case Op::kLoop:
        copy = Value::constant(open(op, a).start);
        break;
      case Op::kElse:
        begin_else();
        break;
      case Op::kEnd:
        end();
        break;
      case Op::kBreak:
        break_from({copies[detail].bits()});
        break;
      case Op::kEmitVertex:
        if (substitutions.epilogue) substitutions.epilogue();
        emit_vertex(static_cast<int>(detail));
        break;
      default:
        copy = append(op, detail, a, b, c);  // Not `compute`: the copy must round as the original does.
    }
  }
  if (shader.stage != Stage::kGeometry && substitutions.epilogue) substitutions.epilogue();
}

Value Builder::input(Slot slot, int vertex) {
  shader_.reads[slot] = true;
  if (const auto& at = interpolating_at_; at && slot < slot::kVaryingsEnd)
    return append(Op::kInputAt, slot, (*at)[0], (*at)[1], (*at)[2]);
  return append(Op::kInput, slot + (slot::kCount * std::min(static_cast<uint32_t>(vertex), shader_.vertices_in - 1)));
}

Value Builder::input_at(Slot slot, InputPlace place, Value a, Value b) {
  if (slot >= slot::kVaryingsEnd) return input(slot);
  shader_.reads[slot] = true;
  return append(Op::kInputAt, slot, a, b, Uint(static_cast<uint32_t>(place)));
}

Value Builder::uniform(uint32_t word) { return append(Op::kUniform, word); }

Value Builder::uniform(uint32_t first, Int offset, uint32_t max_offset) {
  const Uint clamped = min(Uint(offset), Uint(max_offset));
  return clamped.is_constant() ? uniform(first + clamped.bits()) : append(Op::kUniform, first, clamped);
}

Value Builder::block_word(int block, uint32_t first, Int offset) {
  return append(Op::kBlockWord, first, offset, Int(block));
}

Variable Builder::variable(Value initial) {
  const Variable made{shader_.variable_count++};
  store(made, initial);
  return made;
}

Value Builder::load(Variable variable) { return append(Op::kLoad, variable.index); }

void Builder::store(Variable variable, Value value) {
  if (variable.index < slot::kCount) shader_.writes[variable.index] = true;
  append(Op::kStore, variable.index, value);
}

Array Builder::array(uint32_t size) {
  array_words_ += size;
  shader_.array_sizes.push_back(size);
  return {static_cast<uint32_t>(shader_.array_sizes.size() - 1)};
}

Value Builder::load(Array array, Int index) {
  return append(Op::kLoadElement, array.index, min(Uint(index), Uint(shader_.array_sizes[array.index] - 1)));
}

void Builder::store(Array array, Int index, Value value) {
  append(Op::kStoreElement, array.index, min(Uint(index), Uint(shader_.array_sizes[array.index] - 1)), value);
}

Table Builder::table(std::span<const uint32_t> words) {
  const Table made{static_cast<uint32_t>(shader_.tables.size()), static_cast<uint32_t>(words.size())};
  shader_.tables.insert(shader_.tables.end(), words.begin(), words.end());
  return made;
}

Value Builder::load(Table table, Int index) {
  const Uint clamped = min(Uint(index), Uint(table.size - 1));
  if (clamped.is_constant()) return Value::constant(shader_.tables[table.first + clamped.bits()]);
  return append(Op::kTableWord, table.first, clamped);
}

std::array<Value, 4> Builder::lookup(const LookupRequest& request) {
  LookupSite site{.kind = request.kind,
                  .texture = static_cast<uint8_t>(request.texture),
                  .component = static_cast<uint8_t>(request.component)};
  const auto give = [&](int row, Value value) {
    site.arguments[row] = id_of(value);
    site.given |= 1U << row;
  };
  const bool implicit = request.kind == LookupKind::kImplicitLod;
  if (stage() != Stage::kFragment && (implicit || request.kind == LookupKind::kBiasedLod))
    site.kind = LookupKind::kExplicitLod;
  if (site.kind == LookupKind::kBiasedLod || site.kind == LookupKind::kExplicitLod || site.kind == LookupKind::kFetch ||
      site.kind == LookupKind::kSize)
    give(LookupSite::kLod, implicit ? Value() : request.lod);
  for (int k = 0; k < request.coord_count; ++k) give(k, request.coords[k]);
  if (request.shadow) give(LookupSite::kReference, request.reference);
  for (int k = 0; k < request.gradient_count; ++k) {
    give(LookupSite::kDdx + k, request.ddx[k]);
    give(LookupSite::kDdy + k, request.ddy[k]);
  }
  std::array<int, 3> offset = request.offset;
  for (int k = 0; k < 2; ++k) {
    const Int more = min(max(request.gather_offset[k], -kGatherReach), kGatherReach);
    if (more.is_constant())
      offset[k] = std::clamp(offset[k], -128, 127) + static_cast<int>(more.bits());
    else
      give(LookupSite::kGatherOffset + k, more);
  }
  for (int k = 0; k < 3; ++k) site.offset[k] = static_cast<int8_t>(std::clamp(offset[k], -128, 127));

  shader_.lookups.push_back(site);
  return results_of(append(Op::kLookup, static_cast<uint32_t>(shader_.lookups.size() - 1)));
}

std::array<Value, 4> Builder::results_of(Value several) {
  return {append(Op::kResult, 0, several), append(Op::kResult, 1, several), append(Op::kResult, 2, several),
          append(Op::kResult, 3, several)};
}

void Builder::begin_if(Bool condition) { open(Op::kIf, condition); }

void Builder::begin_else() {
  const Id id = id_of(append(Op::kElse, 0));
  shader_.code[std::exchange(open_.back(), id)].detail = id;
}

Label Builder::begin_block() { return open(Op::kBlock, {}); }
Label Builder::begin_loop() { return open(Op::kLoop, {}); }

void Builder::end() {
  const Id id = id_of(append(Op::kEnd, 0));
  shader_.code[open_.back()].detail = id;
  open_.pop_back();
}

void Builder::break_from(Label label) { append(Op::kBreak, label.start); }

void Builder::break_if(Bool condition, Label label) {
  begin_if(condition);
  break_from(label);
  end();
}

void Builder::discard() {
  append(Op::kDiscard, 0);
  const auto outermost =
      std::find_if(open_.begin(), open_.end(), [&](Id id) { return shader_.code[id].op == Op::kLoop; });
  if (outermost != open_.end()) break_from({*outermost});
}

void Builder::discard_if(Bool condition) {
  begin_if(condition);
  discard();
  end();
}

void Builder::emit_vertex(int stream) { append(Op::kEmitVertex, static_cast<uint32_t>(stream)); }

void Builder::end_primitive(int stream) {
  if (stream == 0) append(Op::kEndPrimitive, 0);
}

Double Builder::compute(DoubleOp op, Double a, Double b, Double c) {
  const std::array operands{pair(a.low, a.high), pair(b.low, b.high), pair(c.low, c.high)};
  const Value made = append(Op::kDouble, static_cast<uint32_t>(op), operands[0], operands[1], operands[2]);
  return {append(Op::kResult, 0, made), append(Op::kResult, 1, made)};
}

// Whatever changes rounding happens here, where only the expression as written is seen. So a value's bits don't
// depend on what the passes find out later, and `invariant` holds for every output.
Value Builder::compute(Op op, Value a, Value b, Value c) {
  if ((op == Op::kDdx || op == Op::kDdy) && stage() != Stage::kFragment) return {};
  if (op == Op::kDivide && b.is_constant() && has_exact_reciprocal(b.bits())) return Float(a) * (1.0F / Float(b));
  if ((op == Op::kAdd || op == Op::kSubtract) && !is_precise_) {
    const bool subtract = op == Op::kSubtract;
    if (const Instruction* product = product_in(b)) {
      const Float x(value_of(product->operands[0]));
      const Float y(value_of(product->operands[1]));
      if (!subtract) return fma(x, y, Float(a));
      return y.is_constant() ? fma(x, -y, Float(a)) : fma(-x, y, Float(a));
    }
    if (const Instruction* product = product_in(a)) {
      const Float x(value_of(product->operands[0]));
      const Float y(value_of(product->operands[1]));
      return fma(x, y, subtract ? -Float(b) : Float(b));
    }
  }
  return append(op, 0, a, b, c);
}

const Instruction* Builder::product_in(Value value) const {
  if (value.is_constant() || shader_.code[handle_of(value)].op != Op::kMultiply) return nullptr;
  return &shader_.code[handle_of(value)];
}

Value Builder::append(Op op, uint32_t detail, Value a, Value b, Value c) {
  const Instruction instruction{op, {id_of(a), id_of(b), id_of(c)}, detail};
  shader_.code.push_back(instruction);
  return make_value(static_cast<Id>(shader_.code.size() - 1));
}

Label Builder::open(Op op, Value condition) {
  open_.push_back(id_of(append(op, 0, condition)));
  too_deep_ |= open_.size() > kMaxNesting;
  return {open_.back()};
}

Id Builder::id_of(Value value) {
  if (!value.is_constant()) return handle_of(value);
  if (value.bits() == 0 && !shader_.code.empty()) return 0;
  const auto [entry, is_new] = constants_.try_emplace(value.bits(), static_cast<Id>(shader_.code.size()));
  if (is_new) shader_.code.push_back({.op = Op::kConstant, .detail = value.bits()});
  return entry->second;
}

Value Builder::value_of(Id id) {
  const Instruction& instruction = shader_.code[id];
  return instruction.op == Op::kConstant ? Value::constant(instruction.detail) : make_value(id);
}

}  // namespace penumbra::ir
