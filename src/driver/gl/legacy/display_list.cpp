// Turns the vertex commands of a display list into meshes, and runs lists.
#include "legacy/display_list.hpp"

#include <algorithm>
#include <utility>

#include "legacy/immediate.hpp"
#include "legacy/legacy_state.hpp"
#include "legacy/mesh.hpp"
#include "legacy/plug_in.hpp"
#include "state/at_exit.hpp"
#include "state/share_group.hpp"

namespace penumbra::legacy {
namespace {

class AttributeSettings {
 public:
  void add(int attribute, const Float4& value) { settings_.emplace_back(attribute, value); }
  void apply(Context& ctx) const {
    for (const auto& [attribute, value] : settings_) set_attribute(ctx, attribute, value);
  }

 private:
  std::vector<std::pair<int, Float4>> settings_;
};

AttributeSettings final_values(const VertexBatch& batch) {
  AttributeSettings values;
  for_each_bit(batch.streams(), [&](int stream) { values.add(stream, batch.latest(stream)); });
  return values;
}

// Whole primitives, each attribute of which is either set for all their vertices or for none.
class MeshCall final : public RecordedCall {
 public:
  MeshCall(Context& ctx, const VertexBatch& batch) : after_(final_values(batch)) {
    uint64_t varying = 0;
    for_each_bit(batch.streams(), [&](int stream) {
      const std::vector<Float4>& values = batch.values(stream);
      if (std::all_of(values.begin(), values.end(), [&](const Float4& value) { return same_bits(value, values[0]); })) {
        before_.add(stream, values[0]);
      } else {
        varying |= uint64_t{1} << stream;
      }
    });
    mesh_ = make_static_mesh(ctx, batch, varying);
  }

  void replay(Context& ctx) const override {
    if (is_inside_primitive(ctx)) return ctx.error(GL_INVALID_OPERATION, "the list has glBegin, which may not nest");
    if ((ctx.gates() & kPendingVertices) != 0) flush_vertices(ctx);
    before_.apply(ctx);
    draw_mesh(ctx, mesh_);
    after_.apply(ctx);
  }

 private:
  AttributeSettings before_;
  AttributeSettings after_;
  Mesh mesh_;
};

// Any other stretch, whose commands are issued again one by one.
class VertexCommands final : public RecordedCall {
 public:
  VertexCommands(const VertexBatch& batch, bool leaves_open)
      : runs_(batch.runs()),
        positions_(batch.values(kPositionStream)),
        after_(final_values(batch)),
        leaves_open_(leaves_open) {
    for_each_bit(batch.streams(),
                 [&](int stream) { streams_.push_back({stream, batch.start(stream), batch.values(stream)}); });
  }

  void replay(Context& ctx) const override {
    for (const Run& run : runs_) {
      begin_primitive(ctx, run.mode);
      for (uint32_t vertex = run.first; vertex < run.first + run.count; ++vertex) {
        for (const Stream& stream : streams_) {
          if (vertex >= stream.start) set_attribute(ctx, stream.attribute, stream.values[vertex]);
        }
        add_vertex(ctx, positions_[vertex]);
      }
      if (!leaves_open_ || &run != &runs_.back()) end_primitive(ctx);
    }
    after_.apply(ctx);
  }

 private:
  struct Stream {
    int attribute;
    uint32_t start;
    std::vector<Float4> values;
  };

  std::vector<Run> runs_;
  std::vector<Float4> positions_;
  std::vector<Stream> streams_;
  AttributeSettings after_;
  bool leaves_open_;
};

}  // namespace

void execute_list(Context& ctx, GLuint name) {
  int& depth = state_of(ctx).list_depth;
  if (depth >= kMaxListNesting) return;
  const std::shared_ptr<const DisplayList> list = ctx.shared().display_lists.find(name);
  if (!list) return;
  ++depth;
  const AtExit leave([&] { --depth; });
  for (const std::unique_ptr<RecordedCall>& call : list->calls) call->replay(ctx);
}

void record(Context& ctx, std::unique_ptr<RecordedCall> call) {
  PENUMBRA_ASSERT(state_of(ctx).compiler != nullptr);
  state_of(ctx).compiler->append(std::move(call));
}

void ListCompiler::append(std::unique_ptr<RecordedCall> call) {
  close_stretch();
  list_->calls.push_back(std::move(call));
}

void ListCompiler::begin(GLenum mode) {
  batch_.begin(mode);
  in_primitive_ = true;
}

// Earlier vertices take this attribute from whoever calls the list, so where it can a new stretch starts here.
void ListCompiler::attribute(int attribute, const Float4& value) {
  if (!batch_.has_stream(attribute)) {
    if (batch_.vertex_count() != 0 && !in_primitive_) {
      close_stretch();
    } else if (batch_.vertex_count() != 0 && batch_.runs().back().count == 0) {
      const GLenum mode = batch_.runs().back().mode;
      batch_.cancel_begin();
      end();
      close_stretch();
      begin(mode);
    }
    batch_.add_stream(attribute, value);
  }
  batch_.set(attribute, value);
}

std::shared_ptr<DisplayList> ListCompiler::finish() {
  close_stretch();
  return std::move(list_);
}

void ListCompiler::close_stretch() {
  if (batch_.runs().empty() && batch_.streams() == 0) return;
  bool is_mesh = !in_primitive_ && batch_.vertex_count() != 0;
  for_each_bit(batch_.streams(), [&](int stream) { is_mesh = is_mesh && batch_.start(stream) == 0; });
  if (is_mesh) {
    list_->calls.push_back(std::make_unique<MeshCall>(ctx_, batch_));
  } else {
    list_->calls.push_back(std::make_unique<VertexCommands>(batch_, in_primitive_));
  }
  batch_.clear();
  in_primitive_ = false;
}

}  // namespace penumbra::legacy
