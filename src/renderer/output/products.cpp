// From a frame's arrays to each format's values.
#include "output/products.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/tasks.hpp"
#include "output/codecs.hpp"
#include "output/previews.hpp"
#include "output/sidecar.hpp"
#include "scene/error.hpp"
#include "scene/paths.hpp"

namespace penumbra::output {
namespace {

using render::Frame;

std::vector<std::string_view> formats_of(Product product) {
  switch (product) {
    case Product::kColor:
      return {"png", "jpg", "jpeg", "exr"};
    case Product::kDepth:
    case Product::kNormals:
    case Product::kCameraNormals:
    case Product::kRayDistance:
    case Product::kShadowMask:
    case Product::kAmbientOcclusion:
      return {"npy", "png", "exr", "pfm"};
    case Product::kIds:
    case Product::kInstanceIds:
    case Product::kClassIds:
      return {"npy", "png"};
    case Product::kFlow:
      return {"npy", "flo"};
    case Product::kSidecar:
    case Product::kLabels:
      return {"json"};
    default:
      return {"png", "jpg", "jpeg"};
  }
}

std::string format_of(const Destination& destination) {
  const std::vector<std::string_view> formats = formats_of(destination.product);
  if (destination.path == "-" || destination.path.starts_with("/dev/")) {
    if (scene::extension_of(destination.path).empty()) return std::string(formats.front());
  }
  std::string extension = scene::extension_of(destination.path);
  if (std::ranges::find(formats, extension) == formats.end()) {
    scene::fail("cannot write ", scene::one_line(destination.path), ": the name must end in .",
                fmt::format("{}", fmt::join(formats, ", .")));
  }
  return extension;
}

template <class T>
Pixels<T> pixels_of(const Frame& frame, const std::vector<T>& values, std::string_view name) {
  if (values.empty()) scene::fail("the frame was rendered without ", name);
  return {frame.resolution, values};
}

std::string encode_rgba(const std::vector<uint8_t>& rgba, const Frame& frame, bool transparent,
                        std::string_view format) {
  const Pixels<uint8_t> pixels = pixels_of(frame, rgba, "colour");
  if (transparent && format != "png") scene::fail("JPEG has no transparency; use .png or .exr, or keep the background");
  if (format != "png") return encode_jpeg(pixels);
  if (transparent) return encode_png(pixels);
  std::vector<uint8_t> rgb(3 * frame.resolution.pixels());
  for (size_t i = 0; i < frame.resolution.pixels(); ++i) std::copy_n(&rgba[4 * i], 3, &rgb[3 * i]);
  return encode_png(Pixels<uint8_t>{frame.resolution, rgb});
}

std::string encode_floats(Pixels<float> pixels, std::string_view format) {
  if (format == "exr") return encode_exr(pixels);
  return format == "pfm" ? encode_pfm(pixels) : encode_npy(pixels);
}

// Maps `lowest` to 0 and 1 to 255.
std::string encode_as_bytes(Pixels<float> pixels, float lowest) {
  std::vector<uint8_t> bytes(pixels.values.size());
  std::ranges::transform(pixels.values, bytes.begin(), [lowest](float value) {
    return static_cast<uint8_t>(std::lrint(std::clamp((value - lowest) / (1 - lowest), 0.0F, 1.0F) * 255));
  });
  return encode_png(Pixels<uint8_t>{pixels.size, bytes});
}

std::string encode_ids(Pixels<uint32_t> ids, std::string_view format) {
  if (format == "npy") return encode_npy(ids);
  if (const uint32_t largest = std::ranges::max(ids.values); largest > UINT16_MAX) {
    scene::fail("the id ", largest, " does not fit a 16-bit PNG; use .npy");
  }
  const std::vector<uint16_t> values(ids.values.begin(), ids.values.end());
  return encode_png(Pixels<uint16_t>{ids.size, values});
}

std::string encode_product(const Frame& frame, Product product, std::string_view format) {
  switch (product) {
    case Product::kColor:
      if (format == "exr") return encode_exr(pixels_of(frame, frame.linear_color, "linear colour"));
      return encode_rgba(frame.color, frame, frame.transparent, format);
    case Product::kDepth:
    case Product::kRayDistance: {
      const Pixels<float> distances = product == Product::kDepth
                                          ? pixels_of(frame, frame.depth, "depth")
                                          : pixels_of(frame, frame.ray_distance, "ray distances");
      return format == "png" ? encode_scaled_png(distances, frame.depth_scale) : encode_floats(distances, format);
    }
    case Product::kDepthPreview:
      return encode_rgba(depth_preview(pixels_of(frame, frame.depth, "depth").values), frame, false, format);
    case Product::kIds:
      return encode_ids(pixels_of(frame, frame.ids, "ids"), format);
    case Product::kInstanceIds:
      return encode_ids(pixels_of(frame, frame.instance_ids, "instance ids"), format);
    case Product::kClassIds:
      return encode_ids(pixels_of(frame, frame.class_ids, "class ids"), format);
    case Product::kAlbedo: {
      const Pixels<uint8_t> albedo = pixels_of(frame, frame.albedo, "albedo");
      return format == "png" ? encode_png(albedo) : encode_jpeg(albedo);
    }
    case Product::kFlow: {
      const Pixels<float> flow = pixels_of(frame, frame.flow, "optical flow");
      return format == "flo" ? encode_flo(flow) : encode_npy(flow);
    }
    case Product::kNormals:
    case Product::kCameraNormals: {
      const Pixels<float> normals = product == Product::kNormals
                                        ? pixels_of(frame, frame.normals, "normals")
                                        : pixels_of(frame, frame.camera_normals, "camera normals");
      return format == "png" ? encode_as_bytes(normals, -1) : encode_floats(normals, format);
    }
    case Product::kShadowMask: {
      const Pixels<float> mask = pixels_of(frame, frame.shadow_mask, "a shadow mask");
      return format == "png" ? encode_as_bytes(mask, 0) : encode_floats(mask, format);
    }
    case Product::kAmbientOcclusion: {
      const Pixels<float> shares = pixels_of(frame, frame.ambient_occlusion, "ambient occlusion");
      return format == "png" ? encode_as_bytes(shares, 0) : encode_floats(shares, format);
    }
    case Product::kZFighting:
      return encode_rgba(fights_preview(pixels_of(frame, frame.color, "colour").values,
                                        pixels_of(frame, frame.z_fighting, "z-fighting").values),
                         frame, false, format);
    case Product::kLabels:
      if (!frame.instances) scene::fail("the frame was rendered without instances");
      return sidecar_text(frame);
    case Product::kSidecar:
      return sidecar_text(frame);
  }
  return {};
}

}  // namespace

render::Outputs outputs_for(std::span<const Destination> destinations) {
  render::Outputs outputs{.color = false};
  for (const Destination& destination : destinations) {
    const Product product = destination.product;
    const bool is_exr = format_of(destination) == "exr";
    outputs.color |= (product == Product::kColor && !is_exr) || product == Product::kZFighting;
    outputs.linear_color |= product == Product::kColor && is_exr;
    outputs.depth |= product == Product::kDepth || product == Product::kDepthPreview;
    outputs.ids |= product == Product::kIds;
    outputs.normals |= product == Product::kNormals;
    outputs.shadow_mask |= product == Product::kShadowMask;
    outputs.ambient_occlusion |= product == Product::kAmbientOcclusion;
    outputs.z_fighting |= product == Product::kZFighting;
    outputs.albedo |= product == Product::kAlbedo;
    outputs.camera_normals |= product == Product::kCameraNormals;
    outputs.ray_distance |= product == Product::kRayDistance;
    outputs.flow |= product == Product::kFlow;
    outputs.instance_ids |= product == Product::kInstanceIds;
    outputs.class_ids |= product == Product::kClassIds;
    outputs.instances |= product == Product::kLabels;
  }
  return outputs;
}

std::vector<File> encode_frame(const Frame& frame, std::span<const Destination> destinations) {
  std::vector<File> files(destinations.size());
  parallel_for(static_cast<uint32_t>(files.size()), [&](uint32_t i) {
    const Destination& destination = destinations[i];
    const std::string format = format_of(destination);
    try {
      files[i] = {destination.path, encode_product(frame, destination.product, format), frame.inputs};
    } catch (const scene::Error& error) {
      scene::fail("cannot write ", scene::one_line(destination.path), ": ", error.what());
    }
  });
  return files;
}

}  // namespace penumbra::output
