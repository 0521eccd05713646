// OBJ, STL, PLY, FBX, Collada, 3MF, OFF, IFC and the rest, through Assimp.
#include "readers/assimp.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <cmath>
#include <map>
#include <span>

#include "readers/images.hpp"
#include "readers/material_files.hpp"
#include "readers/readers.hpp"
#include "readers/repairs.hpp"
#include "scene/error.hpp"
#include "scene/limits.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace assimp {
namespace {

// Assimp's view of the file system. It knows the model by a bare name, so the names it asks for are relative to it.
class GuardedFiles : public Assimp::IOSystem {
 public:
  GuardedFiles(ModelFiles& files, const std::string& model_name, Bytes model, MaterialFiles& materials)
      : files_(files), materials_(materials) {
    contents_[model_name] = std::move(model);
  }

  bool Exists(const char* name) const override { return fetch(name).has_value(); }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const std::optional<Bytes>& bytes = fetch(name);
    return bytes ? new Assimp::MemoryIOStream(bytes->data(), bytes->size()) : nullptr;
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  const std::optional<Bytes>& fetch(const std::string& name) const {
    const auto [entry, is_new] = contents_.try_emplace(name);
    if (!is_new) return entry->second;
    try {
      Bytes bytes = files_.read_referenced(name);
      repair_for_assimp(bytes, extension_of(name));
      materials_.add(name, as_text(bytes));
      constexpr size_t kShortestText = 8;  // Assimp gives up the whole model over a shorter library.
      if (extension_of(name) == "mtl" && bytes.size() < kShortestText) bytes.resize(kShortestText, '\n');
      entry->second = std::move(bytes);
    } catch (const Error& error) {
      materials_.add_failure(name, error.what());
    }
    return entry->second;
  }

  ModelFiles& files_;
  MaterialFiles& materials_;
  mutable std::map<std::string, std::optional<Bytes>> contents_;
};

glm::dvec3 to_vector(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }

void append_key(std::vector<float>& values, const aiVector3D& key) {
  values.insert(values.end(), {key.x, key.y, key.z});
}
void append_key(std::vector<float>& values, const aiQuaternion& key) {
  values.insert(values.end(), {key.x, key.y, key.z, key.w});
}

class Converter {
 public:
  Converter(const aiScene& source, ModelFiles& files, MaterialFiles& materials, Model& model)
      : source_(source),
        files_(files),
        materials_(materials),
        model_(model),
        extension_(extension_of(files.model_path())) {}

  void run() {
    for (const aiMaterial* material : std::span(source_.mMaterials, source_.mNumMaterials)) add_material(*material);
    images_.finish(model_);
    for (Material& material : model_.materials) {
      // In these formats the map replaces the colour.
      if (material.textures[kBaseColorMap].image != kNone) material.base_color = {1, 1, 1, material.base_color.a};
    }
    add_node(*source_.mRootNode, kNone, 1);
    for (size_t i = 0; i < source_nodes_.size(); ++i) add_mesh(*source_nodes_[i], model_.nodes[i]);
    for (const aiAnimation* animation : std::span(source_.mAnimations, source_.mNumAnimations))
      add_animation(*animation);
    for (const aiCamera* camera : std::span(source_.mCameras, source_.mNumCameras)) add_camera(*camera);
    for (const aiLight* light : std::span(source_.mLights, source_.mNumLights)) add_light(*light);
    restore_axes();
  }

 private:
  Texture texture(const aiMaterial& material, aiTextureType type) {
    aiString name;
    if (material.GetTexture(type, 0, &name) != AI_SUCCESS || name.length == 0) return {};
    return {.image = images_.add(name.C_Str(), [&] {
      const aiTexture* embedded = source_.GetEmbeddedTexture(name.C_Str());
      if (!embedded) return files_.read_referenced(name.C_Str());
      if (embedded->mHeight != 0) fail("it is embedded without an image format");
      const auto* first = reinterpret_cast<const uint8_t*>(embedded->pcData);
      return Bytes(first, first + embedded->mWidth);
    })};
  }

