// Linked modules in the cache. A key covers the generated code and the commands; which headers and libraries those
// read is known only afterwards, so each key has a record of them and of their contents.
#pragma once

#include <optional>

#include "driver/cache.h"
#include "driver/text.h"

namespace pyxc::driver {

struct ModuleKey {
  std::string digest;
  std::vector<Path> header_folders;  // that the commands search
};

// The module's bytes, if it was built under `key` from files that are all unchanged.
std::optional<std::string> find_cached_module(const Cache& cache, const ModuleKey& key);

// Does nothing if a dependency has changed since `started`, as the module may then hold either version of it.
void cache_module(const Cache& cache, const ModuleKey& key, const Words& dependencies,
                  std::filesystem::file_time_type started, const std::string& image);

// The prerequisites in a Makefile rule, as `-MD` writes it.
Words parse_dependency_rule(std::string_view rule);

}  // namespace pyxc::driver
