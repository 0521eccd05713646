// Makes a Shader, one instruction after another. Arithmetic is in value.hpp and math.hpp.
//
// Emit naively: variables cost nothing once the passes have run, repeated work is shared, and unused work is dropped.
// A value may be used anywhere after it was made, by lanes that went through the place that made it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "ir/double.hpp"
#include "ir/shader.hpp"
#include "ir/value.hpp"

namespace penumbra::ir {

struct Variable {
  uint32_t index = 0;
};

// Mutable words that may be indexed at run time. They are 0 when the shader starts.
struct Array {
  uint32_t index = 0;
};

// Constant words.
struct Table {
  uint32_t first = 0;
  uint32_t size = 0;
};

// Words that other invocations see too: a storage block, the buffer of some atomic counters, or a shared variable.
struct Buffer {
  Space space = Space::kStorageBlocks;
  uint32_t index = 0;
};

struct ImagePlace {
  int image = 0;
  std::array<Int, 3> coords{};  // As GLSL has them; the rest are 0.
  Int sample;
};

// An open block or loop.
struct Label {
  Id start = 0;
};

struct LookupRequest {
  LookupKind kind = LookupKind::kImplicitLod;  // Outside fragment shaders, implicit levels of detail are 0.
  int texture = 0;
  int coord_count = 2;  // With the array layer, but for kQueryLod. 0 from kSize on.
  std::array<Value, 4> coords{};
  bool shadow = false;
  Value reference;
  Value lod;  // Bias, level or sample, as the kind has it.
  int gradient_count = 0;
  std::array<Value, 3> ddx{};
  std::array<Value, 3> ddy{};
  std::array<int, 3> offset{};
  int component = 0;
  std::array<Int, 2> gather_offset{};  // Added to `offset`. Four offsets are four gathers, each for its last texel.
};

// What a site asks, with the values that stand for its arguments.
LookupRequest request_for(const LookupSite& site, const std::function<Value(Id)>& value_for);

// How Builder::include alters the shader that it copies.
struct Substitutions {
  // Gives what the copy reads for an input. Empty: the input itself.
  std::function<Value(Slot slot, int vertex)> input;
  // Runs wherever the outputs are complete: before each vertex that a geometry shader emits, else at the end.
  std::function<void()> epilogue;
  // Gives the uniform block that the copy reads for another. Empty: that block itself.
  std::function<uint32_t(uint32_t block)> block;
};

class Builder : public ValueMaker {
 public:
  // A geometry shader reads `vertices_in` vertices and emits at most `vertices_out`. A control shader's patch has
  // `vertices_out`.
  explicit Builder(Stage stage, int vertices_in = 1, int vertices_out = 0);
  ~Builder();

  [[nodiscard]] Stage stage() const { return shader_.stage; }
  Layout& layout() { return shader_.layout; }
  // Whether the shader has passed a limit of shader.hpp. Its maker must then give it up.
  [[nodiscard]] bool too_large() const;
  // Every if, block and loop must have ended. The builder is spent.
  Shader finish();

  // Copies a finished shader of the same stage in here. Its outputs are ours, to be read and rewritten, and so is
  // its layout.
  void include(const Shader& shader, const Substitutions& substitutions = {});

  Value input(Slot slot, int vertex = 0);
  // Of a geometry or tessellation shader. A vertex that does not exist counts as the last.
  Value vertex_input(Slot slot, Int vertex);
  // A fragment shader's varying, interpolated elsewhere in the pixel. Offsets count from its centre.
  Value input_at_centroid(Slot slot) { return input_at(slot, InputPlace::kCentroid, {}, {}); }
  Value input_at_sample(Slot slot, Int sample) { return input_at(slot, InputPlace::kSample, sample, {}); }
  Value input_at_offset(Slot slot, Float x, Float y) { return input_at(slot, InputPlace::kOffset, x, y); }

  // Outputs are variables that start at 0, and keep their values when a vertex is emitted.
  static Variable output_variable(Slot slot) { return {slot}; }
  Value output(Slot slot) { return load(output_variable(slot)); }
  void set_output(Slot slot, Value value) { store(output_variable(slot), value); }
  [[nodiscard]] bool writes(Slot slot) const { return shader_.writes[slot]; }  // So far.

  // A control shader's outputs are shared by its patch instead. An invocation writes those of its own vertex, or of the
  // whole patch, for which `vertex` does not count.
  Value patch_output(Slot slot, Int vertex);
  void set_patch_output(Slot slot, Value value);

