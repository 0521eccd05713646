// The container of a PLY file: a header that describes elements, and then their records as text or binary.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "readers/common/text.hpp"

namespace penumbra::scene::ply {

enum class Type : uint8_t { kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kInt64, kUint64, kFloat, kDouble };

struct Property {
  std::string name;  // In lower case.
  Type type = Type::kFloat;
  std::optional<Type> count_type;  // For a list.
};

struct Element {
  std::string name;  // In lower case.
  size_t count = 0;
  std::vector<Property> properties;

  // The place of the property that has the first of these names; -1 if none has any.
  [[nodiscard]] int find(std::initializer_list<std::string_view> names, bool is_list = false) const;
};

// Each has an entry for each property, which is a number or a list.
struct Record {
  std::vector<double> numbers;
  std::vector<std::vector<double>> lists;
};

// Throws Error for whatever is malformed or cut short.
class File {
 public:
  explicit File(std::string_view bytes);

  // No element has more records than the rest of the file could hold.
  [[nodiscard]] const std::vector<Element>& elements() const { return elements_; }
  [[nodiscard]] const std::vector<std::string>& texture_names() const { return texture_names_; }
  // Whether a line has had more numbers than its element describes.
  [[nodiscard]] bool has_surplus() const { return has_surplus_; }

  // Records must be read in the file's order, and all of them.
  void read(const Element& element, Record& record);

 private:
  enum class Encoding : uint8_t { kUnknown, kText, kLittleEndian, kBigEndian };

  void read_header_line(const std::string& keyword);
  Type type_named(std::string_view name) const;
  void check_counts() const;
  double next(Type type);
  template <class T>
  double next_binary();

  Scanner scanner_;
  std::string_view binary_;  // What is left of it.
  int lines_in_record_ = 0;
  bool has_surplus_ = false;
  Encoding encoding_ = Encoding::kUnknown;
  std::vector<Element> elements_;
  std::vector<std::string> texture_names_;
};

}  // namespace penumbra::scene::ply
