#include "driver/tool_errors.h"

#include <cxxabi.h>

#include <cstdlib>

namespace pyxc::driver {
namespace {

constexpr size_t kMostOutputLines = 30;

// From the first error on: what comes before is mostly warnings.
std::string excerpt_of(const std::string& output) {
  Words lines = split(output, '\n');
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (line->find("error: ") == std::string::npos || line->starts_with("collect2")) continue;
    if (line->find("linker command failed") == std::string::npos) lines.erase(lines.begin(), line);
    break;
  }
  if (lines.size() > kMostOutputLines) {
    lines.resize(kMostOutputLines);
    lines.emplace_back("... (-v shows the rest)");
  }
  return "  " + join(lines, "\n  ");
}

std::string missing_header(const std::string& output) {
  for (const std::string& line : split(output, '\n')) {
    if (line.ends_with(": No such file or directory")) return text_after(line, "fatal error: ", ":");
    if (line.find("' file not found") != std::string::npos) return text_after(line, "error: '", "'");
  }
  return {};
}

std::string header_cure(const std::string& header, const Session& session) {
  if (const std::string package = header.substr(0, header.find('/')); contains({"numpy", "pybind11"}, package)) {
    return fmt::format("{} -m pip install {}", session.python.executable.string(), package);
  }
  if (header == "omp.h") return "install the compiler's OpenMP library; for Clang: sudo apt-get install libomp-dev";
  return "name its folder with -I or `# distutils: include_dirs = FOLDER`, or install the library's -dev package";
}

std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  char* readable = abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr);
  std::string name = readable != nullptr ? readable : symbol;
  std::free(readable);
  return name;
}

}  // namespace

Failure explain_compile_error(const std::string& output, const Path& generated, const Translation& translation,
                              const Session& session) {
  if (const std::string header = missing_header(output); !header.empty()) {
    return {Diag::MissingFile, fmt::format("cannot find the header '{}'", header), header_cure(header, session),
            locate_word(translation, header)};
  }
  Loc loc;
  std::string reason;
  for (const std::string& line : split(output, '\n')) {
    reason = text_after(line, " error: ", "\n");
    if (reason.empty()) continue;
    const size_t number = std::strtoul(text_after(line, generated.string() + ":", ":").c_str(), nullptr, 10);
    if (number > 0 && number <= translation.origins.size()) loc = translation.origins[number - 1];
    break;
  }
  if (!loc.known()) {
    return {Diag::Toolchain,
            fmt::format("the C compiler failed on '{}'\n{}", translation.input.source.string(), excerpt_of(output))};
  }
  return {Diag::Toolchain, "the C compiler rejected this: " + reason,
          "check that each `cdef extern` declaration agrees with its header; if they do, pyxc is at fault\n" +
              excerpt_of(output),
          loc};
}

Failure explain_link_error(const std::string& output, const Translation& translation) {
  for (const char* wording : {"cannot find -l", "unable to find library -l", "library not found: "}) {
    const std::string library = text_after(output, wording, ": \n");
    if (library.empty()) continue;
    return {Diag::MissingFile, fmt::format("cannot find the library '{0}' (lib{0}.so or lib{0}.a)", library),
            library == "omp"
                ? "Clang needs its OpenMP library: sudo apt-get install libomp-dev"
                : "name its folder with -L or `# distutils: library_dirs = FOLDER`, or install its -dev package",
            locate_word(translation, library)};
  }
  return {Diag::Toolchain, fmt::format("cannot link '{}'\n{}", translation.input.source.string(), excerpt_of(output))};
}

Failure explain_undefined_symbols(const Words& symbols, const Translation& translation) {
  Words names;
  Loc loc;
  for (const std::string& symbol : symbols) {
    names.push_back(demangle(symbol));
    const Words scopes = split(names.back().substr(0, names.back().find_first_of("(<[")), ':');
    if (!loc.known() && !scopes.empty()) loc = locate_word(translation, scopes.back());
  }
  return {Diag::Toolchain, fmt::format("nothing defines '{}', so the module would fail to import", join(names, "', '")),
          "link its library with -l or `# distutils: libraries = NAME`, or add its source with "
          "`# distutils: sources = FILE`",
          loc};
}

}  // namespace pyxc::driver
