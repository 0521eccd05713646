// One walk over a model serves both to send and to receive it.
#include "scene/wire.hpp"

#include <type_traits>

namespace penumbra::scene {
namespace {

class Wire {
 public:
  Wire(const Descriptor& pipe, bool sending) : pipe_(pipe), sending_(sending) {}

  [[nodiscard]] bool intact() const { return intact_; }

  template <class... Fields>
  void operator()(Fields&... fields) {
    (field(fields), ...);
  }

 private:
  void bytes(void* data, size_t size) {
    intact_ = intact_ && (sending_ ? pipe_.write(data, size) : pipe_.read(data, size));
  }

  template <class Container>
  void sequence(Container& items) {
    size_t count = items.size();
    bytes(&count, sizeof count);
    if (!intact_) return;
    items.resize(count);
    if constexpr (std::is_trivially_copyable_v<typename Container::value_type>) {
      bytes(items.data(), count * sizeof(items[0]));
    } else {
      for (auto& item : items) field(item);
    }
  }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void field(T& value) {
    bytes(&value, sizeof value);
  }
  template <class T>
  void field(std::vector<T>& items) {
    sequence(items);
  }
  void field(std::string& letters) { sequence(letters); }

  void field(std::shared_ptr<const Geometry>& shared) {
    if (!sending_) shared = std::make_shared<Geometry>();
    Geometry& geometry = *std::const_pointer_cast<Geometry>(shared);
    (*this)(geometry.topology, geometry.positions, geometry.normals, geometry.colors, geometry.uvs[0], geometry.uvs[1],
            geometry.indices);
    if (sending_) shared.reset();  // The two processes need not both hold the whole model.
  }
  void field(Image& image) {
    (*this)(image.width, image.height, image.rgba);
    if (sending_) image = {};
  }
  void field(MorphTarget& target) { (*this)(target.positions, target.normals); }
  void field(JointSet& set) { (*this)(set.joints, set.weights); }
  void field(Primitive& part) { (*this)(part.geometry, part.material, part.targets, part.joint_sets); }
  void field(Mesh& mesh) { (*this)(mesh.name, mesh.primitives); }
  void field(Node& node) {
    (*this)(node.name, node.parent, node.transform, node.visible, node.mesh, node.skin, node.camera, node.light,
            node.morph_weights, node.instances);
  }
  void field(Skin& skin) { (*this)(skin.joints, skin.inverse_bind_matrices); }
  void field(Channel& channel) {
    (*this)(channel.node, channel.property, channel.interpolation, channel.times, channel.values);
  }
  void field(Animation& animation) { (*this)(animation.name, animation.channels); }
  void field(Model& model) {
    (*this)(model.images, model.materials, model.meshes, model.nodes, model.skins, model.animations, model.cameras,
            model.lights, model.up, model.warnings, model.source_files);
  }

  const Descriptor& pipe_;
  bool sending_;
  bool intact_ = true;
};

}  // namespace

bool send_reply(const Descriptor& pipe, Reply& reply) {
  Wire wire(pipe, true);
  wire(reply.error, reply.model);
  return wire.intact();
}

std::optional<Reply> receive_reply(const Descriptor& pipe) {
  Reply reply;
  Wire wire(pipe, false);
  wire(reply.error, reply.model);
  if (!wire.intact()) return std::nullopt;
  return reply;
}

}  // namespace penumbra::scene
