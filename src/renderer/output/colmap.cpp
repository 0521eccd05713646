// COLMAP's "Output Format" page describes both forms. It puts the centre of the top-left pixel at (0.5, 0.5), and gives
// each pose from the world to the camera, in OpenCV's axes.
#include "output/colmap.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <map>
#include <utility>

#include "scene/paths.hpp"

namespace penumbra::output {
namespace {

struct ColmapLens {
  std::string_view name;
  size_t parameters;  // The focal lengths, the centre, and then the distortion in OpenCV's order.
  bool has_two_focal_lengths = true;
  bool is_drawn = true;
};

// A binary file has the place in this list.
constexpr auto kColmapLenses = std::to_array<ColmapLens>({{"SIMPLE_PINHOLE", 3, false},
                                                          {"PINHOLE", 4},
                                                          {"SIMPLE_RADIAL", 4, false},
                                                          {"RADIAL", 5, false},
                                                          {"OPENCV", 8},
                                                          {"OPENCV_FISHEYE", 8},
                                                          {"FULL_OPENCV", 12},
                                                          {"FOV", 5, true, false},
                                                          {"SIMPLE_RADIAL_FISHEYE", 4, false},
                                                          {"RADIAL_FISHEYE", 5, false},
                                                          {"THIN_PRISM_FISHEYE", 12, true, false}});

// Reads the fields of either form in turn. A text file has a record on each line.
class ColmapFile {
 public:
  explicit ColmapFile(const std::filesystem::path& path)
      : name_(path.filename()), file_(path), is_text_(path.extension() == ".txt") {
    if (!file_.bytes()) scene::fail("cannot read ", name_);
    rest_ = *file_.bytes();
    if (is_text_ && rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    if (!is_text_) records_left_ = number<uint64_t>();
  }

  bool next_record() {
    if (!is_text_) return records_left_-- > 0;
    while (!rest_.empty()) {
      line_ = take_line();
      if (!line_.empty() && line_[0] != '#') return true;
    }
    return false;
  }

  template <class T>
  T number() {
    T value{};
    if (!is_text_) {
      std::memcpy(&value, take_bytes(sizeof value).data(), sizeof value);
    } else if (const std::string_view word = take_word();
               word.empty() || std::from_chars(word.begin(), word.end(), value).ptr != word.end()) {
      scene::fail(name_, ", line ", line_number_, ": expected a number, not '", scene::one_line(word), "'");
    }
    return value;
  }

  const ColmapLens& lens() {
    const std::string name = is_text_ ? std::string(take_word()) : std::to_string(number<uint32_t>());
    for (size_t i = 0; i < kColmapLenses.size(); ++i) {
      if (name == kColmapLenses[i].name || name == std::to_string(i)) return kColmapLenses[i];
    }
    scene::fail(name_, ": the lens '", scene::one_line(name), "' is not drawn");
  }

  // The end of an image's record: its name, and then its points, which are passed over.
  std::string photograph() {
    if (is_text_) {
      std::string name(scene::trimmed(line_));
      // Files that are written by hand often leave out the empty line of points. A point has no letters but an
      // exponent's.
      const std::string_view points = rest_.substr(0, rest_.find('\n'));
      if (points.find_first_not_of("0123456789+-.eE \t\r") == std::string_view::npos) take_line();
      return name;
    }
    constexpr size_t kPointBytes = 24;
    std::string name(take_bytes(rest_.find('\0')));
    take_bytes(1);
    take_bytes(std::min<uint64_t>(number<uint64_t>(), SIZE_MAX / kPointBytes) * kPointBytes);
    return name;
  }

 private:
  std::string_view take_bytes(size_t count) {
    if (count > rest_.size()) scene::fail(name_, " is cut short");
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  std::string_view take_line() {
    ++line_number_;
    const size_t end = rest_.find('\n');
    return scene::trimmed(take_bytes(end == std::string_view::npos ? rest_.size() : end + 1));
  }

  std::string_view take_word() {
    line_ = scene::trimmed(line_);
    const size_t end = std::min(line_.find_first_of(" \t"), line_.size());
    return std::exchange(line_, line_.substr(end)).substr(0, end);
  }

  std::string name_;
  scene::MappedFile file_;
  bool is_text_;
  std::string_view rest_;
  std::string_view line_;
  size_t line_number_ = 0;
  uint64_t records_left_ = 0;
};

std::map<uint32_t, StoredCamera> read_colmap_lenses(ColmapFile file) {
  std::map<uint32_t, StoredCamera> lenses;
  while (file.next_record()) {
    StoredCamera& stored = lenses[file.number<uint32_t>()];
    const ColmapLens& lens = file.lens();
    if (!lens.is_drawn) scene::fail("the lens '", lens.name, "' is not drawn");
    const auto side = [&] { return static_cast<int>(std::min<uint64_t>(file.number<uint64_t>(), INT32_MAX)); };
    stored.resolution = render::Resolution{side(), side()};
    std::vector<double> values(lens.parameters);
    for (double& value : values) value = file.number<double>();
    if (!lens.has_two_focal_lengths) values.insert(values.begin(), double{values[0]});
    stored.request.intrinsics = {values[0], values[1], values[2] - 0.5, values[3] - 0.5};
    stored.request.distortion.assign(values.begin() + 4, values.end());
    if (lens.name.ends_with("FISHEYE")) stored.request.lens = render::LensModel::kFisheye;
  }
  return lenses;
}

bool is_model_file(const std::filesystem::path& path) {
  return (path.stem() == "cameras" || path.stem() == "images") &&
         (path.extension() == ".bin" || path.extension() == ".txt");
}

// A project keeps its photographs in `images`, beside `sparse`, or in Nerfstudio beside `colmap`.
std::string find_photograph(std::filesystem::path folder, const std::string& name) {
  for (int above = 0; above < 4; ++above, folder = folder.parent_path()) {
    if (std::error_code ignored; is_regular_file(folder / "images" / name, ignored))
      return scene::absolute_path(folder / "images" / name);
  }
  return {};
}

}  // namespace

bool is_colmap_path(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored) || is_model_file(path);
}

std::vector<std::string> colmap_files(const std::string& path) {
  const bool is_file = is_model_file(path);
  const std::string folder = is_file ? scene::folder_of(scene::absolute_path(path)) : path;
  for (const char* inside : {"/", "/0/", "/sparse/", "/sparse/0/", "/colmap/sparse/0/"}) {
    for (const char* ending : {".bin", ".txt"}) {
      if (is_file && !path.ends_with(ending)) continue;
      std::vector<std::string> paths;
      for (const char* name : {"cameras", "images"}) {
        const std::string file = scene::text(folder, inside, name, ending);
        if (scene::stamp_of(file).exists()) paths.push_back(scene::absolute_path(file));
      }
      if (paths.size() == 2) return paths;
    }
  }
  scene::fail("the folder has no COLMAP model: cameras.bin and images.bin, or cameras.txt and images.txt");
}

std::vector<StoredCamera> read_colmap(const std::string& path) {
  const std::vector<std::string> paths = colmap_files(path);
  const std::map<uint32_t, StoredCamera> lenses = read_colmap_lenses(ColmapFile(paths[0]));
  std::vector<StoredCamera> cameras;
  for (ColmapFile images(paths[1]); images.next_record();) {
    images.number<uint32_t>();
    std::array<double, 7> pose{};  // The quaternion, with w first, and the translation.
    for (double& value : pose) value = images.number<double>();
    const auto lens = lenses.find(images.number<uint32_t>());
    const std::string name = images.photograph();
    if (name.empty()) scene::fail("a photograph has no name");
    if (lens == lenses.end()) scene::fail("the camera of ", scene::one_line(name), " is not in the model");
    const glm::dvec4 rotation(pose[1], pose[2], pose[3], pose[0]);
    if (!(glm::length(rotation) > 0)) scene::fail(scene::one_line(name), " has no rotation");
    const glm::dmat3 to_world = glm::transpose(glm::dmat3(scene::compose({}, rotation, glm::dvec3(1))));
    StoredCamera& stored = cameras.emplace_back(lens->second);
    stored.request.pose = render::swap_opencv_axes(
        scene::translation_by(to_world * -glm::dvec3(pose[4], pose[5], pose[6])) * glm::dmat4(to_world));
    stored.name = name;
    stored.picture = find_photograph(scene::folder_of(paths[1]), name);
  }
  std::ranges::stable_sort(cameras, {}, &StoredCamera::name);
  return cameras;
}

}  // namespace penumbra::output