  void note_all_maps(const aiMaterial& material) {
    for (const aiMaterialProperty* property : std::span(material.mProperties, material.mNumProperties)) {
      aiString name;
      if (property->mKey == aiString(_AI_MATKEY_TEXTURE_BASE) &&
          material.Get(_AI_MATKEY_TEXTURE_BASE, property->mSemantic, property->mIndex, name) == AI_SUCCESS &&
          !source_.GetEmbeddedTexture(name.C_Str())) {
        files_.note_unread(name.C_Str());
      }
    }
  }

  void add_material(const aiMaterial& source) {
    Material& material = model_.materials.emplace_back();
    const auto linear = [](const aiColor3D& color) {
      return glm::vec3(srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b));
    };
    aiColor3D color;
    if (source.Get(AI_MATKEY_COLOR_DIFFUSE, color) == AI_SUCCESS) material.base_color = {linear(color), 1};
    if (source.Get(AI_MATKEY_COLOR_EMISSIVE, color) == AI_SUCCESS) material.emissive = linear(color);
    float value = 0;
    // The GGX lobe as wide as a Blinn-Phong lobe of that exponent.
    if (source.Get(AI_MATKEY_SHININESS, value) == AI_SUCCESS && value >= 0) {
      material.roughness = std::pow(2 / (value + 2), 0.25F);
    }
    // Exporters disagree on which way opacity runs, and nobody means a material to be invisible.
    if (source.Get(AI_MATKEY_OPACITY, value) == AI_SUCCESS && value > 0 && value < 1) {
      material.base_color.a = value;
      material.alpha_mode = AlphaMode::kBlend;
    }
    material.textures[kBaseColorMap] = texture(source, aiTextureType_DIFFUSE);
    material.textures[kNormalMap] = texture(source, aiTextureType_NORMALS);
    material.textures[kEmissiveMap] = texture(source, aiTextureType_EMISSIVE);
    note_all_maps(source);
    if (material.textures[kBaseColorMap].image == kNone) return;
    if (material.alpha_mode == AlphaMode::kOpaque && source.GetTextureCount(aiTextureType_OPACITY) > 0) {
      material.alpha_mode = AlphaMode::kMask;
    }
  }

  // Assimp invents a material for a mesh that has none.
  [[nodiscard]] int material_of(const aiMesh& mesh) const {
    if (mesh.mMaterialIndex >= source_.mNumMaterials) return kNone;
    const auto index = static_cast<int>(mesh.mMaterialIndex);
    if (model_.materials[index].textures[kBaseColorMap].image != kNone) return index;
    const aiString name = source_.mMaterials[index]->GetName();
    const bool invented = name.length == 0 || name == aiString(AI_DEFAULT_MATERIAL_NAME);
    return invented || mesh.HasVertexColors(0) ? kNone : index;
  }

