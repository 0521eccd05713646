#include "shading/memory/memory_code.hpp"

#include <algorithm>

#include "base/settings.hpp"
#include "ir/linear_form.hpp"
#include "resource/image.hpp"
#include "sample/texel_code.hpp"
#include "shading/resources.hpp"

namespace penumbra::shading {
namespace {

using ir::Bool;
using ir::Int;
using ir::Op;
using ir::Pointer;
using ir::Uint;
using ir::Value;
using ir::Words;
using sample::Descriptor;

// As image functions count them: a cube is six layers, and a layer follows the other coordinates.
std::array<Int, 3> extents_of(ir::KernelBuilder& code, const sample::TextureKey& key, Pointer descriptor) {
  std::array<Int, 3> extents{1, 1, 1};
  for (int axis = 0; axis < key.dimensions(); ++axis)
    extents[axis] = code.load_int(descriptor + offsetof(Descriptor, size) + axis * sizeof(int32_t));
  if (key.is_array() || key.is_cube()) {
    const Int layers = key.is_array() ? code.load_int(descriptor + offsetof(Descriptor, layers)) : Int(1);
    extents[key.dimensions()] = layers * (key.is_cube() ? 6 : 1);
  }
  return extents;
}

}  // namespace

Words MemoryCode::run(const Request& request) {
  const ir::Space space = request.access.space();
  return space == ir::Space::kShared   ? on_shared(request)
         : space == ir::Space::kImages ? on_image(request)
                                       : on_buffer(request);
}

Words MemoryCode::perform(const Request& request, const LanePlaces& places) {
  if (request.op == Op::kAtomic)
    return {access_.atomic(request.access.atomic(), places, request.data[0], request.data[1], request.lanes)};
  if (request.op != Op::kWriteMemory) return access_.load(places, request.op == Op::kReadMemory);
  access_.store(places, request.data, request.lanes);
  return {};
}

Words MemoryCode::on_buffer(const Request& request) {
  const Pointer block =
      code_.load_pointer(resources_ + offsetof(Resources, memory) + request.access.space_bits * sizeof(void*)) +
      request.access.index * sizeof(MemoryBlock);
  const Int count = code_.load_int(block + offsetof(MemoryBlock, word_count));
  if (request.op == Op::kMemorySize) return {count};
  const Uint index(request.place[0]);
  const int words = static_cast<int>(request.access.words);
  return perform(request, {code_.load_pointer(block + offsetof(MemoryBlock, words)), index,
                           index < Uint(max(count - (words - 1), 0)), 4U * words});
}

// Where the index is the lane's number plus something that all lanes share, the access is one move. A constant part of
// it goes into the instruction, so that the taps of a filter share their address.
Words MemoryCode::on_shared(const Request& request) {
  const Uint index(request.place[0]);
  const ir::Id lane = code_.id_of(code_.lane_index()), id = code_.id_of(index);
  const ir::LinearForm form = ir::linear_form(code_.graph().function(), id);
  const uint32_t displacement = form.constant <= shared_.words ? form.constant : 0;
  Uint start = form.constant - displacement + shared_.words_before();
  bool ascends = false, has_other_lanes = false;
  for (const auto [value, factor] : form.terms) {
    if (value == lane && factor == 1)
      ascends = true;
    else if (code_.uniformity_of(code_.value_of(value)) <= ir::Uniformity::kPerVector)
      start = start + Uint(code_.value_of(value)) * factor;
    else
      has_other_lanes = true;
  }
  if (!ascends || has_other_lanes || request.op == Op::kAtomic || !settings().shortcuts)
    return perform(request, {group_memory_ + shared_.words_before() * sizeof(uint32_t), index, index < shared_.words, 4,
                             shared_.words});
  const Pointer row =
      code_.advance(group_memory_, min(start, shared_.words_before() + shared_.words), sizeof(uint32_t)) +
      displacement * sizeof(uint32_t);
  if (request.op == Op::kReadMemory) return {code_.read_row(row)};
  code_.write_row(row, request.data[0], request.lanes);
  return {};
}

// GL 4.6, section 8.26. An image whose unit is not valid reads as zeros.
Words MemoryCode::on_image(const Request& request) {
  const uint32_t texture = ir::kFirstImage + request.access.index;
  const sample::TextureKey& key = textures_[texture];
  const format::Info& info = key.info();
  if (!key.is_complete || (request.op == Op::kAtomic && info.bytes != 4)) return {};
  const Pointer descriptor =
      code_.load_pointer(code_.load_pointer(resources_ + offsetof(Resources, textures)) + texture * sizeof(void*));
  const std::array<Int, 3> extents = extents_of(code_, key, descriptor);
  const Int samples = key.is_multisampled() ? code_.load_int(descriptor + offsetof(Descriptor, samples)) : Int(1);
  if (request.op == Op::kMemorySize)
    return {extents[0], extents[1],
            key.is_cube() ? code_.load_int(descriptor + offsetof(Descriptor, layers)) : extents[2], samples};

  Bool inside = true;
  const auto checked = [&](Value coordinate, Int extent) {
    if (extent.is_constant() && extent.bits() == 1) return Int();
    inside = inside & (Uint(coordinate) < Uint(extent));
    return Int(coordinate);
  };
  const Int x = checked(request.place[0], extents[0]), second = checked(request.place[1], extents[1]);
  const bool has_rows = key.dimensions() > 1;
  const Int layer = has_rows ? checked(request.place[2], extents[2]) : second;
  const Int plane = layer * samples + checked(request.place[3], samples);
  const Int row_length = resource::texels_in_row(extents[0], info.bytes);
  Int texel = x + (has_rows ? second * row_length : Int());
  if (!key.is_huge) texel = texel + plane * (row_length * (has_rows ? extents[1] + 1 : Int(2)));

  Request on_texels = request;
  if (request.op == Op::kWriteMemory) on_texels.data = sample::encode_texel(info, request.data);
  const LanePlaces places{code_.load_pointer(code_.load_pointer(descriptor + offsetof(Descriptor, origins))),
                          Uint(texel * info.words()), inside, info.bytes};
  const Words words = key.is_huge ? on_huge_image(on_texels, descriptor, plane, places) : perform(on_texels, places);
  return has_effect(request.op) ? words : sample::decode_texel(info, words);
}

// Plane by plane, from that of the first lane on, since the others are mostly the same or near.
Words MemoryCode::on_huge_image(const Request& request, Pointer descriptor, Int plane, LanePlaces places) {
  const Uint planes(code_.load_word(descriptor + offsetof(Descriptor, planes)));
  const Bool inside = places.inside;
  const ir::Values last = code_.repeat({{}, {}, {}, {}, inside, plane}, [&](ir::Values& state) {
    const Uint asked(code_.first_lane(state[5])), current = select(asked < planes, asked, Uint(0U));
    places.base = code_.load_pointer(code_.advance(code_.load_pointer(descriptor + offsetof(Descriptor, origins)),
                                                   current, sizeof(sample::RowPair)));
    places.inside = Bool(state[4]) & (Uint(plane) == current);
    const Words words = perform(request, places);
    for (size_t word = 0; word < words.size(); ++word) state[word] = select(places.inside, words[word], state[word]);
    state[4] = Bool(state[4]) & !places.inside;
    state[5] = current + 1U;
    return Bool(state[4]);
  });
  return {last[0], last[1], last[2], last[3]};
}

}  // namespace penumbra::shading
