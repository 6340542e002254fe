#include "types/context.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "types/tagged.h"

namespace pyxc::types {
namespace {

struct ScalarRow {
  const char* name;
  const char* cname;
  Kind kind;
  int bits;
  int rank;
  bool is_signed;
  Character character = Character::None;
};

// Widths are those of LP64, the only data model that pyxc targets.
constexpr ScalarRow kScalars[] = {
    {"void", "void", Kind::Void, 0, 0, false},
    {"bint", "int", Kind::Bool, 32, 30, true},
    {"char", "char", Kind::Integer, 8, 10, true, Character::Byte},
    {"signed char", "signed char", Kind::Integer, 8, 10, true, Character::Byte},
    {"unsigned char", "unsigned char", Kind::Integer, 8, 10, false, Character::Byte},
    {"short", "short", Kind::Integer, 16, 20, true},
    {"unsigned short", "unsigned short", Kind::Integer, 16, 20, false},
    {"Py_UNICODE", "wchar_t", Kind::Integer, 32, 28, false, Character::Unicode},
    {"Py_UCS4", "Py_UCS4", Kind::Integer, 32, 29, false, Character::Unicode},
    {"int", "int", Kind::Integer, 32, 30, true},
    {"unsigned int", "unsigned int", Kind::Integer, 32, 30, false},
    {"long", "long", Kind::Integer, 64, 40, true},
    {"unsigned long", "unsigned long", Kind::Integer, 64, 40, false},
    {"Py_hash_t", "Py_hash_t", Kind::Integer, 64, 45, true},
    {"Py_ssize_t", "Py_ssize_t", Kind::Integer, 64, 45, true},
    {"ssize_t", "Py_ssize_t", Kind::Integer, 64, 45, true},
    {"size_t", "size_t", Kind::Integer, 64, 45, false},
    {"ptrdiff_t", "ptrdiff_t", Kind::Integer, 64, 47, true},
    {"long long", "long long", Kind::Integer, 64, 50, true},
    {"unsigned long long", "unsigned long long", Kind::Integer, 64, 50, false},
    {"float", "float", Kind::Float, 32, 60, true},
    {"double", "double", Kind::Float, 64, 70, true},
    {"long double", "long double", Kind::Float, 128, 80, true},
};

struct BuiltinRow {
  const char* name;
  const char* type_object;
  const char* layout;
  bool is_exact;
};

constexpr BuiltinRow kBuiltins[] = {
    {"bool", "&PyBool_Type", "PyLongObject", true},
    {"int", "&PyLong_Type", "PyLongObject", true},
    {"float", "&PyFloat_Type", "PyFloatObject", true},
    {"complex", "&PyComplex_Type", "PyComplexObject", true},
    {"str", "&PyUnicode_Type", "PyUnicodeObject", true},
    {"bytes", "&PyBytes_Type", "PyBytesObject", true},
    {"bytearray", "&PyByteArray_Type", "PyByteArrayObject", true},
    {"list", "&PyList_Type", "PyListObject", true},
    {"tuple", "&PyTuple_Type", "PyTupleObject", true},
    {"dict", "&PyDict_Type", "PyDictObject", true},
    {"set", "&PySet_Type", "PySetObject", true},
    {"frozenset", "&PyFrozenSet_Type", "PySetObject", true},
    {"slice", "&PySlice_Type", "PySliceObject", true},
    {"range", "&PyRange_Type", "PyObject", true},
    {"memoryview", "&PyMemoryView_Type", "PyMemoryViewObject", true},
    {"type", "&PyType_Type", "PyHeapTypeObject", false},
    {"BaseException", "(PyTypeObject *)PyExc_BaseException", "PyBaseExceptionObject", false},
};

// The exception classes whose instances have no fields beyond those of BaseException, each after its base.
constexpr std::pair<const char*, const char*> kPlainExceptions[] = {
    {"Exception", "BaseException"},
    {"ArithmeticError", "Exception"},
    {"AssertionError", "Exception"},
    {"BufferError", "Exception"},
    {"EOFError", "Exception"},
    {"LookupError", "Exception"},
    {"MemoryError", "Exception"},
    {"RuntimeError", "Exception"},
    {"TypeError", "Exception"},
    {"ValueError", "Exception"},
    {"Warning", "Exception"},
    {"IndexError", "LookupError"},
    {"KeyError", "LookupError"},
    {"OverflowError", "ArithmeticError"},
    {"ZeroDivisionError", "ArithmeticError"},
    {"NotImplementedError", "RuntimeError"},
};

std::string view_name(TypeRef element, const std::vector<Axis>& axes) {
  std::string name = element->name + "[";
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    name += axis == 0 ? "" : ", ";
    name += axes[axis] == Axis::Contiguous ? "::1" : ":";
  }
  return name + "]";
}

std::string address_of(TypeRef type) { return fmt::format("{}", static_cast<const void*>(type)); }

}  // namespace

