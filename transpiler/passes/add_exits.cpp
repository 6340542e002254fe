#include "passes/add_exits.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/slot_uses.h"
#include "ir/builder.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace {

bool has_return(const ir::Region& region) {
  return ir::any_instruction(region, [](const ir::Instruction& each) { return each.op == ir::Op::Return; });
}

bool returns_through_cleanup(const ir::Instruction& instruction) {
  const bool cleans_up =
      instruction.op == ir::Op::Gil || (instruction.op == ir::Op::Try && !instruction.regions[2].empty());
  return cleans_up && has_return(instruction.regions[0]);
}

class ExitBuilder {
 public:
  ExitBuilder(types::Context& types, ir::Function& function)
      : types_(types),
        function_(function),
        builder_(types, function),
        result_type_(function.signature->result->unqualified),
        uses_(analysis::slot_uses(function)) {}

  void run() {
    add_failure_exit();
    add_tracebacks();
    may_be_cancelled_ = ir::any_instruction(function_.body, returns_through_cleanup);
    const bool owns_slots = std::any_of(uses_.begin(), uses_.end(), [](const auto& use) { return use.owns; });
    if (may_be_cancelled_ || owns_slots || function_.signature->with_gil) merge_returns();
    if (function_.signature->failure == types::Failure::Status) return_statuses();
  }

 private:
  struct Exit {
    ir::Label label;
    ir::SlotId slot;
  };

  bool is_void() const { return result_type_->is(types::Kind::Void); }

  void wrap_body(ir::Instruction wrapper) {
    wrapper.regions.insert(wrapper.regions.begin(), std::move(function_.body));
    function_.body.clear();
    builder_.append(std::move(wrapper));
  }

  ir::Operand failure_value() const {
    const types::Signature& signature = *function_.signature;
    const bool has_value =
        signature.failure == types::Failure::Value || signature.failure == types::Failure::ValueOrCheck;
    if (!has_value || result_type_->is_managed()) return ir::zero(result_type_);
    return ir::symbol(result_type_, fmt::format("({})({})", types::c_declaration(result_type_), signature.error_value));
  }

  void add_failure_exit() {
    if (!ir::can_fail(function_.body)) return;
    ir::Region handler = builder_.capture([this] {
      if (function_.signature->failure == types::Failure::Never) {
        const std::string& name = function_.traceback_name.empty() ? function_.cname : function_.traceback_name;
        builder_.call_c("pyxc_write_unraisable", types_.void_, {ir::string(types_.c_string, name)});
      }
      if (function_.signature->failure == types::Failure::Status) {
        status_ = builder_.new_slot(types_.int_, "status");
        builder_.store(status_, ir::integer(types_.int_, -1));
      }
      is_void() ? builder_.return_() : builder_.return_(failure_value());
    });
    wrap_body({.op = ir::Op::Try, .regions = {std::move(handler), {}}});
  }

  void return_statuses() {
    ir::for_each_region(function_.body, [this](ir::Region& region) {
      const auto found = std::find_if(region.begin(), region.end(),
                                      [](const ir::Instruction& each) { return each.op == ir::Op::Return; });
      if (found == region.end()) return;
      ir::Instruction returned = std::move(*found);
      region.erase(found, region.end());
      ir::Builder builder(types_, function_, region);
      builder.loc = returned.loc;
      if (is_void()) returned.operands.clear();
      returned.operands.push_back(status_ == ir::kNone ? ir::integer(types_.int_, 0) : builder.load(status_));
      builder.append(std::move(returned));
    });
  }

  void add_tracebacks() {
    if (function_.traceback_name.empty()) return;
    ir::for_each_instruction(function_.body, [](ir::Instruction& instruction) {
      if (instruction.op != ir::Op::Try || (instruction.flags & ir::kNoTraceback) != 0) return;
      ir::Region& handler = instruction.regions[1];
      handler.insert(handler.begin(), {.op = ir::Op::Traceback, .loc = instruction.loc});
    });
  }

  // A Return in an `on_leave` may be cancelled in turn, and must not spoil the result that was on its way out. So
  // each depth of such regions has an exit of its own.
  Exit exit_at(size_t depth) {
    while (exits_.size() <= depth) {
      exits_.push_back({builder_.new_label(), is_void() ? ir::kNone : builder_.new_slot(result_type_, "result")});
    }
    return exits_[depth];
  }

  void redirect_returns(ir::Region& region, size_t depth) {
    for (size_t position = 0; position < region.size(); ++position) {
      ir::Instruction& instruction = region[position];
      for (size_t nested = 0; nested < instruction.regions.size(); ++nested) {
        redirect_returns(instruction.regions[nested], instruction.op == ir::Op::Try && nested == 2 ? depth + 1 : depth);
      }
      if (instruction.op != ir::Op::Return) continue;
      const ir::Instruction returned = std::move(instruction);
      region.resize(position);
      ir::Builder builder(types_, function_, region);
      builder.loc = returned.loc;
      const Exit exit = exit_at(depth);
      if (!is_void()) builder.store(exit.slot, returned.operands[0], may_be_cancelled_ ? 0 : uint32_t{ir::kInitialise});
      builder.break_(exit.label);
      return;
    }
  }

  ir::Operand read_result(ir::SlotId slot) {
    return result_type_->is_managed() ? builder_.take(builder_.slot(slot)) : builder_.load(slot);
  }

  void merge_returns() {
    const Exit last = exit_at(0);
    redirect_returns(function_.body, 0);
    for (size_t depth = exits_.size(); depth-- > 0;) {
      wrap_body({.op = ir::Op::Block, .label = exits_[depth].label});
      if (depth == 0) break;
      if (!is_void()) builder_.store(last.slot, read_result(exits_[depth].slot));
      builder_.break_(last.label);
    }
    if (function_.signature->with_gil) {
      // Emptied here, the slots need not each take the GIL again at the Return.
      for (ir::SlotId slot = 0; slot < uses_.size(); ++slot) {
        if (uses_[slot].owns) builder_.clear(builder_.slot(slot));
      }
      wrap_body({.op = ir::Op::Gil, .flags = ir::kAcquire});
    }
    is_void() ? builder_.return_() : builder_.return_(read_result(last.slot));
  }

  types::Context& types_;
  ir::Function& function_;
  ir::Builder builder_;
  types::TypeRef result_type_;
  std::vector<analysis::SlotUse> uses_;
  std::vector<Exit> exits_;
  ir::SlotId status_ = ir::kNone;  // starts as zero, like every number
  bool may_be_cancelled_ = false;  // a result that is already stored, by cleanup that fails or leaves another way
};

}  // namespace

void add_exits(types::Context& types, ir::Function& function) { ExitBuilder(types, function).run(); }

}  // namespace pyxc::passes
