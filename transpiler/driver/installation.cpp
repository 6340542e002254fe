#include "driver/installation.h"

#include <dlfcn.h>
#include <link.h>

#include "driver/failure.h"

namespace pyxc::driver {
namespace {

Path own_binary() {
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&version), &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const bool is_library = object != nullptr && object->l_name[0] != '\0';
  std::error_code ignored;
  return std::filesystem::canonical(is_library ? object->l_name : "/proc/self/exe", ignored);
}

}  // namespace

Installation find_installation() {
  const Path binary = own_binary();
  for (Path folder = binary; folder.has_relative_path();) {
    folder = folder.parent_path();
    const Path data = folder / "share" / "pyxc";
    if (is_folder(data / "stubs") && is_folder(data / "runtime")) {
      return {folder, std::filesystem::canonical(data / "stubs"), std::filesystem::canonical(data / "runtime"),
              data / "stand_in"};
    }
  }
  throw Failure(Diag::Toolchain, fmt::format("cannot find share/pyxc in any folder above '{}'", binary.string()),
                "the program needs the files that were installed with it: install pyxc-compiler again");
}

const char* version() { return PYXC_VERSION; }

}  // namespace pyxc::driver
