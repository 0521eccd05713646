// Geomview's OFF, as text: [ST][C][N][4][n]OFF, with colours for faces.
#include "readers/common/materials.hpp"
#include "readers/common/text.hpp"
#include "readers/readers.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace off {
namespace {

class OffReader {
 public:
  explicit OffReader(std::string_view source) : scanner_(source, {.comments = true}) {}

  Polygons run() {
    const auto [vertices, faces] = read_header();
    for (int64_t i = 0; i < vertices; ++i) read_vertex();
    make_linear(mesh_.colors.values);
    for (int64_t i = 0; i < faces; ++i) read_face();
    if (faces == 0) mesh_.add_all_as_points();
    make_linear(face_colors_.values);
    mesh_.offer_face_colors(std::move(face_colors_));
    return std::move(mesh_);
  }

 private:
  double number() { return scanner_.number(scanner_.word_on_any_line()); }

  [[nodiscard]] int64_t count(std::string_view word) const {
    const int64_t value = scanner_.integer(word);
    if (value < 0) scanner_.fail_here("a count is negative");
    return value;
  }

  // The keyword may be left out, and in ModelNet the first count is often joined to it.
  std::pair<int64_t, int64_t> read_header() {
    std::string_view word = scanner_.word_on_any_line();
    if (const size_t mark = lower_case(word).find("off"); mark != std::string::npos) {
      const std::string_view letters = word.substr(0, mark);
      if (letters.find_first_not_of("STCN4n") != std::string_view::npos) fail("it is not an OFF file");
      const auto has = [letters](char letter) { return letters.find(letter) != std::string_view::npos; };
      has_uvs_ = has('S');
      has_colors_ = has('C');
      has_normals_ = has('N');
      is_homogeneous_ = has('4');
      word = word.size() > mark + 3 ? word.substr(mark + 3) : scanner_.word_on_any_line();
      if (word == "BINARY") fail("it is binary OFF, which is not read");
      if (has('n')) {
        dimensions_ = count(word);
        if (dimensions_ != 2 && dimensions_ != 3) fail("it has ", dimensions_, " dimensions");
        word = scanner_.word_on_any_line();
      }
    } else if (!parse_integer(word)) {
      fail("it is not an OFF file");
    }
    const std::pair counts{count(word), count(scanner_.word_on_any_line())};
    scanner_.word();  // The number of edges, which nothing uses and some leave out.
    return counts;
  }

  void read_rest_of_line() {
    extras_.clear();
    for (std::string_view word; !(word = scanner_.word()).empty();) extras_.push_back(scanner_.number(word));
  }

  void read_vertex() {
    glm::dvec3 position(0);
    for (int i = 0; i < dimensions_; ++i) position[i] = number();
    mesh_.positions.push_back(is_homogeneous_ ? position / number() : position);
    if (has_normals_) mesh_.normals.values.push_back(glm::dvec3{number(), number(), number()});
    read_rest_of_line();
    if (has_uvs_) extras_.resize(extras_.size() - std::min<size_t>(2, extras_.size()));
    // One number would be a place in a colour map that the file does not hold.
    if (has_colors_)
      mesh_.colors.values.push_back(extras_.size() >= 3 ? glm::vec4(extras_[0], extras_[1], extras_[2], 1)
                                                        : glm::vec4(-1));
  }

  void read_face() {
    const size_t first = mesh_.corners.size();
    const int64_t sides = count(scanner_.word_on_any_line());
    for (int64_t i = 0; i < sides; ++i) mesh_.corners.push_back(to_index(number()));
    mesh_.end_face({.topology = sides == 1 ? Topology::kPoints : sides == 2 ? Topology::kLines : Topology::kTriangles});
    read_rest_of_line();
    if (extras_.size() < 3) return;
    const int color = append_item(face_colors_.values, glm::vec4(extras_[0], extras_[1], extras_[2], 1));
    for (size_t corner = first; corner < mesh_.corners.size(); ++corner) face_colors_.set(corner, color);
  }

  Scanner scanner_;
  Polygons mesh_;
  CornerAttribute<glm::vec4> face_colors_;
  std::vector<double> extras_;
  int64_t dimensions_ = 3;
  bool has_uvs_ = false;
  bool has_colors_ = false;
  bool has_normals_ = false;
  bool is_homogeneous_ = false;
};

}  // namespace
}  // namespace off

Model read_off(Bytes file, ModelFiles& files) {
  Model model;
  MaterialSet materials(files, model);
  add_groups(model, materials, build(off::OffReader(as_text(file)).run()), {{stem_of(files.current_path())}});
  return model;
}

}  // namespace penumbra::scene
