// Parses declarations: qualifiers, types, variables, blocks and functions.
#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "glsl/limits.hpp"
#include "glsl/parse/parser.hpp"

namespace penumbra::glsl {
namespace {

// Qualifiers must come in this order, one of each at most; but a layout may come anywhere before kCentroid.
enum class QualifierRank : uint8_t { kInvariant, kInterpolation, kLayout, kCentroid, kConst, kStorage, kPrecision };

struct QualifierWord {
  std::string_view text;
  QualifierRank rank;
  syntax::Storage storage = syntax::Storage::kNone;
  InterpolationQualifier interpolation = InterpolationQualifier::kNone;
  Precision precision = Precision::kNone;
};

constexpr auto kQualifierWords = std::to_array<QualifierWord>({
    {"invariant", QualifierRank::kInvariant},
    {.text = "smooth", .rank = QualifierRank::kInterpolation, .interpolation = InterpolationQualifier::kSmooth},
    {.text = "flat", .rank = QualifierRank::kInterpolation, .interpolation = InterpolationQualifier::kFlat},
    {.text = "noperspective",
     .rank = QualifierRank::kInterpolation,
     .interpolation = InterpolationQualifier::kNoPerspective},
    {"layout", QualifierRank::kLayout},
    {"centroid", QualifierRank::kCentroid},
    {"const", QualifierRank::kConst},
    {"attribute", QualifierRank::kStorage, syntax::Storage::kAttribute},
    {"varying", QualifierRank::kStorage, syntax::Storage::kVarying},
    {"uniform", QualifierRank::kStorage, syntax::Storage::kUniform},
    {"in", QualifierRank::kStorage, syntax::Storage::kIn},
    {"out", QualifierRank::kStorage, syntax::Storage::kOut},
    {"inout", QualifierRank::kStorage, syntax::Storage::kInOut},
    {.text = "lowp", .rank = QualifierRank::kPrecision, .precision = Precision::kLow},
    {.text = "mediump", .rank = QualifierRank::kPrecision, .precision = Precision::kMedium},
    {.text = "highp", .rank = QualifierRank::kPrecision, .precision = Precision::kHigh},
});

const QualifierWord* find_qualifier_word(const Token& token) {
  if (token.kind != TokenKind::kKeyword) return nullptr;
  const auto* found = std::find_if(kQualifierWords.begin(), kQualifierWords.end(),
                                   [&](const QualifierWord& word) { return token.is(word.text); });
  return found != kQualifierWords.end() ? found : nullptr;
}

}  // namespace

// A type followed by a name declares; followed by '(' it constructs.
bool Parser::at_declaration() const {
  const Token& first = peek();
  if (find_qualifier_word(first) != nullptr || at("precision") || at("struct")) return true;
  if (first.kind == TokenKind::kTypeName) return !at("(", after_brackets(1));
  return first.is_identifier() && peek(after_brackets(1)).is_identifier();
}

const syntax::Declaration* Parser::declaration() {
  if (at("precision")) return precision_declaration();
  if (at("invariant") && peek(1).is_identifier() && (at(";", 2) || at(",", 2))) return invariant_declaration();
  Declaration result{.where = peek().where, .qualifiers = qualifiers()};
  if (!result.qualifiers.layout.empty() && accept(";")) {
    result.kind = syntax::DeclarationKind::kDefaultLayout;
  } else if (peek().is_identifier() && at("{", 1)) {
    block_rest(result);
  } else {
    result.type = type_specifier();
    if (at("(", 1)) {
      function_rest(result);
    } else if (!accept(";")) {
      result.declarators = declarator_list();
    }
  }
  return arena_.make(result);
}

const syntax::Declaration* Parser::precision_declaration() {
  Declaration result{.kind = syntax::DeclarationKind::kPrecision, .where = take().where};
  const QualifierWord* word = find_qualifier_word(peek());
  if (word == nullptr || word->rank != QualifierRank::kPrecision) unexpected("lowp, mediump or highp");
  take();
  result.qualifiers.decorations.precision = word->precision;
  result.type = type_specifier();
  expect(";");
  return arena_.make(result);
}

const syntax::Declaration* Parser::invariant_declaration() {
  Declaration result{.kind = syntax::DeclarationKind::kInvariant, .where = take().where};
  std::vector<syntax::Declarator> names;
  do {
    const Token& name = expect_identifier();
    names.push_back({name.where, name.text});
  } while (accept(","));
  expect(";");
  result.declarators = arena_.copy(names);
  return arena_.make(result);
}

void Parser::block_rest(Declaration& declaration) {
  declaration.kind = syntax::DeclarationKind::kBlock;
  const Token& name = take();
  declaration.type = {.where = name.where, .name = name.text, .members = member_list()};
  if (!at(";")) declaration.declarators = {arena_.make(declarator()), 1};
  expect(";");
}

void Parser::function_rest(Declaration& declaration) {
  declaration.kind = syntax::DeclarationKind::kFunction;
  const Token& name = expect_identifier();
  declaration.declarators = {arena_.make(syntax::Declarator{name.where, name.text}), 1};
  expect("(");
  if (peek().is("void") && at(")", 1)) take();
  std::vector<const Declaration*> parameters;
  while (!accept(")")) {
    if (!parameters.empty()) expect(",");
    parameters.push_back(parameter());
  }
  declaration.parameters = arena_.copy(parameters);
  if (at("{")) {
    declaration.body = compound_statement();
  } else {
    expect(";");
  }
}

const syntax::Declaration* Parser::parameter() {
  Declaration result{.where = peek().where, .qualifiers = qualifiers(), .type = type_specifier()};
  syntax::Declarator name{.where = result.where};
  if (peek().is_identifier()) name = {.where = peek().where, .name = take().text};
  name.array = array_suffix();
  result.declarators = {arena_.make(name), 1};
  return arena_.make(result);
}

std::span<const syntax::Declaration* const> Parser::member_list() {
  const NestingGuard guard(depth_, kMaxNesting, peek().where, "structures are");
  expect("{");
  std::vector<const Declaration*> members;
  do {
    members.push_back(arena_.make(Declaration{.where = peek().where,
                                              .qualifiers = qualifiers(),
                                              .type = type_specifier(),
                                              .declarators = declarator_list()}));
  } while (!accept("}"));
  return arena_.copy(members);
}

std::span<const syntax::Declarator> Parser::declarator_list() {
  std::vector<syntax::Declarator> declarators;
  do {
    declarators.push_back(declarator());
  } while (accept(","));
  expect(";");
  return arena_.copy(declarators);
}

syntax::Declarator Parser::declarator() {
  const Token& name = expect_identifier();
  return {name.where, name.text, array_suffix(), accept("=") ? assignment_expression() : nullptr};
}

syntax::Qualifiers Parser::qualifiers() {
  syntax::Qualifiers result;
  std::optional<QualifierRank> last;
  while (const QualifierWord* word = find_qualifier_word(peek())) {
    const bool is_layout = word->rank == QualifierRank::kLayout;
    if (last >= word->rank || (is_layout && !result.layout.empty())) {
      fail(peek().where, "qualifier '", word->text, "' is repeated, in conflict with another, or out of order");
    }
    take();
    if (!is_layout) last = word->rank;
    switch (word->rank) {
      case QualifierRank::kInvariant:
        result.decorations.invariant = true;
        break;
      case QualifierRank::kInterpolation:
        result.decorations.interpolation = word->interpolation;
        break;
      case QualifierRank::kLayout:
        result.layout = layout_list();
        break;
      case QualifierRank::kCentroid:
        result.decorations.centroid = true;
        break;
      case QualifierRank::kConst:
        result.is_const = true;
        break;
      case QualifierRank::kStorage:
        result.storage = word->storage;
        break;
      case QualifierRank::kPrecision:
        result.decorations.precision = word->precision;
        break;
    }
  }
  return result;
}

std::span<const syntax::LayoutItem> Parser::layout_list() {
  expect("(");
  std::vector<syntax::LayoutItem> items;
  do {
    const Token& name = peek().kind == TokenKind::kReserved ? take() : expect_identifier();
    items.push_back({name.where, name.text});
    if (accept("=")) {
      const Expression* literal = peek().kind == TokenKind::kNumber ? number_literal() : nullptr;
      if (literal == nullptr || literal->literal_type == ScalarType::kFloat) {
        fail(name.where, "'", name.text, "' needs an integer literal that is not negative");
      }
      items.back().value = std::min<uint32_t>(literal->literal_bits, std::numeric_limits<int32_t>::max());
    }
  } while (accept(","));
  expect(")");
  return arena_.copy(items);
}

syntax::TypeSpecifier Parser::type_specifier() {
  syntax::TypeSpecifier result{.where = peek().where};
  if (accept("struct")) {
    if (!at("{")) result.name = expect_identifier().text;
    result.members = member_list();
  } else if (peek().kind == TokenKind::kTypeName || peek().is_identifier()) {
    if (peek().kind == TokenKind::kTypeName) result.builtin = find_builtin_type(peek().text);
    result.name = take().text;
  } else {
    unexpected("a type");
  }
  result.array = array_suffix();
  return result;
}

syntax::ArraySuffix Parser::array_suffix() {
  if (!accept("[")) return {};
  const syntax::ArraySuffix result{true, at("]") ? nullptr : conditional_expression()};
  expect("]");
  if (at("[")) fail(peek().where, "arrays of arrays are not allowed");
  return result;
}

}  // namespace penumbra::glsl
