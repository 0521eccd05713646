// File names and descriptors.
#include "scene/paths.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "scene/error.hpp"

namespace penumbra::scene {
namespace {

std::string own_folder() {
  Dl_info symbol{};
  void* module = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_folder), &symbol, &module, RTLD_DL_LINKMAP);
  const char* name = module ? static_cast<link_map*>(module)->l_name : "";  // Empty for the program itself.
  return folder_of(real_path(*name != '\0' ? name : "/proc/self/exe"));
}

template <class Byte, class Call>
bool transfer_all(int descriptor, Byte* bytes, size_t size, Call call) {
  while (size > 0) {
    const ssize_t done = call(descriptor, bytes, size);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    bytes += done;
    size -= done;
  }
  return true;
}

}  // namespace

std::string extension_of(std::string_view path) {
  const size_t dot = path.find_last_of("./");
  if (dot == std::string_view::npos || path[dot] != '.') return {};
  std::string extension(path.substr(dot + 1));
  for (char& letter : extension) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return extension;
}

std::string folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return std::string(path.substr(0, slash == 0 ? 1 : slash));
}

std::string real_path(const std::string& path) {
  std::array<char, PATH_MAX> resolved{};
  return realpath(path.c_str(), resolved.data()) ? resolved.data() : "";
}

std::string find_runtime_file(std::string_view name) {
  const std::string folder = own_folder();
  for (const char* relative : {"/", "/penumbra/", "/../lib/penumbra/"}) {
    const std::string candidate = real_path(folder + relative) + "/" + std::string(name);
    if (candidate.size() > name.size() + 1 && access(candidate.c_str(), F_OK) == 0) return candidate;
  }
  fail("Penumbra is not completely installed: ", name, " is in neither ", folder, " nor ", folder, "/../lib/penumbra");
}

void Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

bool Descriptor::read(void* bytes, size_t size) const {
  return transfer_all(number_, static_cast<char*>(bytes), size, ::read);
}

bool Descriptor::write(const void* bytes, size_t size) const {
  return transfer_all(number_, static_cast<const char*>(bytes), size, ::write);
}

}  // namespace penumbra::scene
