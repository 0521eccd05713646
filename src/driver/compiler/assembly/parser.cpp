// The grammar: ARB_vertex_program, section 2.14.2, and ARB_fragment_program, section 3.11.2.
#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

#include "assembly/bindings.hpp"

namespace penumbra::assembly {
namespace {

struct Mnemonic {
  std::string_view name;
  std::string_view stages;   // 'v' and 'f'.
  std::string_view sources;  // 'v' for a vector, 's' for a scalar, 'x' for a vector with an extended swizzle.
};

// In the order of Opcode.
constexpr std::array<Mnemonic, 36> kMnemonics{{
    {"ABS", "vf", "v"},  {"ADD", "vf", "vv"}, {"ARL", "v", "s"},   {"CMP", "f", "vvv"},  {"COS", "f", "s"},
    {"DP3", "vf", "vv"}, {"DP4", "vf", "vv"}, {"DPH", "vf", "vv"}, {"DST", "vf", "vv"},  {"EX2", "vf", "s"},
    {"EXP", "v", "s"},   {"FLR", "vf", "v"},  {"FRC", "vf", "v"},  {"KIL", "f", "v"},    {"LG2", "vf", "s"},
    {"LIT", "vf", "v"},  {"LOG", "v", "s"},   {"LRP", "f", "vvv"}, {"MAD", "vf", "vvv"}, {"MAX", "vf", "vv"},
    {"MIN", "vf", "vv"}, {"MOV", "vf", "v"},  {"MUL", "vf", "vv"}, {"POW", "vf", "ss"},  {"RCP", "vf", "s"},
    {"RSQ", "vf", "s"},  {"SCS", "f", "s"},   {"SGE", "vf", "vv"}, {"SIN", "f", "s"},    {"SLT", "vf", "vv"},
    {"SUB", "vf", "vv"}, {"SWZ", "vf", "x"},  {"TEX", "f", "v"},   {"TXB", "f", "v"},    {"TXP", "f", "v"},
    {"XPD", "vf", "vv"},
}};

constexpr std::array<std::string_view, 10> kKeywords{"ALIAS", "ATTRIB", "END",     "OPTION", "OUTPUT",
                                                     "PARAM", "TEMP",   "program", "result", "state"};
constexpr int kMostOffset = 4096;

// The generic attribute that another driver may keep in the same place.
int aliased_attribute(int attribute) {
  return attribute + (attribute < ir::kGenericAttributes   ? 0
                      : attribute < ir::kTexCoordAttribute ? 2 - ir::kNormalAttribute
                                                           : 8 - ir::kTexCoordAttribute);
}

// A look-up starts a new indirection if it has to wait for an instruction of the present one.
int count_indirections(const Listing& listing) {
  int indirections = 1;
  std::set<int> written, used_by_arithmetic;
  for (const auto& [opcode, saturates, mask, unit, destination, sources] : listing.instructions) {
    const bool writes_temporary = opcode != Opcode::kKil && destination.file == File::kTemporary;
    if (!looks_up(opcode) && opcode != Opcode::kKil) {
      for (size_t i = 0; i < kMnemonics[static_cast<size_t>(opcode)].sources.size(); ++i)
        if (sources[i].from.file == File::kTemporary) used_by_arithmetic.insert(sources[i].from.index);
      if (writes_temporary) used_by_arithmetic.insert(destination.index);
    } else if ((sources[0].from.file == File::kTemporary && written.contains(sources[0].from.index)) ||
               (writes_temporary && used_by_arithmetic.contains(destination.index))) {
      ++indirections;
      written.clear();
      used_by_arithmetic.clear();
    }
    if (writes_temporary) written.insert(destination.index);
  }
  return indirections;
}

bool repeats_state(std::span<const Parameter> array) {
  return std::ranges::any_of(
      array, [&](const Parameter& each) { return each[0].state && std::ranges::count(array, each) > 1; });
}

class Parser {
 public:
  Parser(ir::Stage stage, const Scanner& scanner) : scanner_(scanner), is_vertex_(stage == ir::Stage::kVertex) {
    listing_.stage = stage;
  }

  Listing read_program() {
    for (; scanner_.accept("OPTION"); scanner_.expect(";")) read_option();
    for (; scanner_.token() != "END"; scanner_.expect(";"))
      if (!read_declaration()) listing_.instructions.push_back(read_instruction());
    Usage& usage = listing_.usage;
    usage.arithmetic_instructions = usage.instructions - usage.texture_instructions;
    usage.texture_indirections = is_vertex_ ? 0 : count_indirections(listing_);
    usage.parameters = static_cast<int>(listing_.parameters.size());
    usage.attributes = static_cast<int>(inputs_.size());
    return std::move(listing_);
  }

