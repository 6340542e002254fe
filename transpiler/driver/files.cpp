#include "driver/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>

#include "driver/failure.h"

namespace pyxc::driver {
namespace {

std::string describe_errno(int number) { return std::generic_category().message(number); }

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

Failure write_failure(const Path& path, const std::string& reason) {
  return {Diag::Output, fmt::format("cannot write '{}': {}", path.string(), reason),
          "choose a writable folder with -o, or move the cache with PYXC_CACHE_DIR"};
}

}  // namespace

bool is_file(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

bool is_folder(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

Path full_path(const Path& path) {
  const Path full = std::filesystem::absolute(path.empty() ? "." : path).lexically_normal();
  return full.has_filename() ? full : full.parent_path();
}

bool is_beneath(const Path& path, const Path& folder) {
  const Path relative = full_path(path).lexically_relative(full_path(folder));
  return !relative.empty() && *relative.begin() != "..";
}

std::vector<Path> files_beneath(const Path& folder, std::string_view extension) {
  std::vector<Path> found;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, ignored)) {
    if (entry.path().extension() == extension && is_file(entry.path())) found.push_back(entry.path());
  }
  std::sort(found.begin(), found.end());
  return found;
}

std::string file_stamp(const Path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  return fmt::format("{}:{}:{}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

std::optional<std::string> try_read_file(const Path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  std::string bytes;
  char block[1 << 16];
  ssize_t count = 0;
  while ((count = read(descriptor, block, sizeof block)) > 0 || (count < 0 && errno == EINTR)) {
    if (count > 0) bytes.append(block, count);
  }
  const int reason = errno;
  close(descriptor);
  errno = reason;
  if (count < 0) return std::nullopt;
  return bytes;
}

std::string read_file(const Path& path) {
  std::optional<std::string> bytes = try_read_file(path);
  if (!bytes) {
    throw Failure(Diag::MissingFile, fmt::format("cannot read '{}': {}", path.string(), describe_errno(errno)));
  }
  return std::move(*bytes);
}

void make_folder(const Path& folder) {
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error && !is_folder(folder)) throw write_failure(folder, error.message());
}

// Where the file system allows, the file has no name until it is whole, so that a kill leaves nothing behind.
void write_file(const Path& path, std::string_view bytes, Permissions permissions) {
  make_folder(path.parent_path());
  const Path folder = path.parent_path() / ".";
  // Containers that share a folder may have the same process ids.
  const Path partial =
      folder / fmt::format(".pyxc-{}-{}", gettid(), std::chrono::system_clock::now().time_since_epoch().count());
  const mode_t mode = permissions == Permissions::Executable ? 0777 : 0666;
  int descriptor = is_folder("/proc/self/fd") ? open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode) : -1;
  bool is_whole = descriptor >= 0 && write_all(descriptor, bytes) &&
                  linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", descriptor).c_str(), AT_FDCWD, partial.c_str(),
                         AT_SYMLINK_FOLLOW) == 0;
  if (!is_whole) {
    if (descriptor >= 0) close(descriptor);
    descriptor = open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0) throw write_failure(path, describe_errno(errno));
    is_whole = write_all(descriptor, bytes);
  }
  if (close(descriptor) != 0 || !is_whole || rename(partial.c_str(), path.c_str()) != 0) {
    const int reason = errno;
    unlink(partial.c_str());
    throw write_failure(path, describe_errno(reason));
  }
}

void refuse_foreign_file(const Path& path, std::string_view mark) {
  std::error_code ignored;
  if (!std::filesystem::exists(std::filesystem::symlink_status(path, ignored))) return;
  if (is_file(path) && try_read_file(path).value_or("").find(mark) != std::string::npos) return;
  throw Failure(Diag::Output, fmt::format("'{}' exists, and pyxc did not generate it", path.string()),
                "move or delete it, or write elsewhere with -o");
}

ScratchFolder::ScratchFolder(const Path& parent) {
  make_folder(parent);
  std::string pattern = (parent / "pyxc-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw write_failure(parent, describe_errno(errno));
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

FileLock::FileLock(const Path& path) {
  make_folder(path.parent_path());
  descriptor_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  while (descriptor_ >= 0 && flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
  }
}

FileLock::~FileLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace pyxc::driver
