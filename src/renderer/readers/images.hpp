// Collects a model's encoded images, and decodes them.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "readers/files.hpp"
#include "scene/model.hpp"

namespace penumbra::scene {

class ImageSet {
 public:
  // The index for a Texture. `fetch` is called once for each name, and may throw Error. An image that cannot be had
  // or decoded becomes one of the model's missing files, and the textures that use it point there.
  int add(const std::string& name, const std::function<Bytes()>& fetch);

  // Decodes on all cores, and fills in the model's images and missing files.
  void finish(Model& model);

 private:
  struct Entry {
    std::string name;
    Bytes encoded;
    Image image;
    std::string problem;
  };
  void admit(const Bytes& encoded);
  static void decode(Entry& entry);

  std::vector<Entry> entries_;
  std::map<std::string, int> index_by_name_;
  size_t texels_ = 0;
};

}  // namespace penumbra::scene
