// Before:  for i in range(n): out[i] = 2 * v[i]                   where v is strided
// After:   if v has unit stride: (kernel_avx512, kernel_avx2 or kernel)(out, <double[::1]>v, n, &i)
//          else: the same loop
// A kernel takes its views and numbers by value, so the C compiler keeps them in registers, and only this small
// function is built at its highest effort. That compiler adds the test for overlapping arrays.
#include "passes/clone_kernels.h"

#include <algorithm>
#include <utility>

#include "analysis/footprint.h"
#include "analysis/vector_loops.h"
#include "ir/builder.h"
#include "ir/handles.h"
#include "ir/walk.h"
#include "passes/cpu_levels.h"

namespace pyxc::passes {
namespace {

using analysis::TermId;
using ir::Instruction;
using ir::Op;
using ir::Operand;
using ir::Region;
using ir::SlotId;
using types::Binary;
using types::TypeRef;

constexpr const char* kKernelPass = "vectorise";
constexpr size_t kLargestKernel = 600;        // instructions
constexpr size_t kLargestLooseKernel = 2500;  // with `fastmath`, which trades more for speed

bool has_loop(const Region& region) {
  return ir::any_instruction(region, [](const Instruction& each) { return each.op == Op::For || each.op == Op::Loop; });
}

struct Kernel {
  std::vector<Operand> arguments;
  std::vector<Operand> stride_tests;
  std::vector<std::pair<SlotId, SlotId>> results;  // a slot, and the one through which the kernel gives its last value
};

class KernelCloner {
 public:
  KernelCloner(ir::Module& module, ir::Function& function, const VectorisedNests& nests, bool portable,
               Remarks& remarks)
      : module_(module),
        types_(*module.types),
        function_(function),
        nests_(nests),
        portable_(portable),
        remarks_(remarks),
        terms_(analysis::find_terms(module, function)),
        addressed_(analysis::footprint_of(function.body).addressed),
        carried_(analysis::slots_carried_by_loops(function.body)) {}

  void run() {
    estimate(function_.body);
    if (!estimates_.empty()) rewrite(function_.body);
  }

 private:
  static bool is_cold(const Instruction& instruction, size_t region) {
    return instruction.op == Op::If && (instruction.flags & ir::kUnlikely) != 0 && region == 0;
  }

  void estimate(const Region& region) {
    for (const Instruction& each : region) {
      if (each.op == Op::For && !has_loop(each.regions[0]) && !nests_.table_readers.contains(each.label)) {
        analysis::VectorEstimate found = analysis::estimate_vectorisation(module_, function_, terms_, each);
        if (found.obstacle.empty()) {
          estimates_[each.label] = std::move(found);
        } else if (found.touches_arrays) {
          remarks_.push_back({Remark::Kind::Missed, each.loc, kKernelPass, "not vectorised: " + found.obstacle});
        }
      }
      for (size_t index = 0; index < each.regions.size(); ++index) {
        if (!is_cold(each, index)) estimate(each.regions[index]);
      }
    }
  }

  // A kernel cannot fail or count references, and shares no memory with the slots of its caller.
  bool can_be_kernel(const Instruction& loop, const analysis::Footprint& footprint) const {
    const auto is_obstacle = [&](const Instruction& each) {
      if (ir::can_fail(each) || each.op == Op::Gil || each.op == Op::Try) return true;
      if (each.op == Op::Call) return !each.signature->nogil && !each.signature->pure && has_managed_operand(each);
      if (!each.place || !each.place->type()->is_managed()) return false;
      return each.op != Op::Load || !(ir::is_whole_slot(*each.place) || ir::selects_member(*each.place));
    };
    const auto makes_reference = [&](const Instruction& each) {
      return each.result != ir::kNone && function_.values[each.result]->is_managed() && each.op != Op::Load &&
             !(each.op == Op::Cast && each.operands[0].type->is_managed());
    };
    return !footprint.jumps_out && footprint.size <= (function_.fastmath ? kLargestLooseKernel : kLargestKernel) &&
           !ir::any_instruction(loop.regions[0], is_obstacle) &&
           !ir::any_instruction(loop.regions[0], makes_reference) &&
           std::none_of(footprint.slots.begin(), footprint.slots.end(), [&](const auto& slot) {
             const TypeRef type = function_.slots[slot.first].type;
             return addressed_.contains(slot.first) || type->is(types::Kind::Array) || type->is_cpp_class() ||
                    type->is(types::Kind::Reference);
           });
  }

  static bool has_managed_operand(const Instruction& instruction) {
    return std::any_of(instruction.operands.begin(), instruction.operands.end(),
                       [](const Operand& each) { return each.type->is_managed(); });
  }

