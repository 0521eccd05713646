// The directives: GLSL 4.60, section 3.3, and GLSL ES 3.20, section 3.4.
#include "glsl/preprocess/preprocessor.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <utility>

#include "glsl/limits.hpp"
#include "glsl/preprocess/directive_expression.hpp"
#include "glsl/preprocess/lexer.hpp"
#include "glsl/preprocess/macros.hpp"

namespace penumbra::glsl {
namespace {

using Tokens = std::span<const Token>;

struct KnownVersion {
  int number;
  bool es;
  Feature feature;
};

constexpr auto kKnownVersions = [] {
  using enum Feature;
  return std::to_array<KnownVersion>({{110, false, kDesktop},
                                      {120, false, kDesktop},
                                      {130, false, kDesktop},
                                      {140, false, kDesktop},
                                      {150, false, kDesktop},
                                      {330, false, kDesktop},
                                      {400, false, kGlsl400},
                                      {410, false, kGlsl410},
                                      {420, false, kGlsl420},
                                      {430, false, kGlsl430},
                                      {440, false, kGlsl440},
                                      {450, false, kGlsl450},
                                      {460, false, kGlsl460},
                                      {100, true, kEveryContext},
                                      {300, true, kEveryContext},
                                      {310, true, kGlslEs310},
                                      {320, true, kGlslEs320}});
}();

// An extension of ES that others bring with them.
FeatureSet implied_by(const FeatureSet& named, const Language& language) {
  const bool needs_blocks = language.es && named.has_any(Feature::kEsGeometryShader | Feature::kTessellationShader);
  return needs_blocks ? Feature::kEsIoBlocks : FeatureSet();
}

class Preprocessor {
 public:
  Preprocessor(std::string_view text, Language& language, Arena& arena, Log& log)
      : lexer_(text), macros_(arena), language_(language), log_(log) {}

  std::vector<Token> run() {
    Token end;
    do {
      end = read_line();
      if (!line_.empty()) process_line(end.where);
    } while (end.kind != TokenKind::kEnd);
    if (!conditionals_.empty()) fail(conditionals_.back().where, "#if without #endif");
    if (!started_) start_without_version(end.where);
    flush();
    output_.push_back(end);
    return std::move(output_);
  }

 private:
  struct Conditional {
    Location where;
    bool active = false;
    bool settled = false;  // No later branch may be taken.
    bool saw_else = false;
  };

  [[nodiscard]] bool active() const { return conditionals_.empty() || conditionals_.back().active; }

  // Returns the token that ended the line.
  Token read_line() {
    line_.clear();
    for (;;) {
      const Token token = lexer_.next();
      if (token.kind == TokenKind::kEnd || token.kind == TokenKind::kNewline) return token;
      macros_.charge(1, token.where);
      line_.push_back(token);
    }
  }

  void process_line(Location end) {
    const bool is_directive = line_[0].is("#");
    if (!started_) {
      if (is_directive && line_.size() > 1 && line_[1].is("version")) return version(line_[1].where, arguments());
      start_without_version(line_[0].where);
    }
    predefine_extensions_for_line();
    if (!is_directive) {
      if (active()) unexpanded_.insert(unexpanded_.end(), line_.begin(), line_.end());
    } else if (line_.size() > 1 && !conditional_directive(line_[1], arguments()) && active()) {
      flush();
      directive(line_[1], arguments(), end);
    }
  }

  [[nodiscard]] Tokens arguments() const { return Tokens(line_).subspan(2); }

  // Text waits until a directive might change its meaning, so a macro call can span lines and conditionals.
  void flush() {
    const size_t first = output_.size();
    macros_.expand(unexpanded_, output_);
    for (const Token& token : Tokens(output_).subspan(first)) open_braces_ += int{token.is("{")} - int{token.is("}")};
    unexpanded_.clear();
  }

  static void expect_no_more(Tokens rest, const Token& name) {
    if (!rest.empty()) fail(rest[0].where, "unexpected '", rest[0].text, "' in #", name.text);
  }

  static const Token& macro_name(const Token& directive, Tokens rest) {
    if (rest.empty() || !rest[0].is_identifier()) fail(directive.where, "#", directive.text, " needs a macro name");
    return rest[0];
  }

