// Which files a model may read, and which of them a name in it means. docs/rendering.md has the rules.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace penumbra::scene {

// Finds names whatever their case. It lists each folder once, so share one among the models of a folder.
class FolderListings {
 public:
  // The entry of that name, or failing that the first that differs from it only in case; else the name itself.
  std::string match(const std::string& folder, const std::string& name);

 private:
  std::map<std::string, std::map<std::string, std::string>> entries_by_lower_case_;
};

struct FoundFile {
  std::string path;          // Absolute: where it was found, or else where the name points.
  std::string real_path;     // With links resolved. Empty unless the file exists and may be read.
  std::string problem;       // Why not, in words.
  bool is_stand_in = false;  // Found by its bare name, away from where the name points.
};

class FileFinder {
 public:
  // `confine` is the one folder that may be read. If it is empty, the model's own folder may be, and the `textures`
  // and `materials` folders beside that; for a URDF, also `meshes` beside it, and its package. Throws Error if
  // `confine` does not exist.
  FileFinder(const std::string& model_path, const std::string& confine, FolderListings& listings);

  [[nodiscard]] FoundFile find_model() const;
  // `name` is as the model spells it: relative to the model, perhaps with backslashes, in the wrong case, or a path on
  // its author's machine. The answer is the same whether or not a file exists outside, so an upload cannot learn that.
  // A name in another file, such as a material library, is first looked for from `named_in`: that file's folder,
  // relative to the model's.
  [[nodiscard]] FoundFile find(std::string name, const std::string& named_in = {}) const;
  // For `named_in`.
  [[nodiscard]] std::string relative_folder_of(const FoundFile& file) const;

  // The folders that may be read, each with a slash at its end.
  [[nodiscard]] const std::vector<std::string>& roots() const { return roots_; }

 private:
  [[nodiscard]] bool allows(const std::string& real) const;
  [[nodiscard]] FoundFile look_at(const std::string& path) const;
  [[nodiscard]] std::string resolve(const std::string& folder, const std::string& name) const;
  [[nodiscard]] FoundFile find_in_package(const std::string& package, const std::string& name) const;

  std::string model_path_;
  std::vector<std::string> model_folders_;  // Two if the model is a link into another folder.
  std::string package_folder_;              // Of a URDF: the nearest folder at or above it with a package.xml.
  std::vector<std::string> roots_;
  FolderListings& listings_;
};

// Whether a name stays below the model's folder, and so is no path from its author's machine.
bool is_plain_relative(std::string name);

}  // namespace penumbra::scene
