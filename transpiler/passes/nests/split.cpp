// A forward scan finds what can run ahead. A backward one then finds what the rest of the turn needs of that.
#include "passes/nests/split.h"

#include <algorithm>

#include "analysis/footprint.h"
#include "base/diagnostics.h"
#include "ir/walk.h"
#include "passes/nests/leaves.h"

namespace pyxc::passes::nests {
namespace {

using ir::Instruction;
using ir::Op;

template <typename Predicate>
bool has_within(const Instruction& top, const Predicate& predicate) {
  return predicate(top) || std::any_of(top.regions.begin(), top.regions.end(), [&](const ir::Region& nested) {
           return ir::any_instruction(nested, predicate);
         });
}

bool stores_to_memory(const Instruction& each) { return each.op == Op::Store && !ir::is_inside_slot(*each.place); }
bool may_raise(const Instruction& each) { return ir::can_fail(each); }

// Anything else costs no more to do again than to fetch from the table.
bool is_real_work(const Instruction& each) {
  if (each.op == Op::Call) return (each.flags & ir::kShaped) == 0;
  const bool divides = each.binary >= types::Binary::DivideC && each.binary <= types::Binary::Power;
  return each.op == Op::For || each.op == Op::Loop ||
         (each.op == Op::Binary && (divides || each.operands[0].type->is(types::Kind::Float) ||
                                    each.operands[0].type->is(types::Kind::Complex)));
}

class TurnSplitter {
 public:
  TurnSplitter(const Arrangement& code, const Nest& nest, Callees& callees)
      : code_(code), nest_(nest), callees_(callees), turn_(nest.lanes->regions[0]) {}

  Split run() {
    const analysis::Footprint whole = analysis::footprint_of(nest_.outer());
    require_plain_nest(whole);
    split_.written_slots = stale_slots_ = whole.written;
    split_.memory = survey_memory(code_, nest_, whole.written);
    find_scratch(whole);
    if (nest_.rows != nullptr) scan_row();
    for (const ir::SlotId slot : analysis::footprint_of(turn_).written) {
      scratch_.contains(slot) ? void(stale_slots_.erase(slot)) : void(stale_slots_.insert(slot));
    }
    bool may_skip = false;
    for (const Instruction& each : turn_) {
      may_skip |= analysis::footprint_of(each).jumps_out;
      scan(each, !may_skip);
    }
    if (nest_.is_interchanged && !can_lead_.contains(&turn_.back())) throw Declined{obstacle_};
    choose_results();
    if (split_.results.empty()) throw Declined{obstacle_.empty() ? "it computes too little" : obstacle_};
    choose_ahead();
    require_safe_speculation();
    return std::move(split_);
  }

 private:
  void require_plain_nest(const analysis::Footprint& whole) {
    const auto ends_early = [&](const Instruction& each) {
      return each.op == Op::Break && (each.label == nest_.lanes->label || each.label == nest_.outer().label);
    };
    if (whole.jumps_out || has_within(nest_.outer(), ends_early) || analysis::footprint_of(*nest_.lanes).jumps_out)
      throw Declined{"it can end early"};
    const auto is_addressed = [&](ir::SlotId slot) { return code_.addressed.contains(slot); };
    if (callees_.effects(nest_.outer()).writes || std::any_of(whole.written.begin(), whole.written.end(), is_addressed))
      throw Declined{"it calls a function with effects, or writes through a pointer or to a field"};
  }

  // Liveness cannot tell that an array or a record has been filled part by part. One that nothing outside the turn
  // reads is taken to be, which `tidy` then checks for each of its leaves. A cold region only repeats code that is
  // elsewhere.
  void find_scratch(const analysis::Footprint& whole) {
    for (const ir::SlotId slot : whole.written) {
      const auto fills_part = [&](const Instruction& each) {
        return each.op == Op::Store && each.place->slot == slot && !each.place->steps.empty();
      };
      if (ir::any_instruction(turn_, fills_part) &&
          analysis::footprint_of(turn_).slots.at(slot) == whole.slots.at(slot) && !is_read_outside(code_.body, slot))
        scratch_.insert(slot);
    }
  }

  bool is_read_outside(const ir::Region& region, ir::SlotId slot) const {
    return std::any_of(region.begin(), region.end(), [&](const Instruction& each) {
      const bool starts_cold = each.op == Op::If && (each.flags & ir::kUnlikely) != 0 && !each.regions[1].empty();
      return (each.op == Op::Load && each.place->slot == slot) ||
             (&each != nest_.lanes &&
              std::any_of(each.regions.begin() + (starts_cold ? 1 : 0), each.regions.end(),
                          [&](const ir::Region& nested) { return is_read_outside(nested, slot); }));
    });
  }

  // ---- Forwards

