// Reads the checked body of a team; see the header.
#include "sema/parallel_variables.h"

#include <algorithm>

#include "sema/checked_walk.h"
#include "syntax/walk.h"

namespace pyxc::sema {
namespace {

using types::Binary;

template <typename Items, typename Item>
bool lists(const Items& items, const Item& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

Variable* assigned_variable(const Stmt& stmt) {
  if (stmt.kind != StmtKind::Assign || stmt.target->kind != ExprKind::Variable) return nullptr;
  Variable* target = stmt.target->variable;
  return target->type->is_object() || target->storage == Variable::Storage::Extern ? nullptr : target;
}

std::optional<Binary> combining_operator(Binary op) {
  switch (op) {
    case Binary::Add:
    case Binary::AddChecked:
    case Binary::Subtract:
    case Binary::SubtractChecked: return Binary::Add;
    case Binary::Multiply:
    case Binary::MultiplyChecked: return Binary::Multiply;
    case Binary::And:
    case Binary::Or:
    case Binary::Xor:
    case Binary::Minimum:
    case Binary::Maximum: return op;
    default: return std::nullopt;
  }
}

bool is_negation(const Expr* expr) { return expr->kind == ExprKind::Unary && expr->unary == types::Unary::Not; }

struct AugmentedAssignments {
  std::map<Loc, Binary> operators;  // by where the name stands
};

// How the body of a team uses one variable.
class VariableUses {
 public:
  VariableUses(const Body& team, const Variable* subject, const AugmentedAssignments& augmented)
      : subject_(subject), augmented_(augmented) {
    std::vector<const Stmt*> assignments;
    checked::Walker{.on_stmt =
                        [&](Stmt& stmt) {
                          if (stmt.kind == StmtKind::Bind) bound_[stmt.number] = stmt.value;
                          if (assigned_variable(stmt) == subject) assignments.push_back(&stmt);
                        },
                    .on_expr =
                        [&](Expr& expr) {
                          if (expr.kind == ExprKind::Variable && expr.variable == subject) mentions_.push_back(&expr);
                        }}
        .walk(team);
    for (const Stmt* assignment : assignments) add_assignment(*assignment);
  }

  bool is_reset = false;  // by an assignment that does not combine the old value
  std::optional<Binary> combine;
  const Stmt* conflict = nullptr;  // combines it by a second operator

  const Expr* other_read() const {
    std::multiset<const Expr*> expected = accounted_;
    for (const Expr* mention : mentions_) {
      const auto found = expected.find(mention);
      if (found == expected.end()) return mention;
      expected.erase(found);
    }
    return nullptr;
  }

 private:
  const Expr* underlying(const Expr* expr) const {
    for (;;) {
      if (expr->kind == ExprKind::Cast || (expr->kind == ExprKind::Block && !expr->operands.empty())) {
        expr = expr->operands[0];
      } else if (is_negation(expr) && is_negation(expr->operands[0]) &&
                 expr->operands[0]->operands[0]->type->is(Kind::Bool)) {
        expr = expr->operands[0]->operands[0];
      } else if (expr->kind == ExprKind::Temporary && bound_.contains(expr->number)) {
        expr = bound_.at(expr->number);
      } else {
        return expr;
      }
    }
  }

  // The read of the variable that `expr` combines with other values by `op` alone, or null.
  const Expr* combined_read(const Expr* expr, Binary op) const {
    expr = underlying(expr);
    if (expr->kind == ExprKind::Variable) return expr->variable == subject_ ? expr : nullptr;
    if (expr->kind != ExprKind::Binary || combining_operator(expr->binary) != op) return nullptr;
    if (const Expr* read = combined_read(expr->operands[0], op)) return read;
    const bool commutes = expr->binary != Binary::Subtract && expr->binary != Binary::SubtractChecked;
    return commutes ? combined_read(expr->operands[1], op) : nullptr;
  }

  void add_assignment(const Stmt& assignment) {
    accounted_.insert(assignment.target);
    const Expr* value = underlying(assignment.value);
    auto op = value->kind == ExprKind::Binary ? combining_operator(value->binary) : std::nullopt;
    const Expr* read = op && subject_->type->is_numeric() ? combined_read(value, *op) : nullptr;
    if (const auto noted = augmented_.operators.find(assignment.target->loc);
        read == nullptr && noted != augmented_.operators.end() && subject_->type->is_numeric()) {
      op = noted->second;
      for (const Expr* mention : mentions_) {
        if (mention->loc == noted->first && read == nullptr) read = mention;
      }
    }
    if (read == nullptr) {
      is_reset = true;
      return;
    }
    accounted_.insert(read);
    if (combine && combine != op) conflict = &assignment;
    combine = op;
  }

  const Variable* subject_;
  const AugmentedAssignments& augmented_;
  std::map<uint32_t, const Expr*> bound_;
  std::vector<const Expr*> mentions_;
  std::multiset<const Expr*> accounted_;  // targets, and the reads that are combined
};

// Cython lets a parallel block read a reduction between its loops, so that is only a warning.
void report_partial_read(Context& cx, const Body& team, const Expr& read) {
  bool is_in_loop = false;
  checked::Walker{.on_stmt = [&](Stmt& stmt) {
    if (stmt.kind != StmtKind::Parallel) return;
    checked::Walker{.on_expr = [&](Expr& expr) { is_in_loop |= &expr == &read; }}.walk(stmt.body);
  }}.walk(team);
  const std::string& name = read.variable->name;
  (is_in_loop ? cx.error(Diag::Parallel, read.loc, "cannot read the reduction '{}' while the threads run", name)
              : cx.warning(Diag::Race, read.loc, "the reduction '{}' is not complete here", name))
      .with_hint("each thread holds only its own part until the parallel section ends");
}

// A variable that an iteration reads before it can have assigned it would carry a value between threads.
void warn_of_carried_values(Context& cx, const Stmt& loop, const checked::ParallelPlan& team) {
  std::vector<Variable*> unassigned = loop.parallel->results;
  std::erase_if(unassigned, [&](const Variable* each) { return !lists(team.privates, each); });
  std::set<const Expr*> targets;
  checked::Walker{
      .on_stmt = [&](Stmt& stmt) { targets.insert(stmt.target); },
      .on_expr =
          [&](Expr& expr) {
            if (expr.kind == ExprKind::Address) targets.insert(expr.operands[0]);
            if (expr.kind != ExprKind::Variable || !lists(unassigned, expr.variable)) return;
            std::erase(unassigned, expr.variable);
            if (targets.contains(&expr)) return;
            cx.warning(Diag::Race, expr.loc,
                       "'{}' is read before this iteration assigns it, and each thread has its own",
                       expr.variable->name)
                .with_hint("to combine values across iterations, use only '+=', '*=', '&=', '|=', '^=', min or max");
          }}
      .walk(loop.body);
}

// Whether every thread gives `expr` the same value in every iteration.
bool is_uniform(const Expr* expr, const checked::ParallelPlan& team, const std::map<uint32_t, const Expr*>& bound) {
  switch (expr->kind) {
    case ExprKind::Integer: return true;
    case ExprKind::Variable: return !lists(team.privates, expr->variable);
    case ExprKind::Temporary: return bound.contains(expr->number) && is_uniform(bound.at(expr->number), team, bound);
    case ExprKind::Cast:
    case ExprKind::Unary:
    case ExprKind::Binary:
      return std::all_of(expr->operands.begin(), expr->operands.end(),
                         [&](const Expr* operand) { return is_uniform(operand, team, bound); });
    default: return false;
  }
}

// Looks only at the statements that every iteration runs, and stops at a call, which might take a lock.
void warn_of_shared_stores(Context& cx, const Body& body, const checked::ParallelPlan& team,
                           std::map<uint32_t, const Expr*>& bound) {
  for (const Stmt* stmt : body) {
    if (stmt->kind == StmtKind::Evaluate) return;
    if (stmt->kind == StmtKind::Bind) bound[stmt->number] = stmt->value;
    if (stmt->kind == StmtKind::Block || stmt->kind == StmtKind::Range)
      warn_of_shared_stores(cx, stmt->body, team, bound);
    if (stmt->kind != StmtKind::Assign || is_uniform(stmt->value, team, bound)) continue;
    const Expr* target = stmt->target;
    if (target->kind != ExprKind::ViewElement && target->kind != ExprKind::Index) continue;
    if (std::all_of(target->operands.begin(), target->operands.end(),
                    [&](const Expr* operand) { return is_uniform(operand, team, bound); })) {
      cx.warning(Diag::Race, target->loc, "every iteration of the parallel loop writes this same element")
          .with_hint("accumulate in a local variable, which becomes a reduction, and store it after the loop");
    }
  }
}

}  // namespace

std::vector<Variable*> assigned_variables(const Body& body) {
  std::vector<Variable*> variables;
  checked::Walker{.on_stmt = [&](Stmt& stmt) {
    Variable* assigned = assigned_variable(stmt);
    if (assigned != nullptr && !lists(variables, assigned)) variables.push_back(assigned);
  }}.walk(body);
  return variables;
}

void note_augmented_assignments(Context& cx, const syntax::Block& body) {
  using Operator = syntax::BinaryOperator;
  static const std::map<Operator, Binary> kCombining = {
      {Operator::Add, Binary::Add}, {Operator::Sub, Binary::Add}, {Operator::Mul, Binary::Multiply},
      {Operator::And, Binary::And}, {Operator::Or, Binary::Or},   {Operator::Xor, Binary::Xor}};
  for (const syntax::Stmt* stmt : body) {
    if (const auto* update = stmt->as<syntax::AugAssign>(); update != nullptr && kCombining.contains(update->op)) {
      cx.part<AugmentedAssignments>().operators[update->target->loc] = kCombining.at(update->op);
    }
    syntax::for_each_child(
        *stmt, [](const syntax::Expr&) {},
        [&](const syntax::Stmt& inner) { note_augmented_assignments(cx, {&inner}); });
  }
}

void classify_variables(Context& cx, const Body& team, checked::ParallelPlan& plan) {
  for (Variable* assigned : assigned_variables(team)) {
    const VariableUses uses(team, assigned, cx.part<AugmentedAssignments>());
    if (uses.is_reset || !uses.combine) {
      plan.privates.push_back(assigned);
    } else if (uses.conflict != nullptr) {
      cx.error(Diag::Parallel, uses.conflict->loc, "the reduction '{}' is combined by two different operators",
               assigned->name);
    } else {
      if (const Expr* read = uses.other_read()) report_partial_read(cx, team, *read);
      plan.reductions.push_back({assigned, *uses.combine});
    }
  }
}

void warn_of_races(Context& cx, const Stmt& loop, const checked::ParallelPlan& team) {
  warn_of_carried_values(cx, loop, team);
  std::map<uint32_t, const Expr*> bound;
  warn_of_shared_stores(cx, loop.body, team, bound);
}

}  // namespace pyxc::sema
