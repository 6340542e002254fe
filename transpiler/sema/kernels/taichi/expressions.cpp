// The expressions in which Taichi differs from other kernels.
#include <algorithm>
#include <array>
#include <utility>

#include "sema/kernels/kernel_misspellings.h"
#include "sema/kernels/taichi/dialect.h"
#include "sema/python_names.h"

namespace pyxc::sema::kernels::taichi {
namespace {

constexpr int64_t kMostUnrolledTurns = 4096;

Expr* builtin_value(Context& cx, const std::string& name, Loc loc) {
  if (name == "float") return type_value(cx, default_float(cx), loc);
  if (name == "int" || name == "bool") return type_value(cx, name == "int" ? cx.types.int_ : cx.types.bool8, loc);
  const std::string own = "taichi.builtins." + name;
  return library_value(cx, is_library_name(cx, own) ? own : "builtins." + name, loc);
}

Expr* usable(Context& cx, Expr* value, const std::string& name, Loc loc) {
  const Structure* known = structure_of(cx, value->type);
  if (known != nullptr && known->family == "unusable")
    reject_unsupported(loc, fmt::format("a Taichi kernel cannot use '{}', which is a {}", name, known->text));
  if (known != nullptr && known->family == "name") return narrowed(cx, library_value(cx, known->text, loc));
  value = copy_of(cx, value);
  value->loc = loc;
  return value;
}

Place locate_name(Context& cx, Frame& frame, const std::string& name, Loc loc) {
  if (frame.is_library) {
    Expr* value = read_name(cx, frame, name, loc);
    const Structure* dotted = structure_of(cx, value->type, "name");
    return {.value = dotted != nullptr && dotted->text == "builtins." + name ? builtin_value(cx, name, loc) : value};
  }
  for (Frame* each = &frame; each != nullptr; each = each->parent) {
    if (each->state.names.contains(name)) return {.value = read_name(cx, *each, name, loc)};
    const auto found = each->pinned.find(name);
    if (found == each->pinned.end()) continue;
    if (found->second.variable != nullptr) return {.variable = found->second.variable};
    if (const Structure* reference = structure_of(cx, found->second.type, "reference"))
      return kernel_state(cx).references.at(static_cast<size_t>(reference->integer));
    return {.value = usable(cx, found->second.known, name, loc)};
  }
  const KernelState& kernel = kernel_state(cx);
  const std::string& module = frame.source->module;
  const auto found = kernel.globals.find((module == kernel.module ? "" : module) + "." + name);
  if (found != kernel.globals.end()) return {.value = usable(cx, found->second, name, loc)};
  if (!is_predefined_in_python(name))
    reject(loc, fmt::format("the name '{}' is not defined here{}", name, spelling_in_kernel(cx, frame, name).aside()));
  return {.value = builtin_value(cx, name, loc)};
}

Expr* attribute_value(Context& cx, Expr* owner, const std::string& name, Loc loc) {
  Expr* value = part_of(cx, owner, text_value(cx, name, loc), loc);
  if (structure_of(cx, owner->type, "name") != nullptr) return narrowed(cx, value);
  if (structure_of(cx, value->type, "unbound") == nullptr) return usable(cx, value, name, loc);
  return structure_value(cx, {.family = "bound"}, {member_of(cx, value, 0), owner}, loc);
}

Expr* evaluate_atomic(Context& cx, Frame& frame, std::string name, const syntax::Call& source, bool is_unused,
                      Loc loc) {
  if (source.arguments.size() != 2) reject(loc, fmt::format("ti.atomic_{} takes two arguments", name));
  if (name == "and" || name == "or") name += '_';
  const Place place = locate(cx, frame, *source.arguments[0]);
  return update_place(cx, place, name, evaluate(cx, frame, *source.arguments[1]), is_unused, loc);
}

// The methods of a dataclass are globals of the kernel, each as "<Class>.name".
Expr* method_of_record(Context& cx, Expr* owner, const std::string& name, Loc loc) {
  const Structure* record = structure_of(cx, owner->type, "record");
  const auto& globals = kernel_state(cx).globals;
  const auto found = record != nullptr ? globals.find(fmt::format("<{}>.{}", record->text, name)) : globals.end();
  return found == globals.end() ? nullptr : structure_value(cx, {.family = "bound"}, {found->second, owner}, loc);
}

// For a method, this adds where its receiver is.
Expr* evaluate_callee(Context& cx, Frame& frame, const syntax::Expr& source, std::vector<Place>& places) {
  const auto* attribute = source.as<syntax::Attribute>();
  if (attribute == nullptr || frame.is_library) return evaluate(cx, frame, source);
  const Place place = locate(cx, frame, *attribute->value);
  Expr* owner = read_place(cx, place, source.loc);
  if (text_of(cx, owner) != nullptr && attribute->attribute.text == "format")
    return structure_value(cx, {.family = "method", .text = "taichi.format"}, {owner}, source.loc);
  Expr* method = method_of_record(cx, owner, attribute->attribute.text, source.loc);
  Expr* callee = method != nullptr ? method : attribute_value(cx, owner, attribute->attribute.text, source.loc);
  if (structure_of(cx, callee->type, "bound") != nullptr) places.push_back(method != nullptr ? place : Place{});
  return callee;
}

// A function of Taichi's that pyxc lacks must not be called on Python objects.
Expr* call_named(Context& cx, Expr* callee, const std::string& name, const Call& call) {
  if (name.starts_with("intrinsics.") || name.starts_with("runtime.")) return call_value(cx, callee, call);
  if (find_function(cx, name) == nullptr) reject_unsupported(call.loc, name + " is not supported in a Taichi kernel");
  Expr* result = try_library(cx, name, call);
  if (result == nullptr)
    reject(call.loc, fmt::format("cannot call {}({})", name, describe_types(cx, types_of(call.arguments))));
  const bool is_wide = std::ranges::any_of(
      call.arguments, [](const Expr* each) { return each->type->is_real() && each->type->bits == 64; });
  return is_wide || name.starts_with("taichi.") ? result : narrowed(cx, result);
}

Expr* evaluate_application(Context& cx, Frame& frame, const syntax::Expr& expr, Loc loc) {
  constexpr std::string_view kAtomic = "taichi.atomic_";
  const auto& source = expr.get<syntax::Call>();
  const bool is_unused = kernel_state(cx).discarded == &expr;
  std::vector<Place> places;
  Expr* callee = evaluate_callee(cx, frame, *source.function, places);
  const Structure* known = structure_of(cx, callee->type);
  const std::string family = family_of(cx, callee->type);
  if (family == "name" && known->text.starts_with(kAtomic))
    return evaluate_atomic(cx, frame, known->text.substr(kAtomic.size()), source, is_unused, loc);
  // `ti.f64(0.1)` keeps all its digits.
  if (family == "dtype" && source.arguments.size() == 1 && source.arguments[0]->is<syntax::FloatLiteral>()) {
    const double number = source.arguments[0]->get<syntax::FloatLiteral>().value;
    return as_type(cx, real(cx, cx.types.double_, number, loc), known->argument);
  }
  const bool is_inlined = family == "bound" || is_function(cx, callee->type);
  const auto is_spread = [](const syntax::Expr* each) { return each->is<syntax::Starred>(); };
  Call call{.loc = loc};
  if (is_inlined && std::ranges::none_of(source.arguments, is_spread)) {
    if (family == "bound" && places.empty()) places.emplace_back();
    for (const syntax::Expr* each : source.arguments)
      call.arguments.push_back(read_place(cx, places.emplace_back(locate(cx, frame, *each)), each->loc));
  } else {
    call.arguments = evaluate_all(cx, frame, source.arguments);
  }
  for (const syntax::Keyword& keyword : source.keywords) {
    if (keyword.name.empty()) reject_unsupported(loc, "a kernel cannot pass '**' arguments");
    call.keywords.emplace_back(keyword.name.text, evaluate(cx, frame, *keyword.value));
  }
  if (is_inlined) return call_inlined(cx, frame, callee, call, std::move(places));
  if (family == "dtype" || family == "type") return construct_value(cx, known->argument, call);
  return family == "name" ? call_named(cx, callee, known->text, call) : call_value(cx, callee, call);
}

// Null for `is` and `in`.
Expr* evaluate_comparison(Context& cx, Frame& frame, const syntax::Compare& chain, Loc loc) {
  static constexpr std::array kNames{"eq", "ne", "lt", "le", "gt", "ge"};
  if (std::ranges::any_of(chain.ops, [](auto op) { return static_cast<size_t>(op) >= kNames.size(); })) return nullptr;
  Expr* left = evaluate(cx, frame, *chain.left);
  Expr* all = nullptr;
  for (size_t index = 0; index < chain.ops.size(); ++index) {
    Expr* right = evaluate(cx, frame, *chain.comparators[index]);
    Expr* holds = operate(cx, kNames.at(static_cast<size_t>(chain.ops[index])), std::exchange(left, right), right, loc);
    all = all == nullptr ? holds : operate(cx, "and_", all, holds, loc);
  }
  return all;
}

// Both sides take the type that they have in common.
Expr* choose_between(Context& cx, Frame& frame, Expr* test, const Evaluation& if_true, const Evaluation& if_false) {
  if (test->kind == ExprKind::Integer) return test->integer != 0 ? if_true() : if_false();
  Expr* first = nullptr;
  Expr* second = nullptr;
  Body then = collect(cx, [&] { in_scope(cx, frame, true, [&] { first = if_true(); }); });
  Body otherwise = collect(cx, [&] { in_scope(cx, frame, true, [&] { second = if_false(); }); });
  const TypeRef common = common_type(cx, first->type, second->type);
  const TypeRef type = common != nullptr ? common : first->type->unqualified;
  const auto side = [&](const Body& body, Expr* value) {
    return block(cx, [&] {
      cx.body->insert(cx.body->end(), body.begin(), body.end());
      return as_type(cx, value, type);
    });
  };
  Expr* chosen = side(then, first);
  return stable(cx, conditional(cx, test, chosen, side(otherwise, second), test->loc));
}

// `and` and `or` give a truth value, and on matrices one for each entry.
Expr* evaluate_connective(Context& cx, Frame& frame, const syntax::BoolOp& logic, size_t index, Loc loc) {
  Expr* first = map_entries(cx, {evaluate(cx, frame, *logic.values[index])}, loc,
                            [&](const Exprs& only) { return stable(cx, truth(cx, only[0])); });
  if (index + 1 == logic.values.size()) return first;
  const Evaluation rest = [&] { return evaluate_connective(cx, frame, logic, index + 1, loc); };
  if (matrix_of(cx, first->type) != nullptr) return operate(cx, logic.is_and ? "and_" : "or_", first, rest(), loc);
  const Evaluation decided = [&] { return bool_value(cx, !logic.is_and, loc); };
  return choose_between(cx, frame, first, logic.is_and ? rest : decided, logic.is_and ? decided : rest);
}

void unroll_clauses(Context& cx, Frame& frame, const syntax::Comprehension& node, size_t index, Exprs& items) {
  if (index == node.clauses.size()) return items.push_back(evaluate(cx, frame, *node.element));
  const syntax::Comprehension::Clause& clause = node.clauses[index];
  for (Expr* item : static_items(cx, evaluate(cx, frame, *clause.iterable), frame.site)) {
    bind_constant(cx, frame, *clause.target, item);
    const bool is_kept = std::ranges::all_of(clause.conditions, [&](const syntax::Expr* each) {
      const Expr* test = evaluate_test(cx, frame, *each);
      if (test->kind != ExprKind::Integer) reject(frame.site, "the condition of a comprehension must be constant");
      return test->integer != 0;
    });
    if (is_kept) unroll_clauses(cx, frame, node, index + 1, items);
  }
}

Expr* evaluate_unrolled(Context& cx, Frame& frame, const syntax::Comprehension& node, Loc loc) {
  static const NameFacts kNone;
  if (node.value != nullptr) reject_unsupported(loc, "a Taichi kernel cannot make a dict");
  const ActiveFrame inner(cx, {.source = frame.source,
                               .facts = &kNone,
                               .parent = &frame,
                               .settings = frame.settings,
                               .is_library = frame.is_library,
                               .site = loc,
                               .called_name = frame.called_name});
  Exprs items;
  unroll_clauses(cx, *inner, node, 0, items);
  return tuple_value(cx, items, loc);
}

// Whether it is `v.a[i]` or the like, of which only the part need be read.
bool starts_at_variable(const Frame& frame, const syntax::Expr& expr) {
  if (const auto* attribute = expr.as<syntax::Attribute>()) return starts_at_variable(frame, *attribute->value);
  if (const auto* subscript = expr.as<syntax::Subscript>()) return starts_at_variable(frame, *subscript->value);
  const auto found = expr.is<syntax::Name>() ? frame.pinned.find(expr.get<syntax::Name>().id) : frame.pinned.end();
  return !frame.is_library && found != frame.pinned.end() && found->second.variable != nullptr;
}

Exprs constant_range(Context& cx, const Exprs& bounds, Loc loc) {
  if (!std::ranges::all_of(bounds, [](const Expr* each) { return each->kind == ExprKind::Integer; }))
    reject(loc, "the bounds of a loop that is unrolled must be constant");
  const int64_t step = bounds.size() > 2 ? bounds[2]->integer : 1;
  Exprs items;
  for (int64_t at = bounds[0]->integer; step > 0 ? at < bounds[1]->integer : at > bounds[1]->integer; at += step) {
    if (std::ssize(items) == kMostUnrolledTurns) reject_unsupported(loc, "this loop is too long to unroll");
    items.push_back(small_integer(cx, at, loc));
  }
  return items;
}

}  // namespace

Exprs static_items(Context& cx, Expr* iterable, Loc loc) {
  const std::string family = family_of(cx, iterable->type);
  if (family == "tuple") return members_of(cx, iterable);
  if (family == "matrix") return members_of(cx, as_tuples(cx, iterable));
  if (family == "range") return constant_range(cx, members_of(cx, iterable), loc);
  if (family != "index_space") reject(loc, fmt::format("cannot unroll a loop over {}", describe(cx, iterable->type)));
  const Exprs bounds = members_of(cx, iterable);
  std::vector<Exprs> points(1);
  for (size_t axis = 0; axis < bounds.size(); axis += 2) {
    const Exprs indices = constant_range(cx, {bounds[axis], bounds[axis + 1]}, loc);
    if (std::ssize(points) * std::ssize(indices) > kMostUnrolledTurns)
      reject_unsupported(loc, "this loop is too long to unroll");
    for (const Exprs& point : std::exchange(points, {})) {
      for (Expr* index : indices) points.emplace_back(point).push_back(index);
    }
  }
  const bool is_grouped = structure_of(cx, iterable->type)->integer != 0;
  Exprs items;
  for (const Exprs& point : points) items.push_back(loop_item(cx, point, is_grouped, loc));
  return items;
}

Place locate(Context& cx, Frame& frame, const syntax::Expr& expr) {
  const Loc loc = frame.at(expr.loc);
  if (const auto* name = expr.as<syntax::Name>()) return locate_name(cx, frame, name->id, loc);
  const auto* attribute = expr.as<syntax::Attribute>();
  const auto* subscript = expr.as<syntax::Subscript>();
  if (attribute == nullptr && subscript == nullptr) return {.value = evaluate(cx, frame, expr)};
  Place place = locate(cx, frame, attribute != nullptr ? *attribute->value : *subscript->value);
  if (attribute != nullptr && place.value != nullptr)
    return {.value = attribute_value(cx, place.value, attribute->attribute.text, loc)};
  Expr* key =
      attribute != nullptr ? text_value(cx, attribute->attribute.text, loc) : evaluate(cx, frame, *subscript->index);
  if (place.value != nullptr && is_field(cx, place.value->type)) return element_at(cx, place.value, key, loc);
  if (place.value != nullptr) return {.value = part_of(cx, place.value, key, loc)};
  place.keys.push_back(key);
  return place;
}

Expr* evaluate_specially(Context& cx, Frame& frame, const syntax::Expr& expr) {
  static constexpr std::array kUnaryNames{"pos", "neg", "invert", "not"};
  const Loc loc = frame.at(expr.loc);
  const auto value_of = [&](const syntax::Expr* part) { return evaluate(cx, frame, *part); };
  switch (expr.kind) {
    case syntax::ExprKind::Name: return read_place(cx, locate(cx, frame, expr), loc);
    case syntax::ExprKind::IntLiteral: {
      const auto& number = expr.get<syntax::IntLiteral>().value;
      return number && *number <= INT64_MAX ? small_integer(cx, static_cast<int64_t>(*number), loc) : nullptr;
    }
    case syntax::ExprKind::FloatLiteral:
      if (expr.get<syntax::FloatLiteral>().imaginary) reject(loc, "Taichi has no complex numbers");
      return narrowed(cx, real(cx, cx.types.double_, expr.get<syntax::FloatLiteral>().value, loc));
    case syntax::ExprKind::Attribute: {
      if (starts_at_variable(frame, expr)) return read_place(cx, locate(cx, frame, expr), loc);
      const auto& attribute = expr.get<syntax::Attribute>();
      return attribute_value(cx, value_of(attribute.value), attribute.attribute.text, loc);
    }
    case syntax::ExprKind::Subscript: {
      if (starts_at_variable(frame, expr)) return read_place(cx, locate(cx, frame, expr), loc);
      Expr* whole = value_of(expr.get<syntax::Subscript>().value);
      return part_of(cx, whole, value_of(expr.get<syntax::Subscript>().index), loc);
    }
    case syntax::ExprKind::Call: return evaluate_application(cx, frame, expr, loc);
    case syntax::ExprKind::BinOp: {
      const auto& operation = expr.get<syntax::BinOp>();
      Expr* left = value_of(operation.left);
      return operate(cx, operator_name(operation.op), left, value_of(operation.right), loc);
    }
    case syntax::ExprKind::UnaryOp: {
      const auto& unary = expr.get<syntax::UnaryOp>();
      return operate_on_one(cx, kUnaryNames.at(static_cast<size_t>(unary.op)), value_of(unary.operand), loc);
    }
    case syntax::ExprKind::BoolOp: return evaluate_connective(cx, frame, expr.get<syntax::BoolOp>(), 0, loc);
    case syntax::ExprKind::Compare: return evaluate_comparison(cx, frame, expr.get<syntax::Compare>(), loc);
    case syntax::ExprKind::IfExp: {
      const auto& choice = expr.get<syntax::IfExp>();
      return choose_between(
          cx, frame, condition_of(cx, frame, *choice.test), [&] { return value_of(choice.body); },
          [&] { return value_of(choice.orelse); });
    }
    case syntax::ExprKind::List:
      return tuple_value(cx, evaluate_all(cx, frame, expr.get<syntax::List>().elements), loc);
    case syntax::ExprKind::Comprehension: return evaluate_unrolled(cx, frame, expr.get<syntax::Comprehension>(), loc);
    case syntax::ExprKind::NamedExpr: {
      const auto& named = expr.get<syntax::NamedExpr>();
      store(cx, frame, *named.target, value_of(named.value));
      return value_of(named.target);
    }
    case syntax::ExprKind::JoinedStr: return evaluate_formatted(cx, frame, expr.get<syntax::JoinedStr>(), loc);
    case syntax::ExprKind::Set:
    case syntax::ExprKind::Dict: reject_unsupported(loc, "this expression is not supported in a Taichi kernel");
    default: return nullptr;
  }
}

Expr* condition_of(Context& cx, Frame& frame, const syntax::Expr& expr) {
  Expr* value = evaluate(cx, frame, expr);
  if (matrix_of(cx, value->type) != nullptr) reject(frame.at(expr.loc), "a matrix is no condition; use any() or all()");
  return stable(cx, truth(cx, value));
}

}  // namespace pyxc::sema::kernels::taichi
