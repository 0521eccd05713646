// The library's one exported function.
#include "python/bridge.hpp"

#include "base/settings.hpp"

namespace penumbra::python {
namespace {

Calls list_calls() {
  Calls calls;
  calls["version"] = [](const Json&) { return Json(version()); };
  calls["release"] = [](const Json& arguments) {
    delete reinterpret_cast<std::shared_ptr<const void>*>(arguments.at("handle").get<uintptr_t>());
    return Json();
  };
  add_scene_calls(calls);
  add_node_calls(calls);
  add_material_calls(calls);
  add_frame_calls(calls);
  add_writer_calls(calls);
  return calls;
}

const Calls kCalls = list_calls();

std::string answer(const char* name, const char* arguments) {
  try {
    return output::json_text({{"result", kCalls.at(name)(Json::parse(arguments))}});
  } catch (const Json::exception& error) {
    return output::json_text({{"error", output::describe(error)}});
  } catch (const scene::Error& error) {
    return output::json_text({{"error", error.what()}});
  }
}

}  // namespace
}  // namespace penumbra::python

// Returns text for the caller to free, or null if memory has run out.
extern "C" [[gnu::visibility("default")]] char* penumbra_call(const char* name, const char* arguments) noexcept {
  try {
    return strdup(penumbra::python::answer(name, arguments).c_str());
  } catch (const std::exception&) {
    return nullptr;
  }
}
