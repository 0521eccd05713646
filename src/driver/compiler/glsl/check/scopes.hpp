// The names that are visible at a point of the source, and the default precisions there.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "glsl/tree.hpp"

namespace penumbra::glsl {

// What a name means in one scope. Only GLSL 1.10 lets it be both a variable and a function.
struct Symbol {
  Variable* variable = nullptr;
  int member = -1;  // If `variable` is a block with no instance name.
  const Type* type = nullptr;
  std::vector<Function*> functions;
  const Function* subroutine_type = nullptr;  // Also that of `variable`, if that is a subroutine uniform.
  uint8_t block_storages = 0;                 // Bit s: a block of Storage s has this name.
  size_t depth = 0;

  [[nodiscard]] bool is_free() const {
    return variable == nullptr && type == nullptr && functions.empty() && subroutine_type == nullptr &&
           block_storages == 0;
  }
};

class Scopes {
 public:
  // Holds an inner scope open for as long as it lives.
  class Inner {
   public:
    explicit Inner(Scopes& scopes) : scopes_(scopes) { scopes_.open_.emplace_back(); }
    ~Inner() { scopes_.close(); }
    Inner(const Inner&) = delete;
    Inner& operator=(const Inner&) = delete;

   private:
    Scopes& scopes_;
  };

  [[nodiscard]] bool at_global_scope() const { return open_.size() == 1; }

  [[nodiscard]] bool is_innermost(const Symbol& symbol) const { return symbol.depth == open_.size(); }

  // The symbol of the innermost scope, which is made if need be. It lasts until the name is next declared.
  Symbol& local(std::string_view name);

  // The innermost symbol that `accepts`, or null.
  template <typename Predicate>
  [[nodiscard]] const Symbol* find(std::string_view name, Predicate accepts) const {
    const auto found = symbols_.find(name);
    if (found == symbols_.end()) return nullptr;
    for (size_t i = found->second.size(); i-- > 0;) {
      if (!found->second[i].is_free() && accepts(found->second[i])) return &found->second[i];
    }
    return nullptr;
  }
  [[nodiscard]] const Symbol* find(std::string_view name) const {
    return find(name, [](const Symbol&) { return true; });
  }

  // `type` is float, int or an opaque type.
  void set_default_precision(const Type* type, Precision precision) { open_.back().precisions[type] = precision; }
  [[nodiscard]] Precision default_precision(const Type* type) const;

 private:
  struct Scope {
    std::vector<std::vector<Symbol>*> declared;
    std::unordered_map<const Type*, Precision> precisions;
  };

  void close();

  std::unordered_map<std::string_view, std::vector<Symbol>> symbols_;  // The innermost is last.
  std::vector<Scope> open_{1};
};

}  // namespace penumbra::glsl
