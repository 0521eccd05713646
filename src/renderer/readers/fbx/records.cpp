// Autodesk publishes no specification. The binary layout is the one that Blender's developers have described.
#include "readers/fbx/records.hpp"

#include <zlib.h>

#include <utility>

#include "readers/common/binary.hpp"
#include "readers/common/text.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene::fbx {
namespace {

constexpr std::string_view kSignature = "Kaydara FBX Binary";

void check_nesting(size_t depth) {
  if (depth > kMaxNesting) fail("its records nest deeper than the limit of ", kMaxNesting);
}

void add_integer(Record& record, int64_t value) {
  if (record.numbers.size() < record.ids.size()) record.ids[record.numbers.size()] = value;
  record.numbers.push_back(static_cast<double>(value));
}

class BinaryParser {
 public:
  explicit BinaryParser(std::string_view file) : file_(file) {}

  Record run() {
    constexpr uint32_t kFirstWideVersion = 7500;
    take(22);
    is_big_endian_ = next<uint8_t>() != 0;
    has_wide_offsets_ = next<uint32_t>() >= kFirstWideVersion;
    Record root;
    read_children(root, SIZE_MAX, 1);
    return root;
  }

 private:
  std::string_view take(size_t size) {
    if (size > file_.size() - at_) fail("the file is truncated or damaged: a record reaches past its end");
    return file_.substr(std::exchange(at_, at_ + size), size);
  }

  template <class T>
  [[nodiscard]] T load(std::string_view bytes, size_t offset = 0) const {
    return is_big_endian_ ? load_big_endian<T>(bytes, offset) : load_little_endian<T>(bytes, offset);
  }
  template <class T>
  T next() {
    return load<T>(take(sizeof(T)));
  }
  uint64_t next_offset() { return has_wide_offsets_ ? next<uint64_t>() : next<uint32_t>(); }

  // A list ends with a record of zeros, or with its parent.
  void read_children(Record& parent, size_t parent_end, size_t depth) {
    check_nesting(depth);
    while (at_ < parent_end) {
      const uint64_t end = next_offset();
      const uint64_t values = next_offset();
      next_offset();
      const std::string_view name = take(next<uint8_t>());
      if (end == 0) return;
      Record& record = parent.children.emplace_back(Record{name});
      for (uint64_t i = 0; i < values; ++i) read_value(record);
      if (end < at_ || end > parent_end) fail("it is damaged at byte ", at_);
      read_children(record, end, depth + 1);
      if (end < at_) fail("it is damaged at byte ", at_);
      take(end - at_);
    }
  }

  void read_value(Record& record) {
    switch (next<char>()) {
      case 'B':
      case 'C':
      case 'Z':
        return add_integer(record, next<uint8_t>());
      case 'Y':
        return add_integer(record, next<int16_t>());
      case 'I':
        return add_integer(record, next<int32_t>());
      case 'L':
        return add_integer(record, next<int64_t>());
      case 'F':
        return record.numbers.push_back(next<float>());
      case 'D':
        return record.numbers.push_back(next<double>());
      case 'S':
      case 'R':
        return record.words.push_back(std::string(take(next<uint32_t>())));
      case 'b':
      case 'c':
        return read_array<uint8_t>(record);
      case 'i':
        return read_array<int32_t>(record);
      case 'l':
        return read_array<int64_t>(record);
      case 'f':
        return read_array<float>(record);
      case 'd':
        return read_array<double>(record);
      default:
        fail("it is damaged at byte ", at_ - 1);
    }
  }