Context::Context() {
  error = add({.kind = Kind::Error, .name = "<error>", .cname = "int"});
  null = add({.kind = Kind::Null, .name = "NULL", .cname = "void *"});
  ctype = parameter("ctype");
  add_scalars();
  add_builtins();
  raw_object = pointer(opaque("PyObject"));
  void_pointer = pointer(void_);
  c_string = pointer(qualified(char_, true));
}

void Context::add_scalars() {
  for (const ScalarRow& row : kScalars) {
    const TypeRef type = add({.kind = row.kind,
                              .name = row.name,
                              .cname = row.cname,
                              .bits = row.bits,
                              .rank = row.rank,
                              .is_signed = row.is_signed,
                              .character = row.character});
    scalars_[row.name] = type;
    if (row.kind != Kind::Float) continue;
    scalars_[type->name + " complex"] = add({.kind = Kind::Complex,
                                             .name = type->name + " complex",
                                             .cname = type->cname + " _Complex",
                                             .bits = 2 * row.bits,
                                             .rank = row.rank,
                                             .is_signed = true,
                                             .element = type});
  }
  for (const char* name : {"short", "int", "long", "long long"}) scalars_[std::string("signed ") + name] = scalar(name);
  bool8 = add({.kind = Kind::Bool, .name = "bool", .cname = "unsigned char", .bits = 8, .rank = 5});
  void_ = scalar("void");
  bint = scalar("bint");
  char_ = scalar("char");
  int_ = scalar("int");
  uint = scalar("unsigned int");
  long_ = scalar("long");
  ulong = scalar("unsigned long");
  longlong = scalar("long long");
  ulonglong = scalar("unsigned long long");
  ssize = scalar("Py_ssize_t");
  size = scalar("size_t");
  ucs4 = scalar("Py_UCS4");
  float_ = scalar("float");
  double_ = scalar("double");
  double_complex = scalar("double complex");
}

void Context::add_builtins() {
  object = instance({.name = "object", .module = "builtins", .type_object = "&PyBaseObject_Type"});
  object->cls->layout = opaque("PyObject");
  builtins_["object"] = object;
  builtins_[kTaggedName] = instance({.name = kTaggedName});
  const auto add_class = [this](const BuiltinRow& row, const Class* base) {
    builtins_[row.name] = instance({.form = Class::Form::Builtin,
                                    .name = row.name,
                                    .module = "builtins",
                                    .type_object = fmt::format("({})", row.type_object),
                                    .base = base,
                                    .is_exact = row.is_exact,
                                    .layout = opaque(row.layout)});
  };
  for (const BuiltinRow& row : kBuiltins) add_class(row, nullptr);
  for (const auto& [name, base] : kPlainExceptions) {
    const std::string type = fmt::format("(PyTypeObject *)PyExc_{}", name);
    add_class({name, type.c_str(), "PyBaseExceptionObject", false}, builtin(base)->cls);
  }
  str = builtin("str");
  bytes = builtin("bytes");
  list = builtin("list");
  tuple_object = builtin("tuple");
  dict = builtin("dict");
  set = builtin("set");
  type_object = builtin("type");
}

Type* Context::add(Type type) {
  if (type.name.size() > limits::kTypeName)
    throw limits::Exceeded("a type here has grown too large", "a tuple that holds itself twice doubles each time");
  Type* made = &types_.emplace_back(std::move(type));
  if (made->canonical == nullptr) made->canonical = made;
  if (made->unqualified == nullptr) made->unqualified = made;
  return made;
}

TypeRef Context::derived(Type type, const std::string& detail) {
  TypeRef& known = interned_[fmt::format("{} {} {}", static_cast<int>(type.kind), address_of(type.element), detail)];
  if (known == nullptr) known = add(std::move(type));
  return known;
}

TypeRef Context::scalar(std::string_view name) const {
  const auto found = scalars_.find(name);
  return found == scalars_.end() ? nullptr : found->second;
}

TypeRef Context::builtin(std::string_view name) const {
  const auto found = builtins_.find(name);
  return found == builtins_.end() ? nullptr : found->second;
}

