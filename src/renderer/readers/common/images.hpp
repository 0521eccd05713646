// Collects a model's encoded images, and decodes them.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "readers/common/files.hpp"
#include "scene/model.hpp"

namespace penumbra::scene {

// What becomes an image's alpha. Opacity maps hold theirs in any channel.
enum class AlphaSource : uint8_t { kRed, kGreen, kBlue, kUnchanged, kBrightness, kAlphaOrBrightness, kAlphaOrDarkness };

class ImageSet {
 public:
  // The index for a Texture. `fetch` is called once for each name, and may throw Error. An image that cannot be had
  // or decoded becomes one of the model's missing files, and the textures that use it point there.
  int add(const std::string& name, const std::function<Bytes()>& fetch, AlphaSource alpha = AlphaSource::kUnchanged);
  int add_file(const std::string& name, ModelFiles& files, AlphaSource alpha = AlphaSource::kUnchanged);

  // Decodes on all cores, and fills in the model's images and missing files.
  void finish(Model& model);

 private:
  struct Entry {
    std::string name;
    AlphaSource alpha;
    Bytes encoded;
    Image image;
    std::string problem;
  };
  int add_once(const std::string& key, Entry entry, const std::function<Bytes()>& fetch);
  void admit(Entry& entry);
  static void decode(Entry& entry);

  std::vector<Entry> entries_;
  std::map<std::pair<std::string, AlphaSource>, int> index_by_key_;
  size_t texels_ = 0;
};

}  // namespace penumbra::scene
