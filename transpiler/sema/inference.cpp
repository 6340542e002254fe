// Gives each untyped local the narrowest type that holds all that is stored in it.
//
// The body is resolved again and again; every store widens its target, and widening has a finite height. An
// inferred integer still stands for a Python int, so inference changes speed and never results.
#include <algorithm>

#include "sema/definitions.h"
#include "sema/inferred_origins.h"
#include "sema/numbers.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

// A bound that grows more often than this is being counted up, and is given up.
constexpr int kMostWidenings = 3;

// Each trial may settle only one link of a chain of copies that runs backwards, which would make the cost quadratic.
constexpr int kMostInferenceTrials = 24;

struct InferredOrigins {
  std::set<const Variable*> given_declared, given_python;
};

auto knowledge_of(const Entity& local) {
  return std::tuple(local.variable->type, local.exactness, local.magnitude_bits, local.non_negative, local.never_none,
                    local.stays_object);
}

// The value as the local would hold it.
Expr* as_held(Context& cx, const Entity& local, Expr* stored) {
  const bool declares = cx.directives.on("infer_types");
  const Callable* function = callable_of(cx, stored);
  Expr* value = copy_of(cx, decay(cx, declares ? prefer_c(stored) : stored));
  TypeRef type = value->type->is(Kind::Reference) ? value->type->element->unqualified : value->type->unqualified;
  if (type->is(Kind::Null)) return value;
  const bool is_number = type->is_numeric();
  if ((local.stays_object && ((is_number && !declares) || type->is_ndarray)) || type->is(Kind::Void) ||
      (function != nullptr && function->is_overridable)) {
    type = cx.types.object;
  }
  value->type = type;
  if (declares) {
    value->exactness = Exactness::Declared;
  } else if (is_number && !type->is(Kind::Enum) &&
             (value->exactness != Exactness::Declared || type->is(Kind::Integer))) {
    value->exactness = Exactness::Exact;
  }
  return value;
}

TypeRef joined_type(Context& cx, const Entity& local, const Expr* value) {
  Expr* held = variable(cx, local.variable, local.loc);
  held->exactness = local.exactness;
  held->magnitude_bits = local.magnitude_bits;
  held->non_negative = local.non_negative;
  // A plain enumerator is an int to Python.
  const auto python_kind = [&](TypeRef type) {
    return type->is(Kind::Enum) && !is_python_enumeration(cx, type) ? Kind::Integer : type->kind;
  };
  if (held->type->is_numeric() && value->type->is_numeric() && python_kind(held->type) != python_kind(value->type) &&
      !cx.directives.on("infer_types")) {
    return cx.types.object;
  }
  const Enter anywhere(cx);
  cx.has_gil = true;
  if (held->type->is_integral() && value->type->is_integral() && held->type->kind != value->type->kind) {
    Expr* number = copy_of(cx, value);
    (held->type->is(Kind::Enum) ? held : number)->type = cx.types.int_;
    return common_type(cx, held, number);
  }
  return common_type(cx, held, value);
}

void widen_bounds(Entity& local, const Expr* value, bool is_first) {
  if (!local.variable->type->is_integral() || !value->type->is_integral() || local.exactness == Exactness::Declared) {
    local.magnitude_bits = -1;
    local.non_negative = false;
    return;
  }
  const int bits = magnitude_bits(value);
  local.non_negative = (is_first || local.non_negative) && non_negative(value);
  if (is_first || (local.magnitude_bits >= 0 && bits > local.magnitude_bits)) {
    local.magnitude_bits = ++local.times_widened > kMostWidenings ? -1 : bits;
  }
}

// Makes objects of the locals that nothing has typed, those that hold None first. Returns whether there were any.
bool settle_unknown(Context& cx) {
  for (const bool only_objects : {true, false}) {
    bool found = false;
    for (Entity* local : cx.state->inferring) {
      if (!local->variable->type->is(Kind::Error) || (only_objects && !local->stays_object)) continue;
      local->variable->type = cx.types.object;
      found = true;
    }
    if (found) return true;
  }
  return false;
}

// Makes plain objects of all the locals that can be.
void give_up_inference(Context& cx) {
  for (Entity* local : cx.state->inferring) {
    TypeRef& type = local->variable->type;
    if (!type->is(Kind::Error) && !type->is_numeric() && !type->is_builtin()) continue;
    type = cx.types.object;
    local->stays_object = true;
    local->never_none = false;
  }
}

}  // namespace

bool holds_declared_integers(Context& cx, const Variable& local) {
  const InferredOrigins& origins = cx.part<InferredOrigins>();
  return origins.given_declared.contains(&local) && !origins.given_python.contains(&local);
}

void widen(Context& cx, Entity& local, Expr* stored) {
  if (is_error(stored)) return;
  InferredOrigins& origins = cx.part<InferredOrigins>();
  const bool is_copy = stored->kind == ExprKind::Variable && holds_declared_integers(cx, *stored->variable);
  if (stored->type->is_integral() && (stored->exactness == Exactness::Declared || is_copy)) {
    origins.given_declared.insert(local.variable);
  } else if (stored->kind != ExprKind::Integer) {
    origins.given_python.insert(local.variable);
  }
  const auto before = knowledge_of(local);
  TypeRef& type = local.variable->type;
  const bool is_first = type->is(Kind::Error);
  if (is_none(stored)) {
    local.stays_object = true;
    local.never_none = false;
    if (!is_first && (!type->is_managed() || type->is_ndarray)) type = cx.types.object;
  } else {
    const Expr* value = as_held(cx, local, stored);
    local.never_none = (is_first ? !local.stays_object : local.never_none) && value->never_none;
    type = is_first ? value->type : joined_type(cx, local, value);
    if (is_first ||
        (type->is(Kind::Float) ? value->exactness == Exactness::Declared : value->exactness == Exactness::Exact))
      local.exactness = value->exactness;
    widen_bounds(local, value, is_first);
  }
  // Another trial would find the same, as nothing has been resolved without this type, and it joins with itself.
  if (is_first && type->is_object() && !cx.state->has_read_untyped) return;
  cx.state->types_changed = cx.state->types_changed || before != knowledge_of(local);
}

void infer_locals(Context& cx, const std::function<void()>& trial) {
  FunctionState& state = *cx.state;
  {
    const Enter quietly(cx);
    ++cx.muted;
    state.is_trial = true;
    int trials = 0;
    do {
      if (++trials == kMostInferenceTrials) give_up_inference(cx);
      state.types_changed = state.has_read_untyped = false;
      collect(cx, trial);
    } while (state.types_changed || settle_unknown(cx));
    state.is_trial = false;
  }
  for (Entity* local : state.inferring) {
    Variable& settled = *local->variable;
    if (settled.type->is(Kind::Null)) settled.type = cx.types.void_pointer;
    local->is_inferring = false;
    settled.is_checked = settled.is_checked && (settled.type->is_managed() || settled.type->is_numeric());
  }
}

}  // namespace pyxc::sema
