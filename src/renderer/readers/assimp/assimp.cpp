// The formats that have no reader of our own, such as 3DS, X3D and AMF: their meshes and materials, through Assimp.
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/scene.h>

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>

#include "readers/common/materials.hpp"
#include "readers/common/nodes.hpp"
#include "readers/readers.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace assimp {
namespace {

// Assimp's view of the file system. It knows the model by a bare name, so the names it asks for are relative to it.
class GuardedFiles : public Assimp::IOSystem {
 public:
  GuardedFiles(ModelFiles& files, const std::string& model_name, Bytes model) : files_(files) {
    contents_[model_name] = std::move(model);
  }

  bool Exists(const char* name) const override { return fetch(name).has_value(); }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const std::optional<Bytes>& bytes = fetch(name);
    return bytes ? new Assimp::MemoryIOStream(bytes->data(), bytes->size()) : nullptr;
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  // After one failure Assimp tries other spellings, which the user never wrote. So this is the first.
  [[nodiscard]] const std::optional<MissingFile>& failure() const { return failure_; }

 private:
  const std::optional<Bytes>& fetch(const std::string& name) const {
    const auto [entry, is_new] = contents_.try_emplace(name);
    try {
      if (is_new) entry->second = files_.read_referenced(name);
    } catch (const Error& error) {
      if (!failure_) failure_ = {.what = text("file '", name, "'"), .reason = error.what()};
    }
    return entry->second;
  }

  ModelFiles& files_;
  mutable std::map<std::string, std::optional<Bytes>> contents_;
  mutable std::optional<MissingFile> failure_;
};

Polygons polygons_of(const aiMesh& source) {
  Polygons mesh;
  Welder welder(mesh.positions);
  std::vector<uint32_t> welded;
  for (size_t i = 0; i < source.mNumVertices; ++i) {
    welded.push_back(welder.index_of({source.mVertices[i].x, source.mVertices[i].y, source.mVertices[i].z}));
    if (const aiVector3D* normals = source.mNormals)
      mesh.normals.values.emplace_back(normals[i].x, normals[i].y, normals[i].z);
    if (const aiVector3D* uvs = source.mTextureCoords[0]) mesh.uvs[0].values.emplace_back(uvs[i].x, uvs[i].y);
    if (const aiColor4D* colors = source.mColors[0])
      mesh.colors.values.emplace_back(colors[i].r, colors[i].g, colors[i].b, 1);
  }
  make_linear(mesh.colors.values);
  std::vector<uint32_t> vertices;
  for (const aiFace& face : std::span(source.mFaces, source.mFaces ? source.mNumFaces : 0)) {
    for (const uint32_t vertex : std::span(face.mIndices, face.mNumIndices)) {
      vertices.push_back(vertex);
      mesh.corners.push_back(vertex < welded.size() ? welded[vertex] : kAbsent);
    }
    mesh.end_face({.topology = face.mNumIndices == 1   ? Topology::kPoints
                               : face.mNumIndices == 2 ? Topology::kLines
                                                       : Topology::kTriangles});
  }
  mesh.normals.indices = mesh.uvs[0].indices = mesh.colors.indices = vertices;
  return mesh;
}

class Converter {
 public:
  Converter(const aiScene& source, ModelFiles& files) : source_(source), files_(files), materials_(files, model_) {}

  Model run(const std::optional<MissingFile>& failure) {
    for (const aiMaterial* material : std::span(source_.mMaterials, source_.mNumMaterials))
      material_numbers_.push_back(add_material(*material));
    materials_.decode_images();
    if (failure) missing_ = append_item(model_.missing, *failure);
    add_subtree(*source_.mRootNode, kNone, 1);
    return std::move(model_);
  }

 private:
  [[nodiscard]] MapSource map_of(const aiMaterial& material, aiTextureType type) const {
    aiString name;
    if (material.GetTexture(type, 0, &name) != AI_SUCCESS) return {};
    const aiTexture* embedded = source_.GetEmbeddedTexture(name.C_Str());
    if (!embedded) return {name.C_Str()};
    return {name.C_Str(), [embedded] {
              if (embedded->mHeight != 0) fail("it is embedded without an image format");
              const auto* first = reinterpret_cast<const uint8_t*>(embedded->pcData);
              return Bytes(first, first + embedded->mWidth);
            }};
  }

