// OpenEXR's own library, because panoramas come in compressions, such as DWA, that TinyEXR lacks.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfStdIO.h>

#include <Iex.h>
#include <algorithm>

#include "readers/panorama/panorama.hpp"
#include "scene/error.hpp"

namespace penumbra::scene {
namespace {

// Red, green and blue, of the unnamed layer or else the first that has them; or grey three times.
std::array<std::string, 3> color_channels(const Imf::ChannelList& channels) {
  std::set<std::string> layers;
  channels.layers(layers);
  layers.insert("");
  for (const std::string& layer : layers) {
    const std::string prefix = layer.empty() ? "" : layer + ".";
    std::array names{prefix + "R", prefix + "G", prefix + "B"};
    if (std::ranges::all_of(names, [&](const std::string& name) { return channels.findChannel(name); })) return names;
  }
  if (!channels.findChannel("Y") || channels.findChannel("RY"))
    fail("it has neither the channels R, G and B, nor Y alone");
  return {"Y", "Y", "Y"};
}

Panorama read_exr_rows(Imf::InputFile& file) {
  constexpr int kRowsAtOnce = 256;  // The most that a compression joins.
  const Imath::Box2i window = file.header().dataWindow();
  const int64_t width = int64_t{window.max.x} - window.min.x + 1;
  const int64_t height = int64_t{window.max.y} - window.min.y + 1;
  PanoramaRows rows(width, height);
  const std::array<std::string, 3> names = color_channels(file.header().channels());
  const bool is_grey = names[0] == names[1];
  std::vector<glm::vec3> strip(width * kRowsAtOnce);
  for (int first = 0; first < height; first += kRowsAtOnce) {
    const int count = std::min(kRowsAtOnce, static_cast<int>(height) - first);
    Imf::FrameBuffer buffer;
    for (int i = 0; i < (is_grey ? 1 : 3); ++i) {
      buffer.insert(names[i], Imf::Slice::Make(Imf::FLOAT, &strip[0][i], window.min + Imath::V2i(0, first), width,
                                               count, sizeof strip[0]));
    }
    file.setFrameBuffer(buffer);
    file.readPixels(window.min.y + first, window.min.y + first + count - 1);
    for (size_t i = 0; is_grey && i < strip.size(); ++i) strip[i] = glm::vec3(strip[i].r);
    for (int row = 0; row < count; ++row) rows.add(first + row, std::span(strip).subspan(row * width, width));
  }
  return rows.finish();
}

}  // namespace

Panorama read_exr(std::string_view file) {
  try {
    Imf::StdISStream stream;
    stream.str(std::string(file));
    Imf::InputFile input(stream);
    return read_exr_rows(input);
  } catch (const Iex::BaseExc& error) {
    // Its messages start with the stream's name.
    const std::string_view message = error.what();
    const size_t name = message.rfind("\". ");
    fail("it is damaged or cut short: ", message.substr(name == std::string_view::npos ? 0 : name + 3));
  }
}

}  // namespace penumbra::scene
