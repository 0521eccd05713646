// GL 3.3, section 2.11.4.
#include "glsl/packing.hpp"

#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

constexpr uint32_t kVec4Words = 4;

uint32_t aligned_words(uint32_t words, uint32_t alignment) { return (words + alignment - 1) / alignment * alignment; }

}  // namespace

Form form_of_member(const Type& whole, uint32_t member, Form form) {
  if (form == Form::kTight || !whole.is_block) return form;
  return whole.members[member].decorations.row_major ? Form::kRowMajor : Form::kColumnMajor;
}

uint32_t Packing::size(const Type& type, Form form) {
  if (form == Form::kTight) return type.scalars;
  if (type.is_array()) return type.length * stride(type, form);
  if (type.is_struct()) return padded_offsets(type, form).back();
  if (type.is_matrix()) return kVec4Words * (form == Form::kRowMajor ? type.value.rows : type.value.columns);
  return type.scalars;
}

uint32_t Packing::member_offset(const Type& type, uint32_t member, Form form) {
  return form == Form::kTight ? type.members[member].offset : padded_offsets(type, form)[member];
}

uint32_t Packing::stride(const Type& type, Form form) {
  if (form == Form::kTight) return indexed_type(type)->scalars;
  if (type.is_array()) return aligned_words(size(*type.element, form), kVec4Words);
  return type.is_matrix() && form == Form::kColumnMajor ? kVec4Words : 1;
}

void Packing::scalar_offsets(const Type& type, Form form, uint32_t first, std::vector<uint32_t>& offsets) {
  if (form == Form::kTight || type.is_scalar() || type.is_vector()) {
    for (uint32_t i = 0; i < type.scalars; ++i) offsets.push_back(first + i);
  } else if (type.is_struct()) {
    for (uint32_t i = 0; i < type.members.size(); ++i) {
      scalar_offsets(*type.members[i].type, form_of_member(type, i, form), first + member_offset(type, i, form),
                     offsets);
    }
  } else if (type.is_matrix() && form == Form::kRowMajor) {
    const uint32_t rows = type.value.rows;
    for (uint32_t i = 0; i < type.scalars; ++i) offsets.push_back(first + (i / rows) + (kVec4Words * (i % rows)));
  } else {
    const uint32_t step = stride(type, form);
    for (uint32_t i = 0; i < index_count(type); ++i)
      scalar_offsets(*indexed_type(type), form, first + (i * step), offsets);
  }
}

std::vector<NamedPart> Packing::named_parts(const Type& type, std::string name, Form form) {
  std::vector<NamedPart> parts;
  NamedPart whole{std::move(name), &type, 0, form};
  add_named_parts(whole, parts);
  return parts;
}

const std::vector<uint32_t>& Packing::padded_offsets(const Type& type, Form form) {
  std::vector<uint32_t>& offsets = structures_[{&type, form}];
  if (!offsets.empty()) return offsets;
  uint32_t end = 0;
  for (uint32_t i = 0; i < type.members.size(); ++i) {
    const Type& member = *type.members[i].type;
    offsets.push_back(aligned_words(end, member.is_basic() && member.scalars <= 2 ? member.scalars : kVec4Words));
    end = offsets.back() + size(member, form_of_member(type, i, form));
  }
  offsets.push_back(aligned_words(end, kVec4Words));
  return offsets;
}

// Each level extends the name in `whole`, and restores it.
void Packing::add_named_parts(NamedPart& whole, std::vector<NamedPart>& parts) {
  const Type& type = *whole.type;
  if (!type.without_array().is_struct()) {
    name_bytes_ += whole.name.size() + sizeof(NamedPart);
    if (name_bytes_ > kMaxInterfaceBytes) {
      fail_link("the list of uniforms and outputs exceeds the limit of ", kMaxInterfaceBytes, " bytes");
    }
    parts.push_back(whole);
    return;
  }
  const size_t name_length = whole.name.size();
  const uint32_t offset = whole.offset;
  const Form form = whole.form;
  for (uint32_t i = 0; i < (type.is_array() ? type.length : type.members.size()); ++i) {
    whole.name += type.is_array() ? concat("[", i, "]") : concat(name_length == 0 ? "" : ".", type.members[i].name);
    whole.type = type.is_array() ? type.element : type.members[i].type;
    whole.offset = offset + (type.is_array() ? i * stride(type, form) : member_offset(type, i, form));
    whole.form = form_of_member(type, i, form);
    add_named_parts(whole, parts);
    whole.name.resize(name_length);
  }
}

}  // namespace penumbra::glsl
