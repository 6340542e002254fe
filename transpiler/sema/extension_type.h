// An extension type as sema hands it to lowering: one that the module defines, or one that it imports.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "sema/checked.h"

namespace pyxc::checked {

// A field that Python code reaches, as an attribute or through pickling.
struct ExposedField {
  std::string name;
  TypeRef layout = nullptr;  // the struct that declares it, which is a base's for an inherited one
  std::string cname;
  TypeRef type = nullptr;
  std::optional<std::string> doc;
  Function* getter = nullptr;  // null where the runtime's accessor for objects serves
  Function* setter = nullptr;
  bool is_readable = false;
  bool is_writable = false;
  bool is_pickled = false;
};

// The special methods that the runtime finds by position, in the order of pyxc/extension.h.
inline constexpr std::string_view kFixedSpecials[] = {
    "__cinit__", "__init__", "__dealloc__", "__del__", "__getattribute__", "__getattr__",
    "__lt__",    "__le__",   "__eq__",      "__ne__",  "__gt__",           "__ge__",
};

struct ExtensionType {
  enum class SizeCheck : uint8_t { Error, Warn, Ignore };

  TypeRef type = nullptr;
  ExtensionType* base = nullptr;  // unless the base is `object` or a builtin
  Loc loc;
  std::string python_name;
  // Defined here: the name of its pyxc_type. Imported: the name of a pointer to the type object.
  std::string cname;
  bool is_imported = false;
  SizeCheck size_check = SizeCheck::Warn;

  // The vtable is an array of function pointers, which begins with the entries of the base.
  size_t vtable_size = 0;
  TypeRef vtable_holder = nullptr;  // the struct, its own or a base's, whose field `kVtableField` points to it
  std::string vtable_cname;         // defined here: the array. Imported: a pointer to it.

  // ---- Only of a type defined here
  std::optional<std::string> doc;
  std::map<size_t, Function*> vtable_entries;        // those that differ from the base's
  std::map<std::string, int, std::less<>> specials;  // for each special method, its index in the pyxc_type
  std::map<std::string, Function*> c_slots;  // by member of PyHeapTypeObject; their methods are not among `specials`
  Function* get_buffer = nullptr;
  Function* release_buffer = nullptr;
  std::vector<ExposedField> exposed;  // the pickled ones in the order of their names
  bool is_ready_late = false;         // its class statement makes it ready, because Python classes are among its bases
  bool is_internal = false;
  bool is_collected = false;  // the fields that it adds can be part of a cycle

  bool no_gc_clear = false;
  bool total_ordering = false;
  bool is_sequence = false;
  bool is_mapping = false;
  // Of a declared sequence: the item methods whose index is a C integer, which need no mapping slot.
  std::set<std::string, std::less<>> indexed_by_position;
  bool has_c_api_operators = false;  // either operand of `__add__` may be the instance, and `__radd__` is not used
  bool cinit_ignores_arguments = false;
  unsigned freelist_size = 0;

  int special(std::string_view name) const {
    const auto found = specials.find(name);
    return found == specials.end() ? -1 : found->second;
  }
};

inline constexpr const char* kBaseField = "pyxc_base";
inline constexpr const char* kVtableField = "pyxc_vtable";

}  // namespace pyxc::checked
