// The Python that modules are built for. It is asked about itself once, and its answer is cached.
#pragma once

#include <optional>

#include "driver/cache.h"
#include "driver/installation.h"

namespace pyxc::driver {

struct PythonTarget {
  Path executable;
  std::string version;  // "3.12.1"
  int minor = 0;
  std::string extension_suffix;
  std::vector<Path> include_folders;
  std::vector<Path> search_path;  // its sys.path
};

// `requested` is a path or a command name. If it is empty: PYXC_PYTHON, or else the Python that pyxc is installed
// into, or else `python3`. Throws Failure if there is none, or if pyxc cannot build for it.
PythonTarget find_python(const std::string& requested, const Installation& installation, const Cache& cache);

// Throws Failure, with the cure, if Python.h is not installed.
void require_python_headers(const PythonTarget& python);

// Found on the search path, without importing the packages.
std::optional<Path> find_numpy_headers(const PythonTarget& python);
std::optional<Path> find_pybind11_headers(const PythonTarget& python);

// From that Python's Unicode database, in UTF-8: the character of `\N{name}`, and the NFKC form of a valid identifier.
std::optional<std::string> find_named_character(const std::string& name, const PythonTarget& python,
                                                const Cache& cache);
std::optional<std::string> normalise_identifier(const std::string& text, const PythonTarget& python,
                                                const Cache& cache);

}  // namespace pyxc::driver
