// The one way that readers get at files.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace penumbra::scene {

using Bytes = std::vector<uint8_t>;

inline std::string_view as_text(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Reads regular files only, never a URL, device or pipe, and with `confine` only those inside that folder.
class ModelFiles {
 public:
  ModelFiles(std::string model_path, const std::string& confine);

  [[nodiscard]] const std::string& model_path() const { return model_path_; }
  [[nodiscard]] const std::vector<std::string>& paths_read() const { return paths_read_; }

  // Both throw Error with the reason alone, for the caller to name the file.
  Bytes read_model();
  // `name` is as the model spells it: relative to the model, perhaps with backslashes, in the wrong case, or a
  // path on its author's machine, in which case the file is looked for beside the model.
  Bytes read_referenced(std::string name);

 private:
  Bytes read(const std::string& path);
  [[nodiscard]] bool is_allowed(const std::string& real) const;

  std::string model_path_;
  std::string confine_;  // Real, with a slash at the end; or empty.
  std::vector<std::string> paths_read_;
};

}  // namespace penumbra::scene
