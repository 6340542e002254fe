#include "sema/kernels/array_survey.h"

#include <algorithm>

#include "sema/kernels/array_expressions.h"
#include "sema/kernels/values.h"
#include "sema/parts.h"
#include "sema/views.h"

namespace pyxc::sema::kernels {
namespace array_survey {
namespace {

using Form = ArraySurvey::Form;

// The resolver walks a long sum in a loop, so this must not overflow the stack where that would not.
constexpr int kDeepest = 200;

struct Notes {
  std::map<std::pair<const Scope*, std::string>, std::string> imports;
  std::map<const Variable*, ArraySurvey> hints;
};

TypeRef number_held(Context& cx, TypeRef view) {
  const TypeRef element = view->element;
  const bool is_bint = element->is(Kind::Bool) && element->bits != 8;
  return element->is_numeric() && !is_bint ? kernel_number(cx, element) : nullptr;
}

ArraySurvey of_type(Context& cx, TypeRef type) {
  const TypeRef view = type == nullptr || type->is_view() ? type : buffer_view_type(cx, type);
  if (view == nullptr || number_held(cx, view) == nullptr) return {};
  return {.form = view->is_ndarray ? Form::Array
                  : view == type   ? Form::View
                                   : Form::Object,
          .element = number_held(cx, view),
          .rank = static_cast<int>(view->axes.size())};
}

const Variable* variable_named(Context& cx, const syntax::Expr& expr) {
  const auto* name = expr.as<syntax::Name>();
  const Entity* entity = name == nullptr ? nullptr : lookup(cx, mangle(cx, name->id));
  return entity != nullptr && entity->form == Entity::Form::Variable ? entity->variable : nullptr;
}

// That of a variable, or of a field reached from one; null for anything else.
TypeRef declared_type(Context& cx, const syntax::Expr& expr) {
  if (const Variable* named = variable_named(cx, expr)) return named->type;
  const auto* attribute = expr.as<syntax::Attribute>();
  const TypeRef owner = attribute == nullptr ? nullptr : declared_type(cx, *attribute->value);
  if (owner == nullptr || !owner->is_extension()) return nullptr;
  const Enter quietly(cx);
  ++cx.muted;
  const Expr* member = c_member(cx, zero(cx, owner, expr.loc), mangle(cx, attribute->attribute.text), expr.loc);
  return member == nullptr ? nullptr : member->type;
}

bool is_constant_of(const syntax::Expr* expr, syntax::Constant::Value value) {
  return expr->is<syntax::Constant>() && expr->get<syntax::Constant>().value == value;
}

ArraySurvey operation_on(const std::vector<ArraySurvey>& operands, bool is_native, int own_operations = 1) {
  ArraySurvey whole{.operations = own_operations};
  for (const ArraySurvey& each : operands) {
    whole.form = std::max(whole.form, each.form);
    whole.operations += each.operations;
  }
  if (whole.form == Form::Other) return {};
  whole.form = is_native || whole.form >= Form::Array ? Form::Native : Form::General;
  return whole;
}

class Surveyor {
 public:
  explicit Surveyor(Context& cx) : cx_(cx) {}

  ArraySurvey of(const syntax::Expr& expr) {
    if (depth_ == kDeepest) return {};
    ++depth_;
    const ArraySurvey found = by_kind(expr);
    --depth_;
    return found;
  }

 private:
  ArraySurvey by_kind(const syntax::Expr& expr) {
    if (const Variable* named = variable_named(cx_, expr)) {
      const auto& hints = cx_.part<Notes>().hints;
      return hints.contains(named) ? hints.at(named) : of_type(cx_, named->type);
    }
    if (const auto* attribute = expr.as<syntax::Attribute>()) return of_attribute(*attribute);
    if (const auto* subscript = expr.as<syntax::Subscript>()) return of_subscript(*subscript);
    if (const auto* call = expr.as<syntax::Call>()) return of_call(*call);
    if (const auto* operation = expr.as<syntax::BinOp>()) return of_pair(*operation->left, *operation->right);
    if (const auto* comparison = expr.as<syntax::Compare>()) return of_comparison(*comparison);
    const auto* operation = expr.as<syntax::UnaryOp>();
    if (operation == nullptr || operation->op == syntax::UnaryOperator::Not) return {};
    const ArraySurvey operand = of(*operation->operand);
    return operation_on({operand}, operand.form == Form::View);
  }

  ArraySurvey of_pair(const syntax::Expr& left, const syntax::Expr& right) {
    const ArraySurvey first = of(left);
    const ArraySurvey second = of(right);
    const bool is_native = is_native_pair(cx_, left, first, right, second);
    // What a view and an arbitrary object give is for that object to say.
    if (!is_native && std::max(first.form, second.form) == Form::View) return {};
    return operation_on({first, second}, is_native);
  }