 private:
  [[nodiscard]] std::string_view input_prefix() const { return is_vertex_ ? "vertex" : "fragment"; }

  // Gives the count before it.
  int count_one(int Usage::* count, const char* things) {
    if (listing_.usage.*count == kMostUsage.*count)
      scanner_.fail("there are more than " + std::to_string(kMostUsage.*count) + " " + things);
    return (listing_.usage.*count)++;
  }

  void read_option() {
    constexpr std::array<std::string_view, 4> kFogs{"", "ARB_fog_linear", "ARB_fog_exp", "ARB_fog_exp2"};
    const std::string_view name = scanner_.token();
    const auto fog = static_cast<fixedfn::Fog>((std::ranges::find(kFogs, name) - kFogs.begin()) % kFogs.size());
    const auto sets = [&](std::string_view option, bool& flag) { return name == option && (flag = true); };
    bool is_allowed = false;
    if (is_vertex_) {
      is_allowed = sets("ARB_position_invariant", listing_.is_position_invariant);
    } else if (fog != fixedfn::Fog::kOff) {
      is_allowed = listing_.fog == fixedfn::Fog::kOff || listing_.fog == fog;
      listing_.fog = fog;
    } else if (name == "ARB_precision_hint_fastest" || name == "ARB_precision_hint_nicest") {
      is_allowed = precision_hint_.empty() || precision_hint_ == name;
      precision_hint_ = name;
    } else {
      is_allowed = sets("ARB_fragment_program_shadow", has_shadows_) ||
                   sets("ARB_draw_buffers", listing_.has_draw_buffers) ||
                   sets("ARB_fragment_coord_origin_upper_left", listing_.origin_upper_left) ||
                   sets("ARB_fragment_coord_pixel_center_integer", listing_.pixel_center_integer);
    }
    if (!is_allowed) scanner_.fail("the option is unknown, or contradicts an earlier one");
    scanner_.advance();
  }

  // Null if the token is no instruction of this stage.
  [[nodiscard]] const Mnemonic* find_mnemonic() const {
    std::string_view name = scanner_.token();
    if (!is_vertex_ && name.ends_with("_SAT") && name != "KIL_SAT") name.remove_suffix(4);
    const auto* found = std::ranges::find(kMnemonics, name, &Mnemonic::name);
    return found != kMnemonics.end() && found->stages.find(is_vertex_ ? 'v' : 'f') != std::string_view::npos ? found
                                                                                                             : nullptr;
  }

  std::string_view read_new_name() {
    const std::string_view name = scanner_.token();
    if (find_mnemonic() || std::ranges::count(kKeywords, name) || name == input_prefix() ||
        name == (is_vertex_ ? "ADDRESS" : "texture"))
      scanner_.fail("the name is reserved");
    if (names_.contains(name)) scanner_.fail("the name is declared already");
    return scanner_.word();
  }

  Register read_name() {
    const auto found = names_.find(scanner_.token());
    if (found == names_.end() && scanner_.is_at_word()) scanner_.fail("the name is not declared");
    scanner_.word();
    return found->second;
  }

  bool read_declaration() {
    const bool is_address = is_vertex_ && scanner_.accept("ADDRESS");
    if (is_address || scanner_.accept("TEMP")) {
      do {
        const std::string_view name = read_new_name();
        names_[name] = is_address ? Register{File::kAddress, count_one(&Usage::address_registers, "address registers")}
                                  : Register{File::kTemporary, count_one(&Usage::temporaries, "temporaries")};
      } while (scanner_.accept(","));
      return true;
    }
    const std::string_view keyword = scanner_.token();
    if (!scanner_.accept("PARAM") && !scanner_.accept("ATTRIB") && !scanner_.accept("OUTPUT") &&
        !scanner_.accept("ALIAS"))
      return false;
    const std::string_view name = read_new_name();
    const Register meaning = read_meaning(keyword);
    names_[name] = meaning;
    return true;
  }

