#include "driver/cache_trimming.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <map>

#include "driver/failure.h"
#include "driver/text.h"

namespace pyxc::driver {
namespace {

constexpr time_t kMinute = 60, kHour = 60 * kMinute, kDay = 24 * kHour;
constexpr size_t kDigestLength = 32;
constexpr const char* kUsualCacheSize = "2G";

// The files and folders whose names begin with one digest: an entry, its seal, and what was made beside it.
struct CacheGroup {
  std::vector<Path> paths;
  double bytes = 0;
  time_t idle = 365 * kDay;
  time_t grace = 0;  // A build that is under way may have found it this long ago, and still need it.
};

double most_cache_bytes() {
  std::string text = environment_variable("PYXC_CACHE_SIZE");
  if (text.empty()) text = kUsualCacheSize;
  char* unit = nullptr;
  const double count = std::strtod(text.c_str(), &unit);
  const std::map<std::string, double> units{{"", 1}, {"K", 1 << 10}, {"M", 1 << 20}, {"G", 1 << 30}};
  if (unit != text.c_str() && count >= 0 && units.contains(unit)) return count * units.at(unit);
  throw Failure(Diag::Output, fmt::format("PYXC_CACHE_SIZE is '{}', which is not a size", text),
                "give a number and K, M or G, such as 500M");
}

std::vector<Path> listing_of(const Path& folder) {
  std::vector<Path> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator each(folder, error); !error && each != end(each); each.increment(error))
    paths.push_back(each->path());
  return paths;
}

void measure_into(CacheGroup& group, const Path& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return;
  group.bytes += 512.0 * static_cast<double>(status.st_blocks);
  group.idle = std::min(group.idle, time(nullptr) - status.st_mtime);
  if (!S_ISDIR(status.st_mode)) return;
  for (const Path& each : listing_of(path)) measure_into(group, each);
}

// PYXC_CACHE_DIR may name a folder that holds other things too.
std::vector<CacheGroup> cache_groups(const Cache& cache) {
  using namespace cache_kind;
  std::vector<CacheGroup> groups;
  for (const auto kind : {kPython, kRuntime, kModules, kHeaders, kRejected, kWorkspaces, kStandIn, kScratch}) {
    std::map<std::string, CacheGroup> by_digest;
    for (const Path& path : listing_of(cache.folder() / kind)) {
      const std::string name = path.filename().string();
      const bool is_left_over = kind == kScratch ? name.starts_with("pyxc-") : name.starts_with(".pyxc-");
      const bool is_entry = name.size() >= kDigestLength && name.find_first_not_of("0123456789abcdef") >= kDigestLength;
      if (!is_entry && !is_left_over) continue;
      CacheGroup& group = by_digest[name.substr(0, kDigestLength)];
      group.paths.push_back(path);
      group.grace = is_left_over || kind == kStandIn ? kDay : kind == kRuntime ? kHour : 10 * kMinute;
      measure_into(group, path);
      if (is_left_over && group.idle > kDay) group.idle = 365 * kDay;
    }
    for (auto& [name, group] : by_digest) groups.push_back(std::move(group));
  }
  return groups;
}

bool is_time_to_trim(const Cache& cache) {
  const Path stamp = cache.folder() / "trimmed-by-pyxc";
  struct stat status {};
  if (stat(stamp.c_str(), &status) == 0 && std::abs(time(nullptr) - status.st_mtime) < kMinute) return false;
  // A full disk may have no room for it, and needs trimming all the more.
  if (const int made = open(stamp.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666); made >= 0) close(made);
  utimensat(AT_FDCWD, stamp.c_str(), nullptr, 0);
  return true;
}

}  // namespace

void trim_cache(const Cache& cache) {
  const double most = most_cache_bytes();
  if (!is_time_to_trim(cache)) return;
  std::vector<CacheGroup> groups = cache_groups(cache);
  std::ranges::sort(groups, {}, &CacheGroup::idle);
  double kept = 0;
  for (const CacheGroup& group : groups) {
    kept += group.bytes;
    if (group.idle <= group.grace || (kept <= most && group.idle < 30 * kDay)) continue;
    std::error_code ignored;
    for (const Path& path : group.paths) std::filesystem::remove_all(path, ignored);
  }
}

}  // namespace pyxc::driver
