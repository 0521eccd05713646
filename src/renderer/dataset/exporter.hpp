// Makes a data set's NeRF, COCO and BOP files from the views that it has stored. Only what is missing or out of date is
// made again, and what no longer follows from the views is deleted.
#pragma once

#include <functional>
#include <memory>
#include <set>

#include "dataset/bop_models.hpp"
#include "dataset/formats.hpp"
#include "dataset/stored_view.hpp"
#include "output/owned_folder.hpp"

namespace penumbra::dataset {

// Every method throws scene::Error if it fails.
class Exporter {
 public:
  // Gives the scene of a sequence, for BOP's models.
  using SceneSource = std::function<std::shared_ptr<const scene::Snapshot>(const Sequence&)>;

  Exporter(output::OwnedFolder& folder, const Formats& formats) : folder_(folder), formats_(formats) {}

  // Before views change: deletes the files that describe them. Only those of `unchanged` stay.
  void withdraw(std::span<const Sequence> unchanged);
  // The same for all views, but the BOP files of single views and of models stay.
  void withdraw_lists();
  // The files of `kept` stay as they are, if there are any. A file in the way of one does not stop the others. Without
  // a source of scenes, the models must have been stored.
  void write(std::span<const Sequence> sequences, std::span<const Sequence> kept = {},
             const SceneSource& scene_of = {});

  // For BOP: stores the model of each class that has none yet. Throws if one has another shape.
  void store_models(const scene::Snapshot& scene, std::span<const scene::Body> bodies);
  // Throws unless the stored model of each one's class has its shape.
  void check_models(std::span<const render::Instance> instances) const;

 private:
  struct ViewPlace {
    const Sequence* sequence;
    const StoredView* view;
  };
  struct Sighting {
    Shape shape;
    const Sequence* sequence;
  };

  void want_own_files(std::span<const Sequence> sequences);
  void remove_unwanted();
  // Also notes that the group is wanted.
  bool lacks(const std::string& group, uint64_t stamp);
  void queue(output::FileGroup group);
  void flush();

  [[nodiscard]] ViewFacts facts_of(const ViewPlace& place) const;
  void for_each_facts(std::span<const ViewPlace> places,
                      const std::function<void(const ViewPlace&, ViewFacts&)>& take) const;
  void write_nerf(const Sequence& sequence);
  void write_coco(std::span<const ViewPlace> places);
  void write_bop(std::span<const ViewPlace> places, const SceneSource& scene_of);
  void write_bop_views(std::span<const ViewPlace> places);
  // Returns the shape of each class that it has.
  std::map<uint32_t, Shape> write_bop_scene(size_t scene, std::span<const ViewPlace> places);
  void write_bop_models(const std::map<uint32_t, Sighting>& classes, const SceneSource& scene_of);
  [[nodiscard]] output::FileGroup model_group(const scene::Snapshot& scene, const scene::Body& body,
                                              uint64_t stamp) const;
  [[nodiscard]] std::optional<Shape> stored_shape(uint32_t class_id) const;
  [[nodiscard]] double millimetres() const { return 1000 * formats_.metres_per_unit; }
  [[nodiscard]] uint64_t stamp_of(std::span<const ViewPlace> places) const;
  static std::vector<ViewPlace> places_in(std::span<const Sequence> sequences);

  output::OwnedFolder& folder_;
  Formats formats_;
  std::set<std::string> wanted_;
  std::vector<output::FileGroup> queued_;
  size_t queued_bytes_ = 0;
  std::vector<std::string> errors_;
};

}  // namespace penumbra::dataset
