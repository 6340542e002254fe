// The static data that describes an element type to the runtime.
#pragma once

#include "lower/context.h"

namespace pyxc::lower {

// The address of the `pyxc_element` for `type`, which is defined on first use.
Operand element_description(ModuleContext& module, TypeRef type);

}  // namespace pyxc::lower
