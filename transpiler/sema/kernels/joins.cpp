// Where paths part and meet again. Types are known only once every path has been resolved, so the copies that bring
// a name into one variable are added to the end of each path afterwards.
#include <algorithm>
#include <utility>

#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {
namespace {

const Binding* binding_on(const State& state, const std::string& name) {
  const auto found = state.names.find(name);
  return found == state.names.end() ? nullptr : &found->second;
}

// What all the edges agree on. A value must also be in sight after the statement.
Binding common_binding(Context& cx, const State& outer, const std::vector<Edge>& edges, const std::string& name) {
  Binding common;
  bool is_first = true;
  for (const Edge& edge : edges) {
    const Binding* binding = binding_on(edge.state, name);
    if (binding == nullptr) continue;
    if (std::exchange(is_first, false)) common = *binding;
    common.may_be_unbound |= binding->may_be_unbound;
    if (common.variable != binding->variable) common.variable = nullptr;
    if (common.known != nullptr && (binding->known == nullptr || !are_same_value(common.known, binding->known))) {
      common.known = nullptr;
    }
  }
  const bool is_on_all = std::all_of(edges.begin(), edges.end(),
                                     [&](const Edge& edge) { return binding_on(edge.state, name) != nullptr; });
  common.may_be_unbound |= !is_on_all;
  if (common.known == nullptr || is_static(cx, common.type)) return common;
  const Binding* before = binding_on(outer, name);
  const bool is_in_sight = is_constant_value(cx, common.known) || (before != nullptr && before->known == common.known);
  if (!is_in_sight || !is_on_all) common.known = nullptr;
  return common;
}

Binding merged_binding(Context& cx, Frame& frame, std::vector<Edge>& edges, const std::string& name, Loc loc) {
  TypeRef type = nullptr;
  for (const Edge& edge : edges) {
    const Binding* binding = binding_on(edge.state, name);
    if (binding == nullptr) continue;
    if (binding->type == nullptr) return *binding;
    const TypeRef both = type == nullptr ? binding->type : unify(cx, type, binding->type);
    if (both == nullptr) return {.conflict = {type, binding->type}};
    type = both;
  }
  const Binding merged = binding_in_variable(cx, frame, name, type);
  for (Edge& edge : edges) {
    if (const Binding* binding = binding_on(edge.state, name)) {
      edge.extend(cx, [&] { store_binding(cx, *binding, merged, loc); });
    }
  }
  return merged;
}

void append_statements(Context& cx, const Body& body) { cx.body->insert(cx.body->end(), body.begin(), body.end()); }

struct Path {
  Body body;
  State state;
  Expr* value = nullptr;
};

Path follow_path(Context& cx, Frame& frame, const State& start, const Evaluation& fill) {
  Path path;
  frame.state = start;
  path.body = collect(cx, [&] { path.value = fill(); });
  path.state = std::move(frame.state);
  frame.state = start;
  if (path.value != nullptr && is_never(cx, path.value->type)) path.state.is_reachable = false;
  return path;
}

// If only one of two paths goes on, its statements follow the `if`, so that their values stay in sight.
Path* emit_if_one_ends(Context& cx, Frame& frame, Expr* test, Path& then, Path& otherwise) {
  if (then.state.is_reachable && otherwise.state.is_reachable) return nullptr;
  Path& going = then.state.is_reachable ? then : otherwise;
  Stmt* choice = emit(cx, StmtKind::If, test->loc, &going == &then ? logical_not(cx, test) : test);
  choice->body = std::move((&going == &then ? otherwise : then).body);
  append_statements(cx, going.body);
  frame.state = std::move(going.state);
  return &going;
}

void join_paths(Context& cx, Frame& frame, Path& then, Path& otherwise, const Names* live, Loc loc) {
  std::vector<Edge> edges = {{.state = std::move(then.state), .body = &then.body},
                             {.state = std::move(otherwise.state), .body = &otherwise.body}};
  frame.state = join(cx, frame, frame.state, edges, live, loc);
}

void emit_paths(Context& cx, Expr* test, Path& then, Path& otherwise) {
  Stmt* choice = emit(cx, StmtKind::If, test->loc, test);
  choice->body = std::move(then.body);
  choice->otherwise = std::move(otherwise.body);
}

}  // namespace

void Edge::extend(Context& cx, const std::function<void()>& fill) {
  const Body added = collect(cx, fill);
  if (added.empty()) return;
  if (jump == nullptr) {
    body->insert(body->end(), added.begin(), added.end());
    return;
  }
  if (body == nullptr) {
    // The jump's place in its body is taken by a block that ends with it.
    Stmt* wrapper = std::exchange(jump, cx.module.own(*jump));
    *wrapper = {.kind = StmtKind::Block, .loc = jump->loc, .body = {jump}, .number = cx.next_number++};
    body = &wrapper->body;
  }
  body->insert(body->end() - 1, added.begin(), added.end());
}

