// ZIP archives in memory, through libzip. Nothing is ever unpacked to the disk.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "readers/common/files.hpp"

struct zip;

namespace penumbra::scene {

class Archive {
 public:
  static bool is_one(const Bytes& file) { return as_text(file).starts_with("PK"); }

  // Throws Error if it is damaged.
  explicit Archive(Bytes file);

  // A name is matched whatever its case, its kind of slash and its percent signs, and may begin with a slash.
  [[nodiscard]] bool contains(const std::string& name) const;
  // Throws Error with the reason alone if it is absent, encrypted or damaged.
  [[nodiscard]] Bytes read(const std::string& name) const;
  // The name of the entry with that extension that lies in the fewest folders; empty if there is none.
  [[nodiscard]] std::string find_by_extension(std::string_view extension) const;

 private:
  Bytes file_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  std::map<std::string, uint64_t> index_by_name_;
};

}  // namespace penumbra::scene
