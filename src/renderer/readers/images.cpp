// PNG, JPEG, TGA, BMP and GIF textures, through stb_image.
#include "readers/images.hpp"

#include <stb_image.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <future>
#include <thread>

#include "readers/allowance.hpp"
#include "scene/error.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene {

int ImageSet::add(const std::string& name, const std::function<Bytes()>& fetch) {
  const auto [known, is_new] = index_by_name_.try_emplace(name, static_cast<int>(entries_.size()));
  if (!is_new) return known->second;
  Entry& entry = entries_.emplace_back(Entry{.name = name});
  int width = 0;
  int height = 0;
  try {
    entry.encoded = fetch();
    if (entry.encoded.empty() || entry.encoded.size() > INT_MAX ||
        !stbi_info_from_memory(entry.encoded.data(), static_cast<int>(entry.encoded.size()), &width, &height,
                               nullptr)) {
      fail("it is not a PNG, JPEG, TGA, BMP or GIF image");
    }
  } catch (const Error& error) {
    entry.problem = error.what();
    return known->second;
  }
  if (std::max(width, height) > kMaxImageSide) {
    fail("texture '", name, "' is ", width, "x", height, ", past the limit of ", kMaxImageSide, " on a side");
  }
  const size_t texels = static_cast<size_t>(width) * std::abs(height);
  texels_ += texels;
  if (texels_ > kMaxTexels) fail("the textures have more pixels than the limit of ", kMaxTexels);
  allow_for_image(texels);
  return known->second;
}

void ImageSet::decode(Entry& entry) {
  if (!entry.problem.empty()) return;
  Image& image = entry.image;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(entry.encoded.data(), static_cast<int>(entry.encoded.size()), &image.width, &image.height,
                            nullptr, STBI_rgb_alpha),
      stbi_image_free);
  entry.encoded = Bytes();
  if (pixels) image.rgba.assign(pixels.get(), pixels.get() + size_t{4} * image.width * image.height);
  if (image.rgba.empty()) entry.problem = "it is corrupt";
}

void ImageSet::finish(Model& model) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < entries_.size(); i = next++) decode(entries_[i]);
  };
  constexpr size_t kMaxThreads = 8;
  const size_t threads = std::min({entries_.size(), size_t{std::thread::hardware_concurrency()}, kMaxThreads});
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < threads; ++i) others.push_back(std::async(work));
  work();
  for (std::future<void>& other : others) other.get();

  std::vector<int> final_index;
  for (Entry& entry : entries_) {
    final_index.push_back(entry.problem.empty() ? static_cast<int>(model.images.size()) : kNone);
    if (entry.problem.empty()) {
      model.images.push_back(std::move(entry.image));
    } else {
      model.warnings.push_back(one_line(text("texture '", entry.name, "' is left out: ", entry.problem)));
    }
  }
  for (Material& material : model.materials) {
    for (Texture& texture : material.textures) {
      if (texture.image != kNone) texture.image = final_index[texture.image];
    }
  }
}

}  // namespace penumbra::scene
