// File names and descriptors.
#include "scene/paths.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <filesystem>

#include "scene/error.hpp"

namespace penumbra::scene {
namespace {

char lower_letter(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 'a' - 'A') : letter;
}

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

std::string lower_case(std::string_view letters) {
  std::string lowered(letters);
  for (char& letter : lowered) letter = lower_letter(letter);
  return lowered;
}

bool equals_ignoring_case(std::string_view one, std::string_view other) {
  return std::ranges::equal(one, other, {}, lower_letter, lower_letter);
}

std::string_view trimmed(std::string_view letters) {
  constexpr std::string_view kBlanks = " \t\r\n";
  letters.remove_prefix(std::min(letters.find_first_not_of(kBlanks), letters.size()));
  return letters.substr(0, letters.find_last_not_of(kBlanks) + 1);
}

std::string extension_of(std::string_view path) {
  const size_t dot = path.find_last_of("./");
  return dot == std::string_view::npos || path[dot] != '.' ? "" : lower_case(path.substr(dot + 1));
}

std::string folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return std::string(path.substr(0, slash == 0 ? 1 : slash));
}

std::string stem_of(std::string_view path) { return std::filesystem::path(path).stem(); }

std::string real_path(const std::string& path) {
  std::array<char, PATH_MAX> resolved{};
  return realpath(path.c_str(), resolved.data()) ? resolved.data() : "";
}

std::string absolute_path(const std::string& path) {
  const std::filesystem::path absolute = std::filesystem::absolute(path.empty() ? "." : path);
  const std::filesystem::path folder = real_path(absolute.parent_path());
  return folder.empty() ? absolute : folder / absolute.filename();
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

bool Descriptor::sync() const { return fsync(number_) == 0 || errno == EINVAL; }

MappedFile::MappedFile(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (file.get() < 0) return;
  const auto size = static_cast<size_t>(status.st_size);
  const void* start = size == 0 ? "" : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start != MAP_FAILED) bytes_.emplace(static_cast<const char*>(start), size);
}

MappedFile::~MappedFile() {
  if (bytes_ && !bytes_->empty()) munmap(const_cast<char*>(bytes_->data()), bytes_->size());
}

}  // namespace penumbra::scene
