// Estimates whether the C compiler can vectorise an innermost loop without changing its results. Nothing depends on
// the answer for correctness: it only decides where clones are worth their build time.
#pragma once

#include <set>

#include "analysis/terms.h"

namespace pyxc::analysis {

struct VectorEstimate {
  std::string obstacle;                // empty if there is none
  bool touches_arrays = false;         // otherwise the loop is not worth a remark
  std::set<TermId> wants_unit_stride;  // strided views that it walks along their last axis
};

VectorEstimate estimate_vectorisation(const ir::Module& module, const ir::Function& function, Terms& terms,
                                      const ir::Instruction& loop);

}  // namespace pyxc::analysis
