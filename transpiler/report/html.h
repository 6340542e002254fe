// The report for people: a page for each module and an index for several. Each is one file that needs nothing from
// outside. Their markup, style and script are the files of report/page, which the build embeds.
#pragma once

#include "report/overview.h"

namespace pyxc::report {

// `index` is the relative path of the index that lists the module, or empty.
std::string as_html(const Report& report, std::string_view index);

// What an index keeps of a module's report.
struct IndexEntry {
  std::string module;
  std::string page;  // its path, from the index
  uint64_t samples = 0;
  Totals totals;
  std::vector<std::pair<Suggestion, std::vector<Hunk>>> suggestions;  // the first few
};

IndexEntry index_entry(const Report& report, std::string page);
std::string index_as_html(std::string_view title, std::vector<IndexEntry> entries);

}  // namespace pyxc::report