  void scan_row() {
    for (const Instruction& each : nest_.rows->regions[0]) {
      if (&each == nest_.lanes) break;
      if (analysis::footprint_of(each).jumps_out) throw Declined{"it can skip a row"};
      // The row's part is repeated for each tile.
      scan(each, !callees_.effects(each).has_loop && !has_within(each, stores_to_memory));
    }
  }

  // Empty if there is none.
  std::string obstacle_to(const Instruction& top, const analysis::Footprint& footprint) const {
    const Memory& memory = split_.memory;
    for (const auto& [slot, uses] : footprint.slots) {
      const bool is_read =
          top.regions.empty() ? !analysis::replaces_slot(top) : code_.live.of(top).before.contains(slot);
      if ((is_read && stale_slots_.contains(slot)) || code_.addressed.contains(slot))
        return fmt::format("'{}' may keep its value from an earlier turn", code_.function.slots[slot].name);
    }
    const bool depends = has_within(top, [&](const Instruction& each) {
      const auto element = memory.element_of.find(&each);
      if (element == memory.element_of.end()) return stores_to_memory(each) || memory.dependent_reads.contains(&each);
      return stale_elements_.contains(element->second) && !(&each == &top && each.op == Op::Store);
    });
    if (depends) return "a turn may use an element that another one writes";
    const bool waits = std::any_of(footprint.values.begin(), footprint.values.end(),
                                   [&](const auto& each) { return late_values_.contains(each.first); });
    return waits ? "it needs a value that depends on an earlier turn" : "";
  }

  void scan(const Instruction& top, bool is_eligible) {
    const analysis::Footprint footprint = analysis::footprint_of(top);
    const std::string obstacle = is_eligible ? obstacle_to(top, footprint) : "a turn can end early";
    if (obstacle.empty()) {
      can_lead_.insert(&top);
      order_.push_back(&top);
      weigh(top, footprint);
    } else {
      late_values_.insert(top.result);
      if (callees_.effects(top).has_loop) obstacle_ = obstacle;
    }
    const auto update = [&](auto& stale, auto id) {
      obstacle.empty() ? void(stale.erase(id)) : void(stale.insert(id));
    };
    for (const ir::SlotId slot : footprint.written) update(stale_slots_, slot);
    for (const size_t element : stored_elements(top)) update(stale_elements_, element);
  }

  // Cheap arithmetic on what comes through the table anyway is better done before it.
  void weigh(const Instruction& top, const analysis::Footprint& footprint) {
    const bool is_work = has_within(top, is_real_work);
    const bool follows_work = std::any_of(footprint.values.begin(), footprint.values.end(),
                                          [&](const auto& each) { return worked_.values.contains(each.first); }) ||
                              (!analysis::replaces_slot(top) &&
                               std::any_of(footprint.slots.begin(), footprint.slots.end(),
                                           [&](const auto& each) { return worked_.slots.contains(each.first); }));
    if (is_work || (follows_work && (top.op == Op::Binary || top.op == Op::Select || !top.regions.empty())))
      worth_a_result_.insert(&top);
    if (!is_work && !follows_work) return;
    worked_.values.insert(top.result);
    worked_.slots.insert(footprint.written.begin(), footprint.written.end());
  }

  std::set<size_t> stored_elements(const Instruction& top) const {
    std::set<size_t> elements;
    const std::span<const Instruction> code{&top, 1};
    ir::for_each_instruction(code, [&](const Instruction& each) {
      const auto element = split_.memory.element_of.find(&each);
      if (each.op == Op::Store && element != split_.memory.element_of.end()) elements.insert(element->second);
    });
    return elements;
  }

  // ---- Backwards

  struct Needs {
    analysis::SlotSet slots;
    std::set<ir::ValueId> values;
  };

  void add_needs(const Instruction& top, Needs& needs) const {
    const analysis::Footprint footprint = analysis::footprint_of(top);
    for (const auto& [value, type] : footprint.values) needs.values.insert(value);
    for (const auto& [slot, uses] : footprint.slots) {
      const bool is_read =
          top.regions.empty() ? !analysis::replaces_slot(top) : code_.live.of(top).before.contains(slot);
      is_read ? void(needs.slots.insert(slot)) : void(needs.slots.erase(slot));
    }
  }

  // Whether the store happens in every turn, or else in none.
  bool is_stored_alike(const Instruction& top, size_t element) const {
    if (top.op == Op::Store) return stored_elements(top).contains(element);
    const auto jumps = [](const Instruction& each) { return each.op == Op::Break || each.op == Op::Continue; };
    return top.op == Op::For && !has_within(top, jumps) &&
           code_.terms.is_available(code_.terms.of(top.operands[1]), code_.terms.entries.at(nest_.outer().label)) &&
           std::any_of(top.regions[0].begin(), top.regions[0].end(),
                       [&](const Instruction& each) { return is_stored_alike(each, element); });
  }

