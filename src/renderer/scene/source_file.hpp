// The record of a file that a model read, looked for or only names.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "scene/error.hpp"

struct stat;

namespace penumbra::scene {

// While a file's stamp stays the same, so do its contents.
struct FileStamp {
  int64_t bytes = -1;    // -1 if there is no file.
  int64_t modified = 0;  // Nanoseconds since 1970.
  int64_t changed = 0;   // Of its status. Unlike `modified`, no program can set it back.

  [[nodiscard]] bool exists() const { return bytes >= 0; }
  bool operator==(const FileStamp&) const = default;
};

FileStamp stamp_of(const struct stat& status);
FileStamp stamp_of(const std::string& path);

// XXH3, 64 bits.
uint64_t digest_of(std::string_view bytes);
uint64_t digest_of_file(const std::string& path);  // 0 if it cannot be read.

struct SourceFile {
  std::string name;      // As the model spells it. Empty for the model's own file.
  std::string path;      // Absolute: where it was found, or else where the name points.
  bool needed = true;    // False if the model only names it, as for a kind of map that is not drawn.
  FileStamp stamp;       // That of no file if it was not found, or lies outside what may be read.
  uint64_t digest = 0;   // Of what was read, if LoadOptions::digests asked for it.
  std::string named_in;  // The folder of the file that names it, relative to the model's. Empty if that is the same.
};

std::vector<std::string> paths_of(const std::vector<SourceFile>& files);

// The paths of files that no output may replace.
using InputPaths = std::shared_ptr<const std::vector<std::string>>;

// A model that cannot be loaded, and the files that it had asked for by then.
class LoadError : public Error {
 public:
  LoadError(const std::string& message, std::vector<SourceFile> files)
      : Error(message), source_files(std::move(files)) {}

  std::vector<SourceFile> source_files;
};

}  // namespace penumbra::scene
