// Where random numbers come from: a counter in a variable, whose values stubs/kernels/taichi_bits.py scrambles. That
// needs no memory, so it is the same on every device. Python gives each call its start.
#include <utility>

#include "sema/kernels/taichi/dialect.h"

namespace pyxc::sema::kernels::taichi {

Expr* scrambled(Context& cx, Expr* word, Loc loc) { return call_library(cx, "taichi.scrambled", {{word}, {}, loc}); }

Expr* random_word(Context& cx, Loc loc) {
  constexpr uint64_t kGoldenStep = 0x9E3779B97F4A7C15;
  Variable*& state = kernel_state(cx).random_state;
  if (state == nullptr) state = hidden_local(cx, cx.types.ulong, "random_state", loc);
  Expr* step = integer(cx, cx.types.ulong, static_cast<int64_t>(kGoldenStep), loc);
  Expr* next = operate(cx, "add", stable(cx, variable(cx, state, loc)), step, loc);
  emit_assign(cx, variable(cx, state, loc), next);
  return scrambled(cx, next, loc);
}

void with_random_state(Context& cx, Loc loc, const Evaluation& start, const std::function<void()>& fill) {
  Variable* outer = std::exchange(kernel_state(cx).random_state, nullptr);
  const Body body = collect(cx, fill);
  if (Variable* own = std::exchange(kernel_state(cx).random_state, outer))
    emit_assign(cx, variable(cx, own, loc), start());
  cx.body->insert(cx.body->end(), body.begin(), body.end());
}

}  // namespace pyxc::sema::kernels::taichi
