// The sheet is made from the files, so it also shows what earlier runs drew.
#include "cli/batch/contact_sheet.hpp"

#include <filesystem>

#include "cli/batch/ownership.hpp"
#include "output/canvas.hpp"

namespace penumbra::cli {
namespace {

constexpr size_t kMostThumbnails = 120;
constexpr int kThumbnailSide = 192;
constexpr double kCaptionHeight = 13;

struct Thumbnail {
  const BatchModel* model;
  const BatchView* view;
};

std::vector<Thumbnail> choose_thumbnails(const Manifest& manifest) {
  std::vector<const BatchModel*> done;
  for (const BatchModel& model : manifest.models) {
    if (model.status == "done") done.push_back(&model);
  }
  std::vector<Thumbnail> chosen;
  const size_t models = std::min(done.size(), kMostThumbnails);
  for (size_t i = 0; i < models; ++i) {
    const size_t views = std::min(manifest.views.size(), kMostThumbnails / models);
    for (size_t j = 0; j < views; ++j) {
      chosen.push_back({done[i * done.size() / models], &manifest.views[j * manifest.views.size() / views]});
    }
  }
  return chosen;
}

render::Resolution fitted_into(render::Resolution size, render::Resolution box) {
  const double scale = std::min(double(box.width) / size.width, double(box.height) / size.height);
  return {std::max(static_cast<int>(size.width * scale), 1), std::max(static_cast<int>(size.height * scale), 1)};
}

std::string caption_of(const Thumbnail& thumbnail, int width) {
  std::string name = scene::one_line(thumbnail.model->folder);
  const auto caption = [&] { return name + "/" + thumbnail.view->name; };
  while (!name.empty() && output::Canvas::text_width(caption(), kCaptionHeight) > width) {
    // A whole UTF-8 letter: its continuation bytes start with the bits 10.
    while ((name.back() & 0xC0) == 0x80) name.pop_back();
    name.pop_back();
  }
  return caption();
}

// At every step, the manifest has the checksum of the sheet that is there.
void replace_sheet(BatchFolder& folder, Manifest& manifest, std::string bytes) {
  const std::string path = folder.path_of(kContactSheetName);
  const Checksum checksum = checksum_of(bytes);
  const FileState state = state_of(path, manifest.contact_sheet);
  if (state == FileState::kOwn && checksum == manifest.contact_sheet) return;
  if (state != FileState::kForeign) std::filesystem::remove(path);
  manifest.contact_sheet = checksum;
  folder.begin(manifest);
  output::write_files({{{folder.work_path() + "/" + kContactSheetName, std::move(bytes)}}});
  if (!folder.place(kContactSheetName, path)) scene::fail(path, " is not as this batch wrote it, so it is left alone");
  folder.finish(manifest);
}

}  // namespace

void write_contact_sheet(BatchFolder& folder, Manifest& manifest) {
  constexpr int kGap = 8;
  const std::vector<Thumbnail> thumbnails = choose_thumbnails(manifest);
  if (thumbnails.empty()) return;
  const int count = static_cast<int>(thumbnails.size());
  const int columns = static_cast<int>(std::ceil(std::sqrt(count)));
  const render::Resolution box{kThumbnailSide,
                               fitted_into(manifest.views[0].resolution, {kThumbnailSide, kThumbnailSide}).height};
  const glm::ivec2 cell(box.width + kGap, box.height + 3 * kGap);
  output::Canvas sheet({columns * cell.x + kGap, (count + columns - 1) / columns * cell.y + kGap});
  for (int i = 0; i < count; ++i) {
    render::Resolution size;
    const std::string path =
        folder.path_of(*thumbnails[i].model, thumbnails[i].view->name + manifest.settings.files[0].path);
    const std::vector<uint8_t> rgba = output::decode_picture(output::read_file(path), size);
    const glm::ivec2 corner = glm::ivec2(i % columns, i / columns) * cell + kGap;
    sheet.draw_picture({size, rgba}, corner, fitted_into(size, box));
    sheet.draw_text(caption_of(thumbnails[i], box.width), corner + glm::ivec2(0, box.height + kCaptionHeight + 1),
                    kCaptionHeight);
  }
  replace_sheet(folder, manifest, sheet.encode(kContactSheetName));
}

}  // namespace penumbra::cli
