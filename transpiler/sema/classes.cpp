// The `class` statement, whose body runs inline in the enclosing function, and type parameters.
#include <utility>

#include "sema/definitions.h"
#include "sema/extension.h"
#include "sema/modules.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

Expr* class_bases(Context& cx, const syntax::ClassDef& source, Expr* type_parameters) {
  auto* display = cx.tree.make<syntax::Tuple>(source.loc);
  display->elements = source.bases;
  Expr* bases = resolve_object(cx, *display);
  if (type_parameters == nullptr) return bases;
  Expr* generic = tuple_of(cx, {primitive(cx, "generic_base", {type_parameters}, source.loc)}, source.loc);
  return apply_binary(cx, syntax::BinaryOperator::Add, bases, generic, source.loc);
}

Expr* class_keywords(Context& cx, const syntax::ClassDef& source) {
  if (source.keywords.empty()) return none(cx, source.loc);
  auto* call = cx.tree.make<syntax::Call>(source.loc);
  call->keywords = source.keywords;
  return general_call(cx, type_object(cx, cx.types.dict, source.loc), *call);
}

Scope* class_scope(Context& cx, const syntax::ClassDef& source, const std::string& qualified_name,
                   Expr* class_namespace) {
  Scope* scope = cx.module.own(Scope{.form = Scope::Form::Class,
                                     .parent = cx.scope,
                                     .qualified_name = qualified_name,
                                     .function = cx.state->function});
  scope->class_name = source.name.text;
  scope->class_namespace = class_namespace;
  scope->class_cell = cx.module.own(Entity{.form = Entity::Form::Variable, .name = "__class__", .loc = source.loc});
  scope->class_cell->variable = hidden_local(cx, cx.types.object, "__class__", source.loc);
  scope->class_cell->variable->is_checked = true;
  return scope;
}

}  // namespace

void declare_class_names(Context& cx, const Bindings& bindings) {
  Scope& scope = *cx.scope;
  for (const syntax::Identifier& each : bindings.global) scope.declared_global.insert(mangle(cx, each.text));
  for (const syntax::Identifier& each : bindings.nonlocal) scope.declared_nonlocal.insert(mangle(cx, each.text));
  for (const Bindings::Bound& each : bindings.bound) {
    const std::string name = mangle(cx, each.name);
    if (scope.declared_global.contains(name) || scope.declared_nonlocal.contains(name)) continue;
    if (scope.find(name) == nullptr)
      declare(cx, scope, {.form = Entity::Form::ClassName, .name = name, .loc = each.loc});
  }
}

namespace {

void resolve_class_body(Context& cx, const syntax::ClassDef& source, Expr* type_parameters) {
  const Bindings bindings = scan_bindings(cx, source.body);
  declare_class_names(cx, bindings);
  for (const syntax::Stmt* each : bindings.declarations) {
    if (each->is<syntax::CVariable>()) {
      cx.error(Diag::Declaration, each->loc, "a Python class cannot have C attributes")
          .with_hint("make it a 'cdef class'");
    }
  }
  if (type_parameters != nullptr) assign_name(cx, "__type_params__", type_parameters, source.loc);
  if (bindings.has_annotations) emit_annotations_dict(cx, source.loc);
  const std::vector<LoopLabels> loops = std::exchange(cx.state->loops, {});
  resolve_block(cx, source.body);
  cx.state->loops = loops;
}

Expr* class_object(Context& cx, const syntax::ClassDef& source, const std::string& qualified_name,
                   const Directives& directives, Expr* type_parameters) {
  const Loc loc = source.loc;
  const std::optional<std::string> doc = documentation(cx, source.body);
  const Loc first_line = source.decorators.empty() ? loc : source.decorators[0]->loc;
  Expr* builder =
      once(cx, primitive(cx, "class_begin",
                         {str_constant(cx, source.name.text, loc), str_constant(cx, qualified_name, loc),
                          class_bases(cx, source, type_parameters), class_keywords(cx, source),
                          doc ? str_constant(cx, *doc, loc) : none(cx, loc), integer_literal(cx, first_line.line, loc)},
                         loc));
  Scope* scope = class_scope(cx, source, qualified_name, once(cx, primitive(cx, "class_namespace", {builder}, loc)));
  const Body body = collect(cx, [&] {
    const Enter inside(cx, scope);
    cx.directives = directives;
    resolve_class_body(cx, source, type_parameters);
  });
  Expr* cell = none(cx, loc);
  if (Variable* own_class = scope->class_cell->variable; own_class->is_captured) {
    emit(cx, StmtKind::NewCell, loc)->target = variable(cx, own_class, loc);
    cell = make(cx, ExprKind::Cell, cx.types.object, loc);
    cell->variable = own_class;
  }
  cx.body->insert(cx.body->end(), body.begin(), body.end());
  Expr* made = once(
      cx, primitive(cx, "class_finish", {builder, cell, boolean(cx, cx.scope->module().language_level < 3, loc)}, loc));
  if (cx.directives.on("optimize.direct_calls")) emit_evaluate(cx, primitive(cx, "class_shorten_calls", {made}, loc));
  return made;
}

}  // namespace