void jump_to(Context& cx, Frame& frame, Exit& exit, StmtKind kind, Loc loc, Expr* value) {
  Stmt* jump = emit(cx, kind, loc);
  jump->number = exit.label;
  exit.edges.push_back({.state = frame.state, .jump = jump, .value = value});
  frame.state.is_reachable = false;
}

State join(Context& cx, Frame& frame, const State& outer, std::vector<Edge>& edges, const Names* live, Loc loc) {
  State joined{.is_reachable = !edges.empty()};
  Names names;
  for (const Edge& edge : edges) {
    for (const auto& [name, binding] : edge.state.names) names.insert(name);
  }
  for (const std::string& name : names) {
    const Binding common = common_binding(cx, outer, edges, name);
    if (common.known != nullptr || common.variable != nullptr) {
      joined.names[name] = common;
    } else if (live == nullptr || live->contains(name) || !frame.facts->assigned.contains(name)) {
      (joined.names[name] = merged_binding(cx, frame, edges, name, loc)).may_be_unbound = common.may_be_unbound;
    }
  }
  return joined;
}

void with_exit(Context& cx, Frame& frame, const Names* live, Loc loc, const std::function<void(Exit&)>& fill) {
  const State outer = frame.state;
  Exit exit{.label = cx.next_number++};
  Body body = collect(cx, [&] { fill(exit); });
  if (exit.edges.size() == 1 && !frame.state.is_reachable && !body.empty() && body.back() == exit.edges[0].jump) {
    body.pop_back();
    frame.state = std::move(exit.edges[0].state);
    exit.edges.clear();
  }
  if (exit.edges.empty()) return append_statements(cx, body);
  const size_t jumps = exit.edges.size();
  if (frame.state.is_reachable) exit.edges.push_back({.state = std::move(frame.state), .body = &body});
  frame.state = join(cx, frame, outer, exit.edges, live, loc);
  if (!body.empty() && (body.back()->kind == StmtKind::Range || body.back()->kind == StmtKind::Loop) &&
      std::all_of(body.begin(), body.end() - 1, [](const Stmt* each) { return each->kind == StmtKind::Assign; })) {
    // Nothing follows the loop, so leaving it is enough.
    for (size_t index = 0; index < jumps; ++index) exit.edges[index].jump->number = body.back()->number;
    return append_statements(cx, body);
  }
  Stmt* whole = emit(cx, StmtKind::Block, loc);
  whole->number = exit.label;
  whole->body = std::move(body);
}

void branch(Context& cx, Frame& frame, Expr* test, const Names* live, const std::function<void()>& then,
            const std::function<void()>& otherwise) {
  if (test->kind == ExprKind::Integer) return test->integer != 0 ? then() : otherwise();
  const State start = frame.state;
  const auto follow = [&](const std::function<void()>& fill) {
    return follow_path(cx, frame, start, [&]() -> Expr* {
      fill();
      return nullptr;
    });
  };
  Path first = follow(then);
  Path second = follow(otherwise);
  if (emit_if_one_ends(cx, frame, test, first, second) != nullptr) return;
  join_paths(cx, frame, first, second, live, test->loc);
  emit_paths(cx, test, first, second);
}

Expr* choose_value(Context& cx, Frame& frame, Expr* test, const Evaluation& if_true, const Evaluation& if_false) {
  if (test->kind == ExprKind::Integer) return test->integer != 0 ? if_true() : if_false();
  const Loc loc = test->loc;
  const State start = frame.state;
  // One side may give the type for lack of which the other fails.
  const auto follow = [&](const Evaluation& side) {
    return follow_path(cx, frame, start, [&] {
      Expr* value = never_value(cx, loc);
      attempt_step(cx, frame, [&] { value = side(); });
      return value;
    });
  };
  Path first = follow(if_true);
  Path second = follow(if_false);
  if (const Path* going = emit_if_one_ends(cx, frame, test, first, second)) return going->value;
  const TypeRef type = unify(cx, first.value->type->unqualified, second.value->type->unqualified);
  if (type == nullptr) {
    reject(loc, fmt::format("this may be {} or {}, and no type holds both", describe(cx, first.value->type),
                            describe(cx, second.value->type)));
  }
  join_paths(cx, frame, first, second, nullptr, loc);
  if (is_constant_value(cx, first.value) && are_same_value(first.value, second.value)) {
    if (!first.body.empty() || !second.body.empty()) emit_paths(cx, test, first, second);
    return first.value;
  }
  const auto as_expression = [&](const Path& path) {
    return block(cx, [&] {
      append_statements(cx, path.body);
      return convert(cx, path.value, type);
    });
  };
  Expr* chosen = as_expression(first);
  return stable(cx, conditional(cx, test, chosen, as_expression(second), loc));
}

}  // namespace pyxc::sema::kernels
