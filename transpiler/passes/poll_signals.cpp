#include "passes/poll_signals.h"

#include <algorithm>
#include <unordered_map>

#include "ir/builder.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace signal_polls {
namespace {

using ir::Instruction;
using ir::Op;
using ir::Operand;
using types::Binary;

// How many turns go by between polls, by what a turn does.
constexpr int kTightTurns = 4096, kCallingTurns = 256, kOuterTurns = 64, kDeepTurns = 8;
constexpr int64_t kTurnsInPiece = 1 << 20;
// A loop of no more turns is as good as its body written out.
constexpr int64_t kFewTurns = 16;

bool is_loop(const Instruction& each) { return each.op == Op::Loop || each.op == Op::For; }

bool has_at_most(const Instruction& loop, int64_t turns) {
  return loop.op == Op::For && loop.operands[1].kind == Operand::Kind::Integer &&
         static_cast<uint64_t>(loop.operands[1].integer) <= static_cast<uint64_t>(turns);
}

const std::string* direct_callee(const Instruction& each) {
  return each.op == Op::Call && each.operands[0].kind == Operand::Kind::Symbol ? &each.operands[0].text : nullptr;
}

bool may_poll(const ir::Function& function) {
  return !function.signature->nogil && function.signature->failure != types::Failure::Never &&
         function.tuning == ir::Tuning::Open;
}

struct Contents {
  int depth = 0;  // of the loops inside
  bool calls_python = false;
  bool yields = false;
  bool indexes = false;
  bool uses_shared_view = false;  // one that is not in a local variable

  void add(const ir::Region& region, int around = 0, bool is_cold = false) {
    for (const Instruction& each : region) {
      yields |= each.op == Op::Yield;
      calls_python |= !is_cold && each.op == Op::Call && ir::can_fail(each) && !each.signature->nogil;
      if (each.place) add(*each.place);
      const int level = around + (is_loop(each) && !has_at_most(each, kFewTurns) ? 1 : 0);
      depth = std::max(depth, level);
      for (size_t index = 0; index < each.regions.size(); ++index)
        add(each.regions[index], level, is_cold || (index == 0 && (each.flags & ir::kUnlikely) != 0));
    }
  }

  void add(const ir::Place& place) {
    indexes |= std::ranges::any_of(place.steps, [](const ir::Step& step) {
      return std::ranges::any_of(step.indices, [](const Operand& each) { return each.kind == Operand::Kind::Value; });
    });
    uses_shared_view |= (place.root == ir::Place::Root::Global && place.root_type->is_view()) ||
                        std::ranges::any_of(place.steps, [](const ir::Step& step) { return step.type->is_view(); });
  }
};

class Poller {
 public:
  Poller(types::Context& types, ir::Function& function, const Operand& check)
      : types_(types), function_(function), check_(check) {}

  void visit(ir::Region& region, bool is_in_loop) {
    for (Instruction& each : region) {
      if (each.op == Op::Gil) continue;
      const bool is_long = is_loop(each) && !has_at_most(each, kFewTurns);
      Contents inside;
      if (is_long) inside.add(each.regions[0]);
      // The loop passes may have taken such a view to stay as it is, and a handler could assign it.
      if (inside.uses_shared_view && !inside.calls_python) continue;
      // The checked copy of a nest is not worth the code.
      const size_t first = each.op == Op::If && (each.flags & ir::kUnlikely) != 0 ? 1 : 0;
      for (size_t index = first; index < each.regions.size(); ++index)
        visit(each.regions[index], is_in_loop || is_long);
      if (is_long) plan(each, inside, is_in_loop);
    }
  }

 private:
  void plan(Instruction& loop, const Contents& inside, bool is_in_loop) {
    // The loop that takes the items polls.
    if (inside.yields) return;
    if (loop.op == Op::For && !inside.calls_python) {
      if (inside.indexes && (is_in_loop || inside.depth < 2)) return;
      if (inside.depth == 0) {
        if (!is_in_loop && !has_at_most(loop, kTurnsInPiece)) cut_into_pieces(loop);
        return;
      }
    }
    count_turns(loop, inside.depth > 1      ? kDeepTurns
                      : inside.depth == 1   ? kOuterTurns
                      : inside.calls_python ? kCallingTurns
                                            : kTightTurns);
  }

