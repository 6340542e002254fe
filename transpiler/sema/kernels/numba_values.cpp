// What kernels can do with the things that Numba's interface makes: its types, ufuncs, overloads and named tuples.
#include <algorithm>

#include "sema/kernels/entry_functions.h"
#include "sema/kernels/intrinsics.h"
#include "sema/kernels/type_text.h"
#include "sema/kernels/values.h"

namespace pyxc::sema::kernels {
namespace {

Call without_receiver(const Call& call) {
  return {{call.arguments.begin() + 1, call.arguments.end()}, call.keywords, call.loc};
}

// ---- Types

Expr* make_numba_type(Context& cx, const std::string& name, const Call& call) {
  StaticCall known{.loc = call.loc};
  for (const Expr* each : call.arguments) known.arguments.push_back(literal_type(cx, each));
  for (const auto& [keyword, value] : call.keywords) known.keywords[keyword] = literal_type(cx, value);
  const TypeRef type = construct_type(cx, name, known, nullptr);
  return type != nullptr ? type_value(cx, type, call.loc) : nullptr;
}

// `float64[:, ::1]`
Expr* make_array_type(Context& cx, const Call& call) {
  const Structure* dtype = call.arguments.size() == 2 ? structure_of(cx, call.arguments[0]->type, "dtype") : nullptr;
  if (dtype == nullptr) return nullptr;
  Expr* index = call.arguments[1];
  std::vector<bool> steps;
  for (Expr* each : structure_of(cx, index->type, "tuple") != nullptr ? members_of(cx, index) : Exprs{index}) {
    if (structure_of(cx, each->type, "slice") == nullptr) return nullptr;
    const Expr* step = member_of(cx, each, 2);
    steps.push_back(step->kind == ExprKind::Integer && step->integer == 1);
  }
  const TypeRef array = array_of_steps(cx, dtype->argument, steps);
  return array != nullptr ? type_value(cx, array, call.loc) : nullptr;
}

// ---- Named tuples

// The default of a field, from the statement that defines the class; null if it has none.
Expr* field_default(Context& cx, const Structure& cls, size_t index, Loc loc) {
  const size_t colon = cls.text.find(':');
  const UserModule* module = find_user_module(cx, cls.text.substr(0, colon));
  if (module == nullptr || !module->names.bindings.contains(cls.text.substr(colon + 1))) return nullptr;
  const NameBinding& binding = module->names.bindings.at(cls.text.substr(colon + 1)).back();
  TypeRef value = nullptr;
  if (const auto* definition = binding.definition != nullptr ? binding.definition->as<syntax::ClassDef>() : nullptr) {
    for (const syntax::Stmt* each : definition->body) {
      const auto* field = each->as<syntax::AnnAssign>();
      const auto* name = field != nullptr && field->value != nullptr ? field->target->as<syntax::Name>() : nullptr;
      if (name != nullptr && name->id == cls.names[index]) value = static_expression(cx, *module, *field->value);
    }
  } else if (const auto* made = binding.value != nullptr ? binding.value->as<syntax::Call>() : nullptr) {
    for (const syntax::Keyword& each : made->keywords) {
      const Types* defaults =
          each.name.text == "defaults" ? sequence_items(cx, static_expression(cx, *module, *each.value)) : nullptr;
      const size_t from_end = cls.names.size() - index;
      if (defaults != nullptr && from_end <= defaults->size()) value = (*defaults)[defaults->size() - from_end];
    }
  }
  Expr* known = value != nullptr ? constant_expression(cx, value, loc) : nullptr;
  if (value != nullptr && known == nullptr)
    reject_unsupported(loc, fmt::format("the default of '{}' is no constant", cls.names[index]));
  return known;
}

Expr* make_named_tuple(Context& cx, const Call& call) {
  const Structure& cls = *structure_of(cx, call.arguments[0]->type);
  const std::string name = cls.text.substr(cls.text.find(':') + 1);
  Exprs members(call.arguments.begin() + 1, call.arguments.end());
  if (members.size() > cls.names.size())
    reject(call.loc, fmt::format("{} has {} fields, and is given {}", name, cls.names.size(), members.size()));
  members.resize(cls.names.size());
  for (const auto& [keyword, value] : call.keywords) {
    const auto index = static_cast<size_t>(std::find(cls.names.begin(), cls.names.end(), keyword) - cls.names.begin());
    if (index == members.size()) reject(call.loc, fmt::format("{} has no field '{}'", name, keyword));
    if (members[index] != nullptr) reject(call.loc, fmt::format("{} is given '{}' twice", name, keyword));
    members[index] = value;
  }
  for (size_t index = 0; index < members.size(); ++index) {
    if (members[index] == nullptr) members[index] = field_default(cx, cls, index, call.loc);
    if (members[index] == nullptr) reject(call.loc, fmt::format("{} is not given '{}'", name, cls.names[index]));
  }
  return structure_value(cx, {.family = "tuple", .names = cls.names, .text = cls.text}, members, call.loc);
}

// ---- Ufuncs and overloads

// As NumPy chooses: the first signature to which each operand converts safely. Null if there is none.
TypeRef first_safe_signature(Context& cx, TypeRef signatures, const Exprs& operands) {
  for (const TypeRef each : structure_of(cx, signatures)->members) {
    const Types& parameters = structure_of(cx, each)->members;
    const auto is_safe = [&](const Expr* operand, TypeRef parameter) {
      const TypeRef from = is_array(operand->type) ? operand->type->element->unqualified : operand->type;
      const TypeRef to = denoted_type(cx, parameter);
      return from->is_numeric() && to->is_numeric() && promoted(cx, from, to) == to;
    };
    if (std::equal(operands.begin(), operands.end(), parameters.begin(), parameters.end(), is_safe)) return each;
  }
  return nullptr;
}

Expr* call_vectorized(Context& cx, const Call& call) {
  const Structure& ufunc = *structure_of(cx, call.arguments[0]->type);
  if (!ufunc.text.empty()) return call_generalized(cx, call.arguments[0], without_receiver(call));
  const Structure& function = *structure_of(cx, ufunc.members[0]);
  Exprs operands = without_receiver(call).arguments;
  if (call.keywords.size() == 1 && call.keywords[0].first == "out") operands.push_back(call.keywords[0].second);
  const size_t inputs = function.source->parameters->size();
  if (operands.size() != call.arguments.size() - 1 + call.keywords.size() || operands.size() < inputs ||
      operands.size() > inputs + 1)
    reject(call.loc,
           fmt::format("the ufunc '{}' takes {} inputs and an output", function.source->qualified_name, inputs));
  Expr* output = operands.size() > inputs ? operands.back() : nullptr;
  operands.resize(inputs);
  const TypeRef chosen = function.argument != nullptr ? first_safe_signature(cx, function.argument, operands) : nullptr;
  const TypeRef inlined =
      inlined_kernel(cx, ufunc.members[0], chosen != nullptr ? tuple_type(cx, {chosen}) : function.argument);
  operands.insert(operands.begin(), with_function_type(cx, member_of(cx, call.arguments[0], 0), inlined));
  if (output == nullptr) return call_library(cx, "intrinsics.elementwise", {operands, {}, call.loc});
  operands.insert(operands.begin(), output);
  stable(cx, call_library(cx, "intrinsics.elementwise_into", {operands, {}, call.loc}));
  return output;
}

Expr* call_overloaded(Context& cx, const Call& call) {
  const Call rest = without_receiver(call);
  const TypeRef chosen = declared_overload(cx, call.arguments[0]->type, rest);
  const std::string& name = structure_of(cx, call.arguments[0]->type)->text;
  const Structure* refusal = structure_of(cx, chosen, "text");
  if (chosen == none_type(cx) || refusal != nullptr) {
    reject(call.loc, fmt::format("no overload of '{}' takes ({}){}", name, describe_types(cx, types_of(rest.arguments)),
                                 refusal != nullptr ? ": " + refusal->text : ""));
  }
  if (!is_static(cx, chosen))
    reject_unsupported(call.loc, fmt::format("the overload of '{}' captures a value that is no constant", name));
  return call_value(cx, static_value(cx, chosen, call.loc), rest);
}

}  // namespace

void add_numba_value_intrinsics(Intrinsics& intrinsics) {
  for (const std::string package : {"numba.", "numba.types.", "numba.core.types."}) {
    for (const std::string& name : numba_type_names()) {
      intrinsics.attributes.emplace(package + name, [dotted = package + name](Context& cx, const Call& call) {
        return static_value(cx, dotted_value(cx, dotted), call.loc);
      });
    }
    for (const std::string& name : numba_type_constructors()) {
      if (package == "numba." && name != "optional") continue;
      intrinsics.functions.emplace(package + name, [dotted = "numba.types." + name](Context& cx, const Call& call) {
        return make_numba_type(cx, dotted, call);
      });
    }
  }
  intrinsics.functions.emplace("operator.getitem", make_array_type);
  intrinsics.functions.emplace("named_class.__call__", make_named_tuple);
  intrinsics.functions.emplace("vectorized.__call__", call_vectorized);
  intrinsics.functions.emplace("overloaded.__call__", call_overloaded);
}

}  // namespace pyxc::sema::kernels
