// Where the parts of a value lie in storage, counted in 32-bit words.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "glsl/type.hpp"

namespace penumbra::glsl {

// The rules that place a value. Blocks follow GL 4.6, section 7.6.2.2, and nothing else is padded.
struct Form {
  enum class Rule : uint8_t { kTight, kStd140, kStd430 };

  Rule rule = Rule::kTight;
  bool row_major = false;
  uint16_t matrix_stride = 0;  // 0 if the rule decides it.

  [[nodiscard]] bool is_tight() const { return rule == Rule::kTight; }
  auto operator<=>(const Form&) const = default;
};

Form form_of_member(const Type& whole, uint32_t member, Form form);

// A part that the API can name: a basic or opaque type, or an array of one.
struct NamedPart {
  std::string name;
  const Type* type = nullptr;
  uint32_t offset = 0;
  Form form;
};

inline constexpr uint32_t kBytesPerWord = 4;

class Packing {
 public:
  // Sizes and offsets stop at kMostCountedWords. An array with no size counts as one element.
  uint32_t size(const Type& type, Form form);
  uint32_t alignment(const Type& type, Form form);
  uint32_t member_offset(const Type& type, uint32_t member, Form form);
  // Between the elements of an array, the columns of a matrix or the components of a vector.
  uint32_t stride(const Type& type, Form form);
  // Between the columns of a matrix, or its rows if it is row-major.
  static uint32_t matrix_stride(const Type& matrix, Form form);
  // Appends where each word of a value at `first` lies.
  void word_offsets(const Type& type, Form form, uint32_t first, std::vector<uint32_t>& offsets);

  // The members of a structure with an empty name get no prefix.
  std::vector<NamedPart> named_parts(const Type& type, std::string name, Form form, uint32_t offset = 0);

 private:
  struct Structure {
    std::vector<uint32_t> offsets;
    uint32_t size = 0;
    uint32_t alignment = 1;
  };

  const Structure& structure(const Type& type, Form form);
  void add_named_parts(NamedPart& whole, std::vector<NamedPart>& parts);

  std::map<std::pair<const Type*, Form>, Structure> structures_;
  size_t name_bytes_ = 0;
};

}  // namespace penumbra::glsl
