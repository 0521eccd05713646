// The GLB container, versions, buffers and their views.
#include "readers/gltf/document.hpp"

#include <algorithm>

#include "readers/common/binary.hpp"
#include "readers/common/text.hpp"
#include "readers/gltf/compression.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene::gltf {
namespace {

constexpr auto kSupportedExtensions = std::to_array<std::string_view>({
    kDraco,
    kMeshopt,
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "KHR_xmp_json_ld",
    "CESIUM_RTC",
});

}  // namespace

Document::Document(Bytes file, ModelFiles& files) : file_(std::move(file)), files_(files) {
  const bool binary = as_text(file_).starts_with("glTF");
  json_ = parse_json(binary ? split_chunks() : as_text(file_));
  if (!binary) file_ = Bytes();
  check_version();
  for (const Value& required : root()["extensionsRequired"].elements()) {
    if (std::ranges::count(kSupportedExtensions, required.word()) == 0) {
      fail("it requires the extension ", required.word(), ", which is not supported");
    }
  }
}

// Section 4.4. Returns the JSON.
std::string_view Document::split_chunks() {
  constexpr size_t kHeaderBytes = 12;
  constexpr size_t kChunkHeaderBytes = 8;
  std::string_view rest = as_text(file_);
  if (rest.size() < kHeaderBytes + kChunkHeaderBytes) fail("the file is truncated: it ends inside its header");
  const auto version = load_little_endian<uint32_t>(rest, 4);
  const auto length = load_little_endian<uint32_t>(rest, 8);
  if (version != 2) fail("it is glTF version ", version, "; only version 2 is supported");
  if (length > rest.size()) fail("the file is truncated: it has ", rest.size(), " of ", length, " bytes");
  rest.remove_prefix(kHeaderBytes);
  std::optional<std::string_view> json;
  while (rest.size() >= kChunkHeaderBytes && !binary_chunk_ && (!json || file_.size() - rest.size() < length)) {
    const size_t size = load_little_endian<uint32_t>(rest);
    if (size > rest.size() - kChunkHeaderBytes) fail("one of its chunks is longer than the file");
    const std::string_view chunk = rest.substr(kChunkHeaderBytes, size);
    if (!json) {
      json = chunk;
    } else if (rest.substr(4, 3) == "BIN") {
      binary_chunk_ = chunk;
    }
    rest.remove_prefix(kChunkHeaderBytes + size);
  }
  return *json;
}

// Section 3.2: a later minor version is read, unless the file says that it needs one.
void Document::check_version() const {
  const Value asset = root()["asset"];
  if (!asset) fail("it is not glTF: it has no 'asset'");
  const std::string version = unquoted(asset["version"].key());  // Early exporters wrote it as a number.
  if (version != "2" && !version.starts_with("2."))
    fail("it is glTF version ", in_quotes(version), "; only version 2 is supported");
  const std::string_view least = asset["minVersion"].word("2.0");
  if (!(parse_number(least).value_or(3) <= 2))
    fail("its minVersion is ", in_quotes(least), "; only glTF 2.0 is supported");
}

std::string_view Document::buffer_bytes(int buffer) {
  if (const auto known = buffers_.find(buffer); known != buffers_.end()) return as_text(known->second);
  const std::string_view uri = root()["buffers"].element(buffer)["uri"].word();
  if (uri.empty() && (buffer != 0 || !binary_chunk_)) fail("buffer ", buffer, " has no data");
  if (uri.empty()) return *binary_chunk_;
  const std::string name = is_data_uri(uri) ? "" : file_named_by(uri, files_);
  try {
    return as_text(
        buffers_.emplace(buffer, name.empty() ? decode_data_uri(uri) : files_.read_referenced(name)).first->second);
  } catch (const Error& error) {
    fail("cannot read its buffer ", name.empty() ? text(buffer) : text("'", name, "'"), ": ", error.what());
  }
}

std::string_view Document::buffer_range(int buffer, size_t offset, size_t length) {
  const std::string_view bytes = buffer_bytes(buffer);
  if (offset <= bytes.size() && length <= bytes.size() - offset) return bytes.substr(offset, length);
  const Value described = root()["buffers"].element(buffer);
  if (bytes.size() >= described["byteLength"].count()) fail("a view reaches past the end of buffer ", buffer);
  const std::string_view uri = described["uri"].word();
  fail("its buffer ", uri.empty() || is_data_uri(uri) ? text(buffer) : text("'", decode_percents(uri), "'"),
       " is truncated: it has ", bytes.size(), " of ", described["byteLength"].count(), " bytes");
}

// The buffer that a compressed view names is a fallback, which need not exist, and is never read.
std::string_view Document::view_bytes(int view) {
  const Value range = root()["bufferViews"].element(view);
  const Value meshopt = range.extension(kMeshopt);
  const Value stored = meshopt ? meshopt : range;
  const std::string_view bytes =
      buffer_range(stored["buffer"].index(), stored["byteOffset"].count(), stored["byteLength"].count());
  if (!meshopt) return bytes;
  if (!decompressed_views_.contains(view)) decompressed_views_.emplace(view, decode_meshopt(bytes, meshopt));
  return as_text(decompressed_views_[view]);
}

void Document::note_unread_files() const {
  for (const char* kind : {"buffers", "images"}) {
    for (const Value& item : root()[kind].elements()) {
      if (!is_data_uri(item["uri"].word())) files_.note_unread(decode_percents(item["uri"].word()));
    }
  }
}

bool is_data_uri(std::string_view uri) { return equals_ignoring_case(uri.substr(0, 5), "data:"); }

Bytes decode_data_uri(std::string_view uri) {
  const size_t comma = uri.find(',');
  if (comma == std::string_view::npos) fail("its data URI has no data");
  std::string_view data = uri.substr(comma + 1);
  std::string unescaped;
  if (data.find('%') != std::string_view::npos) data = unescaped = decode_percents(data);
  return uri.substr(0, comma).ends_with(";base64") ? decode_base64(data) : Bytes(data.begin(), data.end());
}

}  // namespace penumbra::scene::gltf
