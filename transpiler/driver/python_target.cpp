#include "driver/python_target.h"

#include <map>

#include "driver/digest.h"
#include "driver/failure.h"
#include "driver/process.h"

namespace pyxc::driver {
namespace {

constexpr int kOldestMinor = 11;
constexpr int kNewestMinor = 15;

// Valid in every Python, so that an old one is refused by its version. The current folder leaves sys.path before
// anything is imported, or a user's file with the name of a standard module would run.
constexpr const char* kProbe = R"(
import sys
sys.path[:] = [entry for entry in sys.path if entry]
import os, site, sysconfig
def say(key, value):
    os.write(1, getattr(os, "fsencode", str)("\npyxc:%s=%s\n" % (key, value)))
say("implementation", sys.implementation.name if hasattr(sys, "implementation") else "cpython")
say("version", "%d.%d.%d" % sys.version_info[:3])
say("free_threaded", int(bool(sysconfig.get_config_var("Py_GIL_DISABLED"))))
say("suffix", sysconfig.get_config_var("EXT_SUFFIX"))
say("executable", sys.executable)
for name in ("include", "platinclude"):
    say("include", sysconfig.get_path(name))
for entry in sys.path:
    say("path", entry)
for folder in site.getsitepackages() + [site.getusersitepackages(), os.path.join(sys.prefix, "pyvenv.cfg")]:
    say("watch", folder)
)";

using Facts = std::map<std::string, Words>;

Facts parse_facts(const std::string& answer) {
  Facts facts;
  for (const std::string& line : split(answer, '\n')) {
    const size_t equals = line.find('=');
    if (line.starts_with("pyxc:") && equals != std::string::npos) {
      facts[line.substr(5, equals - 5)].push_back(line.substr(equals + 1));
    }
  }
  return facts;
}

// Installing a package changes a site folder, and may bring a .pth file that changes sys.path.
std::string watched_stamp(const Words& watched) {
  Words stamps;
  for (const std::string& path : watched) stamps.push_back(file_stamp(path));
  return digest_words(stamps);
}

// A launcher script, such as pyenv's, may pick another interpreter on each run.
bool is_script(const Path& program) {
  char start[2] = {};
  FILE* file = fopen(program.c_str(), "rbe");
  if (file == nullptr) return true;
  const size_t count = fread(start, 1, sizeof start, file);
  fclose(file);
  return std::string_view(start, count) == "#!";
}

Facts ask_python(const Path& program, const Cache& cache) {
  Words key{kProbe, program.string(), file_stamp(program)};
  for (const char* name : {"PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONNOUSERSITE", "HOME"}) {
    key.push_back(environment_variable(name));
  }
  if (!environment_variable("PYTHONPATH").empty()) key.push_back(full_path(".").string());
  const Path entry = cache.entry(cache_kind::kPython, digest_words(key));
  if (const std::optional<std::string> answer = Cache::read(entry)) {
    Facts facts = parse_facts(*answer);
    if (facts["stamp"] == Words{watched_stamp(facts["watch"])}) return facts;
  }
  const Finished probe = run_program({program.string(), "-c", kProbe});
  Facts facts = parse_facts(probe.output);
  if (!probe.succeeded || facts["watch"].empty()) {
    throw Failure(Diag::Toolchain, fmt::format("'{}' does not answer as a Python\n{}", program.string(), probe.output),
                  "name a working interpreter with --python");
  }
  if (!is_script(program)) Cache::write(entry, probe.output + "\npyxc:stamp=" + watched_stamp(facts["watch"]) + "\n");
  return facts;
}

Path choose_python(std::string requested, const Installation& installation) {
  if (requested.empty()) requested = environment_variable("PYXC_PYTHON");
  if (requested.empty()) {
    // pipx and uv give each tool an environment of its own, which is not the one that the user works in.
    const Path& prefix = installation.prefix;
    const bool is_tool = is_file(prefix / "pipx_metadata.json") || is_file(prefix / "uv-receipt.toml");
    requested = !is_tool && is_file(prefix / "bin/python3") ? (prefix / "bin/python3").string() : "python3";
  }
  if (const std::optional<Path> program = find_program(requested)) return *program;
  throw Failure(Diag::Toolchain, fmt::format("cannot find the Python '{}'", requested),
                "name an interpreter with --python, or install one: sudo apt-get install python3-dev");
}

// `expression` makes the answer from `text`, or else the empty string.
std::optional<std::string> ask_unicode_database(const char* expression, const std::string& text,
                                                const PythonTarget& python, const Cache& cache) {
  const Path entry = cache.entry(cache_kind::kPython, digest_words({python.version, expression, text}));
  if (!Cache::has(entry)) {
    std::string digits;
    for (const unsigned char byte : text) digits += fmt::format("{:02x}", byte);
    const std::string script = fmt::format(
        "import os, unicodedata\ntext = bytes.fromhex('{}').decode()\nos.write(1, ({}).encode())", digits, expression);
    const Finished asked = run_program({python.executable.string(), "-I", "-S", "-c", script});
    if (!asked.succeeded) return std::nullopt;
    Cache::write(entry, asked.output);
  }
  std::string answer = read_file(entry);
  return answer.empty() ? std::nullopt : std::optional(std::move(answer));
}

}  // namespace

