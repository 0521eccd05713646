// Wavefront OBJ: polygons, lines and points, with colours after a vertex's position or in ZBrush's comments.
#include <charconv>
#include <set>

#include "readers/common/text.hpp"
#include "readers/obj/mtl.hpp"
#include "readers/readers.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace obj {
namespace {

// What exporters call having no material or no group.
bool means_nothing(const std::string& name) {
  static const std::set<std::string> names{"", "(null)", "none", "default", "defaultmaterial", "off"};
  return names.contains(lower_case(name));
}

class ObjReader {
 public:
  ObjReader(std::string_view source, ModelFiles& files)
      : scanner_(source, {.comments = true, .continuations = true}), files_(files), materials_(files, model_) {}

  void parse() {
    enter_group();
    do {
      statement(scanner_.word());
    } while (scanner_.next_line());
  }

  Model finish() {
    if (mesh_.faces.empty() && has_curves_) fail("it has only free-form curves, which are not drawn");
    if (has_curves_) model_.warnings.emplace_back("its free-form curves are left out");
    if (mesh_.faces.empty()) mesh_.add_all_as_points();
    // Unlike PLY's, these lists do not go with the positions.
    if (mesh_.normals.indices.empty() && (has_elements_ || mesh_.normals.values.size() != mesh_.positions.size()))
      mesh_.normals = {};
    if (mesh_.uvs[0].indices.empty()) mesh_.uvs[0] = {};
    if (mesh_.colors.values.empty()) mesh_.colors.values = std::move(painted_colors_);
    make_linear(mesh_.colors.values);
    read_materials();

    mesh_.find_two_sided_faces = true;
    std::vector<Patch> patches = build(std::move(mesh_));
    for (Patch& patch : patches) {
      const Use& use = uses_[patch.surface.material + 1];
      patch.surface.material = use.material;
      patch.primitive.missing_material = use.missing;
    }
    add_groups(model_, materials_, patches, group_names_);
    return std::move(model_);
  }

 private:
  // A name after `usemtl`.
  struct Use {
    std::string name;
    int material = kNone;
    int missing = kNone;
  };

  void statement(std::string_view keyword) {
    if (keyword == "v") {
      vertex();
    } else if (keyword == "f" || keyword == "fo") {
      element(Topology::kTriangles);
    } else if (keyword == "vt") {
      const double u = number();
      const std::string_view v = scanner_.word();
      mesh_.uvs[0].values.emplace_back(u, v.empty() ? 0 : scanner_.number(v));
    } else if (keyword == "vn") {
      mesh_.normals.values.emplace_back(vector());
    } else if (keyword == "l" || keyword == "p") {
      element(keyword == "l" ? Topology::kLines : Topology::kPoints);
    } else if (keyword == "o") {
      object_ = name();
      group_.clear();
      enter_group();
    } else if (keyword == "g") {
      group_ = name();
      enter_group();
    } else if (keyword == "usemtl") {
      const auto [known, is_new] =
          use_by_name_.try_emplace(unquoted(scanner_.rest_of_line()), static_cast<int>(uses_.size()) - 1);
      if (is_new) uses_.push_back({known->first});
      surface_.material = known->second;
    } else if (keyword == "mtllib") {
      if (const std::string line(scanner_.rest_of_line()); seen_library_lines_.insert(line).second) add_libraries(line);
    } else if (keyword == "surf") {
      scanner_.fail_here("free-form surfaces are not drawn; export the model as polygons");
    } else if (keyword == "curv") {
      has_curves_ = true;
    } else if (keyword.empty() && scanner_.rest().starts_with("#MRGB ")) {
      add_painted_colors(scanner_.rest_of_line().substr(5));
    }
  }

  double number() { return scanner_.number(scanner_.word()); }
  glm::dvec3 vector() { return {number(), number(), number()}; }
  std::string name() { return unquoted(without_comment(scanner_.rest_of_line())); }

  // After the position: a weight, which only curves use; or a colour, perhaps with alpha.
  void vertex() {
    mesh_.positions.push_back(vector());
    glm::vec4 color(1);
    int count = 0;
    for (std::string_view word; count < 3 && !(word = scanner_.word()).empty(); ++count) {
      color[count] = static_cast<float>(scanner_.number(word));
    }
    if (count < 3) return;
    mesh_.colors.values.resize(mesh_.positions.size() - 1, glm::vec4(-1));
    mesh_.colors.values.push_back(color);
  }

  // Eight hexadecimal digits for each vertex: a mask, red, green and blue.
  void add_painted_colors(std::string_view digits) {
    for (digits = trimmed(digits); digits.size() >= 8; digits.remove_prefix(8)) {
      uint32_t bits = 0;
      std::from_chars(digits.data(), digits.data() + 8, bits, 16);
      painted_colors_.emplace_back(glm::vec3((bits >> 16U) & 255U, (bits >> 8U) & 255U, bits & 255U) / 255.0F, 1);
    }
  }

  // Takes the next of a corner's numbers off its word. They count from 1, or back from the end of the list so far.
  uint32_t take_index(std::string_view& word, size_t count) const {
    size_t length = 0;
    while (length < word.size() && word[length] != '/') ++length;
    const int64_t number = length == 0 ? 0 : scanner_.integer(word.substr(0, length));
    word.remove_prefix(std::min(length + 1, word.size()));
    if (number == 0 || (number < 0 && count == 0)) return kAbsent;
    const int64_t index = number > 0 ? number - 1 : number + static_cast<int64_t>(count);
    if (index < 0 || index >= kAbsent) scanner_.fail_here("the index ", number, " is out of range");
    return static_cast<uint32_t>(index);
  }

