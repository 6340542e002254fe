// What expressions and locals look like. guesses_from_use.cpp has parameters and arrays.
#include "advice/guesses.h"

#include <algorithm>

namespace pyxc::advice {
namespace {

using syntax::BinaryOperator;

Looks looks_of_type(types::TypeRef type) {
  if (type == nullptr) return Looks::Other;
  if (type->is(types::Kind::Integer) || type->is_builtin("int")) return Looks::Int;
  return type->is(types::Kind::Float) || type->is_builtin("float") ? Looks::Float : Looks::Other;
}

std::string last_word_of(const syntax::Expr& expr) {
  if (const auto* attribute = expr.as<syntax::Attribute>()) return attribute->attribute.text;
  return expr.is<syntax::Name>() ? expr.get<syntax::Name>().id : "";
}

// The part of `value` that `name`, which is `target` or a part of it, is given. Null if that cannot be told.
const syntax::Expr* matching_value(const syntax::Expr& target, const syntax::Expr* value, const syntax::Name& name) {
  if (&target == &name) return value;
  const auto* targets = target.as<syntax::Tuple>();
  const auto* values = value != nullptr ? value->as<syntax::Tuple>() : nullptr;
  if (targets == nullptr || values == nullptr || targets->elements.size() != values->elements.size()) return nullptr;
  for (size_t index = 0; index < targets->elements.size(); ++index) {
    if (const syntax::Expr* part = matching_value(*targets->elements[index], values->elements[index], name))
      return part;
  }
  return nullptr;
}

}  // namespace

Looks join(Looks a, Looks b) {
  return std::min(a, b) == Looks::Int && std::max(a, b) == Looks::Float ? Looks::Mixed : std::max(a, b);
}

Looks looks_of_constant(const syntax::Expr& expr) {
  if (const auto* integer = expr.as<syntax::IntLiteral>())
    return integer->value && *integer->value <= uint64_t{INT64_MAX} ? Looks::Int : Looks::Other;
  if (const auto* real = expr.as<syntax::FloatLiteral>()) return real->imaginary ? Looks::Other : Looks::Float;
  if (const auto* unary = expr.as<syntax::UnaryOp>())
    return unary->op == syntax::UnaryOperator::Minus ? looks_of_constant(*unary->operand) : Looks::Other;
  const auto* operation = expr.as<syntax::BinOp>();
  if (operation == nullptr || operation->op > BinaryOperator::Div) return Looks::Other;
  // Arithmetic on integers alone may not fit.
  const Looks both = join(looks_of_constant(*operation->left), looks_of_constant(*operation->right));
  return has_floats(both) ? Looks::Float : Looks::Other;
}

size_t unpacked_extents(const syntax::Stmt& stmt) {
  const auto* assignment = stmt.as<syntax::Assign>();
  if (assignment == nullptr || assignment->targets.size() != 1 || last_word_of(*assignment->value) != "shape") return 0;
  const auto* names = assignment->targets[0]->as<syntax::Tuple>();
  const auto is_plain = [](const syntax::Expr* each) { return each->is<syntax::Name>(); };
  const bool unpacks = assignment->value->is<syntax::Attribute>() && names != nullptr &&
                       std::all_of(names->elements.begin(), names->elements.end(), is_plain);
  return unpacks ? names->elements.size() : 0;
}

const syntax::Assign* module_constant(const Outline& outline, const std::string& name) {
  const Definition& module = outline.module();
  const auto bound = module.bindings.find(name);
  if (bound == module.bindings.end() || bound->second != 1) return nullptr;
  for (const Mention& each : module.mentions_of(name)) {
    const auto* assignment = each.stmt->as<syntax::Assign>();
    if (assignment != nullptr && assignment->loc.column == 1 && assignment->targets == syntax::Exprs{each.name} &&
        is_number(looks_of_constant(*assignment->value))) {
      return assignment;
    }
  }
  return nullptr;
}

Guesses::Guesses(const Outline& outline, const Definition& function, const NameTypes& types, bool guesses_parameters,
                 const std::map<std::string, Looks>& given)
    : outline_(outline), function_(function), types_(types), given_(given), names_(given) {
  if (guesses_parameters) {
    guess_arrays(true);
    guess_parameters();
  }
  for (const auto& [name, count] : function.bindings) {
    if (function.parameter(name) != nullptr && names_[name] == Looks::Unknown) names_[name] = Looks::Other;
  }
  settle_locals();
}

// Starts from the parameters alone, and widens each local at every store until nothing changes.
void Guesses::settle_locals() {
  std::erase_if(names_, [&](const auto& each) {
    return function_.parameter(each.first) == nullptr && !given_.contains(each.first);
  });
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto& [name, count] : function_.bindings) {
      if (!is_free_local(name) || (given_.contains(name) && function_.parameter(name) == nullptr)) continue;
      Looks looks = names_[name];
      if (function_.parameter(name) != nullptr && looks == Looks::Unknown) continue;
      for (const Store& store : stores_of(name)) looks = join(looks, of(store));
      changed |= names_[name] != looks;
      names_[name] = looks;
    }
  }
}