  template <class T>
  void read_array(Record& record) {
    constexpr size_t kBestRatio = 1032;  // Of deflate.
    const size_t size = next<uint32_t>() * sizeof(T);
    const bool is_deflated = next<uint32_t>() != 0;
    std::string_view bytes = take(next<uint32_t>());
    std::string inflated;
    if (is_deflated && size > 0 && size / kBestRatio <= bytes.size()) {
      inflated.resize(size);
      uLongf length = size;
      const int status = uncompress(reinterpret_cast<Bytef*>(inflated.data()), &length,
                                    reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
      bytes = std::string_view(inflated).substr(0, status == Z_OK ? length : 0);
    }
    if (bytes.size() < size) fail("its array before byte ", at_, " is damaged");
    if (record.numbers.empty()) record.numbers.reserve(size / sizeof(T));
    for (size_t offset = 0; offset < size; offset += sizeof(T))
      record.numbers.push_back(static_cast<double>(load<T>(bytes, offset)));
  }

  std::string_view file_;
  size_t at_ = 0;
  bool is_big_endian_ = false;
  bool has_wide_offsets_ = false;
};

// `Name: value, value { children }`, where an array is `*3 { a: 1,2,3 }` and a comment begins with a semicolon.
class TextParser {
 public:
  explicit TextParser(std::string_view file) : file_(file), rest_(Scanner(file).rest()) {}

  Record run() {
    Record root;
    read_children(root, 1);
    return root;
  }

 private:
  [[noreturn]] void fail_here(std::string_view cause) const {
    fail("line ", line_number_at(file_, file_.size() - rest_.size()), ": ", cause);
  }

  // Passes over blanks, commas and comments. 0 at the end.
  char peek() {
    while (!rest_.empty() && (static_cast<uint8_t>(rest_[0]) <= ' ' || rest_[0] == ',' || rest_[0] == ';')) {
      rest_.remove_prefix(rest_[0] == ';' ? std::min(rest_.find_first_of("\r\n"), rest_.size()) : 1);
    }
    return rest_.empty() ? '\0' : rest_[0];
  }

  [[nodiscard]] std::string_view bare_word() const {
    const auto ends_word = [](char letter) {
      return static_cast<uint8_t>(letter) <= ' ' || letter == ',' || letter == ':' || letter == '{' || letter == '}' ||
             letter == '"';
    };
    return {rest_.begin(), std::ranges::find_if(rest_, ends_word)};
  }

  void read_children(Record& parent, size_t depth) {
    check_nesting(depth);
    while (peek() != (depth == 1 ? '\0' : '}')) {
      const std::string_view name = bare_word();
      if (name.size() == rest_.size() && depth > 1) fail("the file is truncated: it ends inside a record");
      if (name.empty() || !rest_.substr(name.size()).starts_with(':'))
        parent.children.empty() && depth == 1 ? fail("it is not an FBX file") : fail_here("a record should begin here");
      rest_.remove_prefix(name.size() + 1);
      Record& record = parent.children.emplace_back(Record{name});
      const bool is_array = peek() == '*';
      while (read_value(record)) {
      }
      if (peek() != '{') continue;
      rest_.remove_prefix(1);
      read_children(record, depth + 1);
      rest_.remove_prefix(1);
      if (is_array && !record.children.empty())
        record.numbers = std::move(std::exchange(record.children, {})[0].numbers);
    }
  }

  bool read_value(Record& record) {
    if (peek() == '"') {
      const size_t end = rest_.find('"', 1);
      if (end == std::string_view::npos) fail("the file is truncated: it ends inside a string");
      record.words.emplace_back(rest_.substr(1, end - 1));
      rest_.remove_prefix(end + 1);
      return true;
    }
    const std::string_view word = bare_word();
    if (word.empty() || rest_.substr(word.size()).starts_with(':')) return false;
    rest_.remove_prefix(word.size());
    const std::optional<double> number = parse_number(word);
    if (number && record.numbers.size() < record.ids.size())
      record.ids[record.numbers.size()] = parse_integer(word).value_or(0);
    if (number) record.numbers.push_back(*number);
    // Other bare words are flags, such as Y.
    if (!number && word[0] != '*' && (record.name == "a" || record.name == "Vertices"))
      fail_here(in_quotes(word) + " is not a number");
    return true;
  }

  std::string_view file_;
  std::string_view rest_;
};

}  // namespace

const Record& Record::operator[](std::string_view child) const {
  static const Record absent;
  const auto found = std::ranges::find(children, child, &Record::name);
  return found == children.end() ? absent : *found;
}

bool is_binary(std::string_view file) { return file.starts_with(kSignature); }

Record parse_records(std::string_view file) {
  return is_binary(file) ? BinaryParser(file).run() : TextParser(file).run();
}

}  // namespace penumbra::scene::fbx
