// A table from words to what they mean, hashed while the driver is compiled.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace penumbra::glsl {

// Open addressing. Choose `kBuckets` so that more than half stay empty.
template <typename Meaning, size_t kBuckets>
class WordTable {
 public:
  // The first meaning of a word is kept.
  constexpr void add(std::string_view word, const Meaning* meaning) {
    Entry& entry = entries_[bucket_of(word)];
    if (entry.meaning == nullptr) entry = {word, meaning};
  }

  // Null for a word that was not added.
  [[nodiscard]] constexpr const Meaning* find(std::string_view word) const { return entries_[bucket_of(word)].meaning; }

 private:
  struct Entry {
    std::string_view word;
    const Meaning* meaning = nullptr;
  };

  [[nodiscard]] constexpr size_t bucket_of(std::string_view word) const {
    size_t hash = 0;
    for (const char c : word) hash = hash * 37 + static_cast<unsigned char>(c);
    size_t bucket = hash % kBuckets;
    while (entries_[bucket].meaning != nullptr && entries_[bucket].word != word) bucket = (bucket + 1) % kBuckets;
    return bucket;
  }

  std::array<Entry, kBuckets> entries_{};
};

// Calls visit(word) for each of the words that single spaces separate.
template <typename Visit>
constexpr void for_each_word(std::string_view words, const Visit& visit) {
  for (size_t start = 0; start < words.size();) {
    const std::string_view word = words.substr(start, words.find(' ', start) - start);
    visit(word);
    start += word.size() + 1;
  }
}

}  // namespace penumbra::glsl
