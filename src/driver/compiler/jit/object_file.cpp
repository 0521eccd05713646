#include "jit/object_file.hpp"

#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace penumbra::jit {
namespace {

template <class Record>
std::vector<Record> read_records(std::span<const std::byte> object, size_t offset, size_t bytes) {
  std::vector<Record> records(bytes / sizeof(Record));
  std::memcpy(records.data(), object.data() + offset, bytes);
  return records;
}

bool is_loaded(const Elf64_Shdr& section) { return section.sh_type == SHT_PROGBITS && (section.sh_flags & SHF_ALLOC); }

// Sections have their places in `sh_addr`.
bool relocate(std::span<const std::byte> object, std::span<const Elf64_Shdr> sections, const Elf64_Shdr& list,
              std::vector<std::byte>& image) {
  const Elf64_Shdr& table = sections[list.sh_link];
  const auto symbols = read_records<Elf64_Sym>(object, table.sh_offset, table.sh_size);
  for (const Elf64_Rela& relocation : read_records<Elf64_Rela>(object, list.sh_offset, list.sh_size)) {
    const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
    const auto type = ELF64_R_TYPE(relocation.r_info);
    if (type != R_X86_64_PC32 && type != R_X86_64_PLT32) return false;
    if (symbol.st_shndx >= sections.size() || !is_loaded(sections[symbol.st_shndx])) return false;
    const uint64_t place = sections[list.sh_info].sh_addr + relocation.r_offset;
    const uint64_t target = sections[symbol.st_shndx].sh_addr + symbol.st_value + relocation.r_addend;
    const auto distance = static_cast<uint32_t>(target - place);
    std::memcpy(&image[place], &distance, sizeof distance);
  }
  return true;
}

}  // namespace

std::vector<std::byte> link_object(std::span<const std::byte> object) {
  const Elf64_Ehdr header = read_records<Elf64_Ehdr>(object, 0, sizeof(Elf64_Ehdr))[0];
  auto sections = read_records<Elf64_Shdr>(object, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  std::vector<std::byte> image;
  for (Elf64_Shdr& section : sections) {  // LLVM writes the code first.
    if (!is_loaded(section)) continue;
    const uint64_t alignment = std::max<uint64_t>(section.sh_addralign, 1);
    section.sh_addr = (image.size() + alignment - 1) / alignment * alignment;
    image.resize(section.sh_addr + section.sh_size);
    std::copy_n(object.data() + section.sh_offset, section.sh_size, image.data() + section.sh_addr);
  }
  for (const Elf64_Shdr& section : sections)
    if (section.sh_type == SHT_RELA && !relocate(object, sections, section, image)) return {};
  return image;
}

}  // namespace penumbra::jit
