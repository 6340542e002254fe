// Looks for what stops a vectoriser: exits, calls, scattered accesses, and values carried between iterations.
#include "analysis/vector_loops.h"

#include <algorithm>

#include "analysis/footprint.h"
#include "analysis/index_ranges.h"
#include "base/diagnostics.h"
#include "ir/builder.h"
#include "ir/walk.h"

namespace pyxc::analysis {
namespace {

using ir::Instruction;
using ir::Op;

constexpr int64_t kShortestVectorLoop = 8;
constexpr int64_t kWidestGroup = 4;  // of interleaved numbers, such as the entries of small vectors
constexpr size_t kOperationsPerOrderedSum = 3;
constexpr size_t kLargestInlinedFunction = 100;  // instructions

bool can_be_inlined(const ir::Module& module, const Instruction& call, int depth) {
  // `fastmath` has given such a call the name of its vector form.
  const std::string& vector_form = call.signature->vector_form;
  if (call.signature->pure || (!vector_form.empty() && call.operands[0].text == vector_form)) return true;
  const auto callee = std::find_if(module.functions.begin(), module.functions.end(),
                                   [&](const auto& each) { return each->cname == call.operands[0].text; });
  if (callee == module.functions.end() || depth == 0) return false;
  return footprint_of((*callee)->body).size <= kLargestInlinedFunction &&
         !ir::any_instruction((*callee)->body, [&](const Instruction& each) {
           return each.op == Op::For || each.op == Op::Loop || each.op == Op::Gil || ir::can_fail(each) ||
                  (each.op == Op::Call && !can_be_inlined(module, each, depth - 1));
         });
}

class VectorEstimator {
 public:
  VectorEstimator(const ir::Module& module, const ir::Function& function, Terms& terms, const Instruction& loop)
      : module_(module),
        function_(function),
        terms_(terms),
        loop_(loop),
        entry_(terms.entries.at(loop.label)),
        counter_(terms.values.at(loop.result)),
        footprint_(footprint_of(loop)) {}

  VectorEstimate run() {
    const ir::Operand& count = loop_.operands[1];
    const Linear trips = approximate_form(*module_.types, terms_, terms_.of(count));
    if (trips.factors.empty() && trips.constant < kShortestVectorLoop) object("it is too short");
    if (footprint_.jumps_out) object("it can end early");
    ir::for_each_instruction(loop_.regions[0], [&](const Instruction& each) { inspect(each); });
    for (const Access& store : accesses_) {
      for (const Access& other : accesses_) {
        if (store.is_store && other.array == store.array && is_shifted(store, other)) {
          object("an iteration uses an element that another one writes");
        }
      }
    }
    // The terms of a floating-point sum can be computed together, though they are added one by one.
    if (!function_.fastmath && !ordered_.empty() && float_operations_ < kOperationsPerOrderedSum * ordered_.size()) {
      object(fmt::format("'{}' must be computed in order to keep its rounding", ordered_.front()));
    }
    if (!walks_) object("it does not walk along an array");
    return std::move(estimate_);
  }

 private:
  struct Access {
    TermId array;
    std::vector<Linear> indices;
    bool is_store;
  };

  bool is_shifted(const Access& a, const Access& b) const {
    if (a.indices.size() != b.indices.size() || a.indices == b.indices) return false;
    const auto step = a.indices.back().factors.find(counter_);
    if (step != a.indices.back().factors.end() &&
        (a.indices.back().constant - b.indices.back().constant) % step->second != 0)
      return false;
    return std::equal(a.indices.begin(), a.indices.end() - 1, b.indices.begin()) &&
           a.indices.back().factors == b.indices.back().factors;
  }

  void object(std::string reason) {
    if (estimate_.obstacle.empty()) estimate_.obstacle = std::move(reason);
  }

