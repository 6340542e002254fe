// The declaration file, NAME.kernels beside NAME.py: the types of kernels that have no signature. `pyxc trace` writes
// it, and people may edit it. docs/kernels.md describes it.
#pragma once

#include "sema/kernels/static_values.h"

namespace pyxc::sema::kernels {

enum class EntryKind : uint8_t { Call, Elementwise, Generalized };
const char* entry_kind_name(EntryKind kind);

// Asks for a kernel to be callable from Python with these types.
struct EntryRequest {
  TypeRef kernel = nullptr;  // a function, a vectorized or a stencil
  Types parameters;
  TypeRef result = nullptr;  // null unless it is declared
  Loc loc;
  enum class Need : uint8_t {
    Required,
    Possible,  // the program may never make or call the kernel, so a typing error is only a warning
    Optional,  // nothing is said if it does not compile
  };
  Need need = Need::Required;
};
EntryKind entry_kind(Context& cx, TypeRef kernel);

// Reads the file of the module being compiled, if it has one, and reports each line that is wrong.
std::vector<EntryRequest> read_declaration_file(Context& cx);
std::optional<FileId> find_declaration_file(Context& cx);
bool has_declaration_file(Context& cx);
TypeRef declared_global(Context& cx, const std::string& module, const std::string& name);  // null if there is no line
// The implementation that an `@overload` chooses for `call`, or the type of None. Throws TypingError if no line says.
TypeRef declared_overload(Context& cx, TypeRef overloaded, const Call& call);

}  // namespace pyxc::sema::kernels
