#include "sema/hints.h"

#include "syntax/walk.h"

namespace pyxc::sema {
namespace {

// The bound that `pyxc_is_small_int` tests. The product of two such numbers still fits a C long.
constexpr int kHintedIntBits = 31;

bool contains_loop(const syntax::Stmt& stmt) {
  bool found = stmt.is<syntax::For>() || stmt.is<syntax::While>();
  syntax::for_each_child(
      stmt, [](const syntax::Expr&) {}, [&](const syntax::Stmt& child) { found = found || contains_loop(child); });
  return found;
}

// For each hinted parameter, whether the hint is `float`.
std::map<std::string, bool> number_hints(Context& cx, const syntax::FunctionDef& source) {
  const Enter outside(cx, cx.scope->parent);
  std::map<std::string, bool> hints;
  for (const syntax::Parameter& each : source.signature.parameters) {
    const bool is_starred =
        each.kind == syntax::Parameter::Kind::VarPositional || each.kind == syntax::Parameter::Kind::VarKeyword;
    const std::string hint = each.annotation != nullptr && !is_starred ? builtin_name(cx, *each.annotation) : "";
    if (hint == "float" || hint == "int") hints[mangle(cx, each.name.text)] = hint == "float";
  }
  return hints;
}

Expr* hinted_value(Context& cx, Expr* argument, bool is_float) {
  Expr* value = copy_of(cx, coerce(cx, argument, is_float ? cx.types.double_ : cx.types.ssize));
  value->exactness = Exactness::Exact;
  if (!is_float) value->magnitude_bits = kHintedIntBits;
  return value;
}

}  // namespace

void emit_hinted_body(Context& cx, const syntax::FunctionDef& source, const Bindings& bindings,
                      const Decorators& decorators) {
  checked::Function* function = cx.state->function;
  // Closures would be compiled twice, and a generator's frame would hold both sets of locals.
  const bool is_simple = bindings.names_in_closures.empty() && bindings.not_inferable.empty() &&
                         function->resumable == checked::Function::Resumable::No;
  if (cx.scope->module().annotations_declare_types || !is_simple) return;
  const std::map<std::string, bool> hints = number_hints(cx, source);
  if (hints.empty() || !(bindings.has_comprehension || contains_loop(source))) return;

  const Loc loc = source.loc;
  Scope& general = *cx.scope;
  const auto argument = [&](const std::string& name) { return variable(cx, general.find(name)->variable, loc); };
  Expr* guard = boolean(cx, true, loc);
  for (const auto& [name, is_float] : hints) {
    guard = logical_and(cx, guard, primitive(cx, is_float ? "is_plain_float" : "is_small_int", {argument(name)}, loc));
  }
  emit_if(cx, guard, [&] {
    Body* const branch = cx.body;
    const FunctionEntry entry(cx, function, general.parent, {}, cx.types.object);
    cx.body = branch;
    for (const auto& [name, parameter] : general.names) {
      if (hints.contains(name)) {
        declare_untyped(cx, name, parameter->loc, true);
      } else {
        cx.scope->names[name] = parameter;
      }
    }
    declare_locals(cx, bindings, decorators);
    resolve_body(cx, bindings, [&] {
      for (const auto& [name, is_float] : hints) assign_name(cx, name, hinted_value(cx, argument(name), is_float), loc);
      resolve_block(cx, source.body);
    });
  });
}

}  // namespace pyxc::sema
