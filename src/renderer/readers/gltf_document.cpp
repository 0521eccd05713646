// Gets a file through tinygltf, which cannot by itself parse compressed files or refuse deep nesting.
#include <algorithm>
#include <array>
#include <cstring>
#include <nlohmann/json.hpp>

#include "readers/gltf.hpp"
#include "scene/json_depth.hpp"

namespace penumbra::scene::gltf {
namespace {

constexpr size_t kJsonStart = 20;  // In a GLB file: after its header and the first chunk's.
constexpr size_t kFileLengthAt = 8;
constexpr size_t kJsonLengthAt = 12;

constexpr std::array<std::string_view, 10> kSupportedExtensions{
    kDraco,
    kMeshopt,
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
};

uint32_t header_word(const Bytes& file, size_t offset) {
  uint32_t word = 0;
  std::memcpy(&word, &file[offset], sizeof word);
  return word;
}

void set_header_word(Bytes& file, size_t offset, size_t value) {
  const auto word = static_cast<uint32_t>(value);
  std::memcpy(&file[offset], &word, sizeof word);
}

std::string_view json_chunk(const Bytes& glb) {
  if (glb.size() < kJsonStart) fail("the file is truncated: it ends inside its header");
  if (header_word(glb, 4) != 2) fail("it is glTF version ", header_word(glb, 4), "; only version 2 is supported");
  if (header_word(glb, kFileLengthAt) > glb.size()) {
    fail("the file is truncated: it has ", glb.size(), " of ", header_word(glb, kFileLengthAt), " bytes");
  }
  if (header_word(glb, kJsonLengthAt) > glb.size() - kJsonStart) fail("its JSON chunk is longer than the file");
  return as_text(glb).substr(kJsonStart, header_word(glb, kJsonLengthAt));
}

void replace_json_chunk(Bytes& glb, std::string json) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const size_t old_length = header_word(glb, kJsonLengthAt);
  glb.erase(glb.begin() + kJsonStart, glb.begin() + static_cast<ptrdiff_t>(kJsonStart + old_length));
  glb.insert(glb.begin() + kJsonStart, json.begin(), json.end());
  set_header_word(glb, kFileLengthAt, header_word(glb, kFileLengthAt) - old_length + json.size());
  set_header_word(glb, kJsonLengthAt, json.size());
}

nlohmann::json parse_json(std::string_view source) {
  check_json_depth(source);
  try {
    return nlohmann::json::parse(source);
  } catch (const nlohmann::json::parse_error& error) {
    const auto before = source.substr(0, error.byte);
    fail("it is not valid glTF: its JSON ", error.byte > source.size() ? "ends early" : "is malformed", " at line ",
         std::count(before.begin(), before.end(), '\n') + 1);
  }
}

void check_required_extensions(const nlohmann::json& root) {
  for (const nlohmann::json& required : root.value("extensionsRequired", nlohmann::json::array())) {
    const auto name = required.get<std::string>();
    if (std::find(kSupportedExtensions.begin(), kSupportedExtensions.end(), name) == kSupportedExtensions.end()) {
      fail("it requires the extension ", name, ", which is not supported");
    }
  }
}

const nlohmann::json* find_extension(const nlohmann::json& object, const char* name) {
  const auto extensions = object.find("extensions");
  return extensions != object.end() && extensions->contains(name) ? &extensions->at(name) : nullptr;
}

// tinygltf wants data for every buffer and a view for every index accessor; compressed files have neither until
// `decompress` has run. Gives them stand-ins, and returns whether there were any.
bool add_stand_ins(nlohmann::json& root) {
  bool changed = false;
  for (nlohmann::json& buffer : root["buffers"]) {
    const nlohmann::json* meshopt = find_extension(buffer, kMeshopt);
    if (!meshopt || !meshopt->value("fallback", false)) continue;
    buffer = {{"byteLength", 3}, {"uri", "data:application/octet-stream;base64,AAAA"}};
    changed = true;
  }
  for (nlohmann::json& mesh : root["meshes"]) {
    for (const nlohmann::json& primitive : mesh["primitives"]) {
      const nlohmann::json* draco = find_extension(primitive, kDraco);
      if (!draco || !primitive.contains("indices")) continue;
      root.at("accessors").at(primitive["indices"].get<size_t>())["bufferView"] = draco->at("bufferView");
      changed = true;
    }
  }
  return changed;
}

// tinygltf would look for every file in the working folder too, and would fetch images that no material uses.
// So it is given no files but the buffers, which it asks for first.
struct FileRequests {
  ModelFiles& files;
  size_t buffers_left;
};

bool read_requested(Bytes* bytes, std::string* /*error*/, const std::string& name, void* context) {
  auto& requests = *static_cast<FileRequests*>(context);
  --requests.buffers_left;
  try {
    *bytes = requests.files.read_referenced(name);
  } catch (const Error& error) {
    fail("cannot read its buffer '", name, "': ", error.what());
  }
  return true;
}

size_t count_external_buffers(nlohmann::json& root) {
  const nlohmann::json& buffers = root["buffers"];
  return std::count_if(buffers.begin(), buffers.end(), [](const nlohmann::json& buffer) {
    return buffer.contains("uri") && !tinygltf::IsDataURI(buffer["uri"].get<std::string>());
  });
}

bool keep_encoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                  int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*context*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);  // A view's range has not been checked yet.
  return true;
}

}  // namespace

tinygltf::Model parse_document(Bytes file, ModelFiles& files) {
  const bool binary = as_text(file).starts_with("glTF");
  FileRequests requests{files, 0};
  try {
    nlohmann::json root = parse_json(binary ? json_chunk(file) : as_text(file));
    if (!root.is_object() || !root.contains("asset")) fail("it is not glTF: it has no 'asset'");
    const std::string version = root["asset"].value("version", "");
    if (!version.starts_with('2')) fail("it is glTF version '", version, "'; only version 2 is supported");
    check_required_extensions(root);
    if (add_stand_ins(root)) {
      const std::string json = root.dump();
      binary ? replace_json_chunk(file, json) : file.assign(json.begin(), json.end());
    }
    requests.buffers_left = count_external_buffers(root);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    fail("it is not valid glTF: ", message.substr(message.find(' ') + 1));
  }

  tinygltf::TinyGLTF parser;
  parser.SetImageLoader(keep_encoded, nullptr);
  parser.SetFsCallbacks({
      .FileExists = [](const std::string&,
                       void* context) { return static_cast<FileRequests*>(context)->buffers_left > 0; },
      .ExpandFilePath = [](const std::string& path, void*) { return path; },
      .ReadWholeFile = read_requested,
      .user_data = &requests,
  });
  tinygltf::Model document;
  std::string error;
  std::string warning;
  const auto size = static_cast<unsigned>(file.size());
  const bool parsed = binary ? parser.LoadBinaryFromMemory(&document, &error, &warning, file.data(), size)
                             : parser.LoadASCIIFromString(&document, &error, &warning, as_text(file).data(), size, "");
  if (!parsed) fail("it is not valid glTF: ", error);
  return document;
}

const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name) {
  static const tinygltf::Value absent;
  const auto found = extensions.find(name);
  return found == extensions.end() ? absent : found->second;
}

const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key) {
  static const tinygltf::Value absent;
  return object.IsObject() ? object.Get(key) : absent;
}

double number(const tinygltf::Value& value, double fallback) {
  return value.IsNumber() ? value.GetNumberAsDouble() : fallback;
}

int integer(const tinygltf::Value& value, int fallback) { return value.IsInt() ? value.GetNumberAsInt() : fallback; }

}  // namespace penumbra::scene::gltf