  int add_material(const aiMaterial& source) {
    for (int type = aiTextureType_DIFFUSE; type <= aiTextureType_UNKNOWN; ++type) {
      if (const MapSource map = map_of(source, static_cast<aiTextureType>(type)); !map.fetch)
        files_.note_unread(map.name);
    }
    PhongMaterial material{.diffuse_map = map_of(source, aiTextureType_DIFFUSE),
                           .normal_map = map_of(source, aiTextureType_NORMALS),
                           .emissive_map = map_of(source, aiTextureType_EMISSIVE),
                           .opacity_map = map_of(source, aiTextureType_OPACITY)};
    // Assimp invents a material for a mesh that has none.
    if (source.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME) && material.diffuse_map.name.empty()) return kNone;
    aiColor3D color;
    if (source.Get(AI_MATKEY_COLOR_DIFFUSE, color) == AI_SUCCESS) material.diffuse = {color.r, color.g, color.b};
    if (source.Get(AI_MATKEY_COLOR_EMISSIVE, color) == AI_SUCCESS) material.emissive = {color.r, color.g, color.b};
    float value = 0;
    if (source.Get(AI_MATKEY_SHININESS, value) == AI_SUCCESS) material.shininess = value;
    if (source.Get(AI_MATKEY_OPACITY, value) == AI_SUCCESS) material.opacity = value;
    return materials_.add(material);
  }

  int mesh_of(const std::vector<unsigned>& members) {
    const auto [known, is_new] = mesh_numbers_.try_emplace(members, static_cast<int>(model_.meshes.size()));
    if (!is_new) return known->second;
    Mesh mesh;
    for (const unsigned member : members) {
      if (member >= source_.mNumMeshes) fail("mesh ", member, " does not exist");
      const aiMesh& source = *source_.mMeshes[member];
      for (const Patch& patch : build(polygons_of(source))) {
        mesh.primitives.push_back(materials_.apply(patch, source.mMaterialIndex < material_numbers_.size()
                                                              ? material_numbers_[source.mMaterialIndex]
                                                              : kNone));
        mesh.primitives.back().missing_material = missing_;
      }
    }
    return append_item(model_.meshes, std::move(mesh));
  }

  void add_subtree(const aiNode& source, int parent, size_t depth) {
    Node node{.name = source.mName.C_Str(), .parent = parent, .transform = {.matrix = glm::dmat4(1)}};
    for (int i = 0; i < 12; ++i) (*node.transform.matrix)[i % 4][i / 4] = source.mTransformation[i / 4][i % 4];
    if (source.mNumMeshes > 0) node.mesh = mesh_of({source.mMeshes, source.mMeshes + source.mNumMeshes});
    if (node.name.empty() || node.name.starts_with('<'))
      node.name = stem_of(files_.current_path());  // Such as "<3DSRoot>".
    const int index = add_node(model_, std::move(node), depth);
    for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) add_subtree(*child, index, depth + 1);
  }

  const aiScene& source_;
  ModelFiles& files_;
  Model model_;
  MaterialSet materials_;
  std::vector<int> material_numbers_;
  std::map<std::vector<unsigned>, int> mesh_numbers_;
  int missing_ = kNone;
};

}  // namespace
}  // namespace assimp

Model read_with_assimp(Bytes file, ModelFiles& files) {
  const std::string extension = extension_of(files.current_path());
  if (extension == "xacro") fail("it has xacro's macros; expand them first with 'xacro FILE > robot.urdf'");
  Assimp::Importer importer;
  if (extension.empty() || !importer.IsExtensionSupported(extension))
    fail("its name does not end as a model's does, as for ", kFormatNames);
  const std::string name = files.current_path().substr(files.current_path().rfind('/') + 1);
  auto* guarded = new assimp::GuardedFiles(files, name, std::move(file));
  importer.SetIOHandler(guarded);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* source = importer.ReadFile(name, 0);
  if (!source && importer.GetErrorString() == std::string_view(std::bad_alloc().what())) throw std::bad_alloc();
  if (!source || !source->mRootNode) fail("it is damaged, or is a kind of .", extension, " file that is not read");
  return assimp::Converter(*source, files).run(guarded->failure());
}

}  // namespace penumbra::scene
