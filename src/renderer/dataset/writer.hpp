// Writes a data set from a loop of your own. docs/datasets.md describes its files.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "dataset/formats.hpp"

namespace penumbra::dataset {

struct WriterSettings {
  Formats formats;
  ViewFormats view_formats;
  bool overwrite = false;  // The folder's earlier data set goes, once there is a first frame or model to add.
};

// One writer at a time may use a folder. It changes only the files that it can show are its own, and never one of a
// frame's inputs. Every method throws scene::Error. Use it from one thread at a time.
class Writer {
 public:
  // Takes up the views that the folder has, and refuses one that has other settings.
  explicit Writer(const std::string& folder, const WriterSettings& settings = {});
  ~Writer();

  // The least that a frame must have.
  [[nodiscard]] render::Outputs outputs() const;
  // Whether all of that view's files are there.
  [[nodiscard]] bool has(size_t index) const;
  // Whether another release, which may draw differently, has drawn some of the views.
  [[nodiscard]] bool mixes_releases() const;

  // Stores a file for each of the frame's outputs, in place of any earlier view of that index. They are on the disk
  // when this returns.
  void add(size_t index, const render::Frame& frame);
  // For a frame that has lost its scene: with the text of its sidecar, and the absolute paths of its inputs.
  void add(size_t index, const render::Frame& frame, std::string sidecar, std::span<const std::string> inputs);
  // BOP needs a model of each class. A frame that has its scene brings them. This takes those of hidden nodes too.
  void add_models(scene::Scene scene);

  // Makes the formats from all the folder's views, and lets go of the folder.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace penumbra::dataset
