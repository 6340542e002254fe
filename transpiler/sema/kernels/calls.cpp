// Calls and attributes in kernels: which implementation or instance each one reaches.
#include <algorithm>

#include "sema/kernels/enum_members.h"
#include "sema/kernels/frames.h"
#include "sema/kernels/grids.h"
#include "sema/kernels/kernel_misspellings.h"
#include "sema/kernels/outer_loops.h"
#include "sema/kernels/times.h"

namespace pyxc::sema::kernels {
namespace {

bool any_argument(const Call& call, const std::function<bool(const Expr*)>& test) {
  return std::any_of(call.arguments.begin(), call.arguments.end(), test) ||
         std::any_of(call.keywords.begin(), call.keywords.end(), [&](const auto& each) { return test(each.second); });
}

// An inner function can be called only where the values that it sees are in sight.
bool holds_closure(Context& cx, TypeRef type) {
  const Structure* structure = structure_of(cx, type);
  return structure != nullptr &&
         (structure->closure != nullptr || std::any_of(structure->members.begin(), structure->members.end(),
                                                       [&](TypeRef each) { return holds_closure(cx, each); }));
}

Exprs bound_or_rejected(Context& cx, const Source& source, const Call& call) {
  std::string problem;
  std::optional<Exprs> values = bind_arguments(cx, source, call, problem);
  if (!values) reject(call.loc, fmt::format("{}() {}", source.qualified_name, problem));
  return std::move(*values);
}

void fill_defaults(Context& cx, const Source& source, Exprs& values, Loc loc) {
  for (size_t index = 0; index < values.size(); ++index) {
    if (values[index] != nullptr) continue;
    values[index] = evaluate_in_module(cx, source, *(*source.parameters)[index].default_value, loc);
  }
}

TypeRef constant_type(Context& cx, Expr* value) {
  const Structure* tuple = structure_of(cx, value->type, "tuple");
  if (tuple == nullptr || !is_constant_value(cx, value)) return literal_type(cx, value)->unqualified;
  Structure constant = *tuple;
  for (size_t index = 0; index < constant.members.size(); ++index) {
    constant.members[index] = constant_type(cx, member_of(cx, value, index));
  }
  return structure_type(cx, std::move(constant));
}

Expr* call_library_source(Context& cx, const Source& source, const std::string& name, Exprs values, Loc loc) {
  fill_defaults(cx, source, values, loc);
  Settings inherited = settings(cx);
  inherited.locals.clear();
  if (source.is_inlined || holds_closure(cx, tuple_type(cx, types_of(values)))) {
    Frame frame = frame_for(cx, source, inherited, loc);
    frame.called_name = name;
    return inline_call(cx, std::move(frame), nullptr, values);
  }
  std::vector<TypeRef> types = types_of(values);
  for (size_t index = 0; index < values.size(); ++index) {
    if (asks_for_constant((*source.parameters)[index].annotation)) types[index] = constant_type(cx, values[index]);
  }
  inherited.parallel = inherited.parallel && cx.state->parallel_depth == 0;
  const TypeRef function =
      structure_type(cx, {.family = "function", .text = name, .source = &source, .settings = inherited});
  return call_instance(cx, instantiate(cx, function, types, nullptr, loc), static_value(cx, function, loc), values,
                       loc);
}

bool meets_annotations(Context& cx, const Source& source, Exprs& values) {
  for (size_t index = 0; index < values.size(); ++index) {
    const syntax::Parameter& parameter = (*source.parameters)[index];
    if (values[index] == nullptr || parameter.annotation == nullptr) continue;
    const auto meet = [&](Expr* value) { return constrained(cx, source.module, *parameter.annotation, value); };
    if (parameter.kind == syntax::Parameter::Kind::VarPositional) {
      const Exprs items = members_of(cx, values[index]);
      if (!std::all_of(items.begin(), items.end(), meet)) return false;
    } else if (parameter.kind != syntax::Parameter::Kind::VarKeyword) {
      values[index] = meet(values[index]);
      if (values[index] == nullptr) return false;
    }
  }
  return true;
}

// Keeps what `make` emits only if it gives a value.
Expr* unless_declined(Context& cx, const Evaluation& make) {
  Expr* result = nullptr;
  Body body;
  try {
    const Enter enter(cx);
    body = collect(cx, [&] { result = make(); });
  } catch (const Decline&) {
    return nullptr;
  }
  if (result != nullptr) cx.body->insert(cx.body->end(), body.begin(), body.end());
  return result;
}

Expr* first_accepting(Context& cx, const Implementations& implementations, const std::string& name, const Call& call) {
  for (const Intrinsic& intrinsic : implementations.intrinsics) {
    if (Expr* result = intrinsic(cx, call)) return normalised(cx, result);
  }
  for (const Source* source : implementations.sources) {
    std::string problem;
    std::optional<Exprs> values = bind_arguments(cx, *source, call, problem);
    if (!values || !meets_annotations(cx, *source, *values)) continue;
    Expr* result = unless_declined(cx, [&] { return call_library_source(cx, *source, name, *values, call.loc); });
    if (result != nullptr) return normalised(cx, result);
  }
  return nullptr;
}

Expr* try_implementations(Context& cx, const Implementations* implementations, const std::string& name,
                          const Call& call) {
  if (any_argument(call, [&](const Expr* each) { return is_never(cx, each->type); })) return never_value(cx, call.loc);
  if (implementations == nullptr) return nullptr;
  if (const std::optional<Call> plain = with_members_as_numbers(cx, name, call))
    return unless_declined(cx, [&] { return try_implementations(cx, implementations, name, *plain); });
  if (Expr* result = first_accepting(cx, *implementations, name, call)) return result;
  if (!any_argument(call, [&](const Expr* each) { return structure_of(cx, each->type, "optional") != nullptr; })) {
    return nullptr;
  }
  return unless_declined(cx, [&] {
    Call present = call;
    for (Expr*& each : present.arguments) each = present_value(cx, each);
    for (auto& each : present.keywords) each.second = present_value(cx, each.second);
    return first_accepting(cx, *implementations, name, present);
  });
}

// Where nothing accepts the arguments of one of these, the program is wrong, and not the library lacking.
bool is_complete_in_library(const std::string& name) {
  static const char* const kPrefixes[] = {"operator.",    "iteration.",     "intrinsics.",    "math.",       "cmath.",
                                          "builtins.len", "builtins.range", "builtins.slice", "builtins.abs"};
  return std::any_of(std::begin(kPrefixes), std::end(kPrefixes),
                     [&](const char* each) { return name.starts_with(each); });
}

[[noreturn]] void reject_call(Context& cx, const std::string& name, const Call& call, bool is_unsupported) {
  static const std::map<std::string, std::string> kSymbols = {
      {"add", "+"},       {"sub", "-"}, {"mul", "*"},  {"matmul", "@"},  {"truediv", "/"},
      {"floordiv", "//"}, {"mod", "%"}, {"pow", "**"}, {"lshift", "<<"}, {"rshift", ">>"},
      {"and_", "&"},      {"or_", "|"}, {"xor", "^"},  {"lt", "<"},      {"le", "<="},
      {"gt", ">"},        {"ge", ">="}, {"eq", "=="},  {"ne", "!="}};
  std::vector<std::string> types;
  for (const Expr* each : call.arguments) types.push_back(describe(cx, each->type));
  const std::string operation = name.starts_with("operator.") ? name.substr(name.find('.') + 1) : "";
  std::string message;
  if (kSymbols.contains(operation) && types.size() == 2) {
    message = fmt::format("cannot apply '{}' to {} and {}", kSymbols.at(operation), types[0], types[1]);
  } else if (operation == "getitem" && types.size() == 2) {
    message = fmt::format("cannot index {} with {}", types[0], types[1]);
  } else if (operation == "setitem" && types.size() == 3) {
    message = fmt::format("cannot store {} in {} at an index of {}", types[2], types[0], types[1]);
  } else {
    std::string arguments = describe_types(cx, types_of(call.arguments));
    for (const auto& [keyword, value] : call.keywords) {
      arguments += fmt::format("{}{}={}", arguments.empty() ? "" : ", ", keyword, describe(cx, value->type));
    }
    message = fmt::format("{} {}({})", is_unsupported ? "kernels do not support" : "cannot call",
                          name.starts_with("builtins.") ? name.substr(name.find('.') + 1) : name, arguments);
  }
  throw TypingError{call.loc, message, is_unsupported};
}

// The declared signature that changes the arguments least; each ends with its result.
std::vector<TypeRef> best_signature(Context& cx, const Source& source,
                                    const std::vector<std::vector<TypeRef>>& declared,
                                    const std::vector<TypeRef>& given, Loc loc) {
  std::optional<int> best_rank;
  std::vector<TypeRef> best;
  for (const std::vector<TypeRef>& signature : declared) {
    std::optional<int> total = signature.size() == given.size() + 1 ? std::optional(0) : std::nullopt;
    for (size_t index = 0; total && index < given.size(); ++index) {
      const std::optional<int> rank = conversion_rank(cx, given[index], signature[index]);
      total = rank ? std::optional(*total + *rank) : std::nullopt;
    }
    if (!total || (best_rank && *best_rank <= *total)) continue;
    best_rank = total;
    best = signature;
  }
  if (!best_rank)
    reject(loc, fmt::format("no signature of {}() takes ({})", source.qualified_name, describe_types(cx, given)));
  return best;
}

Expr* call_kernel(Context& cx, Expr* function, const Structure& callee, const Call& call) {
  const Source& source = *callee.source;
  Exprs values = bound_or_rejected(cx, source, call);
  if (source.is_library) {
    // The annotations of a helper only describe it, but for those that turn a spelling into a dtype.
    if (Exprs met = values; meets_annotations(cx, source, met)) values = std::move(met);
    return call_library_source(cx, source, source.is_inlined ? top_frame(cx).called_name : "", values, call.loc);
  }
  fill_defaults(cx, source, values, call.loc);
  std::vector<TypeRef> types = types_of(values);
  TypeRef result = nullptr;
  if (const auto declared = declared_signatures(cx, function->type); !declared.empty()) {
    types = best_signature(cx, source, declared, types, call.loc);
    result = types.back();
    types.pop_back();
  }
  if (source.is_inlined || holds_closure(cx, tuple_type(cx, types))) {
    for (size_t index = 0; index < values.size(); ++index) {
      if (values[index]->type != types[index]) values[index] = stable(cx, convert(cx, values[index], types[index]));
    }
    Expr* value = inline_call(cx, frame_for(cx, source, callee.settings, call.loc), function, values);
    return result != nullptr && !is_never(cx, value->type) ? convert(cx, value, result) : value;
  }
  return call_instance(cx, instantiate(cx, function->type, types, result, call.loc), function, values, call.loc);
}

Expr* call_closure(Context& cx, const Closure& closure, const Call& call) {
  Exprs values = bound_or_rejected(cx, closure.source, call);
  for (size_t index = 0; index < values.size(); ++index) {
    if (values[index] == nullptr) values[index] = closure.defaults.at((*closure.source.parameters)[index].name.text);
  }
  Frame frame = frame_for(cx, closure.source, closure.frame->settings, closure.frame->at(call.loc));
  frame.settings.locals.clear();
  frame.parent = closure.frame;
  frame.called_name = closure.frame->called_name;
  return inline_call(cx, std::move(frame), nullptr, values);
}

Call with_receiver(Expr* receiver, Call call) {
  call.arguments.insert(call.arguments.begin(), receiver);
  return call;
}

}  // namespace

Expr* normalised(Context& cx, Expr* value) {
  const TypeRef type = value->type;
  if (is_error(value)) reject(value->loc, "the library has made an error here");
  const TypeRef wanted = type->is_numeric() ? kernel_number(cx, type) : type->is_object() ? cx.types.object : nullptr;
  if (wanted == nullptr || wanted == type->unqualified) return stable(cx, value);
  return stable(
      cx, value->kind == ExprKind::Integer ? integer(cx, wanted, value->integer, value->loc) : cast(cx, value, wanted));
}

Expr* try_library(Context& cx, const std::string& name, const Call& call) {
  // The library's functions of arrays take it that any element is a number.
  const bool is_on_times = (name.starts_with("numpy.") || name.starts_with("array.")) && involves_time(cx, call);
  return try_implementations(cx, find_function(cx, is_on_times ? "times." + name : name), name, call);
}

Expr* try_attribute(Context& cx, const std::string& name, const Call& call) {
  return try_implementations(cx, find_attribute(cx, name), name, call);
}

Expr* call_library(Context& cx, const std::string& name, const Call& call) {
  const bool is_own = name.starts_with("intrinsics.") || name.starts_with("display.") || name == "builtins.print";
  if (!is_own && any_argument(call, [](const Expr* each) { return each->type->is_object(); })) {
    if (Expr* result = call_on_objects(cx, name, call)) return result;
  }
  const size_t emitted = cx.body->size();
  const Position position = cx;
  try {
    if (Expr* result = try_library(cx, name, call)) return result;
  } catch (const TypingError& error) {
    static_cast<Position&>(cx) = position;
    if (!error.is_unsupported || !error.calls.empty() || is_own || in_library(cx)) throw;
    cx.body->resize(emitted);
    if (Expr* result = call_on_objects(cx, name, call)) return result;
    throw;
  }
  const bool formats = name == "operator.mod" && text_of(cx, call.arguments[0]) != nullptr;
  const bool has_foreign = any_argument(call, [&](const Expr* each) { return is_foreign(cx, each); });
  const bool is_lacking = formats || has_foreign || involves_time(cx, call) || !is_complete_in_library(name) ||
                          find_function(cx, name) == nullptr;
  if (is_lacking && !is_own && (!in_library(cx) || cx.has_gil)) {
    if (Expr* result = call_on_objects(cx, name, call)) return result;
  }
  reject_call(cx, name, call, is_lacking);
}

Expr* call_value(Context& cx, Expr* callee, const Call& call) {
  callee = present_value(cx, callee);
  const auto cannot_end = [&](const Expr* each) { return is_never(cx, each->type); };
  if (cannot_end(callee) || any_argument(call, cannot_end)) return never_value(cx, call.loc);
  if (callee->type->is_object()) return call_object_value(cx, callee, call);
  const Structure* structure = structure_of(cx, callee->type);
  const std::string family = family_of(cx, callee->type);
  if (family == "name") {
    constexpr std::string_view kRuntime = "runtime.";
    if (!in_library(cx) || !structure->text.starts_with(kRuntime)) return call_library(cx, structure->text, call);
    return normalised(cx, call_runtime(cx, structure->text.substr(kRuntime.size()), call));
  }
  if (family == "function") {
    callee = as_called_in_turn(cx, as_called_here(cx, callee, call.loc));
    return normalised(cx, call_kernel(cx, callee, *structure_of(cx, callee->type), call));
  }
  if (family == "closure") return call_closure(cx, *structure->closure, call);
  if (family == "method") return call_library(cx, structure->text, with_receiver(member_of(cx, callee, 0), call));
  if (Expr* result = try_library(cx, family + ".__call__", with_receiver(callee, call))) return result;
  const bool has_object = any_argument(call, [](const Expr* each) { return each->type->is_object(); });
  if (has_object) return call_object_value(cx, callee, call);
  reject(call.loc, fmt::format("cannot call {} with ({})", describe(cx, callee->type),
                               describe_types(cx, types_of(call.arguments))));
}

Expr* attribute_of(Context& cx, Expr* value, const std::string& name, Loc loc) {
  value = present_value(cx, stable(cx, value));
  const Structure* structure = structure_of(cx, value->type);
  const std::string family = family_of(cx, value->type);
  if (family == "never") return value;
  if (family == "name") return library_value(cx, structure->text + "." + name, loc);
  if (family == "enumeration") return enumeration_member(cx, *structure, name, loc);
  if (family == "module") {
    Expr* member = load_global(cx, structure->text, name, loc);
    if (member == nullptr) reject(loc, fmt::format("the module '{}' has no '{}'", structure->text, name));
    const Structure* dotted = structure_of(cx, member->type, "name");
    return dotted != nullptr ? library_value(cx, dotted->text, loc) : normalised(cx, member);
  }
  // To a user, a method hides a member of the same name.
  if (structure != nullptr &&
      (family == "tuple" || family == "range" || in_library(cx) || !is_library_name(cx, family + "." + name))) {
    const auto found = std::find(structure->names.begin(), structure->names.end(), name);
    if (found != structure->names.end()) return member_of(cx, value, found - structure->names.begin());
  }
  if (Expr* result = try_attribute(cx, family + "." + name, {{value}, {}, loc})) return result;
  if (find_function(cx, family + "." + name) != nullptr) {
    return structure_value(cx, {.family = "method", .text = family + "." + name}, {value}, loc);
  }
  if (Expr* result = attribute_on_objects(cx, value, name, loc)) return result;
  Spelling spelling = spelling_in_library(cx, family, name);
  if (structure != nullptr && family == "tuple") spelling.consider_all(structure->names);
  const bool may_exist = family != "number" && family != "array" && family != "tuple" && family != "none";
  throw TypingError{loc,
                    fmt::format("{} has no attribute '{}'{}{}", describe(cx, value->type), name,
                                may_exist ? " in a kernel" : "", spelling.aside()),
                    may_exist};
}

}  // namespace pyxc::sema::kernels
