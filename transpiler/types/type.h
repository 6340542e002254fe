// The types of C values and Python objects, as every layer after the parser sees them.
// Types are made by a types::Context, live as long as it does, and are compared with `same`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace pyxc::types {

struct Type;
struct Class;
using TypeRef = const Type*;

enum class Kind : uint8_t {
  Error,  // of an expression already reported; converts silently
  Void,
  Bool,  // `bint`, a C int; or NumPy's `bool`, of one byte
  Integer,
  Enum,
  Float,
  Complex,  // a C `_Complex`
  Pointer,
  Null,
  Array,
  Reference,
  Record,  // struct, union, C++ class or C tuple
  Function,
  Object,     // a `PyObject*` in C, whatever its class
  View,       // `pyxc_viewN` in C, for N axes: a typed memoryview, or a NumPy array
  Fused,      // only in a generic declaration; never reaches the checked tree
  Parameter,  // a C++ template parameter, or `ctype` in a stub
};

// How a function says that it raised.
enum class Failure : uint8_t {
  Never,
  Value,         // returns `error_value`; an object result is NULL, a view result has a null `owner`
  ValueOrCheck,  // returns `error_value`, and an exception is set
  Check,         // an exception is set
  Throws,        // a C++ exception
  Status,        // returns nonzero, and otherwise gives its result through a pointer that only the printer sees
};

// What a function of the runtime means to the passes that prepare code for devices.
enum class DeviceRole : uint8_t {
  None,
  Launch,       // takes the address of a pyxc_launch, a function of this module, and that function's arguments
  Raise,        // takes an exception class, a format and its integers
  Barrier,      // waits for the other threads of a block
  SharedBlock,  // takes a constant size, or 0 for what the launch asks for, and gives a block's own memory
};

struct Parameter {
  std::string name;
  TypeRef type = nullptr;
  bool steals = false;  // the callee takes the reference, even when it fails
};

struct Signature {
  TypeRef result = nullptr;
  // As the source declares them. The last `optional_count` travel in `optional_record`: see `c_parameters`.
  std::vector<Parameter> parameters;
  size_t optional_count = 0;
  TypeRef optional_pointer = nullptr;  // to {int count; each optional parameter}
  bool has_dispatch_flag = false;      // `cpdef`: an int that says "do not look for a Python override"
  bool variadic = false;
  bool packed = false;  // the variadic arguments are objects, passed as an array and a count
  bool steals_packed = false;

  Failure failure = Failure::Never;
  std::string error_value;  // C text, to be cast to the type of the result
  std::string translator;   // for `Throws`: the C name of a function that sets the exception, if the source gave one

  bool nogil = false;     // may be called without the GIL
  bool with_gil = false;  // takes the GIL itself
  bool borrowed_result = false;
  bool nullable_result = false;  // a null object without an exception is a valid result
  bool pure = false;
  std::string
      vector_form;  // of a mathematical function: one that loops can vectorise, and that may differ by a few ULP
  DeviceRole device_role = DeviceRole::None;
  bool is_const_method = false;
};

struct Field {
  std::string name;
  std::string cname;
  TypeRef type = nullptr;
  Loc loc;
};

struct Record {
  enum class Form : uint8_t { Struct, Union, Tuple, CppClass };
  Form form = Form::Struct;
  std::string name;
  std::string cname;  // the whole spelling, such as "struct point"
  std::vector<Field> fields;
  bool is_extern = false;  // a header defines it, and may give it more fields
  bool is_packed = false;
  bool is_complete = false;
  bool is_managed = false;  // a structure of a kernel, some of whose fields hold references

  // Of a C++ class.
  std::string template_name;       // such as "std::vector", if this is an instance of a template
  std::vector<TypeRef> arguments;  // those that the source gave
  std::vector<TypeRef> bases;
  struct MemberFunction {
    std::string definition;
    std::string prototype;  // of the C function that the definition calls
  };
  std::vector<MemberFunction> member_functions;  // if this module defines the class

  const Field* field(std::string_view field_name) const;
};

struct Enumerator {
  std::string name;
  std::string cname;
  std::string value;  // a C constant expression; empty for the one before plus 1
};

struct Enumeration {
  std::string name;
  std::string cname;  // the whole spelling; empty if anonymous
  std::vector<Enumerator> members;
  bool is_extern = false;
  bool is_scoped = false;
};

