// Walks the nodes, and keeps the registers in step where paths of control meet.
#include "jit/compiler.hpp"

#include <algorithm>
#include <new>

#include "base/lanes.hpp"
#include "base/stats.hpp"
#include "jit/backend.hpp"
#include "jit/interleave.hpp"
#include "jit/residents.hpp"

namespace penumbra::jit {
namespace {

constinit Counter compile_time{"shaders: nanoseconds making machine code"};
constinit Counter compiled_kernels{"shaders: kernels compiled"};
constinit Counter compiled_instructions{"shaders: instructions compiled"};

class CodeGenerator {
 public:
  CodeGenerator(const ir::Function& kernel, Backend& backend)
      : kernel_(kernel),
        backend_(backend),
        nodes_(select_nodes(kernel, backend.abilities())),
        allocator_(nodes_, backend.registers(), backend) {}

  Compiled run() {
    backend_.begin_call(kernel_, nodes_, allocator_);
    emit_section(0, nodes_.group_start);
    backend_.begin_group();
    emit_section(nodes_.group_start, nodes_.vector_start);
    allocator_.make_resident(nodes_.vector_start,
                             choose_residents(nodes_, allocator_.lifetimes(), backend_.registers()));
    backend_.begin_vector(std::ranges::count(nodes_.list, Op::kRepeat, &Node::op) > 0);
    emit_section(nodes_.vector_start, nodes_.size());
    backend_.end_call();
    for (Detour& detour : detours_) {
      backend_.bind(detour.start);
      allocator_.make_moves(std::move(detour.moves));
      backend_.jump(detour.end);
    }
    const uint32_t rows_before_slots = kernel_.scratch_rows + sizeof(FrameHeader) / sizeof(Row);
    return {backend_.finish(), rows_before_slots,
            static_cast<uint32_t>(rows_before_slots + allocator_.frame_bytes() / sizeof(Row) + 1)};
  }

 private:
  // An open guard or loop.
  struct Region {
    Backend::Label label;  // Where a guard skips to, or a loop goes back to.
    Allocator::Snapshot at_guard;
    std::vector<Location> carries;
  };

  // The way by which a guard that skips reaches its end, if values must move.
  struct Detour {
    Backend::Label start, end;
    std::vector<Move> moves;
  };

  void emit_section(Id begin, Id end) {
    for (Id id = begin; id < end; ++id) {
      allocator_.begin_node(id);
      emit(id);
      allocator_.end_node();
      const bool ends_carries = nodes_[id].op == Op::kRepeat || nodes_[id].op == Op::kCarry;
      if (nodes_[id].op == Op::kRepeat) loop_start_ = id;
      if (ends_carries && nodes_[id + 1].op != Op::kCarry) begin_loop(id + 1);
    }
    allocator_.store_all_before(end);
  }

  void emit(Id id) {
    const Node& node = nodes_[id];
    switch (node.op) {
      case Op::kGuard:
        regions_.push_back({backend_.new_label()});
        backend_.jump_if(false, node.in[0], regions_.back().label);
        regions_.back().at_guard = allocator_.snapshot();
        return;
      case Op::kEndGuard:
        first_merge_ = id + 1;
        return;
      case Op::kMerge:
      case Op::kCarry:
        allocator_.define_over(node.in[0]);
        return;
      case Op::kNothing:
        return end_guard(id);
      case Op::kEndRepeat:
        return end_loop(node);
      case Op::kRepeat:
      case Op::kResult:
        return;
      default:
        if (!node.is_lazy()) backend_.emit(id);
    }
  }

  void end_guard(Id end_of_merges) {
    const Region& guard = regions_.back();
    std::vector<Move> moves = allocator_.join(guard.at_guard, first_merge_, end_of_merges);
    const Backend::Label end = moves.empty() ? guard.label : backend_.new_label();
    if (!moves.empty()) detours_.push_back({guard.label, end, std::move(moves)});
    backend_.bind(end);
    regions_.pop_back();
  }

  // Only carries start a round in registers. All else is read from memory, so that no round need put it back.
  void begin_loop(Id end_of_carries) {
    allocator_.store_all_before(loop_start_);
    regions_.push_back({backend_.new_label(), {}, allocator_.fix_carries(loop_start_ + 1, end_of_carries)});
    backend_.bind(regions_.back().label);
  }

  void end_loop(const Node& end) {
    const Region& loop = regions_.back();
    backend_.charge_loop(end.rounds_charged());
    const Backend::Label exit = backend_.new_label();
    backend_.jump_if(false, end.in[0], exit);
    std::vector<Move> moves;
    for (Id k = 0; k < loop.carries.size(); ++k) {
      const Node& carry = nodes_[end.detail + 1 + k];
      moves.push_back({carry.register_class, loop.carries[k], allocator_.locate(carry.in[1])});
    }
    allocator_.make_moves(std::move(moves));
    backend_.jump(loop.label);
    backend_.bind(exit);
    regions_.pop_back();
  }

  const ir::Function& kernel_;
  Backend& backend_;
  Nodes nodes_;
  Allocator allocator_;
  std::vector<Region> regions_;
  std::vector<Detour> detours_;
  Id first_merge_ = 0, loop_start_ = 0;
};

}  // namespace

Compiled compile(const ir::Function& kernel, Isa isa, uint32_t ways) {
  // Both backends are compiled everywhere, so that neither falls behind. The linker drops the foreign one.
  constexpr bool kIsArm = kIsas[0] == Isa::kNeon;
  const std::unique_ptr<Backend> backend = kIsArm ? arm::make_backend(ways) : x86::make_backend(isa, ways);
  if (!backend) return {};
  const ScopedTimer timer(compile_time);
  compiled_kernels.add();
  compiled_instructions.add(uint64_t{kernel.size()} * ways);
  Compiled compiled =
      ways == 1 ? CodeGenerator(kernel, *backend).run() : CodeGenerator(interleave(kernel, ways), *backend).run();
  if (compiled.image.empty()) throw std::bad_alloc();
  return compiled;
}

}  // namespace penumbra::jit
