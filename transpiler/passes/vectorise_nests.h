// Computes several turns of an outer loop at once, one in each lane of a vector, so that every number still goes
// through its own operations in their order. Takes and gives the structured form, after `version_loops`.
//
// Before:  for i in range(n):                   After:  for each block of turns, until `ahead` gives up:
//            total = 0                                    ahead(table, block)   # every `total`, in vector lanes
//            for k in range(m):                           for i in block: out[i] = table[i]
//              total += a[k, i] / b[k]                  for i in the turns that are left: the same loop as before
//            out[i] = total
//
// The function `ahead` writes nothing but its table, and gives up where the original might raise. Stores, exceptions
// and whatever depends on earlier turns so stay in scalar code, in their order. The steps are in `passes/nests`.
#pragma once

#include <map>
#include <set>

#include "base/diagnostics.h"
#include "ir/ir.h"

namespace pyxc::passes {

// The loops that `clone_kernels` has less to do for.
struct VectorisedNests {
  std::set<ir::Label> table_readers;
  std::set<ir::Label> fallbacks;  // they do the work only for a few turns, or on a CPU without wide vectors
};

class NestVectoriser {
 public:
  // This must see the module before `version_loops`, to tell the accesses that the source leaves unchecked.
  NestVectoriser(ir::Module& module, bool portable, Remarks& remarks);
  NestVectoriser(const NestVectoriser&) = delete;
  NestVectoriser& operator=(const NestVectoriser&) = delete;
  ~NestVectoriser();

  VectorisedNests run(ir::Function& function);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pyxc::passes
