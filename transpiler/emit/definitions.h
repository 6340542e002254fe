// Prints the types and the static data of a module.
#pragma once

#include "emit/writer.h"

namespace pyxc::emit {

// Each record and enumeration that no header defines, after those that it contains.
void print_type_definitions(const types::Context& types, Writer& out);

void print_global(const ir::Global& global, Writer& out);

}  // namespace pyxc::emit
