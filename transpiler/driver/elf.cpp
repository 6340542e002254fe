#include "driver/elf.h"

#include <elf.h>
#include <link.h>

#include <cstring>

namespace pyxc::driver {
namespace {

// Zeroed if it does not lie within the image.
template <typename Record>
Record record_at(std::string_view image, size_t table, size_t index = 0) {
  Record record{};
  const size_t offset = table + index * sizeof record;
  if (offset < image.size() && sizeof record <= image.size() - offset)
    std::memcpy(&record, &image[offset], sizeof record);
  return record;
}

}  // namespace

Words unversioned_imports(std::string_view image) {
  using Section = ElfW(Shdr);
  const auto header = record_at<ElfW(Ehdr)>(image, 0);
  if (!image.starts_with(ELFMAG) || header.e_shentsize != sizeof(Section)) return {};
  Section symbols{};
  Section versions{};
  for (size_t index = 0; index < header.e_shnum; ++index) {
    const auto section = record_at<Section>(image, header.e_shoff, index);
    if (section.sh_type == SHT_DYNSYM) symbols = section;
    if (section.sh_type == SHT_GNU_versym) versions = section;
  }
  const auto names = record_at<Section>(image, header.e_shoff, symbols.sh_link);
  Words imports;
  for (size_t index = 1; index < symbols.sh_size / sizeof(ElfW(Sym)); ++index) {
    const auto symbol = record_at<ElfW(Sym)>(image, symbols.sh_offset, index);
    const bool is_versioned =
        versions.sh_size > 0 && record_at<ElfW(Versym)>(image, versions.sh_offset, index) > VER_NDX_GLOBAL;
    const size_t start = names.sh_offset + symbol.st_name;
    if (symbol.st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) != STB_GLOBAL || is_versioned) continue;
    if (start < image.size()) imports.emplace_back(image.substr(start, image.find('\0', start) - start));
  }
  return imports;
}

}  // namespace pyxc::driver
