// Parses declarations: types, variables, blocks and functions.
#include <vector>

#include "glsl/limits.hpp"
#include "glsl/parse/parser.hpp"

namespace penumbra::glsl {

// A type followed by a name declares; followed by '(' it constructs.
bool Parser::at_declaration() const {
  const Token& first = peek();
  if (at_qualifier() || at("precision") || at("struct")) return true;
  if (first.kind == TokenKind::kTypeName) return !at("(", after_brackets(1));
  return first.is_identifier() && peek(after_brackets(1)).is_identifier();
}

const syntax::Declaration* Parser::declaration() {
  if (at("precision")) return precision_declaration();
  Declaration result{.where = peek().where, .qualifiers = qualifiers()};
  const Decorations& decorations = result.qualifiers.decorations;
  if ((decorations.invariant || decorations.precise) && peek().is_identifier() && (at(";", 1) || at(",", 1))) {
    requalification_rest(result);
  } else if (!result.qualifiers.layout.empty() && accept(";")) {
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
  result.qualifiers.decorations.precision = precision_qualifier();
  result.type = type_specifier();
  expect(";");
  return arena_.make(result);
}

void Parser::requalification_rest(Declaration& declaration) {
  declaration.kind = syntax::DeclarationKind::kRequalify;
  std::vector<syntax::Declarator> names;
  do {
    const Token& name = expect_identifier();
    names.push_back({name.where, name.text});
  } while (accept(","));
  expect(";");
  declaration.declarators = arena_.copy(names);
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
  return {name.where, name.text, array_suffix(), accept("=") ? initializer() : nullptr};
}

const syntax::Expression* Parser::initializer() {
  if (!at("{")) return assignment_expression();
  require(since::kPack420, "an initialiser in braces");
  const Location where = take().where;
  const NestingGuard guard(depth_, kMaxNesting, where, "initialisers are");
  std::vector<const Expression*> parts;
  do {
    parts.push_back(initializer());
  } while (accept(",") && !at("}"));
  expect("}");
  return node({syntax::ExpressionKind::kList, where}, parts);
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
  std::vector<syntax::Dimension> dimensions;
  while (accept("[")) {
    syntax::Dimension& dimension = dimensions.emplace_back();
    if (!at("]") && !at(":")) dimension.size = conditional_expression();
    if (language_.from_spirv && accept(":")) dimension.stride = conditional_expression();
    expect("]");
  }
  return arena_.copy(dimensions);
}

}  // namespace penumbra::glsl
