#include "jit/machine_code.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <string>

#include "jit/options.hpp"

namespace penumbra::jit {
namespace {

void add_to_perf_map(const void* start, size_t size, std::string_view name) {
  const std::string path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0600);
  if (file < 0) return;
  dprintf(file, "%" PRIxPTR " %zx %s\n", reinterpret_cast<uintptr_t>(start), size, std::string(name).c_str());
  close(file);
}

}  // namespace

MachineCode::MachineCode(std::span<const std::byte> image, std::string_view name) : size_(image.size()) {
  void* pages = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return;
  std::memcpy(pages, image.data(), size_);
  __builtin___clear_cache(static_cast<char*>(pages), static_cast<char*>(pages) + size_);
  if (mprotect(pages, size_, PROT_READ | PROT_EXEC) != 0) {
    munmap(pages, size_);
    return;
  }
  pages_ = pages;
  if (options().perf_map) add_to_perf_map(pages, size_, name);
}

MachineCode::~MachineCode() {
  if (pages_) munmap(pages_, size_);
}

}  // namespace penumbra::jit
