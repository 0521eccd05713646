// Null counts as absent, because scripts write it so.
#include "readers/gltf/json.hpp"

#include <climits>
#include <cmath>
#include <nlohmann/json.hpp>

#include "readers/common/text.hpp"
#include "scene/json_depth.hpp"

namespace penumbra::scene::gltf {

void Value::fail_to_be(std::string_view wanted) const {
  fail("it is not valid glTF: a value of ", in_quotes(name_), " is not ", wanted);
}

Value Value::operator[](std::string_view key) const {
  if (json_ && !json_->is_object()) fail_to_be("an object");
  if (!json_) return Value(nullptr, key);
  const auto found = json_->find(key);
  return Value(found == json_->end() || found->is_null() ? nullptr : &*found, key);
}

size_t Value::size() const {
  if (json_ && !json_->is_array()) fail_to_be("a list");
  return json_ ? json_->size() : 0;
}

std::vector<Value> Value::elements() const {
  std::vector<Value> all;
  all.reserve(size());
  for (size_t i = 0; i < size(); ++i) all.emplace_back(&(*json_)[i], name_);
  return all;
}

Value Value::element(int index) const {
  if (index < 0) fail("it is not valid glTF: a reference to one of its ", name_, " is missing");
  if (static_cast<size_t>(index) >= size())
    fail("it refers to number ", index, " of its ", name_, ", which does not exist");
  return Value(&(*json_)[index], name_);
}

std::vector<std::pair<std::string_view, Value>> Value::members() const {
  std::vector<std::pair<std::string_view, Value>> all;
  if (!json_) return all;
  if (!json_->is_object()) fail_to_be("an object");
  for (const auto& [name, value] : json_->get_ref<const nlohmann::json::object_t&>())
    all.emplace_back(name, Value(&value, name));
  return all;
}

bool Value::flag(bool fallback) const {
  if (json_ && !json_->is_boolean()) fail_to_be("true or false");
  return json_ ? json_->get<bool>() : fallback;
}

double Value::number(double fallback) const {
  if (json_ && !json_->is_number()) fail_to_be("a number");
  return json_ ? json_->get<double>() : fallback;
}

std::string_view Value::word(std::string_view fallback) const {
  if (json_ && !json_->is_string()) fail_to_be("a string");
  return json_ ? json_->get_ref<const std::string&>() : fallback;
}

std::vector<double> Value::numbers() const {
  std::vector<double> values;
  for (const Value& value : elements()) values.push_back(value.number(0));
  return values;
}

std::vector<double> Value::exactly(size_t count) const {
  if (size() != count) fail_to_be(text("a list of ", count, " numbers"));
  return numbers();
}

size_t Value::count(size_t fallback) const {
  if (!json_) return fallback;
  const double value = number(0);
  if (!(value >= 0 && value <= 0x1p53) || value != std::trunc(value)) fail_to_be("a whole number from 0");
  return static_cast<size_t>(value);
}

int Value::index(int fallback) const {
  if (!json_ || number(0) == kNone) return fallback;  // Some exporters write -1 for none.
  if (count() > INT_MAX) fail_to_be("an index");
  return static_cast<int>(count());
}

std::string Value::key() const { return json_ ? json_->dump() : ""; }

std::shared_ptr<const nlohmann::json> parse_json(std::string_view source) {
  check_json_depth(source);
  try {
    return std::make_shared<const nlohmann::json>(nlohmann::json::parse(source));
  } catch (const nlohmann::json::parse_error& error) {
    fail("it is not valid glTF: its JSON ", error.byte > source.size() ? "ends early" : "is malformed", " at line ",
         line_number_at(source, error.byte));
  } catch (const nlohmann::json::out_of_range&) {
    fail("it is not valid glTF: its JSON has a number that is too large");
  }
}

}  // namespace penumbra::scene::gltf
