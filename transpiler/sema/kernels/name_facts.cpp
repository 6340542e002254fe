// Liveness on the syntax tree. It lets paths that meet ignore the names that nothing will read, whose types need not
// agree and whose arrays need never be stored.
#include "sema/kernels/name_facts.h"

#include <algorithm>

#include "sema/definitions.h"
#include "syntax/walk.h"

namespace pyxc::sema::kernels {
namespace {

void add_all(Names& names, const Names& more) { names.insert(more.begin(), more.end()); }

void add_targets(const syntax::Expr& target, Names& names) {
  for_each_target_name(target, [&](const syntax::Name& name) { names.insert(name.id); });
}

void for_each_part(const syntax::Expr& expr, const syntax::ExprVisitor& visit) {
  visit(expr);
  syntax::for_each_child(expr, [&](const syntax::Expr& child) { for_each_part(child, visit); });
}

void for_each_part(const syntax::Stmt& stmt, const syntax::ExprVisitor& on_expr, const syntax::StmtVisitor& on_stmt) {
  on_stmt(stmt);
  syntax::for_each_child(
      stmt, [&](const syntax::Expr& child) { for_each_part(child, on_expr); },
      [&](const syntax::Stmt& child) { for_each_part(child, on_expr, on_stmt); });
}

void add_statement_mentions(const syntax::Stmt& stmt, Names& names) {
  syntax::for_each_child(
      stmt, [&](const syntax::Expr& child) { add_mentions(child, names); },
      [&](const syntax::Stmt& child) { add_statement_mentions(child, names); });
}

class LiveNames {
 public:
  LiveNames(NameFacts& facts, Names always) : facts_(facts), always_(std::move(always)) {}

  Names before(const syntax::Block& block, Names live) {
    for (auto stmt = block.rbegin(); stmt != block.rend(); ++stmt) {
      add_all(live, always_);
      live = before(**stmt, std::move(live));
    }
    add_all(live, always_);
    return live;
  }

 private:
  struct Jumps {
    Names after_break, after_continue;
  };

  static void pass_target(const syntax::Expr& target, Names& live) {
    if (const auto* name = target.as<syntax::Name>()) {
      live.erase(name->id);
    } else if (target.is<syntax::Tuple>() || target.is<syntax::List>() || target.is<syntax::Starred>()) {
      syntax::Exprs parts;
      syntax::for_each_child(target, [&](const syntax::Expr& part) { parts.push_back(&part); });
      for (auto part = parts.rbegin(); part != parts.rend(); ++part) pass_target(**part, live);
    } else {
      add_mentions(target, live);
    }
  }

  Names before_turn(const syntax::Expr* target, const syntax::Block& body, Jumps jumps) {
    loops_.push_back(jumps);
    Names live = before(body, std::move(jumps.after_continue));
    loops_.pop_back();
    if (target != nullptr) pass_target(*target, live);
    return live;
  }

  // What is live at the head is what one turn reads first, and what follows the loop; so no fixed point is needed.
  Names before_loop(const syntax::Stmt& loop, const syntax::Expr* target, const syntax::Expr* test,
                    const syntax::Block& body, const syntax::Block& orelse, const Names& live) {
    auto [exposed, is_new] = exposed_.try_emplace(&loop);
    if (is_new) exposed->second = before_turn(target, body, {});
    StatementFacts facts{.live_after = live, .live_at_head = before(orelse, live)};
    add_all(facts.live_at_head, live);
    add_all(facts.live_at_head, exposed->second);
    if (test != nullptr) add_mentions(*test, facts.live_at_head);
    before_turn(target, body, {live, facts.live_at_head});
    add_assignments(loop, facts.assigned);
    for (const std::string& name : facts.assigned) {
      if (exposed->second.contains(name)) facts.carried.insert(name);
    }
    return (facts_.statements[&loop] = std::move(facts)).live_at_head;
  }

  Names before_try(const syntax::Try& attempt, const Names& live) {
    facts_.statements[&attempt].live_after = live;
    const Names outer = always_;
    for (const syntax::Stmt* each : attempt.finalbody) add_statement_mentions(*each, always_);
    const Names at_finally = before(attempt.finalbody, live);
    Names on_error = at_finally;
    for (const syntax::Try::Handler& handler : attempt.handlers) add_all(on_error, before(handler.body, at_finally));
    const Names at_else = before(attempt.orelse, at_finally);
    add_all(always_, on_error);
    Names result = before(attempt.body, at_else);
    always_ = outer;

    Names assigned;
    for (const syntax::Stmt* each : attempt.body) add_assignments(*each, assigned);
    if (!attempt.finalbody.empty()) add_assignments(attempt, assigned);
    for (const std::string& name : assigned) {
      if (on_error.contains(name) || !attempt.finalbody.empty()) facts_.pinned.insert(name);
    }
    return result;
  }

