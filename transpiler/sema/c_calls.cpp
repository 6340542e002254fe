// Calls of C functions: picks the instance or overload, matches arguments to parameters, and converts them.
#include <algorithm>
#include <numeric>

#include "base/spelling.h"
#include "sema/cpp.h"
#include "sema/extension.h"
#include "sema/macro_arguments.h"
#include "sema/modules.h"
#include "sema/numbers.h"
#include "sema/parts.h"
#include "sema/views.h"

namespace pyxc::sema {
namespace {

using types::Signature;

// The cost of a conversion that looks at a Python object, and so can fail at run time.
constexpr int kFromObject = 1000;

const Signature& signature_of(const Expr* callee) {
  return *(callee->type->is(Kind::Pointer) ? callee->type->element : callee->type)->signature;
}

// For each argument as written, the parameter that it goes to. Sets `problem` if they do not match.
std::vector<size_t> match_arguments(const Signature& signature, size_t implicit, const syntax::Call& call,
                                    std::string& problem) {
  const auto& parameters = signature.parameters;
  std::vector<size_t> positions(call.arguments.size());
  std::iota(positions.begin(), positions.end(), implicit);
  if (has_starred(call.arguments)) problem = "a C function cannot take '*' arguments";
  for (const syntax::Keyword& keyword : call.keywords) {
    const auto found = std::find_if(parameters.begin(), parameters.end(),
                                    [&](const types::Parameter& each) { return each.name == keyword.name.text; });
    const auto position = static_cast<size_t>(found - parameters.begin());
    if (keyword.name.empty()) {
      problem = "a C function cannot take '**' arguments";
    } else if (found == parameters.end()) {
      Spelling spelling(keyword.name.text);
      for (const types::Parameter& each : parameters) spelling.consider(each.name);
      problem = fmt::format("there is no parameter '{}'{}", keyword.name.text, spelling.aside());
    } else if (position < implicit + call.arguments.size()) {
      problem = fmt::format("the argument '{}' is given twice", keyword.name.text);
    }
    positions.push_back(position);
  }
  if (!problem.empty()) return positions;
  const size_t given = implicit + positions.size();
  const size_t required = parameters.size() - signature.optional_count;
  if (given < required || (given > parameters.size() && !signature.variadic)) {
    const size_t bound = (given < required ? required : parameters.size()) - implicit;
    const char* limit = signature.optional_count == 0 && !signature.variadic ? ""
                        : given < required                                   ? "at least "
                                                                             : "at most ";
    problem = fmt::format("it takes {}{} argument{}, not {}", limit, bound, bound == 1 ? "" : "s", positions.size());
  }
  for (size_t position = implicit; position < given && problem.empty(); ++position) {
    if (std::find(positions.begin(), positions.end(), position) == positions.end()) {
      problem = fmt::format("the argument '{}' is missing; only the last optional ones can be left out",
                            parameters[position].name);
    }
  }
  return positions;
}

Expr* variadic_argument(Context& cx, Expr* value) {
  value = prefer_c(value);
  if (value->type == cx.types.bytes || (value->kind == ExprKind::Constant && value->type == cx.types.str)) {
    return coerce(cx, value, cx.types.c_string);
  }
  if (value->type->is_managed()) {
    cx.error(Diag::Arguments, value->loc, "a Python object cannot be passed for '...'")
        .with_hint("cast it to the C type that is meant");
    return cx.failed(value->loc);
  }
  if (value->kind == ExprKind::Integer && value->exactness == Exactness::Weak) return coerce(cx, value, cx.types.int_);
  return decay(cx, value);
}

Expr* finish_call(Context& cx, Expr* callee, Exprs arguments, bool skip_dispatch, bool is_extern, Loc loc) {
  if (is_error(callee)) return callee;
  const Signature& signature = signature_of(callee);
  if (!signature.nogil && !signature.with_gil && !cx.has_gil) {
    cx.error(Diag::Gil, loc, "this function needs the GIL").with_hint("declare it 'nogil', or call it in 'with gil:'");
  }
  for (size_t index = 0; index < arguments.size(); ++index) {
    Expr*& each = arguments[index];
    // A reference must be bound to the variable itself.
    if (index < signature.parameters.size() - signature.optional_count &&
        signature.parameters[index].type->is(Kind::Reference))
      continue;
    each = index < signature.parameters.size() ? coerce(cx, each, signature.parameters[index].type)
                                               : variadic_argument(cx, each);
  }
  const size_t required = signature.parameters.size() - signature.optional_count;
  const auto call_with = [&](Expr* optional) {
    if (signature.optional_pointer != nullptr) arguments.resize(required);
    if (signature.has_dispatch_flag) arguments.push_back(integer(cx, cx.types.int_, skip_dispatch ? 1 : 0, loc));
    if (signature.optional_pointer != nullptr) arguments.push_back(optional);
    if (Expr* result = cpp_function_call(cx, callee, arguments, is_extern, loc)) return result;
    if (Expr* result = is_extern ? call_with_places(cx, callee, arguments, loc) : nullptr) return result;
    Expr* result = raw_call(cx, callee, arguments, loc);
    result->calls_extern = is_extern;
    return result;
  };
  if (signature.optional_pointer == nullptr) return call_with(nullptr);
  if (arguments.size() == required) return call_with(zero(cx, signature.optional_pointer, loc));
  return block(cx, [&] {
    callee = once(cx, callee);
    for (Expr*& each : arguments) each = once(cx, each);
    Exprs fields(arguments.begin() + static_cast<ptrdiff_t>(required), arguments.end());
    fields.insert(fields.begin(), integer(cx, cx.types.int_, static_cast<int64_t>(fields.size()), loc));
    const TypeRef record = signature.optional_pointer->element;
    Expr* storage = variable(cx, hidden_local(cx, record, "optional", loc), loc);
    emit_assign(cx, storage, make(cx, ExprKind::Aggregate, record, loc, fields));
    Expr* result = call_with(address_of(cx, storage, loc));
    if (result->type->is(Kind::Void)) {
      emit_evaluate(cx, result);
      result = nullptr;
    } else {
      result = once(cx, result);
    }
    // The record only borrows them.
    for (Expr* each : fields) {
      if (each->kind == ExprKind::Temporary && each->type->is_managed()) emit_evaluate(cx, each);
    }
    return result;
  });
}

int number_cost(const Expr* value, TypeRef type) {
  const TypeRef from = value->type;
  const int distance = std::abs(type->rank - from->rank) + (type->is_signed != from->is_signed ? 1 : 0);
  if (from->kind != type->kind) return 300 - type->rank;
  const bool widens = from->is_integral() ? always_fits(value, type) : type->rank >= from->rank;
  return (widens ? 2 : 100) + distance;
}

struct Selection {
  Callable* callable = nullptr;
  int cost = 0;
  bool is_ambiguous = false;
};

Selection select_candidate(const std::vector<Callable*>& candidates, size_t implicit, const syntax::Call& call,
                           const Exprs& arguments) {
  Selection best;
  for (Callable* candidate : candidates) {
    const Signature& signature = *candidate->type->signature;
    std::string problem;
    const std::vector<size_t> positions = match_arguments(signature, implicit, call, problem);
    bool fits = problem.empty();
    int total = 0;
    for (size_t index = 0; fits && index < arguments.size(); ++index) {
      if (positions[index] >= signature.parameters.size()) continue;
      const auto cost = conversion_cost(arguments[index], signature.parameters[positions[index]].type);
      fits = cost.has_value();
      total += cost.value_or(0);
    }
    if (!fits) continue;
    if (best.callable == nullptr || total < best.cost) {
      best = {candidate, total, false};
    } else if (total == best.cost) {
      best.is_ambiguous = true;
    }
  }
  return best;
}

Expr* no_candidate(Context& cx, const Callable& callable, const Exprs& arguments, bool is_ambiguous, Loc loc) {
  std::string names;
  for (const Expr* each : arguments) names += (names.empty() ? "" : ", ") + each->type->name;
  cx.error(Diag::Arguments, loc, "{} form of '{}' takes ({})", is_ambiguous ? "more than one" : "no", callable.name,
           names)
      .with_hint("give the arguments the C types that are meant");
  return cx.failed(loc);
}

}  // namespace

std::optional<int> conversion_cost(const Expr* value, TypeRef type) {
  if (type->is(Kind::Reference)) type = type->element;
  const TypeRef from = value->type;
  if (types::same(from, type)) return from->cname == type->cname ? 0 : 1;
  if (from->is_object() && value->c_version != nullptr && type->is_numeric())
    return conversion_cost(value->c_version, type);
  if (from->is_numeric() && type->is_numeric()) {
    const bool loses_part =
        (from->is(Kind::Complex) && !type->is(Kind::Complex)) || (from->is(Kind::Float) && type->is_integral());
    return loses_part ? std::nullopt : std::optional(number_cost(value, type));
  }
  if (type->is(Kind::Pointer) && !from->is_object()) {
    if (!pointer_converts(from, type)) return std::nullopt;
    if (from->element == nullptr) return 2;
    const int constness = from->element->is_const == type->element->is_const ? 0 : from->element->is_const ? 50 : 1;
    return (types::same(from->element, type->element) ? 1 : 10) + constness;
  }
  if (const int depth = types::derivation_depth(from, type); depth >= 0) return 2 + depth;
  if (from->is_view() && type->is_view()) return view_converts(from, type) ? std::optional(2) : std::nullopt;
  if (from->is_object() && type->is_object()) {
    if (from->cls->derives_from(type->cls)) return type->cls->form == types::Class::Form::Any ? 5 : 2;
    return type->cls->derives_from(from->cls) ? std::optional(kFromObject) : std::nullopt;
  }
  if (from->is_builtin("bytes") && type->is_c_string()) return 3;
  if (from->is_object()) return has_python_form(type) ? std::optional(kFromObject) : std::nullopt;
  if (type->is_object() && has_python_form(from))
    return type->cls->form == types::Class::Form::Any ? std::optional(500) : std::optional(600);
  return std::nullopt;
}

Callable* indexed_instance(Context& cx, Callable& generic, const syntax::Expr& index) {
  const auto* several = index.as<syntax::Tuple>();
  std::vector<TypeRef> wanted;
  for (const syntax::Expr* each : several != nullptr ? several->elements : syntax::Exprs{&index}) {
    wanted.push_back(as_type(cx, *each));
    if (wanted.back() == nullptr) return nullptr;
  }
  Callable* found = nullptr;
  for (Callable* instance : generic.instances) {
    const Substitutions& actual = instance->substitutions;
    const auto equal_by = [&](auto same_type) {
      return std::equal(wanted.begin(), wanted.end(), actual.begin(), actual.end(),
                        [&](TypeRef type, const auto& each) { return same_type(type, each.actual); });
    };
    if (equal_by(std::equal_to<>())) return instance;
    if (found == nullptr && equal_by(types::same)) found = instance;
  }
  return found;
}

Expr* call_callable(Context& cx, Callable& callable, const Exprs& arguments, Loc loc, bool skip_dispatch) {
  return finish_call(cx, function_value(cx, callable, loc), arguments, skip_dispatch,
                     callable.linkage == Callable::Linkage::Extern, loc);
}

Expr* call_c(Context& cx, const CallSite& site, const syntax::Call& call) {
  const Loc loc = call.loc;
  Callable* callable = site.callable;
  const size_t implicit = site.self != nullptr && !callable->is_static ? 1 : 0;
  const bool has_python_half =
      callable != nullptr && callable->is_overridable && callable->linkage != Callable::Linkage::Extern;
  if (has_python_half && has_starred(call.arguments)) return nullptr;
  syntax::Exprs written = call.arguments;
  for (const syntax::Keyword& keyword : call.keywords) written.push_back(keyword.value);

  Exprs arguments;
  if (callable != nullptr && (!callable->instances.empty() || !callable->overloads.empty())) {
    for (const syntax::Expr* each : written) arguments.push_back(resolve(cx, *each));
    if (any_error(arguments)) return cx.failed(loc);
    std::vector<Callable*> candidates = callable->instances.empty() ? std::vector{callable} : callable->instances;
    candidates.insert(candidates.end(), callable->overloads.begin(), callable->overloads.end());
    const Selection best = select_candidate(candidates, implicit, call, arguments);
    const bool needs_run_time = best.callable == nullptr || (best.is_ambiguous && best.cost >= kFromObject);
    if (needs_run_time)
      return has_python_half ? nullptr : no_candidate(cx, *callable, arguments, best.callable != nullptr, loc);
    callable = best.callable;
  }
  const Signature& signature = callable != nullptr ? *callable->type->signature : signature_of(site.pointer);
  std::string problem;
  const std::vector<size_t> positions = match_arguments(signature, implicit, call, problem);
  if (!problem.empty()) {
    if (has_python_half && !call.keywords.empty()) return nullptr;
    return cx.fail(Diag::Arguments, loc, "cannot call '{}': {}",
                   callable != nullptr ? callable->name : site.pointer->type->name, problem);
  }
  for (size_t index = arguments.size(); index < written.size(); ++index) {
    const bool is_declared = positions[index] < signature.parameters.size();
    arguments.push_back(
        resolve(cx, *written[index], is_declared ? signature.parameters[positions[index]].type : nullptr));
  }
  return block(cx, [&] {
    Exprs ordered(implicit + arguments.size());
    Expr* callee = site.pointer;
    Expr* self = site.self != nullptr ? once(cx, checked_not_none(cx, site.self, callable->name)) : nullptr;
    if (implicit == 1) ordered[0] = self;
    if (callable != nullptr) {
      callee = site.owner != nullptr ? c_method_value(cx, site.owner, self, *callable, loc)
                                     : function_value(cx, *callable, loc);
    }
    const bool is_in_order = std::is_sorted(positions.begin(), positions.end());
    for (size_t index = 0; index < arguments.size(); ++index) {
      const size_t position = positions[index];
      ordered[position] =
          is_in_order ? arguments[index] : once(cx, coerce(cx, arguments[index], signature.parameters[position].type));
    }
    const bool is_unbound_method = site.owner != nullptr && site.self == nullptr && !callable->is_static;
    if (is_unbound_method) ordered[0] = checked_not_none(cx, coerce(cx, ordered[0], site.owner), callable->name);
    const bool is_extern = callable == nullptr || callable->linkage == Callable::Linkage::Extern;
    return finish_call(cx, callee, ordered, is_unbound_method, is_extern && callable != nullptr, loc);
  });
}

}  // namespace pyxc::sema
