// The container of an FBX file, binary or text: a tree of named records.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace penumbra::scene::fbx {

// Its values are sorted by kind, each kind in the file's order.
struct Record {
  std::string_view name;
  std::vector<std::string> words;  // Strings and raw bytes.
  std::vector<double> numbers;     // With arrays spelled out.
  std::array<int64_t, 2> ids{};    // The first two numbers exactly, since ids have 64 bits.
  std::vector<Record> children;

  // What is absent is empty.
  [[nodiscard]] const Record& operator[](std::string_view child) const;
  [[nodiscard]] std::string_view word(size_t index = 0) const {
    return index < words.size() ? std::string_view(words[index]) : "";
  }
  explicit operator bool() const { return !name.empty(); }
};

bool is_binary(std::string_view file);

// Names point into the file. Throws Error if it is damaged.
Record parse_records(std::string_view file);

}  // namespace penumbra::scene::fbx
