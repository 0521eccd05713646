// GLSL 3.30, section 4.2.
#include "glsl/check/scopes.hpp"

namespace penumbra::glsl {

Symbol& Scopes::local(std::string_view name) {
  std::vector<Symbol>& meanings = symbols_[name];
  if (meanings.empty() || meanings.back().depth != open_.size()) {
    meanings.push_back({.depth = open_.size()});
    open_.back().declared.push_back(&meanings);
  }
  return meanings.back();
}

Precision Scopes::default_precision(const Type* type) const {
  for (size_t i = open_.size(); i-- > 0;) {
    if (const auto found = open_[i].precisions.find(type); found != open_[i].precisions.end()) return found->second;
  }
  return Precision::kNone;
}

void Scopes::close() {
  for (std::vector<Symbol>* meanings : open_.back().declared) meanings->pop_back();
  open_.pop_back();
}

}  // namespace penumbra::glsl
