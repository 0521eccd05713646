// Reading any file gives a model that can be posed, or an error. PENUMBRA_FUZZ_FORMAT is the ending of the files'
// format; `mtl` and `image` are for the files that a model names.
#include <zlib.h>

#include <cstdlib>
#include <string>

#include "readers/obj/mtl.hpp"
#include "readers/readers.hpp"
#include "scene/scene.hpp"

namespace {

using namespace penumbra::scene;

// A ZIP archive of stored entries. Random changes to a real one would never get past its checksums.
Bytes zip_of(std::initializer_list<std::pair<std::string_view, std::string_view>> entries) {
  const auto number = [](size_t value, size_t bytes) {
    return std::string(reinterpret_cast<const char*>(&value), bytes);
  };
  std::string body;
  std::string directory;
  for (const auto& [name, content] : entries) {
    const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size());
    const std::string fields = number(20, 2) + number(0, 8) + number(checksum, 4) + number(content.size(), 4) +
                               number(content.size(), 4) + number(name.size(), 4);
    directory += text("PK\1\2", number(20, 2), fields, number(0, 8), number(0, 2), number(body.size(), 4), name);
    body += text("PK\3\4", fields, name, content);
  }
  const std::string whole =
      text(body, directory, "PK\5\6", number(0, 4), number(entries.size(), 2), number(entries.size(), 2),
           number(directory.size(), 4), number(body.size(), 4), number(0, 2));
  return {whole.begin(), whole.end()};
}

// A 3MF input is its model part; and after a zero byte, the slicer's notes.
Bytes package_of(std::string_view input) {
  const size_t end = std::min(input.find('\0'), input.size());
  return zip_of({{"_rels/.rels", R"(<Relationships><Relationship Target="/m.model" Type="/3dmodel"/></Relationships>)"},
                 {"m.model", input.substr(0, end)},
                 {"Metadata/model_settings.config", input.substr(std::min(end + 1, input.size()))}});
}

void read(const std::string& format, Bytes input) {
  ModelFiles files("/nonexistent/folder/model." + format, "", false);
  Model model;
  if (format == "mtl") {
    obj::parse_library(as_text(input), files);
  } else if (format == "image") {
    ImageSet images;
    images.add("image", [&input] { return input; }, AlphaSource::kAlphaOrBrightness);
    images.finish(model);
  } else {
    model = read_by_ending(format == "3mf" ? package_of(as_text(input)) : std::move(input), files);
  }
  Scene scene(std::move(model));
  if (!scene.model().animations.empty()) scene.animate(0.5);
  if (!scene.snapshot()) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const format = std::getenv("PENUMBRA_FUZZ_FORMAT");
  try {
    read(format ? format : "gltf", {data, data + size});
  } catch (const Error& error) {
    if (error.what()[0] == '\0') std::abort();
  }
  return 0;
}
