#include "sema/misspellings.h"

#include "sema/cpp_model.h"
#include "sema/python_names.h"

namespace pyxc::sema {
namespace {

void consider_types_of(const Scope& scope, Spelling& spelling) {
  for (const auto& [name, entity] : scope.names) {
    if (entity != nullptr && entity->form == Entity::Form::Type) spelling.consider(name);
  }
}

void consider_members_of(Context& cx, TypeRef type, Spelling& spelling) {
  if (type->record == nullptr) return;
  for (const types::Field& each : type->record->fields) spelling.consider(each.name);
  if (const CppClass* cls = cpp_class_of(cx, type)) spelling.consider_all(cls->methods);
  for (const TypeRef base : type->record->bases) consider_members_of(cx, base, spelling);
}

}  // namespace

Spelling spelling_of_value(Context& cx, std::string_view name) {
  Spelling spelling(name);
  if (cx.muted > 0) return spelling;  // valid code is tried in this way too, and must not pay for the search
  for (const Scope* scope = cx.scope; scope != nullptr; scope = scope->parent) {
    // A method does not see the names of its class.
    if (scope == cx.scope || scope->form != Scope::Form::Class) spelling.consider_all(scope->names);
  }
  return spelling.consider_words(builtin_names());
}

Spelling spelling_of_type(Context& cx, const syntax::NamedType& named) {
  Spelling spelling(named.path.back());
  if (cx.muted > 0) return spelling;
  for (const Scope* scope = cx.scope; scope != nullptr; scope = scope->parent) {
    if (named.path.size() == 1) consider_types_of(*scope, spelling);
    const Entity* owner = named.path.size() == 2 ? scope->find(named.path[0]) : nullptr;
    if (owner != nullptr && owner->members != nullptr) consider_types_of(*owner->members, spelling);
  }
  if (named.path.size() > 1) return spelling;
  return spelling.consider_words(
      "int double float long short char void bint size_t ssize_t Py_ssize_t Py_hash_t Py_UCS4 ptrdiff_t complex "
      "object list dict tuple set frozenset str unicode bytes bytearray Py_buffer");
}

Spelling spelling_of_member(const Scope* members, std::string_view name) {
  Spelling spelling(name);
  if (members != nullptr) spelling.consider_all(members->names);
  return spelling;
}

Spelling spelling_of_field(Context& cx, TypeRef type, std::string_view name) {
  Spelling spelling(name);
  consider_members_of(cx, type, spelling);
  return spelling;
}

}  // namespace pyxc::sema
