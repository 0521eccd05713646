// Parses qualifiers, and holds them to their order: GLSL 4.60, section 4.11, and GLSL 4.10, section 4.7.
#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "glsl/parse/parser.hpp"

namespace penumbra::glsl {
namespace {

// A declaration has one of each at most, but for memory qualifiers and layouts. Older versions demand this order,
// except that a layout may come anywhere before kAuxiliary.
enum class QualifierRank : uint8_t {
  kPrecise,
  kInvariant,
  kInterpolation,
  kLayout,
  kSubroutine,
  kAuxiliary,
  kConst,
  kStorage,
  kPrecision,
  kMemory,
};

struct QualifierWord {
  std::string_view text;
  QualifierRank rank;
  void (*apply)(syntax::Qualifiers& qualifiers) = nullptr;
};

constexpr auto kQualifierWords = [] {
  using enum QualifierRank;
  using Q = syntax::Qualifiers&;
  using Storage = syntax::Storage;
  return std::to_array<QualifierWord>({
      {"in", kStorage, [](Q q) { q.storage = Storage::kIn; }},
      {"out", kStorage, [](Q q) { q.storage = Storage::kOut; }},
      {"const", kConst, [](Q q) { q.is_const = true; }},
      {"uniform", kStorage, [](Q q) { q.storage = Storage::kUniform; }},
      {"highp", kPrecision, [](Q q) { q.decorations.precision = Precision::kHigh; }},
      {"mediump", kPrecision, [](Q q) { q.decorations.precision = Precision::kMedium; }},
      {"lowp", kPrecision, [](Q q) { q.decorations.precision = Precision::kLow; }},
      {"layout", kLayout},
      {"inout", kStorage, [](Q q) { q.storage = Storage::kInOut; }},
      {"attribute", kStorage, [](Q q) { q.storage = Storage::kAttribute; }},
      {"varying", kStorage, [](Q q) { q.storage = Storage::kVarying; }},
      {"buffer", kStorage, [](Q q) { q.storage = Storage::kBuffer; }},
      {"shared", kStorage, [](Q q) { q.storage = Storage::kShared; }},
      {"smooth", kInterpolation, [](Q q) { q.decorations.interpolation = InterpolationQualifier::kSmooth; }},
      {"flat", kInterpolation, [](Q q) { q.decorations.interpolation = InterpolationQualifier::kFlat; }},
      {"noperspective", kInterpolation,
       [](Q q) { q.decorations.interpolation = InterpolationQualifier::kNoPerspective; }},
      {"centroid", kAuxiliary, [](Q q) { q.decorations.centroid = true; }},
      {"sample", kAuxiliary, [](Q q) { q.decorations.sample = true; }},
      {"patch", kAuxiliary, [](Q q) { q.decorations.patch = true; }},
      {"invariant", kInvariant, [](Q q) { q.decorations.invariant = true; }},
      {"precise", kPrecise, [](Q q) { q.decorations.precise = true; }},
      {"subroutine", kSubroutine, [](Q q) { q.is_subroutine = true; }},
      {"coherent", kMemory, [](Q q) { q.decorations.access |= access::kCoherent; }},
      {"volatile", kMemory, [](Q q) { q.decorations.access |= access::kVolatile; }},
      {"restrict", kMemory, [](Q q) { q.decorations.access |= access::kRestrict; }},
      {"readonly", kMemory, [](Q q) { q.decorations.access |= access::kReadOnly; }},
      {"writeonly", kMemory, [](Q q) { q.decorations.access |= access::kWriteOnly; }},
  });
}();

const QualifierWord* find_qualifier_word(const Token& token) {
  if (token.kind != TokenKind::kQualifier) return nullptr;
  return &*std::ranges::find(kQualifierWords, token.text, &QualifierWord::text);
}

}  // namespace

syntax::Qualifiers Parser::qualifiers() {
  syntax::Qualifiers result;
  if (!at_qualifier()) return result;
  const bool in_any_order = language_.has({420, 310, Feature::kShadingLanguage420Pack});
  std::vector<syntax::LayoutItem> layout;
  std::optional<QualifierRank> last;
  unsigned seen = 0;
  while (const QualifierWord* word = find_qualifier_word(peek())) {
    const QualifierRank rank = word->rank;
    const unsigned bit = 1U << static_cast<unsigned>(rank);
    const bool may_repeat =
        rank == QualifierRank::kMemory ||
        (rank == QualifierRank::kLayout && (in_any_order || language_.has(since::kEnhancedLayouts)));
    if (((seen & bit) != 0 && !may_repeat) || (!in_any_order && last > rank)) {
      fail(peek().where, "qualifier '", word->text, "' is repeated, in conflict with another, or out of order");
    }
    take();
    seen |= bit;
    if (rank != QualifierRank::kLayout && rank != QualifierRank::kMemory) last = rank;
    if (rank == QualifierRank::kLayout) {
      layout_list(layout);
    } else {
      word->apply(result);
    }
    if (rank == QualifierRank::kSubroutine && at("(")) result.subroutine_types = subroutine_type_list();
  }
  result.layout = arena_.copy(layout);
  return result;
}

Precision Parser::precision_qualifier() {
  const QualifierWord* word = find_qualifier_word(peek());
  if (word == nullptr || word->rank != QualifierRank::kPrecision) unexpected("lowp, mediump or highp");
  take();
  syntax::Qualifiers result;
  word->apply(result);
  return result.decorations.precision;
}

void Parser::layout_list(std::vector<syntax::LayoutItem>& items) {
  expect("(");
  const size_t first = items.size();
  do {
    const Token& name = peek().kind == TokenKind::kReserved || at("shared") ? take() : expect_identifier();
    const Expression* value = accept("=") ? conditional_expression() : nullptr;
    items.push_back({name.where, name.text, value, items.size() == first});
  } while (accept(","));
  expect(")");
}

std::span<const std::string_view> Parser::subroutine_type_list() {
  expect("(");
  std::vector<std::string_view> names;
  do {
    names.push_back(expect_identifier().text);
  } while (accept(","));
  expect(")");
  return arena_.copy(names);
}

}  // namespace penumbra::glsl
