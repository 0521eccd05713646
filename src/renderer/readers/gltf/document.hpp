// A glTF 2.0 file's JSON and the bytes that it describes. Buffers are read, and views decompressed, when first needed.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "readers/common/files.hpp"
#include "readers/gltf/json.hpp"

namespace penumbra::scene::gltf {

class Document {
 public:
  // Throws Error for another version of glTF, or a required extension that is not supported.
  Document(Bytes file, ModelFiles& files);

  [[nodiscard]] Value operator[](std::string_view key) const { return root()[key]; }
  [[nodiscard]] Value root() const { return Value(json_.get(), "the whole file"); }
  [[nodiscard]] ModelFiles& files() const { return files_; }

  // These stay valid as long as the document.
  std::string_view buffer_range(int buffer, size_t offset, size_t length);
  std::string_view view_bytes(int view);

  // Records the files that it names and that were not needed.
  void note_unread_files() const;

 private:
  std::string_view split_chunks();
  void check_version() const;
  std::string_view buffer_bytes(int buffer);

  Bytes file_;
  ModelFiles& files_;
  std::optional<std::string_view> binary_chunk_;
  std::shared_ptr<const nlohmann::json> json_;
  std::map<int, Bytes> buffers_;
  std::map<int, Bytes> decompressed_views_;
};

bool is_data_uri(std::string_view uri);
// Throws Error with the reason alone.
Bytes decode_data_uri(std::string_view uri);

}  // namespace penumbra::scene::gltf
