#include "driver/cache.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/digest.h"
#include "driver/failure.h"
#include "driver/text.h"

namespace pyxc::driver {
namespace {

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

Path seal_of(const Path& entry) { return entry.string() + ".seal"; }

// Empty if it cannot be read. A precompiled header is too large to copy on each build.
std::string digest_of_file(const Path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  struct stat status {};
  const size_t size = fstat(descriptor, &status) == 0 ? static_cast<size_t>(status.st_size) : 0;
  void* bytes = size == 0 ? nullptr : mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, descriptor, 0);
  close(descriptor);
  if (bytes == MAP_FAILED) return {};
  std::string found = digest({static_cast<const char*>(bytes), size});
  if (bytes != nullptr) munmap(bytes, size);
  return found;
}

bool matches_seal(const Path& entry, const std::string& found) {
  const Path seal = seal_of(entry);
  if (found.empty() || try_read_file(seal) != found) return false;
  utimensat(AT_FDCWD, seal.c_str(), nullptr, 0);
  return true;
}

}  // namespace

Cache::Cache() : folder_(choose_cache_folder()) {}

bool Cache::has(const Path& entry) { return matches_seal(entry, digest_of_file(entry)); }

std::optional<std::string> Cache::read(const Path& entry) {
  std::optional<std::string> bytes = try_read_file(entry);
  return bytes && matches_seal(entry, digest(*bytes)) ? std::move(bytes) : std::nullopt;
}

void Cache::write(const Path& entry, std::string_view bytes) {
  write_file(seal_of(entry), digest(bytes));
  write_file(entry, bytes);
}

ScratchFolder Cache::scratch() const { return ScratchFolder(folder_ / cache_kind::kScratch); }

void Cache::keep(const Path& made, const Path& entry) {
  write_file(seal_of(entry), digest_of_file(made));
  std::filesystem::rename(made, entry);
}

Path Cache::workspace(const std::string& key) const {
  Path folder = entry(cache_kind::kWorkspaces, digest(key));
  make_folder(folder);
  utimensat(AT_FDCWD, folder.c_str(), nullptr, 0);
  return folder;
}

}  // namespace pyxc::driver
