// COCO's file for detection and instance segmentation.
#pragma once

#include <map>

#include "dataset/stored_view.hpp"

namespace penumbra::dataset {

class CocoFile {
 public:
  // Throws scene::Error if a class has had another name.
  void add(uint64_t image_id, const std::string& picture_path, const ViewFacts& facts);
  [[nodiscard]] std::string text() const;

 private:
  void name_class(uint32_t id, const std::string& name);

  JsonLines images_;
  JsonLines annotations_;
  size_t annotation_count_ = 0;
  std::map<uint32_t, std::string> classes_;
};

}  // namespace penumbra::dataset
