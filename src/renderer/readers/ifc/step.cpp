// Statements, and the values in them.
#include "readers/ifc/step.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "readers/common/text.hpp"
#include "scene/limits.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene::ifc {
namespace {

// Passes over blanks and comments.
void skip_space(std::string_view& rest) {
  while (!rest.empty() && (static_cast<uint8_t>(rest[0]) <= ' ' || rest.starts_with("/*"))) {
    rest.remove_prefix(rest[0] == '/' ? std::min(rest.find("*/", 2), rest.size() - 2) + 2 : 1);
  }
}

std::string_view take_word(std::string_view& rest) {
  skip_space(rest);
  const auto ends_word = [](char letter) {
    return static_cast<uint8_t>(letter) <= ' ' || letter == '(' || letter == ')' || letter == ',' || letter == '=' ||
           letter == '/';
  };
  const std::string_view word(rest.begin(), std::ranges::find_if(rest, ends_word));
  rest.remove_prefix(word.size());
  skip_space(rest);
  return word;
}

std::string type_named(std::string_view word) {
  std::string type(word.substr(equals_ignoring_case(word.substr(0, 3), "IFC") ? 3 : 0));
  for (char& letter : type) letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  return type;
}

Value take_value(std::string_view& rest, size_t& depth) {
  using enum Value::Kind;
  const Nesting nesting(depth);
  skip_space(rest);
  if (rest.starts_with('\'')) {
    size_t end = rest.find('\'', 1);
    while (end != std::string_view::npos && rest.substr(end).starts_with("''")) end = rest.find('\'', end + 2);
    if (end == std::string_view::npos) fail("a string does not end");
    return {kString, 0, std::exchange(rest, rest.substr(end + 1)).substr(1, end - 1)};
  }
  const std::string_view word = take_word(rest);
  if (rest.starts_with('(')) {
    Value list{kList, 0, word};
    rest.remove_prefix(1);
    for (skip_space(rest); !rest.starts_with(')'); skip_space(rest)) {
      if (rest.empty() || (!list.items.empty() && rest[0] != ',')) fail("a list is malformed");
      rest.remove_prefix(list.items.empty() ? 0 : 1);
      list.items.push_back(take_value(rest, depth));
    }
    rest.remove_prefix(1);
    return list;
  }
  if (word == "$" || word == "*" || word.starts_with('"')) return {};
  if (word.size() > 2 && word.starts_with('.') && word.ends_with('.'))
    return {kEnumeration, 0, word.substr(1, word.size() - 2)};
  const bool is_reference = word.starts_with('#');
  const std::optional<double> number = parse_number(word.substr(is_reference ? 1 : 0));
  if (!number) fail(in_quotes(word), " is not a value");
  return {is_reference ? kReference : kNumber, *number};
}

void append_utf8(std::string& out, uint32_t code) {
  const uint32_t extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>(extra == 0 ? code : (0xFF80U >> extra) | (code >> (6 * extra)));
  for (uint32_t i = extra; i-- > 0;) out += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

}  // namespace

Nesting::Nesting(size_t& depth) : depth_(depth) {
  if (depth_ >= kMaxNesting) fail("its entities form a cycle, or nest deeper than the limit of ", kMaxNesting);
  ++depth_;
}

const Value& Value::operator[](size_t index) const {
  static const Value null;
  return index < items.size() ? items[index] : null;
}

double Value::number() const {
  if (kind == Kind::kList && !word.empty() && items.size() == 1) return items[0].number();
  if (kind != Kind::kNumber || !std::isfinite(amount)) fail("a number is missing");
  return amount;
}

uint64_t Value::id() const {
  if (kind != Kind::kReference || !(amount >= 0 && amount < 0x1p53)) fail("a reference is missing");
  return static_cast<uint64_t>(amount);
}

// Letters past ASCII are `\X\E4`, `\S\d`, or runs of `\X2\00E4\X0\`.
std::string Value::decoded() const {
  std::string out;
  std::string_view rest = kind == Kind::kString ? word : "";
  const auto take = [&rest](size_t count) {
    return std::exchange(rest, rest.substr(std::min(count, rest.size()))).substr(0, count);
  };
  const auto take_code = [&](size_t digits) {
    const std::string_view hex = take(digits);
    uint32_t code = '?';
    std::from_chars(hex.data(), hex.data() + hex.size(), code, 16);
    append_utf8(out, code);
  };
  while (!rest.empty()) {
    if (rest.starts_with("\\X2\\") || rest.starts_with("\\X4\\")) {
      const size_t digits = take(4)[2] == '2' ? 4 : 8;
      while (!rest.empty() && rest[0] != '\\') take_code(digits);
      take(4);
    } else if (rest.starts_with("\\X\\")) {
      take(3);
      take_code(2);
    } else if (rest.starts_with("\\S\\") && rest.size() > 3) {
      append_utf8(out, static_cast<uint8_t>(take(4)[3]) + 128);
    } else {
      out += take(rest.starts_with("''") || rest.starts_with("\\\\") ? 2 : 1)[0];
    }
  }
  return out;
}

StepFile::StepFile(std::string_view source) : source_(source) {
  std::string_view rest = Scanner(source).rest();
  skip_space(rest);
  if (!rest.starts_with("ISO-10303-21")) fail("it is not an IFC file in STEP's text form");
  while (!rest.starts_with("END-ISO-10303-21")) {
    size_t end = 0;
    for (bool in_string = false; end < rest.size() && (in_string || rest[end] != ';'); ++end) {
      if (rest[end] == '\'') in_string = !in_string;
      if (!in_string && rest[end] == '/' && rest.substr(end).starts_with("/*"))
        end = std::min(rest.find("*/", end + 2), rest.size() - 2) + 1;
    }
    if (end >= rest.size()) fail("the file is truncated: it has no 'END-ISO-10303-21'");
    add_statement(rest.substr(0, end));
    rest.remove_prefix(end + 1);
    skip_space(rest);
  }
  if (!equals_ignoring_case(schema_.substr(0, 3), "IFC")) fail("its schema is ", in_quotes(schema_), ", not IFC");
}

void StepFile::add_statement(std::string_view statement) {
  const std::string_view first = take_word(statement);
  size_t depth = 0;
  if (first == "FILE_SCHEMA") schema_ = take_value(statement, depth)[0][0].word;
  if (!first.starts_with('#')) return;
  const int64_t id = parse_integer(first.substr(1)).value_or(-1);
  if (id < 0 || !statement.starts_with('='))
    fail("line ", line_number_at(source_, first.data() - source_.data()), ": an entity is malformed");
  statement.remove_prefix(1);
  if (!text_by_id_.try_emplace(id, statement).second) return;
  ids_by_type_[type_named(take_word(statement))].push_back(id);
  if (statement.starts_with('(') && trimmed(statement.substr(1)).starts_with('\'')) rooted_ids_.push_back(id);
}

Entity StepFile::entity(uint64_t id) const {
  const auto found = text_by_id_.find(id);
  if (found == text_by_id_.end()) fail("#", id, " does not exist");
  std::string_view rest = found->second;
  size_t depth = 0;
  try {
    Value whole = take_value(rest, depth);
    return {id, type_named(whole.word), std::move(whole)};
  } catch (const Error& error) {
    fail("in #", id, ", ", error.what());
  }
}

std::vector<Entity> StepFile::all_of(std::string_view type) const {
  std::vector<Entity> entities;
  if (const auto found = ids_by_type_.find(std::string(type)); found != ids_by_type_.end()) {
    for (const uint64_t id : found->second) entities.push_back(entity(id));
  }
  return entities;
}

}  // namespace penumbra::scene::ifc
