// The calls that the Python package makes through ctypes. That needs no Python headers, so one wheel serves every
// version of Python, and it releases the GIL. Arguments and results are JSON; objects and arrays go by address.
#pragma once

#include <map>
#include <sstream>
#include <string_view>

#include "output/json_forms.hpp"

namespace penumbra::python {

using output::Json;
using Calls = std::map<std::string_view, Json (*)(const Json& arguments)>;

void add_scene_calls(Calls& calls);
void add_node_calls(Calls& calls);
void add_material_calls(Calls& calls);
void add_frame_calls(Calls& calls);
void add_writer_calls(Calls& calls);

// Its images are added to the scene, unless that has the same ones already.
scene::Material material_from(scene::Scene& scene, const Json& form);
// A frame's arrays and sidecar come back from Python, which may have changed or pickled them.
render::Frame frame_from(const Json& arguments);

// Python owns the object from here on, and ends it with the call "release".
template <class T>
Json give_to_python(std::shared_ptr<T> object) {
  return reinterpret_cast<uintptr_t>(new std::shared_ptr<const void>(std::move(object)));
}

template <class T>
std::shared_ptr<T> object_of(const Json& handle) {
  const auto* held = reinterpret_cast<const std::shared_ptr<const void>*>(handle.get<uintptr_t>());
  return std::static_pointer_cast<T>(std::const_pointer_cast<void>(*held));
}

inline scene::Scene& scene_of(const Json& arguments) { return *object_of<scene::Scene>(arguments.at("scene")); }

// An array is its address and its size in bytes, or null.
template <class T>
Json lend_array(const std::vector<T>& values) {
  return values.empty() ? Json() : Json{reinterpret_cast<uintptr_t>(values.data()), std::span(values).size_bytes()};
}

template <class T>
std::vector<T> copy_array(const Json& array) {
  if (array.is_null()) return {};
  const auto* first = reinterpret_cast<const T*>(array.at(0).get<uintptr_t>());
  return {first, first + array.at(1).get<size_t>() / sizeof(T)};
}

// Text or bytes for Python to copy.
inline Json give_bytes(std::string bytes) {
  const auto held = std::make_shared<const std::string>(std::move(bytes));
  return {{"handle", give_to_python(held)}, {"bytes", {reinterpret_cast<uintptr_t>(held->data()), held->size()}}};
}

// A list of paths is their bytes, with a null character after each.
inline Json give_paths(std::span<const std::string> paths) {
  std::string joined;
  for (const std::string& path : paths) joined += path + '\0';
  return give_bytes(std::move(joined));
}

// A path is an array of bytes, because it need not be UTF-8.
inline std::string path_of(const Json& array) {
  const std::vector<char> bytes = copy_array<char>(array);
  return {bytes.begin(), bytes.end()};
}

inline std::vector<std::string> paths_of(const Json& array) {
  std::vector<std::string> paths;
  std::istringstream joined(path_of(array));
  for (std::string path; std::getline(joined, path, '\0');) paths.push_back(path);
  return paths;
}

}  // namespace penumbra::python
