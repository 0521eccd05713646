// ARB_vertex_program, section 2.14.3, and ARB_fragment_program, section 3.11.3.
#include "assembly/bindings.hpp"

namespace penumbra::assembly {
namespace {

namespace slot = ir::slot;
using State = glsl::BuiltinState;
using Parameters = std::vector<Parameter>;

State after(State first, int steps) { return static_cast<State>(static_cast<int>(first) + steps); }

Term constant(float value) { return {.constant = value}; }
Term word_of(State state, int index = 0, int word = 0) {
  return {state, static_cast<uint16_t>(index), static_cast<uint8_t>(word)};
}
Parameter vector_of(State state, int index = 0, int first_word = 0) {
  return {word_of(state, index, first_word), word_of(state, index, first_word + 1),
          word_of(state, index, first_word + 2), word_of(state, index, first_word + 3)};
}

// Each gives 1 for the second choice, and 0 for the first or none.
int read_side(Scanner& scanner) { return scanner.accept_member({"front", "back"}) == 1; }
int read_color_rank(Scanner& scanner) { return scanner.accept_member({"primary", "secondary"}) == 1; }

// "[a]", or in an array "[a..b]".
std::pair<int, int> read_range(Scanner& scanner, int limit, Site site) {
  scanner.expect("[");
  const int first = scanner.integer_below(limit);
  const int last = site == Site::kArray && scanner.accept("..") ? scanner.integer_below(limit) : first;
  if (last < first) scanner.fail("the range ends before it starts");
  scanner.expect("]");
  return {first, last};
}

float read_signed_number(Scanner& scanner) {
  if (scanner.accept("-")) return -scanner.number();
  scanner.accept("+");
  return scanner.number();
}

Parameter read_constant(Scanner& scanner, Site site) {
  Parameter parameter{constant(0), constant(0), constant(0), constant(1)};
  if (!scanner.accept("{")) {
    parameter.fill(constant(site == Site::kOperand ? scanner.number() : read_signed_number(scanner)));
    return parameter;
  }
  for (size_t count = 0; count == 0 || (count < parameter.size() && scanner.accept(",")); ++count)
    parameter[count] = constant(read_signed_number(scanner));
  scanner.expect("}");
  return parameter;
}

Parameter read_material(Scanner& scanner) {
  const int side = read_side(scanner);
  const int property = scanner.expect_member({"emission", "ambient", "diffuse", "specular", "shininess"});
  if (property < 4) return vector_of(after(State::kMaterialEmission, property), side);
  return {word_of(State::kMaterialShininess, side), constant(0), constant(0), constant(1)};
}

Parameter read_light(Scanner& scanner) {
  using enum State;
  const int light = scanner.subscript(kMaxLights);
  const int property =
      scanner.expect_member({"ambient", "diffuse", "specular", "position", "half", "attenuation", "spot"});
  if (property < 5) return vector_of(after(kLightAmbient, property), light);
  if (property == 5) {
    return {word_of(kLightConstantAttenuation, light), word_of(kLightLinearAttenuation, light),
            word_of(kLightQuadraticAttenuation, light), word_of(kLightSpotExponent, light)};
  }
  scanner.expect_member({"direction"});
  Parameter direction = vector_of(kLightSpotDirection, light);
  direction[3] = word_of(kLightSpotCosCutoff, light);
  return direction;
}

Parameter read_light_model(Scanner& scanner) {
  if (scanner.accept_member({"ambient"}) == 0) return vector_of(State::kLightModelAmbient);
  const int side = read_side(scanner);
  scanner.expect_member({"scenecolor"});
  return vector_of(State::kLightModelSceneColor, side);
}

Parameter read_light_product(Scanner& scanner) {
  const int light = scanner.subscript(kMaxLights), side = read_side(scanner);
  const int term = scanner.expect_member({"ambient", "diffuse", "specular"});
  return vector_of(after(State::kFrontLightProductAmbient, 3 * side + term), light);
}

Parameter read_fog(Scanner& scanner) {
  using enum State;
  if (scanner.expect_member({"color", "params"}) == 0) return vector_of(kFogColor);
  return {word_of(kFogDensity), word_of(kFogStart), word_of(kFogEnd), word_of(kFogScale)};
}

Parameter read_vertex_state(Scanner& scanner) {
  using enum State;
  const int group = scanner.expect_member({"texgen", "clip", "point"});
  if (group == 0) {
    const int set = scanner.optional_subscript(kMaxTextureCoords), space = scanner.expect_member({"eye", "object"});
    return vector_of(after(kEyePlaneS, 4 * space + scanner.expect_member({"s", "t", "r", "q"})), set);
  }
  if (group == 1) {
    const int plane = scanner.subscript(kMaxClipDistances);
    scanner.expect_member({"plane"});
    return vector_of(kClipPlane, plane);
  }
  if (scanner.expect_member({"size", "attenuation"}) == 0)
    return {word_of(kPointSize), word_of(kPointSizeMin), word_of(kPointSizeMax), word_of(kPointFadeThresholdSize)};
  return {word_of(kPointConstantAttenuation), word_of(kPointLinearAttenuation), word_of(kPointQuadraticAttenuation),
          constant(1)};
}

Parameter read_fragment_state(Scanner& scanner) {
  using enum State;
  if (scanner.expect_member({"texenv", "depth"}) == 0) {
    const int unit = scanner.optional_subscript(kMaxTextureUnits);
    scanner.expect_member({"color"});
    return vector_of(kTextureEnvColor, unit);
  }
  scanner.expect_member({"range"});
  return {word_of(kDepthRangeNear), word_of(kDepthRangeFar), word_of(kDepthRangeDiff), constant(1)};
}

// A row of a matrix is a column of its transpose.
Parameters read_matrix(Scanner& scanner, Site site) {
  const int which = scanner.expect_member({"modelview", "projection", "mvp", "texture", "program"});
  const int index = which == 0   ? scanner.optional_subscript(1)
                    : which == 3 ? scanner.optional_subscript(kMaxTextureCoords)
                    : which == 4 ? scanner.subscript(kMaxProgramMatricesArb)
                                 : 0;
  const int variant = scanner.accept_member({"inverse", "transpose", "invtrans"}) + 1;
  std::pair rows{0, 3};
  if ((site == Site::kArray ? scanner.accept_member({"row"}) : scanner.expect_member({"row"})) == 0)
    rows = read_range(scanner, 4, site);
  Parameters parameters;
  for (int row = rows.first; row <= rows.second; ++row)
    parameters.push_back(vector_of(after(State::kModelViewMatrix, 4 * which + (variant ^ 2)), index, 4 * row));
  return parameters;
}

Parameters read_state(Scanner& scanner, ir::Stage stage, Site site) {
  constexpr std::array kReaders{read_material, read_light, read_light_model, read_light_product, read_fog};
  if (scanner.accept_member({"matrix"}) == 0) return read_matrix(scanner, site);
  const int group = scanner.accept_member({"material", "light", "lightmodel", "lightprod", "fog"});
  if (group >= 0) return {kReaders[group](scanner)};
  return {stage == ir::Stage::kVertex ? read_vertex_state(scanner) : read_fragment_state(scanner)};
}

Parameters read_program_parameters(Scanner& scanner, ir::Stage stage, Site site) {
  const int is_local = scanner.expect_member({"env", "local"});
  const State state =
      after(stage == ir::Stage::kVertex ? State::kVertexEnvParameter : State::kFragmentEnvParameter, is_local);
  const auto [first, last] =
      read_range(scanner, is_local ? kMaxProgramLocalParameters : kMaxProgramEnvParameters, site);
  Parameters parameters;
  for (int index = first; index <= last; ++index) parameters.push_back(vector_of(state, index));
  return parameters;
}

int read_vertex_attribute(Scanner& scanner) {
  switch (scanner.expect_member({"position", "normal", "color", "fogcoord", "texcoord", "attrib"})) {
    case 0:
      return 0;
    case 1:
      return ir::kNormalAttribute;
    case 2:
      return ir::kColorAttribute + read_color_rank(scanner);
    case 3:
      return ir::kFogCoordAttribute;
    case 4:
      return ir::kTexCoordAttribute + scanner.optional_subscript(kMaxTextureCoords);
    default:
      return scanner.subscript(kMaxVertexAttribs);
  }
}

int read_varying(Scanner& scanner, ir::Stage stage) {
  const bool is_result = stage == ir::Stage::kVertex;
  switch (scanner.expect_member({"position", "color", "fogcoord", "texcoord"})) {
    case 0:
      return is_result ? slot::kPosition : slot::kFragCoord;
    case 1: {
      const int of_side = is_result && read_side(scanner) ? slot::kBackColor : slot::kFrontColor;
      return of_side + 4 * read_color_rank(scanner);
    }
    case 2:
      return slot::kFogCoord;
    default:
      return slot::kTexCoord + 4 * scanner.optional_subscript(kMaxTextureCoords);
  }
}

}  // namespace

ir::Slot read_input(Scanner& scanner, ir::Stage stage) {
  return static_cast<ir::Slot>(stage == ir::Stage::kVertex ? slot::kAttribute + 4 * read_vertex_attribute(scanner)
                                                           : read_varying(scanner, stage));
}

ir::Slot read_result(Scanner& scanner, const Listing& listing) {
  if (listing.stage == ir::Stage::kVertex)
    return scanner.accept_member({"pointsize"}) == 0 ? slot::kPointSize
                                                     : static_cast<ir::Slot>(read_varying(scanner, listing.stage));
  if (scanner.expect_member({"color", "depth"}) == 1) return slot::kFragDepth;
  return static_cast<ir::Slot>(slot::kFragColor +
                               (listing.has_draw_buffers ? 4 * scanner.optional_subscript(kMaxDrawBuffers) : 0));
}

std::vector<Parameter> read_parameters(Scanner& scanner, ir::Stage stage, Site site) {
  if (scanner.accept("state")) return read_state(scanner, stage, site);
  if (scanner.accept("program")) return read_program_parameters(scanner, stage, site);
  return {read_constant(scanner, site)};
}

}  // namespace penumbra::assembly
