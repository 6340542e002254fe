// The headers that device code stands on, in runtime/include/pyxc/device.
#pragma once

#include <set>

#include "driver/session.h"

namespace pyxc::driver {

// "cuda.h" or "opencl.h", with the headers of the runtime that it includes written out in their places.
std::string device_header_text(const Session& session, const std::string& name);

// Every name in those headers. Device code can call a function of the runtime only if they name it.
std::set<std::string> device_names(const Session& session);

}  // namespace pyxc::driver
