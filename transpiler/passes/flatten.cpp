#include "passes/flatten.h"

#include <algorithm>
#include <utility>

#include "base/diagnostics.h"
#include "ir/builder.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace {

// The loop that makes a small function hot is in its caller. A large one is dominated by the calls that it makes.
bool is_small(const ir::Function& function) {
  constexpr size_t kMostCalls = 24;
  size_t calls = 0;
  ir::for_each_instruction(function.body, [&](const ir::Instruction& each) {
    calls += each.op == ir::Op::Call && !each.signature->pure ? 1 : 0;
  });
  return calls <= kMostCalls;
}

class Flattener {
 public:
  Flattener(types::Context& types, ir::Function& function)
      : types_(types), function_(function), builder_(types, function) {
    context_.has_gil = !function.signature->nogil && !function.signature->with_gil;
    context_.is_frequent = !function.runs_once && is_small(function);
  }

  void run() {
    ir::Region body = std::exchange(function_.body, {});
    flatten(body);
    function_.is_flat = true;
  }

 private:
  // Where a Break or a Continue arrives, and how many cleanups enclose that.
  struct Destination {
    ir::Label label;
    size_t depth;
  };

  struct Labelled {
    Destination after;
    Destination again;
  };

  struct Detour {
    ir::Label entry;
    Destination destination;
  };

  // What the position of an instruction says about it.
  struct Surroundings {
    ir::Label on_error = ir::kNone;
    bool has_gil = true;
    bool is_frequent = false;
    bool is_cleaning_up = false;  // after a failure whose line the traceback has yet to gain
  };

  // ---- Labels

  void refer_to(ir::Label label) {
    if (label >= references_.size()) references_.resize(label + 1);
    ++references_[label];
  }

  bool is_referred_to(ir::Label label) const { return label < references_.size() && references_[label] != 0; }

  void jump(ir::Label label) {
    if (!is_reachable_) return;
    refer_to(label);
    append({.op = ir::Op::Jump, .label = label});
  }

  void place(ir::Label label) {
    ir::Region& region = builder_.region();
    if (!region.empty() && region.back().op == ir::Op::Jump && region.back().label == label) {
      region.pop_back();
      --references_[label];
      is_reachable_ = true;
    }
    if (!is_referred_to(label)) return;
    append({.op = ir::Op::Target, .label = label});
    is_reachable_ = true;
  }

  void leave_to(Destination destination) {
    if (!is_reachable_) return;
    if (cleanups_.size() == destination.depth) return jump(destination.label);
    std::vector<Detour>& detours = cleanups_.back();
    const auto known = std::find_if(detours.begin(), detours.end(),
                                    [&](const Detour& each) { return each.destination.label == destination.label; });
    jump(known != detours.end() ? known->entry : detours.emplace_back(Detour{builder_.new_label(), destination}).entry);
  }

  // ---- Instructions

  void append(ir::Instruction instruction) {
    if (!context_.has_gil) instruction.flags |= ir::kWithoutGil;
    if (context_.is_frequent) instruction.flags |= ir::kFrequent;
    if (ir::can_fail(instruction)) {
      instruction.on_error = context_.on_error;
      refer_to(context_.on_error);
    }
    if (ir::is_terminator(instruction.op)) is_reachable_ = false;
    builder_.append(std::move(instruction));
  }

  void flatten(ir::Region& region) {
    for (ir::Instruction& instruction : region) {
      if (!is_reachable_) return;
      builder_.loc = instruction.loc;
      switch (instruction.op) {
        case ir::Op::If: flatten_if(instruction); break;
        case ir::Op::Block: flatten_block(instruction); break;
        case ir::Op::For: flatten_for(instruction); break;
        case ir::Op::Loop: flatten_loop(instruction); break;
        case ir::Op::Try: flatten_try(instruction); break;
        case ir::Op::Gil: flatten_gil(instruction); break;
        case ir::Op::Break: leave_to(labelled_.at(instruction.label).after); break;
        case ir::Op::Continue: leave_to(labelled_.at(instruction.label).again); break;
        case ir::Op::Propagate:
          context_.is_cleaning_up ? jump(context_.on_error) : append(std::move(instruction));
          break;
        case ir::Op::Parallel: throw InternalError("a parallel region was not outlined");
        default: append(std::move(instruction));
      }
    }
  }

  void flatten_if(ir::Instruction& instruction) {
    const ir::Operand& condition = instruction.operands[0];
    if (condition.kind == ir::Operand::Kind::Integer)
      return flatten(instruction.regions[condition.integer != 0 ? 0 : 1]);
    const Surroundings outer = context_;
    bool goes_on = false;
    for (ir::Region& region : instruction.regions) {
      const bool is_cold = (instruction.flags & ir::kUnlikely) != 0 && &region == instruction.regions.data();
      context_.is_frequent = outer.is_frequent && !is_cold;
      is_reachable_ = true;
      region = builder_.capture([&] { flatten(region); });
      goes_on = goes_on || is_reachable_;
    }
    context_ = outer;
    append(std::move(instruction));
    is_reachable_ = goes_on;
  }

  Labelled declare(ir::Label label) {
    const Destination after{builder_.new_label(), cleanups_.size()};
    return labelled_[label] = {after, {builder_.new_label(), cleanups_.size()}};
  }