  ArraySurvey of_comparison(const syntax::Compare& comparison) {
    using Operator = syntax::CompareOperator;
    const Operator op = comparison.ops[0];
    if (comparison.ops.size() != 1 || op > Operator::GtE) return {};
    const syntax::Expr& right = *comparison.comparators[0];
    // In Cython, two views are equal if they are one object.
    if (op <= Operator::NotEq && of(right).form == Form::View && of(*comparison.left).form == Form::View) return {};
    return is_constant_of(&right, syntax::Constant::Value::None) ? ArraySurvey{} : of_pair(*comparison.left, right);
  }

  ArraySurvey of_attribute(const syntax::Attribute& attribute) {
    const std::string& name = attribute.attribute.text;
    if (const TypeRef type = declared_type(cx_, attribute)) return of_type(cx_, type);
    if (name != "T" && name != "real" && name != "imag") return {};
    const ArraySurvey owner = of(*attribute.value);
    if (owner.form == Form::View && name == "T") return owner;
    return owner.form == Form::View || owner.form >= Form::Array ? operation_on({owner}, true, 0) : ArraySurvey{};
  }

  ArraySurvey of_subscript(const syntax::Subscript& subscript) {
    ArraySurvey whole = of(*subscript.value);
    if (whole.form == Form::Other) return {};
    bool keeps_axes = false, has_arrays = false;
    int dropped = 0;
    for (const syntax::Expr* entry : index_entries(subscript)) {
      const bool is_new_axis = is_constant_of(entry, syntax::Constant::Value::None);
      const bool keeps =
          is_new_axis || entry->is<syntax::Slice>() || is_constant_of(entry, syntax::Constant::Value::Ellipsis);
      keeps_axes |= keeps;
      dropped += is_new_axis ? -1 : keeps ? 0 : 1;
      has_arrays |= of(*entry).form != Form::Other;
      // A memoryview takes any object for an integer, where an array may be given a list or a slice.
      has_arrays = has_arrays ||
                   (whole.form == Form::Array && !keeps && prefer_c(resolve_quietly(cx_, *entry))->type->is_object());
    }
    const bool is_object = whole.form == Form::Object || whole.form == Form::General;
    if (has_arrays) return is_object ? ArraySurvey{} : operation_on({whole}, true);
    if (whole.form == Form::Native) return whole;
    if (!keeps_axes && whole.rank <= dropped) return {};
    if (whole.form != Form::View) return operation_on({whole}, false, 0);
    whole.rank -= dropped;
    return whole;
  }

  ArraySurvey of_call(const syntax::Call& call) {
    std::string name = numpy_name(cx_, *call.function);
    std::vector<ArraySurvey> operands;
    bool is_native = !cx_.has_gil;
    if (name.empty()) {
      const auto* method = call.function->as<syntax::Attribute>();
      if (method == nullptr || operands.emplace_back(of(*method->value)).form == Form::Other) return {};
      name = "array." + method->attribute.text;
      if (operands[0].form == Form::View && name == "array.copy") return {};
      is_native |= operands[0].form == Form::View;
    }
    const bool has_object_receiver = !operands.empty() && !is_native && operands[0].form < Form::Array;
    for (const syntax::Expr* argument : call.arguments) {
      if (argument->is<syntax::Starred>()) return {};
      const auto* tuple = argument->as<syntax::Tuple>();
      for (const syntax::Expr* each : tuple != nullptr ? tuple->elements : syntax::Exprs{argument}) {
        operands.push_back(of(*each));
      }
    }
    for (const syntax::Keyword& keyword : call.keywords) {
      if (keyword.name.empty()) return {};
    }
    const ArraySurvey whole = operation_on(operands, is_native, name == "numpy.asarray" ? 0 : 1);
    if (whole.form == Form::General) return is_pure_array_call(name, call) ? whole : ArraySurvey{};
    return whole.form == Form::Native && !has_object_receiver && is_library_name(cx_, name) ? whole : ArraySurvey{};
  }

