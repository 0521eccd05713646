// One walk over a model serves both to write and to read it.
//
// Users store pickles, so later releases must read these bytes. Each structure starts with its number of fields, and
// fields that the bytes lack keep their defaults. So add new fields at the end of a list. Any other change after a
// release needs a new kStoredVersion, and a way to read the old one.
#include "scene/wire.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <type_traits>
#include <unordered_map>

#include "scene/error.hpp"

namespace penumbra::scene {
namespace {

constexpr uint32_t kStoredVersion = 1;
constexpr size_t kBufferBytes = 1 << 16;

// Numbers, and vectors and matrices of them.
template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T> || requires { T::length(); };

// An End moves the bytes, and has `transfer`, `kReads`, and `kConsumes` if what it has written may be freed.
template <class End>
class Wire {
 public:
  explicit Wire(End& end) : end_(end) {}

  [[nodiscard]] bool intact() const { return intact_; }

  template <class... Fields>
  void operator()(Fields&... fields) {
    uint8_t count = sizeof...(fields);
    field(count);
    intact_ = intact_ && count <= sizeof...(fields);
    uint8_t done = 0;
    ((done++ < count ? field(fields) : void()), ...);
  }

 private:
  void bytes(void* data, size_t size) {
    intact_ = intact_ && (size == 0 || end_.transfer(static_cast<char*>(data), size));
  }

  template <class Container>
  void sequence(Container& items) {
    size_t count = items.size();
    field(count);
    if (!intact_) return;
    if constexpr (requires { items.resize(count); }) items.resize(count);
    intact_ = count <= items.size();
    if constexpr (Plain<typename Container::value_type>) {
      bytes(items.data(), count * sizeof(items[0]));
    } else {
      for (size_t i = 0; intact_ && i < count; ++i) field(items[i]);
    }
  }

  void field(Plain auto& value) { bytes(&value, sizeof value); }
  void field(std::string& letters) { sequence(letters); }
  template <class T>
  void field(std::vector<T>& items) {
    sequence(items);
  }
  template <class T, size_t kCount>
  void field(std::array<T, kCount>& items) {
    sequence(items);
  }
  template <class T>
  void field(std::optional<T>& value) {
    bool present = value.has_value();
    field(present);
    if (present) field(value ? *value : value.emplace());
  }
  template <class T>
  void field(std::map<int, T>& items) {
    std::vector<int> keys;
    for (const auto& item : items) keys.push_back(item.first);
    field(keys);
    for (const int key : keys) field(items[key]);
  }

  // What is shared goes once, and after that by its number.
  template <class T>
  void field(std::shared_ptr<const T>& shared) {
    if constexpr (End::kReads) {
      size_t number = 0;
      field(number);
      if (intact_ && number == read_.size()) {
        const auto fresh = std::make_shared<T>();
        read_.push_back(fresh);
        field(*fresh);
      }
      intact_ = intact_ && number < read_.size();
      if (intact_) shared = std::static_pointer_cast<const T>(read_[number]);
    } else {
      const auto [entry, is_new] = written_.try_emplace(shared.get(), written_.size());
      field(entry->second);
      if (is_new) field(*std::const_pointer_cast<T>(shared));
      if constexpr (End::kConsumes) shared.reset();
    }
  }

