#include "driver/includes.h"

#include "driver/digest.h"

namespace pyxc::driver {
namespace {

// The files that an #include could name in place of one of these: those in a folder that is searched, or beside a
// header, whose path from there is an end of that one's.
Words namesakes_of(const Words& files, const std::vector<Path>& folders) {
  std::set<Path> places(folders.begin(), folders.end());
  std::multimap<std::string, std::string_view> ends;  // by their first part
  for (const std::string& file : files) {
    if (!file.starts_with("/usr/")) places.insert(Path(file).parent_path() / "");
    for (size_t start = 0; start < file.size();) {
      const size_t stop = std::min(file.find('/', start), file.size());
      ends.emplace(file.substr(start, stop - start), std::string_view(file).substr(start));
      start = stop + 1;
    }
  }
  std::set<std::string> found;
  for (const Path& place : places) {
    std::error_code error;
    for (std::filesystem::directory_iterator each(place / ".", error); !error && each != end(each);
         each.increment(error)) {
      for (auto [name, last] = ends.equal_range(each->path().filename().string()); name != last; ++name) {
        if (is_file(place / name->second)) found.insert((place / name->second).string());
      }
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace

std::string digest_of_reads(const Words& files, const std::vector<Path>& folders) {
  Words parts = namesakes_of(files, folders);
  for (const std::string& path : files) {
    const std::optional<std::string> bytes = try_read_file(path);
    append(parts, {path, bytes ? digest(*bytes) : "absent"});
  }
  return digest_words(parts);
}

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
