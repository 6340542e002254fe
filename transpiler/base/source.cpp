#include "base/source.h"

namespace pyxc {

std::string_view SourceFile::line(uint32_t number) const {
  if (number == 0 || number > line_starts.size()) return {};
  const std::string_view rest = std::string_view(text).substr(line_starts[number - 1]);
  return rest.substr(0, rest.find('\n'));
}

FileId SourceManager::add(std::string path, std::string text) {
  SourceFile& file = files_.emplace_back(SourceFile{std::move(path), std::move(text), {0}});
  for (uint32_t offset = 0; offset < file.text.size(); ++offset) {
    if (file.text[offset] == '\n') file.line_starts.push_back(offset + 1);
  }
  return static_cast<FileId>(files_.size() - 1);
}

}  // namespace pyxc