  Names before(const syntax::Stmt& stmt, Names live) {
    switch (stmt.kind) {
      case syntax::StmtKind::Assign: {
        const auto& assignment = stmt.get<syntax::Assign>();
        for (const syntax::Expr* target : assignment.targets) pass_target(*target, live);
        add_mentions(*assignment.value, live);
        return live;
      }
      case syntax::StmtKind::AnnAssign: {
        const auto& assignment = stmt.get<syntax::AnnAssign>();
        if (assignment.value == nullptr) return live;
        pass_target(*assignment.target, live);
        add_mentions(*assignment.value, live);
        return live;
      }
      case syntax::StmtKind::If: {
        const auto& choice = stmt.get<syntax::If>();
        facts_.statements[&stmt].live_after = live;
        Names result = before(choice.orelse, live);
        for (const syntax::Branch& branch : choice.branches) {
          add_all(result, before(branch.body, live));
          add_mentions(*branch.test, result);
        }
        return result;
      }
      case syntax::StmtKind::While: {
        const auto& loop = stmt.get<syntax::While>();
        return before_loop(stmt, nullptr, loop.test, loop.body, loop.orelse, live);
      }
      case syntax::StmtKind::For: {
        const auto& loop = stmt.get<syntax::For>();
        live = before_loop(stmt, loop.target, nullptr, loop.body, loop.orelse, live);
        add_mentions(*loop.iterable, live);
        return live;
      }
      case syntax::StmtKind::Try: return before_try(stmt.get<syntax::Try>(), live);
      case syntax::StmtKind::Break: return loops_.empty() ? live : loops_.back().after_break;
      case syntax::StmtKind::Continue: return loops_.empty() ? live : loops_.back().after_continue;
      case syntax::StmtKind::Return:
      case syntax::StmtKind::Raise: live.clear(); break;
      default: break;
    }
    add_statement_mentions(stmt, live);
    return live;
  }

  NameFacts& facts_;
  Names always_;
  std::vector<Jumps> loops_;
  std::map<const syntax::Stmt*, Names> exposed_;
};

// The names that a function inside the kernel takes from it.
void add_free_names(Context& cx, const Source& inner, const Names& mentioned, Names& names) {
  const NameFacts& facts = name_facts(cx, inner);
  for (const std::string& name : mentioned) {
    if (!facts.locals.contains(name)) names.insert(name);
  }
}

NameFacts find_name_facts(Context& cx, const Source& source) {
  NameFacts facts;
  Names in_closures;
  const auto on_expr = [&](const syntax::Expr& expr) {
    facts.yields |= expr.is<syntax::Yield>() || expr.is<syntax::YieldFrom>() || expr.is<syntax::Await>();
    const auto* lambda = expr.as<syntax::Lambda>();
    if (lambda == nullptr) return;
    Names mentioned;
    add_mentions(expr, mentioned);
    add_free_names(cx, source_of(*lambda), mentioned, in_closures);
  };
  const auto on_stmt = [&](const syntax::Stmt& stmt) {
    const auto* definition = stmt.as<syntax::FunctionDef>();
    if (definition == nullptr) return;
    Names mentioned;
    add_statement_mentions(stmt, mentioned);
    add_free_names(cx, source_of(*definition), mentioned, in_closures);
    add_all(facts.pinned, name_facts(cx, source_of(*definition)).nonlocal);
  };
  if (source.body == nullptr) {
    for_each_part(*source.result, on_expr);
  } else {
    for (const syntax::Stmt* stmt : *source.body) {
      for_each_part(*stmt, on_expr, on_stmt);
      add_assignments(*stmt, facts.assigned);
    }
    for (const syntax::Identifier& name : scan_bindings(cx, *source.body).nonlocal) facts.nonlocal.insert(name.text);
    LiveNames(facts, in_closures).before(*source.body, {});
  }
  facts.locals = facts.assigned;
  for (const syntax::Parameter& parameter : *source.parameters) facts.locals.insert(parameter.name.text);
  for (const std::string& name : facts.nonlocal) facts.locals.erase(name);
  std::erase_if(facts.pinned, [&](const std::string& name) { return !facts.locals.contains(name); });
  return facts;
}

}  // namespace

void add_mentions(const syntax::Expr& expr, Names& names) {
  for_each_part(expr, [&](const syntax::Expr& part) {
    if (const auto* name = part.as<syntax::Name>()) names.insert(name->id);
  });
}

void add_assignments(const syntax::Stmt& stmt, Names& names) {
  if (const auto* definition = stmt.as<syntax::FunctionDef>()) {
    names.insert(definition->name.text);
    return;
  }
  if (const auto* assignment = stmt.as<syntax::Assign>()) {
    for (const syntax::Expr* target : assignment->targets) add_targets(*target, names);
  }
  if (const auto* assignment = stmt.as<syntax::AugAssign>()) add_targets(*assignment->target, names);
  if (const auto* assignment = stmt.as<syntax::AnnAssign>()) add_targets(*assignment->target, names);
  if (const auto* loop = stmt.as<syntax::For>()) add_targets(*loop->target, names);
  const auto on_expr = [&](const syntax::Expr& expr) {
    if (const auto* named = expr.as<syntax::NamedExpr>()) names.insert(named->target->id);
  };
  syntax::for_each_child(
      stmt, [&](const syntax::Expr& child) { for_each_part(child, on_expr); },
      [&](const syntax::Stmt& child) { add_assignments(child, names); });
}

const NameFacts& name_facts(Context& cx, const Source& source) {
  auto& known = cx.part<std::map<const std::vector<syntax::Parameter>*, NameFacts>>();
  const auto found = known.find(source.parameters);
  if (found != known.end()) return found->second;
  NameFacts facts = find_name_facts(cx, source);
  return known[source.parameters] = std::move(facts);
}

}  // namespace pyxc::sema::kernels