  bool conditional_directive(const Token& name, Tokens rest) {
    if (name.is("if") || name.is("ifdef") || name.is("ifndef")) {
      if (conditionals_.size() == kMaxNesting) fail(name.where, "#if is nested deeper than the limit of ", kMaxNesting);
      const bool taken = active() && condition(name, rest);
      conditionals_.push_back({.where = name.where, .active = taken, .settled = taken || !active()});
      return true;
    }
    if (!name.is("elif") && !name.is("else") && !name.is("endif")) return false;
    if (conditionals_.empty()) fail(name.where, "#", name.text, " without #if");
    const bool enclosing_active = conditionals_.size() == 1 || conditionals_[conditionals_.size() - 2].active;
    if (!name.is("elif") && enclosing_active) expect_no_more(rest, name);
    if (name.is("endif")) {
      conditionals_.pop_back();
      return true;
    }
    Conditional& open = conditionals_.back();
    if (open.saw_else) fail(name.where, "#", name.text, " after #else");
    open.saw_else = name.is("else");
    open.active = !open.settled && (open.saw_else || condition(name, rest));
    open.settled = open.settled || open.active;
    return true;
  }

  bool condition(const Token& name, Tokens rest) {
    if (name.is("ifdef") || name.is("ifndef")) {
      const bool defined = macros_.is_defined(macro_name(name, rest).text);
      expect_no_more(rest.subspan(1), name);
      return defined == name.is("ifdef");
    }
    std::vector<Token> expanded;
    macros_.expand(rest, expanded, true);
    rest = expanded;
    const int64_t value = take_directive_expression(rest, name.where, language_.es);
    expect_no_more(rest, name);
    return value != 0;
  }

  void directive(const Token& name, Tokens rest, Location end) {
    if (name.is("define")) {
      check_not_reserved(macro_name(name, rest), true);
      macros_.define(rest);
    } else if (name.is("undef")) {
      check_not_reserved(macro_name(name, rest), language_.es);
      expect_no_more(rest.subspan(1), name);
      macros_.undefine(rest[0].text);
    } else if (name.is("extension")) {
      extension_directive(name, rest);
    } else if (name.is("line")) {
      line_directive(name, rest, end);
    } else if (name.is("pragma")) {
      pragma(name, rest);
    } else if (name.is("error")) {
      fail(name.where, "#error", spell(rest));
    } else if (name.is("version")) {
      fail(name.where, "#version must come before everything but comments");
    } else {
      fail(name.where, "unknown directive #", name.text);
    }
  }

  static std::string spell(Tokens tokens) {
    std::string text;
    for (const Token& token : tokens) text += concat(token.follows_space ? " " : "", token.text);
    return text;
  }

  static void check_not_reserved(const Token& name, bool protect_gl_prefix) {
    if (name.is("defined") || name.is("__LINE__") || name.is("__FILE__") || name.is("__VERSION__") ||
        (protect_gl_prefix && name.text.starts_with("GL_"))) {
      fail(name.where, "the macro name '", name.text, "' is reserved");
    }
  }

  void line_directive(const Token& name, Tokens rest, Location end) {
    std::vector<Token> expanded;
    macros_.expand(rest, expanded);
    rest = expanded;
    const auto line = static_cast<uint32_t>(take_directive_expression(rest, name.where, true));
    const int64_t file = rest.empty() ? end.file : take_directive_expression(rest, name.where, true);
    expect_no_more(rest, name);
    // Before 3.30, the number is that of the directive's own line.
    lexer_.set_line(language_.has({330, 100}) ? line : line + 1);
    lexer_.set_file(static_cast<uint32_t>(file));
  }

  void pragma(const Token& name, Tokens rest) {
    if (open_braces_ > 0 && !rest.empty() && (rest[0].is("debug") || rest[0].is("optimize"))) {
      fail(name.where, "#pragma ", rest[0].text, " must be outside functions");
    }
    constexpr std::array<std::string_view, 5> kInvariantAll = {"STDGL", "invariant", "(", "all", ")"};
    const auto matches = [](const Token& token, std::string_view text) { return token.is(text); };
    if (!std::equal(rest.begin(), rest.end(), kInvariantAll.begin(), kInvariantAll.end(), matches)) return;
    if (language_.is_es3() && language_.stage == ir::Stage::kFragment) {
      fail(name.where, "#pragma STDGL invariant(all) is not allowed in a fragment shader");
    }
    language_.all_outputs_invariant = language_.has({120, 100});
  }

  void extension_directive(const Token& directive, Tokens rest) {
    if (rest.size() < 3 || !rest[0].is_identifier() || !rest[1].is(":")) {
      fail(directive.where, "expected '#extension name : behaviour'");
    }
    expect_no_more(rest.subspan(3), directive);
    const Token& name = rest[0];
    const Token& behaviour = rest[2];
    const bool turns_on = behaviour.is("require") || behaviour.is("enable");
    if (!turns_on && !behaviour.is("warn") && !behaviour.is("disable")) {
      fail(behaviour.where, "unknown extension behaviour '", behaviour.text, "'");
    }
    if (name.is("all") && turns_on) fail(behaviour.where, "cannot ", behaviour.text, " all extensions");
    // Programs that paste shaders together often break this rule, so only the strictest version enforces it.
    if (!output_.empty() && language_.is_es3()) fail(directive.where, "#extension must come before any code");

    FeatureSet named;
    for (const Extension& extension : extensions()) {
      if (language_.can_enable(extension) && (name.is("all") || name.is(extension.name))) named |= extension.feature;
    }
    if (named == FeatureSet()) {
      const std::string message = concat("extension ", name.text, " is not supported in ", language_.name());
      if (behaviour.is("require")) fail(name.where, message);
      log_.warn(name.where, message);
    }
    if (!behaviour.is("disable")) {
      language_.extensions |= named | implied_by(named, language_);
    } else if (output_.empty()) {  // Code that came before may need the extension.
      language_.extensions = language_.extensions.without(named) | implied_extensions_;
    }
  }

