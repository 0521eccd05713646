// Textures and images: SPIR-V 1.0, section 3.32.10.
#include <algorithm>
#include <array>

#include "spirv/translator.hpp"

namespace penumbra::spirv {
namespace {

using glsl::ScalarType;

// The operands of OpTypeImage.
struct ImageShape {
  explicit ImageShape(const Instruction& type)
      : dimension(type.as<spv::Dim>(1)),
        shadow(type[2] == 1),
        layered(type[3] != 0),
        multisample(type[4] != 0),
        is_storage(type[5] == 2) {
    if (type[1] > static_cast<uint32_t>(spv::Dim::Buffer))
      refuse("images of dimension ", type[1], " are not supported");
  }

  [[nodiscard]] int axes() const { return std::array{1, 2, 3, 3, 2, 1}[static_cast<size_t>(dimension)]; }
  [[nodiscard]] int coordinates() const {
    return axes() + (layered && !(is_storage && dimension == spv::Dim::Cube) ? 1 : 0);
  }
  [[nodiscard]] bool has_levels() const { return !is_storage && !multisample && dimension < spv::Dim::Rect; }

  spv::Dim dimension;
  bool shadow;
  bool layered;
  bool multisample;
  bool is_storage;
};

// The optional operands, each 0 if it is not given.
struct ImageOperands {
  ImageOperands(const Instruction& instruction, size_t mask_at) {
    const uint32_t mask = instruction.from(mask_at).empty() ? 0 : instruction[mask_at];
    size_t next = mask_at + 1;
    const auto take = [&](spv::ImageOperandsShift bit, Id& operand) {
      if ((mask >> static_cast<uint32_t>(bit) & 1U) != 0) operand = instruction[next++];
    };
    using enum spv::ImageOperandsShift;
    take(Bias, bias);
    take(Lod, lod);
    take(Grad, ddx);
    take(Grad, ddy);
    take(ConstOffset, offset);
    take(Offset, offset);
    take(ConstOffsets, offsets);
    take(Sample, sample);
  }

