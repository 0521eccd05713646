// Images are measured as they are added, so that the limits hold before any is decoded.
#include "readers/common/images.hpp"

#include <algorithm>
#include <atomic>
#include <climits>
#include <future>
#include <thread>

#include "readers/common/allowance.hpp"
#include "readers/common/image_formats.hpp"
#include "scene/error.hpp"
#include "scene/limits.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace {

void take_alpha_from(AlphaSource source, std::vector<uint8_t>& rgba) {
  if (source == AlphaSource::kUnchanged) return;
  for (size_t i = 3; source >= AlphaSource::kAlphaOrBrightness && i < rgba.size(); i += 4) {
    if (rgba[i] != 255) return;
  }
  for (size_t i = 0; i < rgba.size(); i += 4) {
    const int brightness = (54 * rgba[i] + 183 * rgba[i + 1] + 19 * rgba[i + 2]) / 256;  // BT.709.
    rgba[i + 3] = source <= AlphaSource::kBlue              ? rgba[i + static_cast<size_t>(source)]
                  : source == AlphaSource::kAlphaOrDarkness ? 255 - brightness
                                                            : brightness;
  }
}

// Why `work` failed; empty if it did not.
std::string problem_of(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const Error& error) {
    return error.what();
  } catch (const std::bad_alloc&) {
    return "it does not fit in memory";
  }
}

}  // namespace

int ImageSet::add(const std::string& name, const std::function<Bytes()>& fetch, AlphaSource alpha) {
  return add_once(name, {name, alpha}, fetch);
}

int ImageSet::add_file(const std::string& name, ModelFiles& files, AlphaSource alpha) {
  // Material libraries in two folders may mean two files by one name.
  return add_once(text(folder_of(files.current_path()), "/", name), {name, alpha},
                  [&] { return files.read_referenced(name); });
}

int ImageSet::add_once(const std::string& key, Entry entry, const std::function<Bytes()>& fetch) {
  const auto [known, is_new] = index_by_key_.try_emplace({key, entry.alpha}, static_cast<int>(entries_.size()));
  if (!is_new) return known->second;
  entry.problem = problem_of([&] {
    entry.encoded = fetch();
    admit(entry);
  });
  return append_item(entries_, std::move(entry));
}

void ImageSet::admit(Entry& entry) {
  const std::string_view bytes = as_text(entry.encoded);
  if (bytes.empty()) fail("it is empty");
  if (bytes.size() > INT_MAX) fail("it is larger than the limit of 2 GiB");
  const glm::i64vec2 size = image_format_of(bytes).measure(bytes);
  if (std::min(size.x, size.y) < 1) fail("it has no pixels");
  if (std::max(size.x, size.y) > kMaxImageSide) {
    fail("it is ", size.x, "x", size.y, ", past the limit of ", kMaxImageSide, " on a side");
  }
  const auto texels = static_cast<size_t>(size.x * size.y);
  if (texels > kMaxTexels - texels_) fail("with it the textures have more pixels than the limit of ", kMaxTexels);
  texels_ += texels;
  allow_for_image(texels);
  entry.image = {static_cast<int>(size.x), static_cast<int>(size.y)};
}

void ImageSet::decode(Entry& entry) {
  const Bytes encoded = std::move(entry.encoded);
  if (!entry.problem.empty()) return;
  entry.problem = problem_of([&] {
    entry.image.rgba.resize(size_t{4} * entry.image.width * entry.image.height);
    image_format_of(as_text(encoded)).decode(as_text(encoded), entry.image);
    take_alpha_from(entry.alpha, entry.image.rgba);
  });
  if (!entry.problem.empty()) entry.image = {};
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

  std::vector<Texture> outcomes;
  for (Entry& entry : entries_) {
    if (entry.problem.empty()) {
      outcomes.push_back({.image = static_cast<int>(model.images.size())});
      model.images.push_back(std::make_shared<Image>(std::move(entry.image)));
    } else {
      outcomes.push_back({.missing = static_cast<int>(model.missing.size())});
      model.missing.push_back({.what = text("texture '", entry.name, "'"), .reason = entry.problem});
    }
  }
  for (Material& material : model.materials) {
    for (Texture& texture : material.textures) {
      if (texture.image == kNone) continue;
      texture.missing = outcomes[texture.image].missing;
      texture.image = outcomes[texture.image].image;
    }
  }
}

}  // namespace penumbra::scene