  Register read_meaning(std::string_view keyword) {
    if (keyword == "PARAM" && scanner_.accept("[")) return read_array();
    scanner_.expect("=");
    if (keyword == "PARAM") return read_single_parameter(Site::kDeclaration);
    if (keyword == "ALIAS") return read_name();
    scanner_.expect(keyword == "OUTPUT" ? "result" : input_prefix());
    return keyword == "OUTPUT" ? Register{File::kOutput, read_result(scanner_, listing_)} : read_noted_input();
  }

  void add_parameter(const Parameter& parameter) {
    if (std::ssize(listing_.parameters) == kMostUsage.parameters)
      scanner_.fail("there are more than " + std::to_string(kMostUsage.parameters) + " parameters");
    listing_.parameters.push_back(parameter);
  }

  Register read_single_parameter(Site site) {
    const Parameter parameter = read_parameters(scanner_, listing_.stage, site).front();
    const auto index =
        static_cast<int>(std::ranges::find(listing_.parameters, parameter) - listing_.parameters.begin());
    if (index == std::ssize(listing_.parameters)) add_parameter(parameter);
    return {File::kParameter, index};
  }

  Register read_array() {
    const int size = scanner_.token() == "]" ? -1 : scanner_.integer_below(kMostUsage.parameters + 1);
    for (const char* token : {"]", "=", "{"}) scanner_.expect(token);
    Register array{File::kParameter, static_cast<int>(listing_.parameters.size())};
    do {
      for (const Parameter& parameter : read_parameters(scanner_, listing_.stage, Site::kArray))
        add_parameter(parameter), ++array.count;
    } while (scanner_.accept(","));
    if (size >= 0 && size != array.count) scanner_.fail("the array has another number of elements than its size");
    scanner_.expect("}");
    return array;
  }

  Register read_noted_input() {
    const ir::Slot slot = read_input(scanner_, listing_.stage);
    const auto is_alias = [&](int other) {
      return other != slot && aliased_attribute(other / 4) == aliased_attribute(slot / 4);
    };
    if (is_vertex_ && std::ranges::any_of(inputs_, is_alias))
      scanner_.fail("a conventional attribute and its generic one are both used");
    inputs_.insert(slot);
    return {File::kInput, slot};
  }

  // The components that the next token names, in the letters of one set.
  std::vector<uint8_t> read_components() {
    const std::string_view token = scanner_.token();
    const std::string_view set = !is_vertex_ && token.find_first_of("rgba") == 0 ? "rgba" : "xyzw";
    if (token.empty() || token.size() > set.size() || token.find_first_not_of(set) != std::string_view::npos)
      scanner_.fail("expected components");
    std::vector<uint8_t> components;
    for (const char letter : scanner_.word()) components.push_back(static_cast<uint8_t>(set.find(letter)));
    return components;
  }

  void read_destination(Instruction& instruction) {
    Register& to = instruction.destination;
    to = scanner_.accept("result") ? Register{File::kOutput, read_result(scanner_, listing_)} : read_name();
    if (instruction.opcode == Opcode::kArl) {
      if (to.file != File::kAddress) scanner_.fail("ARL writes only an address register");
      return void(scanner_.expect_member({"x"}));
    }
    if (to.file != File::kTemporary && to.file != File::kOutput)
      scanner_.fail("only a temporary or a result can be written");
    if (listing_.is_position_invariant && to.file == File::kOutput && to.index == ir::slot::kPosition)
      scanner_.fail("an invariant position cannot be written");
    if (!scanner_.accept(".")) return;
    instruction.mask = 0;
    for (const uint8_t component : read_components()) {
      if (instruction.mask >> component) scanner_.fail("the components of a mask must be in order, once each");
      instruction.mask |= 1U << component;
    }
  }

  void read_subscript(Source& source) {
    scanner_.expect("[");
    if (!scanner_.is_at_word()) {
      source.from = {File::kParameter, source.from.index + scanner_.integer_below(source.from.count)};
    } else {
      if (read_name().file != File::kAddress) scanner_.fail("only an address register can be a subscript");
      if (addressed_arrays_.insert(source.from.index).second &&
          repeats_state(std::span(listing_.parameters).subspan(source.from.index, source.from.count)))
        scanner_.fail("an array that is subscripted by a register binds the same state twice");
      scanner_.expect_member({"x"});
      if (scanner_.accept("+"))
        source.offset = scanner_.integer_below(kMostOffset);
      else if (scanner_.accept("-"))
        source.offset = -scanner_.integer_below(kMostOffset + 1);
    }
    scanner_.expect("]");
  }

  bool read_sign() { return !scanner_.accept("+") && scanner_.accept("-"); }

