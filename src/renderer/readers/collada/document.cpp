// Finding elements by their ids, and reading arrays.
#include <charconv>

#include "readers/collada/collada.hpp"
#include "readers/common/text.hpp"
#include "scene/paths.hpp"

namespace penumbra::scene::collada {
namespace {

std::string_view without_hash(std::string_view id) { return id.substr(id.starts_with('#') ? 1 : 0); }

std::string name_in_archive(const Archive& archive) {
  if (archive.contains("manifest.xml")) {
    const XmlDocument manifest(archive.read("manifest.xml"), "dae_root");
    const std::string_view name = text_of(manifest.root());
    if (std::string file(name.substr(0, name.find('#'))); archive.contains(file)) return file;
  }
  std::string name = archive.find_by_extension("dae");
  if (name.empty()) fail("its archive holds no .dae file");
  return name;
}

Bytes decode_hex(std::string_view digits) {
  std::string packed;
  std::ranges::copy_if(digits, std::back_inserter(packed), [](char letter) { return letter > ' '; });
  Bytes bytes(packed.size() / 2);
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (std::from_chars(&packed[2 * i], &packed[2 * i + 2], bytes[i], 16).ptr != &packed[2 * i + 2])
      fail("it is damaged");
  }
  return bytes;
}

}  // namespace

Document::Document(Bytes file, ModelFiles& files) : files_(files) {
  if (Archive::is_one(file)) {
    const std::string name = name_in_archive(archive_.emplace(std::move(file)));
    folder_in_archive_ = folder_of(name);
    file = archive_->read(name);
  }
  xml_.emplace(std::move(file), "COLLADA");
  root().find_node([this](XmlNode element) {
    if (const std::string_view id = attribute_of(element, "id"); !id.empty())
      by_kind_and_id_.try_emplace(text(name_of(element), " ", id), element);
    return false;
  });
}

XmlNode Document::find(std::string_view kind, std::string_view id) const {
  auto found = by_kind_and_id_.find(text(kind, " ", without_hash(id)));
  if (found == by_kind_and_id_.end()) found = by_kind_and_id_.find(text(kind, " ", decode_percents(without_hash(id))));
  return found == by_kind_and_id_.end() ? XmlNode() : found->second;
}

XmlNode Document::require(std::string_view kind, std::string_view id) const {
  const XmlNode found = find(kind, id);
  const bool is_elsewhere = id.find('#') != 0 && id.find('#') != std::string_view::npos;
  if (!found)
    fail("the <", kind, "> ", in_quotes(id),
         is_elsewhere ? " is in another file, which is not read" : " does not exist");
  return found;
}

std::vector<XmlNode> Document::library(std::string_view name, std::string_view kind) const {
  std::vector<XmlNode> all;
  for (const XmlNode holder : children_of(root(), name))
    std::ranges::copy(children_of(holder, kind), std::back_inserter(all));
  return all;
}

XmlNode Document::source_of(XmlNode input) const {
  const std::string_view id = without_hash(attribute_of(input, "source"));
  const XmlNode holder = input.parent().parent();
  if (const XmlNode found = find("source", id); found && found.parent() == holder) return found;
  const XmlNode near =
      holder.find_child([id](XmlNode child) { return name_of(child) == "source" && attribute_of(child, "id") == id; });
  return near ? near : require("source", id);
}

Source Document::numbers_of(XmlNode input) const {
  const XmlNode source = source_of(input);
  const XmlNode accessor = descendant_of(source, "accessor");
  XmlNode array = child_of(source, "float_array");
  if (!array) array = child_of(source, "int_array");
  if (!array) array = require("float_array", attribute_of(accessor, "source"));
  Source result{collada::numbers_of(array), to_index(number_in(accessor, "stride", 1))};
  const size_t offset = to_index(number_in(accessor, "offset", 0));
  if (result.stride == 0 || offset > result.numbers.size())
    fail("the source ", in_quotes(attribute_of(source, "id")), " has an impossible accessor");
  result.numbers.erase(result.numbers.begin(), result.numbers.begin() + static_cast<ptrdiff_t>(offset));
  // The last element need not fill its stride.
  if (offset > 0 && offset < result.stride && result.stride < 64) result.numbers.resize(result.numbers.size() + offset);
  return result;
}

std::vector<std::string_view> Document::words_of(XmlNode input) const {
  const XmlNode array = source_of(input).find_child([](XmlNode child) { return name_of(child).ends_with("_array"); });
  Scanner scanner(text_of(array));
  std::vector<std::string_view> words;
  for (std::string_view word; !(word = scanner.word_on_any_line()).empty();) words.push_back(word);
  return words;
}

MapSource Document::image(XmlNode element) const {
  const XmlNode holder = child_of(element, "init_from");
  if (const XmlNode digits = holder ? child_of(holder, "hex") : child_of(element, "data")) {
    return {text("image ", attribute_of(element, "id")), [digits] { return decode_hex(text_of(digits)); }};
  }
  const std::string_view uri = text_of(child_of(holder, "ref") ? child_of(holder, "ref") : holder);
  if (archive_) {
    const std::string name = text(folder_in_archive_, "/", uri.substr(uri.starts_with("file://") ? 7 : 0));
    if (archive_->contains(name)) return {name, [this, name] { return archive_->read(name); }};
  }
  return {file_named_by(uri, files_)};
}

XmlNode input_of(XmlNode parent, std::string_view semantic) {
  return parent.find_child(
      [semantic](XmlNode child) { return name_of(child) == "input" && attribute_of(child, "semantic") == semantic; });
}

std::vector<double> numbers_of(XmlNode element, size_t least_count) {
  std::vector<double> numbers = parse_numbers(text_of(element), text("a <", name_of(element), ">"));
  if (numbers.size() < least_count)
    fail("a <", name_of(element), "> has ", numbers.size(), " numbers, not ", least_count);
  return numbers;
}

glm::dmat4 matrix_from_rows(std::span<const double> numbers) {
  PENUMBRA_ASSERT(numbers.size() >= 16);
  glm::dmat4 matrix(1);
  for (int i = 0; i < 12; ++i) matrix[i % 4][i / 4] = numbers[i];
  return matrix;
}

}  // namespace penumbra::scene::collada