TypeRef Context::pointer(TypeRef element) {
  if (element->is(Kind::Reference)) element = element->element;
  const char* star = element->name.ends_with('*') ? "*" : " *";
  return derived({.kind = Kind::Pointer, .name = element->name + star, .bits = 64, .element = element}, {});
}

TypeRef Context::reference(TypeRef element, bool is_rvalue) {
  if (element->is(Kind::Reference)) return reference(element->element, is_rvalue && element->is_rvalue);
  const std::string mark = is_rvalue ? " &&" : " &";
  return derived({.kind = Kind::Reference, .name = element->name + mark, .is_rvalue = is_rvalue, .element = element},
                 mark);
}

TypeRef Context::array(TypeRef element, int64_t length) {
  const std::string text = length < 0 ? "" : std::to_string(length);
  return derived({.kind = Kind::Array,
                  .name = fmt::format("{} [{}]", element->name, text),
                  .element = element,
                  .length = length,
                  .length_text = text},
                 text);
}

TypeRef Context::array(TypeRef element, const std::string& length_text) {
  return derived({.kind = Kind::Array,
                  .name = fmt::format("{} [{}]", element->name, length_text),
                  .element = element,
                  .length_text = length_text},
                 length_text);
}

TypeRef Context::qualified(TypeRef type, bool is_const, bool is_volatile) {
  is_const = is_const || type->is_const;
  is_volatile = is_volatile || type->is_volatile;
  if (is_const == type->is_const && is_volatile == type->is_volatile) return type;
  if (type->is(Kind::Array) && type->cname.empty()) {
    const TypeRef element = qualified(type->element, is_const, is_volatile);
    return type->length >= 0 ? array(element, type->length) : array(element, type->length_text);
  }
  Type copy = *type->unqualified;
  copy.is_const = is_const;
  copy.is_volatile = is_volatile;
  copy.name = fmt::format("{}{}{}", is_const ? "const " : "", is_volatile ? "volatile " : "", copy.name);
  const std::string detail = fmt::format("{} {} {}", address_of(type->unqualified), is_const, is_volatile);
  return derived(std::move(copy), detail);
}

TypeRef Context::view(TypeRef element, const std::vector<Axis>& axes) {
  std::string layout;
  for (const Axis axis : axes) layout += std::to_string(static_cast<int>(axis));
  return derived({.kind = Kind::View,
                  .name = view_name(element, axes),
                  .cname = fmt::format("pyxc_view{}", axes.size()),
                  .element = element,
                  .axes = axes},
                 layout);
}

TypeRef Context::ndarray(TypeRef element, const std::vector<Axis>& axes) {
  Type array = *view(element, axes);
  array.canonical = array.unqualified = nullptr;
  array.is_ndarray = true;
  return derived(std::move(array), "ndarray " + address_of(view(element, axes)));
}

TypeRef Context::tuple(const std::vector<TypeRef>& members) {
  std::string key = "tuple";
  for (const TypeRef member : members) key += address_of(member->canonical) + member->cname;
  if (const auto found = interned_.find(key); found != interned_.end()) return found->second;
  Record fields{.form = Record::Form::Tuple,
                .cname = fmt::format("struct pyxc_tuple{}", definitions_.size()),
                .is_complete = true};
  for (const TypeRef member : members) {
    const std::string name = fmt::format("f{}", fields.fields.size());
    fields.name += (fields.name.empty() ? "" : ", ") + member->name;
    fields.fields.push_back({name, name, member->unqualified});
  }
  fields.name = "(" + fields.name + ")";
  const TypeRef type = record(std::move(fields));
  types_.back().members = members;
  return interned_[key] = type;
}

TypeRef Context::function(Signature signature) {
  std::string parameters;
  for (const Parameter& each : signature.parameters) parameters += (parameters.empty() ? "" : ", ") + each.type->name;
  if (signature.variadic) parameters += parameters.empty() ? "..." : ", ...";
  std::string name = fmt::format("{} ({})", signature.result->name, parameters.empty() ? "void" : parameters);
  if (!signature.result->is_managed()) {
    switch (signature.failure) {
      case Failure::Never: name += " noexcept"; break;
      case Failure::Value: name += " except " + signature.error_value; break;
      case Failure::ValueOrCheck: name += " except? " + signature.error_value; break;
      case Failure::Status:
      case Failure::Check: name += " except *"; break;
      case Failure::Throws: name += " except +"; break;
    }
  }
  if (signature.nogil) name += " nogil";
  return add({.kind = Kind::Function, .name = name, .signature = &signatures_.emplace_back(std::move(signature))});
}

