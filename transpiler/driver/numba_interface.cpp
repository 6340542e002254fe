#include "driver/numba_interface.h"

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

std::string list_of_interface_parts(const std::vector<Path>& sources) {
  std::string declarations;
  std::string rows;
  for (const Path& source : sources) {
    declarations += fmt::format("PYXC_API PyObject* pyxc_part_{}(void);\n", source.stem().string());
    rows += fmt::format("    {{\"{0}\", pyxc_part_{0}}},\n", source.stem().string());
  }
  return fmt::format(
      "#include \"numba/interface.h\"\n{}const pyxc_numba_part pyxc_numba_parts[] = {{\n{}    {{0}},\n}};\n",
      declarations, rows);
}

}  // namespace

bool imports_numba(const std::string& code) { return code.find("pyxc_import_numba(") != std::string::npos; }

std::vector<Path> numba_interface_sources(const Session& session) {
  std::vector<Path> sources = files_beneath(session.installation.runtime / "numba", ".py");
  std::erase_if(sources, [](const Path& source) { return source.stem() == "__init__"; });
  const std::string setting = version() + runtime_headers_key(session);
  std::vector<Path> made;
  const auto provide = [&](const std::string& name, const std::string& input, const auto& generate) {
    const Path& entry = made.emplace_back(
        session.cache.entry(cache_kind::kRuntime, fmt::format("{}.numba_{}.c", digest(setting + input), name)));
    if (!Cache::has(entry)) write_file(entry, generate());
  };
  for (const Path& source : sources) {
    provide(source.stem().string(), read_file(source), [&] { return translate_interface_file(source, session); });
  }
  const std::string list = list_of_interface_parts(sources);
  provide("parts", list, [&]() -> const std::string& { return list; });
  return made;
}

Path runtime_library_with_numba(const Session& session) {
  return runtime_library(session, numba_interface_sources(session));
}

}  // namespace pyxc::driver
