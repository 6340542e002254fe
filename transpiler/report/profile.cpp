#include "report/profile.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace pyxc::report {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

std::vector<std::string_view> pieces_between(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    pieces.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

std::optional<uint32_t> whole_number(std::string_view text) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

class ProfileReader {
 public:
  // "outer (file.py:3);inner (file.py:12);native (libc.so.6) 42"
  std::optional<Profile> read_collapsed(const std::vector<std::string_view>& lines) {
    for (const std::string_view line : lines) {
      if (line.empty()) continue;
      const size_t space = line.rfind(' ');
      const auto count = space == kNowhere ? std::nullopt : whole_number(line.substr(space + 1));
      if (!count) return std::nullopt;
      for (const std::string_view frame : pieces_between(line.substr(0, space), ';')) {
        const size_t opening = frame.find(" (");
        if (opening != kNowhere && frame.ends_with(')'))
          add_frame(frame.substr(opening + 2, frame.size() - opening - 3));
      }
      std::reverse(stack_.begin(), stack_.end());
      end_sample(*count);
    }
    return finish();
  }

  // Each address has a line, and its "file:line" follows on another, after two spaces. With call graphs, the addresses
  // follow a tab and an empty line ends the sample. Without, each address is a sample.
  std::optional<Profile> read_perf_script(const std::vector<std::string_view>& lines) {
    const auto is_in_graph = [](std::string_view line) { return line.starts_with('\t'); };
    const bool has_graphs = std::any_of(lines.begin(), lines.end(), is_in_graph);
    bool is_in_sample = false;
    for (std::string_view line : lines) {
      if (line.starts_with('#')) continue;
      const bool is_place = is_in_sample && line.starts_with("  ") && line.find_first_not_of(' ') == 2;
      if (is_place) {
        for (const std::string_view remark : {" (inlined)", " (discriminator "})
          line = line.substr(0, line.rfind(remark));
        // Where there is no line, perf gives "library[offset]".
        if (add_frame(line.substr(2)) || line.ends_with(']') || line.ends_with(":?")) continue;
      }
      if (is_in_sample && (line.empty() || !has_graphs)) end_sample(1);
      is_in_sample = !line.empty();
    }
    profile_.is_cut_short = is_in_sample && has_graphs;
    if (is_in_sample) end_sample(1);
    return finish();
  }

 private:
  bool add_frame(std::string_view place) {
    const size_t colon = place.rfind(':');
    const auto line = colon == kNowhere ? std::nullopt : whole_number(place.substr(colon + 1));
    if (!line) return false;
    const auto [file, is_new] = numbers_.emplace(place.substr(0, colon), profile_.files.size());
    if (is_new) profile_.files.emplace_back(file->first);
    if (*line != 0) stack_.push_back({file->second, *line});
    return true;
  }

  void end_sample(uint64_t count) {
    profile_.samples += count;
    profile_.stacks[stack_] += count;
    stack_.clear();
  }

  std::optional<Profile> finish() {
    if (profile_.files.empty() || profile_.samples == 0) return std::nullopt;
    return std::move(profile_);
  }

  Profile profile_;
  std::map<std::string_view, uint32_t> numbers_;
  std::vector<Profile::Frame> stack_;
};

bool ends_with_path(std::string_view path, std::string_view tail) {
  while (tail.starts_with("./")) tail.remove_prefix(2);
  return path == tail || (!tail.empty() && path.ends_with(tail) && path[path.size() - tail.size() - 1] == '/');
}

// "package/module.pyx", or the file's name alone outside a package.
std::string_view path_from_root(const Report& report, std::string_view full_path) {
  const std::string_view name = full_path.substr(full_path.rfind('/') + 1);
  size_t parts =
      1 + std::count(report.module.begin(), report.module.end(), '.') + size_t{name.starts_with("__init__.")};
  size_t start = full_path.size();
  for (; parts > 0 && start != kNowhere && start > 0; --parts) start = full_path.rfind('/', start - 1);
  return full_path.substr(start + 1);
}

// Profilers shorten paths. And a package may have run from another place, as it does once installed; but a file's name
// alone is too common to go by.
std::set<uint32_t> files_naming(const Profile& profile, const Report& report, std::string_view full_path) {
  const std::string_view from_root = path_from_root(report, full_path);
  const bool is_in_package = from_root.find('/') != kNowhere;
  std::set<uint32_t> exact, shortened;
  for (uint32_t index = 0; index < profile.files.size(); ++index) {
    const std::string& file = profile.files[index];
    if (file == full_path || (is_in_package && ends_with_path(file, from_root))) exact.insert(index);
    if (ends_with_path(full_path, file)) shortened.insert(index);
  }
  return exact.empty() ? shortened : exact;
}

}  // namespace

std::optional<Profile> parse_profile(std::string_view text) {
  std::vector<std::string_view> lines = pieces_between(text, '\n');
  for (std::string_view& line : lines) line.remove_suffix(size_t{line.ends_with('\r')});
  std::optional<Profile> profile = ProfileReader().read_collapsed(lines);
  return profile ? profile : ProfileReader().read_perf_script(lines);
}

uint64_t apply_profile(const Profile& profile, std::string_view full_path, Report& report) {
  const std::set<uint32_t> files = files_naming(profile, report, full_path);
  const auto is_own = [&](Profile::Frame frame) {
    return files.contains(frame.file) && frame.line <= report.lines.size();
  };
  std::map<uint32_t, uint64_t> counts;
  for (const auto& [stack, count] : profile.stacks) {
    if (const auto frame = std::find_if(stack.begin(), stack.end(), is_own); frame != stack.end())
      counts[frame->line] += count;
  }
  uint64_t taken = 0;
  for (const auto& [line, count] : counts) {
    report.lines[line - 1].time_share = static_cast<double>(count) / static_cast<double>(profile.samples);
    taken += count;
  }
  report.samples = profile.samples;
  rank_suggestions(report);
  return taken;
}

}  // namespace pyxc::report