  Id bias = 0, lod = 0, ddx = 0, ddy = 0, offset = 0, offsets = 0, sample = 0;
};

bool is_sampling(spv::Op op) { return op >= spv::Op::OpImageSampleImplicitLod && op <= spv::Op::OpImageDrefGather; }

}  // namespace

std::string Translator::image_type_name(const Instruction& image) const {
  constexpr std::array<std::string_view, 6> kDimensions = {"1D", "2D", "3D", "Cube", "2DRect", "Buffer"};
  const ImageShape shape(image);
  const ScalarType scalar = basic_type(image[0]).value_or(glsl::ValueType()).scalar;
  return concat(scalar == ScalarType::kInt    ? "i"
                : scalar == ScalarType::kUint ? "u"
                                              : "",
                shape.is_storage ? "image" : "sampler", kDimensions[static_cast<size_t>(shape.dimension)],
                shape.multisample ? "MS" : "", shape.layered ? "Array" : "",
                shape.shadow && !shape.is_storage ? "Shadow" : "");
}

// The OpTypeImage of an image, a sampled image, or a pointer to one.
const Instruction& Translator::image_of(Id value) const {
  const Instruction* type = &module_.type_of(value);
  if (type->op == spv::Op::OpTypePointer) type = &module_.definition((*type)[1]);
  return module_.definition(type->op == spv::Op::OpTypeSampledImage ? (*type)[0] : type->result, spv::Op::OpTypeImage);
}

std::string Translator::texel_place(Id image, Id coordinate, Id sample) {
  const ImageShape shape(image_of(image));
  return concat(text(image), ", ", converted(coordinate, ScalarType::kInt, shape.coordinates()),
                shape.multisample ? ", " + converted(sample, ScalarType::kInt) : "");
}

bool Translator::write_image_access(const Instruction& instruction) {
  using enum spv::Op;
  const auto give = [&](const auto&... parts) {
    define(instruction, as_type(instruction.type, concat(parts...)));
    return true;
  };
  if (is_sampling(instruction.op)) return give(sample(instruction));
  switch (instruction.op) {
    case OpImage:
      forward(instruction.result, term(instruction[0]));
      return true;
    case OpImageTexelPointer: {
      Term texel{.text = texel_place(instruction[0], instruction[1], instruction[2]),
                 .pointee = image_of(instruction[0])[0],
                 .is_texel = true};
      for (const Id operand : instruction.operands.first(3))
        std::ranges::copy(term(operand).parts, std::back_inserter(texel.parts));
      forward(instruction.result, std::move(texel));
      return true;
    }
    case OpImageRead:
      return give("imageLoad(", texel_place(instruction[0], instruction[1], ImageOperands(instruction, 2).sample), ")");
    case OpImageWrite: {
      const ScalarType scalar = basic_type(image_of(instruction[0])[0]).value_or(glsl::ValueType()).scalar;
      const std::string_view padding =
          std::string_view(", 0, 0, 0").substr(0, size_t{3} * (4 - basic_type_of(instruction[2]).rows));
      write(concat("imageStore(", texel_place(instruction[0], instruction[1], ImageOperands(instruction, 3).sample),
                   ", ", spelling(scalar, 4), "(", text(instruction[2]), padding, "));"));
      return true;
    }
    case OpImageQuerySize:
      return give(ImageShape(image_of(instruction[0])).is_storage ? "imageSize(" : "textureSize(", text(instruction[0]),
                  ")");
    case OpImageQuerySamples:
      return give(ImageShape(image_of(instruction[0])).is_storage ? "imageSamples(" : "textureSamples(",
                  text(instruction[0]), ")");
    case OpImageQuerySizeLod:
      return give(fill("textureSize($0, $i1)", instruction.operands));
    case OpImageQueryLevels:
      return give(fill("textureQueryLevels($0)", instruction.operands));
    case OpImageQueryLod:
      return give("textureQueryLod(", text(instruction[0]), ", ",
                  converted(instruction[1], ScalarType::kFloat, ImageShape(image_of(instruction[0])).axes()), ")");
    default:
      return false;
  }
}

std::string Translator::sample(const Instruction& instruction) {
  using enum spv::Op;
  const spv::Op op = instruction.op;
  const ImageShape shape(image_of(instruction[0]));
  const bool gathers = op == OpImageGather || op == OpImageDrefGather;
  const bool projects = op >= OpImageSampleProjImplicitLod && op <= OpImageSampleProjDrefExplicitLod;
  const bool compares = op == OpImageSampleDrefImplicitLod || op == OpImageSampleDrefExplicitLod ||
                        op == OpImageDrefGather || op == OpImageSampleProjDrefImplicitLod ||
                        op == OpImageSampleProjDrefExplicitLod;
  const ImageOperands given(instruction, compares || gathers ? 3 : 2);
  const int count = shape.coordinates();
  if (count + (projects ? 1 : 0) > 4) refuse("a layered cube cannot be projected");

  std::string name = gathers ? "textureGather" : projects ? "textureProj" : "texture";
  std::string arguments = converted(instruction[1], ScalarType::kFloat, count + (projects && !compares ? 1 : 0));
  if (op == OpImageFetch) {
    name = "texelFetch";
    arguments = converted(instruction[1], ScalarType::kInt, count);
    if (shape.multisample) arguments += ", " + converted(given.sample, ScalarType::kInt);
    if (shape.has_levels()) arguments += ", " + (given.lod != 0 ? converted(given.lod, ScalarType::kInt) : "0");
  } else if (compares && (gathers || count == 4)) {
    arguments += ", " + text(instruction[2]);
  } else if (compares) {
    arguments = concat(projects || count == 3 ? "vec4(" : "vec3(", arguments, count == 1 ? ", 0.0, " : ", ",
                       text(instruction[2]), projects ? concat(", ", text(instruction[1]), "[", count, "])") : ")");
  }
  const auto add = [&](Id operand, std::string_view suffix, ScalarType scalar) {
    if (operand == 0) return;
    name += suffix;
    arguments += ", " + converted(operand, scalar);
  };
  if (op != OpImageFetch && shape.has_levels()) add(given.lod, "Lod", ScalarType::kFloat);
  add(given.ddx, "Grad", ScalarType::kFloat);
  add(given.ddy, "", ScalarType::kFloat);
  add(given.offset, "Offset", ScalarType::kInt);
  if (given.offsets != 0) {
    name += "Offsets";
    arguments += ", " + text(given.offsets);
  }
  add(given.bias, "", ScalarType::kFloat);
  if (op == OpImageGather) add(instruction[2], "", ScalarType::kInt);
  return concat(name, "(", text(instruction[0]), ", ", arguments, ")");
}

}  // namespace penumbra::spirv
