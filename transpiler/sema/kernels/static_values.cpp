#include "sema/kernels/static_values.h"

#include <algorithm>

#include "sema/kernels/type_text.h"
#include "syntax/walk.h"

namespace pyxc::sema::kernels {
namespace {

// The top of a module, or one call of a function.
struct StaticNamespace {
  const UserModule* module = nullptr;
  const UserFunction* function = nullptr;
  StaticNamespace* outer = nullptr;
  std::map<std::string, TypeRef> arguments;
  std::map<const NameBinding*, StaticValue> values;  // null while one is being evaluated
  int64_t number = 0;
};

struct StaticState {
  std::deque<StaticNamespace> namespaces;
  std::map<const UserModule*, StaticNamespace*> tops;
  std::set<std::pair<const UserModule*, std::string>> searching;  // against cycles of imports
  int guesses = 0;
  int calls = 0;
};

constexpr Loc kAfterEverything{.file = UINT32_MAX};

bool is_library_package(const std::string& module) {
  static const std::set<std::string> kPackages{"builtins", "cmath", "collections", "functools", "heapq", "itertools",
                                               "math",     "numba", "numpy",       "operator",  "os",
                                               "random",   "scipy", "sys",         "time",      "typing"};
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

class StaticEvaluator {
 public:
  // Without a namespace, names are those of Numba's types.
  StaticEvaluator(Context& cx, StaticNamespace* where, Loc before, std::string home = {})
      : cx_(cx), where_(where), before_(before), home_(std::move(home)) {}

  TypeRef evaluate(const syntax::Expr& expr) {
    switch (expr.kind) {
      case syntax::ExprKind::Name: return name(expr.get<syntax::Name>().id);
      case syntax::ExprKind::Attribute: {
        const auto& node = expr.get<syntax::Attribute>();
        return attribute(evaluate(*node.value), node.attribute.text);
      }
      case syntax::ExprKind::Call: return call(expr.get<syntax::Call>());
      case syntax::ExprKind::Subscript: return subscript(expr.get<syntax::Subscript>());
      case syntax::ExprKind::Tuple: return display("tuple", expr.get<syntax::Tuple>().elements);
      case syntax::ExprKind::List: return display("sequence", expr.get<syntax::List>().elements);
      case syntax::ExprKind::Set: return display("sequence", expr.get<syntax::Set>().elements);
      case syntax::ExprKind::Dict: return dictionary(expr.get<syntax::Dict>());
      case syntax::ExprKind::Comprehension: return comprehension(expr.get<syntax::Comprehension>());
      case syntax::ExprKind::JoinedStr: return joined(expr.get<syntax::JoinedStr>());
      case syntax::ExprKind::UnaryOp: return unary_operation(expr.get<syntax::UnaryOp>());
      case syntax::ExprKind::BinOp: {
        const auto& node = expr.get<syntax::BinOp>();
        if (const TypeRef number = written_integer_value(cx_, expr)) return number;
        const TypeRef left = evaluate(*node.left);
        return static_operation(cx_, node.op, left, evaluate(*node.right));
      }
      case syntax::ExprKind::IfExp: {
        const auto& node = expr.get<syntax::IfExp>();
        const std::optional<bool> test = truth_of_constant(cx_, evaluate(*node.test));
        return test ? evaluate(*(*test ? node.body : node.orelse)) : opaque();
      }
      case syntax::ExprKind::Lambda: return plain(expr);
      default: return literal(expr);
    }
  }

  TypeRef definition(const syntax::FunctionDef& node) {
    TypeRef value = plain(node);
    for (auto each = node.decorators.rbegin(); each != node.decorators.rend(); ++each)
      value = apply(evaluate(**each), {.arguments = {value}, .loc = (*each)->loc});
    return value;
  }

  // The binding that holds at `before_`. A function sees the last that those around it make.
  StaticValue find(const std::string& id) {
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

  StaticValue bound(const NameBinding& binding) {
    const auto [known, is_new] = where_->values.try_emplace(&binding);
    if (!is_new) return known->second.value != nullptr ? known->second : StaticValue{opaque()};
    const int guesses = cx_.part<StaticState>().guesses;
    StaticValue result = StaticEvaluator(cx_, where_, binding.loc).value_of(binding);
    result.is_certain = result.is_certain && cx_.part<StaticState>().guesses == guesses;
    return known->second = result;
  }

 private:
  TypeRef opaque() const { return opaque_value(cx_); }

  StaticValue value_of(const NameBinding& binding) {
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

  TypeRef module_value(const std::string& module) {
    return is_library_package(module) ? dotted_value(cx_, module) : family_value(cx_, "module", module);
  }

  StaticValue member(const std::string& module, const std::string& id) {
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

  StaticValue from_star_imports(const std::string& id) {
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

  TypeRef name(const std::string& id) {
    if (const auto found = targets_.find(id); found != targets_.end()) return found->second;
    if (where_ == nullptr)
      return dotted_value(cx_, id == "types" || id == "numba" ? "numba.types" : "numba.types." + id);
    const StaticValue found = find(id);
    if (found.value != nullptr && !found.is_certain) note_guess(cx_);
    return found.value != nullptr ? found.value : dotted_value(cx_, "builtins." + id);
  }

  TypeRef attribute(TypeRef owner, const std::string& id) {
    const Structure* known = structure_of(cx_, owner);
    if (known == nullptr) return opaque();
    if (known->family == "name") return dotted_value(cx_, known->text + "." + id);
    if (known->family == "module") return member(known->text, id).value;
    if (const auto plain_one = plain_of_kernel(*known); plain_one != nullptr && id == "py_func") return plain_one;
    const auto items = mapping_items(*known);
    return known->family == "tuple" && items.contains(id) ? items.at(id) : opaque();
  }

  // The function beneath a kernel that captures nothing.
  TypeRef plain_of_kernel(const Structure& kernel) {
    const UserFunction* function = kernel.family == "function" ? user_function(cx_, kernel.source) : nullptr;
    if (function == nullptr || function->outer != nullptr) return nullptr;
    return structure_type(
        cx_, {.family = "plain", .integer = top_of(cx_, *function->module).number, .source = kernel.source});
  }

  TypeRef plain(const syntax::Node& node) {
    if (where_ == nullptr) return opaque();
    const auto found = where_->module->function_at.find(&node);
    if (found == where_->module->function_at.end()) return opaque();
    return structure_type(cx_, {.family = "plain", .integer = where_->number, .source = &found->second->source});
  }

  TypeRef class_value(const syntax::ClassDef& node) {
    const std::string& module = where_->module->name;
    const TypeRef base = node.bases.size() == 1 ? evaluate(*node.bases[0]) : opaque();
    const std::string prefix =
        where_->function != nullptr ? where_->function->source.qualified_name + ".<locals>." : "";
    const std::string identity = module + ":" + prefix + node.name.text;
    if (const Structure* inherited = structure_of(cx_, base, "named_class"))
      return named_class_type(cx_, identity, inherited->names);
    if (base != dotted_value(cx_, "typing.NamedTuple"))
      return prefix.empty() ? family_value(cx_, "class", module + "." + node.name.text) : opaque();
    std::vector<std::string> fields;
    for (const syntax::Stmt* each : node.body) {
      const auto* field = each->as<syntax::AnnAssign>();
      if (field != nullptr && field->target->is<syntax::Name>())
        fields.push_back(field->target->get<syntax::Name>().id);
    }
    return named_class_type(cx_, identity, std::move(fields));
  }

  TypeRef literal(const syntax::Expr& expr) {
    if (const TypeRef number = written_integer_value(cx_, expr)) return number;
    if (const auto* number = expr.as<syntax::FloatLiteral>())
      return number->imaginary ? number_type(cx_, "complex128") : real_constant(cx_, number->value);
    if (const auto* string = expr.as<syntax::StringLiteral>())
      return string->prefix == syntax::StringLiteral::Prefix::Bytes ? opaque()
                                                                    : family_value(cx_, "text", string->text);
    const auto* constant = expr.as<syntax::Constant>();
    using Value = syntax::Constant::Value;
    if (constant == nullptr || constant->value == Value::Ellipsis) return opaque();
    return constant->value == Value::None ? none_type(cx_) : bool_constant(cx_, constant->value == Value::True);
  }

  TypeRef unary_operation(const syntax::UnaryOp& node) {
    const TypeRef operand = evaluate(*node.operand);
    if (node.op == syntax::UnaryOperator::Not) {
      const std::optional<bool> test = truth_of_constant(cx_, operand);
      return test ? bool_constant(cx_, !*test) : opaque();
    }
    if (node.op != syntax::UnaryOperator::Minus) return opaque();
    if (const std::optional<double> number = real_of_constant(cx_, operand)) return real_constant(cx_, -*number);
    const auto* digits = node.operand->as<syntax::IntLiteral>();
    if (digits != nullptr && digits->value == uint64_t{1} << 63U) return integer_constant(cx_, INT64_MIN);
    return static_operation(cx_, syntax::BinaryOperator::Sub, integer_constant(cx_, 0), operand);
  }

  std::optional<Types> elements(const syntax::Exprs& written) {
    Types values;
    for (const syntax::Expr* each : written) {
      if (const auto* starred = each->as<syntax::Starred>()) {
        const Types* items = sequence_items(cx_, evaluate(*starred->value));
        if (items == nullptr) return std::nullopt;
        values.insert(values.end(), items->begin(), items->end());
      } else {
        values.push_back(evaluate(*each));
      }
    }
    return values;
  }

  TypeRef display(const char* family, const syntax::Exprs& written) {
    std::optional<Types> members = elements(written);
    return members ? structure_type(cx_, {.family = family, .members = std::move(*members)}) : opaque();
  }

  bool merge(std::map<std::string, TypeRef>& items, const syntax::Expr& mapping) {
    const Structure* known = structure_of(cx_, evaluate(mapping), "mapping");
    if (known == nullptr) return false;
    for (const auto& [key, value] : mapping_items(*known)) items[key] = value;
    return true;
  }

  TypeRef dictionary(const syntax::Dict& node) {
    std::map<std::string, TypeRef> items;
    for (const syntax::Dict::Item& item : node.items) {
      const std::string* key = item.key != nullptr ? text_of_constant(cx_, evaluate(*item.key)) : nullptr;
      if (key != nullptr) {
        items[*key] = evaluate(*item.value);
      } else if (item.key != nullptr || !merge(items, *item.value)) {
        return opaque();
      }
    }
    return mapping_value(cx_, items);
  }

  // As in `[t(t[:]) for t in (float32, float64)]`.
  bool comprehend(const syntax::Comprehension& node, size_t depth, Types& results) {
    constexpr size_t kMostResults = 256;
    if (depth == node.clauses.size()) {
      results.push_back(evaluate(*node.element));
      return results.size() <= kMostResults;
    }
    const syntax::Comprehension::Clause& clause = node.clauses[depth];
    const auto* target = clause.target->as<syntax::Name>();
    if (target == nullptr || clause.iterable == nullptr || !clause.conditions.empty()) return false;
    const Types* items = sequence_items(cx_, evaluate(*clause.iterable));
    return items != nullptr && std::all_of(items->begin(), items->end(), [&](TypeRef item) {
             StaticEvaluator inside = *this;
             inside.targets_[target->id] = item;
             return inside.comprehend(node, depth + 1, results);
           });
  }

  TypeRef comprehension(const syntax::Comprehension& node) {
    Structure list{.family = "sequence"};
    const bool is_known = node.result == syntax::Comprehension::Result::List && comprehend(node, 0, list.members);
    return is_known ? structure_type(cx_, std::move(list)) : opaque();
  }

  TypeRef joined(const syntax::JoinedStr& node) {
    std::string text;
    for (const syntax::Expr* part : node.parts) {
      const auto* field = part->as<syntax::FormattedValue>();
      if (field != nullptr && (field->conversion != 0 || field->format_spec != nullptr)) return opaque();
      const TypeRef value = evaluate(field != nullptr ? *field->value : *part);
      if (const std::string* piece = text_of_constant(cx_, value)) {
        text += *piece;
      } else if (const std::optional<int64_t> number = integer_of_constant(cx_, value)) {
        text += std::to_string(*number);
      } else {
        return opaque();
      }
    }
    return family_value(cx_, "text", text);
  }

  TypeRef subscript(const syntax::Subscript& node) {
    const TypeRef owner = evaluate(*node.value);
    if (const Structure* dtype = structure_of(cx_, owner, "dtype")) {
      const TypeRef array = array_of_slices(cx_, dtype->argument, *node.index);
      return array != nullptr ? type_as_value(cx_, array) : opaque();
    }
    const Types* items = sequence_items(cx_, owner);
    const std::optional<int64_t> index =
        items != nullptr ? integer_of_constant(cx_, evaluate(*node.index)) : std::nullopt;
    return index && *index >= 0 && *index < std::ssize(*items) ? (*items)[static_cast<size_t>(*index)] : opaque();
  }

  TypeRef call(const syntax::Call& node) {
    const TypeRef callee = evaluate(*node.function);
    if (callee == opaque()) return callee;
    std::optional<Types> arguments = elements(node.arguments);
    if (!arguments) return opaque();
    StaticCall call{.arguments = std::move(*arguments), .loc = node.loc};
    for (const syntax::Keyword& each : node.keywords) {
      if (!each.name.empty()) {
        call.keywords[each.name.text] = evaluate(*each.value);
        call.keyword_order.push_back(each.name.text);
      } else if (!merge(call.keywords, *each.value)) {
        note_guess(cx_);
      }
    }
    return apply(callee, std::move(call));
  }

  TypeRef apply(TypeRef callee, StaticCall call) {
    const Structure* known = structure_of(cx_, callee);
    if (known == nullptr) return opaque();
    if (known->family == "partial") {
      const Types& leading = structure_of(cx_, known->members[1])->members;
      call.arguments.insert(call.arguments.begin(), leading.begin(), leading.end());
      call.keywords.merge(mapping_items(*structure_of(cx_, known->members[2])));
      return apply(known->members[0], std::move(call));
    }
    if (known->family == "plain") return call_plain(*known, call);
    if (known->family == "dtype" || known->family == "type") return signature_value(cx_, known->argument, call);
    if (known->family != "name") return opaque();
    const std::string& home = where_ != nullptr ? where_->module->name : home_;
    if (known->text == "collections.namedtuple") call.keywords.try_emplace("module", family_value(cx_, "text", home));
    const TypeRef type = construct_type(cx_, known->text, call, where_ == nullptr ? &home : nullptr);
    return type != nullptr ? type_as_value(cx_, type) : static_library_call(cx_, known->text, call);
  }

  // Follows a factory or a wrapper of `jit`, if it has one result.
  TypeRef call_plain(const Structure& callee, StaticCall call) {
    constexpr int kDeepestCall = 8;
    auto& state = cx_.part<StaticState>();
    const UserFunction& function = *user_function(cx_, callee.source);
    const std::vector<const syntax::Expr*>& results = function.names.results;
    if (!function.module->mentions_kernels || results.size() != 1 || results[0] == nullptr ||
        state.calls == kDeepestCall)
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

  Context& cx_;
  StaticNamespace* where_;
  Loc before_;
  std::string home_;
  std::map<std::string, TypeRef> targets_;  // of comprehensions
};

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
