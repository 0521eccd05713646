// Giving nodes their instance and class ids.
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "scene/error.hpp"
#include "scene/pose.hpp"
#include "scene/scene.hpp"

namespace penumbra::scene {
namespace {

// Hands out the lowest instance ids that no node has.
class FreeInstanceIds {
 public:
  explicit FreeInstanceIds(std::span<const Node> nodes) {
    for (const Node& node : nodes) {
      if (node.instance_id > 0) taken_.insert(node.instance_id);
    }
  }

  [[nodiscard]] bool is_taken(int id) const { return taken_.contains(id); }
  int next() {
    while (is_taken(++last_)) {
    }
    return last_;
  }

 private:
  std::set<int> taken_;
  int last_ = 0;
};

bool needs_instance_id(const Model& model, int index) {
  if (model.nodes[index].instance_id != kNone) return false;
  while (index != kNone && model.nodes[index].instance_id == kNone) index = model.nodes[index].parent;
  return index == kNone || model.nodes[index].instance_id == 0;
}

}  // namespace

void Scene::apply_label(std::span<const int> indices, const Label& label) {
  if (std::min(label.class_id.value_or(0), label.instance_id.value_or(0)) < 0) fail("an id cannot be negative");
  if (!label.class_name.empty() && !label.class_id) fail("a class's name needs its id");
  if (!label.class_name.empty()) model_.class_names[*label.class_id] = label.class_name;
  std::optional<FreeInstanceIds> free;
  for (const int index : indices) {
    Node& node = model_.nodes[index];
    node.class_id = label.class_id.value_or(node.class_id);
    if (label.instance_id) {
      node.instance_id = *label.instance_id;
    } else if (label.class_id && needs_instance_id(model_, index)) {
      node.instance_id = (free ? *free : free.emplace(model_.nodes)).next();
    }
  }
  model_.is_labelled = true;
  snapshot_.reset();
}

void Scene::label(int node, const Label& label) { apply_label(std::array{index_of(node)}, label); }

std::vector<int> Scene::label_matching(const std::string& pattern, const Label& label) {
  std::vector<bool> matches;
  for (const Node& node : model_.nodes) {
    const std::string& name = name_of(model_, node);
    matches.push_back(name == pattern || fnmatch(pattern.c_str(), name.c_str(), 0) == 0);
  }
  std::vector<int> found;
  for (int i = 0; i < std::ssize(matches); ++i) {
    if (!matches[i]) continue;
    int above = model_.nodes[i].parent;
    while (above != kNone && !matches[above]) above = model_.nodes[above].parent;
    if (above == kNone) found.push_back(i);
  }
  apply_label(found, label);
  if (found.empty()) model_.warnings.push_back(one_line(text("no node's name matches the label's '", pattern, "'")));
  for (int& node : found) node = model_.nodes[node].key;
  return found;
}

// The nodes from there on are new. They keep the ids that the earlier ones do not have.
void Scene::renew_instance_ids(size_t first_index) {
  const std::span<Node> nodes = model_.nodes;
  const FreeInstanceIds earlier(nodes.first(first_index));
  FreeInstanceIds free(nodes);
  std::map<int, int> renewed;
  for (Node& node : nodes.subspan(first_index)) {
    if (!earlier.is_taken(node.instance_id)) continue;
    const auto [entry, is_new] = renewed.try_emplace(node.instance_id);
    if (is_new) entry->second = free.next();
    node.instance_id = entry->second;
  }
}

}  // namespace penumbra::scene
