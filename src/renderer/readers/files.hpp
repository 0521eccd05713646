// The one way that readers get at files.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "scene/file_finder.hpp"
#include "scene/source_file.hpp"

namespace penumbra::scene {

using Bytes = std::vector<uint8_t>;

inline std::string_view as_text(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Reads regular files only, never a URL, device or pipe, and only those that FileFinder allows. It records each file
// that it is asked for, so that batches notice changes and no output replaces one. A reader opens nothing by itself.
class ModelFiles {
 public:
  ModelFiles(std::string model_path, const std::string& confine, bool digests);

  [[nodiscard]] const std::string& model_path() const { return model_path_; }
  [[nodiscard]] const std::vector<SourceFile>& record() const { return record_; }

  // Both throw Error with the reason alone, for the caller to name the file. Where the model can be drawn without the
  // file, the caller adds it to Model::missing instead.
  Bytes read_model();
  Bytes read_referenced(const std::string& name);

  // For a file that the model names but that is not read, such as a kind of map that is not drawn.
  void note_unread(const std::string& name);

 private:
  SourceFile& entry_for(const std::string& name, const FoundFile& found);
  void check_unambiguous(const std::string& name, const FoundFile& found);
  Bytes read(const FoundFile& found, SourceFile& entry);

  std::string model_path_;
  bool digests_;
  FolderListings listings_;
  FileFinder finder_;
  std::vector<SourceFile> record_;
  std::map<std::string, size_t> entry_by_name_;
  std::map<std::string, std::string> first_name_by_real_path_;
  std::set<std::string> real_paths_read_;
};

}  // namespace penumbra::scene
