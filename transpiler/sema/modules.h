// Modules at compile time: declaration files, `cimport`, and the `cython` module.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

// The release of Cython whose language pyxc reads.
inline constexpr std::string_view kLanguageVersion = "3.3.0";
// How the path of a Magic entity begins if it is another name for a builtin.
inline constexpr std::string_view kBuiltinPrefix = "builtins:";

// ---- modules.cpp
const syntax::Module& parse_file(Context& cx, FileId file, bool is_cython_source, bool is_declarations);
// The scope of a declaration file, read now if it was not before; null if there is no such file.
Scope* load_declarations(Context& cx, const std::string& name);
// Applies the `# cython:` comments of `source` to `scope`, and notes its `# distutils:` ones.
void read_header_comments(Context& cx, const syntax::Module& source, Scope& scope);
// Whether this is an import that sema, and not Python, carries out.
bool is_compile_time(const syntax::Import& import, const syntax::Alias& alias);
bool is_compile_time(const syntax::ImportFrom& import);
void declare_import(Context& cx, const syntax::Import& import);
void declare_import_from(Context& cx, const syntax::ImportFrom& import);
Entity* cimported_package(Context& cx, const std::string& name);
Entity* cimported_submodule(Context& cx, const Entity& package, const std::string& name);  // null unless cimported
// If `loc` is in a declaration file that imports `name` as Python would: an expression that imports it. Else null.
Expr* imported_by_declaration_file(Context& cx, const std::string& name, Loc loc);
// A C function or variable of another compiled module is fetched at import, but only if something uses it.
void offer_imported_symbol(Context& cx, checked::SharedSymbol symbol);
void use_imported_symbol(Context& cx, const std::string& cname);

// ---- stubs.cpp
void load_primitives(Context& cx);
void load_primitives(Context& cx, const std::vector<FileId>& files);

// ---- names.cpp
Entity* magic_entity(Context& cx, const std::string& path);
Entity* member_entity(Context& cx, const Entity& owner, const std::string& name);
Expr* python_half(Context& cx, const Callable& callable, Loc loc);

// ---- type_names.cpp
TypeRef predefined_type(Context& cx, const std::string& name);  // that needs no declaration, or null
TypeRef magic_type(Context& cx, const std::string& name);       // `cython.NAME` as a type, or null
TypeRef substituted(Context& cx, TypeRef type);                 // with the fused types of the current instance replaced
// The fused types that `resolve` meets and the current instance does not replace, in order.
std::vector<TypeRef> fused_types_in(Context& cx, const std::function<void()>& resolve);
TypeRef fused_type(Context& cx, std::string name, const std::vector<TypeRef>& members);

// ---- declarations.cpp
void declare_module(Context& cx, const syntax::Block& body);
// Whether this is `name = cython.struct(...)` or the like, which declares a type and does nothing at run time.
bool is_type_definition(Context& cx, const syntax::Assign& assignment);
// The `cython.declare(...)` that is all of this expression, or null.
const syntax::Call* as_declare_call(Context& cx, const syntax::Expr& expr);
Entity* declare_variable(Context& cx, const std::string& name, TypeRef type, Loc loc);  // local or static, by scope
bool is_extension_definition(Context& cx, const syntax::Stmt& stmt);
// The C name of an extern declaration.
std::string extern_cname(Context& cx, const std::string& name, const std::optional<std::string>& given);
bool is_in_declaration_file(Context& cx, Loc loc);

}  // namespace pyxc::sema
