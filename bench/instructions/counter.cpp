// A plug-in for QEMU 7.2. At exit it prints the process's mappings, and the instructions run in each block of code.
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <map>

// Debian has no header for these.
extern "C" {
int qemu_plugin_version = 1;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*on_block)(uint64_t id, void* block));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*on_exit)(uint64_t id, void* data), void* data);
void qemu_plugin_register_vcpu_tb_exec_inline(void* block, int operation, void* counter, uint64_t amount);
size_t qemu_plugin_tb_n_insns(const void* block);
uint64_t qemu_plugin_tb_vaddr(const void* block);
}

namespace {

constexpr int kAdd = 0;
std::map<uint64_t, uint64_t>& counts_by_address = *new std::map<uint64_t, uint64_t>;  // Outlives static destructors.

void count_block(uint64_t /*id*/, void* block) {
  qemu_plugin_register_vcpu_tb_exec_inline(block, kAdd, &counts_by_address[qemu_plugin_tb_vaddr(block)],
                                           qemu_plugin_tb_n_insns(block));
}

void print_counts(uint64_t /*id*/, void* /*data*/) {
  std::cerr << std::ifstream("/proc/self/maps").rdbuf();
  for (const auto& [address, count] : counts_by_address)
    std::fprintf(stderr, "block %" PRIx64 " %" PRIu64 "\n", address, count);
}

}  // namespace

extern "C" int qemu_plugin_install(uint64_t id, const void* /*info*/, int /*argc*/, char** /*argv*/) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, count_block);
  qemu_plugin_register_atexit_cb(id, print_counts, nullptr);
  return 0;
}
