// Byte-order marks, line ends, and the lengths of STL and PLY files.
#include "readers/repairs.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <sstream>

#include "scene/error.hpp"

namespace penumbra::scene {
namespace {

void remove_byte_order_mark(Bytes& file) {
  if (as_text(file).starts_with("\xEF\xBB\xBF")) file.erase(file.begin(), file.begin() + 3);
}

// Also removes blank lines, and blanks at the start of a line, which Assimp's parsers stumble on.
void normalise_lines(Bytes& file) {
  size_t length = 0;
  for (const uint8_t byte : file) {
    const uint8_t letter = byte == '\r' ? '\n' : byte;
    const bool at_line_start = length == 0 || file[length - 1] == '\n';
    if (!at_line_start || (letter != '\n' && letter != ' ' && letter != '\t')) file[length++] = letter;
  }
  file.resize(length);
  if (length == 0 || file.back() != '\n') file.push_back('\n');
}

void repair_stl(Bytes& file) {
  constexpr size_t kHeaderBytes = 84;
  constexpr size_t kTriangleBytes = 50;
  uint32_t triangles = 0;
  if (file.size() >= kHeaderBytes) std::memcpy(&triangles, &file[kHeaderBytes - sizeof triangles], sizeof triangles);
  const size_t binary_size = kHeaderBytes + triangles * kTriangleBytes;
  // Binary files may begin with "solid" too, but text has no zero bytes.
  if (file.size() == binary_size || std::find(file.begin(), file.end(), 0) != file.end()) {
    if (file.size() < binary_size) fail("the file is truncated: it has ", file.size(), " of ", binary_size, " bytes");
    file.resize(binary_size);
    return;
  }
  remove_byte_order_mark(file);
  normalise_lines(file);
  if (as_text(file).starts_with("SOLID")) std::transform(file.begin(), file.end(), file.begin(), ::tolower);
  if (!as_text(file).starts_with("solid")) fail("it is not an STL file");
  if (as_text(file).rfind("endsolid") == std::string_view::npos) fail("the file is truncated: it has no 'endsolid'");
}

struct PlyProperty {
  size_t count_bytes = 0;  // 0 unless it is a list.
  size_t value_bytes = 0;
};

struct PlyElement {
  size_t count = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  std::string format;
  std::vector<PlyElement> elements;
};

size_t ply_type_bytes(const std::string& type) {
  static const std::map<std::string_view, size_t> sizes{{"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},
                                                        {"short", 2}, {"ushort", 2},  {"int16", 2},  {"uint16", 2},
                                                        {"int", 4},   {"uint", 4},    {"int32", 4},  {"uint32", 4},
                                                        {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
  const auto found = sizes.find(type);
  if (found == sizes.end()) fail("its PLY header has the unknown type '", type, "'");
  return found->second;
}

PlyHeader parse_ply_header(std::string_view source) {
  PlyHeader header;
  std::istringstream lines{std::string(source)};
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    const auto next = [&words] {
      std::string word;
      words >> word;
      return word;
    };
    const std::string keyword = next();
    if (keyword == "format") header.format = next();
    if (keyword == "element" && !next().empty()) words >> header.elements.emplace_back().count;
    if (keyword != "property" || header.elements.empty()) continue;
    const std::string type = next();
    header.elements.back().properties.push_back(type == "list"
                                                    ? PlyProperty{ply_type_bytes(next()), ply_type_bytes(next())}
                                                    : PlyProperty{0, ply_type_bytes(type)});
  }
  return header;
}

bool ply_binary_is_whole(const PlyHeader& header, const Bytes& body) {
  const bool big_endian = header.format == "binary_big_endian";
  size_t at = 0;
  for (const PlyElement& element : header.elements) {
    for (size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
      for (const PlyProperty& property : element.properties) {
        if (property.count_bytes > body.size() - at) return false;
        size_t values = property.count_bytes == 0 ? 1 : 0;
        for (size_t byte = 0; byte < property.count_bytes; ++byte) {
          values = values << 8U | body[at + (big_endian ? byte : property.count_bytes - 1 - byte)];
        }
        at += property.count_bytes;
        if (values > body.size() || values * property.value_bytes > body.size() - at) return false;
        at += values * property.value_bytes;
      }
    }
  }
  return true;
}

bool ply_text_is_whole(const PlyHeader& header, const Bytes& body) {
  auto lines = static_cast<size_t>(std::count(body.begin(), body.end(), '\n'));
  for (const PlyElement& element : header.elements) {
    if (element.count > lines) return false;
    lines -= element.count;
  }
  return true;
}

void repair_ply(Bytes& file) {
  remove_byte_order_mark(file);
  const std::string_view whole = as_text(file);
  const size_t line_end = whole.find_first_of("\r\n", whole.find("end_header"));
  if (line_end == std::string_view::npos) fail("it is truncated, or not a PLY file: it has no 'end_header'");
  const auto body_start =
      file.begin() + static_cast<ptrdiff_t>(line_end) + (whole.substr(line_end, 2) == "\r\n" ? 2 : 1);
  Bytes header_bytes(file.begin(), body_start);
  file.erase(file.begin(), body_start);
  normalise_lines(header_bytes);

  std::string header_text(as_text(header_bytes));
  for (const std::string_view channel : {"red", "green", "blue"}) {
    const std::string alias = text(" diffuse_", channel);
    const size_t at = header_text.find(alias);
    if (at < header_text.find("element material")) header_text.replace(at, alias.size(), text(" ", channel));
  }
  const PlyHeader header = parse_ply_header(header_text);
  const bool is_text = header.format == "ascii";
  if (is_text) normalise_lines(file);
  if (!(is_text ? ply_text_is_whole(header, file) : ply_binary_is_whole(header, file))) {
    fail("the file is truncated: it has less data than its header says");
  }
  // Assimp takes a line feed that begins binary data for part of the header's last line, unless that has two ends.
  if (!is_text && !file.empty() && file.front() == '\n') header_text += '\n';
  file.insert(file.begin(), header_text.begin(), header_text.end());
}

}  // namespace

void repair_for_assimp(Bytes& file, std::string_view extension) {
  if (extension == "stl") repair_stl(file);
  if (extension == "ply") repair_ply(file);
  if (extension == "obj" || extension == "mtl" || extension == "off") {
    remove_byte_order_mark(file);
    normalise_lines(file);
  }
  if (extension == "ifc" || extension == "fbx") remove_byte_order_mark(file);
}

}  // namespace penumbra::scene