void emit_annotations_dict(Context& cx, Loc loc) {
  Expr* names = cx.scope->class_namespace != nullptr ? cx.scope->class_namespace
                                                     : make(cx, ExprKind::Globals, cx.types.dict, loc);
  Expr* existing = make(cx, ExprKind::NamespaceName, cx.types.object, loc, {names, none(cx, loc)});
  existing->text = "__annotations__";
  emit_if(cx, is_identical(cx, existing, none(cx, loc), loc),
          [&] { assign_name(cx, "__annotations__", primitive(cx, "build_dict", {}, loc), loc); });
}

Expr* with_type_parameters(Context& cx, const std::vector<syntax::TypeParameter>& parameters, Loc loc,
                           const std::function<Expr*(Expr* tuple)>& definition) {
  if (parameters.empty()) return definition(nullptr);
  if (cx.is_trial()) return zero(cx, cx.types.object, loc);
  return block(cx, [&] {
    const Enter inside(cx, cx.module.own(Scope{.form = Scope::Form::Comprehension,
                                               .parent = cx.scope,
                                               .function = cx.state->function,
                                               .sees_enclosing_class = true}));
    std::vector<Variable*> variables;
    for (const syntax::TypeParameter& each : parameters) {
      variables.push_back(declare_untyped(cx, mangle(cx, each.name.text), each.name.loc, false)->variable);
      variables.back()->is_captured = true;  // bounds and defaults are evaluated later, by closures
      emit(cx, StmtKind::NewCell, loc)->target = variable(cx, variables.back(), loc);
    }
    Exprs values;
    for (const syntax::TypeParameter& each : parameters) {
      const auto deferred = [&](const syntax::Expr* value) {
        return value != nullptr ? deferred_value(cx, *value, each.name.text) : none(cx, loc);
      };
      values.push_back(variable(cx, variables[values.size()], loc));
      emit_assign(
          cx, values.back(),
          primitive(cx, "type_parameter",
                    {integer_literal(cx, static_cast<int>(each.kind), loc), str_constant(cx, each.name.text, loc),
                     deferred(each.bound), boolean(cx, each.bound != nullptr && each.bound->is<syntax::Tuple>(), loc),
                     deferred(each.default_value)},
                    loc));
    }
    return definition(once(cx, tuple_of(cx, values, loc)));
  });
}

void resolve_type_alias(Context& cx, const syntax::TypeAlias& alias) {
  const std::string& name = alias.name->id;
  assign(cx, *alias.name, with_type_parameters(cx, alias.type_parameters, alias.loc, [&](Expr* parameters) {
           return primitive(
               cx, "type_alias",
               {str_constant(cx, name, alias.loc), parameters != nullptr ? parameters : tuple_of(cx, {}, alias.loc),
                deferred_value(cx, *alias.value, name)},
               alias.loc);
         }));
}

void resolve_class_definition(Context& cx, const syntax::ClassDef& source) {
  if (is_extension_definition(cx, source)) {
    define_extension(cx, source);
    return;
  }
  Expr* value = zero(cx, cx.types.object, source.loc);
  if (!cx.is_trial()) {
    const Decorators decorators = sort_decorators(cx, source.decorators);
    if (decorators.mark("cclass") != nullptr || decorators.mark("dataclasses.dataclass") != nullptr)
      cx.error(Diag::Declaration, source.loc, "an extension type can be defined only in a module");

    const std::string qualified_name = qualify(cx, source.name.text);
    value = decorated(cx, decorators.python, [&] {
      return with_type_parameters(cx, source.type_parameters, source.loc, [&](Expr* parameters) {
        return class_object(cx, source, qualified_name, decorators.directives, parameters);
      });
    });
  }
  assign_name(cx, mangle(cx, source.name.text), value, source.loc);
}

}  // namespace pyxc::sema
