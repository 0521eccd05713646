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

// Uniform blocks follow std140 (GL 3.3, section 2.11.4), with either order of matrices. Nothing else is padded.
enum class Form : uint8_t { kTight, kColumnMajor, kRowMajor };

Form form_of_member(const Type& whole, uint32_t member, Form form);

// A part that the API can name: a basic type, a sampler, or an array of either.
struct NamedPart {
  std::string name;
  const Type* type = nullptr;
  uint32_t offset = 0;
  Form form = Form::kTight;
};

class Packing {
 public:
  uint32_t size(const Type& type, Form form);
  uint32_t member_offset(const Type& type, uint32_t member, Form form);
  // Between the elements of an array, the columns of a matrix or the components of a vector.
  uint32_t stride(const Type& type, Form form);
  // Appends where each scalar of a value at `first` lies.
  void scalar_offsets(const Type& type, Form form, uint32_t first, std::vector<uint32_t>& offsets);

  // The members of a structure with an empty name get no prefix.
  std::vector<NamedPart> named_parts(const Type& type, std::string name, Form form);

 private:
  // One for each member, and then the size.
  const std::vector<uint32_t>& padded_offsets(const Type& type, Form form);
  void add_named_parts(NamedPart& whole, std::vector<NamedPart>& parts);

  std::map<std::pair<const Type*, Form>, std::vector<uint32_t>> structures_;
  size_t name_bytes_ = 0;
};

}  // namespace penumbra::glsl
