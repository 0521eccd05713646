// Finding elements, and wording what is wrong with them.
#include "readers/common/xml.hpp"

#include <cstring>

#include "readers/common/text.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene {
namespace {

std::string_view without_prefix(const char* name) {
  const char* colon = std::strchr(name, ':');
  return colon ? colon + 1 : name;
}

}  // namespace

XmlDocument::XmlDocument(Bytes file, std::string_view root_name) : file_(std::move(file)) {
  const pugi::xml_parse_result result = document_.load_buffer_inplace(file_.data(), file_.size());
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (result.status == pugi::status_no_document_element) fail("it is not XML");
  if (!result && static_cast<size_t>(result.offset) + 2 >= file_.size())
    fail("the file is truncated: its XML ends early");
  if (!result) fail("its XML is malformed at byte ", result.offset);
  if (name_of(root()) != root_name)
    fail("its outermost XML element is ", in_quotes(root().name()), ", not '", root_name, "'");
}

std::string_view name_of(XmlNode element) { return without_prefix(element.name()); }

XmlNode child_of(XmlNode parent, std::string_view name) {
  return parent.find_child([name](XmlNode child) { return name_of(child) == name; });
}

std::vector<XmlNode> children_of(XmlNode parent, std::string_view name) {
  std::vector<XmlNode> found;
  for (const XmlNode child : parent) {
    if (name_of(child) == name) found.push_back(child);
  }
  return found;
}

XmlNode descendant_of(XmlNode parent, std::string_view name) {
  return parent.find_node([name](XmlNode node) { return name_of(node) == name; });
}

std::string_view attribute_of(XmlNode element, std::string_view name) {
  for (pugi::xml_attribute attribute = element.first_attribute(); attribute; attribute = attribute.next_attribute()) {
    if (without_prefix(attribute.name()) == name) return trimmed(attribute.value());
  }
  return {};
}

std::string_view text_of(XmlNode element) { return trimmed(element.text().get()); }

double required_number_in(XmlNode element, std::string_view attribute) {
  const std::string_view word = attribute_of(element, attribute);
  if (word.empty()) fail("a <", name_of(element), "> has no '", attribute, "'");
  const std::optional<double> number = parse_number(word);
  if (!number) fail("the '", attribute, "' of a <", name_of(element), "> is ", in_quotes(word), ", not a number");
  return *number;
}

double number_in(XmlNode element, std::string_view attribute, double fallback) {
  return attribute_of(element, attribute).empty() ? fallback : required_number_in(element, attribute);
}

std::vector<double> numbers_in(XmlNode element, std::string_view attribute, std::vector<double> fallback) {
  const std::string what = text("the '", attribute, "' of a <", name_of(element), ">");
  std::vector<double> numbers = parse_numbers(attribute_of(element, attribute), what);
  if (numbers.empty()) return fallback;
  if (numbers.size() != fallback.size()) fail(what, " has ", numbers.size(), " numbers, not ", fallback.size());
  return numbers;
}

}  // namespace penumbra::scene
