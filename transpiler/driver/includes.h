// Follows the #include lines of C files without a preprocessor, so it errs towards finding too much.
#pragma once

#include <map>
#include <set>

#include "driver/files.h"
#include "driver/text.h"

namespace pyxc::driver {

class IncludeGraph {
 public:
  // Headers that are neither beside the file that includes them nor in `folders` are passed over.
  explicit IncludeGraph(std::vector<Path> folders) : folders_(std::move(folders)) {}

  // The files that the #include lines of `text` name, as full paths.
  std::vector<Path> included_by(std::string_view text, const Path& folder) const;
  // Adds `file` and all that it includes, directly or not.
  void reach(const Path& file, std::set<std::string>& reached);
  // Of the contents of those files.
  std::string digest_from(const Path& file);

 private:
  struct Node {
    std::string digest;
    std::vector<Path> includes;
  };

  std::vector<Path> folders_;
  std::map<std::string, Node> nodes_;
};

// Stands for the contents of the files that a compiler read, searching `folders`. It changes too if a header appears
// that would now be found first.
std::string digest_of_reads(const Words& files, const std::vector<Path>& folders);

}  // namespace pyxc::driver
