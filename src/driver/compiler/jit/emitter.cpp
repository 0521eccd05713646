// A Program's passes have already shared, lifted and folded its work, so LLVM is asked only to generate code.
#include "jit/emitter.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <vector>

#include "jit/vector_builder.hpp"

namespace penumbra::jit {
namespace {

using ir::Id;
using ir::Op;

class Emitter {
 public:
  Emitter(const ir::Program& program, Isa isa, LLVMModuleRef module)
      : program_(program), code_(module, isa), parts_(kLanes / code_.width()), values_(program.code.size()) {}

  void emit() {
    begin_function();
    for (Id id = 0; id < program_.body; ++id) emit(id);
    for_each_index(field(code_.word_type(), offsetof(ir::Invocation, vectors)),
                   [&](LLVMValueRef vector) { emit_vector(vector); });
    code_.leave_function(1);
    go_on_after(out_of_budget_);
    code_.leave_function(0);
  }

 private:
  // The registers of sixteen lanes. A value that is the same in all lanes has one, repeated.
  using Parts = std::array<Register, 4>;

  // An open guard or loop.
  struct Region {
    LLVMBasicBlockRef before;
    LLVMBasicBlockRef target;   // Where a guard skips to, or a loop goes back to.
    std::vector<Parts> values;  // What a guard's merges are if it skips.
  };

  void begin_function() {
    LLVMTypeRef pointer = code_.pointer_type();
    LLVMValueRef function =
        code_.add_function("kernel", code_.word_type(), {pointer, pointer, pointer, code_.bits_type(64)});
    whole_budget_ = LLVMGetParam(function, 3);
    budget_ = LLVMBuildAlloca(code_.raw(), code_.bits_type(64), "");
    out_of_budget_ = code_.add_block();
    invocation_ = LLVMGetParam(function, 0);
    memory_ = LLVMGetParam(function, 1);
    tables_ = LLVMGetParam(function, 2);
    uniforms_ = field(pointer, offsetof(ir::Invocation, uniforms));
    for (uint32_t request = 0; request < program_.requests.size(); ++request) write_request_constants(request);
  }

  void emit_vector(LLVMValueRef vector) {
    const auto own = [&](size_t array, size_t bytes) {
      return code_.element(field(code_.pointer_type(), array), vector, bytes);
    };
    inputs_ = own(offsetof(ir::Invocation, inputs), program_.input_rows() * sizeof(Row));
    outputs_ = own(offsetof(ir::Invocation, outputs), program_.output_rows() * sizeof(Row));
    lanes_ = own(offsetof(ir::Invocation, lanes), sizeof(LaneBits));
    code_.store(budget_, whole_budget_);
    if (const uint32_t array_rows = program_.array_starts.back()) {
      for_each_index(code_.word(array_rows), [&](LLVMValueRef index) {
        store_row(code_.element(row(memory_, program_.first_array_row()), index, sizeof(Row)),
                  repeated(code_.constant(0)));
      });
    }
    for (Id id = program_.body; id < program_.code.size(); ++id) emit(id);
  }

  void emit(Id id) {
    const auto& [op, operands, detail] = program_.code[id];
    const auto [a, b, c] = operands;
    switch (op) {
      case Op::kInput:
      case Op::kResult:  // Loaded where they are used, so that they hold no register meanwhile.
      case Op::kMerge:
      case Op::kCarry:
      case Op::kNothing:
        return;
      case Op::kLookup:
        return emit_lookup(detail, a);
      case Op::kStoreElement:
        return store_own_lanes(array(detail), 1, operands);
      case Op::kVertexOutput:
        return store_own_lanes(row(outputs_, 1 + detail), program_.rows_per_vertex(), operands);
      case Op::kOutput:
        return store_row(row(outputs_, detail), parts_of(a));
      case Op::kKeepLanes:
        return code_.store(lanes_, LLVMBuildTrunc(code_.raw(), LLVMBuildAnd(code_.raw(), live_bits(), bits_of(a), ""),
                                                  code_.bits_type(kLanes), ""));
      case Op::kGuard:
        return begin_guard(id);
      case Op::kEndGuard:
        return end_guard(id);
      case Op::kRepeat:
        return begin_loop(id);
      case Op::kEndRepeat:
        return end_loop(id);
      default:
        values_[id] = make(id, [&](uint32_t part) { return compute(id, part); });
    }
  }