  std::vector<Result> needed_results(const Instruction& top, const Needs& needs) const {
    std::vector<Result> results;
    if (top.regions.empty() && needs.values.contains(top.result))
      results.push_back({&top, Result::Kind::Value, top.result, code_.function.values[top.result]});
    for (const ir::SlotId slot : analysis::footprint_of(top).written) {
      if (needs.slots.contains(slot) && !scratch_.contains(slot))
        results.push_back({&top, Result::Kind::Slot, slot, code_.function.slots[slot].type->unqualified});
    }
    for (const size_t element : stored_elements(top)) {
      const auto id = static_cast<uint32_t>(element);
      const bool is_alike = is_stored_alike(top, element);
      if (!is_alike) results.push_back({&top, Result::Kind::Written, id, nullptr});
      results.push_back({&top, is_alike ? Result::Kind::Element : Result::Kind::ElementIfWritten, id,
                         split_.memory.elements[element].type});
    }
    return results;
  }

  void choose_results() {
    const analysis::LiveSlots::Sets& around = code_.live.of(*nest_.lanes);
    Needs needs{around.again, {}};

    for (auto each = turn_.rbegin(); each != turn_.rend(); ++each) {
      const Instruction& top = *each;
      if (can_lead_.contains(&top) && top.op != Op::KeepAlive && top.op != Op::Clear) {
        const std::vector<Result> results = needed_results(top, needs);
        if (results.empty()) continue;
        const bool fits_table = std::all_of(results.begin(), results.end(), [](const Result& result) {
          return result.type == nullptr || is_made_of_numbers(result.type);
        });
        if (!fits_table && callees_.effects(top).has_loop) throw Declined{"an inner loop gives more than numbers"};
        if (fits_table && worth_a_result_.contains(&top)) {
          split_.results.insert(split_.results.begin(), results.begin(), results.end());
          for (const ir::SlotId slot : analysis::footprint_of(top).written) needs.slots.erase(slot);
          needs.slots.insert(around.on_failure.begin(), around.on_failure.end());
          continue;
        }
      }
      if (has_within(top,
                     [&](const Instruction& inner) { return inner.place && scratch_.contains(inner.place->slot); }))
        throw Declined{"a local array or struct is needed in order"};
      split_.kept.insert(&top);
      add_needs(top, needs);
      const analysis::SlotSet& exits = analysis::footprint_of(top).jumps_out ? around.again : around.on_failure;
      needs.slots.insert(exits.begin(), exits.end());
    }
  }

  // A check that is not kept must be made ahead, and so must a loop, which might never end.
  void choose_ahead() {
    Needs needs;
    for (auto each = order_.rbegin(); each != order_.rend(); ++each) {
      const Instruction& top = **each;
      const bool is_wanted = std::any_of(split_.results.begin(), split_.results.end(),
                                         [&](const Result& result) { return result.producer == &top; });
      const bool is_plain = top.regions.empty() && !may_raise(top) &&
                            !(top.op == Op::Call && callees_.find(top) != nullptr) &&
                            !(top.op == Op::Store && scratch_.contains(top.place->slot));
      if (!is_wanted && is_plain && needed_results(top, needs).empty()) continue;
      split_.ahead.push_back(&top);
      add_needs(top, needs);
    }
    std::reverse(split_.ahead.begin(), split_.ahead.end());
  }

  // The source may rely on an exception to stop before a turn that would crash.
  void require_safe_speculation() {
    for (const ir::Region* region : {&nest_.outer().regions[0], &turn_}) {
      for (const Instruction& each : *region)
        split_.may_stop_early |= &each != nest_.lanes && !can_lead_.contains(&each) && has_within(each, may_raise);
    }
    if (!split_.may_stop_early) return;
    for (const Instruction* each : split_.ahead) {
      if (callees_.effects(*each).has_unchecked_access || callees_.has_unchecked_access(code_.function))
        throw Declined{"it may raise, and later turns have an unchecked index"};
    }
  }

  const Arrangement& code_;
  const Nest& nest_;
  Callees& callees_;
  const ir::Region& turn_;
  Split split_;
  analysis::SlotSet scratch_;
  // What the scan has reached that cannot be known ahead.
  analysis::SlotSet stale_slots_;
  std::set<size_t> stale_elements_;
  std::set<ir::ValueId> late_values_;
  std::set<const Instruction*> can_lead_;
  std::vector<const Instruction*> order_;  // of `can_lead_`
  Needs worked_;                           // what comes from real work
  std::set<const Instruction*> worth_a_result_;
  std::string obstacle_;
};

}  // namespace

Split split_turn(const Arrangement& code, const Nest& nest, Callees& callees) {
  return TurnSplitter(code, nest, callees).run();
}

}  // namespace pyxc::passes::nests
