// Each group of files has a stamp of the views that it describes, so a run that has nothing to do reads no sidecar.
#include "dataset/exporter.hpp"

#include <algorithm>
#include <utility>

#include "base/tasks.hpp"
#include "dataset/bop.hpp"
#include "dataset/coco.hpp"
#include "dataset/nerf.hpp"

namespace penumbra::dataset {
namespace {

constexpr std::string_view kExportGroup = "export ";  // A folder's other groups are left alone.
constexpr size_t kViewsAtOnce = 64;

template <class... Pieces>
std::string export_group(const Pieces&... pieces) {
  return scene::text(kExportGroup, pieces...);
}

std::string nerf_group(const Sequence& sequence) { return export_group("nerf ", sequence.folder); }
std::string bop_view_group(const StoredView& view) {
  return export_group("bop view ", view.bop_scene, " ", view.bop_image);
}
std::string bop_scene_group(size_t scene) { return export_group("bop scene ", scene); }
std::string bop_model_group(uint32_t class_id) { return export_group("bop model ", class_id); }

void check_same_shape(uint32_t class_id, const Shape& one, const Shape& other) {
  if (one.matches(other)) return;
  scene::fail("BOP has one rigid model for each class, but instances of class ", class_id,
              " differ in their shape or size; give each shape a class of its own");
}

[[noreturn]] void fail_without_model(uint32_t class_id) {
  scene::fail("BOP needs the model of class ", class_id,
              ", and a frame that was pickled has no meshes; call add_models with its scene");
}

}  // namespace

std::vector<Exporter::ViewPlace> Exporter::places_in(std::span<const Sequence> sequences) {
  std::vector<ViewPlace> places;
  for (const Sequence& sequence : sequences) {
    for (const StoredView& view : sequence.views) places.push_back({&sequence, &view});
  }
  return places;
}

uint64_t Exporter::stamp_of(std::span<const ViewPlace> places) const {
  std::string all = output::json_text(formats_.metres_per_unit);
  for (const auto& [sequence, view] : places) {
    all += scene::text(" ", sequence->path_of(*view, sequence->color_ending), " ", view->coco_id, " ", view->stamp);
  }
  return scene::digest_of(all);
}

bool Exporter::lacks(const std::string& group, uint64_t stamp) {
  wanted_.insert(group);
  return !folder_.has(group, stamp);
}

// Many groups share each sync.
void Exporter::queue(output::FileGroup group) {
  constexpr size_t kFileCost = 64 << 10;
  constexpr size_t kFullQueue = 64 << 20;
  for (const output::File& file : group.files) queued_bytes_ += file.bytes.size() + kFileCost;
  queued_.push_back(std::move(group));
  if (queued_bytes_ >= kFullQueue) flush();
}

void Exporter::flush() {
  queued_bytes_ = 0;
  scene::append_all(errors_, folder_.put(std::exchange(queued_, {})));
}

ViewFacts Exporter::facts_of(const ViewPlace& place) const {
  const std::string path = folder_.path_of(place.sequence->path_of(*place.view, ".json"));
  ViewFacts facts = read_facts(path);
  if ((formats_.coco || formats_.bop) && !facts.frame.instances)
    scene::fail(scene::one_line(path), " has no instances");
  validate(formats_, facts.frame.camera);
  return facts;
}

// They are read on all cores, and taken in order.
void Exporter::for_each_facts(std::span<const ViewPlace> places,
                              const std::function<void(const ViewPlace&, ViewFacts&)>& take) const {
  for (size_t first = 0; first < places.size(); first += kViewsAtOnce) {
    std::vector<ViewFacts> facts(std::min(kViewsAtOnce, places.size() - first));
    parallel_for(static_cast<uint32_t>(facts.size()), [&](uint32_t i) { facts[i] = facts_of(places[first + i]); });
    for (size_t i = 0; i < facts.size(); ++i) take(places[first + i], facts[i]);
  }
}

void Exporter::write_nerf(const Sequence& sequence) {
  const std::vector<ViewPlace> places = places_in({&sequence, 1});
  const uint64_t stamp = stamp_of(places);
  if (places.empty() || !lacks(nerf_group(sequence), stamp)) return;
  std::vector<ViewFacts> all;
  for_each_facts(
      places, [&](const ViewPlace&, ViewFacts& facts) { all.emplace_back(std::move(facts)).frame.instances.reset(); });
  queue({nerf_group(sequence), stamp, nerf_files(sequence, all)});
}

void Exporter::write_coco(std::span<const ViewPlace> places) {
  const uint64_t stamp = stamp_of(places);
  if (!lacks(export_group("coco"), stamp)) return;
  CocoFile coco;
  for_each_facts(places, [&](const ViewPlace& place, const ViewFacts& facts) {
    coco.add(place.view->coco_id, place.sequence->path_of(*place.view, place.sequence->color_ending), facts);
  });
  queue({export_group("coco"), stamp, {{kCocoName, coco.text()}}});
}

void Exporter::write_bop_views(std::span<const ViewPlace> places) {
  std::vector<ViewPlace> lacking;
  std::ranges::copy_if(places, std::back_inserter(lacking), [this](const ViewPlace& place) {
    return lacks(bop_view_group(*place.view), stamp_of({&place, 1}));
  });
  for (size_t first = 0; first < lacking.size(); first += kViewsAtOnce) {
    std::vector<output::FileGroup> groups(std::min(kViewsAtOnce, lacking.size() - first));
    parallel_for(static_cast<uint32_t>(groups.size()), [&](uint32_t i) {
      const ViewPlace& place = lacking[first + i];
      const Sequence& sequence = *place.sequence;
      const auto read = [&](const std::string& ending) {
        return output::read_file(folder_.path_of(sequence.path_of(*place.view, ending)));
      };
      groups[i] = {bop_view_group(*place.view), stamp_of({&place, 1}),
                   bop_view_files(*place.view, facts_of(place), read(sequence.color_ending), sequence.color_ending,
                                  read(sequence.depth_ending), millimetres())};
    });
    for (output::FileGroup& group : groups) queue(std::move(group));
  }
}

std::map<uint32_t, Shape> Exporter::write_bop_scene(size_t scene, std::span<const ViewPlace> places) {
  const std::string group = bop_scene_group(scene);
  const uint64_t stamp = stamp_of(places);
  if (!lacks(group, stamp))
    return output::parse_json(folder_.records().at(group).note).get<std::map<uint32_t, Shape>>();
  BopScene lists(millimetres());
  std::map<uint32_t, Shape> shapes;
  for_each_facts(places, [&](const ViewPlace& place, const ViewFacts& facts) {
    lists.add(*place.view, facts);
    for (const render::Instance& instance : *facts.frame.instances) {
      const Shape shape{instance.box, instance.fingerprint};
      check_same_shape(instance.class_id, shapes.try_emplace(instance.class_id, shape).first->second, shape);
    }
  });
  queue({group, stamp, lists.files(scene), output::json_text(shapes)});
  return shapes;
}

output::FileGroup Exporter::model_group(const scene::Snapshot& scene, const scene::Body& body, uint64_t stamp) const {
  BopModel model = bop_model(scene, body, millimetres());
  const Shape shape{scene::box_of(body), scene::fingerprint_of(body)};
  return {bop_model_group(body.class_id),
          stamp,
          {std::move(model.file)},
          output::json_text({{"shape", shape}, {"info", model.info}})};
}

std::optional<Shape> Exporter::stored_shape(uint32_t class_id) const {
  const output::OwnedFolder::Record* record = folder_.find(bop_model_group(class_id));
  return record ? std::optional(output::parse_json(record->note).at("shape").get<Shape>()) : std::nullopt;
}

void Exporter::store_models(const scene::Snapshot& scene, std::span<const scene::Body> bodies) {
  std::map<uint32_t, Shape> shapes;
  std::vector<output::FileGroup> groups;
  for (const scene::Body& body : bodies) {
    const Shape shape{scene::box_of(body), scene::fingerprint_of(body)};
    if (!shapes.contains(body.class_id)) {
      const std::optional<Shape> stored = stored_shape(body.class_id);
      if (!stored) groups.push_back(model_group(scene, body, 0));
      shapes[body.class_id] = stored.value_or(shape);
    }
    check_same_shape(body.class_id, shapes[body.class_id], shape);
  }
  for (const std::string& error : folder_.put(std::move(groups))) scene::fail(error);
}

void Exporter::check_models(std::span<const render::Instance> instances) const {
  for (const render::Instance& instance : instances) {
    const std::optional<Shape> stored = stored_shape(instance.class_id);
    if (!stored) fail_without_model(instance.class_id);
    check_same_shape(instance.class_id, *stored, {instance.box, instance.fingerprint});
  }
}

void Exporter::write_bop_models(const std::map<uint32_t, Sighting>& classes, const SceneSource& scene_of) {
  std::map<const Sequence*, std::set<uint32_t>> by_sequence;
  for (const auto& [class_id, sighting] : classes) by_sequence[sighting.sequence].insert(class_id);
  for (auto& [sequence, ids] : by_sequence) {
    if (!scene_of) break;
    const uint64_t stamp = stamp_of(places_in({sequence, 1}));
    std::erase_if(ids, [&](uint32_t class_id) { return !lacks(bop_model_group(class_id), stamp); });
    if (ids.empty()) continue;
    const std::shared_ptr<const scene::Snapshot> scene = scene_of(*sequence);
    for (const scene::Body& body : scene::bodies_of(*scene)) {
      if (!ids.contains(body.class_id) ||
          !classes.at(body.class_id).shape.matches({scene::box_of(body), scene::fingerprint_of(body)}))
        continue;
      ids.erase(body.class_id);
      queue(model_group(*scene, body, stamp));
    }
    if (!ids.empty())
      scene::fail("the model of ", scene::one_line(sequence->folder), " has changed since its views were drawn");
  }
  flush();
  if (!errors_.empty()) return;

  JsonLines info;
  for (const auto& [class_id, sighting] : classes) {
    const output::OwnedFolder::Record* record = folder_.find(bop_model_group(class_id));
    if (!record) fail_without_model(class_id);
    wanted_.insert(bop_model_group(class_id));
    info.add(class_id, output::parse_json(record->note).at("info"));
  }
  const output::File file{scene::text(kBopName, "/models/models_info.json"), info.object()};
  if (const uint64_t stamp = scene::digest_of(file.bytes); lacks(export_group("bop models"), stamp))
    queue({export_group("bop models"), stamp, {file}});
}

void Exporter::write_bop(std::span<const ViewPlace> places, const SceneSource& scene_of) {
  if (places.empty()) return;
  std::map<size_t, std::vector<ViewPlace>> scenes;
  for (const ViewPlace& place : places) scenes[place.view->bop_scene].push_back(place);
  std::map<uint32_t, Sighting> classes;
  for (const auto& [scene, own] : scenes) {
    for (const auto& [class_id, shape] : write_bop_scene(scene, own)) {
      check_same_shape(class_id, classes.try_emplace(class_id, Sighting{shape, own[0].sequence}).first->second.shape,
                       shape);
    }
  }
  write_bop_models(classes, scene_of);
  write_bop_views(places);
  if (const uint64_t stamp = stamp_of(places.first(1)); lacks(export_group("bop camera"), stamp)) {
    queue({export_group("bop camera"), stamp, {bop_camera_file(facts_of(places[0]), millimetres())}});
  }
}

void Exporter::want_own_files(std::span<const Sequence> sequences) {
  for (const Sequence& sequence : sequences) {
    wanted_.insert(nerf_group(sequence));
    if (!formats_.bop) continue;
    for (const StoredView& view : sequence.views)
      wanted_.insert({bop_view_group(view), bop_scene_group(view.bop_scene)});
    const auto scene = sequence.views.empty() ? folder_.records().end()
                                              : folder_.records().find(bop_scene_group(sequence.views[0].bop_scene));
    if (scene == folder_.records().end()) continue;
    for (const auto& [class_id, shape] : output::parse_json(scene->second.note).get<std::map<uint32_t, Shape>>())
      wanted_.insert(bop_model_group(class_id));
  }
}

void Exporter::remove_unwanted() {
  folder_.remove_if(
      [this](const std::string& group) { return group.starts_with(kExportGroup) && !wanted_.contains(group); });
  wanted_.clear();
}

void Exporter::withdraw(std::span<const Sequence> unchanged) {
  want_own_files(unchanged);
  remove_unwanted();
}

void Exporter::withdraw_lists() {
  folder_.remove_if([](const std::string& group) {
    return group.starts_with(kExportGroup) && !group.starts_with(export_group("bop view ")) &&
           !group.starts_with(export_group("bop model "));
  });
}

void Exporter::write(std::span<const Sequence> sequences, std::span<const Sequence> kept, const SceneSource& scene_of) {
  want_own_files(kept);
  const std::vector<ViewPlace> places = places_in(sequences);
  for (size_t i = 0; formats_.nerf && i < sequences.size(); ++i) write_nerf(sequences[i]);
  flush();
  if (formats_.coco) write_coco(places);
  flush();
  if (formats_.bop) write_bop(places, scene_of);
  flush();
  if (const std::vector<std::string> errors = std::exchange(errors_, {}); !errors.empty()) {
    scene::fail(errors[0], errors.size() > 1 ? scene::text("; ", errors.size() - 1, " more are in the way") : "");
  }
  // Stored models could not be made again without their scene, so they stay.
  for (const auto& [group, record] : folder_.records()) {
    if (formats_.bop && !scene_of && group.starts_with(export_group("bop model "))) wanted_.insert(group);
  }
  remove_unwanted();
}

}  // namespace penumbra::dataset
