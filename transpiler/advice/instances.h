// Sorts what the compiler made of a module by the functions of the source, and by their instances.
#pragma once

#include "advice/compiled.h"
#include "advice/name_types.h"
#include "advice/outline.h"

namespace pyxc::advice {

struct InstanceFacts {
  std::string label;
  bool is_kernel = false;
  bool is_general = false;  // the Python function behind a kernel
  std::set<std::string> pieces;
  NameTypes types;
  std::vector<const Spending*> spendings;
  std::vector<const LoopCopy*> copies;
  std::vector<report::Loop> loops;  // once `judge_loops` has run
};

// A kernel's general instance is last.
using InstancesByFunction = std::map<const Definition*, std::vector<InstanceFacts>>;

InstancesByFunction sort_into_instances(const Compiled& compiled, const Outline& outline);

// ---- verdicts.cpp
std::vector<report::Loop> judge_loops(const Compiled& compiled, const Definition& function,
                                      const InstanceFacts& instance);
std::vector<const VectorRemark*> remarks_on(const LoopCopy& loop, const VectorRemarks& vectors);

// ---- line_facts.cpp
std::vector<report::Function> describe_functions(const Compiled& compiled, const Outline& outline,
                                                 const InstancesByFunction& instances);

}  // namespace pyxc::advice
