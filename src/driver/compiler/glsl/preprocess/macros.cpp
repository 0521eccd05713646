// GLSL 3.30, section 3.3: macros behave as in C++, without the # operator.
#include "glsl/preprocess/macros.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "glsl/limits.hpp"
#include "glsl/preprocess/lexer.hpp"

namespace penumbra::glsl {
namespace {

using ParameterIndices = std::unordered_map<std::string_view, int>;

// `line` starts at the opening parenthesis. Returns what follows the closing one.
std::span<const Token> read_macro_parameters(std::span<const Token> line, Macro& macro, ParameterIndices& indices) {
  macro.takes_arguments = true;
  if (line.size() > 1 && line[1].is(")")) return line.subspan(2);
  for (size_t i = 1; i + 1 < line.size() && line[i].is_identifier(); i += 2) {
    if (!indices.emplace(line[i].text, static_cast<int>(macro.parameters.size())).second) {
      fail(line[i].where, "macro parameter '", line[i].text, "' is repeated");
    }
    macro.parameters.push_back(line[i].text);
    if (line[i + 1].is(")")) return line.subspan(i + 2);
    if (!line[i + 1].is(",")) break;
  }
  fail(line[0].where, "malformed list of macro parameters");
}

bool same_definition(const Macro& a, const Macro& b) {
  // The amount of white space between two tokens does not count, but whether there is any does.
  const auto same_token = [&](const Token& x, const Token& y) {
    return x.text == y.text && (x.follows_space == y.follows_space || &x == a.body.data());
  };
  return a.takes_arguments == b.takes_arguments && a.parameters == b.parameters &&
         std::equal(a.body.begin(), a.body.end(), b.body.begin(), b.body.end(), same_token);
}

}  // namespace

// Reads the replacements still to be rescanned, then the input. A macro stays disabled until its replacement is read.
class Macros::Reader {
 public:
  explicit Reader(std::span<const Token> input) : input_(input) {}

  const Token* peek() {
    for (; !pending_.empty() && pending_.back().kind == TokenKind::kMacroEnd; pending_.pop_back()) {
      open_.back()->expanding = false;
      open_.pop_back();
    }
    if (!pending_.empty()) return &pending_.back();
    return input_.empty() ? nullptr : input_.data();
  }

  // Gives kEnd after the last token.
  Token next() {
    const Token* next = peek();
    if (next == nullptr) return {};
    const Token token = *next;
    if (pending_.empty()) {
      input_ = input_.subspan(1);
    } else {
      pending_.pop_back();
    }
    return token;
  }

  bool accept(std::string_view text) {
    const Token* token = peek();
    if (token == nullptr || !token->is(text)) return false;
    next();
    return true;
  }

  void push(Macro& macro, const std::vector<Token>& replacement) {
    macro.expanding = true;
    open_.push_back(&macro);
    pending_.push_back({.kind = TokenKind::kMacroEnd});
    pending_.insert(pending_.end(), replacement.rbegin(), replacement.rend());
  }

