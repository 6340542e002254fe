// What the parts of a type stub share. `cx.scope` is the module's, or an extension type's.
#pragma once

#include "sema/definitions.h"
#include "sema/extension_class.h"

namespace pyxc::sema::pyi {

// What the stub says of one name.
struct Entry {
  enum class Form : uint8_t { Import, Value, Annotated, Function, Overloads, Property, Class };
  std::string name;
  Form form = Form::Value;
  std::string text;  // whole lines, not indented
};

// The entries of a module or a class, in order of first binding.
struct Namespace {
  bool is_class = false;
  bool is_enum = false;
  ExtensionClass* extension = nullptr;
  int uncertainty = 0;  // above zero in statements that may not run
  std::vector<Entry> entries;

  Entry* find(const std::string& name);
};

struct Writer {
  Context& cx;
  std::set<std::string> bound;                 // by the module or any class in it, so unsafe for the stub's own use
  std::set<std::string> changed_by_functions;  // through `global`
  std::map<std::string, std::set<std::string>> imported_names;  // by module
  std::set<std::string> imported_modules;

  // How the stub spells a name of another module, whose import this notes.
  std::string name(const std::string& module, const std::string& member);
  std::string builtin(const std::string& member) { return name("builtins", member); }
  std::string any() { return name("typing", "Any"); }
};

// ---- type_text.cpp
// A parameter accepts more than a result gives.
enum class Use : uint8_t { Parameter, Result };
std::string python_type(Writer& out, TypeRef type, Use use);
std::string annotation_text(Writer& out, const syntax::Expr& annotation, Use use);
std::string literal_class(const syntax::Expr& value);  // "int" for `-1`; empty unless it is a literal or a display
std::string value_type(Writer& out, const syntax::Expr& value);
std::string comma_separated(const std::vector<std::string>& items);
std::string type_parameter_list(Writer& out, const std::vector<syntax::TypeParameter>& parameters);

// ---- function_text.cpp
void add_function(Writer& out, Namespace& space, const syntax::FunctionDef& source);
void add_old_property(Writer& out, Namespace& space, const syntax::PropertyDef& source);
// A method that has no source of its own, from its checked function.
std::string generated_method(Writer& out, const checked::Function& function);
std::string docstring_text(const syntax::Block& body);  // a whole line; empty if there is none
std::string indented(const std::string& lines);

// ---- class_text.cpp
void add_class(Writer& out, Namespace& space, const syntax::Stmt& definition);
void add_enumeration(Writer& out, Namespace& space, const syntax::CEnum& source);

// ---- module_text.cpp
// Where a name is bound again, keeps the entry that is sure to describe it, or else makes it `Any`.
void add_entry(Writer& out, Namespace& space, Entry entry);
void add_value(Writer& out, Namespace& space, const std::string& name, const std::string& type);
void add_statements(Writer& out, Namespace& space, const syntax::Block& body);

}  // namespace pyxc::sema::pyi