  Register compute(Id id, uint32_t part) {
    const ir::Instruction& instruction = program_.code[id];
    const auto& [op, operands, detail] = instruction;
    const auto operand = [&](int k) {
      return k < ir::operand_count(instruction.op) ? part_of(instruction.operands[k], part) : nullptr;
    };
    switch (op) {
      case Op::kConstant:
        return code_.constant(detail);
      case Op::kDdx:
        return code_.quad_difference(operand(0), 1);
      case Op::kDdy:
        return code_.quad_difference(operand(0), 2);
      case Op::kUniform:
        return load_words(code_.offset(uniforms_, detail * sizeof(uint32_t)), operand(0), is_uniform(operands[0]));
      case Op::kTableWord:
        return load_words(code_.offset(tables_, detail * sizeof(uint32_t)), operand(0), is_uniform(operands[0]));
      case Op::kBlockWord:
        return load_block_words(instruction, part);
      case Op::kLoadElement:
        if (!is_uniform(operands[0])) return code_.gather(array(detail), own_words(operand(0), 1, part));
        return load_part(code_.element(array(detail), code_.first_lane(operand(0)), sizeof(Row)), part);
      case Op::kLiveLanes: {
        Register own = code_.constants([&](uint32_t lane) { return 1U << (lane + (part * code_.width())); });
        return code_.arithmetic(Op::kIntEqual, code_.arithmetic(Op::kBitAnd, code_.splat(live_bits()), own), own);
      }
      default:
        return code_.arithmetic(op, operand(0), operand(1), operand(2));
    }
  }

  // Values

  [[nodiscard]] bool is_uniform(Id id) const { return program_.traits[id].spread != ir::Spread::kPerLane; }
  [[nodiscard]] uint32_t distinct_parts(Id id) const { return is_uniform(id) ? 1 : parts_; }
  static Parts repeated(Register value) { return {value, value, value, value}; }

  template <class MakePart>
  Parts make(Id id, MakePart make_part) {
    Parts parts = repeated(make_part(0));
    for (uint32_t part = 1; part < distinct_parts(id); ++part) parts[part] = make_part(part);
    return parts;
  }

  Register part_of(Id id, uint32_t part) {
    const auto& [op, operands, detail] = program_.code[id];
    if (op == Op::kInput) return load_part(row(inputs_, detail), part);
    if (op != Op::kResult) return values_[id][part];
    return load_part(row(request(program_.code[operands[0]].detail), ir::LookupSite::kResult + detail), part);
  }

  // As integers, which all phis are.
  Parts parts_of(Id id) {
    return make(id, [&](uint32_t part) { return code_.ints(part_of(id, part)); });
  }

  LLVMValueRef bits_of(Id mask) {
    LLVMValueRef bits = code_.word(0);
    for (uint32_t part = 0; part < parts_; ++part) {
      LLVMValueRef own = code_.lane_bits(part_of(mask, part));
      bits = LLVMBuildOr(code_.raw(), LLVMBuildShl(code_.raw(), own, code_.word(part * code_.width()), ""), bits, "");
    }
    return bits;
  }

  LLVMValueRef any_lane_of(Id mask) {
    Register joined = part_of(mask, 0);
    for (uint32_t part = 1; part < distinct_parts(mask); ++part)
      joined = code_.arithmetic(Op::kEither, joined, part_of(mask, part));
    return LLVMBuildICmp(code_.raw(), LLVMIntNE, code_.lane_bits(joined), code_.word(0), "");
  }

  LLVMValueRef live_bits() {
    return LLVMBuildZExt(code_.raw(), code_.load(code_.bits_type(kLanes), lanes_), code_.word_type(), "");
  }

  // Memory

  LLVMValueRef field(LLVMTypeRef type, size_t offset) { return code_.load(type, code_.offset(invocation_, offset)); }
  LLVMValueRef row(LLVMValueRef rows, uint32_t index) { return code_.offset(rows, index * sizeof(Row)); }
  LLVMValueRef array(uint32_t index) { return row(memory_, program_.first_array_row() + program_.array_starts[index]); }
  LLVMValueRef request(uint32_t index) { return row(memory_, index * ir::Program::kRowsPerRequest); }
  LLVMValueRef part_in(LLVMValueRef row, uint32_t part) { return code_.offset(row, part * sizeof(Row) / parts_); }
  Register load_part(LLVMValueRef row, uint32_t part) { return code_.load(code_.ints_type(), part_in(row, part)); }

  void store_row(LLVMValueRef row, const Parts& parts) {
    for (uint32_t part = 0; part < parts_; ++part) code_.store(part_in(row, part), parts[part]);
  }

  Register load_words(LLVMValueRef words, Register indices, bool uniform) {
    if (!uniform) return code_.gather(words, indices);
    return code_.splat(
        code_.load(code_.word_type(), code_.element(words, code_.first_lane(indices), sizeof(uint32_t))));
  }