PythonTarget find_python(const std::string& requested, const Installation& installation, const Cache& cache) {
  Facts facts = ask_python(choose_python(requested, installation), cache);
  const auto fact = [&](const char* name) { return join(facts[name], ""); };
  PythonTarget python{fact("executable"), fact("version")};
  python.minor = python.version.starts_with("3.") ? std::stoi(python.version.substr(2)) : 0;
  const auto refuse = [&](const std::string& what) {
    throw Failure(
        Diag::Toolchain, fmt::format("'{}' is {}, which is not supported", python.executable.string(), what),
        fmt::format("use --python to name CPython 3.{} to 3.{}, built with the GIL", kOldestMinor, kNewestMinor));
  };
  if (fact("implementation") != "cpython") refuse(fact("implementation"));
  if (python.minor < kOldestMinor || python.minor > kNewestMinor) refuse("Python " + python.version);
  if (fact("free_threaded") == "1") refuse("a free-threaded Python");
  python.extension_suffix = fact("suffix");
  for (const std::string& folder : facts["include"]) {
    if (python.include_folders.empty() || python.include_folders[0] != folder)
      python.include_folders.emplace_back(folder);
  }
  python.search_path.assign(facts["path"].begin(), facts["path"].end());
  return python;
}

void require_python_headers(const PythonTarget& python) {
  for (const Path& folder : python.include_folders) {
    if (is_file(folder / "Python.h")) return;
  }
  throw Failure(Diag::Toolchain, fmt::format("cannot find Python.h for '{}'", python.executable.string()),
                fmt::format("install its headers: sudo apt-get install python3.{}-dev", python.minor));
}

std::optional<Path> find_numpy_headers(const PythonTarget& python) {
  for (const Path& folder : python.search_path) {
    for (const char* place : {"numpy/_core/include", "numpy/core/include"}) {
      if (is_file(folder / place / "numpy/arrayobject.h")) return folder / place;
    }
  }
  return std::nullopt;
}

std::optional<Path> find_pybind11_headers(const PythonTarget& python) {
  for (const Path& folder : python.search_path) {
    if (is_file(folder / "pybind11/include/pybind11/pybind11.h")) return folder / "pybind11/include";
  }
  return std::nullopt;
}

std::optional<std::string> find_named_character(const std::string& name, const PythonTarget& python,
                                                const Cache& cache) {
  // A name may also stand for a sequence of characters, which a literal does not accept.
  return ask_unicode_database("found if len(found := unicodedata.lookup(text)) == 1 else ''", name, python, cache);
}

std::optional<std::string> normalise_identifier(const std::string& text, const PythonTarget& python,
                                                const Cache& cache) {
  return ask_unicode_database("unicodedata.normalize('NFKC', text) if text.isidentifier() else ''", text, python,
                              cache);
}

}  // namespace pyxc::driver
