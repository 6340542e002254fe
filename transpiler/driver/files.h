// Reading and writing files so that neither a failure nor a second pyxc ever sees half of one. Faults throw Failure.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pyxc::driver {

using Path = std::filesystem::path;

bool is_file(const Path& path);
bool is_folder(const Path& path);
// Absolute and without "." or "..", but with its links left in place.
Path full_path(const Path& path);
bool is_beneath(const Path& path, const Path& folder);
// The files in `folder` and below it that have this extension, in order of name.
std::vector<Path> files_beneath(const Path& folder, std::string_view extension);
// Changes whenever the file is replaced or edited; empty if there is none.
std::string file_stamp(const Path& path);

std::optional<std::string> try_read_file(const Path& path);
std::string read_file(const Path& path);

enum class Permissions : uint8_t { Data, Executable };

void make_folder(const Path& folder);
// Replaces the file in one step, so a process that has the old one mapped keeps running. Makes its folder.
void write_file(const Path& path, std::string_view bytes, Permissions permissions = Permissions::Data);
// Throws if `path` exists and does not hold `mark`, the text by which pyxc knows its own output of this kind.
void refuse_foreign_file(const Path& path, std::string_view mark);

// A new folder inside `parent`, removed with all that it holds.
class ScratchFolder {
 public:
  explicit ScratchFolder(const Path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

// Keeps two threads or processes from doing the same work. Correctness never rests on it: some file systems lack locks.
class FileLock {
 public:
  explicit FileLock(const Path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  int descriptor_;
};

}  // namespace pyxc::driver
