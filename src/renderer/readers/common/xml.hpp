// XML, through pugixml. Names are compared without their prefixes, which each file chooses for itself.
#pragma once

#include <pugixml.hpp>
#include <string_view>
#include <vector>

#include "readers/common/files.hpp"

namespace penumbra::scene {

using XmlNode = pugi::xml_node;

class XmlDocument {
 public:
  // Throws Error if it is not well formed, or its outermost element has another name. Entities are never fetched.
  XmlDocument(Bytes file, std::string_view root_name);

  [[nodiscard]] XmlNode root() const { return document_.document_element(); }

 private:
  Bytes file_;  // The document points into it.
  pugi::xml_document document_;
};

std::string_view name_of(XmlNode element);

// What is absent is a null node or an empty text, of which these may be asked again.
XmlNode child_of(XmlNode parent, std::string_view name);
std::vector<XmlNode> children_of(XmlNode parent, std::string_view name);
XmlNode descendant_of(XmlNode parent, std::string_view name);
std::string_view attribute_of(XmlNode element, std::string_view name);  // Both without the blanks around them.
std::string_view text_of(XmlNode element);

// These throw Error for a word that is no number, and for a list of another length than `fallback`'s.
double number_in(XmlNode element, std::string_view attribute, double fallback);
double required_number_in(XmlNode element, std::string_view attribute);
std::vector<double> numbers_in(XmlNode element, std::string_view attribute, std::vector<double> fallback);

}  // namespace penumbra::scene
