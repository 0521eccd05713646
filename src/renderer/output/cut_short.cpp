// Each format either ends with a mark or states its length.
#include "output/cut_short.hpp"

#include <tinyexr.h>

#include <charconv>
#include <cstring>

#include "output/json_forms.hpp"

namespace penumbra::output {
namespace {

using namespace std::string_view_literals;

bool lacks(std::string_view bytes, std::string_view mark) { return bytes.rfind(mark) == std::string_view::npos; }

// The product of the whole numbers in the text.
double product_in(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  double product = 1;
  for (size_t at = text.find_first_of(kDigits); at < text.size(); at = text.find_first_of(kDigits, at)) {
    uint64_t number = 0;
    at = std::from_chars(&text[at], text.end(), number).ptr - text.begin();
    product *= static_cast<double>(number);
  }
  return product;
}

bool holds_fewer(std::string_view values, double floats) { return static_cast<double>(values.size()) < 4 * floats; }

bool is_cut_npy(std::string_view bytes) {
  const size_t header_end = bytes.find('\n');
  if (header_end == std::string_view::npos) return true;
  const std::string_view header = bytes.substr(0, header_end);
  if (lacks(header, "4', 'fortran_order'") || lacks(header, "(")) return false;
  return holds_fewer(bytes.substr(header_end + 1), product_in(header.substr(header.rfind('('))));
}

bool is_cut_pfm(std::string_view bytes) {
  constexpr std::string_view kScale = "\n-1.0\n";
  constexpr size_t kLongestHeader = 20;
  const size_t scale = bytes.substr(0, kLongestHeader).find(kScale);
  if (scale == std::string_view::npos) return bytes.size() < kLongestHeader;
  return holds_fewer(bytes.substr(scale + kScale.size()),
                     product_in(bytes.substr(0, scale)) * (bytes[1] == 'F' ? 3 : 1));
}

// After the header comes the offset of each block of rows; a block is its first row, its length and its data.
bool is_cut_exr(std::string_view bytes) {
  constexpr size_t kVersionBytes = 8;
  constexpr int64_t kRowsInZipBlock = 16;
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  EXRVersion version{};
  EXRHeader header;
  InitEXRHeader(&header);
  const bool parsed = ParseEXRVersionFromMemory(&version, data, bytes.size()) == TINYEXR_SUCCESS &&
                      ParseEXRHeaderFromMemory(&header, &version, data, bytes.size(), nullptr) == TINYEXR_SUCCESS;
  const bool is_like_ours = header.compression_type == TINYEXR_COMPRESSIONTYPE_ZIP && header.tiled == 0;
  const int64_t last_block = (int64_t{header.data_window.max_y} - header.data_window.min_y) / kRowsInZipBlock;
  const uint64_t last_entry = kVersionBytes + header.header_len + sizeof(uint64_t) * last_block;
  FreeEXRHeader(&header);
  if (!parsed || !is_like_ours) return !parsed;
  const auto read = [&](uint64_t at, auto& value) {
    return at <= bytes.size() - sizeof value && std::memcpy(&value, &bytes[at], sizeof value);
  };
  uint64_t offset = 0;
  std::array<uint32_t, 2> row_and_length{};
  return !read(last_entry, offset) || !read(offset, row_and_length) ||
         offset + sizeof row_and_length + row_and_length[1] > bytes.size();
}

}  // namespace

bool is_cut_short(std::string_view bytes, std::string_view extension) {
  if (bytes.find_first_not_of('\0') == std::string_view::npos) return true;
  const auto begins = [&](std::string_view signature) {
    return signature.starts_with(bytes.substr(0, signature.size()));
  };
  if (extension == "png") return begins("\x89PNG") && lacks(bytes, "IEND\xAE\x42\x60\x82");
  if (extension == "jpg") return begins("\xFF\xD8") && lacks(bytes, "\xFF\xD9");
  if (extension == "npy") return begins("\x93NUMPY\x01\x00\x76\x00"sv) && is_cut_npy(bytes);
  if (extension == "pfm") return (begins("Pf\n") || begins("PF\n")) && is_cut_pfm(bytes);
  if (extension == "exr") return begins("\x76\x2F\x31\x01") && is_cut_exr(bytes);
  return extension == "json" && begins("{\n \"") && !bytes.ends_with("\n}\n") && !Json::accept(bytes);
}

}  // namespace penumbra::output
