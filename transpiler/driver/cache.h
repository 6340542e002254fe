// The folder that keeps what is slow to make: facts about each Python, the runtime's objects and linked modules.
// An entry is one file, named by a digest of what it was made from, and is never changed in place. Beside it is its
// seal, which holds the digest of its bytes, and whose time is that of its last use.
#pragma once

#include "driver/files.h"

namespace pyxc::driver {

class Cache {
 public:
  // PYXC_CACHE_DIR, or else pyxc/ in the user's cache folder, or else a private folder among the temporary files.
  Cache();

  const Path& folder() const { return folder_; }
  Path entry(std::string_view kind, const std::string& name) const { return folder_ / kind / name; }
  // Whether the entry exists and is undamaged. That counts as a use of it.
  static bool has(const Path& entry);
  static std::optional<std::string> read(const Path& entry);
  static void write(const Path& entry, std::string_view bytes);
  // On the file system of the entries, so that `keep` can move a file from it.
  ScratchFolder scratch() const;
  static void keep(const Path& made, const Path& entry);
  // A folder that is the same for each use of `key`, for what the Python package builds with no place of the user's.
  Path workspace(const std::string& key) const;

 private:
  Path folder_;
};

namespace cache_kind {
inline constexpr std::string_view kPython = "python";
inline constexpr std::string_view kRuntime = "runtime";
inline constexpr std::string_view kModules = "modules";
inline constexpr std::string_view kHeaders = "headers";
inline constexpr std::string_view kWorkspaces = "workspaces";
inline constexpr std::string_view kStandIn = "stand-in";
inline constexpr std::string_view kScratch = "scratch";
inline constexpr std::string_view kRejected = "rejected";  // generated code that the C compiler refused
}  // namespace cache_kind

}  // namespace pyxc::driver
