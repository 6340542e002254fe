// Finds the name that a misspelt one was meant to be.
#pragma once

#include <string>
#include <string_view>

namespace pyxc {

// Is shown each name that would have been right, and keeps the closest, if any is close enough to be a slip. Of several
// that are equally close it keeps the first, so show it the likeliest first.
class Spelling {
 public:
  explicit Spelling(std::string_view written);

  Spelling& consider(std::string_view name);
  Spelling& consider_words(std::string_view separated_by_spaces);
  // Names, or a map whose keys are names.
  template <typename Names>
  Spelling& consider_all(const Names& names) {
    for (const auto& each : names) {
      if constexpr (requires { each.first; }) {
        consider(each.first);
      } else {
        consider(each);
      }
    }
    return *this;
  }

  // "did you mean 'name'?", or else `otherwise`.
  std::string hint(std::string_view otherwise = {}) const;
  // " (did you mean 'name'?)" or nothing, to end a message that can have no hint.
  std::string aside() const;

 private:
  std::string written_;
  std::string closest_;
  size_t allowance_;  // the greatest distance that would beat `closest_`
};

}  // namespace pyxc
