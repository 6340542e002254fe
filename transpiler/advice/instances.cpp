#include "advice/instances.h"

#include <algorithm>

namespace pyxc::advice {
namespace {

constexpr const char* kGeneralLabel = "Python objects";

std::string label_of(const ObservedFunction& observed) {
  const checked::Function& function = *observed.function;
  if (function.origin == checked::Function::Origin::Kernel) return "(" + function.argument_types + ")";
  std::string label;
  for (const checked::Function::Substitution& each : function.substitutions)
    label += (label.empty() ? "" : ", ") + each.actual->name;
  return label;
}

class InstanceSorter {
 public:
  InstanceSorter(const Compiled& compiled, const Outline& outline) : compiled_(compiled), outline_(outline) {}

  InstancesByFunction run() {
    for (const ObservedFunction& each : compiled_.observations.functions) {
      if (each.is_general) general_.push_back(&outline_.owner_of(each.function->loc.line));
    }
    for (const bool general : {false, true}) {
      for (const ObservedFunction& each : compiled_.observations.functions) {
        if (each.function->loc.file == compiled_.file && is_part_of_general(each) == general) add(each);
      }
    }
    return std::move(sorted_);
  }

 private:
  // As are the lambdas and inner functions of that Python function.
  bool is_part_of_general(const ObservedFunction& observed) const {
    const checked::Function& function = *observed.function;
    return function.origin != checked::Function::Origin::Kernel && function.role != checked::Function::Role::Module &&
           std::any_of(general_.begin(), general_.end(), [&](const Definition* each) {
             return each->source != nullptr && each->spans(function.loc.line);
           });
  }

  InstanceFacts& instance_in(const Definition& function, const ObservedFunction& observed) {
    const bool is_general = is_part_of_general(observed);
    const std::string label = is_general ? kGeneralLabel : label_of(observed);
    std::vector<InstanceFacts>& all = sorted_[&function];
    const auto found = std::find_if(all.begin(), all.end(), [&](const auto& each) { return each.label == label; });
    if (found != all.end()) return *found;
    return all.emplace_back(
        InstanceFacts{label, observed.function->origin == checked::Function::Origin::Kernel, is_general});
  }

  void add(const ObservedFunction& observed) {
    const bool is_module = observed.function->role == checked::Function::Role::Module;
    const Definition& home = is_module ? outline_.module() : outline_.owner_of(observed.function->loc.line);
    std::set<const Definition*> reached{&home};
    // A kernel may hold the code of another function. Elsewhere, code on another's lines only makes its object.
    const auto instance_at = [&](Loc loc) -> InstanceFacts* {
      if (loc.file != compiled_.file || !loc.known()) return nullptr;
      const Definition& owner = outline_.owner_of(loc.line);
      if (&owner != &home && observed.function->origin != checked::Function::Origin::Kernel) return nullptr;
      reached.insert(&owner);
      return &instance_in(owner, observed);
    };
    for (const Spending& each : observed.spendings) {
      if (InstanceFacts* instance = instance_at(each.loc)) instance->spendings.push_back(&each);
    }
    for (const LoopCopy& each : observed.loops) {
      if (InstanceFacts* instance = instance_at(each.loc)) instance->copies.push_back(&each);
    }
    for (const auto& [use, type] : observed.function->name_types) instance_at({compiled_.file, use.line, 1});
    for (const Definition* each : reached) {
      InstanceFacts& instance = instance_in(*each, observed);
      instance.pieces.insert(observed.pieces.begin(), observed.pieces.end());
      instance.types.add(*observed.function);
    }
  }

  const Compiled& compiled_;
  const Outline& outline_;
  std::vector<const Definition*> general_;
  InstancesByFunction sorted_;
};

}  // namespace

InstancesByFunction sort_into_instances(const Compiled& compiled, const Outline& outline) {
  InstancesByFunction sorted = InstanceSorter(compiled, outline).run();
  for (auto& [function, instances] : sorted) {
    // A function that kernels take into themselves has no instance of its own to mark its Python function by.
    const auto kernels_end =
        std::stable_partition(instances.begin(), instances.end(), std::mem_fn(&InstanceFacts::is_kernel));
    for (auto each = kernels_end; each != instances.end() && kernels_end != instances.begin(); ++each) {
      each->label = kGeneralLabel;
      each->is_general = true;
    }
    for (InstanceFacts& each : instances) each.loops = judge_loops(compiled, *function, each);
  }
  return sorted;
}

}  // namespace pyxc::advice
