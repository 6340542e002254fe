#include "sema/declared_constants.h"

namespace pyxc::sema {
namespace {

struct DiscardedFunction {
  checked::Function function{.role = checked::Function::Role::Module};
};

}  // namespace

Expr* resolve_outside_function(Context& cx, const syntax::Expr& expr, TypeRef expected) {
  checked::Function& function = cx.part<DiscardedFunction>().function;
  FunctionState state{.function = &function, .result = cx.types.void_};
  const Enter inside(cx);
  cx.state = &state;
  cx.body = &function.body;
  return resolve(cx, expr, expected);
}

bool is_outside_function(Context& cx) {
  return cx.state == nullptr || cx.state->function == &cx.part<DiscardedFunction>().function;
}

}  // namespace pyxc::sema
