#include "passes/nests/memory.h"

#include <algorithm>

#include "analysis/dependence.h"
#include "ir/walk.h"

namespace pyxc::passes::nests {
namespace {

using analysis::TermId;
using ir::Instruction;
using ir::Op;

class MemorySurvey {
 public:
  MemorySurvey(const Arrangement& code, const Nest& nest, const analysis::SlotSet& written_slots)
      : terms_(code.terms), nest_(nest), entry_(terms_.entries.at(nest.outer().label)) {
    memory_.turn_entry = entry_;
    std::erase_if(memory_.turn_entry.slots, [&](const auto& each) { return written_slots.contains(each.second); });
    for (const Instruction* loop : {nest.rows, nest.lanes}) {
      if (loop == nullptr) continue;
      const TermId counter = counters_.emplace_back(terms_.values.at(loop->result));
      memory_.turn_entry.values[counter] = terms_[counter].operand;
    }
  }

  Memory run() {
    collect(nest_.outer().regions[0], nest_.rows == nullptr ? Part::Turn : Part::Before);
    for (const Access& each : accesses_) {
      if (each.is_write) memory_.written_views.insert(each.view);
    }
    for (const Access& each : accesses_) {
      if (each.is_write && !memory_.element_of.contains(each.instruction)) try_to_own(each);
    }
    for (const Access& read : accesses_) {
      if (read.is_write || !memory_.written_views.contains(read.view) || memory_.element_of.contains(read.instruction))
        continue;
      const bool depends = std::any_of(accesses_.begin(), accesses_.end(), [&](const Access& write) {
        return write.is_write && write.view == read.view && may_precede(write, read);
      });
      (depends || read.indices.empty() ? memory_.dependent_reads : memory_.independent_reads).insert(read.instruction);
    }
    return std::move(memory_);
  }

 private:
  enum class Part : uint8_t { Before, Turn, After };  // of a row, in relation to the loop of lanes

  struct Access {
    const Instruction* instruction;
    TermId view;
    std::vector<TermId> indices;  // empty if it may be anywhere in the view
    bool is_write;
    Part part;
    size_t statement;  // counts the instructions at the top of each part
    bool is_nested;
  };

  void collect(const ir::Region& region, Part part) {
    for (const Instruction& top : region) {
      if (&top == nest_.lanes) {
        collect(top.regions[0], Part::Turn);
        part = Part::After;
        continue;
      }
      ++statement_;
      const std::span<const Instruction> code{&top, 1};
      ir::for_each_instruction(code, [&](const Instruction& each) { inspect(each, part, &each != &top); });
    }
  }

  void inspect(const Instruction& each, Part part, bool is_nested) {
    const auto add = [&](TermId view, const ir::Step* step) {
      Access access{&each, view, {}, step != nullptr && each.op == Op::Store, part, statement_, is_nested};
      while (parents_.contains(access.view)) access.view = parents_.at(access.view);
      if (step != nullptr && access.view == view && each.op != Op::Address) {
        for (const ir::Operand& index : step->indices) access.indices.push_back(terms_.of(index));
      }
      if (access.is_write && !is_at_hand(access.view)) throw Declined{"it changes which array it writes to"};
      accesses_.push_back(std::move(access));
    };
    if (const ir::Step* step = element_step(each)) return add(terms_.views.at(&each), step);
    if (each.op != Op::Call) return;
    if ((each.flags & ir::kShaped) != 0) {
      const analysis::Term& owner = terms_[terms_.of(each.operands[2])];
      if (owner.kind == analysis::Term::Kind::ViewPart) parents_[terms_.values.at(each.result)] = owner.inputs[0];
    }
    for (const ir::Operand& operand : each.operands) {
      if (operand.type->is_view() && operand.kind == ir::Operand::Kind::Value) add(terms_.of(operand), nullptr);
    }
  }

  bool is_at_hand(TermId term) const {
    return terms_.is_available(term, memory_.turn_entry) && reads_no_object(terms_, term, memory_.turn_entry);
  }

  analysis::Dependence dependence(const Access& first, const Access& second) const {
    return analysis::find_dependence(terms_, entry_, counters_, first.indices, second.indices);
  }

  // Whether `write` may have reached the element of `other` by the time of that.
  bool may_precede(const Access& write, const Access& other) const {
    const analysis::Dependence found = dependence(write, other);
    if (!found.is_possible) return false;
    if (nest_.rows != nullptr && found.distances.front() != 0) return found.distances.front().value_or(1) > 0;
    if (write.part == Part::Turn && other.part == Part::Turn && found.distances.back() != 0)
      return nest_.is_interchanged || found.distances.back().value_or(1) > 0;
    return write.statement <= other.statement;
  }

  void try_to_own(const Access& store) {
    const auto is_same = [&](const Access& other) {
      return other.part == Part::Turn && other.view == store.view && other.indices == store.indices &&
             other.instruction->place->steps.back().kind == ir::Step::Kind::Element;
    };
    if (store.indices.empty() || !is_same(store) || !store.instruction->place->type()->is_real()) return;
    const auto distances = dependence(store, store).distances;
    if (!std::all_of(distances.begin(), distances.end(), [](const auto& each) { return each == 0; }) ||
        !std::all_of(store.indices.begin(), store.indices.end(), [&](TermId index) { return is_at_hand(index); })) {
      return;
    }
    std::vector<const Access*> group;
    for (const Access& other : accesses_) {
      if (is_same(other)) group.push_back(&other);
    }
    // A plain store that nothing reads back can simply stay where it is.
    const bool gains = std::any_of(group.begin(), group.end(), [&](const Access* each) {
      return each->is_write ? each->is_nested : each->statement > store.statement;
    });
    const bool is_shared = std::any_of(accesses_.begin(), accesses_.end(), [&](const Access& write) {
      return write.is_write && write.view == store.view && !is_same(write) && may_precede(write, *group.back());
    });
    if (!gains || is_shared) return;
    for (const Access* each : group) memory_.element_of[each->instruction] = memory_.elements.size();
    memory_.elements.push_back({store.view, store.indices, store.instruction->place->type()->unqualified});
  }

  const analysis::Terms& terms_;
  const Nest& nest_;
  const analysis::LoopEntry& entry_;
  std::vector<TermId> counters_;
  std::map<TermId, TermId> parents_;  // of the slices that the nest makes
  std::vector<Access> accesses_;
  size_t statement_ = 0;
  Memory memory_;
};

}  // namespace

Memory survey_memory(const Arrangement& code, const Nest& nest, const analysis::SlotSet& written_slots) {
  return MemorySurvey(code, nest, written_slots).run();
}

}  // namespace pyxc::passes::nests
