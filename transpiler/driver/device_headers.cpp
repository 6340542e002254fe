#include "driver/device_headers.h"

#include "ir/walk.h"

namespace pyxc::driver {

std::string device_header_text(const Session& session, const std::string& name) {
  constexpr std::string_view kInclude = "#include \"pyxc/device/";
  std::string text;
  for (const std::string& line : split(read_file(session.installation.runtime / "include/pyxc/device" / name), '\n')) {
    text += line.starts_with(kInclude)
                ? device_header_text(session, line.substr(kInclude.size(), line.rfind('"') - kInclude.size()))
                : line + "\n";
  }
  return text;
}

std::set<std::string> device_names(const Session& session) {
  std::set<std::string> names;
  for (const std::string& line : split(device_header_text(session, "opencl.h"), '\n')) {
    for (const std::string_view name : ir::identifiers(std::string_view(line).substr(0, line.find("//")))) {
      names.emplace(name);
    }
  }
  return names;
}

}  // namespace pyxc::driver
