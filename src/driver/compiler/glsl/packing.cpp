// GL 4.6, section 7.6.2.2, and GLSL 4.60, section 4.4.5.
#include "glsl/packing.hpp"

#include <algorithm>

#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

constexpr uint32_t kVec4Words = 4;

uint32_t aligned_words(uint64_t words, uint32_t alignment) {
  return static_cast<uint32_t>(std::min<uint64_t>((words + alignment - 1) / alignment * alignment, kMostCountedWords));
}

uint32_t vector_alignment(ValueType type, uint32_t components) {
  return (components == 3 ? 4 : components) * type.component_words();
}

// Of an array or a structure, from that of what it holds.
uint32_t aggregate_alignment(uint32_t inner, Form form) {
  return form.rule == Form::Rule::kStd140 ? std::max(inner, kVec4Words) : inner;
}

uint32_t matrix_alignment(ValueType type, Form form) {
  return aggregate_alignment(vector_alignment(type, form.row_major ? type.columns : type.rows), form);
}

}  // namespace

// A structure takes its order of matrices from the block's member that holds it, unless SPIR-V has laid it out.
Form form_of_member(const Type& whole, uint32_t member, Form form) {
  if (form.is_tight()) return form;
  const Member& part = whole.members[member];
  if (!whole.is_block && part.placement.offset < 0) return form;
  return {form.rule, part.decorations.row_major,
          static_cast<uint16_t>(std::max(part.placement.matrix_stride, 0) / kBytesPerWord)};
}

uint32_t Packing::size(const Type& type, Form form) {
  if (form.is_tight()) return type.words;
  if (type.is_array()) return aligned_words(uint64_t{std::max(type.length, 1U)} * stride(type, form), 1);
  if (type.is_struct()) return structure(type, form).size;
  if (type.is_matrix()) return matrix_stride(type, form) * (form.row_major ? type.value.rows : type.value.columns);
  return type.words;
}

uint32_t Packing::alignment(const Type& type, Form form) {
  if (type.is_array()) return aggregate_alignment(alignment(type.without_array(), form), form);
  if (type.is_struct()) return structure(type, form).alignment;
  return type.is_matrix() ? matrix_alignment(type.value, form) : vector_alignment(type.value, type.value.rows);
}

uint32_t Packing::member_offset(const Type& type, uint32_t member, Form form) {
  return form.is_tight() ? type.members[member].offset : structure(type, form).offsets[member];
}

uint32_t Packing::stride(const Type& type, Form form) {
  if (form.is_tight()) return indexed_type(type)->words;
  if (type.stride_bytes != 0) return type.stride_bytes / kBytesPerWord;
  if (type.is_array()) return aligned_words(size(*type.element, form), alignment(type, form));
  return type.is_matrix() && !form.row_major ? matrix_stride(type, form) : type.value.component_words();
}

uint32_t Packing::matrix_stride(const Type& matrix, Form form) {
  return form.matrix_stride != 0 ? form.matrix_stride : matrix_alignment(matrix.value, form);
}

void Packing::word_offsets(const Type& type, Form form, uint32_t first, std::vector<uint32_t>& offsets) {
  if (form.is_tight() || type.is_scalar() || type.is_vector()) {
    for (uint32_t i = 0; i < type.words; ++i) offsets.push_back(first + i);
  } else if (type.is_struct()) {
    for (uint32_t i = 0; i < type.members.size(); ++i) {
      word_offsets(*type.members[i].type, form_of_member(type, i, form), first + member_offset(type, i, form), offsets);
    }
  } else if (type.is_matrix() && form.row_major) {
    const uint32_t width = type.value.component_words();
    for (uint32_t i = 0; i < type.words; ++i) {
      const uint32_t column = i / width / type.value.rows;
      const uint32_t row = i / width % type.value.rows;
      offsets.push_back(first + (row * matrix_stride(type, form)) + (column * width) + (i % width));
    }
  } else {
    const uint32_t step = stride(type, form);
    for (uint32_t i = 0; i < index_count(type); ++i)
      word_offsets(*indexed_type(type), form, first + (i * step), offsets);
  }
}

std::vector<NamedPart> Packing::named_parts(const Type& type, std::string name, Form form, uint32_t offset) {
  std::vector<NamedPart> parts;
  NamedPart whole{std::move(name), &type, offset, form};
  add_named_parts(whole, parts);
  return parts;
}

const Packing::Structure& Packing::structure(const Type& type, Form form) {
  Structure& laid_out = structures_[{&type, form}];
  if (!laid_out.offsets.empty()) return laid_out;
  uint32_t next = 0;
  uint32_t end = 0;
  for (uint32_t i = 0; i < type.members.size(); ++i) {
    const Member& member = type.members[i];
    const Form inner = form_of_member(type, i, form);
    const uint32_t natural = alignment(*member.type, inner);
    const Placement& given = member.placement;
    const uint32_t start = given.offset >= 0 ? given.offset / kBytesPerWord : aligned_words(next, natural);
    laid_out.offsets.push_back(aligned_words(start, std::max<int>(given.align / int{kBytesPerWord}, 1)));
    laid_out.alignment = std::max(laid_out.alignment, aggregate_alignment(natural, form));
    next = aligned_words(laid_out.offsets.back() + size(*member.type, inner), 1);
    end = std::max(end, next);
  }
  laid_out.size = aligned_words(end, laid_out.alignment);
  return laid_out;
}

// Each level extends the name in `whole`, and restores it.
void Packing::add_named_parts(NamedPart& whole, std::vector<NamedPart>& parts) {
  const Type& type = *whole.type;
  if (!type.is_struct() && !(type.is_array() && (type.element->is_array() || type.element->is_struct()))) {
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
    whole.form = type.is_array() ? form : form_of_member(type, i, form);
    add_named_parts(whole, parts);
    whole.name.resize(name_length);
  }
}

}  // namespace penumbra::glsl
