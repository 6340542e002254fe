// C enumerations, and the Python classes of those that are `cpdef`.
#include "sema/modules.h"
#include "sema/numbers.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

struct Enumerations {
  std::set<const types::Enumeration*> scoped;
  std::map<const types::Enumeration*, Entity*> with_python_class;
  std::map<const syntax::CEnum*, std::vector<Entity*>> members;
};

Expr* as_number(Context& cx, Expr* value) { return to_object(cx, cast(cx, value, cx.types.longlong)); }

void assign_global(Context& cx, const std::string& name, Expr* value) {
  Expr* global = make(cx, ExprKind::Global, cx.types.object, value->loc);
  global->text = name;
  emit_assign(cx, global, coerce(cx, value, cx.types.object));
}

TypeRef enumeration_type(Context& cx, const syntax::CEnum& source, bool is_extern) {
  const std::string& name = source.name.text;
  // Headers give anonymous enumerations to macros of any width.
  if (name.empty() && is_extern) return cx.types.long_;
  const Entity* earlier = name.empty() ? nullptr : cx.scope->find(name);
  if (earlier != nullptr && earlier->form == Entity::Form::Type && earlier->type->is(Kind::Enum) &&
      earlier->type->enumeration->members.empty()) {
    return earlier->type;
  }
  std::string cname;
  if (is_extern) {
    const bool is_bare = source.modifiers.is_typedef || source.scoped ||
                         (cx.extern_block != nullptr && !cx.extern_block->cpp_namespace.empty());
    cname = (is_bare ? "" : "enum ") + extern_cname(cx, name, source.c_name);
  } else if (!name.empty()) {
    cname = "enum " + (source.modifiers.visibility == syntax::Visibility::Public ? name : cx.unique_cname("e_", name));
  }
  const TypeRef type = cx.types.enumeration({.name = name.empty() ? "int" : name,
                                             .cname = cname,
                                             .is_extern = is_extern,
                                             .is_scoped = source.scoped && is_extern});
  if (name.empty()) return type;
  if (!is_extern) cx.types.declared_in(type, cx.scope->module().qualified_name, source.modifiers.is_typedef);
  Entity* entity =
      declare(cx, *cx.scope, {.form = Entity::Form::Type, .name = name, .loc = source.name.loc, .type = type});
  entity->members = cx.module.own(Scope{.form = Scope::Form::Members, .parent = cx.scope});
  if (source.modifiers.cpdef) {
    entity->is_also_global = true;
    if (source.scoped) cx.part<Enumerations>().scoped.insert(type->enumeration);
    cx.part<Enumerations>().with_python_class[type->enumeration] = entity;
  }
  return type;
}

}  // namespace

void predeclare_enumeration(Context& cx, const syntax::CEnum& source) {
  const bool is_extern = cx.extern_block != nullptr || source.modifiers.visibility == syntax::Visibility::Extern;
  if (!source.name.empty()) enumeration_type(cx, source, is_extern);
}