bool Guesses::is_free_local(const std::string& name) const {
  if (function_.source == nullptr || !function_.bindings.contains(name) || function_.entangled.contains(name))
    return false;
  const checked::Variable* variable = types_.variable(name);
  const syntax::Parameter* parameter = function_.parameter(name);
  if (parameter == nullptr) return variable != nullptr && variable->is_inferred;
  using ParameterKind = syntax::Parameter::Kind;
  return parameter->type == nullptr && parameter->kind != ParameterKind::VarPositional &&
         parameter->kind != ParameterKind::VarKeyword && variable != nullptr && is_plain_object(variable->type);
}

std::vector<Store> Guesses::stores_of(const std::string& name) const {
  std::vector<Store> stores;
  for (const Mention& mention : function_.mentions_of(name)) {
    if (!outline_.is_target(*mention.name)) continue;
    Store& store = stores.emplace_back(Store{.target = &mention});
    const syntax::Stmt& stmt = *mention.stmt;
    if (const auto* assignment = stmt.as<syntax::Assign>()) {
      for (const syntax::Expr* target : assignment->targets) {
        if (store.value == nullptr) store.value = matching_value(*target, assignment->value, *mention.name);
      }
      if (store.value != nullptr) store.form = Store::Form::Plain;
      if (unpacked_extents(*assignment) != 0) store = {Store::Form::Extent, &mention, assignment->value};
    } else if (const auto* annotated = stmt.as<syntax::AnnAssign>(); annotated && annotated->value != nullptr) {
      store = {Store::Form::Plain, &mention, annotated->value};
    } else if (const auto* update = stmt.as<syntax::AugAssign>(); update && update->target == mention.name) {
      store = {Store::Form::Augmented, &mention, update->value};
    } else if (const auto* loop = stmt.as<syntax::For>(); loop && loop->target == mention.name) {
      const auto* call = loop->iterable->as<syntax::Call>();
      const std::string callee = call != nullptr ? outline_.dotted_name(function_, *call->function) : "";
      const bool counts = callee == "range" || callee == "xrange" || callee.ends_with(".prange");
      store = {counts ? Store::Form::Counter : Store::Form::Item, &mention, loop->iterable};
    }
  }
  return stores;
}

Looks Guesses::of(const Store& store) const {
  switch (store.form) {
    case Store::Form::Plain: return of(*store.value);
    case Store::Form::Augmented:
      return of_operation(store.target->stmt->get<syntax::AugAssign>().op, of(store.target->name->id), *store.value);
    case Store::Form::Counter:
    case Store::Form::Extent: return Looks::Int;
    case Store::Form::Item: {
      const types::TypeRef type = c_type_of(*store.value);
      return type != nullptr && type->is_view() && type->axes.size() == 1 ? looks_of_type(type->element) : Looks::Other;
    }
    default: return Looks::Other;
  }
}

