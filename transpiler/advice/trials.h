// Keeps a suggestion only if the edited source compiles and is better for it, and takes from that which lines gain.
//
// Suggestions for different functions are tried together, so a module is compiled a few times whatever its size.
#pragma once

#include <functional>

#include "advice/compiled.h"

namespace pyxc::advice {

// What came of compiling one version of the source. All is by line.
struct Trial {
  bool compiled = false;
  std::set<uint32_t> errors;
  std::map<uint32_t, double> weights;  // of the usual costs, by their depth in their function
  std::map<uint32_t, uint32_t> depths;
  std::multiset<uint32_t> vectorised;  // once for each instance
  std::multiset<uint32_t> parallel;
};

Trial summarise(const Compiled& compiled);

using TrialCompiler = std::function<Trial(const std::string& text, bool with_vector_remarks)>;

struct Candidate;
class Outline;

std::vector<report::Suggestion> try_candidates(std::vector<Candidate> candidates, const Compiled& compiled,
                                               const Outline& outline, const TrialCompiler& compile);

}  // namespace pyxc::advice
