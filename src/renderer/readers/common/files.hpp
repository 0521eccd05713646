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
  // While it lives, the file of that name is the current one, and names are looked for beside it first.
  class Within {
   public:
    Within(ModelFiles& files, const std::string& name);
    Within(const Within&) = delete;
    Within& operator=(const Within&) = delete;
    ~Within();

   private:
    ModelFiles& files_;
    std::string outer_path_;
    std::string outer_folder_;
  };

  ModelFiles(std::string model_path, const std::string& confine, bool digests);

  [[nodiscard]] const std::string& current_path() const { return current_path_; }
  [[nodiscard]] const std::vector<SourceFile>& record() const { return record_; }

  // Both throw Error with the reason alone, for the caller to name the file. Where the model can be drawn without the
  // file, the caller adds it to Model::missing instead.
  Bytes read_model();
  Bytes read_referenced(const std::string& name);

  // For a name that can be understood in several ways. It counts as looked for.
  bool can_read(const std::string& name);

  // For a file that the model names but that is not read, such as a kind of map that is not drawn.
  void note_unread(const std::string& name);

 private:
  // One way in which the model names a file.
  struct Spelling {
    std::string name;
    bool is_stand_in;
  };

  SourceFile& entry_for(const std::string& name, const FoundFile& found);
  void check_unambiguous(const std::string& name, const FoundFile& found);
  Bytes read(const FoundFile& found, SourceFile& entry);

  std::string current_path_;
  std::string named_in_;  // The current file's folder, as FileFinder takes it.
  bool digests_;
  FolderListings listings_;
  FileFinder finder_;
  std::vector<SourceFile> record_;
  std::map<std::pair<std::string, std::string>, size_t> entry_by_name_;
  std::map<std::string, std::map<std::string, Spelling>> spellings_;  // By real path, then by the folder that is named.
  std::set<std::string> real_paths_read_;
};

// The name of the file that a URI means. Many exporters do not escape their percent signs.
std::string file_named_by(std::string_view uri, ModelFiles& files);

}  // namespace penumbra::scene