struct Class {
  enum class Form : uint8_t {
    Any,        // `object`
    Builtin,    // `list`, `str`, ...
    Extension,  // a `cdef class`, of this module or of another
  };
  Form form = Form::Any;
  std::string name;
  std::string module;
  std::string type_object;  // a C expression of type `PyTypeObject*`
  const Class* base = nullptr;
  bool is_exact = false;  // a variable of this type never holds an instance of a subclass
  bool is_final = false;
  bool is_extern = false;  // a header defines the instance struct, and C functions take pointers to that
  // The instance struct, with the fields that this class adds; its first field embeds the struct of the base.
  TypeRef layout = nullptr;
  // The table of C methods, null if there is none; its first field embeds the table of the base, if that has one.
  TypeRef vtable = nullptr;

  bool derives_from(const Class* ancestor) const;
};

enum class Axis : uint8_t {
  Strided,     // `:`
  Contiguous,  // `::1`, whose stride is the size of an element
  Follow,      // a `:` of a view that is contiguous as a whole
};

enum class Character : uint8_t { None, Byte, Unicode };

// A typedef or a qualified type is a copy of the type that it stands for, so no question needs to unwrap it.
struct Type {
  Kind kind = Kind::Error;
  std::string name;   // as the source spells it
  std::string cname;  // without qualifiers; empty for pointers, arrays, references and functions with no typedef
  TypeRef canonical = nullptr;    // without typedefs and outer qualifiers
  TypeRef unqualified = nullptr;  // without outer qualifiers
  std::string module;             // that declares this name, unless it is predefined or a header defines it
  bool is_typedef = false;
  bool is_const = false;
  bool is_volatile = false;
  bool is_rvalue = false;   // of a reference
  bool is_ndarray = false;  // of a view: it behaves as a NumPy array, and is one in Python

  int bits = 0;  // of a number
  int rank = 0;  // orders integers, and floats, for promotion
  bool is_signed = false;
  bool is_approximate = false;  // an extern typedef: only the C compiler knows the true width and sign
  Character character = Character::None;

  TypeRef element = nullptr;  // of a pointer, array, reference or view; a part of a complex
  int64_t length = -1;        // of an array, if known here
  std::string length_text;    // of an array, as a C constant expression; empty if unsized
  std::vector<Axis> axes;
  std::vector<TypeRef> members;  // of a fused type
  Record* record = nullptr;
  Enumeration* enumeration = nullptr;
  const Signature* signature = nullptr;
  Class* cls = nullptr;

  bool is(Kind other) const { return kind == other; }
  bool is_object() const { return kind == Kind::Object; }
  bool is_view() const { return kind == Kind::View; }
  bool is_managed_record() const { return kind == Kind::Record && record->is_managed; }
  bool is_managed() const { return is_object() || is_view() || is_managed_record(); }  // holds a reference
  bool is_integral() const { return kind == Kind::Integer || kind == Kind::Bool || kind == Kind::Enum; }
  bool is_real() const { return is_integral() || kind == Kind::Float; }
  bool is_numeric() const { return is_real() || kind == Kind::Complex; }
  bool is_pointer_like() const { return kind == Kind::Pointer || kind == Kind::Array || kind == Kind::Null; }
  bool is_extension() const { return is_object() && cls->form == Class::Form::Extension; }
  bool is_builtin() const { return is_object() && cls->form == Class::Form::Builtin; }
  bool is_builtin(std::string_view class_name) const { return is_builtin() && cls->name == class_name; }
  bool is_tuple() const { return kind == Kind::Record && record->form == Record::Form::Tuple; }
  bool is_cpp_class() const { return kind == Kind::Record && record->form == Record::Form::CppClass; }
  // A pointer to, or an array of, some kind of `char`.
  bool is_c_string() const {
    return (kind == Kind::Pointer || kind == Kind::Array) && element->character == Character::Byte;
  }
};

// Whether two types are one, typedefs and outer qualifiers aside.
bool same(TypeRef a, TypeRef b);

// Whether values of the type need a C++ constructor and destructor run.
bool holds_cpp_object(TypeRef type);

// The number of steps from a C++ class up to `base`: 0 if it is that class, and negative if it does not derive from it.
int derivation_depth(TypeRef derived, TypeRef base);

// What the C function takes: the required parameters, the dispatch flag, then the pointer to the optional ones.
std::vector<Parameter> c_parameters(const Signature& signature, TypeRef int_type);

// The C declaration of `declarator`, as in "int (*declarator)[3]"; with none, the name of the type, as in a cast.
std::string c_declaration(TypeRef type, const std::string& declarator = {});

}  // namespace pyxc::types
