// What lets the library ask about types and constants, and act on the answers when compiling.
#include <algorithm>

#include "sema/kernels/frames.h"
#include "sema/kernels/times.h"

namespace pyxc::sema::kernels {
namespace {

const std::string& text_argument(Context& cx, const Call& call, size_t index) {
  const std::string* text = index < call.arguments.size() ? text_of(cx, call.arguments[index]) : nullptr;
  if (text == nullptr) reject(call.loc, "an intrinsic needs a constant string here");
  return *text;
}

TypeRef type_argument_at(Context& cx, const Call& call, size_t index) {
  const TypeRef type = index < call.arguments.size() ? named_type(cx, call.arguments[index]) : nullptr;
  if (type == nullptr) reject(call.loc, "an intrinsic needs a type here");
  return type;
}

// The texts and types that it is given, one after the other.
std::string message_from(Context& cx, const Call& call) {
  std::string message;
  for (const Expr* each : call.arguments) {
    const std::string* text = text_of(cx, each);
    const TypeRef named = named_type(cx, each);
    message += text != nullptr ? *text : describe(cx, named != nullptr ? named : each->type);
  }
  return message;
}

Call after_first(const Call& call) {
  return {Exprs(call.arguments.begin() + 1, call.arguments.end()), call.keywords, call.loc};
}

Expr* intrinsic_requires(Context& cx, const Call& call) {
  const Expr* test = truth(cx, call.arguments[0]);
  if (test->kind != ExprKind::Integer) reject(call.loc, "requires() needs a constant");
  if (test->integer == 0) throw Decline{};
  return none_value(cx, call.loc);
}

Expr* intrinsic_unify(Context& cx, const Call& call) {
  TypeRef type = type_argument_at(cx, call, 0);
  for (size_t index = 1; index < call.arguments.size() && type != nullptr; ++index) {
    type = unify(cx, type, type_argument_at(cx, call, index));
  }
  return type == nullptr ? none_value(cx, call.loc) : type_value(cx, type, call.loc);
}

Expr* intrinsic_structure(Context& cx, const Call& call) {
  Structure structure{.family = text_argument(cx, call, 0)};
  Exprs members;
  for (const auto& [name, value] : call.keywords) {
    structure.names.push_back(name);
    members.push_back(value);
  }
  return structure_value(cx, std::move(structure), std::move(members), call.loc);
}

Expr* intrinsic_setting(Context& cx, const Call& call) {
  const Settings& chosen = settings(cx);
  const std::map<std::string, bool> values = {{"fastmath", chosen.fastmath},
                                              {"parallel", chosen.parallel},
                                              {"on_grid", chosen.on_grid},
                                              {"checks_bounds", chosen.checks_bounds},
                                              {"checks_division", chosen.checks_division},
                                              {"numpy_dialect", chosen.dialect == Dialect::NumPy}};
  const auto found = values.find(text_argument(cx, call, 0));
  return found == values.end() ? nullptr : bool_value(cx, found->second, call.loc);
}

Expr* intrinsic_accepts(Context& cx, const Call& call) {
  bool accepts = false;
  collect(cx, [&] { accepts = try_library(cx, text_argument(cx, call, 0), after_first(call)) != nullptr; });
  return bool_value(cx, accepts, call.loc);
}

std::optional<bool> is_instance_of(Context& cx, Expr* value, TypeRef cls) {
  static const std::map<std::string, std::string> kAnnotations = {
      {"builtins.bool", "Boolean"},     {"builtins.int", "Integer"},
      {"builtins.float", "Floating"},   {"builtins.complex", "Complex"},
      {"builtins.tuple", "Tuple"},      {"builtins.list", "List"},
      {"builtins.set", "Set"},          {"builtins.dict", "Dict"},
      {"builtins.slice", "Slice"},      {"builtins.range", "Range"},
      {"numpy.datetime64", "Datetime"}, {"numpy.timedelta64", "Timedelta"},
      {"numpy.floating", "Floating"},   {"numpy.complexfloating", "Complex"},
      {"numpy.number", "Number"}};
  const Structure* structure = structure_of(cx, cls);
  if (structure == nullptr) return std::nullopt;
  if (structure->family == "tuple") {
    for (const TypeRef each : structure->members) {
      if (const auto holds = is_instance_of(cx, value, each); !holds || *holds) return holds;
    }
    return false;
  }
  const std::string family = family_of(cx, value->type);
  if (structure->family == "none") return family == "none";
  if (structure->family == "dtype") return value->type->unqualified == structure->argument;
  constexpr std::string_view kOwn = "intrinsics.";
  const std::string& name = structure->text;
  if (name.starts_with(kOwn)) return constrained(cx, name.substr(kOwn.size()), value) != nullptr;
  if (family == "optional" || family == "object") return std::nullopt;
  if (name == "builtins.str") return family == "text" || family == "str";
  if (name == "numpy.ndarray") return family == "array" || family == "time_array";
  if (name == "numpy.integer") return value->type->is(Kind::Integer);
  if (!kAnnotations.contains(name)) return std::nullopt;
  return constrained(cx, kAnnotations.at(name), value) != nullptr;
}

Expr* intrinsic_isinstance(Context& cx, const Call& call) {
  const auto holds =
      call.arguments.size() == 2 ? is_instance_of(cx, call.arguments[0], call.arguments[1]->type) : std::nullopt;
  return holds ? bool_value(cx, *holds, call.loc) : nullptr;
}

// `Integer | Floating`, for `isinstance`.
Expr* either_class(Context& cx, const Call& call) {
  const auto is_class = [&](const Expr* each) {
    const std::string family = family_of(cx, each->type);
    return is_static(cx, each->type) &&
           (family == "name" || family == "tuple" || family == "none" || family == "dtype");
  };
  return std::all_of(call.arguments.begin(), call.arguments.end(), is_class) ? tuple_value(cx, call.arguments, call.loc)
                                                                             : nullptr;
}

// Empty unless the answer is known when compiling.
std::optional<bool> are_equal_constants(Context& cx, const Expr* a, const Expr* b) {
  const std::string first = family_of(cx, a->type);
  const std::string second = family_of(cx, b->type);
  const auto either_is = [&](const char* family) { return first == family || second == family; };
  if (either_is("optional") || either_is("array") || either_is("object") || either_is("str")) return std::nullopt;
  // NumPy reads a text as a time, or as the dtype of one.
  if (either_is("time_array") || (either_is("text") && (involves_time(cx, a->type) || involves_time(cx, b->type))))
    return std::nullopt;
  if (either_is("dtype") || either_is("type")) return named_type(cx, a) == named_type(cx, b);
  if (either_is("none") || either_is("text") || either_is("ellipsis")) return a->type == b->type;
  if (is_static(cx, a->type) && is_static(cx, b->type) && !either_is("tuple")) return a->type == b->type;
  return std::nullopt;
}

Expr* compare_constants(Context& cx, const Call& call, bool wants_equal) {
  if (call.arguments.size() != 2) return nullptr;
  if (const auto equal = are_equal_constants(cx, call.arguments[0], call.arguments[1])) {
    return bool_value(cx, *equal == wants_equal, call.loc);
  }
  const size_t at = structure_of(cx, call.arguments[0]->type, "optional") != nullptr ? 0 : 1;
  if (structure_of(cx, call.arguments[at]->type, "optional") == nullptr) return nullptr;
  Expr* other = call.arguments[1 - at];
  const auto compare = [&](Expr* value) {
    return block(cx, [&] {
      return truth(cx, call_library(cx, wants_equal ? "operator.eq" : "operator.ne", {{value, other}, {}, call.loc}));
    });
  };
  Expr* is_present = member_of(cx, call.arguments[at], 0);
  Expr* held = member_of(cx, call.arguments[at], 1);
  if (held->type->is_view() || other->type->is_view()) return nullptr;
  return conditional(cx, is_present, compare(held), compare(none_value(cx, call.loc)), call.loc);
}

Expr* on_texts(Context& cx, const Call& call,
               const std::function<Expr*(const std::string&, const std::string&)>& apply) {
  const std::string* first = call.arguments.size() == 2 ? text_of(cx, call.arguments[0]) : nullptr;
  const std::string* second = first != nullptr ? text_of(cx, call.arguments[1]) : nullptr;
  return second == nullptr ? nullptr : apply(*first, *second);
}

Expr* constant_as_text(Context& cx, const Call& call) {
  if (call.arguments.size() != 1) return nullptr;
  Expr* value = call.arguments[0];
  const Structure* structure = structure_of(cx, value->type);
  if (structure != nullptr && structure->family == "text") return value;
  if (structure != nullptr && (structure->family == "dtype" || structure->family == "type")) {
    return text_value(cx, describe(cx, structure->argument), call.loc);
  }
  const bool is_plain = value->kind == ExprKind::Integer && value->type->is_signed;
  return is_plain ? text_value(cx, std::to_string(value->integer), call.loc) : nullptr;
}

Expr* intrinsic_print(Context& cx, const Call& call) {
  Stmt* change = cx.has_gil ? nullptr : emit(cx, StmtKind::Gil, call.loc);
  const Enter enter(cx);
  cx.has_gil = true;
  if (change != nullptr) {
    change->flag = true;
    cx.body = &change->body;
  }
  if (call_on_objects(cx, "builtins.print", call) == nullptr) reject_unsupported(call.loc, "this cannot be printed");
  return none_value(cx, call.loc);
}

void add_dtype_attributes(Intrinsics& intrinsics) {
  const auto add = [&](const char* name, Expr* (*make)(Context&, TypeRef, Loc)) {
    intrinsics.attributes.emplace(
        name, [make](Context& cx, const Call& call) { return make(cx, type_argument_at(cx, call, 0), call.loc); });
  };
  add("dtype.type", [](Context& cx, TypeRef type, Loc loc) { return type_value(cx, type, loc); });
  add("dtype.name", [](Context& cx, TypeRef type, Loc loc) { return text_value(cx, number_name(type), loc); });
  add("dtype.kind",
      [](Context& cx, TypeRef type, Loc loc) { return text_value(cx, number_name(type).substr(0, 1), loc); });
  add("dtype.itemsize", [](Context& cx, TypeRef type, Loc loc) { return int_value(cx, type->bits / 8, loc); });
  intrinsics.functions.emplace("dtype.__call__", [](Context& cx, const Call& call) -> Expr* {
    if (call.arguments.size() != 2 || !call.arguments[1]->type->is_numeric()) return nullptr;
    return convert(cx, call.arguments[1], type_argument_at(cx, call, 0));
  });
}

void add_constant_operators(Intrinsics& intrinsics) {
  auto& functions = intrinsics.functions;
  functions.emplace("operator.eq", [](Context& cx, const Call& call) { return compare_constants(cx, call, true); });
  functions.emplace("operator.ne", [](Context& cx, const Call& call) { return compare_constants(cx, call, false); });
  functions.emplace("operator.or_", either_class);
  functions.emplace("operator.add", [](Context& cx, const Call& call) {
    return on_texts(cx, call,
                    [&](const std::string& a, const std::string& b) { return text_value(cx, a + b, call.loc); });
  });
  functions.emplace("operator.contains", [](Context& cx, const Call& call) {
    return on_texts(cx, call, [&](const std::string& whole, const std::string& part) {
      return bool_value(cx, whole.find(part) != std::string::npos, call.loc);
    });
  });
  functions.emplace("builtins.str", constant_as_text);
  functions.emplace("builtins.isinstance", intrinsic_isinstance);
  functions.emplace("builtins.print", intrinsic_print);
}

}  // namespace

void add_core_intrinsics(Intrinsics& intrinsics) {
  const auto add = [&](const std::string& name, size_t least, const Intrinsic& apply) {
    intrinsics.functions.emplace("intrinsics." + name, [=](Context& cx, const Call& call) {
      return call.arguments.size() < least ? nullptr : apply(cx, call);
    });
  };
  add("requires", 1, intrinsic_requires);
  add("fail", 1, [](Context& cx, const Call& call) -> Expr* { reject(call.loc, message_from(cx, call)); });
  add("unsupported", 1,
      [](Context& cx, const Call& call) -> Expr* { reject_unsupported(call.loc, message_from(cx, call)); });
  add("accepts", 1, intrinsic_accepts);
  add("call", 1,
      [](Context& cx, const Call& call) { return call_library(cx, text_argument(cx, call, 0), after_first(call)); });
  add("called_name", 0,
      [](Context& cx, const Call& call) { return text_value(cx, top_frame(cx).called_name, call.loc); });
  add("is_constant", 1,
      [](Context& cx, const Call& call) { return bool_value(cx, is_constant_value(cx, call.arguments[0]), call.loc); });
  add("type_of", 1, [](Context& cx, const Call& call) { return type_value(cx, call.arguments[0]->type, call.loc); });
  add("family", 1,
      [](Context& cx, const Call& call) { return text_value(cx, family_of(cx, call.arguments[0]->type), call.loc); });
  add("cast", 2,
      [](Context& cx, const Call& call) { return convert(cx, call.arguments[0], type_argument_at(cx, call, 1)); });
  add("present", 1, [](Context& cx, const Call& call) { return present_value(cx, call.arguments[0]); });
  add("unify", 1, intrinsic_unify);
  add("structure", 1, intrinsic_structure);
  add("operation", 2, [](Context& cx, const Call& call) {
    return number_operation(cx, text_argument(cx, call, 0), after_first(call).arguments, call.loc);
  });
  add("zero", 1,
      [](Context& cx, const Call& call) { return blank_value(cx, type_argument_at(cx, call, 0), call.loc); });
  add("setting", 1, intrinsic_setting);
  add("isinstance", 2, intrinsic_isinstance);
  add_dtype_attributes(intrinsics);
  add_constant_operators(intrinsics);
}

}  // namespace pyxc::sema::kernels
