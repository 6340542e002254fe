#include "driver/numba_interface.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "driver/digest.h"
#include "driver/failure.h"
#include "driver/runtime_library.h"

namespace pyxc::driver {
namespace {

// None of the user's options concerns the interface.
std::string translate_interface_file(const Path& source, const Session& session) {
  const Options options{.python = session.python.executable.string(), .directives = {{"keep_annotations", "False"}}};
  const Observer observer;
  const std::string name = source.stem().string();
  Translation translation{{source, "pyxc.numba." + name, source.parent_path(), name}};
  if (!translate(translation, Session(options, observer), Stage::Emitted)) {
    throw Failure(Diag::Internal, "cannot compile pyxc's interface for Numba code\n" +
                                      render(*translation.diagnostics.all().begin(), translation.sources));
  }
  return fmt::format("#define PYXC_PART {0}\n#define PyInit_{0} pyxc_part_{0}\n#include \"numba/part.h\"\n{1}", name,
                     translation.code);
}

std::string list_of_interface_parts(const std::string& group, const std::vector<Path>& sources) {
  std::string declarations;
  std::string rows;
  for (const Path& source : sources) {
    declarations += fmt::format("PYXC_API PyObject* pyxc_part_{}(void);\n", source.stem().string());
    rows += fmt::format("    {{\"{0}\", pyxc_part_{0}}},\n", source.stem().string());
  }
  return fmt::format(
      "#include \"numba/interface.h\"\n{}const pyxc_numba_part pyxc_{}_parts[] = {{\n{}    {{0}},\n}};\n", declarations,
      group, rows);
}

std::vector<Path> files_of_group(const Session& session, const std::string& group) {
  const Path top = session.installation.runtime / "numba";
  const Path folder = group == "numba" ? top : top / group;
  std::vector<Path> sources = files_beneath(folder, ".py");
  std::erase_if(sources, [&](const Path& each) { return each.stem() == "__init__" || each.parent_path() != folder; });
  return sources;
}

}  // namespace

Words all_groups() { return {"numba", "devices", "taichi"}; }

Words groups_needed_by(const std::string& code) {
  // std::string::find would stop at each "p".
  const auto mentions = [&](std::string_view text) {
    return memmem(code.data(), code.size(), text.data(), text.size()) != nullptr;
  };
  const auto is_needed = [&](const std::string& group) {
    return mentions("pyxc_import_" + group + "(") ||
           (group == "devices" &&
            std::ranges::any_of(std::array{"pyxc_device_", "pyxc_offload_", "pyxc_import_taichi("}, mentions));
  };
  Words groups = all_groups();
  if (std::ranges::none_of(groups, is_needed)) return {};
  std::erase_if(groups, [&](const std::string& group) { return group != "numba" && !is_needed(group); });
  return groups;
}

std::vector<Path> numba_interface_sources(const Session& session, const Words& groups) {
  std::vector<Path> made;
  if (groups.empty()) return made;
  const std::string setting = version() + runtime_headers_key(session);
  const auto provide = [&](const std::string& name, const std::string& input, const auto& generate) {
    const Path& entry = made.emplace_back(
        session.cache.entry(cache_kind::kRuntime, fmt::format("{}.numba_{}.c", digest(setting + input), name)));
    if (!Cache::has(entry)) Cache::write(entry, generate());
  };
  for (const std::string& group : groups) {
    const std::vector<Path> sources = files_of_group(session, group);
    for (const Path& source : sources) {
      provide(source.stem().string(), read_file(source), [&] { return translate_interface_file(source, session); });
    }
    const std::string list = list_of_interface_parts(group, sources);
    provide(group + "_parts", list, [&]() -> const std::string& { return list; });
  }
  return made;
}

Path runtime_library_with(const Session& session, const Words& groups) {
  return runtime_library(session, groups, numba_interface_sources(session, groups));
}

}  // namespace pyxc::driver