Looks Guesses::of(const std::string& name) const {
  const checked::Variable* variable = types_.variable(name);
  if (is_free_local(name) && variable->type->is_object())
    return names_.contains(name) ? names_.at(name) : Looks::Unknown;
  if (variable != nullptr) return looks_of_type(variable->type);
  if (!outline_.is_global(function_, name)) return Looks::Other;
  if (const syntax::Assign* constant = module_constant(outline_, name)) return looks_of_constant(*constant->value);
  const auto imported = outline_.imports.find(name);
  return imported != outline_.imports.end() && imported->second.dotted == "math.pi" ? Looks::Float : Looks::Other;
}

Looks Guesses::of(const syntax::Expr& expr) const {
  switch (expr.kind) {
    case syntax::ExprKind::Name: return of(expr.get<syntax::Name>().id);
    case syntax::ExprKind::UnaryOp: {
      const auto& unary = expr.get<syntax::UnaryOp>();
      return unary.op == syntax::UnaryOperator::Not ? Looks::Other : of(*unary.operand);
    }
    case syntax::ExprKind::BinOp: {
      const auto& operation = expr.get<syntax::BinOp>();
      return of_operation(operation.op, of(*operation.left), *operation.right);
    }
    case syntax::ExprKind::IfExp:
      return join(of(*expr.get<syntax::IfExp>().body), of(*expr.get<syntax::IfExp>().orelse));
    case syntax::ExprKind::Call: return of_call(expr.get<syntax::Call>());
    case syntax::ExprKind::Subscript: return of_subscript(expr.get<syntax::Subscript>());
    case syntax::ExprKind::Attribute: {
      const std::string dotted = outline_.dotted_name(function_, expr);
      return dotted == "math.pi" || dotted == "numpy.pi" ? Looks::Float : looks_of_type(c_type_of(expr));
    }
    default: return looks_of_constant(expr);
  }
}

Looks Guesses::of_operation(BinaryOperator op, Looks left, const syntax::Expr& right) const {
  const Looks other = of(right);
  if (left == Looks::Other || other == Looks::Other || op == BinaryOperator::MatMul) return Looks::Other;
  if (op >= BinaryOperator::LShift) return has_floats(join(left, other)) ? Looks::Other : join(left, other);
  // A power of integers soon outgrows them, and one with a fraction may be complex.
  if (op == BinaryOperator::Pow && (!right.is<syntax::IntLiteral>() || left == Looks::Int)) return Looks::Other;
  if (op == BinaryOperator::Pow) return left;
  if (left == Looks::Float || other == Looks::Float) return Looks::Float;
  if (op == BinaryOperator::Div) return outline_.source.language_level == 2 ? Looks::Other : Looks::Float;
  return left == Looks::Unknown || other == Looks::Unknown ? Looks::Unknown : join(left, other);
}

std::string Guesses::mathematical_function(const syntax::Call& call) const {
  static const std::map<std::string, size_t> kArities = {
      {"sqrt", 1}, {"exp", 1},  {"log", 1},   {"log2", 1},  {"log10", 1}, {"log1p", 1}, {"expm1", 1}, {"sin", 1},
      {"cos", 1},  {"tan", 1},  {"asin", 1},  {"acos", 1},  {"atan", 1},  {"sinh", 1},  {"cosh", 1},  {"tanh", 1},
      {"erf", 1},  {"erfc", 1}, {"hypot", 2}, {"atan2", 2}, {"fabs", 1},  {"pow", 2}};
  const std::string dotted = outline_.dotted_name(function_, *call.function);
  const bool is_numpy = dotted.starts_with("numpy.");
  if (!is_numpy && !dotted.starts_with("math.")) return {};
  std::string name = dotted.substr(dotted.find('.') + 1);
  if (is_numpy && name.starts_with("arc")) name.erase(1, 2);
  const auto arity = kArities.find(name);
  const auto fits = [&](const syntax::Expr* each) {
    return is_numpy ? of(*each) != Looks::Other : !each->is<syntax::Starred>();
  };
  const bool is_same = arity != kArities.end() && call.arguments.size() == arity->second && call.keywords.empty() &&
                       !(is_numpy && name == "pow") && std::all_of(call.arguments.begin(), call.arguments.end(), fits);
  return is_same ? name : "";
}

