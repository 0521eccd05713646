// The IR's arithmetic as LLVM instructions, on one native register at a time.
//
// LLVM would split sixteen-lane vectors itself, but it narrows their masks to bytes and widens them again.
#pragma once

#include <llvm-c/Core.h>

#include <cstdint>
#include <functional>
#include <initializer_list>

#include "base/settings.hpp"
#include "ir/op.hpp"

namespace penumbra::jit {

// A register of floats or of integers; every function takes either. A mask is 0 or ~0 in each lane.
using Register = LLVMValueRef;

class VectorBuilder {
 public:
  VectorBuilder(LLVMModuleRef module, Isa isa);
  VectorBuilder(const VectorBuilder&) = delete;
  VectorBuilder& operator=(const VectorBuilder&) = delete;
  ~VectorBuilder();

  [[nodiscard]] LLVMBuilderRef raw() const { return builder_; }
  [[nodiscard]] uint32_t width() const { return width_; }
  [[nodiscard]] LLVMTypeRef word_type() const { return word_; }
  [[nodiscard]] LLVMTypeRef pointer_type() const { return pointer_; }
  [[nodiscard]] LLVMTypeRef ints_type() const { return ints_; }
  [[nodiscard]] LLVMTypeRef bits_type(unsigned bits) const { return LLVMIntTypeInContext(context_, bits); }
  [[nodiscard]] LLVMTypeRef void_type() const { return LLVMVoidTypeInContext(context_); }

  // Adds a function that this module alone calls, or the module's entry.
  LLVMValueRef add_function(const char* name, LLVMTypeRef result, std::initializer_list<LLVMTypeRef> parameters);
  LLVMBasicBlockRef add_block();
  [[nodiscard]] LLVMBasicBlockRef block() const { return LLVMGetInsertBlock(builder_); }
  void go_on_in(LLVMBasicBlockRef block) { LLVMPositionBuilderAtEnd(builder_, block); }
  LLVMValueRef call(LLVMValueRef callee, LLVMTypeRef result, std::initializer_list<LLVMValueRef> arguments);
  void leave_function(uint32_t result);

  [[nodiscard]] LLVMValueRef word(uint32_t bits) const { return LLVMConstInt(word_, bits, 0); }
  [[nodiscard]] Register constant(uint32_t bits) const;
  [[nodiscard]] Register constants(const std::function<uint32_t(uint32_t lane)>& bits) const;
  Register splat(LLVMValueRef word);
  LLVMValueRef first_lane(Register value);
  Register ints(Register value) { return LLVMBuildBitCast(builder_, value, ints_, ""); }

  // Must equal ir::evaluate bit for bit.
  Register arithmetic(ir::Op op, Register a, Register b = nullptr, Register c = nullptr);
  // Within each quad, the second minus the first of the lanes whose numbers differ by `step`.
  Register quad_difference(Register value, uint32_t step);
  LLVMValueRef lane_bits(Register mask);

  LLVMValueRef offset(LLVMValueRef base, size_t bytes);
  LLVMValueRef element(LLVMValueRef base, LLVMValueRef index, size_t element_bytes);
  LLVMValueRef load(LLVMTypeRef type, LLVMValueRef address);
  void store(LLVMValueRef address, LLVMValueRef value);
  Register gather(LLVMValueRef words, Register indices);
  void scatter(LLVMValueRef words, Register indices, Register values, Register mask);

 private:
  Register floats(Register value) { return LLVMBuildBitCast(builder_, value, floats_, ""); }
  LLVMValueRef is_set(Register mask) { return LLVMBuildICmp(builder_, LLVMIntSLT, ints(mask), constant(0), ""); }
  Register mask_of(LLVMValueRef truths) { return LLVMBuildSExt(builder_, truths, ints_, ""); }
  LLVMValueRef intrinsic(const char* name, std::initializer_list<LLVMTypeRef> overloads,
                         std::initializer_list<LLVMValueRef> arguments);
  LLVMValueRef helper(const char* name, LLVMTypeRef result, std::initializer_list<LLVMTypeRef> parameters,
                      const std::function<void(LLVMValueRef function)>& write);

  Register on_floats(ir::Op op, Register a, Register b, Register c);
  Register on_integers(ir::Op op, Register a, Register b);
  Register fma_in_doubles(Register a, Register b, Register c);
  Register truncate_to_int(Register value);
  Register divide_unsigned(Register a, Register b);
  Register divide_signed(Register a, Register b);

  LLVMModuleRef module_;
  LLVMContextRef context_;
  LLVMBuilderRef builder_;
  Isa isa_;
  uint32_t width_;
  LLVMTypeRef word_;
  LLVMTypeRef pointer_;
  LLVMTypeRef ints_;
  LLVMTypeRef floats_;
  LLVMTypeRef doubles_;
};

}  // namespace penumbra::jit