  Register load_block_words(const ir::Instruction& instruction, uint32_t part) {
    const auto [offset, number, unused] = instruction.operands;
    LLVMValueRef block = code_.offset(field(code_.pointer_type(), offsetof(ir::Invocation, blocks)),
                                      program_.code[number].detail * sizeof(ir::UniformBlock));
    LLVMValueRef words = code_.load(code_.pointer_type(), code_.offset(block, offsetof(ir::UniformBlock, words)));
    Register indices = code_.arithmetic(Op::kIntAdd, part_of(offset, part), code_.constant(instruction.detail));
    if (offset == 0) return load_words(words, indices, true);  // Within the program's extents.
    LLVMValueRef count = code_.load(code_.word_type(), code_.offset(block, offsetof(ir::UniformBlock, word_count)));
    Register inside = code_.arithmetic(Op::kUintLess, indices, code_.splat(count));
    Register loaded = load_words(words, code_.arithmetic(Op::kBitAnd, indices, inside), is_uniform(offset));
    return code_.arithmetic(Op::kBitAnd, loaded, inside);
  }

  // The number of each lane's own word in row `index * stride`.
  Register own_words(Register index, uint32_t stride, uint32_t part) {
    return code_.arithmetic(Op::kIntAdd, code_.arithmetic(Op::kIntMultiply, index, code_.constant(stride * kLanes)),
                            code_.constants([&](uint32_t lane) { return lane + (part * code_.width()); }));
  }

  void store_own_lanes(LLVMValueRef rows, uint32_t stride, const std::array<Id, 3>& operands) {
    const auto [index, value, mask] = operands;
    if (!is_uniform(index)) {
      for (uint32_t part = 0; part < parts_; ++part)
        code_.scatter(rows, own_words(part_of(index, part), stride, part), part_of(value, part), part_of(mask, part));
      return;
    }
    // An index that no lane uses may be out of range.
    LLVMValueRef used =
        LLVMBuildSelect(code_.raw(), any_lane_of(mask), code_.first_lane(part_of(index, 0)), code_.word(0), "");
    LLVMValueRef target = code_.element(rows, used, stride * sizeof(Row));
    for (uint32_t part = 0; part < parts_; ++part) {
      code_.store(part_in(target, part),
                  code_.arithmetic(Op::kSelect, part_of(mask, part), part_of(value, part), load_part(target, part)));
    }
  }

  // Textures

  void write_request_constants(uint32_t index) {
    const ir::Request& asked = program_.requests[index];
    const auto write = [&](size_t place, uint8_t byte) {
      code_.store(code_.offset(request(index), place), LLVMConstInt(code_.bits_type(8), byte, 0));
    };
    for (size_t axis = 0; axis < 3; ++axis) write(offsetof(ir::Lookup, offset) + axis, asked.site.offset[axis]);
    write(offsetof(ir::Lookup, component), asked.site.component);
    write(offsetof(ir::Lookup, wanted), asked.wanted);
  }

  void emit_lookup(uint32_t index, Id mask) {
    const auto& [site, wanted, batch] = program_.requests[index];
    for (uint32_t rows = site.given; rows; rows &= rows - 1) {
      const auto argument = static_cast<uint32_t>(std::countr_zero(rows));
      store_row(row(request(index), argument), parts_of(site.arguments[argument]));
    }
    if (batch == 0) return;
    const auto pointer_in = [&](LLVMValueRef table, size_t entry) {
      return code_.load(code_.pointer_type(), code_.offset(table, entry * sizeof(void*)));
    };
    LLVMValueRef texture = pointer_in(field(code_.pointer_type(), offsetof(ir::Invocation, textures)), site.texture);
    code_.call(pointer_in(texture, static_cast<size_t>(site.kind)), code_.void_type(),
               {texture, request(index + 1 - batch), code_.word(batch), bits_of(mask)});
  }

  // Control flow

  template <class Body>
  void for_each_index(LLVMValueRef count, Body body) {
    LLVMBuilderRef at = code_.raw();
    LLVMBasicBlockRef before = code_.block();
    LLVMBasicBlockRef start = code_.add_block();
    LLVMBasicBlockRef after = code_.add_block();
    LLVMValueRef zero = code_.word(0);
    LLVMBuildCondBr(at, LLVMBuildICmp(at, LLVMIntNE, count, zero, ""), start, after);
    code_.go_on_in(start);
    LLVMValueRef index = LLVMBuildPhi(at, code_.word_type(), "");
    LLVMAddIncoming(index, &zero, &before, 1);
    body(index);
    LLVMValueRef next = LLVMBuildAdd(at, index, code_.word(1), "");
    LLVMBasicBlockRef last = code_.block();
    LLVMAddIncoming(index, &next, &last, 1);
    LLVMBuildCondBr(at, LLVMBuildICmp(at, LLVMIntNE, next, count, ""), start, after);
    go_on_after(after);
  }

