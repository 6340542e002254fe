// The samples that a profiler took of a run, and the share of them that each line of a module had.
#pragma once

#include <map>
#include <optional>

#include "report/report.h"

namespace pyxc::report {

struct Profile {
  struct Frame {
    uint32_t file = 0;  // in `files`
    uint32_t line = 0;

    auto operator<=>(const Frame&) const = default;
  };

  std::vector<std::string> files;
  // How often each stack was seen. Its innermost frame is first, and those with no line are left out.
  std::map<std::vector<Frame>, uint64_t> stacks;
  uint64_t samples = 0;
  bool is_cut_short = false;  // its text ends in the middle of a sample
};

// Reads collapsed stacks, as `py-spy record --format raw` writes them, or what `perf script -F ip,srcline` prints.
// Gives nothing for any other text.
std::optional<Profile> parse_profile(std::string_view text);

// A sample goes to the innermost line of the module on its stack, so a line's time includes what it calls in other
// files. Then ranks the suggestions. `full_path` is that of the source. Gives the number of samples that went to a
// line.
uint64_t apply_profile(const Profile& profile, std::string_view full_path, Report& report);

}  // namespace pyxc::report
