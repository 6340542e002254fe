#include "lower/shared_finally.h"

#include <algorithm>

#include "ir/walk.h"
#include "sema/checked_walk.h"

namespace pyxc::lower {
namespace {

// Whether it has Finally statements, each in the clause of the one before, to this depth.
bool nests_clauses(const checked::Body& body, int depth) {
  bool found = depth == 0;
  checked::Walker{.on_stmt = [&](const checked::Stmt& each) {
    found = found || (each.kind == checked::StmtKind::Finally && nests_clauses(each.otherwise, depth - 1));
  }}.walk(body);
  return found;
}

class SharedFinally {
 public:
  SharedFinally(FunctionContext& cx, const checked::Stmt& stmt)
      : cx_(cx),
        stmt_(stmt),
        way_(cx.new_slot(cx.types.int_, "way_out")),
        aside_(cx.new_slot(cx.has_gil ? cx.types.object : cx.types.void_pointer, "set_aside")) {}

  void run() {
    ir::Region body = cx_.capture([&] { lower_body(cx_, stmt_.body); });
    divert_exits(body);
    cx_.block([&](ir::Label ready) { run_body(std::move(body), ready); });
    const auto on_error = [&] {
      drop_exception();
      cx_.propagate();
    };
    cx_.try_([&] { run_clause(); }, on_error, [&] { drop_exception(); }, ir::kNoTraceback);
    for (size_t index = 0; index < exits_.size(); ++index) {
      cx_.if_(is_way(kFirstExit + static_cast<int>(index)), [&] { resume(exits_[index]); });
    }
  }

 private:
  static constexpr int kEnded = 0;
  static constexpr int kFailed = 1;
  static constexpr int kFirstExit = 2;

  // A Break, Continue or Return that leaves the body. Each Return has its own, since a clause inside the body may
  // cancel one while the result of another is on its way out.
  struct Exit {
    ir::Instruction jump;
    ir::Label diversion;
    ir::SlotId result = ir::kNone;
  };

  Operand is_way(int way) { return cx_.binary(types::Binary::Equal, cx_.load(way_), cx_.number(way)); }

  void divert_exits(ir::Region& body) {
    std::set<ir::Label> inner;
    ir::for_each_instruction(body, [&](const ir::Instruction& each) {
      if (!each.regions.empty()) inner.insert(each.label);
    });
    ir::for_each_region(body, [&](ir::Region& region) {
      const auto found = std::ranges::find_if(region, [&](const ir::Instruction& each) {
        const bool jumps = each.op == ir::Op::Break || each.op == ir::Op::Continue;
        return each.op == ir::Op::Return || (jumps && !inner.contains(each.label));
      });
      if (found == region.end()) return;
      const Exit& exit = exit_for(*found);
      ir::Builder builder(cx_.types, cx_.function, region);
      builder.loc = found->loc;
      region.erase(found, region.end());
      if (exit.result != ir::kNone) builder.store(exit.result, exit.jump.operands[0]);
      builder.break_(exit.diversion);
    });
  }

  const Exit& exit_for(const ir::Instruction& jump) {
    const auto known = std::ranges::find_if(exits_, [&](const Exit& each) {
      return jump.operands.empty() && each.jump.op == jump.op && each.jump.label == jump.label;
    });
    if (known != exits_.end()) return *known;
    const ir::SlotId result = jump.operands.empty() ? ir::kNone : cx_.new_slot(jump.operands[0].type, "result");
    return exits_.emplace_back(Exit{jump, cx_.new_label(), result});
  }

  // Sets the way out, and goes to `ready`.
  void run_body(ir::Region body, ir::Label ready) {
    const auto leave = [&](int way) {
      cx_.store(way_, cx_.number(way));
      cx_.break_(ready);
    };
    ir::Region wrapped = cx_.capture([&] {
      const auto on_error = [&] {
        cx_.store(aside_, cx_.has_gil ? begin_handling(cx_) : cx_.primitive("exception_suspend", {}));
        leave(kFailed);
      };
      cx_.try_([&] { cx_.region() = std::move(body); }, on_error);
      leave(kEnded);
    });
    for (size_t index = 0; index < exits_.size(); ++index) {
      wrapped = cx_.capture([&] {
        cx_.append({.op = ir::Op::Block, .label = exits_[index].diversion}).regions.push_back(std::move(wrapped));
        leave(kFirstExit + static_cast<int>(index));
      });
    }
    cx_.region() = std::move(wrapped);
  }

  void run_clause() {
    lower_body(cx_, stmt_.otherwise);
    if (cx_.is_terminated()) return;
    cx_.if_(is_way(kFailed), [&] {
      if (cx_.has_gil) {
        cx_.primitive("handler_reraise", {});
      } else {
        cx_.store(way_, cx_.number(kEnded));
        cx_.primitive("exception_resume", {cx_.load(aside_)});
      }
      cx_.propagate();
    });
  }

  void drop_exception() {
    cx_.if_(is_way(kFailed), [&] {
      if (cx_.has_gil) {
        cx_.primitive("handler_leave", {cx_.take(cx_.slot(aside_))});
      } else {
        cx_.primitive("exception_discard", {cx_.load(aside_)});
      }
    });
  }

  void resume(Exit& exit) {
    if (exit.result != ir::kNone) {
      const bool is_managed = cx_.function.slots[exit.result].type->is_managed();
      exit.jump.operands[0] = is_managed ? cx_.take(cx_.slot(exit.result)) : cx_.load(exit.result);
    }
    cx_.append(std::move(exit.jump));
  }

  FunctionContext& cx_;
  const checked::Stmt& stmt_;
  const ir::SlotId way_;
  const ir::SlotId aside_;  // the exception that was being handled; without the GIL, the one that was raised
  std::vector<Exit> exits_;
};

}  // namespace

bool lower_shared_finally(FunctionContext& cx, const checked::Stmt& stmt) {
  if (!nests_clauses(stmt.otherwise, 2)) return false;
  SharedFinally(cx, stmt).run();
  return true;
}

}  // namespace pyxc::lower
