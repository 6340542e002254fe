// Gathers the instructions that run ahead, with a variable for each own element and each result, and scalarises that.
#include "passes/nests/turn.h"

#include <algorithm>

#include "ir/arrays.h"
#include "ir/walk.h"
#include "passes/loop_guard.h"
#include "passes/nests/scalarise.h"
#include "passes/nests/tidy.h"

namespace pyxc::passes::nests {
namespace {

using analysis::TermId;
using ir::Instruction;
using ir::Op;
using ir::SlotId;

class TurnMaker {
 public:
  TurnMaker(types::Context& types, const Arrangement& code, const Nest& nest, const Split& split)
      : types_(types),
        code_(code),
        nest_(nest),
        split_(split),
        scratch_{.slots = code.function.slots, .values = code.function.values},
        builder_(types, scratch_),
        terms_(builder_, code.terms, split.memory.turn_entry) {}

  Turn run(Callees& callees) {
    builder_.loc = nest_.lanes->loc;
    ScalarSource source{scratch_, nest_, split_.written_slots, {}, split_.memory.written_views.size()};
    for (const Instruction* top : split_.ahead) append_statement(*top, source.results);
    for (SlotId slot = code_.function.slots.size(); slot < scratch_.slots.size(); ++slot) {
      if (!aliased_.contains(slot)) source.changing.insert(slot);
    }
    Turn turn = scalarise(types_, source, callees);
    tidy(turn);
    resolve_inputs(turn);
    if (turn.follows_pointers && split_.may_stop_early) throw Declined{"it may raise, and reads through a pointer"};
    return turn;
  }

 private:
  struct Variables {
    SlotId value, is_written;
  };

  // A written view under another name, so that the accesses that were surveyed can be told from any others.
  ir::Place alias(TermId view) {
    auto found = std::find_if(aliased_.begin(), aliased_.end(), [&](const auto& each) { return each.second == view; });
    if (found == aliased_.end()) found = aliased_.emplace(builder_.new_slot(code_.terms[view].type), view).first;
    return builder_.slot(found->first);
  }

  // The source may reach the element only under some condition, so it is checked before it is read.
  const Variables& variables(size_t position) {
    if (const auto known = elements_.find(position); known != elements_.end()) return known->second;
    const OwnElement& element = split_.memory.elements[position];
    const ir::Place view = alias(element.view);
    std::vector<ir::Operand> indices;
    for (size_t axis = 0; axis < element.indices.size(); ++axis) {
      const ir::Operand index = builder_.cast(types_.ssize, terms_.value(element.indices[axis]));
      indices.push_back(builder_.check_index(index, ir::load_extent(builder_, view, axis), 0, ir::kChecks));
    }
    const Variables made{builder_.new_slot(element.type), builder_.new_slot(types_.bint)};
    builder_.store(made.value, builder_.load(ir::element(view, indices)));
    return elements_[position] = made;
  }

  Instruction redirected(const Instruction& original) {
    Instruction copy = original;
    // The C compiler folds some calls with a constant, as it does `pow(x, 2)`, and must do so here too.
    if (original.op == Op::Load && original.place->type()->is_real()) {
      const analysis::Term& term = code_.terms[code_.terms.values.at(original.result)];
      if (term.kind == analysis::Term::Kind::Constant)
        return {.op = Op::Cast, .loc = original.loc, .result = original.result, .operands = {term.operand}};
    }
    for (size_t index = 0; index < original.regions.size(); ++index) {
      copy.regions[index].clear();
      for (const Instruction& each : original.regions[index]) append_redirected(each, copy.regions[index]);
    }
    if (const auto own = split_.memory.element_of.find(&original); own != split_.memory.element_of.end()) {
      copy.place = builder_.slot(variables(own->second).value);
    } else if (split_.memory.independent_reads.contains(&original)) {
      const auto skipped = static_cast<ptrdiff_t>(*analysis::steps_to_view(*original.place));
      copy.place = alias(code_.terms.views.at(&original));
      copy.place->steps.assign(original.place->steps.begin() + skipped, original.place->steps.end());
    }
    return copy;
  }

  void append_redirected(const Instruction& original, ir::Region& region) {
    Instruction copy = redirected(original);
    region.push_back(std::move(copy));
    const auto own = split_.memory.element_of.find(&original);
    if (original.op == Op::Store && own != split_.memory.element_of.end())
      ir::Builder(types_, scratch_, region).store(variables(own->second).is_written, ir::integer(types_.bint, 1));
  }

  void append_statement(const Instruction& top, std::vector<SlotId>& results) {
    ir::Region statement;
    append_redirected(top, statement);
    for (const auto& [position, each] : elements_) builder_.store(each.is_written, ir::integer(types_.bint, 0));
    for (Instruction& each : statement) builder_.append(std::move(each));
    for (const Result& result : split_.results) {
      if (result.producer != &top) continue;
      const ir::Operand value = value_of(result);
      builder_.store(results.emplace_back(builder_.new_slot(value.type)), value);
    }
  }

  ir::Operand value_of(const Result& result) {
    if (result.kind == Result::Kind::Value) return ir::value(result.type, result.id);
    if (result.kind == Result::Kind::Slot) return builder_.load(result.id);
    const Variables& element = variables(result.id);
    if (result.kind == Result::Kind::Element)
      builder_.if_(builder_.unary(types::Unary::Not, builder_.load(element.is_written)), [&] { builder_.fail(); });
    return builder_.load(result.kind == Result::Kind::Written ? element.is_written : element.value);
  }

  void resolve_inputs(Turn& turn) {
    std::set<ir::ValueId> inside;
    ir::for_each_instruction(nest_.outer().regions[0], [&](const Instruction& each) { inside.insert(each.result); });
    for (Input& input : turn.inputs) {
      if (input.place.root == ir::Place::Root::Operand && inside.contains(input.place.operand.value))
        throw Declined{"it needs a value that depends on an earlier turn"};
      const auto view = input.place.root == ir::Place::Root::Slot ? aliased_.find(input.place.slot) : aliased_.end();
      if (view == aliased_.end()) continue;
      ir::Place place = terms_.view(view->second);
      if (place.root == ir::Place::Root::Operand && place.operand.value >= code_.function.values.size())
        throw Declined{"it writes to an array inside a structure"};
      place.steps.insert(place.steps.end(), input.place.steps.begin(), input.place.steps.end());
      input.place = std::move(place);
      input.view.reset();
    }
    for (const auto& [slot, view] : aliased_) turn.surveyed_views.insert(view);
  }

  types::Context& types_;
  const Arrangement& code_;
  const Nest& nest_;
  const Split& split_;
  ir::Function scratch_;  // its first slots and values are those of the nest's function
  ir::Builder builder_;
  TermEmitter terms_;
  std::map<SlotId, TermId> aliased_;
  std::map<size_t, Variables> elements_;
};

}  // namespace

Turn make_turn(types::Context& types, const Arrangement& code, const Nest& nest, const Split& split, Callees& callees) {
  return TurnMaker(types, code, nest, split).run(callees);
}

}  // namespace pyxc::passes::nests
