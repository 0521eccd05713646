// PNG, JPEG, TGA, BMP and GIF textures, through stb_image.
#include "readers/images.hpp"

#include <stb_image.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <climits>
#include <future>
#include <thread>

#include "readers/allowance.hpp"
#include "scene/error.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene {
namespace {

constexpr const char* kNoMemory = "it does not fit in memory";

// stb makes up the rest of some files that end early. Fed through callbacks, it shows when it asks for more.
struct Feed {
  std::string_view rest;
  const char* look_ahead = nullptr;  // stb's own buffer, which it fills first, and then with more than it needs.
  bool ran_out = false;
};

constexpr stbi_io_callbacks kFeedCallbacks{
    .read =
        [](void* context, char* into, int wanted) {
          Feed& feed = *static_cast<Feed*>(context);
          if (!feed.look_ahead) feed.look_ahead = into;
          const auto taken = static_cast<int>(feed.rest.copy(into, wanted));
          feed.rest.remove_prefix(taken);
          feed.ran_out |= taken < (into == feed.look_ahead ? 1 : wanted);
          return taken;
        },
    .skip =
        [](void* context, int count) {
          std::string_view& rest = static_cast<Feed*>(context)->rest;
          rest.remove_prefix(std::min<size_t>(count, rest.size()));
        },
    .eof = [](void* context) { return static_cast<Feed*>(context)->rest.empty() ? 1 : 0; },
};

Image decode_image(const Bytes& encoded) {
  Image image;
  Feed feed{as_text(encoded)};
  errno = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_callbacks(&kFeedCallbacks, &feed, &image.width, &image.height, nullptr, STBI_rgb_alpha),
      stbi_image_free);
  if (!pixels && errno == ENOMEM) fail(kNoMemory);
  if (feed.ran_out) fail("it is cut short");
  if (!pixels) {
    const std::string_view reason = stbi_failure_reason() ? stbi_failure_reason() : "";
    fail(reason == "outofmem" || reason == "too large" ? "it is too large to decode" : "it is damaged");
  }
  image.rgba.assign(pixels.get(), pixels.get() + size_t{4} * image.width * image.height);
  if (image.rgba.empty()) fail("it has no pixels");
  return image;
}

// Why `work` failed; empty if it did not.
std::string problem_of(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const Error& error) {
    return error.what();
  } catch (const std::bad_alloc&) {
    return kNoMemory;
  }
}

}  // namespace

int ImageSet::add(const std::string& name, const std::function<Bytes()>& fetch) {
  const auto [known, is_new] = index_by_name_.try_emplace(name, static_cast<int>(entries_.size()));
  if (!is_new) return known->second;
  Entry& entry = entries_.emplace_back(Entry{.name = name});
  entry.problem = problem_of([&] { admit(entry.encoded = fetch()); });
  return known->second;
}

void ImageSet::admit(const Bytes& encoded) {
  int width = 0;
  int height = 0;
  if (encoded.empty()) fail("it is empty");
  if (encoded.size() > INT_MAX) fail("it is larger than the limit of 2 GiB");
  if (!stbi_info_from_memory(encoded.data(), static_cast<int>(encoded.size()), &width, &height, nullptr)) {
    fail("it is not a PNG, JPEG, TGA, BMP or GIF image that can be decoded");
  }
  const int64_t rows = std::abs(int64_t{height});  // A BMP's is negative if its rows run from the top.
  if (std::max<int64_t>(width, rows) > kMaxImageSide) {
    fail("it is ", width, "x", rows, ", past the limit of ", kMaxImageSide, " on a side");
  }
  const size_t texels = static_cast<size_t>(width) * rows;
  if (texels > kMaxTexels - texels_) fail("with it the textures have more pixels than the limit of ", kMaxTexels);
  texels_ += texels;
  allow_for_image(texels);
}

void ImageSet::decode(Entry& entry) {
  if (entry.problem.empty()) entry.problem = problem_of([&] { entry.image = decode_image(entry.encoded); });
  entry.encoded = Bytes();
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