 private:
  std::span<const Token> input_;
  std::vector<Token> pending_;  // The next token is the last.
  std::vector<Macro*> open_;
};

void Macros::predefine(std::string_view name, int64_t value) {
  macros_[name] = {.body = {number_token(value, {})}, .parameter_of = {-1}};
}

void Macros::define(std::span<const Token> line) {
  const Token& name = line[0];
  Macro macro;
  ParameterIndices indices;
  std::span<const Token> body = line.subspan(1);
  if (!body.empty() && body[0].is("(") && !body[0].follows_space) body = read_macro_parameters(body, macro, indices);
  if (!body.empty() && (body.front().is("##") || body.back().is("##"))) {
    fail(name.where, "'##' cannot start or end the body of macro '", name.text, "'");
  }
  macro.body.assign(body.begin(), body.end());
  for (const Token& token : body) {
    if (token.is("#")) fail(token.where, "GLSL has no '#' operator");
    const auto found = indices.find(token.text);
    macro.parameter_of.push_back(found != indices.end() ? found->second : -1);
  }
  if (const auto old = macros_.find(name.text); old != macros_.end() && !same_definition(old->second, macro)) {
    fail(name.where, "macro '", name.text, "' is redefined differently");
  }
  macros_[name.text] = std::move(macro);
}

bool Macros::is_defined(std::string_view name) const {
  return macros_.contains(name) || name == "__LINE__" || name == "__FILE__";
}

void Macros::charge(size_t tokens, Location where) {
  tokens_ += tokens;
  if (tokens_ > kMaxTokens) fail(where, "the source and its macros exceed the limit of ", kMaxTokens, " tokens");
}

void Macros::expand(std::span<const Token> input, std::vector<Token>& output, bool in_condition) {
  if (input.empty()) return;
  const NestingGuard guard(depth_, kMaxNesting, input[0].where, "macro calls are");
  Reader reader(input);
  for (Token token = reader.next(); token.kind != TokenKind::kEnd; token = reader.next()) {
    if (!token.is_identifier() || token.unexpandable) {
      output.push_back(token);
    } else if (in_condition && token.is("defined")) {
      output.push_back(evaluate_defined(reader, token.where));
    } else if (token.is("__LINE__") || token.is("__FILE__")) {
      output.push_back(number_token(token.is("__LINE__") ? token.where.line : token.where.file, token.where));
    } else if (const auto found = macros_.find(token.text); found == macros_.end()) {
      output.push_back(token);
    } else if (Macro& macro = found->second; macro.expanding) {
      token.unexpandable = true;
      output.push_back(token);
    } else if (macro.takes_arguments && !reader.accept("(")) {
      output.push_back(token);
    } else {
      const Arguments arguments = macro.takes_arguments ? read_arguments(reader, macro, token) : Arguments();
      reader.push(macro, substitute(macro, arguments, token.where, in_condition));
    }
  }
}

Token Macros::number_token(int64_t value, Location where) {
  return {.text = arena_.copy_text(std::to_string(value)), .where = where, .kind = TokenKind::kNumber};
}

Token Macros::evaluate_defined(Reader& reader, Location where) {
  const bool parenthesised = reader.accept("(");
  const Token name = reader.next();
  if (!name.is_identifier() || (parenthesised && !reader.accept(")"))) fail(where, "'defined' needs a macro name");
  return number_token(is_defined(name.text) ? 1 : 0, where);
}

Macros::Arguments Macros::read_arguments(Reader& reader, const Macro& macro, const Token& name) {
  Arguments arguments(1);
  int open = 0;
  for (Token token = reader.next(); open != 0 || !token.is(")"); token = reader.next()) {
    if (token.kind == TokenKind::kEnd) fail(name.where, "the call of macro '", name.text, "' has no closing ')'");
    charge(1, name.where);
    open += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
    if (open == 0 && token.is(",")) {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(token);
    }
  }
  if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
  if (arguments.size() != macro.parameters.size()) {
    fail(name.where, "macro '", name.text, "' takes ", macro.parameters.size(), " arguments, not ", arguments.size());
  }
  return arguments;
}

std::vector<Token> Macros::substitute(const Macro& macro, const Arguments& arguments, Location where,
                                      bool in_condition) {
  std::vector<std::optional<std::vector<Token>>> expanded(arguments.size());
  std::vector<Token> result;
  bool has_left_operand = false;  // An empty argument beside ## pastes nothing.
  charge(1 + macro.body.size(), where);
  for (size_t i = 0; i < macro.body.size(); ++i) {
    if (macro.body[i].is("##")) continue;
    const bool follows_paste = i > 0 && macro.body[i - 1].is("##");
    const bool precedes_paste = i + 1 < macro.body.size() && macro.body[i + 1].is("##");
    Token own = macro.body[i];
    own.where = where;
    std::span<const Token> tokens(&own, 1);
    if (const int parameter = macro.parameter_of[i]; parameter >= 0) {
      tokens = arguments[parameter];
      if (!follows_paste && !precedes_paste) {
        std::optional<std::vector<Token>>& argument = expanded[parameter];
        if (!argument) expand(tokens, argument.emplace(), in_condition);
        tokens = *argument;
      }
      charge(tokens.size(), where);
    }
    const bool pastes = follows_paste && has_left_operand && !tokens.empty();
    has_left_operand = !tokens.empty() || (follows_paste && has_left_operand);
    if (pastes) result.back() = paste(result.back(), tokens[0], where);
    result.insert(result.end(), tokens.begin() + (pastes ? 1 : 0), tokens.end());
  }
  return result;
}

Token Macros::paste(const Token& left, const Token& right, Location where) {
  constexpr size_t kBytesPerToken = 16;  // So that doubling a name again and again meets the limit too.
  charge((left.text.size() + right.text.size()) / kBytesPerToken, where);
  const std::string_view text = arena_.copy_text(concat(left.text, right.text));
  Token token = text.starts_with("/*") ? Token() : Lexer(text).next();
  if (token.text.size() != text.size()) fail(where, "pasting '", left.text, "' and '", right.text, "' gives no token");
  token.where = where;
  return token;
}

}  // namespace penumbra::glsl
