// The parser's handling of tokens, and the top of the grammar.
#include "glsl/parse/parser.hpp"

#include <algorithm>
#include <utility>

#include "glsl/limits.hpp"
#include "glsl/parse/keywords.hpp"

namespace penumbra::glsl {

Parser::Parser(std::vector<Token> tokens, const Language& language, Arena& arena, Log& log)
    : tokens_(std::move(tokens)), language_(language), arena_(arena), log_(log) {
  for (Token& token : tokens_) {
    if (token.kind == TokenKind::kInvalid) {
      fail(token.where, "character ", static_cast<unsigned char>(token.text[0]), " is not allowed outside comments");
    }
    if (!token.is_identifier()) continue;
    if (language.es && token.text.size() > kMaxEsIdentifierLength) {
      fail(token.where, "the identifier exceeds the limit of ", kMaxEsIdentifierLength, " characters");
    }
    token.kind = classify_word(token.text, language);
  }
}

std::vector<const syntax::Declaration*> Parser::translation_unit() {
  std::vector<const Declaration*> declarations;
  while (peek().kind != TokenKind::kEnd) {
    // The grammar lacks it, but a semicolon after a function's body is common, and other compilers take it.
    if (!accept(";")) declarations.push_back(declaration());
  }
  return declarations;
}

const Token& Parser::peek(size_t ahead) const { return tokens_[std::min(position_ + ahead, tokens_.size() - 1)]; }

const Token& Parser::take() {
  const Token& token = peek();
  ++position_;
  return token;
}

bool Parser::at(std::string_view symbol, size_t ahead) const {
  const Token& token = peek(ahead);
  return token.is(symbol) && (token.kind == TokenKind::kPunctuator || token.kind == TokenKind::kKeyword ||
                              token.kind == TokenKind::kQualifier);
}

bool Parser::accept(std::string_view symbol) {
  if (!at(symbol)) return false;
  take();
  return true;
}

void Parser::expect(std::string_view symbol) {
  if (!accept(symbol)) unexpected(concat("'", symbol, "'"));
}

const Token& Parser::expect_identifier() {
  if (!peek().is_identifier()) unexpected("an identifier");
  return take();
}

void Parser::unexpected(std::string_view wanted) const {
  const Token& token = peek();
  if (token.kind == TokenKind::kEnd) fail(token.where, "expected ", wanted, " before the end of the source");
  if (token.kind == TokenKind::kReserved) fail(token.where, "'", token.text, "' is reserved in ", language_.name());
  fail(token.where, "expected ", wanted, ", not '", token.text, "'");
}

void Parser::require(const Since& since, std::string_view feature) const {
  language_.require(since, peek().where, feature);
}

}  // namespace penumbra::glsl
