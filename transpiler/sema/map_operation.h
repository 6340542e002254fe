// A loop over whole arrays: the payload of ExprKind::Map.
//
// The node's operands are the target if it has one, then the arrays that it reads, and last the expression for one
// element. That is evaluated at each position, with the Temporary nodes from the node's `number` upwards bound to the
// elements of the arrays, or for Tabulate to the indices.
#pragma once

#include "types/reducer.h"

namespace pyxc::checked {

struct MapOperation {
  enum class Kind : uint8_t {
    New,       // gives a new array, of the shape to which the arrays broadcast
    Into,      // assigns the target, to whose shape the arrays broadcast, as if they were read first
    Tabulate,  // assigns the target, and has no arrays
    // Has one array, and gives a number or a new array. If that has as many axes, the reduced ones have extent 1.
    Reduce,
  };
  Kind kind = Kind::New;
  types::Reducer reducer{};
  uint32_t reduced_axes = 0;  // a bit for each
  bool is_threaded = false;
};

}  // namespace pyxc::checked
