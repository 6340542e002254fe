// A folder that `pip install` builds without pyxc: generated code, the runtime's source, the user's own C files,
// setup.py and pyproject.toml.
#pragma once

#include <map>
#include <mutex>

#include "driver/device_images.h"
#include "driver/recipe.h"

namespace pyxc::driver {

class Project {
 public:
  explicit Project(const Session& session) : session_(session) {}

  // Safe on several threads.
  void add(const Translation& translation, const Recipe& recipe);

  // Writes nothing, and throws Failure, if that would replace a file that pyxc did not write or that was edited since.
  void write(const Path& folder) const;

 private:
  struct Extension {
    std::string code_path;
    std::string code;
    Recipe recipe;
    Words own_files;                             // the user's C sources, headers and objects
    std::map<std::string, std::string> headers;  // of its `public` and `api` declarations, by path
    DeviceFiles device;
  };

  const Session& session_;
  std::mutex adding_;
  std::map<std::string, Extension> extensions_;  // by the name that setuptools gets
};

}  // namespace pyxc::driver
