// A node's transform is a list of steps, and an animation changes the numbers of those steps.
#include "readers/collada/collada.hpp"
#include "readers/common/nodes.hpp"
#include "readers/common/text.hpp"

namespace penumbra::scene::collada {
namespace {

struct Step {
  std::string_view kind;
  std::string_view sid;
  std::vector<double> numbers;
};

std::vector<Step> steps_of(XmlNode node) {
  static const std::map<std::string_view, size_t> counts{{"matrix", 16}, {"translate", 3}, {"rotate", 4},
                                                         {"scale", 3},   {"lookat", 9},    {"skew", 7}};
  std::vector<Step> steps;
  for (const XmlNode child : node) {
    const auto count = counts.find(name_of(child));
    if (count != counts.end())
      steps.push_back({count->first, attribute_of(child, "sid"), numbers_of(child, count->second)});
  }
  return steps;
}

// RenderMan's: points slide along `along`, so that `turned` turns towards it by the angle.
glm::dmat4 skew(double radians, const glm::dvec3& turned, glm::dvec3 along) {
  along = glm::normalize(along);
  const glm::dvec3 across = turned - along * glm::dot(turned, along);
  const double before = std::atan2(glm::dot(turned, along), glm::length(across));
  return glm::dmat3(1) +
         glm::outerProduct(along, glm::normalize(across)) * (std::tan(before + radians) - std::tan(before));
}

glm::dmat4 product_of(std::span<const Step> steps) {
  glm::dmat4 product(1);
  for (const Step& step : steps) {
    const auto vector = [&step](size_t first) {
      return glm::dvec3(step.numbers[first], step.numbers[first + 1], step.numbers[first + 2]);
    };
    if (step.kind == "matrix") product *= matrix_from_rows(step.numbers);
    if (step.kind == "translate") product *= translation_by(vector(0));
    if (step.kind == "rotate") product *= rotation_about(vector(0), glm::radians(step.numbers[3]));
    if (step.kind == "scale") product *= scaling_by(vector(0));
    if (step.kind == "lookat") product *= frame_towards(vector(0), vector(3) - vector(0), vector(6));
    if (step.kind == "skew" && step.numbers[0] != 0)
      product *= skew(glm::radians(step.numbers[0]), vector(1), vector(4));
  }
  return product;
}

// Some numbers of one step.
struct Track {
  size_t step;
  size_t first;
  size_t width;
  Curve curve;
};

// From what follows a step's name: nothing, `.X`, `.ANGLE`, `(2)`, or `(3)(0)` with the column first.
size_t first_number_named(std::string_view selector) {
  if (selector.empty()) return 0;
  if (selector == ".ANGLE") return 3;
  if (selector[0] == '.')
    return selector.size() == 2 ? std::string_view("XYZ").find(selector[1]) : std::string_view::npos;
  const auto number = [selector](size_t open) -> size_t {
    return to_index(parse_number(selector.substr(open + 1, selector.find(')', open) - open - 1)).value_or(-1));
  };
  const size_t second = selector.find('(', 1);
  return number(0) + (second == std::string_view::npos ? 0 : 4 * number(second));
}

class ClipReader {
 public:
  explicit ClipReader(const Document& document) : document_(document) {}

  void add_channels_below(XmlNode animation) {
    animation.find_node([this](XmlNode element) {
      if (name_of(element) == "channel") add_channel(element);
      return false;
    });
  }

  Animation finish(std::string_view name, const std::multimap<XmlNode, int>& instances) {
    Animation animation{std::string(name)};
    for (const auto& [node, tracks] : tracks_) {
      std::vector<Step> steps = steps_of(node);
      std::vector<const Curve*> curves;
      for (const Track& track : tracks) curves.push_back(&track.curve);
      const auto transform_at = [&](double seconds) {
        for (const Track& track : tracks) {
          for (size_t i = 0; i < track.width; ++i)
            steps[track.step].numbers[track.first + i] = track.curve.at(seconds, i);
        }
        return product_of(steps);
      };
      for (auto [instance, end] = instances.equal_range(node); instance != end; ++instance) {
        add_sampled_channels(animation, instance->second, curves, transform_at);
      }
    }
    // The map's order is that of addresses.
    std::ranges::stable_sort(animation.channels, {}, &Channel::node);
    return animation;
  }

 private:
  void add_channel(XmlNode channel) {
    const std::string_view target = attribute_of(channel, "target");
    const size_t slash = target.find('/');
    const XmlNode node = document_.find("node", target.substr(0, slash));
    if (!node || slash == std::string_view::npos) return;
    const std::string_view member = target.substr(slash + 1);
    const std::string_view sid = member.substr(0, member.find_first_of(".("));
    const std::vector<Step> steps = steps_of(node);
    const auto step = std::ranges::find(steps, sid, &Step::sid);
    if (step == steps.end()) return;

    const XmlNode sampler = document_.require("sampler", attribute_of(channel, "source"));
    Curve curve{document_.numbers_of(input_of(sampler, "INPUT")).numbers,
                document_.numbers_of(input_of(sampler, "OUTPUT")).numbers};
    if (curve.times.empty()) return;
    const size_t width = std::max<size_t>(curve.values.size() / curve.times.size(), 1);
    curve.check(width);
    if (const XmlNode kinds = input_of(sampler, "INTERPOLATION")) {
      for (const std::string_view kind : document_.words_of(kinds)) curve.holds.push_back(kind == "STEP");
    }
    const size_t first = first_number_named(member.substr(sid.size()));
    if (first >= step->numbers.size() || width > step->numbers.size() - first)
      fail("the animation of ", in_quotes(target), " does not fit it");
    tracks_[node].push_back({static_cast<size_t>(step - steps.begin()), first, width, std::move(curve)});
  }

  const Document& document_;
  std::map<XmlNode, std::vector<Track>> tracks_;
};

}  // namespace

glm::dmat4 transform_of(XmlNode node) { return product_of(steps_of(node)); }

// Without clips, all of a file's animations play together.
std::vector<Animation> read_animations(const Document& document, const std::multimap<XmlNode, int>& instances) {
  std::vector<Animation> animations;
  for (const XmlNode clip : document.library("library_animation_clips", "animation_clip")) {
    ClipReader reader(document);
    for (const XmlNode instance : children_of(clip, "instance_animation"))
      reader.add_channels_below(document.find("animation", attribute_of(instance, "url")));
    animations.push_back(
        reader.finish(attribute_of(clip, attribute_of(clip, "name").empty() ? "id" : "name"), instances));
  }
  if (!animations.empty()) return animations;
  ClipReader reader(document);
  for (const XmlNode animation : document.library("library_animations", "animation"))
    reader.add_channels_below(animation);
  if (Animation whole = reader.finish("", instances); !whole.channels.empty()) animations.push_back(std::move(whole));
  return animations;
}

}  // namespace penumbra::scene::collada
