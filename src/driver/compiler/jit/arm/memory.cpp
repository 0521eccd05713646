// Pointers, loads, stores and calls in NEON, for one quad.
#include <algorithm>
#include <bit>

#include "base/assert.hpp"
#include "base/lanes.hpp"
#include "jit/arm/assembly.hpp"

namespace penumbra::jit::arm {
namespace {

constexpr QuadBits kOwnBits{1, 2, 4, 8};

class MemoryOperation {
 public:
  MemoryOperation(Assembly& assembly, Id id)
      : at_(assembly),
        code_(assembly.code),
        allocator_(*assembly.allocator),
        id_(id),
        node_(assembly.node(id)),
        offset_(static_cast<int32_t>(node_.detail)) {}

  void emit() {
    switch (node_.op) {
      case Op::kArguments: {
        const Gp result = at_.define_pointer();
        code_.ldr(result, at_.in_header(offsetof(FrameHeader, arguments), 8));
        return;
      }
      case Op::kAddress:
        code_.mov(at_.define_pointer(), address());
        return;
      case Op::kScratch: {
        const size_t before_slots = (at_.kernel->scratch_rows - node_.detail) * sizeof(Row) + sizeof(FrameHeader);
        return at_.add(at_.define_pointer(), kSlots, -static_cast<int64_t>(before_slots));
      }
      case Op::kForGroup:
        code_.ldr(kScratch[0].w(), at_.in_header(offsetof(FrameHeader, group), 4));
        return advance(kScratch[0]);
      case Op::kForVector:
        return advance(vector_number());
      case Op::kAdvance:
        at_.load_lane(kScratch[0], node_.in[1], 0);
        return advance(kScratch[0]);
      case Op::kAfterEffects:
        // An earlier load may have read another thread's flag, and Arm would let later loads pass it.
        code_.dmb(a64::Predicate::DB::kISHLD);
        allocator_.define_over(node_.in[0]);
        return;
      case Op::kFirstLane: {
        const Vec from = at_.use(node_.in[0]), result = at_.define();
        code_.dup(result.s4(), from.s(0));
        return;
      }
      case Op::kLoadPointer: {
        const Gp from = base(), result = at_.define_pointer();
        code_.ldr(result, at_.memory(from, offset_, 8));
        return;
      }
      case Op::kReadRow: {
        const Gp from = base();
        const Vec result = at_.define();
        code_.ldr(result.q(), at_.row(from, offset_));
        return;
      }
        // clang-format off
      case Op::kLoadMask: return load_mask();
      case Op::kGather:
      case Op::kReadGather: return gather();
      case Op::kReadQuads: return read_quad();
      case Op::kWriteRow: return write_row();
      case Op::kWriteMask: return write_mask();
      case Op::kFlipQuads:
      case Op::kWriteQuads: return write_quad();
      case Op::kScatter: return scatter();
      // clang-format on
      default:
        PENUMBRA_ASSERT(node_.op == Op::kCall);
        return call();
    }
  }

 private:
  Gp base() { return at_.use_pointer(node_.in[0]); }
  [[nodiscard]] uint64_t address() const { return std::bit_cast<uint64_t>(at_.kernel->addresses[node_.detail]); }

  // Of the vector that an interleaved node is for.
  Gp vector_number() {
    if (node_.in[1] == 0) return kVectorNumber;
    code_.add(kScratch[0], kVectorNumber, node_.in[1]);
    code_.cmp(kScratch[0], kLastVector);
    code_.csel(kScratch[0], kScratch[0], kLastVector, a64::CondCode::kLS);
    return kScratch[0];
  }

  void advance(const Gp& index) {
    const Gp from = base(), result = at_.define_pointer();
    const uint32_t stride = node_.detail;
    if (std::has_single_bit(stride)) {
      code_.add(result, from, index, a64::lsl(std::countr_zero(stride)));
      return;
    }
    code_.mov(kFleeting, stride);
    code_.madd(result, index, kFleeting, from);
  }

  // Masks

  // The number of the quad's first lane.
  Gp first_lane() {
    code_.lsr(kScratch[3].w(), kQuadOffset.w(), 2);
    return kScratch[3].w();
  }

  // The quad's bits, at their place among the vector's.
  Gp lane_bits(Id mask, const Gp& first) {
    const Vec lanes = at_.use(mask), own = at_.load_constants(kScratchVectors[0], kOwnBits);
    const Gp bits = kScratch[0].w();
    code_.and_(own.b16(), own.b16(), lanes.b16());
    code_.addv(own.s(), own.s4());
    code_.umov(bits, own.s(0));
    code_.lsl(bits, bits, first);
    return bits;
  }