  // Words of the default block, whose owner must supply all that can be named.
  Value uniform(uint32_t word);
  // Word `first + offset`, where an offset outside [0, max_offset] counts as max_offset. To load several words of one
  // element, vary `first` alone.
  Value uniform(uint32_t first, Int offset, uint32_t max_offset);
  // Word `first + offset` of a uniform block, or 0 if that is outside what is bound.
  Value block_word(int block, uint32_t first, Int offset = 0);

  // It is set to `initial` each time that control passes here.
  Variable variable(Value initial = {});
  Value load(Variable variable);
  void store(Variable variable, Value value);

  // An index outside an array or a table counts as the last. Neither may be empty.
  Array array(uint32_t size);
  Value load(Array array, Int index);
  void store(Array array, Int index, Value value);
  Table table(std::span<const uint32_t> words);
  Value load(Table table, Int index);

  std::array<Value, 4> lookup(const LookupRequest& request);

  // Memory. No access leaves its storage: outside it a load or an atomic gives 0, or in shared memory anything, and a
  // store is lost. So pass subscripts as they are, since a clamp hides that lanes lie side by side. Helper and
  // discarded lanes change nothing.
  Buffer shared(uint32_t words);  // One for each variable: each is laid out to suit its accesses.
  // The words from `first + offset` on. Several at once are much quicker than one by one.
  std::vector<Value> load(Buffer buffer, uint32_t first, Int offset, uint32_t count);
  void store(Buffer buffer, uint32_t first, Int offset, std::span<const Value> words);
  Value atomic(Atomic kind, Buffer buffer, uint32_t first, Int offset, Value word, Value compared = {});
  Int word_count(Buffer buffer);  // Of the range that is bound.
  // RGBA, converted by the format of the image's unit.
  std::array<Value, 4> load(const ImagePlace& place);
  void store(const ImagePlace& place, const std::array<Value, 4>& rgba);
  Value atomic(Atomic kind, const ImagePlace& place, Value word, Value compared = {});
  std::array<Value, 4> image_size(int image);  // As GLSL has them; the last is the number of samples.
  // Between threads. A work group runs on one, so memoryBarrierShared and groupMemoryBarrier need nothing.
  void memory_barrier() { append(Op::kFence, 0); }
  void barrier() { append(Op::kBarrier, 0); }

  void begin_if(Bool condition);
  void begin_else();
  // A block runs once, and a loop until it is left. An inlined function, a switch and a loop's body are blocks, so that
  //   for (; c; step) body   is   loop { if (!c) break loop;  block { body }  step }   and `continue` leaves the block.
  Label begin_block();
  Label begin_loop();
  void end();  // Of the innermost open if, block or loop.
  // Goes to just after the end of any block or loop that is open.
  void break_from(Label label);
  void break_if(Bool condition, Label label);

  // The lane runs on as a helper for its quad, but leaves any loops.
  void discard();
  void discard_if(Bool condition);
  // Streams other than 0 take only points.
  void emit_vertex(int stream = 0);
  void end_primitive(int stream = 0);

  // While it is set, a product and a sum are rounded apart.
  void set_precise(bool precise) { is_precise_ = precise; }
  Double compute(DoubleOp op, Double a, Double b, Double c);

 private:
  Value compute(Op op, Value a, Value b, Value c) override;
  Value input_at(Slot slot, InputPlace place, Value a, Value b);
  Value pair(Value a, Value b) { return append(Op::kPair, 0, a, b); }
  Value place_of(const ImagePlace& place);
  Value access(Op op, Buffer buffer, uint32_t words, Value place, Value data = {}, Atomic kind = {});
  std::array<Value, 4> results_of(Value several);
  [[nodiscard]] const Instruction* product_in(Value value) const;
  Value append(Op op, uint32_t detail, Value a = {}, Value b = {}, Value c = {});
  Label open(Op op, Value condition);
  Id id_of(Value value);
  Value value_of(Id id);

  Shader shader_;
  std::unordered_map<uint32_t, Id> constants_;
  std::vector<Id> open_;
  uint64_t array_words_ = 0;
  bool too_deep_ = false;
  bool is_precise_ = false;
  std::optional<std::array<Value, 3>> interpolating_at_;  // The operands of the Op::kInputAt that is being copied.
};

}  // namespace penumbra::ir