Looks Guesses::of_call(const syntax::Call& call) const {
  const std::string callee = outline_.dotted_name(function_, *call.function);
  if (callee == "len" || callee == "ord" || callee == "int") return Looks::Int;
  if (callee == "float" || callee == "random.random" || !mathematical_function(call).empty()) return Looks::Float;
  if (call.keywords.empty() &&
      (callee == "abs" || ((callee == "min" || callee == "max") && call.arguments.size() > 1))) {
    Looks looks = Looks::Unknown;
    for (const syntax::Expr* each : call.arguments) looks = join(looks, of(*each));
    return looks;
  }
  // A recursive call gives whatever the other paths do.
  if (call.function->is<syntax::Name>() &&
      outline_.function_named(function_, last_word_of(*call.function)) == &function_)
    return Looks::Unknown;
  const types::Signature* signature = types_.c_function(last_word_of(*call.function), call.loc.line);
  return signature != nullptr ? looks_of_type(signature->result) : Looks::Other;
}

const ArrayGuess* Guesses::array_of_element(const syntax::Expr& expr) const {
  const auto* subscript = expr.as<syntax::Subscript>();
  const auto* name = subscript != nullptr ? subscript->value->as<syntax::Name>() : nullptr;
  const auto array = name != nullptr ? arrays.find(name->id) : arrays.end();
  if (array == arrays.end()) return nullptr;
  const syntax::Exprs indices = indices_of(*subscript);
  const auto is_integer = [&](const syntax::Expr* each) { return of(*each) <= Looks::Int; };
  return indices.size() == array->second.rank && std::all_of(indices.begin(), indices.end(), is_integer)
             ? &array->second
             : nullptr;
}

Looks Guesses::of_subscript(const syntax::Subscript& subscript) const {
  if (const ArrayGuess* array = array_of_element(subscript)) return array->looks;
  const auto* attribute = subscript.value->as<syntax::Attribute>();
  if (attribute != nullptr && attribute->attribute.text == "shape" && subscript.index->is<syntax::IntLiteral>())
    return Looks::Int;
  return looks_of_type(c_type_of(subscript));
}

types::TypeRef Guesses::c_type_of(const syntax::Expr& expr) const {
  if (const auto* name = expr.as<syntax::Name>()) {
    const checked::Variable* variable = types_.variable_at(name->id, name->loc);
    return variable != nullptr ? variable->type : nullptr;
  }
  if (const auto* attribute = expr.as<syntax::Attribute>()) {
    const types::TypeRef holder = c_type_of(*attribute->value);
    const bool has_fields = holder != nullptr && (!holder->is_object() || holder->is_extension());
    return has_fields ? types_.field(attribute->attribute.text, expr.loc.line) : nullptr;
  }
  const auto* subscript = expr.as<syntax::Subscript>();
  const types::TypeRef whole = subscript != nullptr ? c_type_of(*subscript->value) : nullptr;
  if (whole == nullptr || !(whole->is_view() || whole->is_pointer_like())) return nullptr;
  const syntax::Exprs indices = indices_of(*subscript);
  const auto is_slice = [](const syntax::Expr* each) { return each->is<syntax::Slice>(); };
  const bool is_element = indices.size() == std::max<size_t>(whole->axes.size(), 1) &&
                          std::none_of(indices.begin(), indices.end(), is_slice);
  return is_element ? whole->element : nullptr;
}

}  // namespace pyxc::advice
