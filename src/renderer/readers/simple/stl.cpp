// STL, as text or binary, with the colours of Materialise Magics and of VisCAM.
#include <utility>

#include "readers/common/materials.hpp"
#include "readers/common/text.hpp"
#include "readers/readers.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace stl {
namespace {

constexpr size_t kCountAt = 80;
constexpr size_t kHeaderBytes = 84;
constexpr size_t kFacetBytes = 50;

// A binary file may begin with "solid" too, but its count or its facets hold zero bytes.
bool is_binary(std::string_view file) {
  if (file.size() < kHeaderBytes) return false;
  if (file.size() == kHeaderBytes + kFacetBytes * load_little_endian<uint32_t>(file, kCountAt)) return true;
  return file.substr(0, kHeaderBytes + kFacetBytes).find('\0') != std::string_view::npos &&
         !file.starts_with("\xFF\xFE") && !file.starts_with("\xFE\xFF");
}

// Programs that write as they go leave the count at 0, at its largest, or too low.
size_t facet_count(std::string_view file) {
  const size_t declared = load_little_endian<uint32_t>(file, kCountAt);
  const size_t held = (file.size() - kHeaderBytes) / kFacetBytes;
  const bool is_whole = (file.size() - kHeaderBytes) % kFacetBytes == 0;
  if (declared == 0 || (declared == UINT32_MAX && is_whole)) {
    if (!is_whole && held > 0 && file.find("endsolid", kHeaderBytes + held * kFacetBytes) == std::string_view::npos) {
      fail("the file is truncated: it ends inside a facet");
    }
    return held;
  }
  if (declared > held)
    fail("the file is truncated, or is not STL: it has ", file.size(), " of ", kHeaderBytes + declared * kFacetBytes,
         " bytes");
  // What follows the facets is more of them, unless it is padding or text.
  const std::string_view rest = file.substr(kHeaderBytes + declared * kFacetBytes);
  return is_whole && rest.find('\0') != std::string_view::npos && rest.find_first_not_of('\0') != std::string_view::npos
             ? held
             : declared;
}

// A facet's last 16 bits hold five for each channel. Magics, which puts the whole part's colour in the header, has red
// lowest, and clears the top bit for a colour of the facet's own. VisCAM has blue lowest, and sets it.
void read_colors(std::string_view file, size_t facets, CornerAttribute<glm::vec4>& colors) {
  constexpr uint32_t kTopBit = 0x8000;
  const std::string_view header = file.substr(0, kCountAt);
  const size_t mark = header.find("COLOR=");
  const bool magics = mark != std::string_view::npos && mark + 10 <= header.size();
  const auto bits_of = [&](size_t facet) -> uint32_t {
    return load_little_endian<uint16_t>(file, kHeaderBytes + (facet + 1) * kFacetBytes - 2);
  };
  // Exporters that name a colour in the header and know nothing of facets' leave all their bits 0.
  bool any_bits = false;
  for (size_t facet = 0; facet < facets; ++facet)
    any_bits = any_bits || (bits_of(facet) & (magics ? 0xFFFF : kTopBit)) != 0;
  if (!magics && !any_bits) return;

  std::map<uint32_t, uint32_t> index_by_bits;
  for (size_t facet = 0; facet < facets; ++facet) {
    const uint32_t bits = bits_of(facet);
    const auto [known, is_new] = index_by_bits.try_emplace(bits, static_cast<uint32_t>(colors.values.size()));
    colors.indices.insert(colors.indices.end(), 3, known->second);
    if (!is_new) continue;
    const glm::vec3 own = glm::vec3(bits & 31U, (bits >> 5U) & 31U, (bits >> 10U) & 31U) / 31.0F;
    if (!magics) {
      colors.values.emplace_back(own.b, own.g, own.r, bits & kTopBit ? 1 : -1);
    } else if (any_bits && !(bits & kTopBit)) {
      colors.values.emplace_back(own, 1);
    } else {
      const auto part = load_little_endian<std::array<uint8_t, 3>>(header, mark + 6);
      colors.values.emplace_back(glm::vec3(part[0], part[1], part[2]) / 255.0F, 1);
    }
  }
  make_linear(colors.values);
}

void read_binary(std::string_view file, Polygons& mesh) {
  const size_t facets = facet_count(file);
  constexpr size_t kFacetsAhead = 8;
  Welder welder(mesh.positions, facets / 2);
  mesh.corners.reserve(3 * facets);
  mesh.faces.reserve(facets);
  for (size_t facet = 0; facet < facets; ++facet) {
    for (size_t corner = 1; corner <= 3; ++corner) {
      const size_t at = kHeaderBytes + facet * kFacetBytes + corner * sizeof(glm::vec3);
      if (facet + kFacetsAhead < facets)
        welder.prefetch(load_little_endian<glm::vec3>(file, at + kFacetsAhead * kFacetBytes));
      mesh.corners.push_back(welder.index_of(load_little_endian<glm::vec3>(file, at)));
    }
    mesh.end_face();
  }
  read_colors(file, facets, mesh.colors);
}

// Returns the name of each solid.
std::vector<std::string> read_text(std::string_view file, Polygons& mesh) {
  check_is_text(file);
  Scanner scanner(file);
  Welder welder(mesh.positions);
  std::vector<std::string> names;
  const auto number = [&scanner] { return scanner.number(scanner.word_on_any_line()); };
  // A name runs to the end of its line, unless the whole file is on one.
  const auto name = [&scanner] {
    const std::string_view line = Scanner(scanner).rest_of_line();
    return line.find(" endloop") == std::string_view::npos ? scanner.rest_of_line() : "";
  };
  bool is_open = false;
  size_t first_corner = 0;
  for (std::string_view word; !(word = scanner.word_on_any_line()).empty();) {
    if (names.empty() || equals_ignoring_case(word, "solid")) {
      if (!lower_case(word).starts_with("solid")) fail("it is not an STL file");
      names.emplace_back(name());
      is_open = true;
    } else if (equals_ignoring_case(word, "vertex")) {
      mesh.corners.push_back(welder.index_of({number(), number(), number()}));
    } else if (equals_ignoring_case(word, "endloop") || equals_ignoring_case(word, "endfacet") ||
               equals_ignoring_case(word, "facet")) {
      const size_t count = mesh.corners.size() - std::exchange(first_corner, mesh.corners.size());
      if (count == 1 || count == 2) scanner.fail_here("a facet has only ", count, " of its vertices");
      if (count > 0) mesh.end_face({.group = static_cast<int>(names.size()) - 1});
    } else if (equals_ignoring_case(word.substr(0, 8), "endsolid") ||
               (equals_ignoring_case(word, "end") && equals_ignoring_case(scanner.word(), "solid"))) {
      name();
      is_open = false;
    }
  }
  if (names.empty()) fail("it is not an STL file");
  if (is_open) fail("the file is truncated: it has no 'endsolid'");
  return names;
}

}  // namespace
}  // namespace stl

// Its normals belong to faces, and are often wrong, so they are not read.
Model read_stl(Bytes file, ModelFiles& files) {
  Polygons mesh;
  std::vector<std::string> names(1);
  if (stl::is_binary(as_text(file))) {
    stl::read_binary(as_text(file), mesh);
  } else {
    names = stl::read_text(as_text(file), mesh);
  }
  file = Bytes();
  std::ranges::replace(names, std::string(), stem_of(files.current_path()));
  Model model;
  MaterialSet materials(files, model);
  add_groups(model, materials, build(std::move(mesh)), names);
  return model;
}

}  // namespace penumbra::scene