  void load_mask() {
    const Gp from = base(), bits = kScratch[0].w();
    const Vec result = at_.define(), own = at_.load_constants(kScratchVectors[0], kOwnBits);
    code_.ldrh(bits, at_.memory(from, offset_, 2));
    code_.lsr(bits, bits, first_lane());
    code_.dup(result.s4(), bits);
    code_.cmtst(result.s4(), result.s4(), own.s4());
  }

  void write_mask() {
    const Gp to = base(), first = first_lane(), bits = lane_bits(node_.in[1], first);
    const Gp whole = kScratch[1].w(), own = kScratch[2].w();
    code_.ldrh(whole, at_.memory(to, offset_, 2));
    code_.mov(own, 15);
    code_.lsl(own, own, first);
    code_.bic(whole, whole, own);
    code_.orr(whole, whole, bits);
    code_.strh(whole, at_.memory(to, offset_, 2));
  }

  // Rows and quads

  void write_row() {
    const Gp to = base();
    const Vec value = at_.use(node_.in[1]);
    const Vec& blend = kScratchVectors[0];
    if (at_.node(node_.in[2]).op == Op::kConstant) {
      if (at_.node(node_.in[2]).detail) code_.str(value.q(), at_.row(to, offset_));
      return;
    }
    const Vec lanes = at_.use(node_.in[2]);
    const Mem place = at_.row(to, offset_);
    code_.ldr(blend.q(), place);
    code_.bit(blend.b16(), value.b16(), lanes.b16());
    code_.str(blend.q(), place);
  }

  // Of the word that a lane of the second operand names.
  Mem word_place(const Gp& start, uint32_t lane, uint32_t bytes) {
    at_.load_lane(kScratch[0], node_.in[1], lane);
    code_.add(kScratch[0], start, kScratch[0], a64::lsl(2));
    return at_.memory(kScratch[0], offset_, bytes);
  }

  void read_quad() {
    const Gp from = base();
    allocator_.locate(node_.in[1]);
    const Vec result = at_.define_apart();
    code_.ldr(result.q(), word_place(from, 0, 16));
  }

  void write_quad() {
    const Gp to = base();
    const Vec value = at_.use(node_.in[2]);
    const Vec& flipped = kScratchVectors[0];
    const Mem place = word_place(to, 0, 16);
    if (node_.op == Op::kFlipQuads) {
      code_.ldr(flipped.q(), place);
      code_.eor(flipped.b16(), flipped.b16(), value.b16());
    }
    code_.str((node_.op == Op::kFlipQuads ? flipped : value).q(), place);
  }

  void scatter() {
    const Gp to = base();
    for (uint32_t lane = 0; lane < 4; ++lane) {
      at_.load_lane(kScratch[1], node_.in[2], lane);
      code_.str(kScratch[1].w(), word_place(to, lane, 4));
    }
  }

  // Gathers

  // The nodes that take the words from one base; 0 for a word that nothing needs.
  using Results = std::array<Id, 4>;
  // The words from one base, for each lane.
  using Loaded = std::array<Vec, 4>;

  void gather() {
    const auto shape = std::bit_cast<ir::GatherShape>(node_.detail);
    std::array<Results, 2> results{};
    for (Id id = id_ + 1, end = at_.nodes->end_of_run(id_, Op::kResult); id < end; ++id)
      results[at_.node(id).detail / 4][at_.node(id).detail % 4] = id;
    const bool is_by_quad = node_.uniformity <= ir::Uniformity::kPerQuad;
    const bool has_choice = at_.node(node_.in[2]).op != Op::kConstant;
    const bool chooses_by_lane = has_choice && at_.node(node_.in[2]).uniformity == ir::Uniformity::kPerLane;
    const uint32_t rows = std::max<uint32_t>(shape.bases, 1), lanes = is_by_quad ? 1 : 4;
    const uint32_t size_log2 = shape.words == 1 ? 2 : shape.words == 2 ? 3 : 4;

    const Gp table = base();
    const Gp& index = kScratch[0];
    allocator_.locate(node_.in[1]);
    if (has_choice) allocator_.locate(node_.in[2]);
    std::array<Loaded, 2> loaded;
    for (uint32_t row = 0; row < rows; ++row)
      for (uint32_t lane = 0; lane < lanes; ++lane)
        loaded[row][lane] =
            is_by_quad ? kScratchVectors[row] : Vec(a64::v(allocator_.temporary(RegisterClass::kVector)));

    std::array<Gp, 2> bases;
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      if (lane == 0 || (shape.bases && chooses_by_lane)) bases = find_bases(shape, table, has_choice, lane);
      at_.load_lane(index, node_.in[1], lane);
      // A load can scale its index by its own size alone.
      const bool load_scales = shape.shift == size_log2;
      if (shape.shift && !load_scales) code_.lsl(index, index, uint32_t{shape.shift});
      for (uint32_t row = 0; row < rows; ++row) {
        const Vec& to = loaded[row][lane];
        code_.ldr(size_log2 == 2   ? Vec(to.s())
                  : size_log2 == 3 ? Vec(to.d())
                                   : Vec(to.q()),
                  load_scales ? a64::ptr(bases[row], index, a64::lsl(size_log2)) : a64::ptr(bases[row], index));
      }
    }
    for (uint32_t row = 0; row < rows; ++row)
      is_by_quad ? spread_words(loaded[row][0], results[row]) : transpose(loaded[row], results[row]);
  }

