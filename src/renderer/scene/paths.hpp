// File names, and where Penumbra's own files are.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace penumbra::scene {

// Of ASCII letters alone.
std::string lower_case(std::string_view letters);

bool equals_ignoring_case(std::string_view one, std::string_view other);

// Without the blanks and line ends around it.
std::string_view trimmed(std::string_view letters);

// In lower case and without the dot; empty if there is none.
std::string extension_of(std::string_view path);

// "." for a bare name.
std::string folder_of(std::string_view path);

// Without its folders and its extension.
std::string stem_of(std::string_view path);

// With every link resolved; empty if the file does not exist.
std::string real_path(const std::string& path);

// With the links among its folders resolved. A link to a file keeps its own name, which has the format's ending.
std::string absolute_path(const std::string& path);

// The full path of a file that ships with Penumbra. It is looked for beside the program or library that holds this
// code, and then in the private library folder of its installation. Throws Error if it is in neither.
std::string find_runtime_file(std::string_view name);

// An open file that closes itself.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  [[nodiscard]] int get() const { return number_; }
  void reset(int number = -1);

  // Both resume after a signal or a partial transfer, and return false at an error or an early end.
  [[nodiscard]] bool read(void* bytes, size_t size) const;
  [[nodiscard]] bool write(const void* bytes, size_t size) const;
  // Waits until what was written is on the disk, on file systems that can say.
  [[nodiscard]] bool sync() const;

 private:
  int number_;
};

// A regular file's bytes, each read when it is first looked at.
class MappedFile {
 public:
  explicit MappedFile(const std::string& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  // Nothing if it is absent, not a regular file, or cannot be read.
  [[nodiscard]] const std::optional<std::string_view>& bytes() const { return bytes_; }

 private:
  std::optional<std::string_view> bytes_;
};

}  // namespace penumbra::scene
