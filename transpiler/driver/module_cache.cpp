#include "driver/module_cache.h"

#include "driver/digest.h"
#include "driver/includes.h"

namespace pyxc::driver {
namespace {

// The record is a list of paths; the module is named for the contents of them all.
Path module_entry(const Cache& cache, const ModuleKey& key, const Words& dependencies) {
  return cache.entry(cache_kind::kModules,
                     digest(key.digest + digest_of_reads(dependencies, key.header_folders)) + ".so");
}

}  // namespace

std::optional<std::string> find_cached_module(const Cache& cache, const ModuleKey& key) {
  const std::optional<std::string> record = Cache::read(cache.entry(cache_kind::kModules, key.digest + ".reads"));
  return record ? Cache::read(module_entry(cache, key, split(*record, '\0'))) : std::nullopt;
}

void cache_module(const Cache& cache, const ModuleKey& key, const Words& dependencies,
                  std::filesystem::file_time_type started, const std::string& image) {
  const Path module = module_entry(cache, key, dependencies);
  for (const std::string& path : dependencies) {
    std::error_code absent;
    if (std::filesystem::last_write_time(path, absent) > started && !absent) return;
  }
  Cache::write(module, image);
  Cache::write(cache.entry(cache_kind::kModules, key.digest + ".reads"), join(dependencies, std::string(1, '\0')));
}

Words parse_dependency_rule(std::string_view rule) {
  Words paths(1);
  for (size_t at = std::min(rule.find(": "), rule.size()) + 1; at < rule.size(); ++at) {
    const char next = at + 1 < rule.size() ? rule[at + 1] : '\0';
    if ((rule[at] == '\\' && (next == ' ' || next == '#')) || (rule[at] == '$' && next == '$')) {
      paths.back() += rule[++at];
    } else if (rule[at] == ' ' || rule[at] == '\n' || (rule[at] == '\\' && next == '\n')) {
      paths.emplace_back();
    } else {
      paths.back() += rule[at];
    }
  }
  std::erase(paths, "");
  return paths;
}

}  // namespace pyxc::driver
