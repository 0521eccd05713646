// Pointers, loads, stores and calls in AVX2 and AVX-512.
//
// Gathers are made of plain loads. The gather instructions are slower on AMD's CPUs and on Intel's that are patched
// against Downfall, and they could neither give each quad a base of its own nor read several words at once.
#include <bit>

#include "base/assert.hpp"
#include "base/lanes.hpp"
#include "jit/x86/assembly.hpp"

namespace penumbra::jit::x86 {
namespace {

using namespace asmjit::x86;  // NOLINT(google-build-using-namespace): the names of registers.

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
      case Op::kArguments:
        code_.mov(define_pointer(), Assembly::in_header(offsetof(FrameHeader, arguments), 8));
        return;
      case Op::kAddress:
        code_.mov(define_pointer(), std::bit_cast<uint64_t>(at_.kernel->addresses[node_.detail]));
        return;
      case Op::kScratch:
        code_.lea(define_pointer(),
                  Assembly::in_header(0 - (at_.kernel->scratch_rows - node_.detail) * sizeof(Row), 0));
        return;
      case Op::kForGroup:
        code_.mov(eax, Assembly::in_header(offsetof(FrameHeader, group), 4));
        return advance(rax);
      case Op::kForVector:
        return advance(vector_number());
      case Op::kAdvance:
        load_first_lane(node_.in[1]);
        return advance(rax);
      case Op::kAfterEffects:
        allocator_.define_over(node_.in[0]);
        return;
      case Op::kFirstLane: {
        const Vec from = at_.use(node_.in[0]);
        code_.vpbroadcastd(at_.define(), from.xmm());
        return;
      }
      case Op::kLoadPointer: {
        const Gp from = base();
        code_.mov(define_pointer(), ptr(from, offset_));
        return;
      }
      case Op::kReadRow: {
        const Gp from = base();
        code_.vmovups(at_.define(), at_.row(from, node_.detail));
        return;
      }
        // clang-format off
      case Op::kLoadMask: return load_mask();
      case Op::kGather:
      case Op::kReadGather: return gather();
      case Op::kReadQuads: return read_quads();
      case Op::kWriteRow: return write_row();
      case Op::kWriteMask: return write_mask();
      case Op::kFlipQuads: return flip_quads();
      case Op::kWriteQuads: return write_quads();
      case Op::kScatter: return scatter();
      // clang-format on
      default:
        PENUMBRA_ASSERT(node_.op == Op::kCall);
        return call();
    }
  }

 private:
  Gp base() { return at_.use_pointer(node_.in[0]); }
  Gp define_pointer() { return gpq(allocator_.define()); }
  [[nodiscard]] uint32_t quads() const { return at_.lanes() / 4; }
  static Mem lane_of(const Mem& row, uint32_t lane) { return row.cloneAdjusted(4 * static_cast<int64_t>(lane)); }
  Mem lanes_of(Id value) {
    at_.stores_by_halves = at_.avx512;
    const Location slot = allocator_.in_memory(value);
    at_.stores_by_halves = false;
    return at_.memory(slot);
  }

  // Into eax.
  void load_first_lane(Id value) {
    const Location location = allocator_.locate(value);
    if (at_.node(value).op == Op::kLoadByte)  // Not from a register that it may be in: memory is nearer.
      code_.movzx(eax, byte_ptr(at_.use_pointer(at_.node(value).in[0]), static_cast<int32_t>(at_.node(value).detail)));
    else if (location.kind == Location::Kind::kRegister)
      code_.vmovd(eax, xmm(location.number));
    else
      code_.mov(eax, at_.memory(location));
  }

  // Of the vector that an interleaved node is for.
  Gp vector_number() {
    if (node_.in[1] == 0) return kVectorNumber;
    const Mem last = Assembly::in_header(offsetof(FrameHeader, last_vector), 4);
    code_.lea(eax, ptr(kVectorNumber, static_cast<int32_t>(node_.in[1])));
    code_.cmp(eax, last);
    code_.cmova(eax, last);
    return rax;
  }

  // Allocating leaves rax alone.
  void advance(const Gp& index) {
    const Gp from = base(), result = define_pointer();
    const uint32_t stride = node_.detail;
    if (stride <= 8 && std::has_single_bit(stride)) {
      code_.lea(result, ptr(from, index, std::countr_zero(stride)));
      return;
    }
    code_.imul(rax, index, stride);
    code_.lea(result, ptr(from, rax));
  }

  void load_mask() {
    const Gp from = base();
    if (at_.avx512) {
      code_.kmovw(at_.define_mask(), ptr(from, offset_));
      return;
    }
    const Vec result = at_.define();
    const Mem own_bits = at_.constants([](uint32_t lane) { return 1U << lane; });
    code_.vpbroadcastb(result, ptr(from, kHalf, 0, offset_));
    code_.vpand(result, result, own_bits);
    code_.vpcmpeqd(result, result, own_bits);
  }

  void write_mask() {
    const Gp to = base();
    if (at_.avx512) {
      code_.kmovw(ptr(to, offset_), at_.use_mask(node_.in[1]));
      return;
    }
    code_.vmovmskps(eax, at_.use(node_.in[1]));
    code_.mov(ptr(to, kHalf, 0, offset_), al);
  }

  void write_row() {
    const Mem to = at_.row(base(), node_.detail);
    const Vec value = at_.use(node_.in[1]);
    if (at_.node(node_.in[2]).op == Op::kConstant) {
      if (at_.node(node_.in[2]).detail) code_.vmovups(to, value);
    } else if (at_.avx512) {
      const KReg lanes = at_.use_mask(node_.in[2]);
      code_.k(lanes).vmovups(to, value);
    } else {
      const Vec lanes = at_.use(node_.in[2]);
      code_.vmovups(at_.scratch(), to);
      code_.vblendvps(at_.scratch(), at_.scratch(), value, lanes);
      code_.vmovups(to, at_.scratch());
    }
  }

  // The first quad clears the others.
  void load_quad(const Vec& to, uint32_t quad, const Mem& from, uint32_t words = 4) {
    if (quad > 0)
      code_.emit(at_.either(Inst::kIdVinserti128, Inst::kIdVinserti32x4), to, to, from, Imm(quad));
    else
      code_.emit(words == 1 ? Inst::kIdVmovd : words == 2 ? Inst::kIdVmovq : Inst::kIdVmovups, to.xmm(), from);
  }

  void read_quads() {
    const Mem words = lanes_of(node_.in[1]);
    const Gp from = base();
    const Vec result = at_.define_apart();
    for (uint32_t quad = 0; quad < quads(); ++quad) {
      code_.mov(eax, lane_of(words, 4 * quad));
      load_quad(result, quad, ptr(from, rax, 2, offset_));
    }
  }

  void flip_quads() {
    const Mem words = lanes_of(node_.in[1]);
    const Gp to = base();
    const Vec value = at_.use(node_.in[2]);
    for (uint32_t quad = 0; quad < quads(); ++quad) {
      code_.mov(eax, lane_of(words, 4 * quad));
      const Mem place = ptr(to, rax, 2, offset_);
      const Xmm flipped = at_.scratch().xmm();
      if (quad > 0) code_.emit(at_.either(Inst::kIdVextracti128, Inst::kIdVextracti32x4), flipped, value, Imm(quad));
      code_.vxorps(flipped, quad > 0 ? flipped : value.xmm(), place);
      code_.vmovups(place, flipped);
    }
  }

  void write_quads() {
    const Mem words = lanes_of(node_.in[1]);
    const Gp to = base();
    const Vec value = at_.use(node_.in[2]);
    for (uint32_t quad = 0; quad < quads(); ++quad) {
      code_.mov(eax, lane_of(words, 4 * quad));
      const Mem place = ptr(to, rax, 2, offset_);
      if (quad == 0)
        code_.vmovups(place, value.xmm());
      else
        code_.emit(at_.either(Inst::kIdVextracti128, Inst::kIdVextracti32x4), place, value, Imm(quad));
    }
  }

  // The words of an even lane and of the next, with one load.
  void load_pair(const Mem& row, uint32_t lane, const Gp& even, const Gp& odd) {
    code_.mov(odd.r64(), lane_of(row, lane));
    code_.mov(even.r32(), odd.r32());
    code_.shr(odd.r64(), 32);
  }

  void scatter() {
    const Mem words = lanes_of(node_.in[1]), values = lanes_of(node_.in[2]);
    const Gp to = base();
    for (uint32_t lane = 0; lane < at_.lanes(); lane += 2) {
      load_pair(words, lane, r11, rax);
      code_.mov(rcx, lane_of(values, lane));
      code_.mov(ptr(to, r11, 2, offset_), ecx);
      code_.shr(rcx, 32);
      code_.mov(ptr(to, rax, 2, offset_), ecx);
    }
  }

  // Gathers

  // For each base, the nodes that take its words; 0 for a word that nothing needs.
  using Results = std::array<std::array<Id, 4>, 2>;
  // For each base, a vector for each lane of a quad, which has four words from that lane of every quad.
  using Loaded = std::array<std::array<Vec, 4>, 2>;

  void gather() {
    const auto shape = std::bit_cast<ir::GatherShape>(node_.detail);
    Results results{};
    for (Id id = id_ + 1, end = at_.nodes->end_of_run(id_, Op::kResult); id < end; ++id)
      results[at_.node(id).detail / 4][at_.node(id).detail % 4] = id;
    const bool is_by_quad = node_.uniformity <= ir::Uniformity::kPerQuad;
    const Mem indices = lanes_of(node_.in[1]);
    const bool has_choice = at_.node(node_.in[2]).op != Op::kConstant;
    const Mem choices = has_choice ? lanes_of(node_.in[2]) : Mem();
    const bool chooses_by_lane = has_choice && at_.node(node_.in[2]).uniformity == ir::Uniformity::kPerLane;
    const Gp table = base();
    const std::array<Gp, 2> bases{shape.bases ? rcx : table, rdx};
    const uint32_t rows = std::max<uint32_t>(shape.bases, 1);

    Loaded loaded;
    for (uint32_t row = 0; row < rows; ++row)
      for (uint32_t lane = 0; lane < (is_by_quad ? 1 : 4); ++lane)
        loaded[row][lane] = at_.vector(allocator_.temporary(RegisterClass::kVector));
    for (uint32_t lane = 0; lane < at_.lanes(); lane += is_by_quad ? 4 : 1) {
      if (shape.bases && (lane == 0 || chooses_by_lane || (has_choice && lane % 4 == 0))) {
        if (has_choice) {
          code_.mov(edx, lane_of(choices, lane));
          code_.add(edx, edx);
        }
        for (uint32_t row = 0; row < rows; ++row) {
          const auto within = static_cast<int32_t>(row * sizeof(void*));
          code_.mov(bases[row], has_choice ? ptr(table, rdx, 3, within) : ptr(table, within));
        }
      }
      if (is_by_quad)
        code_.mov(r11d, lane_of(indices, lane));
      else if (lane % 2 == 0)
        load_pair(indices, lane, r11, rax);
      for (uint32_t row = 0; row < rows; ++row)
        load_quad(loaded[row][lane % 4], lane / 4,
                  ptr(bases[row], lane % 2 ? rax : r11, shape.shift, static_cast<int32_t>(shape.displacement)),
                  shape.words);
    }
    for (uint32_t row = 0; row < rows; ++row)
      is_by_quad ? spread_words(loaded[row][0], results[row]) : transpose(loaded[row], results[row]);
  }

  void spread_words(const Vec& quads, const std::array<Id, 4>& results) {
    for (uint32_t word = 0; word < 4; ++word) {
      if (!results[word]) continue;
      const int number = allocator_.temporary(RegisterClass::kVector);
      code_.vpshufd(at_.vector(number), quads, word * 0x55);
      allocator_.adopt(results[word], number);
    }
  }

  // Within each quad, and only as far as the wanted words need.
  void transpose(const std::array<Vec, 4>& lanes, const std::array<Id, 4>& results) {
    const auto& [first, second, third, fourth] = lanes;
    const bool wants_low = results[0] || results[1], wants_high = results[2] || results[3];
    if (wants_high) code_.vpunpckhdq(at_.scratch(), first, second);
    if (wants_low) code_.vpunpckldq(first, first, second);
    if (wants_high) code_.vpunpckhdq(second, third, fourth);
    if (wants_low) code_.vpunpckldq(third, third, fourth);
    const auto finish = [&](uint32_t word, const Vec& to, const Vec& front, const Vec& back) {
      if (!results[word]) return;
      code_.emit(word % 2 ? Inst::kIdVpunpckhqdq : Inst::kIdVpunpcklqdq, to, front, back);
      allocator_.adopt(results[word], static_cast<int>(to.id()));
    };
    finish(0, fourth, first, third);
    finish(1, first, first, third);
    finish(2, third, at_.scratch(), second);
    finish(3, second, at_.scratch(), second);
  }

  // Calls are rare, so they save the registers themselves and leave the allocation as it was.
  void call() {
    const Gp first = base(), second = at_.use_pointer(node_.in[1]);
    if (at_.avx512) {
      code_.kmovw(edx, at_.use_mask(node_.in[2]));
    } else {
      code_.vmovmskps(edx, at_.use(node_.in[2]));
      code_.imul(ecx, kHalf.r32(), 8);
      code_.shl(edx, cl);
    }
    const auto saved = [](RegisterClass register_class, int number) {
      const size_t row = static_cast<size_t>(register_class) * Allocator::kMostRegisters + number;
      return Location{Location::Kind::kSlot, 0, static_cast<uint32_t>(row * sizeof(Row) - sizeof(FrameHeader))};
    };
    allocator_.for_each_surviving(
        [&](RegisterClass kind, int number) { at_.move({kind, saved(kind, number), Location::of_register(number)}); });
    code_.mov(rax, second);
    code_.mov(rdi, first);
    code_.mov(rsi, rax);
    code_.mov(rax, std::bit_cast<uint64_t>(at_.kernel->addresses[node_.detail]));
    code_.vzeroupper();
    code_.call(rax);
    allocator_.for_each_surviving(
        [&](RegisterClass kind, int number) { at_.move({kind, Location::of_register(number), saved(kind, number)}); });
  }

  Assembly& at_;
  Assembler& code_;
  Allocator& allocator_;
  Id id_;
  const Node& node_;
  int32_t offset_;
};

}  // namespace

void emit_memory_operation(Assembly& assembly, Id id) { MemoryOperation(assembly, id).emit(); }

}  // namespace penumbra::jit::x86
