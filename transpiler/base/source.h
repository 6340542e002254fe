// Source files and positions in them.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace pyxc {

using FileId = uint32_t;

// Lines and columns count from 1, columns in bytes of UTF-8. Line 0 means "nowhere".
struct Loc {
  FileId file = 0;
  uint32_t line = 0;
  uint32_t column = 0;

  bool known() const { return line != 0; }
  auto operator<=>(const Loc&) const = default;
};

struct SourceFile {
  std::string path;
  std::string text;  // UTF-8 with "\n" line ends and no byte-order mark
  std::vector<uint32_t> line_starts;

  // Without its line end; empty past the end of the file.
  std::string_view line(uint32_t number) const;
};

class SourceManager {
 public:
  FileId add(std::string path, std::string text);
  const SourceFile& file(FileId id) const { return files_[id]; }
  size_t size() const { return files_.size(); }

 private:
  std::deque<SourceFile> files_;
};

}  // namespace pyxc