  void read_extended_swizzle(Source& source) {
    std::set<bool> are_colors;
    for (size_t i = 0; i < 4; ++i) {
      scanner_.expect(",");
      source.negated[i] = read_sign();
      if (scanner_.is_at_number()) {
        source.swizzle[i] = static_cast<uint8_t>(kZero + scanner_.integer_below(2));
        continue;
      }
      are_colors.insert(scanner_.token().find_first_of("rgba") == 0);
      if (scanner_.token().size() != 1 || are_colors.size() > 1)
        scanner_.fail("expected one component, of the same set as the others");
      source.swizzle[i] = read_components().front();
    }
  }

  Source read_source(char form) {
    Source source;
    source.negated.fill(form != 'x' && read_sign());
    if (scanner_.accept(input_prefix()))
      source.from = read_noted_input();
    else if (!scanner_.is_at_word() || scanner_.token() == "state" || scanner_.token() == "program")
      source.from = read_single_parameter(Site::kOperand);
    else
      source.from = read_name();
    if (source.from.file == File::kOutput || source.from.file == File::kAddress)
      scanner_.fail("a result or an address register cannot be read");
    if (source.from.count > 0) read_subscript(source);
    if (form == 'x') read_extended_swizzle(source);
    if (form == 'x' || (form == 'v' && scanner_.token() != ".")) return source;
    scanner_.expect(".");
    const std::vector<uint8_t> components = read_components();
    if (components.size() != 1 && (form == 's' || components.size() != 4))
      scanner_.fail("the swizzle has a wrong number of components");
    for (size_t i = 0; i < 4; ++i) source.swizzle[i] = components[i % components.size()];
    return source;
  }

  int read_texture() {
    using enum glsl::SamplerShape;
    constexpr std::array<std::string_view, 8> kTargets{"1D",   "2D",       "RECT",     "3D",
                                                       "CUBE", "SHADOW1D", "SHADOW2D", "SHADOWRECT"};
    constexpr std::array kShapes{k1D, k2D, kRectangle, k3D, kCube};
    for (const char* token : {",", "texture"}) scanner_.expect(token);
    const int unit = scanner_.optional_subscript(kMaxTextureImageUnits);
    scanner_.expect(",");
    const auto target = static_cast<size_t>(std::ranges::find(kTargets, scanner_.token()) - kTargets.begin());
    if (target >= (has_shadows_ ? kTargets.size() : kShapes.size())) scanner_.fail("expected a texture target");
    const TextureUse use{kShapes[target % kShapes.size()], target >= kShapes.size()};
    if (listing_.textures[unit].shape != kNone && listing_.textures[unit] != use)
      scanner_.fail("the texture unit is used with two targets");
    listing_.textures[unit] = use;
    scanner_.advance();
    return unit;
  }

  Instruction read_instruction() {
    const Mnemonic* mnemonic = find_mnemonic();
    if (!mnemonic) scanner_.fail("expected an instruction, a declaration or END");
    count_one(&Usage::instructions, "instructions");
    Instruction instruction{.opcode = static_cast<Opcode>(mnemonic - kMnemonics.begin()),
                            .saturates = scanner_.word().ends_with("_SAT")};
    const bool kills = instruction.opcode == Opcode::kKil;
    if (!kills) read_destination(instruction);
    for (size_t i = 0; i < mnemonic->sources.size(); ++i) {
      if (!kills) scanner_.expect(",");
      instruction.sources[i] = read_source(mnemonic->sources[i]);
    }
    if (looks_up(instruction.opcode)) instruction.unit = read_texture();
    listing_.usage.texture_instructions += kills || looks_up(instruction.opcode);
    return instruction;
  }

  Scanner scanner_;
  bool is_vertex_;
  Listing listing_;
  std::unordered_map<std::string_view, Register> names_;
  std::set<int> inputs_, addressed_arrays_;
  std::string_view precision_hint_;
  bool has_shadows_ = false;
};

}  // namespace

std::variant<Listing, Fault> assemble(ir::Stage stage, std::string_view text) {
  const std::string header = stage == ir::Stage::kVertex ? "!!ARBvp1.0" : "!!ARBfp1.0";
  if (!text.starts_with(header)) return Fault{0, "the program does not start with " + header};
  try {
    return Parser(stage, Scanner(text, header.size())).read_program();
  } catch (const Fault& fault) {
    return fault;
  }
}

}  // namespace penumbra::assembly
