// Spreads work over threads whose stacks are deep enough for the compiler to recurse over any real expression.
#pragma once

#include <cstddef>
#include <functional>

namespace pyxc::driver {

// Calls `work` with each index below `count`, on at most `jobs` threads (0: one for each usable core).
// After an exception no more work starts, and the first one is thrown again here.
void for_each_index(size_t count, unsigned jobs, const std::function<void(size_t)>& work);

}  // namespace pyxc::driver
