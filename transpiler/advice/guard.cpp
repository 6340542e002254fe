// `pyxc check --no-objects-in`, which keeps a hot path as fast as it was made.
#include <algorithm>

#include "advice/advise.h"

namespace pyxc::advice {
namespace {

class LoopGuard {
 public:
  LoopGuard(const Observations& observations, Diagnostics& diagnostics) : diagnostics_(diagnostics) {
    for (const ObservedFunction& each : observations.functions) observed_[each.function] = &each;
  }

  // `call` is the place in a loop of `guarded` that leads to `function`; unknown if that is `guarded` itself.
  void check(const std::string& guarded, const ObservedFunction& function, Loc call) {
    if (!visited_.emplace(&function, call.known()).second) return;
    for (const Spending& each : function.spendings) {
      if (!each.price.uses_objects || each.is_fallback || (each.depth == 0 && !call.known())) continue;
      if (!reported_.emplace(each.loc.file, each.loc.line).second) continue;
      diagnostics_
          .error(Diag::ObjectsInLoop, each.loc, "a loop of '{}' uses Python objects: this {}", guarded, each.price.what)
          .with_hint(call.known() ? fmt::format("the loop calls '{}' by way of line {}",
                                                function.function->qualified_name, call.line)
                                  : "`pyxc annotate` says why, and what to change");
    }
    for (const OwnCall& each : function.calls) {
      if (each.is_fallback || !observed_.contains(each.callee)) continue;
      // The loops of a function that it calls are its own too.
      check(guarded, *observed_.at(each.callee), call.known() ? call : each.depth > 0 ? each.loc : Loc{});
    }
  }

 private:
  Diagnostics& diagnostics_;
  std::map<const checked::Function*, const ObservedFunction*> observed_;
  std::set<std::pair<const ObservedFunction*, bool>> visited_;
  std::set<std::pair<FileId, uint32_t>> reported_;
};

}  // namespace

bool forbid_objects_in_loops(const std::string& name, const checked::Module& checked, const Observations& observations,
                             Diagnostics& diagnostics) {
  const std::string own_name = name.starts_with(checked.name + ".") ? name.substr(checked.name.size() + 1) : name;
  LoopGuard guard(observations, diagnostics);
  bool is_found = false;
  for (const ObservedFunction& each : observations.functions) {
    const std::string& qualified = each.function->qualified_name;
    if (each.is_general || each.function->loc.file != checked.file) continue;
    const bool is_it = qualified == name || qualified == own_name;
    is_found |= is_it;
    const bool is_its_generator = each.function->role == checked::Function::Role::GeneratorExpression &&
                                  qualified.starts_with(own_name + ".<locals>.");
    if (is_it || is_its_generator) guard.check(own_name, each, {});
  }
  return is_found;
}

}  // namespace pyxc::advice