  Context& cx_;
  int depth_ = 0;
};

// `NDArray[np.float64]`, or `np.ndarray[tuple[int, int], np.dtype[np.float64]]`.
ArraySurvey hint_in(Context& cx, const syntax::Expr& annotation) {
  const auto* generic = annotation.as<syntax::Subscript>();
  const std::string name = generic == nullptr ? "" : numpy_name(cx, *generic->value);
  if (name != "numpy.typing.NDArray" && name != "numpy.ndarray") return {};
  const syntax::Exprs arguments = index_entries(*generic);
  const auto* dtype = arguments.back()->as<syntax::Subscript>();
  const std::string number = numpy_name(cx, dtype != nullptr ? *dtype->index : *arguments.back());
  ArraySurvey hint{.form = Form::Object, .element = number_type(cx, number.substr(number.find('.') + 1))};
  if (const auto* shape = arguments.size() == 2 ? arguments[0]->as<syntax::Subscript>() : nullptr) {
    const syntax::Exprs extents = index_entries(*shape);
    if (!extents.back()->is<syntax::Constant>()) hint.rank = static_cast<int>(extents.size());
  }
  return hint.element == nullptr ? ArraySurvey{} : hint;
}

}  // namespace
}  // namespace array_survey

void note_array_import(Context& cx, const std::string& name, const std::string& dotted) {
  auto& imports = cx.part<array_survey::Notes>().imports;
  const bool is_numpy = dotted == "numpy" || dotted.starts_with("numpy.");
  // A name that two imports bind differently is known to be neither.
  const auto [entry, is_new] = imports.try_emplace({cx.scope, name}, is_numpy ? dotted : "");
  if (!is_new && entry->second != dotted) entry->second.clear();
}

void note_array_hints(Context& cx, const syntax::FunctionDef& source) {
  const Scope& inside = *cx.scope;
  const Enter outside(cx, inside.parent);
  for (const syntax::Parameter& each : source.signature.parameters) {
    const Entity* parameter = each.annotation == nullptr ? nullptr : inside.find(mangle(cx, each.name.text));
    if (parameter == nullptr || parameter->variable == nullptr || !parameter->variable->type->is_object()) continue;
    const ArraySurvey hint = array_survey::hint_in(cx, *each.annotation);
    if (hint.element != nullptr) cx.part<array_survey::Notes>().hints[parameter->variable] = hint;
  }
}

std::string numpy_name(Context& cx, const syntax::Expr& expr) {
  if (const auto* attribute = expr.as<syntax::Attribute>()) {
    const std::string owner = numpy_name(cx, *attribute->value);
    return owner.empty() ? "" : owner + "." + attribute->attribute.text;
  }
  const auto* name = expr.as<syntax::Name>();
  if (name == nullptr) return "";
  const auto& imports = cx.part<array_survey::Notes>().imports;
  for (const Scope* scope = cx.scope; scope != nullptr; scope = scope->parent) {
    const Entity* entity = scope->find(name->id);
    if (entity != nullptr && entity->form == Entity::Form::Callable) break;
    if (const auto found = imports.find({scope, name->id}); found != imports.end()) return found->second;
    if (entity != nullptr) break;
  }
  return "";
}

syntax::Exprs index_entries(const syntax::Subscript& subscript) {
  const auto* tuple = subscript.index->as<syntax::Tuple>();
  return tuple != nullptr && !tuple->elements.empty() ? tuple->elements : syntax::Exprs{subscript.index};
}

Expr* resolve_quietly(Context& cx, const syntax::Expr& expr) {
  const Enter quietly(cx);
  ++cx.muted;
  return resolve(cx, expr);
}

bool is_native_pair(Context& cx, const syntax::Expr& left, const ArraySurvey& first, const syntax::Expr& right,
                    const ArraySurvey& second) {
  using Form = ArraySurvey::Form;
  if (first.form >= Form::Array || second.form >= Form::Array) return true;
  if (first.form != Form::View && second.form != Form::View) return false;
  if (first.form == second.form) return true;
  // Beside a Python object, a view is a buffer, which NumPy already takes.
  if (first.form != Form::Other && second.form != Form::Other) return false;
  const syntax::Expr& other = first.form == Form::View ? right : left;
  const std::string constant = numpy_name(cx, other);
  return constant == "numpy.pi" || constant == "numpy.e" || prefer_c(resolve_quietly(cx, other))->type->is_numeric();
}

bool is_pure_array_call(const std::string& name, const syntax::Call& call) {
  // By the number of arguments, beyond which would come `out`.
  static const std::vector<std::set<std::string_view>> kElementwise = {
      {},
      {"abs",     "asarray", "absolute", "arccos",     "arccosh",  "arcsin",  "arcsinh", "arctan",
       "arctanh", "cbrt",    "ceil",     "cos",        "cosh",     "deg2rad", "degrees", "exp",
       "exp2",    "expm1",   "fabs",     "floor",      "isfinite", "isinf",   "isnan",   "log",
       "log10",   "log1p",   "log2",     "negative",   "rad2deg",  "radians", "rint",    "sign",
       "sin",     "sinh",    "sqrt",     "reciprocal", "square",   "tan",     "tanh",    "trunc"},
      {"add", "arctan2", "divide", "hypot", "maximum", "minimum", "multiply", "power", "subtract", "true_divide"},
      {"clip", "where"}};
  static const std::set<std::string_view> kReductions = {"all", "any", "max", "mean", "min", "prod", "sum"};
  const std::string_view word = std::string_view(name).substr(name.find('.') + 1);
  const size_t count = call.arguments.size() + (name.starts_with("array.") ? 1 : 0);
  if (!kReductions.contains(word)) {
    return name.starts_with("numpy.") && call.keywords.empty() && count < kElementwise.size() &&
           kElementwise[count].contains(word);
  }
  return count <= 2 && std::all_of(call.keywords.begin(), call.keywords.end(), [](const syntax::Keyword& each) {
           return each.name.text == "axis" || each.name.text == "keepdims";
         });
}

ArraySurvey survey_arrays(Context& cx, const syntax::Expr& expr) { return array_survey::Surveyor(cx).of(expr); }

}  // namespace pyxc::sema::kernels
