// Keeps the cache within its size, and free of what has not been used for a month.
#pragma once

#include "driver/cache.h"

namespace pyxc::driver {

// Does nothing if it was done in the last minute. Throws Failure only if PYXC_CACHE_SIZE is not a size.
void trim_cache(const Cache& cache);

}  // namespace pyxc::driver