  void inspect(const Instruction& each) {
    if (each.op == Op::Call && !can_be_inlined(module_, each, 3)) {
      object("it calls a function");
    } else if (ir::can_fail(each)) {
      object(each.op == Op::CheckIndex ? "it has an index check" : "it may raise an exception");
    }
    if (each.op == Op::Binary && each.operands[0].type->is(types::Kind::Float)) ++float_operations_;
    if (each.op == Op::Break && each.label == loop_.label) object("it can end early");
    if (!each.place || (each.op != Op::Load && each.op != Op::Store)) return;
    if (ir::is_whole_slot(*each.place)) return inspect_slot(each);
    for (size_t position = 0; position < each.place->steps.size(); ++position) {
      const ir::Step& step = each.place->steps[position];
      if (step.kind == ir::Step::Kind::Element) {
        inspect_access(each, step, terms_.views.at(&each),
                       position == 0 ? each.place->root_type : each.place->steps[position - 1].type);
      } else if (step.kind == ir::Step::Kind::Index && position == 0 && each.place->root == ir::Place::Root::Operand) {
        inspect_access(each, step, terms_.of(each.place->operand), nullptr);
      }
    }
  }

  void inspect_slot(const Instruction& each) {
    const ir::SlotId slot = each.place->slot;
    const std::string& name = function_.slots[slot].name;
    if (each.op == Op::Store) {
      assigned_.insert(slot);
    } else if (carried_.contains(slot) && assigned_.contains(slot)) {
      object(fmt::format("each iteration uses the running value of '{}'", name));
    } else if (footprint_.written.contains(slot) && !assigned_.contains(slot)) {
      carried_.insert(slot);
      if (!each.place->type()->is_integral()) ordered_.push_back(name);
    }
  }

  void inspect_access(const Instruction& each, const ir::Step& step, TermId array, ir::TypeRef view) {
    estimate_.touches_arrays = true;
    Access access{array, {}, each.op == Op::Store};
    bool moves = false;
    if (!terms_.is_available(array, entry_)) object("it changes which array it uses");
    for (size_t axis = 0; axis < step.indices.size(); ++axis) {
      const Linear& index =
          access.indices.emplace_back(approximate_form(*module_.types, terms_, terms_.of(step.indices[axis])));
      for (const auto& [term, factor] : index.factors) {
        if (term != counter_ && !terms_.is_available(term, entry_)) object("an index does not move in equal steps");
        if (term != counter_) continue;
        moves = true;
        const bool is_near = std::abs(factor) == 1 || (function_.fastmath && factor > 0 && factor <= kWidestGroup);
        if (!is_near || !is_unit_axis(array, view, axis)) object("it does not take neighbouring elements");
      }
    }
    if (access.is_store && !moves) object("every iteration writes the same element");
    walks_ |= moves;
    accesses_.push_back(std::move(access));
  }

  bool is_unit_axis(TermId array, ir::TypeRef view, size_t axis) {
    if (view == nullptr || view->axes[axis] == types::Axis::Contiguous) return true;
    if (axis + 1 != view->axes.size() || view->axes.front() == types::Axis::Contiguous) return false;
    estimate_.wants_unit_stride.insert(array);
    return true;
  }

  const ir::Module& module_;
  const ir::Function& function_;
  Terms& terms_;
  const Instruction& loop_;
  const LoopEntry& entry_;
  const TermId counter_;
  const Footprint footprint_;
  std::set<ir::SlotId> assigned_;
  std::set<ir::SlotId> carried_;      // read before they are assigned
  std::vector<std::string> ordered_;  // the names of those that are not integers
  size_t float_operations_ = 0;
  std::vector<Access> accesses_;
  bool walks_ = false;
  VectorEstimate estimate_;
};

}  // namespace

VectorEstimate estimate_vectorisation(const ir::Module& module, const ir::Function& function, Terms& terms,
                                      const ir::Instruction& loop) {
  return VectorEstimator(module, function, terms, loop).run();
}

}  // namespace pyxc::analysis