  void add_node(const aiNode& source, int parent, size_t depth) {
    if (depth > kMaxNodeDepth) fail("nodes nest deeper than the limit of ", kMaxNodeDepth);
    const auto index = static_cast<int>(model_.nodes.size());
    aiVector3D scale;
    aiQuaternion rotation;
    aiVector3D translation;
    source.mTransformation.Decompose(scale, rotation, translation);
    model_.nodes.push_back(
        {.name = source.mName.C_Str(),
         .parent = parent,
         .transform = {to_vector(translation), glm::dvec4(rotation.x, rotation.y, rotation.z, rotation.w),
                       to_vector(scale), to_matrix(source.mTransformation)}});
    source_nodes_.push_back(&source);
    node_by_name_.try_emplace(source.mName.C_Str(), index);
    for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) add_node(*child, index, depth + 1);
  }

  [[nodiscard]] int node_named(const aiString& name) const {
    const auto found = node_by_name_.find(name.C_Str());
    return found == node_by_name_.end() ? kNone : found->second;
  }

  void add_mesh(const aiNode& source, Node& node) {
    if (source.mNumMeshes == 0) return;
    const std::vector<unsigned> members(source.mMeshes, source.mMeshes + source.mNumMeshes);
    const auto [known, is_new] = mesh_by_members_.try_emplace(members, static_cast<int>(model_.meshes.size()));
    node.mesh = known->second;
    if (is_new) model_.meshes.emplace_back();
    Skin skin;
    for (const unsigned member : members) {
      if (member >= source_.mNumMeshes) fail("mesh ", member, " does not exist");
      const aiMesh& mesh = *source_.mMeshes[member];
      if (is_new) {
        // STL's normals belong to faces: keeping them would keep every corner apart.
        auto added =
            read_primitives(mesh, material_of(mesh), static_cast<uint32_t>(skin.joints.size()), extension_ != "stl");
        const bool named = extension_ == "obj" && mesh.mMaterialIndex < source_.mNumMaterials;
        const int missing =
            materials_.missing_for(named ? source_.mMaterials[mesh.mMaterialIndex]->GetName().C_Str() : "", model_);
        for (Primitive& primitive : added) primitive.missing_material = missing;
        std::vector<Primitive>& primitives = model_.meshes.back().primitives;
        primitives.insert(primitives.end(), added.begin(), added.end());
      }
      for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        skin.joints.push_back(node_named(bone->mName));
        skin.inverse_bind_matrices.push_back(to_matrix(bone->mOffsetMatrix));
      }
    }
    if (node.name.empty() || node.name.starts_with('<')) {  // Such as "<STL_BINARY>".
      const std::string file_name = files_.model_path().substr(files_.model_path().rfind('/') + 1);
      node.name = file_name.substr(0, file_name.rfind('.'));
    }
    if (skin.joints.empty()) return;
    node.skin = static_cast<int>(model_.skins.size());
    model_.skins.push_back(std::move(skin));
  }

  void add_animation(const aiAnimation& source) {
    constexpr double kDefaultTicksPerSecond = 25;
    const double ticks_per_second = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : kDefaultTicksPerSecond;
    Animation& animation = model_.animations.emplace_back(Animation{.name = source.mName.C_Str()});
    for (const aiNodeAnim* track : std::span(source.mChannels, source.mNumChannels)) {
      const auto add_channel = [&](Property property, const auto& keys) {
        Channel channel{.node = node_named(track->mNodeName), .property = property};
        for (const auto& key : keys) {
          const auto time = static_cast<float>(key.mTime / ticks_per_second);
          if (!channel.times.empty() && time < channel.times.back()) continue;
          channel.times.push_back(time);
          append_key(channel.values, key.mValue);
        }
        if (channel.node != kNone && !keys.empty()) animation.channels.push_back(std::move(channel));
      };
      add_channel(Property::kTranslation, std::span(track->mPositionKeys, track->mNumPositionKeys));
      add_channel(Property::kRotation, std::span(track->mRotationKeys, track->mNumRotationKeys));
      add_channel(Property::kScale, std::span(track->mScalingKeys, track->mNumScalingKeys));
    }
  }

  void add_camera(const aiCamera& source) {
    const glm::dmat4 pose = frame_towards(glm::dvec3(0), to_vector(source.mLookAt), to_vector(source.mUp));
    if (!is_finite(pose)) return;
    // Assimp's FBX reader gives half of the horizontal angle, and its others all of it.
    const double half_angle = source.mHorizontalFOV / (extension_ == "fbx" ? 1 : 2);
    const double aspect = source.mAspect > 0 ? source.mAspect : 1;
    model_.nodes.push_back({.parent = node_named(source.mName),
                            .transform = {.matrix = pose},
                            .camera = static_cast<int>(model_.cameras.size())});
    model_.cameras.push_back({.view_angle_degrees = glm::degrees(2 * std::atan(std::tan(half_angle) / aspect))});
  }

  void add_light(const aiLight& source) {
    Light light{.color = {source.mColorDiffuse.r, source.mColorDiffuse.g, source.mColorDiffuse.b}};
    if (source.mType == aiLightSource_POINT) {
      light.type = LightType::kPoint;
    } else if (source.mType == aiLightSource_SPOT) {
      light.type = LightType::kSpot;
      light.outer_cone_degrees = std::clamp(glm::degrees<double>(source.mAngleOuterCone) / 2, 1.0, 90.0);
      light.inner_cone_degrees = std::min(glm::degrees<double>(source.mAngleInnerCone) / 2, light.outer_cone_degrees);
    } else if (source.mType != aiLightSource_DIRECTIONAL) {
      return;
    }
    if (light.type != LightType::kPoint) light.direction = to_vector(source.mDirection);
    model_.nodes.push_back({.parent = node_named(source.mName), .light = static_cast<int>(model_.lights.size())});
    model_.lights.push_back(light);
  }

  // Assimp turns Collada and IFC to +Y up and scales them to metres, in the root node. Undo that, and note what is up.
  void restore_axes() {
    if (extension_ == "dae" || extension_ == "ifc") {
      Transform& root = model_.nodes.front().transform;
      const glm::dvec3 up = glm::transpose(glm::dmat3(*root.matrix))[1];
      if (glm::length(up) > 0) model_.up = glm::round(glm::normalize(up));
      root = {};
    }
    if (extension_ == "3mf") model_.up = {0, 0, 1};
    int axis = 0;
    int sign = 1;
    if (extension_ == "fbx" && source_.mMetaData && source_.mMetaData->Get("UpAxis", axis) && axis >= 0 && axis < 3) {
      source_.mMetaData->Get("UpAxisSign", sign);
      model_.up = glm::dvec3(0);
      model_.up[axis] = sign < 0 ? -1 : 1;
    }
  }

  const aiScene& source_;
  ModelFiles& files_;
  MaterialFiles& materials_;
  Model& model_;
  std::string extension_;
  ImageSet images_;
  std::vector<const aiNode*> source_nodes_;
  std::map<std::string, int> node_by_name_;
  std::map<std::vector<unsigned>, int> mesh_by_members_;
};

}  // namespace
}  // namespace assimp

