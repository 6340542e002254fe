#include "driver/includes.h"

#include "driver/digest.h"

namespace pyxc::driver {

std::vector<Path> IncludeGraph::included_by(std::string_view text, const Path& folder) const {
  constexpr std::string_view kKeyword = "include";
  constexpr size_t kNowhere = std::string_view::npos;
  std::vector<Path> found;
  for (size_t hash = text.find('#'); hash != kNowhere; hash = text.find('#', hash + 1)) {
    const size_t keyword = text.find_first_not_of(" \t", hash + 1);
    if (keyword == kNowhere || text.substr(keyword, kKeyword.size()) != kKeyword) continue;
    const size_t open = text.find_first_not_of(" \t", keyword + kKeyword.size());
    if (open == kNowhere || (text[open] != '"' && text[open] != '<')) continue;
    const std::string_view name = text.substr(open + 1, text.find_first_of("\">\n", open + 1) - open - 1);
    Path path = text[open] == '"' ? folder / name : Path();
    for (auto next = folders_.begin(); !is_file(path) && next != folders_.end(); ++next) path = *next / name;
    if (is_file(path)) found.push_back(full_path(path));
  }
  return found;
}

void IncludeGraph::reach(const Path& file, std::set<std::string>& reached) {
  if (!reached.insert(file.string()).second) return;
  auto node = nodes_.find(file.string());
  if (node == nodes_.end()) {
    const std::string text = read_file(file);
    node = nodes_.emplace(file.string(), Node{digest(text), included_by(text, file.parent_path())}).first;
  }
  for (const Path& included : node->second.includes) reach(included, reached);
}

std::string IncludeGraph::digest_from(const Path& file) {
  std::set<std::string> reached;
  reach(file, reached);
  std::string digests;
  for (const std::string& each : reached) digests += nodes_.at(each).digest;
  return digest(digests);
}

}  // namespace pyxc::driver
