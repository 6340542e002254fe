// Assignment in all its forms, and `del`.
#include <algorithm>

#include "sema/builtins.h"
#include "sema/cpp.h"
#include "sema/definitions.h"
#include "sema/extension.h"
#include "sema/kernels/array_expressions.h"
#include "sema/modules.h"
#include "sema/numbers.h"
#include "sema/parts.h"
#include "sema/stable_places.h"

namespace pyxc::sema {
namespace {

// Whether this is a pointer into an object that nothing will hold once the statement ends.
bool points_into_temporary(const Expr* value) {
  while (value->kind == ExprKind::Cast && value->type->is(Kind::Pointer)) value = value->operands[0];
  if (value->kind != ExprKind::Call || !value->type->is_c_string() ||
      !value->operands[0]->text.starts_with("pyxc_chars_from"))
    return false;
  const Expr* object = value->operands[1];
  while (object->kind == ExprKind::Cast) object = object->operands[0];
  return (object->kind == ExprKind::Call && object->type->is_builtin()) || object->kind == ExprKind::MethodCall ||
         object->kind == ExprKind::ObjectCall;
}

void store_in_place(Context& cx, Expr* place, Expr* value) {
  if (is_error(place)) return;
  if (!place->type->is_const && assign_by_operator(cx, place, value)) return;
  const Loc loc = place->loc;
  const bool initialises_static = place->kind == ExprKind::Variable &&
                                  place->variable->storage == Variable::Storage::Static &&
                                  cx.state->function->role == checked::Function::Role::Module;
  if (!is_place(place)) {
    cx.error(Diag::Assignment, loc, "cannot assign to a part of a value that is not stored");
  } else if (place->type->is_const && !initialises_static) {
    cx.error(Diag::Assignment, loc, "cannot assign to a 'const' value");
  } else if (!place->type->is_object() || require_gil(cx, loc, "assigning a Python object")) {
    value = coerce(cx, value, place->type);
    if (points_into_temporary(value)) {
      cx.error(Diag::Lifetime, value->loc, "this pointer would outlive the temporary object that it points into")
          .with_hint("keep the object in a variable while the pointer is used");
    }
    emit_assign(cx, place, value);
  }
}

void delete_place(Context& cx, Expr* place, bool quietly) {
  Stmt* removal = emit(cx, StmtKind::Delete, place->loc);
  removal->target = place;
  removal->flag = quietly;
}

Expr* named_place(Context& cx, ExprKind kind, const std::string& name, Loc loc, Exprs operands = {}) {
  Expr* place = make(cx, kind, cx.types.object, loc, std::move(operands));
  place->text = name;
  return place;
}

// Where a name is stored, as a place; an Error if it cannot be.
Expr* name_place(Context& cx, const std::string& name, Entity*& entity, Loc loc) {
  const Scope& scope = *cx.scope;
  if (scope.form == Scope::Form::Class && !scope.declared_global.contains(name) &&
      !scope.declared_nonlocal.contains(name)) {
    entity = nullptr;
    return named_place(cx, ExprKind::NamespaceName, name, loc,
                       {scope.class_namespace, named_place(cx, ExprKind::Global, name, loc)});
  }
  entity = lookup(cx, name);
  if (entity != nullptr && entity->form == Entity::Form::Variable) {
    const bool had_read_untyped = cx.is_trial() && cx.state->has_read_untyped;
    Expr* place = load_entity(cx, *entity, loc);
    if (cx.is_trial()) cx.state->has_read_untyped = had_read_untyped;  // a target is not read
    return place;
  }
  const bool is_c_only =
      entity != nullptr && ((entity->form == Entity::Form::Callable && !entity->callable->is_overridable) ||
                            entity->form == Entity::Form::Enumerator);
  const bool is_refused = is_c_only && !entity->is_also_global;
  entity = nullptr;
  if (is_refused) return cx.fail(Diag::Assignment, loc, "cannot assign to '{}'", name);
  return named_place(cx, ExprKind::Global, name, loc);
}

Target attribute_target(Context& cx, const syntax::Attribute& attribute, bool reused) {
  const Loc loc = attribute.loc;
  if (Entity* entity = static_entity(cx, attribute)) return place_target(cx, load_entity(cx, *entity, loc), reused);
  Expr* object = resolve(cx, *attribute.value);
  const std::string name = object->type->is_object() ? mangle(cx, attribute.attribute.text) : attribute.attribute.text;
  if (auto property = object->type->is_extension() ? c_property_target(cx, object, name, reused, loc) : std::nullopt)
    return *property;
  if (Expr* member = c_member(cx, object, name, loc)) return place_target(cx, member, reused);
  object = to_object(cx, object);
  if (reused) object = once(cx, object);
  Expr* key = str_constant(cx, name, loc);
  return {
      .load = [&cx, object, name, loc] { return load_attribute(cx, object, name, loc); },
      .store =
          [&cx, object, key, loc](Expr* value) {
            emit_evaluate(cx, overloaded(cx, "operator setattr", {object, key, once(cx, to_object(cx, value))}, loc));
          },
      .remove =
          [&cx, object, key, loc] {
            emit_evaluate(cx, overloaded(cx, "operator delattr", {object, key}, loc));
          }};
}

void unpack(Context& cx, const syntax::Exprs& targets, Expr* value, Loc loc) {
  const auto star = std::find_if(targets.begin(), targets.end(),
                                 [](const syntax::Expr* each) { return each->is<syntax::Starred>(); });
  Exprs items;
  const TypeRef type = value->type;
  if (is_error(value)) {
    items.assign(targets.size(), value);
  } else if (star == targets.end() && (type->is_tuple() || (type->is(Kind::Array) && type->length >= 0))) {
    const auto count = type->is_tuple() ? static_cast<int64_t>(type->members.size()) : type->length;
    if (count != static_cast<int64_t>(targets.size())) {
      cx.error(Diag::Assignment, loc, "'{}' has {} items, but there are {} targets", type->name, count, targets.size());
      return;
    }
    value = once(cx, value);
    for (int64_t index = 0; index < count; ++index)
      items.push_back(once(cx, load_item(cx, value, integer_literal(cx, index, loc), loc)));
  } else {
    require_gil(cx, loc, "unpacking a Python object");
    Stmt* unpacking = emit(cx, StmtKind::Unpack, loc, to_object(cx, value));
    unpacking->number = cx.next_number;
    unpacking->count = static_cast<uint32_t>(targets.size());
    unpacking->star = star == targets.end() ? -1 : static_cast<int>(star - targets.begin());
    for (const syntax::Expr* each : targets) {
      items.push_back(
          temporary(cx, each->is<syntax::Starred>() ? cx.types.list : cx.types.object, cx.next_number++, loc));
    }
  }
  // No C variable is assigned unless every item converts.
  for (size_t index = 0; index < targets.size(); ++index) {
    const TypeRef declared = targets[index]->is<syntax::Name>() ? resolve_target(cx, *targets[index]).type : nullptr;
    if (declared != nullptr && (declared->is_numeric() || declared->is_object()))
      items[index] = once(cx, coerce(cx, items[index], declared));
  }
  for (size_t index = 0; index < targets.size(); ++index) {
    const auto* starred = targets[index]->as<syntax::Starred>();
    assign(cx, starred != nullptr ? *starred->value : *targets[index], items[index]);
  }
}

// `a, b = view.shape[:2]` builds no list. Evaluates the items, if `source` is such a slice of a C array or pointer with
// one item for each target.
Exprs c_slice_items(Context& cx, const syntax::Expr& source, const syntax::Exprs& targets) {
  const auto* subscript = source.as<syntax::Subscript>();
  const auto* slice = subscript != nullptr ? subscript->index->as<syntax::Slice>() : nullptr;
  if (slice == nullptr || slice->step != nullptr || slice->upper == nullptr || has_starred(targets)) return {};
  const syntax::Expr* root = subscript->value;
  while (root->is<syntax::Attribute>()) root = root->get<syntax::Attribute>().value;
  const auto bound = [&cx](const syntax::Expr* expr) -> std::optional<int64_t> {
    if (expr == nullptr) return 0;
    return expr->is<syntax::IntLiteral>() ? constant_integer(cx, resolve(cx, *expr)) : std::nullopt;
  };
  const auto start = bound(slice->lower);
  const auto stop = bound(slice->upper);
  if (!root->is<syntax::Name>() || !start || !stop || *stop - *start != std::ssize(targets)) return {};
  Expr* sequence = nullptr;
  {
    const Enter quietly(cx);
    ++cx.muted;
    sequence = resolve(cx, *subscript->value);
  }
  const TypeRef type = sequence->type;
  if ((!type->is(Kind::Pointer) && !type->is(Kind::Array)) || type->is_c_string()) return {};
  sequence = once(cx, decay(cx, sequence));
  Exprs items;
  for (int64_t index = *start; index < *stop; ++index)
    items.push_back(once(cx, load_item(cx, sequence, integer_literal(cx, index, source.loc), source.loc)));
  return items;
}

// `a, b = x, y` builds no tuple: evaluates each value, and collects the stores that must follow.
void pair_up(Context& cx, const syntax::Expr& target, const syntax::Expr& source,
             std::vector<std::function<void()>>& stores) {
  const syntax::Exprs* targets = display_elements(target);
  const syntax::Exprs* sources = display_elements(source);
  if (targets != nullptr && sources != nullptr && targets->size() == sources->size() && !has_starred(*targets) &&
      !has_starred(*sources)) {
    for (size_t index = 0; index < targets->size(); ++index)
      pair_up(cx, *(*targets)[index], *(*sources)[index], stores);
  } else if (const Exprs items = targets != nullptr ? c_slice_items(cx, source, *targets) : Exprs{}; !items.empty()) {
    for (size_t index = 0; index < items.size(); ++index)
      stores.emplace_back([&cx, each = (*targets)[index], item = items[index]] { assign(cx, *each, item); });
  } else if (targets != nullptr) {
    stores.emplace_back([&cx, &target, value = once(cx, resolve(cx, source))] { assign(cx, target, value); });
  } else {
    Target resolved = resolve_target(cx, target);
    Expr* value = resolve(cx, source, resolved.type);
    // A number converts at once, so that its C version is the one evaluated.
    if (resolved.type != nullptr && resolved.type->is_numeric()) value = coerce(cx, value, resolved.type);
    if (resolved.type != nullptr && resolved.type->is(Kind::Array) && types::same(value->type, resolved.type)) {
      // `once` would keep only its address, and an earlier store may overwrite it.
      Expr* copy = variable(cx, hidden_local(cx, value->type->unqualified, "copy", source.loc), source.loc);
      emit_assign(cx, copy, value);
      value = copy;
    }
    stores.emplace_back([store = std::move(resolved.store), value = once(cx, value)] { store(value); });
  }
}

// Of `cython.declare(type, value)` that is the value, and null if it has none.
const syntax::Expr* assigned_value(Context& cx, const syntax::Expr& source) {
  const syntax::Call* declaration = as_declare_call(cx, source);
  if (declaration == nullptr) return &source;
  return declaration->arguments.size() < 2 ? nullptr : declaration->arguments[1];
}

void assign_from_source(Context& cx, const syntax::Expr& target, const syntax::Expr& source) {
  if (display_elements(target) == nullptr) {
    const Target resolved = resolve_target(cx, target);
    resolved.store(resolve(cx, source, resolved.type));
    return;
  }
  std::vector<std::function<void()>> stores;
  pair_up(cx, target, source, stores);
  for (const auto& store : stores) store();
}

}  // namespace

Target place_target(Context& cx, Expr* place, bool reused) {
  if (reused && is_place(place)) place = stabilised(cx, place);
  return {.type = is_error(place) ? nullptr : place->type,
          .load = [place] { return place; },
          .store = [&cx, place](Expr* value) { store_in_place(cx, place, value); },
          .remove =
              [&cx, place] {
                if (place->type->is_managed() && is_place(place)) {
                  store_in_place(cx, place, none(cx, place->loc));
                } else if (!is_error(place)) {
                  cx.error(Diag::Assignment, place->loc, "cannot delete a value of the C type '{}'", place->type->name);
                }
              }};
}

Target name_target(Context& cx, const std::string& name, Loc loc) {
  Entity* entity = nullptr;
  Expr* place = name_place(cx, name, entity, loc);
  Target target = place_target(cx, place, false);
  target.load = [&cx, name, loc] { return load_name(cx, name, loc); };
  if (entity == nullptr && !is_error(place)) {
    target.type = nullptr;
    target.store = [&cx, place](Expr* value) {
      if (require_gil(cx, place->loc, "assigning a Python global"))
        emit_assign(cx, place, coerce(cx, value, cx.types.object));
    };
  } else if (entity != nullptr && entity->variable->is_inferred) {
    target.type = nullptr;
    if (entity->is_inferring) target.store = [&cx, entity](Expr* value) { widen(cx, *entity, value); };
  }
  if (entity == nullptr || entity->variable->is_inferred ||
      (entity->variable->is_checked && entity->variable->owner != nullptr)) {
    target.remove = [&cx, place] { delete_place(cx, place, false); };
  }
  return target;
}

Target resolve_target(Context& cx, const syntax::Expr& target, bool reused) {
  if (const auto* name = target.as<syntax::Name>()) {
    const auto own = cx.state->target_scopes.find(name);
    const Enter where(cx, own != cx.state->target_scopes.end() ? own->second : cx.scope);
    return name_target(cx, mangle(cx, name->id), target.loc);
  }
  if (const auto* attribute = target.as<syntax::Attribute>()) return attribute_target(cx, *attribute, reused);
  if (const auto* subscript = target.as<syntax::Subscript>()) return subscript_target(cx, *subscript, reused);
  if (const syntax::Exprs* elements = display_elements(target)) {
    Target several = place_target(cx, cx.failed(target.loc), false);
    several.store = [&cx, elements, loc = target.loc](Expr* value) { unpack(cx, *elements, value, loc); };
    return several;
  }
  return place_target(cx, resolve(cx, target), reused);
}

void assign(Context& cx, const syntax::Expr& target, Expr* value) { resolve_target(cx, target).store(value); }

void assign_name(Context& cx, const std::string& name, Expr* value, Loc loc) {
  name_target(cx, name, loc).store(value);
}

void unbind_quietly(Context& cx, const syntax::Expr& target) {
  const auto* name = target.as<syntax::Name>();
  if (name == nullptr) return;
  Entity* entity = nullptr;
  Expr* place = name_place(cx, mangle(cx, name->id), entity, target.loc);
  if (entity == nullptr || (entity->variable->owner != nullptr && entity->variable->is_checked))
    delete_place(cx, place, true);
}

void resolve_assignment(Context& cx, const syntax::Assign& assignment) {
  if (is_type_definition(cx, assignment)) return;
  const syntax::Expr* source = assigned_value(cx, *assignment.value);
  if (source == nullptr) return;
  if (assignment.targets.size() == 1) {
    assign_from_source(cx, *assignment.targets[0], *source);
    return;
  }
  std::vector<Target> targets;
  for (const syntax::Expr* each : assignment.targets) targets.push_back(resolve_target(cx, *each));
  const TypeRef type = targets[0].type;
  const bool is_one_type = type != nullptr && std::all_of(targets.begin(), targets.end(),
                                                          [type](const Target& each) { return each.type == type; });
  Expr* value = once(cx, is_one_type && !type->is_view() ? resolve_as(cx, *source, type) : resolve(cx, *source));
  for (const Target& target : targets) target.store(value);
}

void resolve_augmented(Context& cx, const syntax::AugAssign& assignment) {
  if (kernels::update_array(cx, assignment)) return;
  const Target target = resolve_target(cx, *assignment.target, true);
  Expr* current = target.load();
  Expr* operand = resolve(cx, *assignment.value);
  if (assignment.op == syntax::BinaryOperator::Add && emit_string_append(cx, target, current, operand, assignment.loc))
    return;
  if (update_by_operator(cx, spelling(assignment.op), current, operand)) return;
  target.store(apply_binary(cx, assignment.op, current, operand, assignment.loc, true));
}

void resolve_annotated(Context& cx, const syntax::AnnAssign& assignment) {
  if (const syntax::Expr* source = assignment.value != nullptr ? assigned_value(cx, *assignment.value) : nullptr)
    assign_from_source(cx, *assignment.target, *source);
  const auto* name = assignment.target->as<syntax::Name>();
  const bool is_recorded = cx.scope->form == Scope::Form::Class ||
                           (cx.scope->form == Scope::Form::Module && !cx.scope->annotations_declare_types);
  if (name == nullptr || name->parenthesized || !is_recorded || cx.scope->extension != nullptr) return;
  const Loc loc = assignment.loc;
  Expr* value = once(cx, annotation_value(cx, *assignment.annotation));
  emit_evaluate(
      cx, overloaded(cx, "operator setitem",
                     {load_name(cx, "__annotations__", loc), str_constant(cx, mangle(cx, name->id), loc), value}, loc));
}

void resolve_delete(Context& cx, const syntax::Expr& target) {
  if (const syntax::Exprs* elements = display_elements(target)) {
    for (const syntax::Expr* each : *elements) resolve_delete(cx, *each);
  } else if (const Target resolved = resolve_target(cx, target); !delete_cpp_object(cx, resolved)) {
    resolved.remove();
  }
}

}  // namespace pyxc::sema
