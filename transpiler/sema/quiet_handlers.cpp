#include "sema/quiet_handlers.h"

#include <algorithm>

namespace pyxc::sema {
namespace {

// Each function gives whether a construct can be quiet, and adds the tests on which that depends.
class QuietnessSurvey {
 public:
  explicit QuietnessSurvey(Context& cx) : cx_(cx) {}

  Expr* run(const syntax::Try::Handler& handler) {
    constexpr size_t kMostStatements = 4;  // lowering makes a second copy of them
    const auto is_quiet = [this](const syntax::Stmt* each) { return statement(*each); };
    const bool can_be_quiet = handler.target == nullptr && handler.body.size() <= kMostStatements &&
                              std::all_of(handler.body.begin(), handler.body.end(), is_quiet);
    if (!can_be_quiet || any_error(tests_)) return boolean(cx_, false, handler.loc);
    if (tests_.empty()) return boolean(cx_, true, handler.loc);
    Expr* all = tests_[0];
    for (size_t index = 1; index < tests_.size(); ++index) all = logical_and(cx_, all, tests_[index]);
    return all;
  }

 private:
  bool statement(const syntax::Stmt& stmt) {
    if (stmt.is<syntax::Pass>() || stmt.is<syntax::Break>() || stmt.is<syntax::Continue>()) return true;
    if (const auto* leaving = stmt.as<syntax::Return>()) {
      if (leaving->value == nullptr) return !cx_.state->result->is_view();
      return stores_as_is(value(*leaving->value), cx_.state->result);
    }
    if (const auto* update = stmt.as<syntax::AugAssign>()) return counts(*update);
    if (const auto* assignment = stmt.as<syntax::Assign>()) {
      return assignment->targets.size() == 1 && assigns(*assignment->targets[0], *assignment->value);
    }
    const auto* evaluated = stmt.as<syntax::ExprStmt>();
    const auto* call = evaluated != nullptr ? evaluated->value->as<syntax::Call>() : nullptr;
    return call != nullptr && appends(*call);
  }

  // A local of this function that holds an object or a number, or null.
  Expr* local(const syntax::Expr& expr) const {
    const auto* name = expr.as<syntax::Name>();
    const Entity* entity = name != nullptr ? lookup(cx_, mangle(cx_, name->id)) : nullptr;
    if (entity == nullptr || entity->form != Entity::Form::Variable) return nullptr;
    Variable* found = entity->variable;
    const bool is_own = found->storage == Variable::Storage::Local && found->owner == cx_.state->function;
    return is_own && (found->type->is_object() || found->type->is_numeric()) ? variable(cx_, found, expr.loc) : nullptr;
  }

  // The value of a literal or a bound local, or null.
  Expr* value(const syntax::Expr& expr) {
    const auto* negated = expr.as<syntax::UnaryOp>();
    const syntax::Expr& bare =
        negated != nullptr && negated->op == syntax::UnaryOperator::Minus ? *negated->operand : expr;
    if (bare.is<syntax::IntLiteral>() || bare.is<syntax::FloatLiteral>() || expr.is<syntax::Constant>() ||
        expr.is<syntax::StringLiteral>()) {
      return resolve(cx_, expr);
    }
    Expr* read = local(expr);
    // The tests are made before the first statement, so they say nothing of what that has changed.
    if (read == nullptr || assigned_.contains(read->variable)) return nullptr;
    if (!read->type->is_object()) return read->variable->is_checked ? nullptr : read;
    tests_.push_back(logical_not(cx_, make(cx_, ExprKind::IsNull, cx_.types.bint, expr.loc, {read})));
    return read;
  }

  bool stores_as_is(const Expr* stored, TypeRef type) const {
    if (stored == nullptr || is_error(stored)) return false;
    if (type == cx_.types.object) return stored->type->is_object() || stored->type->is_numeric();
    if (type->is_object()) return is_none(stored) || stored->type == type;
    return type->is_numeric() && stored->type->is_numeric();
  }

  bool require(const char* test, const Exprs& operands) {
    const auto is_object = [](const Expr* each) { return each != nullptr && each->type->is_object(); };
    if (!is_object(operands[0]) || std::find(operands.begin(), operands.end(), nullptr) != operands.end()) return false;
    tests_.push_back(primitive(cx_, test, operands, operands[0]->loc));
    return true;
  }

  // Adds or subtracts an int that fits a float.
  bool counts(const syntax::AugAssign& update) {
    constexpr size_t kMostDigits = 8;
    const auto* step = update.value->as<syntax::IntLiteral>();
    const bool is_additive = update.op == syntax::BinaryOperator::Add || update.op == syntax::BinaryOperator::Sub;
    if (step == nullptr || step->digits.size() > kMostDigits || !is_additive) return false;
    if (const auto* item = update.target->as<syntax::Subscript>()) {
      return !has_stored_item_ && require("item_is_plain_number", {value(*item->value), value(*item->index)});
    }
    Expr* counter = local(*update.target) != nullptr ? value(*update.target) : nullptr;
    if (counter == nullptr) return false;
    assigned_.insert(counter->variable);
    if (counter->type->is_numeric()) return !cx_.directives.on("overflowcheck");
    return counter->type == cx_.types.object && require("is_plain_number", {counter});
  }

  // As `value`, but it may also be an empty list.
  Expr* stored_value(const syntax::Expr& expr) {
    const bool is_empty = (expr.is<syntax::List>() && expr.get<syntax::List>().elements.empty());
    return is_empty ? resolve(cx_, expr) : value(expr);
  }

  bool assigns(const syntax::Expr& target, const syntax::Expr& source) {
    const Expr* stored = stored_value(source);
    if (const auto* item = target.as<syntax::Subscript>()) {
      has_stored_item_ = true;
      return stores_as_is(stored, cx_.types.object) &&
             require("is_plain_dict_key", {value(*item->value), value(*item->index)});
    }
    const Expr* place = local(target);
    if (place != nullptr) assigned_.insert(place->variable);
    return place != nullptr && stores_as_is(stored, place->type);
  }

  bool appends(const syntax::Call& call) {
    const auto* method = call.function->as<syntax::Attribute>();
    return method != nullptr && method->attribute.text == "append" && call.arguments.size() == 1 &&
           call.keywords.empty() && stores_as_is(value(*call.arguments[0]), cx_.types.object) &&
           require("is_plain_list", {value(*method->value)});
  }

  Context& cx_;
  Exprs tests_;
  std::set<const Variable*> assigned_;
  bool has_stored_item_ = false;
};

}  // namespace

Expr* quietness_test(Context& cx, const syntax::Try::Handler& handler) {
  // While types are being inferred, the tree is thrown away.
  if (cx.is_trial() || !cx.directives.on("optimize.lazy_tracebacks")) return boolean(cx, false, handler.loc);
  const Enter quietly(cx);
  ++cx.muted;
  return QuietnessSurvey(cx).run(handler);
}

}  // namespace pyxc::sema
