// Entering a kernel, and inlining a `ti.func`.
#include <algorithm>

#include "sema/kernels/taichi/dialect.h"

namespace pyxc::sema::kernels::taichi {
namespace {

// With every member in a temporary of its own, so that no loop takes a structure apart or counts references.
Expr* taken_apart(Context& cx, Expr* value) {
  if (value->kind == ExprKind::Integer) return narrowed(cx, value);
  const Structure* known = structure_of(cx, value->type);
  if (known == nullptr || known->members.empty()) return value;
  Exprs members = members_of(cx, value);
  for (Expr*& each : members) each = taken_apart(cx, each);
  Structure whole = *known;
  whole.members = types_of(members);
  return structure_value(cx, std::move(whole), std::move(members), value->loc);
}

// `ti.template()`, and the annotations of arrays.
bool is_by_reference(const syntax::Expr* annotation) {
  const auto* call = annotation != nullptr ? annotation->as<syntax::Call>() : nullptr;
  if (call == nullptr) return false;
  const auto* attribute = call->function->as<syntax::Attribute>();
  const auto* name = call->function->as<syntax::Name>();
  const std::string word = attribute != nullptr ? attribute->attribute.text : name != nullptr ? name->id : "";
  return word == "template" || word == "ndarray";
}

void bind_parameter(Context& cx, Frame& frame, const syntax::Parameter& parameter, Expr* value) {
  const std::string& name = parameter.name.text;
  if (frame.pinned.contains(name)) return;  // as a reference
  value = as_annotated(cx, frame, value, parameter.annotation);
  // An index that stays in sight may spare an atomic update.
  const bool is_fixed = value->type->is_real() && !frame.facts->assigned.contains(name);
  if (!is_fixed && !is_by_reference(parameter.annotation))
    return declare_variable(cx, frame, name, value, parameter.loc);
  frame.pinned[name] = {.type = value->type, .known = value};
}

}  // namespace

Expr* as_annotated(Context& cx, Frame& frame, Expr* value, const syntax::Expr* annotation) {
  if (annotation == nullptr || is_by_reference(annotation)) return value;
  // `Tuple[A, B]`
  if (const auto* generic = annotation->as<syntax::Subscript>()) {
    const auto* parts = generic->index->as<syntax::Tuple>();
    if (parts == nullptr || structure_of(cx, value->type, "tuple") == nullptr) return value;
    Exprs members = members_of(cx, value);
    for (size_t index = 0; index < std::min(members.size(), parts->elements.size()); ++index)
      members[index] = as_annotated(cx, frame, members[index], parts->elements[index]);
    return tuple_value(cx, members, value->loc);
  }
  const Structure* named = structure_of(cx, evaluate(cx, frame, *annotation)->type);
  const bool is_type = named != nullptr && (named->family == "dtype" || named->family == "type");
  return is_type ? as_type(cx, value, named->argument) : value;
}

Expr* call_state(Context& cx, CallState part) {
  return member_of(cx, kernel_state(cx).globals.at(kCallState), static_cast<size_t>(part));
}

void run_definition(Context& cx, Frame& frame, Expr* function, const Exprs& arguments) {
  const Source& source = *frame.source;
  const bool is_kernel = &source == structure_of(cx, current_instance(cx)->callee)->source;
  if (is_kernel) kernel_state(cx) = {.module = source.module};
  const auto received = [&](Expr* value) { return is_kernel ? taken_apart(cx, value) : value; };
  const std::vector<std::string>& names = structure_of(cx, function->type)->names;
  for (size_t index = 0; index < names.size(); ++index) {
    Expr* value = received(member_of(cx, function, index));
    if (names[index].find('.') != std::string::npos) {
      kernel_state(cx).globals[names[index]] = value;
    } else {
      frame.pinned[names[index]] = {.type = value->type, .known = value};
    }
  }
  const auto run = [&] {
    for (size_t index = 0; index < arguments.size(); ++index) {
      const syntax::Parameter& parameter = (*source.parameters)[index];
      Expr* given =
          arguments[index] != nullptr ? received(arguments[index]) : evaluate(cx, frame, *parameter.default_value);
      bind_parameter(cx, frame, parameter, given);
    }
    run_block(cx, frame, *source.body);
  };
  const Evaluation seed = [&] { return call_state(cx, CallState::Seed); };
  is_kernel ? with_random_state(cx, source.loc, seed, run) : run();
  if (frame.state.is_reachable)
    jump_to(cx, frame, frame.returns, StmtKind::Break, source.loc, none_value(cx, source.loc));
}

Expr* call_inlined(Context& cx, Frame& caller, Expr* function, Call call, std::vector<Place> places) {
  const size_t first = structure_of(cx, function->type, "bound") != nullptr ? 1 : 0;
  if (first == 1) {
    call.arguments.insert(call.arguments.begin(), member_of(cx, function, 1));
    function = member_of(cx, function, 0);
  }
  const Source& source = *structure_of(cx, function->type)->source;
  std::string problem;
  const std::optional<Exprs> values = bind_arguments(cx, source, call, problem);
  if (!values) reject(call.loc, fmt::format("{}() {}", source.qualified_name, problem));
  Frame callee = frame_for(cx, source, caller.settings, call.loc);
  for (size_t index = 0; index < std::min(places.size(), values->size()); ++index) {
    const syntax::Parameter& parameter = (*source.parameters)[index];
    const bool can_change = places[index].variable != nullptr || places[index].field != nullptr;
    if (!can_change || (index >= first && !is_by_reference(parameter.annotation))) continue;
    std::vector<Place>& references = kernel_state(cx).references;
    const TypeRef type = structure_type(cx, {.family = "reference", .integer = std::ssize(references)});
    callee.pinned[parameter.name.text] = {.type = type};
    references.push_back(std::move(places[index]));
  }
  try {
    return inline_call(cx, std::move(callee), function, *values);
  } catch (TypingError& error) {
    error.calls.emplace_back(call.loc, source.qualified_name);
    throw;
  }
}

}  // namespace pyxc::sema::kernels::taichi
