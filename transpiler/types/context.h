// Makes and owns the types of one compilation, and answers questions of promotion.
#pragma once

#include <deque>
#include <map>

#include "types/type.h"

namespace pyxc::types {

class Context {
 public:
  Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  // A C scalar by its normalised spelling ("unsigned long long", "double complex", "Py_ssize_t"); null if none.
  TypeRef scalar(std::string_view name) const;
  // `object` or a builtin class ("list"); null if none.
  TypeRef builtin(std::string_view name) const;

  TypeRef pointer(TypeRef element);
  TypeRef reference(TypeRef element, bool is_rvalue = false);
  TypeRef array(TypeRef element, int64_t length);
  TypeRef array(TypeRef element, const std::string& length_text);
  TypeRef qualified(TypeRef type, bool is_const, bool is_volatile = false);
  TypeRef view(TypeRef element, const std::vector<Axis>& axes);
  TypeRef ndarray(TypeRef element, const std::vector<Axis>& axes);
  TypeRef tuple(const std::vector<TypeRef>& members);  // its fields are f0, f1, ...
  TypeRef function(Signature signature);
  // A struct that a C header defines, of which nothing is known but its spelling. One type for each spelling.
  TypeRef opaque(const std::string& cname);

  // Each call makes a new type. The caller may fill in the payload later, through the type.
  TypeRef record(Record record);
  TypeRef enumeration(Enumeration enumeration);
  TypeRef instance(Class cls);
  TypeRef fused(std::string name, std::vector<TypeRef> members);
  TypeRef parameter(std::string name);
  // With a `cname` the typedef is extern: it keeps that spelling, and `type` only approximates it.
  TypeRef alias(TypeRef type, std::string name, std::string cname = {});

  // Notes where a type that was just made is declared.
  TypeRef declared_in(TypeRef type, const std::string& module, bool is_typedef);

  // The type of arithmetic on two numbers, by the usual conversions of C.
  TypeRef promote(TypeRef a, TypeRef b) const;
  // The wider of two numbers, which may be narrower than `int`.
  TypeRef widest(TypeRef a, TypeRef b) const;
  TypeRef unsigned_of(TypeRef integer) const;
  TypeRef complex_of(TypeRef real) const;

  // Every record and enumeration, in the order made. Generated code must define those that are not extern.
  const std::vector<TypeRef>& definitions() const { return definitions_; }

  TypeRef error, void_, null, bint, char_, int_, uint, long_, ulong, longlong, ulonglong, ssize, size, ucs4;
  TypeRef bool8, float_, double_, double_complex;
  TypeRef object, str, bytes, list, tuple_object, dict, set, type_object;
  TypeRef raw_object;  // `PyObject*`, which holds no reference
  TypeRef void_pointer, c_string /* const char* */, ctype;

 private:
  Type* add(Type type);
  TypeRef derived(Type type, const std::string& detail);
  void add_scalars();
  void add_builtins();

  std::deque<Type> types_;
  std::deque<Record> records_;
  std::deque<Enumeration> enumerations_;
  std::deque<Signature> signatures_;
  std::deque<Class> classes_;
  std::map<std::string, TypeRef, std::less<>> scalars_, builtins_, interned_;
  std::vector<TypeRef> definitions_;
};

}  // namespace pyxc::types
