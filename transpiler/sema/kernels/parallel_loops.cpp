// `prange` in kernels. Threads share a loop only if the order of its turns can show in nothing but the rounding of its
// reductions; any other runs in order, with a remark.
#include <algorithm>

#include "sema/kernels/frames.h"
#include "sema/parallel_plan.h"
#include "sema/parallel_variables.h"
#include "syntax/walk.h"

namespace pyxc::sema::kernels {
namespace {

using syntax::BinaryOperator;
using types::Binary;

std::optional<Binary> reducing_operator(BinaryOperator op) {
  switch (op) {
    case BinaryOperator::Add:
    case BinaryOperator::Sub: return Binary::Add;
    case BinaryOperator::Mul:
    case BinaryOperator::Div: return Binary::Multiply;
    case BinaryOperator::And: return Binary::And;
    case BinaryOperator::Or: return Binary::Or;
    case BinaryOperator::Xor: return Binary::Xor;
    default: return std::nullopt;
  }
}

// How the body of a loop uses one name.
struct ReductionSearch {
  const std::string& name;
  std::set<Binary> operators;
  bool has_other_use = false;

  bool is_name(const syntax::Expr& expr) const {
    return expr.is<syntax::Name>() && expr.get<syntax::Name>().id == name;
  }

  bool mentions(const syntax::Expr& expr) const {
    Names names;
    add_mentions(expr, names);
    return names.contains(name);
  }

  // The operator by which `expr` combines the name with values that do not depend on it.
  std::optional<Binary> combining(const syntax::Expr& expr) const {
    const auto either = [&](Binary op, const syntax::Expr& own, const syntax::Expr& other) {
      return !mentions(other) && (is_name(own) || combining(own) == op);
    };
    if (const auto* operation = expr.as<syntax::BinOp>()) {
      const auto op = reducing_operator(operation->op);
      const bool commutes = operation->op != BinaryOperator::Sub && operation->op != BinaryOperator::Div;
      const bool fits = op && (either(*op, *operation->left, *operation->right) ||
                               (commutes && either(*op, *operation->right, *operation->left)));
      return fits ? op : std::nullopt;
    }
    const auto* call = expr.as<syntax::Call>();
    const auto* callee = call != nullptr ? call->function->as<syntax::Name>() : nullptr;
    if (callee == nullptr || call->arguments.size() != 2 || (callee->id != "min" && callee->id != "max")) return {};
    const Binary op = callee->id == "min" ? Binary::Minimum : Binary::Maximum;
    const syntax::Exprs& both = call->arguments;
    return either(op, *both[0], *both[1]) || either(op, *both[1], *both[0]) ? std::optional(op) : std::nullopt;
  }

  void visit(const syntax::Stmt& stmt) {
    std::optional<Binary> op;
    if (const auto* update = stmt.as<syntax::AugAssign>(); update != nullptr && is_name(*update->target)) {
      if (!mentions(*update->value)) op = reducing_operator(update->op);
    } else if (const auto* assignment = stmt.as<syntax::Assign>()) {
      if (assignment->targets.size() == 1 && is_name(*assignment->targets[0])) op = combining(*assignment->value);
    }
    if (op) {
      operators.insert(*op);
      return;
    }
    syntax::for_each_child(
        stmt, [&](const syntax::Expr& child) { has_other_use |= mentions(child); },
        [&](const syntax::Stmt& child) { visit(child); });
  }
};

bool leaves_loop(const syntax::Stmt& stmt, bool is_nested) {
  if (stmt.is<syntax::Return>() || stmt.is<syntax::Break>()) return stmt.is<syntax::Return>() || !is_nested;
  if (stmt.is<syntax::FunctionDef>()) return false;
  const auto* for_loop = stmt.as<syntax::For>();
  const auto* while_loop = stmt.as<syntax::While>();
  const syntax::Block* body = for_loop != nullptr     ? &for_loop->body
                              : while_loop != nullptr ? &while_loop->body
                                                      : nullptr;
  bool leaves = false;
  syntax::for_each_child(
      stmt, [](const syntax::Expr&) {},
      [&](const syntax::Stmt& child) {
        leaves |=
            leaves_loop(child, is_nested || (body != nullptr && std::count(body->begin(), body->end(), &child) != 0));
      });
  return leaves;
}

// Finds a variable from outside the loop that two turns are sure to change at once: a container that they resize, or
// an array that they update at one place.
struct SureRaceSearch {
  Context& cx;
  const Frame& frame;
  const Names& assigned;
  std::string found;

  // Of the container that a name from outside the loop holds; "array" for an array.
  std::string shared_family(const syntax::Expr& expr) const {
    const auto* name = expr.as<syntax::Name>();
    if (name == nullptr || assigned.contains(name->id) || !frame.state.names.contains(name->id)) return "";
    const TypeRef type = frame.state.names.at(name->id).type;
    return type == nullptr ? "" : is_array(type) ? "array" : family_of(cx, type);
  }