TypeRef Context::opaque(const std::string& cname) {
  TypeRef& known = interned_["opaque " + cname];
  if (known == nullptr) known = record({.name = cname, .cname = cname, .is_extern = true, .is_complete = true});
  return known;
}

TypeRef Context::record(Record record) {
  Record* payload = &records_.emplace_back(std::move(record));
  return definitions_.emplace_back(
      add({.kind = Kind::Record, .name = payload->name, .cname = payload->cname, .record = payload}));
}

TypeRef Context::enumeration(Enumeration enumeration) {
  Enumeration* payload = &enumerations_.emplace_back(std::move(enumeration));
  return definitions_.emplace_back(add({.kind = Kind::Enum,
                                        .name = payload->name,
                                        .cname = payload->cname,
                                        .bits = 32,
                                        .rank = 25,
                                        .is_signed = true,
                                        .enumeration = payload}));
}

TypeRef Context::instance(Class cls) {
  Class* payload = &classes_.emplace_back(std::move(cls));
  return add({.kind = Kind::Object, .name = payload->name, .cname = "PyObject *", .cls = payload});
}

TypeRef Context::fused(std::string name, std::vector<TypeRef> members) {
  return add({.kind = Kind::Fused, .name = std::move(name), .members = std::move(members)});
}

TypeRef Context::parameter(std::string name) { return add({.kind = Kind::Parameter, .name = name, .cname = name}); }

TypeRef Context::alias(TypeRef type, std::string name, std::string cname) {
  if (type->is(Kind::Fused) || type->is(Kind::Error)) return type;
  if (type != type->unqualified && cname.empty()) {
    return qualified(alias(type->unqualified, std::move(name)), type->is_const, type->is_volatile);
  }
  Type copy = *type->unqualified;
  copy.name = std::move(name);
  copy.unqualified = nullptr;
  copy.module.clear();
  copy.is_typedef = true;
  if (!cname.empty() && !type->is_managed()) {
    copy.cname = std::move(cname);
    copy.is_approximate = type->is_numeric();
  }
  return add(std::move(copy));
}

TypeRef Context::declared_in(TypeRef type, const std::string& module, bool is_typedef) {
  for (auto each = types_.rbegin(); each != types_.rend() && !type->is(Kind::Error); ++each) {
    if (&*each != type && &*each != type->unqualified) continue;
    each->module = module;
    each->is_typedef = is_typedef;
    if (&*each == type->unqualified) break;
  }
  return type;
}

TypeRef Context::widest(TypeRef a, TypeRef b) const {
  a = a->unqualified;
  b = b->unqualified;
  if (a == b) return a;
  if (a->is(Kind::Complex) || b->is(Kind::Complex)) {
    const TypeRef part = widest(a->is(Kind::Complex) ? a->element : a, b->is(Kind::Complex) ? b->element : b);
    return complex_of(part);
  }
  if (a->rank != b->rank) {
    const TypeRef higher = a->rank > b->rank ? a : b;
    const TypeRef lower = a->rank > b->rank ? b : a;
    // C makes the result unsigned if the higher rank brings no more bits.
    const bool loses_sign = higher->is_integral() && !lower->is_signed && lower->character != Character::Unicode &&
                            lower->bits == higher->bits;
    return loses_sign ? unsigned_of(higher) : higher;
  }
  if (a->is_signed != b->is_signed) return a->is_signed ? b : a;
  // An extern typedef may be wider than its declaration says.
  return (b->is_approximate && !a->is_approximate) || a->is(Kind::Bool) ? b : a;
}

TypeRef Context::promote(TypeRef a, TypeRef b) const {
  const TypeRef wider = widest(a, b);
  if (!wider->is_integral()) return wider;
  return wider->rank < int_->rank || wider->is(Kind::Bool) ? int_ : wider;
}

TypeRef Context::unsigned_of(TypeRef integer) const {
  if (!integer->is_signed) return integer->unqualified;
  if (integer->rank >= longlong->rank) return ulonglong;
  if (integer->rank > long_->rank) return size;
  if (integer->bits == 64) return ulong;
  return integer->bits == 32 ? uint : scalar(integer->bits == 16 ? "unsigned short" : "unsigned char");
}

TypeRef Context::complex_of(TypeRef real) const {
  return real->is(Kind::Float) ? scalar(real->canonical->name + " complex") : double_complex;
}

}  // namespace pyxc::types
