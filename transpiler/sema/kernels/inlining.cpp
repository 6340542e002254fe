// Running the resolver through a function's body, and making that a part of its caller.
#include <algorithm>

#include "sema/kernels/frames.h"
#include "sema/kernels/taichi/hooks.h"

namespace pyxc::sema::kernels {
namespace {

void keep_value_alive(Context& cx, Expr* value) {
  if (value == nullptr || !value->type->is_managed()) return;
  if (value->kind == ExprKind::Temporary) return emit_evaluate(cx, value);
  for (Expr* member : value->operands) keep_value_alive(cx, member);
}

// A value dies at its last use, which must not come before that of a pointer into it.
void keep_pointed_into(Context& cx, const State& state, const Exprs& arguments) {
  for (Expr* argument : arguments) keep_value_alive(cx, argument);
  for (const auto& [name, binding] : state.names) {
    const auto is_it = [&known = binding.known](const Expr* argument) { return are_same_value(argument, known); };
    if (binding.known != nullptr && std::none_of(arguments.begin(), arguments.end(), is_it)) {
      keep_value_alive(cx, binding.known);
    }
  }
}

void bind_captured(Context& cx, Frame& frame, Expr* function) {
  const Structure& structure = *structure_of(cx, function->type);
  const std::string& qualified = frame.source->qualified_name;
  if (const size_t dot = qualified.rfind('.'); dot != std::string::npos) {
    const std::string own_name = qualified.substr(dot + 1);
    if (!frame.facts->locals.contains(own_name)) frame.state.names[own_name] = {function->type, function};
  }
  for (size_t index = 0; index < structure.names.size(); ++index) {
    Expr* value = member_of(cx, function, index);
    frame.state.names[structure.names[index]] = {value->type, value};
  }
}

// Emits a block that each `return` leaves, and gives the result.
Expr* emit_with_returns(Context& cx, Frame& frame, Body body, const Exprs& arguments) {
  std::vector<Edge>& edges = frame.returns.edges;
  const TypeRef type = result_type(cx, frame);
  const bool is_constant = std::all_of(edges.begin(), edges.end(), [&](const Edge& edge) {
    return is_constant_value(cx, edge.value) && are_same_value(edge.value, edges[0].value);
  });
  Binding result = is_constant ? Binding{type, edges[0].value} : binding_in_variable(cx, frame, "result of", type);
  if (result.variable != nullptr) result.variable->name = "result";
  for (Edge& edge : edges) {
    if (!body.empty() && body.back() == edge.jump) {
      body.pop_back();
      edge = {.state = std::move(edge.state), .body = &body, .value = edge.value};
    }
    edge.extend(cx, [&] {
      store_binding(cx, {edge.value->type, edge.value}, result, frame.site);
      if (frame.uses_pointers) keep_pointed_into(cx, edge.state, arguments);
    });
  }
  Stmt* whole = emit(cx, StmtKind::Block, frame.site);
  whole->number = frame.returns.label;
  whole->body = std::move(body);
  return result.known != nullptr ? result.known : stable(cx, variable(cx, result.variable, frame.site));
}

}  // namespace

Expr* evaluate_in_module(Context& cx, const Source& source, const syntax::Expr& expr, Loc site) {
  static const NameFacts kNoNames;
  Frame scope{.source = &source, .facts = &kNoNames, .is_library = source.is_library, .site = site};
  if (!machine(cx).frames.empty()) scope.settings = settings(cx);
  const ActiveFrame frame(cx, std::move(scope));
  return evaluate(cx, *frame, expr);
}

Frame frame_for(Context& cx, const Source& source, const Settings& settings, Loc site) {
  return {.source = &source,
          .facts = &name_facts(cx, source),
          .settings = settings,
          .is_library = source.is_library,
          .site = site};
}

void run_function(Context& cx, Frame& frame, Expr* function, const Exprs& arguments) {
  const Source& source = *frame.source;
  const Loc loc = frame.at(source.loc);
  if (frame.facts->yields && frame.settings.on_grid) reject(loc, "'yield' is not possible in device code");
  if (frame.facts->yields) reject_unsupported(loc, "a kernel cannot be a generator");
  frame.returns.label = cx.next_number++;
  if (function != nullptr && taichi::is_function(cx, function->type))
    return taichi::run_definition(cx, frame, function, arguments);
  if (function != nullptr) bind_captured(cx, frame, function);
  for (size_t index = 0; index < arguments.size(); ++index) {
    bind_name(cx, frame, (*source.parameters)[index].name.text, arguments[index], loc);
  }
  if (source.body != nullptr) execute(cx, frame, *source.body);
  Expr* last = source.body != nullptr ? none_value(cx, loc) : evaluate(cx, frame, *source.result);
  if (frame.state.is_reachable && !is_never(cx, last->type)) {
    jump_to(cx, frame, frame.returns, StmtKind::Break, loc, last);
  }
  if (frame.deferred) throw TypingError(*frame.deferred);
}

TypeRef result_type(Context& cx, const Frame& frame) {
  TypeRef type = nullptr;
  for (const Edge& edge : frame.returns.edges) {
    const TypeRef given = edge.value->type->unqualified;
    const TypeRef both = type == nullptr ? given : unify(cx, type, given);
    if (both == nullptr) {
      reject(edge.jump->loc, fmt::format("this returns {}, and an earlier 'return' gives {}; no type holds both",
                                         describe(cx, given), describe(cx, type)));
    }
    type = both;
  }
  return type == nullptr ? none_type(cx) : type;
}

Expr* inline_call(Context& cx, Frame callee, Expr* function, const Exprs& arguments) {
  const ActiveFrame frame(cx, std::move(callee));
  Body body = collect(cx, [&] { run_function(cx, *frame, function, arguments); });
  std::vector<Edge>& edges = frame->returns.edges;
  Expr* result = nullptr;
  if (edges.empty()) {
    cx.body->insert(cx.body->end(), body.begin(), body.end());
    return never_value(cx, frame->site);
  }
  if (edges.size() == 1 && body.back() == edges[0].jump) {
    cx.body->insert(cx.body->end(), body.begin(), body.end() - 1);
    if (frame->uses_pointers) keep_pointed_into(cx, edges[0].state, arguments);
    frame->state = std::move(edges[0].state);
    result = edges[0].value;
  } else {
    result = emit_with_returns(cx, *frame, std::move(body), arguments);
  }
  edges.clear();
  if (structure_of(cx, result->type, "closure") == nullptr) release_variables(cx, *frame);
  return result;
}

}  // namespace pyxc::sema::kernels
