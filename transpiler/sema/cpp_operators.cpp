// The operators of C++ classes, and loops over those that have `begin` and `end`.
#include <algorithm>

#include "sema/cpp_model.h"
#include "sema/parts.h"
#include "sema/stable_places.h"

namespace pyxc::sema {
namespace {

struct OperatorChoice {
  CppChoice choice;
  bool is_member = false;
};

void add_free_operators(const Scope* scope, const std::string& name, std::vector<Callable*>& candidates) {
  for (; scope != nullptr; scope = scope->parent) {
    const Entity* entity = scope->find(name);
    if (entity == nullptr || entity->form != Entity::Form::Callable) continue;
    candidates.push_back(entity->callable);
    candidates.insert(candidates.end(), entity->callable->overloads.begin(), entity->callable->overloads.end());
  }
}

// A class may also declare, with all its operands, an operator that is not a member.
OperatorChoice choose_operator(Context& cx, std::string_view op, const Exprs& operands) {
  const std::string name = fmt::format("operator{}", op);
  std::vector<Callable*> others;
  add_free_operators(cx.scope, name, others);
  for (const Expr* each : operands) {
    const CppClass* cls = cpp_class_of(cx, each->type);
    if (cls == nullptr) continue;
    add_free_operators(cls->outer, name, others);
    if (operands.size() < 2) continue;
    for (Callable* method : cpp_methods(cx, each->type, name)) others.push_back(method);
  }
  const CppChoice member = choose_overload(cx, cpp_methods(cx, operands[0]->type, name), operands[0],
                                           Exprs(operands.begin() + 1, operands.end()));
  const CppChoice other = choose_overload(cx, others, nullptr, operands);
  const bool is_member = member.callable != nullptr && (other.callable == nullptr || member.cost <= other.cost);
  return {is_member ? member : other, is_member};
}

// The text of each operand, converted for the chosen operator.
std::vector<std::string> operand_texts(CppCode& code, const OperatorChoice& found, const Exprs& operands) {
  const types::Signature& signature = *found.choice.signature;
  std::vector<std::string> texts;
  for (size_t index = 0; index < operands.size(); ++index) {
    const size_t position = found.is_member ? index - 1 : index;
    if (found.is_member && index == 0) {
      texts.push_back(code.object(operands[0], signature.is_const_method));
    } else {
      const TypeRef parameter = position < signature.parameters.size() ? signature.parameters[position].type : nullptr;
      texts.push_back(code.argument(operands[index], parameter));
    }
  }
  return texts;
}

Expr* apply_operator(Context& cx, std::string_view op, const OperatorChoice& found, const Exprs& operands, Loc loc,
                     TypeRef result = nullptr) {
  CppCode code{cx, loc};
  const std::vector<std::string> texts = operand_texts(code, found, operands);
  if (op == "[]") {
    Expr* element = code.finish(fmt::format("{}[{}]", texts[0], texts[1]), found.choice, result);
    const std::vector<types::Parameter>& parameters = found.choice.signature->parameters;
    if (parameters.size() == 1 && parameters[0].type->is_integral()) mark_as_positional(element);
    return element;
  }
  return code.finish(
      texts.size() == 1 ? fmt::format("({}{})", op, texts[0]) : fmt::format("({} {} {})", texts[0], op, texts[1]),
      found.choice, result);
}

// The same place, located now.
Expr* located_once(Context& cx, Expr* place) {
  if (place->kind == ExprKind::Variable) return place;
  Expr* pointer = place->kind == ExprKind::Deref ? place->operands[0] : address_of(cx, place, place->loc);
  return deref(cx, once(cx, pointer), place->loc);
}

Expr* call_without_arguments(Context& cx, Expr* object, const std::string& name) {
  return call_cpp_method(cx, object, name, nullptr, *cx.tree.make<syntax::Call>(object->loc));
}

// One of the standard library's, whose items all move when it grows.
bool is_contiguous_container(Context& cx, TypeRef type) {
  return std::ranges::all_of(std::array{"data", "reserve", "size", "operator[]"}, [&](const char* name) {
    const auto methods = cpp_methods(cx, type, name);
    return !methods.empty() && methods[0]->scope->module().is_stub;
  });
}

// As Python goes through a list, so that the body may add items.
void emit_items_by_position(Context& cx, Expr* container, const ItemBody& body) {
  const Loc loc = container->loc;
  const TypeRef size = cx.types.size;
  Expr* next = variable(cx, hidden_local(cx, size, "position", loc), loc);
  emit_assign(cx, next, integer(cx, size, 0, loc));
  Stmt* loop = emit(cx, StmtKind::Loop, loc);
  loop->number = cx.next_number++;
  loop->body = collect(cx, [&] {
    Expr* position = once(cx, next);
    Expr* count = cast(cx, call_without_arguments(cx, container, "size"), size);
    emit_if(cx, binary(cx, types::Binary::GreaterEqual, cx.types.bint, position, count, loc),
            [&] { emit_jump(cx, StmtKind::Break, loop->number, loc); });
    Expr* item = once(cx, cpp_operator(cx, "[]", {container, position}, loc));
    if (item->type->is_cpp_class()) item = expiring_object(cx, item->operands[0]);
    emit_assign(cx, next, binary(cx, types::Binary::Add, size, position, integer(cx, size, 1, loc), loc));
    body(item, loop->number);
  });
}

}  // namespace

Expr* cpp_operator(Context& cx, std::string_view op, const Exprs& operands, Loc loc) {
  const auto is_class = [](const Expr* each) { return each->type->is_cpp_class(); };
  const auto is_enumerator = [](const Expr* each) {
    return each->type->is(Kind::Enum) && each->type->enumeration->is_scoped;
  };
  const bool has_class = std::any_of(operands.begin(), operands.end(), is_class);
  if (!has_class && std::none_of(operands.begin(), operands.end(), is_enumerator)) return nullptr;
  if (any_error(operands)) return cx.failed(loc);
  const bool all_convert =
      std::all_of(operands.begin(), operands.end(), [](auto* each) { return has_python_form(each->type); });
  // Beside a Python object of any type, the C++ value becomes one too.
  const bool beside_object = std::any_of(operands.begin(), operands.end(), [](const Expr* each) {
    return each->type->is_object() && each->kind != ExprKind::Constant && !each->type->is_builtin("bytes");
  });
  const bool on_objects = has_class && all_convert && op != "[]";
  if (on_objects && beside_object) return nullptr;
  const OperatorChoice found = choose_operator(cx, op, operands);
  if (found.choice.callable != nullptr && !found.choice.is_ambiguous && !(on_objects && found.choice.cost >= 500)) {
    return apply_operator(cx, op, found, operands, loc);
  }
  if (on_objects || !has_class) return nullptr;
  return report_no_overload(cx, fmt::format("operator{}", op), {}, operands, found.choice, loc);
}

bool update_by_operator(Context& cx, std::string_view op, Expr* place, Expr* operand) {
  if (!place->type->is_cpp_class() || is_error(operand)) return false;
  const std::string assigning = fmt::format("{}=", op);
  const OperatorChoice found = choose_operator(cx, assigning, {place, operand});
  if (found.choice.callable == nullptr) return false;
  emit_evaluate(cx, apply_operator(cx, assigning, found, {place, operand}, place->loc, cx.types.void_));
  return true;
}

Expr* overridden_operator(Context& cx, std::string_view op, const syntax::Exprs& operands, Loc loc) {
  const auto is_simple = [](const syntax::Expr* each) {
    return !each->is<syntax::UnaryOp>() && !each->is<syntax::BoolOp>() && !each->is<syntax::Compare>();
  };
  if (!cx.module.uses_cpp || !std::all_of(operands.begin(), operands.end(), is_simple)) return nullptr;
  Exprs values;
  {
    const Enter quietly(cx);
    ++cx.muted;
    for (const syntax::Expr* each : operands) values.push_back(zero(cx, type_of(cx, *each), loc));
  }
  const bool has_class =
      std::any_of(values.begin(), values.end(), [](auto* each) { return each->type->is_cpp_class(); });
  if (!has_class || any_error(values) || choose_operator(cx, op, values).choice.callable == nullptr) return nullptr;
  for (size_t index = 0; index < operands.size(); ++index) values[index] = resolve(cx, *operands[index]);
  return cpp_operator(cx, op, values, loc);
}

Expr* cpp_step(Context& cx, Expr* object, bool increments, bool is_prefix, Loc loc) {
  const std::string op = increments ? "++" : "--";
  const Exprs operands = is_prefix ? Exprs{object} : Exprs{object, integer(cx, cx.types.int_, 0, loc)};
  const OperatorChoice found = choose_operator(cx, op, operands);
  if (found.choice.callable == nullptr) {
    return cx.fail(Diag::Operand, loc, "'{}' declares no 'operator{}({})'", object->type->name, op,
                   is_prefix ? "" : "int");
  }
  CppCode code{cx, loc};
  const std::string text = code.object(object);
  return code.finish(is_prefix ? op + text : text + op, found.choice);
}

Expr* cpp_item(Context& cx, Expr* container, Expr* index, Loc loc) {
  if (!container->type->is_cpp_class()) return nullptr;
  if (has_python_form(container->type) && cpp_methods(cx, container->type, "operator[]").empty()) return nullptr;
  return cpp_operator(cx, "[]", {container, index}, loc);
}

Target cpp_item_target(Context& cx, Expr* container, Expr* index, bool reused, Loc loc) {
  const OperatorChoice found = choose_operator(cx, "[]", {container, index});
  const TypeRef result = found.choice.callable != nullptr ? found.choice.signature->result : cx.types.error;
  if (!result->is(Kind::Reference) || !result->element->is(Kind::Bool) || is_error(index)) {
    return place_target(cx, cpp_operator(cx, "[]", {container, index}, loc), reused);
  }
  // A `vector<bool>` gives a proxy, which has no address.
  const Exprs operands = reused ? Exprs{located_once(cx, container), once(cx, index)} : Exprs{container, index};
  return {.type = result->element,
          .load = [&cx, operands, loc] { return cpp_operator(cx, "[]", operands, loc); },
          .store =
              [&cx, found, operands, type = result->element, loc](Expr* value) {
                CppCode code{cx, loc};
                const std::string source = code.argument(value, type);
                const std::vector<std::string> texts = operand_texts(code, found, operands);
                emit_evaluate(cx, code.finish(fmt::format("{}[{}] = {}", texts[0], texts[1], source), found.choice,
                                              cx.types.void_));
              },
          .remove = [&cx, loc] { cx.error(Diag::Assignment, loc, "cannot delete an item of a C++ container"); }};
}

Expr* cpp_condition(Context& cx, Expr* object) {
  const Loc loc = object->loc;
  if (!object->type->is_cpp_class()) return nullptr;
  CppCode code{cx, loc};
  const CppChoice choice = choose_overload(cx, cpp_methods(cx, object->type, "operator bool"), object, {});
  if (choice.callable != nullptr) return code.finish("static_cast<bool>" + code.object(object), choice, cx.types.bint);
  if (const OperatorChoice negation = choose_operator(cx, "!", {object}); negation.choice.callable != nullptr) {
    Expr* negated = apply_operator(cx, "!", negation, {object}, loc);
    if (!negated->type->is_cpp_class()) return logical_not(cx, to_condition(cx, negated));
  }
  if (!has_python_form(object->type)) {
    return cx.fail(Diag::Conversion, loc, "'{}' has no truth value, as it declares no 'operator bool'",
                   object->type->name);
  }
  if (cpp_methods(cx, object->type, "empty").empty()) return nullptr;
  return code.finish("!" + code.object(object) + ".empty()", cx.types.bint, false);
}

bool assign_by_operator(Context& cx, Expr* place, Expr* value) {
  if (!place->type->is_cpp_class() || is_error(value)) return false;
  if (value->type->is_object() && has_python_form(place->type)) return false;
  // To C++ a small literal is an `int`, which matters where the type is remembered, as by `std::any`.
  if (value->kind == ExprKind::Integer && value->exactness == Exactness::Weak && value->type->is(Kind::Integer))
    value = coerce(cx, value, cx.types.int_);
  const CppChoice choice = choose_overload(cx, cpp_methods(cx, place->type, "operator="), place, {value});
  if (choice.callable == nullptr) return false;
  CppCode code{cx, place->loc};
  const std::string source = code.arguments({value}, *choice.signature);
  emit_evaluate(cx, code.finish(code.object(place) + " = " + source, choice, cx.types.void_));
  return true;
}

bool emit_cpp_items(Context& cx, Expr* container, const ItemBody& body) {
  const Loc loc = container->loc;
  if (container->type->is(Kind::Pointer) && container->type->element->is_cpp_class())
    container = deref(cx, container, loc);
  if (cpp_methods(cx, container->type, "begin").empty() || cpp_methods(cx, container->type, "end").empty())
    return false;
  container = located_once(cx, container);
  if (is_contiguous_container(cx, container->type)) {
    emit_items_by_position(cx, container, body);
    return true;
  }
  Expr* position = call_without_arguments(cx, container, "begin");
  const bool is_pointer = position->type->is(Kind::Pointer);
  if (is_pointer) {
    Expr* cursor = variable(cx, hidden_local(cx, position->type, "position", loc), loc);
    emit_assign(cx, cursor, position);
    position = cursor;
  } else if (position->type->is_cpp_class()) {
    position = once(cx, position);
  } else if (!is_error(position)) {
    position =
        cx.fail(Diag::Operand, loc, "'begin()' must give an iterator or a pointer, not '{}'", position->type->name);
  }
  Stmt* loop = emit(cx, StmtKind::Loop, loc);
  loop->number = cx.next_number++;
  loop->body = collect(cx, [&] {
    if (is_error(position)) return body(position, loop->number);
    Expr* end = call_without_arguments(cx, container, "end");
    Expr* goes_on = to_condition(cx, apply_comparison(cx, syntax::CompareOperator::NotEq, position, end, loc, true));
    emit_if(cx, logical_not(cx, goes_on), [&] { emit_jump(cx, StmtKind::Break, loop->number, loc); });
    Expr* item = once(cx, is_pointer ? deref(cx, position, loc) : cpp_operator(cx, "*", {position}, loc));
    if (item->type->is_cpp_class()) item = expiring_object(cx, item->operands[0]);
    // Stepping before the body lets it erase the item that it was given.
    if (is_pointer) {
      emit_assign(cx, position,
                  apply_binary(cx, syntax::BinaryOperator::Add, position, integer_literal(cx, 1, loc), loc));
    } else if (const OperatorChoice step = choose_operator(cx, "++", {position}); step.choice.callable != nullptr) {
      emit_evaluate(cx, apply_operator(cx, "++", step, {position}, loc, cx.types.void_));
    } else {
      cx.error(Diag::Operand, loc, "'{}' declares no 'operator++()'", position->type->name);
    }
    body(item, loop->number);
  });
  return true;
}

}  // namespace pyxc::sema
