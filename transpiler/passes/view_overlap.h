// Appends the tests that views share no memory, for the guard of a nest whose accesses change their order.
#pragma once

#include "ir/builder.h"

namespace pyxc::passes {

// From the lowest byte of a view to just past its highest, as `long`.
struct ViewBytes {
  ir::Operand first, end;
};

ViewBytes bytes_of_view(ir::Builder& builder, const ir::Place& view);
ir::Operand are_apart(ir::Builder& builder, const ViewBytes& a, const ViewBytes& b);

// Adds tests that, if they all pass, show different indices of the view to be different memory.
void test_distinct_elements(ir::Builder& builder, const ir::Place& view, std::vector<ir::Operand>& tests);

}  // namespace pyxc::passes