  bool is_container(const syntax::Expr& expr) const {
    const std::string family = shared_family(expr);
    return family == "list" || family == "set" || family == "dict";
  }

  bool varies(const syntax::Expr& expr) const {
    bool any = expr.is<syntax::Call>() || (expr.is<syntax::Name>() && assigned.contains(expr.get<syntax::Name>().id));
    syntax::for_each_child(expr, [&](const syntax::Expr& child) { any = any || varies(child); });
    return any;
  }

  void visit(const syntax::Expr& expr) {
    static const Names kChanging{"add",     "append", "clear",   "discard",    "extend", "insert", "pop",
                                 "popitem", "remove", "reverse", "setdefault", "sort",   "update"};
    const auto* method = expr.as<syntax::Attribute>();
    if (method != nullptr && kChanging.contains(method->attribute.text) && is_container(*method->value))
      found = method->value->get<syntax::Name>().id;
    syntax::for_each_child(expr, [&](const syntax::Expr& child) { visit(child); });
  }

  void visit_target(const syntax::Expr& target, bool is_update) {
    const auto* item = target.as<syntax::Subscript>();
    const std::string family = item != nullptr ? shared_family(*item->value) : "";
    if (family == "dict" || (is_update && (family == "array" || family == "list") && !varies(*item->index)))
      found = item->value->get<syntax::Name>().id;
  }

  void visit(const syntax::Stmt& stmt) {
    if (const auto* update = stmt.as<syntax::AugAssign>()) visit_target(*update->target, true);
    if (const auto* assignment = stmt.as<syntax::Assign>()) {
      for (const syntax::Expr* target : assignment->targets) visit_target(*target, false);
    }
    syntax::for_each_child(
        stmt, [&](const syntax::Expr& child) { visit(child); }, [&](const syntax::Stmt& child) { visit(child); });
  }
};

std::nullopt_t keep_serial(Context& cx, Loc loc, const std::string& reason) {
  if (machine(cx).remarked.insert(loc).second) {
    cx.remarks.push_back({Remark::Kind::Missed, loc, "parallel", "runs on one thread: " + reason});
  }
  return std::nullopt;
}

}  // namespace

std::optional<Reductions> plan_parallel(Context& cx, Frame& frame, const LoopPlan& plan) {
  if (!frame.settings.parallel || plan.source == nullptr || cx.state->parallel_depth != 0) return std::nullopt;
  if (cx.has_gil && !frame.settings.offloads) return keep_serial(cx, plan.loc, "the GIL is held");
  const syntax::Block& body = plan.source->body;
  if (std::any_of(body.begin(), body.end(), [](const syntax::Stmt* each) { return leaves_loop(*each, false); })) {
    return keep_serial(cx, plan.loc, "'break' or 'return' may end it early");
  }
  if (!frame.facts->nonlocal.empty() || !frame.facts->pinned.empty()) {
    return keep_serial(cx, plan.loc, "a handler or an inner function shares its variables");
  }
  // Where a kernel offloads, such updates are atomic.
  if (!frame.settings.offloads) {
    SureRaceSearch race{cx, frame, plan.facts->assigned};
    for (const syntax::Stmt* stmt : body) race.visit(*stmt);
    if (!race.found.empty()) return keep_serial(cx, plan.loc, fmt::format("its turns all change '{}'", race.found));
  }
  Reductions reductions;
  for (const std::string& name : plan.facts->assigned) {
    if (!plan.facts->live_at_head.contains(name)) continue;
    ReductionSearch search{name};
    search.has_other_use = search.mentions(*plan.source->target);
    for (const syntax::Stmt* stmt : body) search.visit(*stmt);
    if (search.has_other_use || search.operators.size() != 1) {
      return keep_serial(cx, plan.loc, fmt::format("'{}' outlasts a turn, and is not a reduction", name));
    }
    reductions[name] = *search.operators.begin();
  }
  return reductions;
}

void share_loop(Context& cx, const State& head, const Reductions& reductions, Stmt& loop) {
  checked::ParallelPlan team{.thread_count = integer(cx, cx.types.int_, 0, loop.loc),
                             .privates = assigned_variables(loop.body)};
  for (const auto& [name, op] : reductions) {
    const auto found = head.names.find(name);
    if (found == head.names.end() || found->second.type == nullptr || !found->second.type->is_numeric()) {
      keep_serial(cx, loop.loc, fmt::format("the reduction '{}' is not a number", name));
      return;
    }
    std::erase(team.privates, found->second.variable);
    team.reductions.push_back({found->second.variable, op});
  }
  Stmt* shared = cx.module.own(loop);
  shared->kind = StmtKind::Parallel;
  shared->parallel = cx.module.own(checked::ParallelPlan{.chunk_size = integer(cx, cx.types.ssize, 0, loop.loc)});
  loop = {.kind = StmtKind::Parallel, .loc = shared->loc, .body = {shared}, .parallel = cx.module.own(std::move(team))};
}

}  // namespace pyxc::sema::kernels
