// The words of one value of the language, and its components as numbers.
#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

#include "ir/double.hpp"
#include "ir/value.hpp"

namespace penumbra::glsl {

using Values = std::vector<ir::Value>;

// `Number` is ir::Double, or any type of one word.
template <typename Number>
inline constexpr size_t kWordsIn = std::is_same_v<Number, ir::Double> ? 2 : 1;

template <typename Number>
size_t component_count(const Values& values) {
  return values.size() / kWordsIn<Number>;
}

template <typename Number>
Number component(const Values& values, size_t index) {
  if constexpr (std::is_same_v<Number, ir::Double>) {
    return {values[2 * index], values[2 * index + 1]};
  } else {
    return Number(values[index]);
  }
}

// A scalar stands for every component of a vector.
template <typename Number>
Number component_or_scalar(const Values& values, size_t index) {
  return component<Number>(values, values.size() == kWordsIn<Number> ? 0 : index);
}

inline void append(Values& values, ir::Value word) { values.push_back(word); }
inline void append(Values& values, ir::Double number) { values.insert(values.end(), {number.low, number.high}); }

// The value whose components are make(0), make(1) and so on.
template <typename Make>
Values generate(size_t count, const Make& make) {
  Values result;
  result.reserve(count * kWordsIn<decltype(make(size_t{}))>);
  for (size_t i = 0; i < count; ++i) append(result, make(i));
  return result;
}

}  // namespace penumbra::glsl