void declare_enumeration(Context& cx, const syntax::CEnum& source) {
  const bool is_extern = cx.extern_block != nullptr || source.modifiers.visibility == syntax::Visibility::Extern;
  const TypeRef type = enumeration_type(cx, source, is_extern);
  Scope* members = source.name.empty() ? nullptr : cx.scope->find(source.name.text)->members;
  std::optional<int64_t> next = 0;
  for (const syntax::CEnum::Item& item : source.items) {
    const std::string& name = item.name.text;
    types::Enumerator member{name};
    if (is_extern) {
      member.cname =
          source.scoped ? type->cname + "::" + item.c_name.value_or(name) : extern_cname(cx, name, item.c_name);
    } else {
      member.cname = source.modifiers.visibility == syntax::Visibility::Public
                         ? name
                         : item.c_name.value_or(cx.unique_cname("e_", source.name.text + "_" + name));
    }
    if (item.value != nullptr && !is_extern) {
      const Enter inside(cx, members != nullptr ? members : cx.scope);
      Expr* value = prefer_c(resolve(cx, *item.value, cx.types.char_));
      if (value->type->is_object()) value = coerce(cx, value, cx.types.int_);
      next = constant_integer(cx, value);
      const auto text = next ? std::to_string(*next) : constant_text(value);
      if ((!text || !value->type->is_integral()) && !is_error(value))
        cx.error(Diag::Constant, item.value->loc, "the value of an enumerator must be an integer constant");
      member.value = text.value_or("0");
    }
    if (next && !is_extern) record_enumerator(cx, member.cname, (*next)++);
    const Entity entity{.form = Entity::Form::Enumerator,
                        .name = name,
                        .loc = item.name.loc,
                        .type = source.name.empty() ? (is_extern ? type : cx.types.int_) : type,
                        .text = member.cname};
    if (type->is(Kind::Enum)) type->enumeration->members.push_back(member);
    if (members != nullptr) declare(cx, *members, entity);
    if (!source.scoped) declare(cx, *cx.scope, entity);
    cx.part<Enumerations>().members[&source].push_back(cx.module.own(entity));
  }
}

void define_enumeration(Context& cx, const syntax::CEnum& source) {
  const bool is_public = source.modifiers.visibility == syntax::Visibility::Public;
  if ((!source.modifiers.cpdef && !is_public) || !source.has_body) return;
  const Loc loc = source.loc;
  const std::vector<Entity*>& members = cx.part<Enumerations>().members[&source];
  if (source.name.empty() || !source.modifiers.cpdef) {
    for (Entity* each : members) assign_global(cx, each->name, as_number(cx, load_entity(cx, *each, loc)));
    return;
  }
  Expr* values = once(cx, primitive(cx, "build_dict", {}, loc));
  for (Entity* each : members) {
    emit_evaluate(
        cx, primitive(cx, "display_set_item",
                      {values, str_constant(cx, each->name, loc), as_number(cx, load_entity(cx, *each, loc))}, loc));
  }
  Expr* module = primitive(cx, "import_leaf", {str_constant(cx, "enum", loc), integer_literal(cx, 0, loc)}, loc);
  Expr* made = call_object(cx, load_attribute(cx, module, "IntEnum", loc),
                           {str_constant(cx, source.name.text, loc), values, load_name(cx, "__name__", loc)}, loc);
  made->names.back() = "module";
  made = once(cx, made);
  if (source.doc != nullptr) {
    emit_evaluate(cx,
                  overloaded(cx, "operator setattr",
                             {made, str_constant(cx, "__doc__", loc), str_constant(cx, source.doc->text, loc)}, loc));
  }
  assign_global(cx, source.name.text, made);
  // Code written for older releases of Cython expects the members in the module too.
  if (source.scoped || is_in_declaration_file(cx, loc)) return;
  for (const Entity* each : members)
    assign_global(cx, each->name, load_item(cx, made, str_constant(cx, each->name, loc), loc));
}

bool is_python_enumeration(Context& cx, TypeRef type) {
  return type->is(Kind::Enum) && cx.part<Enumerations>().with_python_class.contains(type->enumeration);
}

Expr* enumerator_to_object(Context& cx, Expr* value) {
  if (!is_python_enumeration(cx, value->type)) return nullptr;
  Entity& entity = *cx.part<Enumerations>().with_python_class[value->type->enumeration];
  if (cx.part<Enumerations>().scoped.contains(value->type->enumeration)) {
    return call_object(cx, load_entity(cx, entity, value->loc), {as_number(cx, value)}, value->loc);
  }
  // C allows values that are no member's, such as combined flags; they stay plain integers.
  const Loc loc = value->loc;
  return block(cx, [&] {
    Expr* number = once(cx, as_number(cx, value));
    return call_method(cx, load_attribute(cx, load_entity(cx, entity, loc), "_value2member_map_", loc), "get",
                       {number, number}, loc);
  });
}

}  // namespace pyxc::sema
