#include "sema/kernels/static_values.h"

#include <algorithm>

#include "sema/kernels/static_evaluator.h"
#include "sema/kernels/type_text.h"

namespace pyxc::sema::kernels {
namespace {

struct StaticState {
  std::deque<StaticNamespace> namespaces;
  std::map<const UserModule*, StaticNamespace*> tops;
  std::set<std::pair<const UserModule*, std::string>> searching;  // against cycles of imports
  int guesses = 0;
  int calls = 0;
};

constexpr Loc kAfterEverything{.file = UINT32_MAX};

bool is_library_package(const std::string& module) {
  static const std::set<std::string> kPackages{"builtins",  "cmath",  "collections", "enum",  "functools", "heapq",
                                               "itertools", "math",   "numba",       "numpy", "operator",  "os",
                                               "pyxc",      "random", "scipy",       "sys",   "time",      "typing"};
  return kPackages.contains(module.substr(0, module.find('.')));
}

StaticNamespace& new_namespace(Context& cx, StaticNamespace made) {
  auto& all = cx.part<StaticState>().namespaces;
  made.number = static_cast<int64_t>(all.size());
  return all.emplace_back(std::move(made));
}

StaticNamespace& top_of(Context& cx, const UserModule& module) {
  StaticNamespace*& top = cx.part<StaticState>().tops[&module];
  if (top == nullptr) top = &new_namespace(cx, {.module = &module});
  return *top;
}

// A kernel that captures a number is compiled for any value of it, so its type is enough.
void guess_arguments(Context& cx, StaticNamespace& call) {
  for (const syntax::Parameter& each : *call.function->source.parameters) {
    const auto* annotation = each.annotation != nullptr ? each.annotation->as<syntax::Name>() : nullptr;
    const syntax::Expr* given = each.default_value;
    const bool is_int =
        annotation != nullptr ? annotation->id == "int" : given != nullptr && given->is<syntax::IntLiteral>();
    const bool is_float =
        annotation != nullptr ? annotation->id == "float" : given != nullptr && given->is<syntax::FloatLiteral>();
    if (is_int || is_float) call.arguments[each.name.text] = is_int ? integer_type(cx, 64, true) : cx.types.double_;
  }
}

// Other modules are not read for this, unless the call hands them a function.
void survey_calls(Context& cx, StaticNamespace& where, const BoundNames& names) {
  const auto is_defined_here = [&](const syntax::Expr* expr) {
    const auto* name = expr->as<syntax::Name>();
    for (const BoundNames* each : {&names, &where.module->names}) {
      const auto found = name != nullptr ? each->bindings.find(name->id) : each->bindings.end();
      if (found != each->bindings.end()) return found->second.front().definition != nullptr;
    }
    const auto* attribute = expr->as<syntax::Attribute>();
    return attribute != nullptr ? attribute->attribute.text == "py_func" : expr->is<syntax::Lambda>();
  };
  for (const syntax::Call* call : names.calls) {
    if (is_defined_here(call->function) || std::any_of(call->arguments.begin(), call->arguments.end(), is_defined_here))
      StaticEvaluator(cx, &where, {call->loc.file, call->loc.line, 0}).evaluate(*call);
  }
}

}  // namespace

TypeRef StaticEvaluator::definition(const syntax::FunctionDef& node) {
  TypeRef value = plain(node);
  for (auto each = node.decorators.rbegin(); each != node.decorators.rend(); ++each)
    value = apply(evaluate(**each), {.arguments = {value}, .loc = (*each)->loc});
  return value;
}

// The binding that holds at `before_`. A function sees the last that those around it make.
StaticValue StaticEvaluator::find(const std::string& id) {
  const BoundNames& names = where_->function != nullptr ? where_->function->names : where_->module->names;
  if (const auto found = names.bindings.find(id); found != names.bindings.end()) {
    const NameBinding* chosen = nullptr;
    int count = 0;
    for (const NameBinding& each : found->second) {
      count += each.is_fallback ? 0 : 1;
      if (each.loc < before_ && (chosen == nullptr || chosen->is_fallback || !each.is_fallback)) chosen = &each;
    }
    if (chosen != nullptr) {
      StaticValue value = bound(*chosen);
      if (count > 1 || where_->module->assigned_by_functions.contains(id)) value.is_certain = false;
      return value;
    }
  }
  if (where_->function == nullptr) return from_star_imports(id);
  if (const auto found = where_->arguments.find(id); found != where_->arguments.end()) return {found->second};
  if (where_->function->binds(id)) return {opaque()};
  return StaticEvaluator(cx_, where_->outer, kAfterEverything).find(id);
}

StaticValue StaticEvaluator::bound(const NameBinding& binding) {
  const auto [known, is_new] = where_->values.try_emplace(&binding);
  if (!is_new) return known->second.value != nullptr ? known->second : StaticValue{opaque()};
  const int guesses = cx_.part<StaticState>().guesses;
  StaticValue result = StaticEvaluator(cx_, where_, binding.loc).value_of(binding);
  result.is_certain = result.is_certain && cx_.part<StaticState>().guesses == guesses;
  return known->second = result;
}

StaticValue StaticEvaluator::value_of(const NameBinding& binding) {
  if (!binding.module.empty())
    return binding.member.empty() ? StaticValue{module_value(binding.module), true}
                                  : member(binding.module, binding.member);
  if (binding.definition != nullptr) {
    const auto* function = binding.definition->as<syntax::FunctionDef>();
    return {function != nullptr ? definition(*function) : class_value(binding.definition->get<syntax::ClassDef>()),
            true};
  }
  if (binding.value == nullptr) return {opaque()};
  const TypeRef value = evaluate(*binding.value);
  if (binding.item < 0) return {value, true, binding.value, where_->module->name};
  const Types* items = sequence_items(cx_, value);
  const auto item = static_cast<size_t>(binding.item);
  const auto* written = binding.value->as<syntax::Tuple>();
  return {items != nullptr && item < items->size() ? (*items)[item] : opaque(), true,
          written != nullptr && item < written->elements.size() ? written->elements[item] : nullptr,
          where_->module->name};
}

TypeRef StaticEvaluator::module_value(const std::string& module) {
  return is_library_package(module) ? dotted_value(cx_, module) : family_value(cx_, "module", module);
}

StaticValue StaticEvaluator::member(const std::string& module, const std::string& id) {
  const std::string dotted = module + "." + id;
  const UserModule* user = is_library_package(module) ? nullptr : find_user_module(cx_, module);
  auto& searching = cx_.part<StaticState>().searching;
  if (user != nullptr && searching.emplace(user, id).second) {
    const StaticValue found = static_global(cx_, *user, id);
    searching.erase({user, id});
    if (found.value != nullptr && found.value != opaque()) return found;
    if (found.value != nullptr && find_user_module(cx_, dotted) == nullptr) return found;
  }
  if (!is_library_package(module) && find_user_module(cx_, dotted) != nullptr) return {module_value(dotted), true};
  return user != nullptr ? StaticValue{opaque()} : StaticValue{dotted_value(cx_, dotted), true};
}

StaticValue StaticEvaluator::from_star_imports(const std::string& id) {
  const std::vector<std::string>& modules = where_->module->names.star_imports;
  for (auto each = modules.rbegin(); each != modules.rend(); ++each) {
    if (is_library_package(*each)) {
      if (is_library_name(cx_, *each + "." + id) || (each->starts_with("numba") && is_numba_export(cx_, id)))
        return member(*each, id);
    } else if (const StaticValue found = member(*each, id); found.value != opaque() || found.initialiser != nullptr) {
      if (structure_of(cx_, found.value, "name") == nullptr || find_user_module(cx_, *each) != nullptr) return found;
    }
  }
  return {};
}

TypeRef StaticEvaluator::name(const std::string& id) {
  if (const auto found = targets_.find(id); found != targets_.end()) return found->second;
  if (where_ == nullptr) return dotted_value(cx_, id == "types" || id == "numba" ? "numba.types" : "numba.types." + id);
  const StaticValue found = find(id);
  if (found.value != nullptr && !found.is_certain) note_guess(cx_);
  return found.value != nullptr ? found.value : dotted_value(cx_, "builtins." + id);
}

TypeRef StaticEvaluator::attribute(TypeRef owner, const std::string& id) {
  const Structure* known = structure_of(cx_, owner);
  if (known == nullptr) return opaque();
  if (known->family == "name") return dotted_value(cx_, known->text + "." + id);
  if (known->family == "module") return member(known->text, id).value;
  if (const auto plain_one = plain_of_kernel(*known); plain_one != nullptr && id == "py_func") return plain_one;
  const auto items = mapping_items(*known);
  return known->family == "tuple" && items.contains(id) ? items.at(id) : opaque();
}

// The function beneath a kernel that captures nothing.
TypeRef StaticEvaluator::plain_of_kernel(const Structure& kernel) {
  const UserFunction* function = kernel.family == "function" ? user_function(cx_, kernel.source) : nullptr;
  if (function == nullptr || function->outer != nullptr) return nullptr;
  return structure_type(cx_,
                        {.family = "plain", .integer = top_of(cx_, *function->module).number, .source = kernel.source});
}

TypeRef StaticEvaluator::plain(const syntax::Node& node) {
  if (where_ == nullptr) return opaque();
  const auto found = where_->module->function_at.find(&node);
  if (found == where_->module->function_at.end()) return opaque();
  return structure_type(cx_, {.family = "plain", .integer = where_->number, .source = &found->second->source});
}

// Null unless the class holds only members whose numbers are written out, since nothing checks these later.
TypeRef StaticEvaluator::enumerators(const syntax::ClassDef& node) {
  std::map<std::string, TypeRef> numbers;
  int64_t highest = 0;
  for (const syntax::Stmt* each : node.body) {
    if (each->is<syntax::ExprStmt>()) continue;
    const auto* assignment = each->as<syntax::Assign>();
    const auto* target =
        assignment != nullptr && assignment->targets.size() == 1 ? assignment->targets[0]->as<syntax::Name>() : nullptr;
    if (target == nullptr || target->id.starts_with('_')) return nullptr;
    const auto* made = assignment->value->as<syntax::Call>();
    const bool is_next = made != nullptr && evaluate(*made->function) == dotted_value(cx_, "enum.auto");
    const TypeRef value = is_next ? static_operation(cx_, syntax::BinaryOperator::Add, integer_constant(cx_, highest),
                                                     integer_constant(cx_, 1))
                                  : static_type_expression(cx_, *assignment->value, "");
    const std::optional<int64_t> number = integer_of_constant(cx_, value);
    if (!number) return nullptr;
    highest = numbers.empty() ? *number : std::max(highest, *number);
    numbers[target->id] = value;
  }
  return node.decorators.empty() ||
                 (node.decorators.size() == 1 && evaluate(*node.decorators[0]) == dotted_value(cx_, "enum.unique"))
             ? mapping_value(cx_, numbers)
             : nullptr;
}

TypeRef StaticEvaluator::class_value(const syntax::ClassDef& node) {
  const std::string& module = where_->module->name;
  const TypeRef base = node.bases.size() == 1 ? evaluate(*node.bases[0]) : opaque();
  const std::string prefix = where_->function != nullptr ? where_->function->source.qualified_name + ".<locals>." : "";
  const std::string identity = module + ":" + prefix + node.name.text;
  if (const Structure* inherited = structure_of(cx_, base, "named_class"))
    return named_class_type(cx_, identity, inherited->names);
  const bool is_int = base == dotted_value(cx_, "enum.IntEnum");
  if (prefix.empty() && (is_int || base == dotted_value(cx_, "enum.Enum"))) {
    if (const TypeRef numbers = enumerators(node))
      return structure_type(cx_, {.family = "enumeration",
                                  .text = module + "." + node.name.text,
                                  .integer = is_int ? 1 : 0,
                                  .argument = numbers});
  }
  if (base != dotted_value(cx_, "typing.NamedTuple"))
    return prefix.empty() ? family_value(cx_, "class", module + "." + node.name.text) : opaque();
  std::vector<std::string> fields;
  for (const syntax::Stmt* each : node.body) {
    const auto* field = each->as<syntax::AnnAssign>();
    if (field != nullptr && field->target->is<syntax::Name>()) fields.push_back(field->target->get<syntax::Name>().id);
  }
  return named_class_type(cx_, identity, std::move(fields));
}

// Follows a factory or a wrapper of `jit`, if it has one result.
TypeRef StaticEvaluator::call_plain(const Structure& callee, StaticCall call) {
  constexpr int kDeepestCall = 8;
  auto& state = cx_.part<StaticState>();
  const UserFunction& function = *user_function(cx_, callee.source);
  const std::vector<const syntax::Expr*>& results = function.names.results;
  if (!function.module->mentions_kernels || results.size() != 1 || results[0] == nullptr || state.calls == kDeepestCall)
    return opaque();
  note_guess(cx_);
  StaticNamespace* outer = &state.namespaces[static_cast<size_t>(callee.integer)];
  StaticNamespace& inside = new_namespace(cx_, {function.module, &function, outer});
  size_t next = 0;
  for (const syntax::Parameter& each : *function.source.parameters) {
    TypeRef& value = inside.arguments[each.name.text];
    if (each.kind == syntax::Parameter::Kind::VarPositional) {
      value = tuple_type(cx_, {call.arguments.begin() + static_cast<ptrdiff_t>(next), call.arguments.end()});
      next = call.arguments.size();
    } else if (each.kind == syntax::Parameter::Kind::VarKeyword) {
      value = mapping_value(cx_, call.keywords);
    } else if (next < call.arguments.size()) {
      value = call.arguments[next++];
    } else if (auto given = call.keywords.extract(each.name.text)) {
      value = given.mapped();
    } else {
      value = each.default_value != nullptr ? StaticEvaluator(cx_, outer, each.loc).evaluate(*each.default_value)
                                            : opaque();
    }
  }
  ++state.calls;
  const TypeRef result = StaticEvaluator(cx_, &inside, kAfterEverything).evaluate(*results[0]);
  --state.calls;
  return result;
}

StaticValue static_global(Context& cx, const UserModule& module, const std::string& name) {
  return StaticEvaluator(cx, &top_of(cx, module), kAfterEverything).find(name);
}

TypeRef static_expression(Context& cx, const UserModule& module, const syntax::Expr& expr) {
  return StaticEvaluator(cx, &top_of(cx, module), kAfterEverything).evaluate(expr);
}

TypeRef static_type_expression(Context& cx, const syntax::Expr& expr, const std::string& home) {
  return StaticEvaluator(cx, nullptr, {}, home).evaluate(expr);
}

void survey_kernels(Context& cx, const UserModule& module) {
  // Each function is entered once with its arguments unknown, which finds the kernels that do not depend on them.
  std::map<const UserFunction*, StaticNamespace*> namespaces{{nullptr, &top_of(cx, module)}};
  for (const UserFunction* each : module.functions) {
    StaticNamespace* outer = namespaces.at(each->outer);
    namespaces[each] = &new_namespace(cx, {&module, each, outer});
    if (each->definition != nullptr && !each->definition->decorators.empty())
      StaticEvaluator(cx, outer, each->definition->loc).definition(*each->definition);
    guess_arguments(cx, *namespaces[each]);
    survey_calls(cx, *namespaces[each], each->names);
  }
  survey_calls(cx, top_of(cx, module), module.names);
}

std::map<std::string, TypeRef> static_captures(Context& cx, TypeRef plain) {
  const Structure& known = *structure_of(cx, plain);
  const UserFunction& function = *user_function(cx, known.source);
  StaticNamespace* where = &cx.part<StaticState>().namespaces[static_cast<size_t>(known.integer)];
  std::map<std::string, TypeRef> captured;
  for (const std::string& name : function.free_names) {
    if (!function.captures(name) || (function.definition != nullptr && name == function.definition->name.text))
      continue;
    const TypeRef value = StaticEvaluator(cx, where, kAfterEverything).find(name).value;
    captured[name] = value != nullptr ? value : opaque_value(cx);
  }
  return captured;
}

void note_guess(Context& cx) { ++cx.part<StaticState>().guesses; }

}  // namespace pyxc::sema::kernels