  // Empty if no loop in the nest can be vectorised.
  std::optional<std::set<TermId>> strided_views(const Instruction& nest) const {
    std::optional<std::set<TermId>> views;
    const std::span<const Instruction> code{&nest, 1};
    ir::for_each_instruction(code, [&](const Instruction& each) {
      const auto found = each.op == Op::For ? estimates_.find(each.label) : estimates_.end();
      if (found == estimates_.end()) return;
      if (!views) views.emplace();
      views->insert(found->second.wants_unit_stride.begin(), found->second.wants_unit_stride.end());
    });
    return views;
  }

  // Makes the kernel reach the views in `strided` through parameters whose last axis is contiguous.
  void assume_unit_strides(ir::Builder& outer, ir::Builder& inner, const Instruction& nest, Region& body,
                           const std::set<TermId>& strided, Kernel& kernel) {
    std::vector<const Instruction*> originals;
    const std::span<const Instruction> code{&nest, 1};
    ir::for_each_instruction(code, [&](const Instruction& each) { originals.push_back(&each); });
    const analysis::LoopEntry& entry = terms_.entries.at(nest.label);
    std::map<TermId, SlotId> parameters;
    auto original = originals.begin();
    ir::for_each_instruction(body, [&](Instruction& each) {
      const ir::Place* place = (*original)->place ? &*(*original)->place : nullptr;
      const auto view = terms_.views.find(*original++);
      if (view == terms_.views.end() || !strided.contains(view->second) || !place->root_type->is_view()) return;
      const bool is_at_hand = place->root == ir::Place::Root::Slot ||
                              (place->root == ir::Place::Root::Operand && entry.values.contains(view->second));
      if (!is_at_hand) return;
      const auto [parameter, is_new] = parameters.try_emplace(view->second);
      if (is_new) {
        const bool is_slot = place->root == ir::Place::Root::Slot;
        const Operand value = is_slot ? outer.load(place->slot, ir::kMaybeNull) : entry.values.at(view->second);
        kernel.arguments.push_back(with_unit_stride(outer, value, kernel));
        parameter->second =
            inner.new_parameter(kernel.arguments.back().type, is_slot ? function_.slots[place->slot].name : "");
      }
      ir::Place refined = inner.slot(parameter->second);
      refined.steps = std::move(each.place->steps);
      each.place = std::move(refined);
    });
  }

  Operand with_unit_stride(ir::Builder& outer, const Operand& view, Kernel& kernel) {
    std::vector<types::Axis> axes = view.type->axes;
    axes.back() = types::Axis::Contiguous;
    const auto count = static_cast<int64_t>(axes.size());
    const ir::Place strides = ir::field(ir::operand_place(view), "strides", types_.array(types_.ssize, count));
    const Operand stride = outer.load(ir::index(strides, ir::integer(types_.ssize, count - 1)));
    kernel.stride_tests.push_back(
        outer.binary(Binary::Equal, outer.cast(types_.size, stride), ir::size_of(types_.size, view.type->element)));
    return outer.cast(types_.view(view.type->element, axes), view);
  }

  Kernel build_kernel(ir::Builder& outer, ir::Function& target, const Instruction& nest,
                      const analysis::Footprint& footprint, const std::set<TermId>& strided) {
    Kernel kernel;
    ir::Builder inner(types_, target);
    ir::Substitution renaming;
    for (const auto& [value, type] : footprint.values) {
      kernel.arguments.push_back(ir::value(type, value));
      renaming.values[value] = inner.load(inner.new_parameter(type->unqualified));
    }
    std::vector<std::pair<SlotId, SlotId>> stores;
    for (const auto& [slot, uses] : footprint.slots) {
      const ir::Slot original = function_.slots[slot];
      if (footprint.written.contains(slot) && !carried_.contains(slot)) {
        renaming.slots[slot] = inner.new_slot(original.type, original.name);
        continue;
      }
      kernel.arguments.push_back(outer.load(slot, original.type->is_managed() ? ir::kMaybeNull : 0U));
      renaming.slots[slot] = inner.new_parameter(original.type, original.name);
      if (!footprint.written.contains(slot)) continue;
      kernel.results.emplace_back(slot, outer.new_slot(original.type));
      kernel.arguments.push_back(outer.address(outer.slot(kernel.results.back().second)));
      stores.emplace_back(renaming.slots[slot],
                          inner.new_parameter(types_.pointer(original.type), "last_" + original.name));
    }
    Region body = ir::clone_region({nest}, function_, target, renaming);
    assume_unit_strides(outer, inner, nest, body, strided, kernel);
    inner.append(std::move(body.front()));
    for (const auto& [slot, pointer] : stores)
      inner.store(ir::deref(ir::operand_place(inner.load(pointer))), inner.load(slot));
    inner.return_();
    return kernel;
  }

