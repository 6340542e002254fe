// The entry to lowering: from a checked module without errors to structured IR.
#pragma once

#include <string>

#include "base/source.h"
#include "ir/ir.h"
#include "sema/checked_module.h"

namespace pyxc::lower {

// `version` becomes `__pyxc_version__`. The result refers to the types of `module`, so must not outlive it.
ir::Module lower_module(checked::Module& module, const SourceManager& sources, const std::string& version);

}  // namespace pyxc::lower
