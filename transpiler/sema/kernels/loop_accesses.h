// What the source of a loop's body reads and writes of the arrays around it. Arrays are told apart by their names.
#pragma once

#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {

struct LoopAccess {
  enum class Kind : uint8_t { Read, Store, Update };
  Kind kind = Kind::Read;
  syntax::Exprs index;                        // as much of it as is evident; empty for the whole array
  const syntax::AugAssign* atomic = nullptr;  // of an Update that one atomic operation can do
};

struct LoopAccesses {
  std::map<std::string, std::vector<LoopAccess>> written;  // every access to each array that the body may change
  std::map<std::string, std::vector<LoopAccess>> read;     // and to each of the others
  std::map<std::string, Names> sources;                    // the names from which each local is computed
  bool writes_unseen = false;                              // an inner function may change arrays that it is not given
};

LoopAccesses survey_accesses(Context& cx, const Frame& frame, const syntax::For& loop, const StatementFacts& facts);

}  // namespace pyxc::sema::kernels