  void call_for_level(ir::Builder& outer, const ir::Function& baseline, TypeRef type, const Kernel& kernel,
                      size_t level) {
    if (!portable_ || is_in_fallback_ || level == std::size(kCpuLevels)) {
      outer.call(ir::symbol(type, baseline.cname), kernel.arguments);
      return;
    }
    ir::Function& clone = *module_.functions.emplace_back(std::make_unique<ir::Function>(baseline));
    clone.cname += kCpuLevels[level].suffix;
    clone.target = kCpuLevels[level].target(clone.fastmath);
    const Operand has_level = outer.binary(Binary::GreaterEqual, ir::symbol(types_.int_, "pyxc_cpu_level"),
                                           ir::symbol(types_.int_, kCpuLevels[level].constant));
    outer.if_(
        has_level, [&] { outer.call(ir::symbol(type, clone.cname), kernel.arguments); },
        [&] { call_for_level(outer, baseline, type, kernel, level + 1); });
  }

  // GCC does not inline a function without `fastmath` into one with it, and the call would cost more than that gains.
  bool calls_strict_function(const Instruction& nest) const {
    return ir::any_instruction(nest.regions[0], [&](const Instruction& each) {
      return each.op == Op::Call && each.signature->result->is(types::Kind::Float) &&
             std::any_of(module_.functions.begin(), module_.functions.end(), [&](const auto& callee) {
               return !callee->fastmath && callee->cname == each.operands[0].text;
             });
    });
  }

  void outline(ir::Builder& outer, Instruction& nest, const analysis::Footprint& footprint,
               const std::set<TermId>& strided) {
    ir::Function& target = *module_.functions.emplace_back(std::make_unique<ir::Function>());
    target.cname = fmt::format("{}_kernel{}", function_.cname, module_.functions.size());
    target.loc = nest.loc;
    target.is_hot = true;
    target.fastmath = function_.fastmath && !calls_strict_function(nest);
    const Kernel kernel = build_kernel(outer, target, nest, footprint, strided);
    types::Signature signature{.result = types_.void_, .nogil = true};
    for (const SlotId slot : target.parameters)
      signature.parameters.push_back({target.slots[slot].name, target.slots[slot].type});
    const TypeRef type = types_.function(std::move(signature));
    target.signature = type->signature;

    remarks_.push_back({Remark::Kind::Done, nest.loc, kKernelPass,
                        fmt::format("built for vectorisation{}{}",
                                    portable_ && !is_in_fallback_ ? ", with clones for AVX2 and AVX-512" : "",
                                    kernel.stride_tests.empty() ? "" : "; used when the last axes are contiguous")});
    const auto call = [&] {
      call_for_level(outer, target, type, kernel, 0);
      for (const auto& [slot, result] : kernel.results) outer.store(slot, outer.load(result));
    };
    if (kernel.stride_tests.empty()) return call();
    Operand is_contiguous = kernel.stride_tests.front();
    for (size_t index = 1; index < kernel.stride_tests.size(); ++index) {
      is_contiguous = outer.binary(Binary::And, is_contiguous, kernel.stride_tests[index]);
    }
    outer.if_(is_contiguous, call, [&] { outer.append(std::move(nest)); });
  }

  void rewrite(Region& region, bool is_in_fallback = false) {
    Region original = std::exchange(region, {});
    ir::Builder builder(types_, function_, region);
    for (Instruction& each : original) {
      const bool is_fallback = is_in_fallback || (each.op == Op::For && nests_.fallbacks.contains(each.label));
      is_in_fallback_ = is_fallback;
      if (const auto strided = each.op == Op::For ? strided_views(each) : std::nullopt) {
        const analysis::Footprint footprint = analysis::footprint_of(each);
        builder.loc = each.loc;
        if (can_be_kernel(each, footprint)) {
          outline(builder, each, footprint, *strided);
          continue;
        }
        // The loop stays where it is, and may still be vectorised for the baseline.
        function_.is_hot |= estimates_.contains(each.label) && !function_.runs_once;
      }
      for (Region& nested : each.regions) rewrite(nested, is_fallback);
      region.push_back(std::move(each));
    }
  }

  ir::Module& module_;
  types::Context& types_;
  ir::Function& function_;
  const VectorisedNests& nests_;
  bool portable_;
  bool is_in_fallback_ = false;
  Remarks& remarks_;
  analysis::Terms terms_;
  const std::set<SlotId> addressed_;
  const std::set<SlotId> carried_;
  std::map<ir::Label, analysis::VectorEstimate> estimates_;  // of the loops with no obstacle
};

}  // namespace

void clone_kernels(ir::Module& module, ir::Function& function, const VectorisedNests& nests, bool portable,
                   Remarks& remarks) {
  KernelCloner(module, function, nests, portable, remarks).run();
}

}  // namespace pyxc::passes
