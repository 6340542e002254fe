// Where sema meets C headers: importing one, checking declarations against one, and filling the module's own.
#pragma once

#include "sema/context.h"

namespace pyxc::sema {

// ---- header_imports.cpp
// The parser leaves a header's name in its quotes.
inline bool names_header(const std::string& module) { return module.starts_with('"'); }
// `cimport "header" as name`
void cimport_header(Context& cx, const syntax::Alias& alias);
// `from "header" cimport names`
void cimport_from_header(Context& cx, const syntax::ImportFrom& import);

// ---- header_checks.cpp
// Has the block compared with its header, once all of the module's headers are known.
void check_extern_block_later(Context& cx, const syntax::ExternBlock& block);

// ---- public_names.cpp
// Of a statement that has just been declared.
void note_public_name(Context& cx, const syntax::Stmt& stmt);

}  // namespace pyxc::sema