  [[nodiscard]] bool es_api() const { return language_.api == Api::kEs; }

  void start_without_version(Location where) { start(es_api() ? 100 : 110, "", where); }

  void version(Location where, Tokens rest) {
    const int64_t number = rest.empty() ? 0 : parse_integer(rest[0].text).value_or(0);
    if (number <= 0 || number > 999 || rest.size() > 2) fail(where, "expected '#version number [profile]'");
    start(static_cast<int>(number), rest.size() == 2 ? rest[1].text : "", where);
  }

  void start(int number, std::string_view profile, Location where) {
    started_ = true;
    language_.version = number;
    language_.es = number == 100 || profile == "es";
    check_version(profile, where);
    if (!language_.es &&
        (number < 140 || profile == "compatibility" || (number == 140 && language_.api == Api::kCompat))) {
      implied_extensions_ = Feature::kCompatibility;
    }
    // Rectangle textures are older than the #extension directive, and their users often omit it.
    language_.extensions = implied_extensions_ | (language_.es ? FeatureSet() : Feature::kTextureRectangle);

    macros_.predefine("__VERSION__", number);
    if (language_.es) macros_.predefine("GL_ES", 1);
    if (language_.has({130, 100})) macros_.predefine("GL_FRAGMENT_PRECISION_HIGH", 1);
    if (language_.has({150})) {
      macros_.predefine(profile == "compatibility" ? "GL_compatibility_profile" : "GL_core_profile", 1);
    }
  }

  // There are many, and most shaders name none, so they wait for a line that might.
  void predefine_extensions_for_line() {
    const auto may_be_extension = [](const Token& token) {
      return token.text.starts_with("GL_") && !token.is("GL_ES");
    };
    if (has_extension_macros_ || std::ranges::none_of(line_, may_be_extension)) return;
    has_extension_macros_ = true;
    for (const Extension& extension : extensions()) {
      if (language_.can_enable(extension)) macros_.predefine(extension.name, 1);
    }
  }

  void check_version(std::string_view profile, Location where) const {
    const int number = language_.version;
    const auto is_supported = [&](const KnownVersion& known) {
      return has_feature(known.es ? Api::kEs : language_.api, known.feature);
    };
    const auto is_asked = [&](const KnownVersion& known) {
      return known.number == number && known.es == language_.es && is_supported(known);
    };
    if (std::ranges::none_of(kKnownVersions, is_asked)) {
      std::string others;
      for (const KnownVersion& known : kKnownVersions) {
        if (is_supported(known)) others += concat(" ", known.number, known.es && known.number > 100 ? " es," : ",");
      }
      others.pop_back();
      fail(where, language_.name(), " is not supported; this context takes", others);
    }
    const bool known_profile =
        language_.es ? number >= 300 : number >= 150 && (profile == "core" || profile == "compatibility");
    if (!profile.empty() && !known_profile) fail(where, language_.name(), " has no profile '", profile, "'");
    if (profile == "compatibility" && language_.api != Api::kCompat) {
      fail(where, "the compatibility profile needs a compatibility context");
    }
  }

  Lexer lexer_;
  Macros macros_;
  Language& language_;
  Log& log_;
  std::vector<Token> line_;
  std::vector<Token> unexpanded_;
  std::vector<Token> output_;
  std::vector<Conditional> conditionals_;
  FeatureSet implied_extensions_;
  int open_braces_ = 0;
  bool has_extension_macros_ = false;
  bool started_ = false;  // The version is settled.
};

}  // namespace

std::vector<Token> preprocess(std::string_view source, Language& language, Arena& arena, Log& log) {
  if (source.size() > kMaxSourceBytes) fail({0, 1, 1}, "the source exceeds the limit of ", kMaxSourceBytes, " bytes");
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (source.starts_with(kByteOrderMark)) source.remove_prefix(kByteOrderMark.size());
  // A length given to glShaderSource often counts the terminator.
  source = source.substr(0, source.find_last_not_of('\0') + 1);
  return Preprocessor(arena.copy_text(join_continued_lines(source)), language, arena, log).run();
}

}  // namespace penumbra::glsl