  void field(Image& image) { (*this)(image.width, image.height, image.rgba); }
  void field(Panorama& panorama) { (*this)(panorama.width, panorama.height, panorama.texels); }
  void field(Texture& map) {
    (*this)(map.image, map.missing, map.uv_set, map.uv_transform, map.wrap_u, map.wrap_v, map.nearest,
            map.nearest_minified, map.mipmaps);
  }
  void field(Material& look) {
    (*this)(look.base_color, look.emissive, look.metallic, look.roughness, look.transmission, look.normal_scale,
            look.occlusion_strength, look.alpha_cutoff, look.alpha_mode, look.double_sided, look.unlit, look.textures,
            look.ior, look.specular, look.specular_color, look.thickness, look.attenuation_distance,
            look.attenuation_color, look.clearcoat, look.clearcoat_roughness, look.clearcoat_normal_scale,
            look.sheen_color, look.sheen_roughness, look.iridescence, look.iridescence_ior,
            look.iridescence_thickness_min, look.iridescence_thickness_max, look.anisotropy, look.anisotropy_rotation);
  }
  void field(Geometry& geometry) {
    (*this)(geometry.topology, geometry.positions, geometry.normals, geometry.colors, geometry.uvs, geometry.indices,
            geometry.origin, geometry.tangents, geometry.flat);
  }
  void field(MorphTarget& target) { (*this)(target.positions, target.normals, target.tangents); }
  void field(JointSet& set) { (*this)(set.joints, set.weights); }
  void field(Primitive& part) {
    (*this)(part.geometry, part.material, part.missing_material, part.targets, part.joint_sets, part.variant_materials);
  }
  void field(Mesh& mesh) { (*this)(mesh.name, mesh.primitives); }
  void field(Transform& place) { (*this)(place.translation, place.rotation, place.scale, place.matrix); }
  void field(Node& node) {
    (*this)(node.name, node.parent, node.transform, node.visible, node.mesh, node.skin, node.camera, node.light,
            node.morph_weights, node.instances, node.key, node.instance_id, node.class_id, node.materials);
  }
  void field(Skin& skin) { (*this)(skin.joints, skin.inverse_bind_matrices); }
  void field(Channel& channel) {
    (*this)(channel.node, channel.property, channel.interpolation, channel.times, channel.values, channel.origin,
            channel.first_weight);
  }
  void field(Animation& animation) { (*this)(animation.name, animation.channels, animation.owner); }
  void field(RestPose& rest) { (*this)(rest.owner, rest.transform, rest.morph_weights, rest.visible); }
  void field(Lens& lens) {
    (*this)(lens.view_angle_degrees, lens.orthographic_height, lens.aspect, lens.near, lens.far, lens.is_horizontal);
  }
  void field(Joint& joint) {
    (*this)(joint.name, joint.node, joint.type, joint.origin, joint.axis, joint.position, joint.mimics,
            joint.multiplier, joint.offset);
  }
  void field(Light& light) {
    (*this)(light.type, light.position, light.direction, light.color, light.intensity, light.is_unitless, light.range,
            light.inner_cone_degrees, light.outer_cone_degrees, light.size);
  }
  void field(MissingFile& file) { (*this)(file.model, file.what, file.reason, file.is_geometry); }
  void field(SourceFile& file) {
    (*this)(file.name, file.path, file.needed, file.stamp.bytes, file.stamp.modified, file.stamp.changed, file.digest,
            file.named_in);
  }
  void field(Model& model) {
    (*this)(model.images, model.materials, model.meshes, model.nodes, model.skins, model.animations, model.cameras,
            model.lights, model.up, model.warnings, model.missing, model.source_files, model.numbering,
            model.rest_poses, model.joints, model.metres_per_unit, model.next_key, model.is_labelled, model.class_names,
            model.normalization, model.variants);
  }

  End& end_;
  bool intact_ = true;
  std::unordered_map<const void*, size_t> written_;
  std::vector<std::shared_ptr<const void>> read_;
};

// Both ends of a pipe gather small fields, which would otherwise cost a system call each.
struct PipeWriter {
  static constexpr bool kReads = false;
  static constexpr bool kConsumes = true;

  bool transfer(const char* data, size_t size) {
    if (size >= kBufferBytes) return flush() && pipe.write(data, size);
    buffer.append(data, size);
    return buffer.size() < kBufferBytes || flush();
  }
  bool flush() {
    const bool written = pipe.write(buffer.data(), buffer.size());
    buffer.clear();
    return written;
  }

  const Descriptor& pipe;
  std::string buffer;
};

struct PipeReader {
  static constexpr bool kReads = true;

  bool transfer(char* data, size_t size) {
    while (true) {
      const size_t taken = held.copy(data, size);
      held.remove_prefix(taken);
      data += taken;
      size -= taken;
      if (size == 0) return true;
      if (size >= kBufferBytes) return pipe.read(data, size);
      const ssize_t count = TEMP_FAILURE_RETRY(read(pipe.get(), buffer.data(), buffer.size()));
      if (count <= 0) return false;
      held = {buffer.data(), static_cast<size_t>(count)};
    }
  }

  const Descriptor& pipe;
  std::string buffer = std::string(kBufferBytes, '\0');
  std::string_view held;
};

struct MemoryWriter {
  static constexpr bool kReads = false;
  static constexpr bool kConsumes = false;

  bool transfer(const char* data, size_t size) {
    bytes.append(data, size);
    return true;
  }

  std::string bytes;
};

struct MemoryReader {
  static constexpr bool kReads = true;

  bool transfer(char* data, size_t size) {
    const size_t taken = rest.copy(data, size);
    rest.remove_prefix(taken);
    return taken == size;
  }

  std::string_view rest;
};

}  // namespace

bool send_reply(const Descriptor& pipe, Reply& reply) {
  PipeWriter writer{pipe};
  Wire wire(writer);
  wire(reply.error, reply.model, reply.panorama);
  return wire.intact() && writer.flush();
}

std::optional<Reply> receive_reply(const Descriptor& pipe) {
  Reply reply;
  PipeReader reader{pipe};
  Wire wire(reader);
  wire(reply.error, reply.model, reply.panorama);
  if (!wire.intact()) return std::nullopt;
  return reply;
}

std::string model_to_bytes(const Model& model) {
  MemoryWriter writer;
  Wire wire(writer);
  uint32_t version = kStoredVersion;
  wire(version);
  wire(const_cast<Model&>(model));  // Writing changes nothing.
  return std::move(writer.bytes);
}

Model model_from_bytes(std::string_view bytes) {
  MemoryReader reader{bytes};
  Wire wire(reader);
  uint32_t version = 0;
  Model model;
  wire(version);
  if (version == kStoredVersion) wire(model);
  if (version != kStoredVersion || !wire.intact()) fail("the stored scene is cut short, or from a newer Penumbra");
  return model;
}

}  // namespace penumbra::scene
