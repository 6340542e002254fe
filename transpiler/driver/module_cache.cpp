#include "driver/module_cache.h"

#include "driver/digest.h"

namespace pyxc::driver {
namespace {

// The record is one path a line; the module is named for the contents of them all.
Path module_entry(const Cache& cache, const std::string& key, const Words& dependencies) {
  std::string contents = key;
  for (const std::string& path : dependencies) {
    const std::optional<std::string> bytes = try_read_file(path);
    contents += path + (bytes ? digest(*bytes) : "absent");
  }
  return cache.entry(cache_kind::kModules, digest(contents) + ".so");
}

}  // namespace

std::optional<std::string> find_cached_module(const Cache& cache, const std::string& key) {
  const Path record = cache.entry(cache_kind::kModules, key + ".reads");
  if (!Cache::has(record)) return std::nullopt;
  const Path module = module_entry(cache, key, split(try_read_file(record).value_or(""), '\n'));
  return Cache::has(module) ? try_read_file(module) : std::nullopt;
}

void cache_module(const Cache& cache, const std::string& key, const Words& dependencies,
                  std::filesystem::file_time_type started, const std::string& image) {
  const Path module = module_entry(cache, key, dependencies);
  for (const std::string& path : dependencies) {
    std::error_code absent;
    if (std::filesystem::last_write_time(path, absent) > started && !absent) return;
  }
  write_file(module, image);
  write_file(cache.entry(cache_kind::kModules, key + ".reads"), join(dependencies, "\n"));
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