  void flatten_block(ir::Instruction& instruction) {
    const Labelled targets = declare(instruction.label);
    flatten(instruction.regions[0]);
    place(targets.after.label);
  }

  void flatten_loop(ir::Instruction& instruction) {
    const Labelled targets = declare(instruction.label);
    const bool was_frequent = std::exchange(context_.is_frequent, true);
    instruction.regions[0] = builder_.capture([&] {
      flatten(instruction.regions[0]);
      place(targets.again.label);
    });
    context_.is_frequent = was_frequent;
    is_reachable_ = instruction.op == ir::Op::For;
    append(std::move(instruction));
    place(targets.after.label);
  }

  // A loop that suspends keeps its state in slots, which the frame will hold.
  void flatten_for(ir::Instruction& instruction) {
    const auto suspends = [](const ir::Instruction& each) { return each.op == ir::Op::Yield; };
    if (function_.resumable == ir::Resumable::No || !ir::any_instruction(instruction.regions[0], suspends)) {
      return flatten_loop(instruction);
    }
    const types::TypeRef type = function_.values[instruction.result];
    const types::TypeRef counter = instruction.operands[1].type;
    const ir::SlotId next = builder_.new_slot(type, "next");
    const ir::SlotId left = builder_.new_slot(counter, "left");
    ir::Region head = builder_.capture([&] {
      const ir::Operand remaining = builder_.load(left);
      builder_.if_(builder_.unary(types::Unary::Not, remaining), [&] { builder_.break_(instruction.label); });
      builder_.store(left, builder_.binary(types::Binary::Subtract, remaining, ir::integer(counter, 1)));
      builder_.append({.op = ir::Op::Load, .result = instruction.result, .place = builder_.slot(next)});
      const ir::Operand step = builder_.cast(type, instruction.operands[2]);
      builder_.store(next, builder_.binary(types::Binary::Add, ir::value(type, instruction.result), step));
    });
    std::move(instruction.regions[0].begin(), instruction.regions[0].end(), std::back_inserter(head));
    ir::Region replacement = builder_.capture([&] {
      builder_.store(next, instruction.operands[0]);
      builder_.store(left, instruction.operands[1]);
      builder_.append({.op = ir::Op::Loop, .label = instruction.label}).regions.push_back(std::move(head));
    });
    flatten(replacement);
  }

  // `inside` holds in the body. Each way out of it runs `leave`, but for failures, which run `handle`.
  void flatten_guarded(ir::Region& body, Surroundings inside, bool has_cleanup, const ir::Builder::Body& leave,
                       const ir::Builder::Body& handle) {
    const ir::Label after = builder_.new_label();
    inside.on_error = builder_.new_label();
    const Surroundings outer = std::exchange(context_, inside);
    if (has_cleanup) cleanups_.emplace_back();
    flatten(body);
    context_ = outer;
    std::vector<Detour> detours;
    if (has_cleanup) {
      detours = std::move(cleanups_.back());
      cleanups_.pop_back();
    }
    if (is_reachable_) leave();
    jump(after);
    for (const Detour& detour : detours) {
      place(detour.entry);
      leave();
      leave_to(detour.destination);
    }
    if (is_referred_to(inside.on_error)) {
      context_.is_frequent = false;
      place(inside.on_error);
      handle();
      context_ = outer;
    }
    place(after);
  }

  void flatten_try(ir::Instruction& instruction) {
    const auto leave = [&] {
      ir::Region copy = ir::clone_region(instruction.regions[2], function_);
      flatten(copy);
    };
    const auto handle = [&] {
      context_.is_cleaning_up = (instruction.flags & ir::kNoTraceback) != 0;
      flatten(instruction.regions[1]);
    };
    flatten_guarded(instruction.regions[0], context_, !instruction.regions[2].empty(), leave, handle);
  }

  void flatten_gil(ir::Instruction& instruction) {
    Surroundings inside = context_;
    inside.has_gil = (instruction.flags & ir::kAcquire) != 0;
    if (inside.has_gil && context_.has_gil) return flatten(instruction.regions[0]);
    const char* drop = context_.has_gil ? "pyxc_gil_drop" : "pyxc_gil_drop_if_held";
    const ir::Operand state = inside.has_gil ? builder_.call_c("pyxc_gil_acquire", types_.int_, {})
                                             : builder_.call_c(drop, types_.void_pointer, {});
    if (!context_.has_gil) builder_.last().flags |= ir::kWithoutGil;
    const auto leave = [&] {
      builder_.loc = instruction.loc;
      builder_.call_c(inside.has_gil ? "pyxc_gil_end_acquire" : "pyxc_gil_end_drop", types_.void_, {state});
      if (!context_.has_gil) builder_.last().flags |= ir::kWithoutGil;
    };
    const auto handle = [&] {
      leave();
      jump(context_.on_error);
    };
    flatten_guarded(instruction.regions[0], inside, true, leave, handle);
  }

  types::Context& types_;
  ir::Function& function_;
  ir::Builder builder_;
  Surroundings context_;
  bool is_reachable_ = true;
  std::vector<std::vector<Detour>> cleanups_;
  std::unordered_map<ir::Label, Labelled> labelled_;
  std::vector<uint32_t> references_;
};

}  // namespace

void flatten(types::Context& types, ir::Function& function) { Flattener(types, function).run(); }

}  // namespace pyxc::passes