  void element(Topology topology) {
    has_elements_ = true;
    const size_t first = mesh_.corners.size();
    for (std::string_view word; !(word = scanner_.word()).empty();) {
      const size_t corner = mesh_.corners.size();
      mesh_.corners.push_back(take_index(word, mesh_.positions.size()));
      if (mesh_.corners.back() == kAbsent) scanner_.fail_here("a face names no vertex; they count from 1");
      if (const uint32_t uv = take_index(word, mesh_.uvs[0].values.size()); uv != kAbsent) mesh_.uvs[0].set(corner, uv);
      if (const uint32_t normal = take_index(word, mesh_.normals.values.size()); normal != kAbsent)
        mesh_.normals.set(corner, normal);
    }
    const size_t count = mesh_.corners.size() - first;
    if (count < vertices_per_element(topology) && scanner_.at_end())
      fail("the file is truncated: it ends inside a face");
    surface_.topology = count == 2 && topology == Topology::kTriangles ? Topology::kLines : topology;
    mesh_.end_face(surface_);
  }

  void enter_group() {
    const std::string group = means_nothing(group_) || group_ == object_ ? "" : group_;
    const auto [known, is_new] = group_by_names_.try_emplace({object_, group}, static_cast<int>(group_names_.size()));
    if (is_new)
      group_names_.push_back(!group.empty() ? group : !object_.empty() ? object_ : stem_of(files_.current_path()));
    surface_.group = known->second;
  }

  // The format puts blanks between names, but most exporters write one name with its blanks. So a name runs to its
  // closing quote, or to a word that ends in .mtl.
  void add_libraries(std::string_view line) {
    if (without_comment(line) != line && !files_.can_read(unquoted(line))) line = without_comment(line);
    while (!line.empty()) {
      const std::string lowered = lower_case(line);
      size_t last = line[0] == '"' ? line.find('"', 1) : std::min(lowered.find(".mtl "), lowered.find(".mtl\t"));
      last = last == std::string_view::npos ? line.size() - 1 : last + (line[0] == '"' ? 0 : 3);
      library_names_.push_back(unquoted(line.substr(0, last + 1)));
      line = trimmed(line.substr(last + 1));
    }
  }

  void use_library(const std::string& name, bool for_all_faces) {
    const Bytes source = files_.read_referenced(name);
    const ModelFiles::Within within(files_, name);
    const Library library = parse_library(as_text(source), files_);
    for (const std::string& file : library.files) files_.note_unread(file);
    std::map<std::string, const PhongMaterial*> by_bare_name;
    for (const auto& [whole, material] : library.materials)
      by_bare_name.try_emplace(unquoted(without_comment(whole)), &material);
    for (Use& use : uses_) {
      const auto exact = library.materials.find(use.name);
      const PhongMaterial* material =
          exact != library.materials.end() ? &exact->second : by_bare_name[unquoted(without_comment(use.name))];
      if (for_all_faces && library.materials.size() == 1) material = &library.materials.begin()->second;
      if (material && use.material == kNone) use.material = materials_.add(*material);
    }
  }

  void read_materials() {
    // Scripts write texture coordinates and a library of one material, and leave out `usemtl`.
    const bool for_all_faces = use_by_name_.empty() && !mesh_.uvs[0].values.empty();
    int missing = kNone;
    for (const std::string& name : library_names_) {
      try {
        use_library(name, for_all_faces);
      } catch (const Error& error) {
        const int entry =
            append_item(model_.missing, {.what = text("material file '", name, "'"), .reason = error.what()});
        if (missing == kNone) missing = entry;
      }
    }
    std::vector<std::string> undefined;
    for (Use& use : uses_) {
      if (use.material != kNone || (use.name.empty() && !for_all_faces)) continue;
      use.missing = missing;
      if (missing == kNone && !library_names_.empty() && !means_nothing(use.name)) undefined.push_back(use.name);
    }
    if (undefined.empty()) return;
    model_.warnings.push_back(text("no material file defines ", in_quotes(undefined[0]),
                                   undefined.size() > 1 ? text(" or ", undefined.size() - 1, " more") : "",
                                   "; such faces are drawn plain"));
  }

  Scanner scanner_;
  ModelFiles& files_;
  Model model_;
  MaterialSet materials_;
  Polygons mesh_;
  Surface surface_;  // Its material is 1 less than a place in `uses_`.
  std::vector<glm::vec4> painted_colors_;
  bool has_elements_ = false;
  bool has_curves_ = false;

  std::string object_;
  std::string group_;
  std::vector<std::string> group_names_;
  std::map<std::pair<std::string, std::string>, int> group_by_names_;

  std::vector<Use> uses_{1};  // The first is for faces before any `usemtl`.
  std::map<std::string, int> use_by_name_;
  std::set<std::string> seen_library_lines_;
  std::vector<std::string> library_names_;
};

}  // namespace
}  // namespace obj

Model read_obj(Bytes file, ModelFiles& files) {
  check_is_text(as_text(file));
  obj::ObjReader reader(as_text(file), files);
  reader.parse();
  file = Bytes();
  return reader.finish();
}

}  // namespace penumbra::scene
