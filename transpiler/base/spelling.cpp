#include "base/spelling.h"

#include <algorithm>
#include <cctype>
#include <vector>

namespace pyxc {
namespace {

// Of one letter added, dropped, replaced or swapped with the next. The wrong case costs 1.
constexpr size_t kSlip = 2;

size_t cost_of_replacing(unsigned char written, unsigned char meant) {
  if (written == meant) return 0;
  return std::tolower(written) == std::tolower(meant) ? 1 : kSlip;
}

size_t spelling_distance(std::string_view a, std::string_view b) {
  const size_t width = b.size() + 1;
  std::vector<size_t> older(width), previous(width), row(width);
  for (size_t j = 0; j < width; ++j) row[j] = j * kSlip;
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i * kSlip;
    for (size_t j = 1; j < width; ++j) {
      row[j] = std::min({previous[j] + kSlip, row[j - 1] + kSlip,  //
                         previous[j - 1] + cost_of_replacing(a[i - 1], b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + kSlip);
    }
  }
  return row.back();
}

// A name of one or two letters is one slip from too many others, so it may only have the wrong case.
size_t allowance_for(std::string_view written) {
  constexpr size_t kLongest = 200;
  if (written.size() > kLongest) return 0;
  return written.size() < 3 ? 1 : std::min<size_t>((written.size() + 2) / 4, 3) * kSlip;
}

}  // namespace

Spelling::Spelling(std::string_view written) : written_(written), allowance_(allowance_for(written)) {}

Spelling& Spelling::consider(std::string_view name) {
  const size_t excess = std::max(name.size(), written_.size()) - std::min(name.size(), written_.size());
  if (name == written_ || allowance_ == 0 || excess * kSlip > allowance_) return *this;
  const bool only_case_differs = std::equal(name.begin(), name.end(), written_.begin(), written_.end(),
                                            [](char a, char b) { return cost_of_replacing(a, b) < kSlip; });
  if (const size_t distance = only_case_differs ? 1 : spelling_distance(written_, name); distance <= allowance_) {
    closest_ = name;
    allowance_ = distance - 1;
  }
  return *this;
}

Spelling& Spelling::consider_words(std::string_view separated_by_spaces) {
  for (std::string_view rest = separated_by_spaces; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    if (!word.empty()) consider(word);
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
  }
  return *this;
}

std::string Spelling::hint(std::string_view otherwise) const {
  return closest_.empty() ? std::string(otherwise) : "did you mean '" + closest_ + "'?";
}

std::string Spelling::aside() const { return closest_.empty() ? "" : " (" + hint() + ")"; }

}  // namespace pyxc
