// What parameters and arrays look like, which only their uses tell.
#include <algorithm>

#include "advice/guesses.h"
#include "syntax/unparse.h"
#include "syntax/walk.h"

namespace pyxc::advice {
namespace {

constexpr int kFarthestHint = 3;  // in assignments

bool is_arithmetic(const syntax::Expr* expr) {
  if (expr == nullptr) return false;
  if (const auto* comparison = expr->as<syntax::Compare>()) {
    return std::all_of(comparison->ops.begin(), comparison->ops.end(),
                       [](syntax::CompareOperator op) { return op <= syntax::CompareOperator::GtE; });
  }
  return expr->is<syntax::BinOp>() ||
         (expr->is<syntax::UnaryOp>() && expr->get<syntax::UnaryOp>().op != syntax::UnaryOperator::Not);
}

std::optional<ArrayGuess> array_of_dtype(const std::string& dtype) {
  static const std::map<std::string, std::string> kElements = {{"float", "double"},
                                                               {"numpy.float64", "double"},
                                                               {"numpy.double", "double"},
                                                               {"numpy.float32", "float"},
                                                               {"int", "long"},
                                                               {"numpy.int64", "long"},
                                                               {"numpy.int32", "int"},
                                                               {"numpy.intp", "Py_ssize_t"},
                                                               {"numpy.uint8", "unsigned char"}};
  if (dtype == "bool" || dtype == "numpy.bool" || dtype == "numpy.bool_")
    return ArrayGuess{.element = "unsigned char", .looks = Looks::Other, .holds_flags = true};
  const auto found = kElements.find(dtype);
  if (found == kElements.end()) return std::nullopt;
  return ArrayGuess{found->second, found->second == "double" || found->second == "float" ? Looks::Float : Looks::Int};
}

}  // namespace

// Sets have `&`, `|` and `^` too.
bool Guesses::is_on_integers(const syntax::BinOp& operation) const {
  using enum syntax::BinaryOperator;
  return operation.op == LShift || operation.op == RShift ||
         (operation.op >= And && (of(*operation.left) == Looks::Int || of(*operation.right) == Looks::Int));
}

// Whether nothing but an integer will do where `expr` stands.
bool Guesses::needs_integer(const syntax::Expr& expr) const {
  using syntax::BinaryOperator;
  const syntax::Expr* parent = outline_.parent_of(expr);
  if (parent == nullptr) return false;
  if (const auto* operation = parent->as<syntax::BinOp>()) {
    return is_on_integers(*operation) || (operation->op != BinaryOperator::Div && needs_integer(*parent));
  }
  if (const auto* call = parent->as<syntax::Call>()) {
    const std::string callee = outline_.dotted_name(function_, *call->function);
    return call->function != &expr && (callee == "range" || callee == "xrange" || callee.ends_with(".prange"));
  }
  if (parent->is<syntax::UnaryOp>()) return needs_integer(*parent);
  if (parent->is<syntax::Slice>()) return true;
  const syntax::Expr* index = parent->is<syntax::Tuple>() ? parent : &expr;
  const syntax::Expr* outer = outline_.parent_of(*index);
  const auto* subscript = outer != nullptr ? outer->as<syntax::Subscript>() : nullptr;
  if (subscript == nullptr || subscript->index != index) return false;
  const types::TypeRef indexed = c_type_of(*subscript->value);
  return indexed != nullptr && (!indexed->is_object() || indexed->is_builtin("list") || indexed->is_builtin("str"));
}

bool Guesses::is_used_as_index(const std::string& name) const {
  const std::vector<Mention>& mentions = function_.mentions_of(name);
  return std::any_of(mentions.begin(), mentions.end(), [&](const Mention& each) { return needs_integer(*each.name); });
}

// False for a use that a number would not survive, such as an attribute, a subscript or a test for None.
bool Guesses::is_in_arithmetic(const Mention& mention) const {
  const syntax::Expr* parent = outline_.parent_of(*mention.name);
  if (parent == nullptr) {
    const auto* loop = mention.stmt->as<syntax::For>();
    return (loop == nullptr || loop->iterable != mention.name) && !mention.stmt->is<syntax::Delete>();
  }
  if (const auto* call = parent->as<syntax::Call>()) {
    const std::string callee = outline_.dotted_name(function_, *call->function);
    return call->function != mention.name && callee != "len" && callee != "isinstance" && callee != "type";
  }
  if (const auto* subscript = parent->as<syntax::Subscript>()) return subscript->value != mention.name;
  if (parent->is<syntax::Compare>()) return is_arithmetic(parent);
  return !parent->is<syntax::Attribute>() && !parent->is<syntax::Starred>() && !parent->is<syntax::Comprehension>();
}

Looks Guesses::hint_from(const Mention& mention, int reach) const {
  using syntax::BinaryOperator;
  if (needs_integer(*mention.name)) return Looks::Int;
  const auto* update = mention.stmt->as<syntax::AugAssign>();
  const syntax::Expr* parent = outline_.parent_of(*mention.name);
  const auto* operation = parent != nullptr ? parent->as<syntax::BinOp>() : nullptr;
  const auto is_whole = [](BinaryOperator op) {
    return op == BinaryOperator::FloorDiv || op == BinaryOperator::LShift || op == BinaryOperator::RShift;
  };
  if ((operation != nullptr && is_whole(operation->op)) || (update != nullptr && !parent && is_whole(update->op)))
    return Looks::Int;
  if (reach == 0) return Looks::Unknown;

  // The whole of the arithmetic that it takes part in.
  const syntax::Expr* whole = mention.name;
  while (is_arithmetic(outline_.parent_of(*whole))) whole = outline_.parent_of(*whole);
  Looks met = Looks::Unknown;
  const std::function<void(const syntax::Expr&)> meet = [&](const syntax::Expr& part) {
    if (part.is<syntax::BinOp>() && part.get<syntax::BinOp>().op == BinaryOperator::Div) met = Looks::Float;
    if (is_arithmetic(&part)) return syntax::for_each_child(part, meet);
    const Looks looks = part.is<syntax::IntLiteral>() ? Looks::Unknown : of(part);
    if (has_floats(looks)) met = Looks::Float;
    // What bounds a counter is taken for an integer too, but not what multiplies one.
    if (looks == Looks::Int && met == Looks::Unknown && parent != nullptr && parent->is<syntax::Compare>()) met = looks;
  };
  meet(*whole);
  const syntax::Expr* consumer = outline_.parent_of(*whole);
  if (const auto* call = consumer != nullptr ? consumer->as<syntax::Call>() : nullptr) {
    const std::string callee = outline_.dotted_name(function_, *call->function);
    if (callee.starts_with("math.") ? !mathematical_function(*call).empty() : callee.starts_with("libc.math."))
      met = Looks::Float;
  } else if (consumer == nullptr && update != nullptr) {
    meet(whole == update->target ? *update->value : *update->target);
  } else if (const auto* assignment = mention.stmt->as<syntax::Assign>(); assignment && consumer == nullptr) {
    meet(whole == assignment->value ? *assignment->targets.front() : *assignment->value);
    // What goes into a local is a float if that local meets one.
    const auto* local = whole == assignment->value ? assignment->targets.front()->as<syntax::Name>() : nullptr;
    if (met != Looks::Unknown || local == nullptr || reach == 1 || !is_free_local(local->id)) return met;
    for (const Mention& each : function_.mentions_of(local->id)) {
      if (!outline_.is_target(*each.name) && hint_from(each, reach - 1) == Looks::Float) return Looks::Float;
    }
  }
  return met;
}

Looks Guesses::guess_parameter(const syntax::Parameter& parameter, bool from_neighbours) const {
  const std::vector<Mention>& mentions = function_.mentions_of(parameter.name.text);
  const Looks fallback =
      parameter.default_value != nullptr ? looks_of_constant(*parameter.default_value) : Looks::Unknown;
  if (fallback == Looks::Other || parameter.annotation != nullptr) return Looks::Other;
  if (!std::all_of(mentions.begin(), mentions.end(), [&](const Mention& each) { return is_in_arithmetic(each); }))
    return Looks::Other;
  Looks looks = fallback == Looks::Float ? fallback : Looks::Unknown;
  for (const Mention& each : mentions) looks = join(looks, hint_from(each, from_neighbours ? kFarthestHint : 0));
  return looks == Looks::Mixed ? Looks::Float : looks;
}

// First those that must be integers, and then those beside numbers, until no more are found.
void Guesses::guess_parameters() {
  if (function_.source == nullptr) return;
  bool from_neighbours = false;
  for (bool changed = true; changed; from_neighbours = true) {
    changed = !from_neighbours;
    for (const syntax::Parameter& each : function_.source->signature.parameters) {
      if (!is_free_local(each.name.text) || names_[each.name.text] != Looks::Unknown) continue;
      names_[each.name.text] = guess_parameter(each, from_neighbours);
      changed |= names_[each.name.text] != Looks::Unknown;
    }
    guess_arrays(false);
    settle_locals();
  }
}

void Guesses::guess_arrays(bool of_parameters) {
  for (const auto& [name, count] : function_.bindings) {
    const syntax::Parameter* parameter = function_.parameter(name);
    if (count != 1 || function_.entangled.contains(name) || (parameter != nullptr) != of_parameters) continue;
    if (const auto array = of_parameters ? array_parameter(*parameter) : new_array(name)) arrays[name] = *array;
  }
}

size_t Guesses::rank_of_shape(const syntax::Expr& shape) const {
  if (shape.is<syntax::Tuple>() || shape.is<syntax::List>()) {
    const syntax::Exprs& extents =
        shape.is<syntax::Tuple>() ? shape.get<syntax::Tuple>().elements : shape.get<syntax::List>().elements;
    const auto is_starred = [](const syntax::Expr* each) { return each->is<syntax::Starred>(); };
    return std::any_of(extents.begin(), extents.end(), is_starred) ? 0 : extents.size();
  }
  return of(shape) == Looks::Int ? 1 : 0;
}

std::optional<ArrayGuess> Guesses::new_array(const std::string& name) const {
  const std::vector<Store> stores = stores_of(name);
  if (!is_free_local(name) || !types_.variable(name)->type->is_object() || stores.size() != 1 ||
      stores[0].form != Store::Form::Plain || !outline_.starts_line(stores[0].target->name->loc)) {
    return std::nullopt;
  }
  const auto* call = stores[0].value->as<syntax::Call>();
  const std::string callee = call != nullptr ? outline_.dotted_name(function_, *call->function) : "";
  if (callee != "numpy.zeros" && callee != "numpy.empty" && callee != "numpy.ones") return std::nullopt;
  if (call->arguments.empty() || call->arguments.size() + call->keywords.size() > 2) return std::nullopt;
  const syntax::Expr* dtype = call->arguments.size() == 2 ? call->arguments[1] : nullptr;
  if (!call->keywords.empty()) {
    if (call->keywords[0].name.text != "dtype") return std::nullopt;
    dtype = call->keywords[0].value;
  }
  std::optional<ArrayGuess> array =
      array_of_dtype(dtype == nullptr ? "float" : outline_.dotted_name(function_, *dtype));
  const size_t rank = rank_of_shape(*call->arguments[0]);
  if (!array || rank == 0) return std::nullopt;
  array->rank = rank;
  array->maker = stores[0].target->stmt;
  array->is_written = true;
  return array;
}

// One that is known for an array by its type or its `shape`, and gives nothing but extents and elements.
std::optional<ArrayGuess> Guesses::array_parameter(const syntax::Parameter& parameter) const {
  const bool is_declared = parameter.type != nullptr && syntax::unparse(*parameter.type).ends_with(".ndarray");
  if ((!is_declared && !is_free_local(parameter.name.text)) || parameter.annotation != nullptr ||
      parameter.default_value != nullptr) {
    return std::nullopt;
  }
  ArrayGuess array{"double", Looks::Float, 0};
  bool has_shape = false;
  for (const Mention& each : function_.mentions_of(parameter.name.text)) {
    const syntax::Expr* parent = outline_.parent_of(*each.name);
    if (parent == nullptr) return std::nullopt;
    if (const auto* attribute = parent->as<syntax::Attribute>(); attribute && attribute->attribute.text == "shape") {
      const syntax::Expr* extent = outline_.parent_of(*parent);
      if (extent != nullptr ? !extent->is<syntax::Subscript>() : unpacked_extents(*each.stmt) < 2) return std::nullopt;
      has_shape = true;
    } else if (const auto* subscript = parent->as<syntax::Subscript>(); subscript && subscript->value == each.name) {
      const syntax::Exprs indices = indices_of(*subscript);
      const syntax::Expr* consumer = outline_.parent_of(*parent);
      const bool is_indexed_again =
          consumer != nullptr && (consumer->is<syntax::Subscript>() || consumer->is<syntax::Attribute>());
      if ((array.rank != 0 && array.rank != indices.size()) || is_indexed_again || needs_integer(*parent) ||
          std::any_of(indices.begin(), indices.end(),
                      [](const auto* index) { return index->kind == syntax::ExprKind::Slice; })) {
        return std::nullopt;
      }
      array.rank = indices.size();
      array.is_written |= outline_.is_target(*parent);
    } else if (!parent->is<syntax::Call>() ||
               outline_.dotted_name(function_, *parent->get<syntax::Call>().function) != "len") {
      return std::nullopt;
    }
  }
  return array.rank != 0 && (is_declared || has_shape) ? std::optional(array) : std::nullopt;
}

}  // namespace pyxc::advice
