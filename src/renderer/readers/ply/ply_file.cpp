// Every number is read as a double, which holds all of PLY's own types exactly.
#include "readers/ply/ply_file.hpp"

#include <map>

#include "readers/common/binary.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene::ply {
namespace {

constexpr const char* kTruncated = "the file is truncated: it has less data than its header says";

}  // namespace

int Element::find(std::initializer_list<std::string_view> names, bool is_list) const {
  for (const std::string_view wanted : names) {
    for (size_t i = 0; i < properties.size(); ++i) {
      if (properties[i].name == wanted && properties[i].count_type.has_value() == is_list) return static_cast<int>(i);
    }
  }
  return -1;
}

File::File(std::string_view bytes) : scanner_(bytes) {
  if (lower_case(scanner_.word_on_any_line()) != "ply") fail("it is not a PLY file");
  const bool lines_end_in_cr = scanner_.rest().starts_with('\r') && !scanner_.rest().starts_with("\r\n");
  for (std::string keyword; (keyword = lower_case(scanner_.word_on_any_line())) != "end_header"; scanner_.next_line()) {
    if (keyword.empty()) fail("the file is truncated: it has no 'end_header'");
    read_header_line(keyword);
  }
  if (encoding_ == Encoding::kUnknown)
    fail("its header names no format of ascii, binary_little_endian or binary_big_endian");
  // Binary data may itself begin with a line feed.
  scanner_.rest_of_line();
  binary_ = scanner_.rest();
  binary_.remove_prefix(binary_.starts_with("\r\n") && !lines_end_in_cr ? 2 : binary_.empty() ? 0 : 1);
  check_counts();
}

void File::read_header_line(const std::string& keyword) {
  if (keyword == "format") {
    const std::string name = lower_case(scanner_.word());
    if (name == "ascii") encoding_ = Encoding::kText;
    if (name == "binary_little_endian") encoding_ = Encoding::kLittleEndian;
    if (name == "binary_big_endian") encoding_ = Encoding::kBigEndian;
  } else if (keyword == "comment") {
    if (lower_case(scanner_.word()) == "texturefile") texture_names_.emplace_back(scanner_.rest_of_line());
  } else if (keyword == "element") {
    elements_.push_back({lower_case(scanner_.word())});
    const int64_t count = scanner_.integer(scanner_.word());
    if (count < 0) scanner_.fail_here("a count is negative");
    elements_.back().count = count;
  } else if (keyword == "property") {
    if (elements_.empty()) scanner_.fail_here("a property comes before any element");
    Property& property = elements_.back().properties.emplace_back();
    std::string_view word = scanner_.word();
    if (lower_case(word) == "list") {
      property.count_type = type_named(scanner_.word());
      word = scanner_.word();
    }
    property.type = type_named(word);
    property.name = lower_case(scanner_.word());
  }
}

Type File::type_named(std::string_view name) const {
  using enum Type;
  static const std::map<std::string, Type> types{
      {"char", kInt8},     {"int8", kInt8},     {"uchar", kUint8},   {"uint8", kUint8},   {"short", kInt16},
      {"int16", kInt16},   {"ushort", kUint16}, {"uint16", kUint16}, {"int", kInt32},     {"int32", kInt32},
      {"uint", kUint32},   {"uint32", kUint32}, {"int64", kInt64},   {"uint64", kUint64}, {"float", kFloat},
      {"float32", kFloat}, {"double", kDouble}, {"float64", kDouble}};
  const auto found = types.find(lower_case(name));
  if (found == types.end()) scanner_.fail_here(in_quotes(name), " is not a type of PLY");
  return found->second;
}

void File::check_counts() const {
  for (const Element& element : elements_) {
    if (!element.properties.empty() && element.count > binary_.size() / element.properties.size()) fail(kTruncated);
  }
}

template <class T>
double File::next_binary() {
  if (binary_.size() < sizeof(T)) fail(kTruncated);
  const T value = encoding_ == Encoding::kBigEndian ? load_big_endian<T>(binary_) : load_little_endian<T>(binary_);
  binary_.remove_prefix(sizeof(T));
  return static_cast<double>(value);
}

inline double File::next(Type type) {
  if (encoding_ == Encoding::kText) {
    const std::string_view word = scanner_.word();
    lines_in_record_ += word.empty() ? 1 : 0;
    return scanner_.number(word.empty() ? scanner_.word_on_any_line() : word);
  }
  switch (type) {
    case Type::kInt8:
      return next_binary<int8_t>();
    case Type::kUint8:
      return next_binary<uint8_t>();
    case Type::kInt16:
      return next_binary<int16_t>();
    case Type::kUint16:
      return next_binary<uint16_t>();
    case Type::kInt32:
      return next_binary<int32_t>();
    case Type::kUint32:
      return next_binary<uint32_t>();
    case Type::kInt64:
      return next_binary<int64_t>();
    case Type::kUint64:
      return next_binary<uint64_t>();
    case Type::kFloat:
      return next_binary<float>();
    case Type::kDouble:
      break;
  }
  return next_binary<double>();
}

void File::read(const Element& element, Record& record) {
  lines_in_record_ = 0;
  record.numbers.resize(element.properties.size());
  record.lists.resize(element.properties.size());
  for (size_t i = 0; i < element.properties.size(); ++i) {
    const Property& property = element.properties[i];
    if (!property.count_type) {
      record.numbers[i] = next(property.type);
      continue;
    }
    // A line may leave out its last list.
    if (encoding_ == Encoding::kText && i > 0 && i + 1 == element.properties.size() &&
        Scanner(scanner_).word().empty() && !scanner_.at_end()) {
      record.lists[i].clear();
      continue;
    }
    const uint32_t count = to_index(next(*property.count_type));
    if (count > binary_.size()) fail("it is truncated or damaged: a list is longer than the rest of the file");
    record.lists[i].resize(count);
    for (double& value : record.lists[i]) value = next(property.type);
  }
  // A record of text ends with a line, so that one of the wrong length does not shift every number after it.
  if (encoding_ != Encoding::kText || scanner_.rest_of_line().empty()) return;
  if (lines_in_record_ > 1)
    scanner_.fail_here("a record of ", in_quotes(element.name), " has fewer numbers than the header says");
  has_surplus_ = true;
}

}  // namespace penumbra::scene::ply