  // With the displacement added.
  std::array<Gp, 2> find_bases(ir::GatherShape shape, const Gp& table, bool has_choice, uint32_t lane) {
    const std::array<Gp, 2> bases{kScratch[1], kScratch[2]};
    if (!shape.bases) {
      if (!shape.displacement) return {table, table};
      at_.add(bases[0], table, shape.displacement);
      return bases;
    }
    if (has_choice) {
      at_.load_lane(kScratch[3], node_.in[2], lane);
      code_.add(kScratch[3], table, kScratch[3], a64::lsl(4));
    }
    const Mem pair = a64::ptr(has_choice ? kScratch[3] : table);
    shape.bases == 2 ? code_.ldp(bases[0], bases[1], pair) : code_.ldr(bases[0], pair);
    for (uint32_t row = 0; shape.displacement && row < shape.bases; ++row)
      at_.add(bases[row], bases[row], shape.displacement);
    return bases;
  }

  void spread_words(const Vec& words, const Results& results) {
    for (uint32_t word = 0; word < 4; ++word) {
      if (!results[word]) continue;
      const int number = allocator_.temporary(RegisterClass::kVector);
      code_.dup(a64::v(number).s4(), words.s(word));
      allocator_.adopt(results[word], number);
    }
  }

  // Only as far as the wanted words need.
  void transpose(const Loaded& lanes, const Results& results) {
    const auto& [first, second, third, fourth] = lanes;
    const Vec& spare = kScratchVectors[0];
    const bool wants_low = results[0] || results[1], wants_high = results[2] || results[3];
    if (wants_high) code_.zip2(spare.s4(), first.s4(), second.s4());
    if (wants_low) code_.zip1(first.s4(), first.s4(), second.s4());
    if (wants_high) code_.zip2(second.s4(), third.s4(), fourth.s4());
    if (wants_low) code_.zip1(third.s4(), third.s4(), fourth.s4());
    const auto finish = [&](uint32_t word, const Vec& to, const Vec& front, const Vec& back) {
      if (!results[word]) return;
      code_.emit(word % 2 ? Inst::kIdZip2_v : Inst::kIdZip1_v, to.d2(), front.d2(), back.d2());
      allocator_.adopt(results[word], static_cast<int>(to.id()));
    };
    finish(0, fourth, first, third);
    finish(1, first, first, third);
    finish(2, third, spare, second);
    finish(3, second, spare, second);
  }

  // Calls are rare, so they save the registers themselves and leave the allocation as it was.
  void call() {
    const Gp first = base(), second = at_.use_pointer(node_.in[1]), lanes = lane_bits(node_.in[2], first_lane());
    const auto saved = [](RegisterClass register_class, int number) {
      const size_t row = static_cast<size_t>(register_class) * Allocator::kMostRegisters + number;
      return Location{Location::Kind::kSlot, 0, static_cast<uint32_t>(row * sizeof(Row) - sizeof(FrameHeader))};
    };
    allocator_.for_each_surviving(
        [&](RegisterClass kind, int number) { at_.move({kind, saved(kind, number), Location::of_register(number)}); });
    code_.mov(kScratch[1], second);
    code_.mov(a64::x0, first);
    code_.mov(a64::x1, kScratch[1]);
    code_.mov(a64::w2, lanes);
    code_.mov(kFleeting, address());
    code_.blr(kFleeting);
    at_.forget_row_base();
    allocator_.for_each_surviving(
        [&](RegisterClass kind, int number) { at_.move({kind, Location::of_register(number), saved(kind, number)}); });
  }

  Assembly& at_;
  a64::Assembler& code_;
  Allocator& allocator_;
  Id id_;
  const Node& node_;
  int32_t offset_;
};

}  // namespace

void emit_memory_operation(Assembly& assembly, Id id) { MemoryOperation(assembly, id).emit(); }

}  // namespace penumbra::jit::arm
