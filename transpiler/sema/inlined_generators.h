// A generator expression that is used up at once runs as a loop in the calling function. It still fails as a generator
// does: the traceback gains `<genexpr>`, and a StopIteration becomes a RuntimeError.
#pragma once

#include "sema/resolver.h"

namespace pyxc::sema {

// What the consumer of the items is given, in the innermost loop.
struct InlinedItem {
  Context& cx;
  const syntax::Expr& element;
  Variable* is_outside;  // whether a failure would be the consumer's own
  uint32_t end;

  // Emits what the consumer does with an item that has been evaluated.
  void consume(const std::function<void()>& fill) const;
  // Emits a jump out of the loops.
  void stop() const;
};

// Null if `expr` is something else, or must be a real generator.
const syntax::Comprehension* inlinable_generator(const Context& cx, const syntax::Expr& expr);

void emit_inlined_generator(Context& cx, const syntax::Comprehension& generator,
                            const std::function<void(const InlinedItem&)>& take);

// In comprehensions.cpp: emit_comprehension, where a Break with the number `end` leaves the loops, and `on_item` starts
// each turn of the outermost.
void emit_stoppable_comprehension(Context& cx, const syntax::Comprehension& node, uint32_t end,
                                  const std::function<void()>& on_item, const std::function<void()>& element);

}  // namespace pyxc::sema
