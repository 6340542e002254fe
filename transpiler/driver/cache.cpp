#include "driver/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ctime>

#include "driver/digest.h"
#include "driver/failure.h"
#include "driver/text.h"

namespace pyxc::driver {
namespace {

constexpr time_t kSecondsInDay = time_t{24} * 60 * 60;

bool is_writable_folder(const Path& folder) {
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  return is_folder(folder) && access(folder.c_str(), W_OK) == 0;
}

// What is cached gets linked into modules, so a folder that another user could write to will not do.
bool is_private_folder(const Path& folder) {
  mkdir(folder.c_str(), 0700);
  struct stat status {};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & 0077U) == 0;
}

Path choose_cache_folder() {
  const char* cure = "set PYXC_CACHE_DIR to a folder that you can write to";
  if (const Path chosen = environment_variable("PYXC_CACHE_DIR"); !chosen.empty()) {
    if (is_writable_folder(chosen)) return full_path(chosen);
    throw Failure(Diag::Output, fmt::format("cannot write to the cache folder '{}'", chosen.string()), cure);
  }
  Path user = environment_variable("XDG_CACHE_HOME");
  if (!user.is_absolute()) user = Path(environment_variable("HOME")) / ".cache";
  if (user.is_absolute() && is_writable_folder(user / "pyxc")) return user / "pyxc";
  std::error_code ignored;
  const Path temporary = std::filesystem::temp_directory_path(ignored) / fmt::format("pyxc-{}", geteuid());
  if (is_private_folder(temporary)) return full_path(temporary);
  throw Failure(Diag::Output, "found no folder for the cache", cure);
}

bool is_older_than(const Path& path, time_t days) {
  struct stat status {};
  return lstat(path.c_str(), &status) != 0 || status.st_mtime < time(nullptr) - days * kSecondsInDay;
}

bool is_entry_name(const std::string& name) {
  return name.find_first_not_of("0123456789abcdef") >= 32 && name.size() >= 32;
}

}  // namespace

Cache::Cache() : folder_(choose_cache_folder()) {}

bool Cache::has(const Path& entry) {
  if (!is_file(entry)) return false;
  if (is_older_than(entry, 1)) utimensat(AT_FDCWD, entry.c_str(), nullptr, 0);
  return true;
}

void Cache::keep(const Path& made, const Path& entry) {
  make_folder(entry.parent_path());
  std::filesystem::rename(made, entry);
}

Path Cache::workspace(const std::string& key) const {
  Path folder = entry("workspaces", digest(key));
  make_folder(folder);
  utimensat(AT_FDCWD, folder.c_str(), nullptr, 0);
  return folder;
}

void Cache::trim() const {
  const Path stamp = folder_ / "trimmed-by-pyxc";
  if (!is_older_than(stamp, 1)) return;
  write_file(stamp, "");
  std::error_code ignored;
  for (const auto kind : {cache_kind::kPython, cache_kind::kRuntime, cache_kind::kModules, cache_kind::kRejected}) {
    for (const auto& file : std::filesystem::directory_iterator(folder_ / kind, ignored)) {
      // PYXC_CACHE_DIR may name a folder that holds other things too.
      if (is_entry_name(file.path().filename().string()) && is_older_than(file, 30)) unlink(file.path().c_str());
    }
  }
  for (const auto& used : std::filesystem::directory_iterator(folder_ / "workspaces", ignored)) {
    if (is_entry_name(used.path().filename().string()) && is_older_than(used, 30))
      std::filesystem::remove_all(used, ignored);
  }
  for (const auto& left : std::filesystem::directory_iterator(folder_ / "scratch", ignored)) {
    if (left.path().filename().string().starts_with("pyxc-") && is_older_than(left, 1)) {
      std::filesystem::remove_all(left, ignored);
    }
  }
}

}  // namespace pyxc::driver