  void count_turns(Instruction& loop, int period) {
    ir::Region head;
    ir::Builder builder(types_, function_, head);
    builder.loc = loop.loc;
    if (turns_ == ir::kNone) turns_ = builder.new_slot(types_.uint, "turns");
    const auto number = [&](int value) { return ir::integer(types_.uint, value); };
    const Operand turns = builder.binary(Binary::Add, builder.load(turns_), number(kTightTurns / period));
    builder.store(turns_, turns);
    const auto poll = [&] {
      builder.store(turns_, number(0));
      builder.call(check_, {});
    };
    builder.if_(builder.binary(Binary::GreaterEqual, turns, number(kTightTurns)), poll, {}, ir::kUnlikely);
    loop.regions[0].insert(loop.regions[0].begin(), head.begin(), head.end());
  }

  void cut_into_pieces(Instruction& loop) {
    const ir::TypeRef wide = types_.ulonglong;
    const std::vector<Operand> whole = loop.operands;
    ir::Region made;
    ir::Builder builder(types_, function_, made);
    builder.loc = loop.loc;
    const ir::SlotId done = builder.new_slot(wide, "done");
    builder.block([&](ir::Label) {
      builder.store(done, ir::integer(wide, 0));
      builder.loop([&](ir::Label pieces) {
        ir::for_each_instruction(loop.regions[0], [&](Instruction& each) {
          if (each.op == Op::Break && each.label == loop.label) each.label = pieces;
        });
        const Operand first = builder.load(done);
        const Operand left = builder.binary(Binary::Subtract, builder.cast(wide, whole[1]), first);
        const Operand count = builder.binary(Binary::Minimum, left, ir::integer(wide, kTurnsInPiece));
        const Operand skipped = builder.binary(Binary::Multiply, first, builder.cast(wide, whole[2]));
        const Operand start = builder.binary(Binary::Add, builder.cast(wide, whole[0]), skipped);
        loop.operands = {builder.cast(whole[0].type, start), count, whole[2]};
        builder.append(std::move(loop));
        builder.if_(builder.binary(Binary::Equal, left, count), [&] { builder.break_(pieces); });
        builder.store(done, builder.binary(Binary::Add, first, count));
        builder.call(check_, {});
      });
    });
    loop = std::move(made.back());
  }

  types::Context& types_;
  ir::Function& function_;
  const Operand& check_;
  ir::SlotId turns_ = ir::kNone;
};

using Names = std::vector<std::string_view>;

void add_callees(const ir::Region& region, bool is_in_loop, Names& in_loops, Names& elsewhere) {
  for (const Instruction& each : region) {
    if (const std::string* name = direct_callee(each)) (is_in_loop ? in_loops : elsewhere).emplace_back(*name);
    const bool repeats = is_loop(each) || each.op == Op::Map || each.op == Op::Parallel;
    for (const ir::Region& nested : each.regions) add_callees(nested, is_in_loop || repeats, in_loops, elsewhere);
  }
}

}  // namespace
}  // namespace signal_polls

std::unordered_set<std::string_view> outermost_looping_functions(const ir::Module& module) {
  std::unordered_set<std::string_view> found;
  signal_polls::Names repeated;
  std::unordered_map<std::string_view, signal_polls::Names> callees;
  for (const auto& function : module.functions) {
    signal_polls::add_callees(function->body, false, repeated, callees[function->cname]);
    if (signal_polls::may_poll(*function) && ir::any_instruction(function->body, signal_polls::is_loop))
      found.insert(function->cname);
  }
  while (!repeated.empty()) {
    const std::string_view name = repeated.back();
    repeated.pop_back();
    found.erase(name);
    if (const auto node = callees.extract(name))
      repeated.insert(repeated.end(), node.mapped().begin(), node.mapped().end());
  }
  return found;
}

void poll_signals(ir::Module& module, bool yields_gil) {
  types::Context& types = *module.types;
  std::unordered_set<std::string> unchecked;
  for (const auto& function : module.functions) {
    ir::for_each_instruction(function->body, [&](const ir::Instruction& each) {
      const std::string* name = signal_polls::direct_callee(each);
      if (name != nullptr && !ir::can_fail(each)) unchecked.insert(*name);
    });
  }
  const ir::Operand check =
      ir::symbol(types.function({.result = types.int_, .failure = types::Failure::Value, .error_value = "-1"}),
                 yields_gil ? "pyxc_check_signals_and_threads" : "PyErr_CheckSignals");
  for (const auto& function : module.functions) {
    if (signal_polls::may_poll(*function) && !unchecked.contains(function->cname))
      signal_polls::Poller(types, *function, check).visit(function->body, false);
  }
}

}  // namespace pyxc::passes