Model read_with_assimp(Bytes file, ModelFiles& files) {
  const std::string extension = extension_of(files.model_path());
  if (as_text(file).starts_with("glTF")) fail("it is a binary glTF file, so its name must end in .glb");
  Model model;
  MaterialFiles materials;
  Assimp::Importer importer;
  if (extension.empty() || !importer.IsExtensionSupported(extension)) {
    fail("its name does not end as a model's does, in .glb, .gltf, .obj, .stl, .ply, .fbx, .dae, .3mf, .off or .ifc");
  }
  repair_for_assimp(file, extension);
  const std::string name = files.model_path().substr(files.model_path().rfind('/') + 1);
  importer.SetIOHandler(new assimp::GuardedFiles(files, name, std::move(file), materials));
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* source = importer.ReadFile(name, 0);
  // Post-processing refuses point clouds.
  const auto has_faces = [](const aiMesh* mesh) { return mesh->HasFaces(); };
  if (source && std::all_of(source->mMeshes, source->mMeshes + source->mNumMeshes, has_faces)) {
    source = importer.ApplyPostProcessing(aiProcess_Triangulate);
  }
  if (!source && importer.GetErrorString() == std::string_view(std::bad_alloc().what())) throw std::bad_alloc();
  if (!source || !source->mRootNode) fail("it is not a valid .", extension, " file: ", importer.GetErrorString());
  assimp::Converter(*source, files, materials, model).run();
  return model;
}

}  // namespace penumbra::scene
