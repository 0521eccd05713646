// MTL statements, with the PBR extension's `Pr`, `Pm`, `Ke` and `norm`.
#include "readers/obj/mtl.hpp"

#include <algorithm>

#include "readers/common/text.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene::obj {
namespace {

class LibraryParser {
 public:
  LibraryParser(std::string_view source, ModelFiles& files) : scanner_(source, {.comments = true}), files_(files) {}

  Library run() {
    bool has_statements = false;
    for (std::string keyword; !(keyword = lower_case(scanner_.word_on_any_line())).empty(); scanner_.next_line()) {
      has_statements = true;
      if (scanner_.at_end()) fail("it is cut short");
      if (keyword == "newmtl") {
        material_ = &(library_.materials[unquoted(scanner_.rest_of_line())] = {});
        has_dissolve_ = false;
      } else if (material_ && !Scanner(scanner_).word().empty()) {  // Some exporters write a blank for no value.
        statement(keyword);
      }
    }
    if (has_statements && !material_) fail("it is not an MTL file");
    return std::move(library_);
  }

 private:
  void statement(const std::string& keyword) {
    if (keyword == "kd") {
      color(material_->diffuse);
    } else if (keyword == "ke") {
      color(material_->emissive);
    } else if (keyword == "ns") {
      material_->shininess = number();
    } else if (keyword == "pr") {
      material_->roughness = number();
    } else if (keyword == "pm") {
      material_->metallic = number();
    } else if (keyword == "d") {
      material_->opacity = number();
      has_dissolve_ = true;
    } else if (keyword == "tr" && !has_dissolve_) {
      material_->opacity = 1 - number();
    } else if (keyword == "map_kd") {
      material_->diffuse_map = map();
    } else if (keyword == "map_ke") {
      material_->emissive_map = map();
    } else if (keyword == "norm" || keyword == "map_kn") {
      material_->normal_map = map();
    } else if (keyword == "map_d" || keyword == "map_opacity") {
      material_->opacity_map = map(&material_->opacity_source);
    } else if (keyword.starts_with("map_") || keyword == "bump" || keyword == "disp" || keyword == "decal" ||
               keyword == "refl") {
      map();
    }
  }

  double number() {
    const std::string_view word = scanner_.word();
    return scanner_.number(word == "-halo" ? scanner_.word() : word);
  }

  // One number is a grey.
  void color(glm::vec3& into) {
    std::string_view word = scanner_.word();
    if (word == "spectral") return;
    const bool is_xyz = word == "xyz";
    glm::vec3 value(static_cast<float>(scanner_.number(is_xyz ? scanner_.word() : word)));
    if (word = scanner_.word(); !word.empty()) {
      value.g = static_cast<float>(scanner_.number(word));
      value.b = static_cast<float>(scanner_.number(scanner_.word()));
    }
    if (is_xyz)
      value = value * glm::mat3(3.2406F, -1.5372F, -0.4986F, -0.9689F, 1.8758F, 0.0415F, 0.0557F, -0.204F, 1.057F);
    constexpr float kOvershoot = 2;
    const bool in_bytes = &into == &material_->diffuse && std::max({value.r, value.g, value.b}) > kOvershoot;
    into = in_bytes ? value / 255.0F : value;
  }

  // Takes as many numbers as are there, up to three, but never the line's last word.
  glm::vec2 option_numbers(float fallback) {
    glm::vec3 values(fallback);
    for (int i = 0; i < 3; ++i) {
      Scanner ahead = scanner_;
      const std::optional<double> value = parse_number(ahead.word());
      if (!value || Scanner(ahead).word().empty()) break;
      values[i] = static_cast<float>(*value);
      scanner_ = ahead;
    }
    return values;
  }

  static AlphaSource channel_named(std::string_view name) {
    const size_t channel = name.size() == 1 ? std::string_view("rgbml").find(name[0]) : std::string_view::npos;
    return channel == std::string_view::npos ? AlphaSource::kAlphaOrBrightness : static_cast<AlphaSource>(channel);
  }

  MapSource map(AlphaSource* channel = nullptr) {
    MapSource source;
    glm::vec2 offset(0);
    glm::vec2 scale(1);
    while (true) {
      const Scanner before = scanner_;
      const std::string option = lower_case(scanner_.word());
      if (option == "-o") {
        offset = option_numbers(0);
      } else if (option == "-s") {
        scale = option_numbers(1);
      } else if (option == "-t" || option == "-mm") {
        option_numbers(0);
      } else if (option == "-clamp") {
        source.sampling.wrap_u = source.sampling.wrap_v =
            lower_case(scanner_.word()) == "on" ? Wrap::kClamp : Wrap::kRepeat;
      } else if (option == "-imfchan") {
        const AlphaSource named = channel_named(scanner_.word());
        if (channel) *channel = named;
      } else if (option == "-blendu" || option == "-blendv" || option == "-bm" || option == "-boost" ||
                 option == "-cc" || option == "-texres" || option == "-type" || option == "-colorspace") {
        scanner_.word();
      } else {
        scanner_ = before;
        break;
      }
    }
    source.sampling.uv_transform = uv_transform_of(offset, scale);
    source.name = file_name(scanner_.rest_of_line());
    library_.files.push_back(source.name);
    return source;
  }

  // A name may hold blanks and `#`, and some programs put options after it.
  std::string file_name(std::string_view line) {
    const std::string whole = unquoted(line);
    std::string_view shorter = without_comment(line);
    for (const char* option : {" -bm ", " -s ", " -o ", " -clamp "})
      shorter = trimmed(shorter.substr(0, shorter.find(option)));
    return shorter == line || files_.can_read(whole) ? whole : unquoted(shorter);
  }

  Scanner scanner_;
  ModelFiles& files_;
  Library library_;
  PhongMaterial* material_ = nullptr;
  bool has_dissolve_ = false;
};

}  // namespace

Library parse_library(std::string_view source, ModelFiles& files) {
  check_is_text(source);
  return LibraryParser(source, files).run();
}

std::string_view without_comment(std::string_view line) {
  for (size_t i = line.starts_with('"') ? line.find('"', 1) : 1; i < line.size(); ++i) {
    const bool is_number = i + 1 < line.size() && line[i + 1] >= '0' && line[i + 1] <= '9';
    if (line[i] == '#' && (line[i - 1] == ' ' || line[i - 1] == '\t') && !is_number) return trimmed(line.substr(0, i));
  }
  return line;
}

}  // namespace penumbra::scene::obj