  // Keeps the blocks in the program's order.
  void go_on_after(LLVMBasicBlockRef next) {
    LLVMMoveBasicBlockAfter(next, code_.block());
    code_.go_on_in(next);
  }

  // One operand of each of the merges or carries that follow an instruction.
  std::vector<Parts> joined_values(Id before, int operand) {
    const Op joiner = program_.code[before].op == Op::kRepeat ? Op::kCarry : Op::kMerge;
    std::vector<Parts> values;
    for (Id id = before + 1; id < program_.code.size() && program_.code[id].op == joiner; ++id)
      values.push_back(parts_of(program_.code[id].operands[operand]));
    return values;
  }

  void join(Id before, std::vector<Parts> values, LLVMBasicBlockRef from) {
    for (Id k = 0; k < values.size(); ++k) {
      const Id id = before + 1 + k;
      if (!values_[id][0])
        values_[id] = make(id, [&](uint32_t /*part*/) { return LLVMBuildPhi(code_.raw(), code_.ints_type(), ""); });
      for (uint32_t part = 0; part < distinct_parts(id); ++part)
        LLVMAddIncoming(values_[id][part], &values[k][part], &from, 1);
    }
  }

  void begin_guard(Id id) {
    const ir::Instruction& guard = program_.code[id];
    regions_.push_back({code_.block(), code_.add_block(), joined_values(guard.detail, 1)});
    LLVMBasicBlockRef inside = code_.add_block();
    LLVMBuildCondBr(code_.raw(), any_lane_of(guard.operands[0]), inside, regions_.back().target);
    go_on_after(inside);
  }

  void end_guard(Id id) {
    const Region& guard = regions_.back();
    const std::vector<Parts> computed = joined_values(id, 0);
    LLVMBasicBlockRef last = code_.block();
    LLVMBuildBr(code_.raw(), guard.target);
    go_on_after(guard.target);
    join(id, computed, last);
    join(id, guard.values, guard.before);
    regions_.pop_back();
  }

  void begin_loop(Id id) {
    const std::vector<Parts> initial = joined_values(id, 0);
    const Region& loop = regions_.emplace_back(Region{code_.block(), code_.add_block()});
    LLVMBuildBr(code_.raw(), loop.target);
    go_on_after(loop.target);
    join(id, initial, loop.before);
  }

  void end_loop(Id id) {
    const ir::Instruction& end = program_.code[id];
    LLVMTypeRef wide = code_.bits_type(64);
    LLVMValueRef left = LLVMBuildSub(code_.raw(), code_.load(wide, budget_),
                                     LLVMConstInt(wide, ir::rounds_charged(program_, id), 0), "");
    code_.store(budget_, left);
    LLVMBasicBlockRef within = code_.add_block();
    LLVMBuildCondBr(code_.raw(), LLVMBuildICmp(code_.raw(), LLVMIntSLT, left, LLVMConstNull(wide), ""), out_of_budget_,
                    within);
    go_on_after(within);
    join(end.detail, joined_values(end.detail, 1), code_.block());
    LLVMBasicBlockRef after = code_.add_block();
    LLVMBuildCondBr(code_.raw(), any_lane_of(end.operands[0]), regions_.back().target, after);
    go_on_after(after);
    regions_.pop_back();
  }

  const ir::Program& program_;
  VectorBuilder code_;
  uint32_t parts_;
  std::vector<Parts> values_;
  std::vector<Region> regions_;

  LLVMValueRef invocation_ = nullptr;
  LLVMValueRef memory_ = nullptr;
  LLVMValueRef tables_ = nullptr;
  LLVMValueRef whole_budget_ = nullptr;
  LLVMValueRef budget_ = nullptr;
  LLVMBasicBlockRef out_of_budget_ = nullptr;
  LLVMValueRef uniforms_ = nullptr;
  LLVMValueRef inputs_ = nullptr;  // These three belong to the current vector.
  LLVMValueRef outputs_ = nullptr;
  LLVMValueRef lanes_ = nullptr;
};

}  // namespace

void emit_kernel(const ir::Program& program, Isa isa, LLVMModuleRef module) { Emitter(program, isa, module).emit(); }

}  // namespace penumbra::jit
