// A value as the numbers that it is made of. A pointer is one, and a view is its owner, data, extents and strides.
#pragma once

#include "ir/builder.h"

namespace pyxc::passes::nests {

enum ViewLeaf : uint8_t { kOwnerLeaf, kDataLeaf, kFirstExtentLeaf };

// The parts of what `place` holds, in order; empty if it is a leaf.
std::vector<ir::Place> parts_of(types::Context& types, const ir::Place& place);
std::vector<ir::Place> leaves_of(types::Context& types, const ir::Place& place);
std::vector<ir::TypeRef> leaf_types(types::Context& types, ir::TypeRef type);

bool is_made_of_numbers(ir::TypeRef type);

// One type for each size and kind of number, and `unsigned long` for an address. Null if lanes cannot hold the leaf.
ir::TypeRef number_type(const types::Context& types, ir::TypeRef leaf);

// What a lane and the table hold a number in: at least 32 bits.
ir::TypeRef holder_type(const types::Context& types, ir::TypeRef number);

}  // namespace pyxc::passes::nests
