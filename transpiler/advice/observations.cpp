#include "advice/observations.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "ir/walk.h"

namespace pyxc::advice {
namespace {

using FunctionOrigin = checked::Function::Origin;

std::string cname_of(const checked::Function& function) {
  return function.role == checked::Function::Role::Module ? "pyxc_module_body" : function.cname;
}

// Which checked function each C function came from. Later layers name their pieces by adding to its name.
class PieceTable {
 public:
  struct Piece {
    const ir::Function* code = nullptr;
    const checked::Function* owner = nullptr;  // null if a pass made it for several
  };

  PieceTable(const checked::Module& checked, const ir::Module& module) {
    std::map<std::string, const checked::Function*> owners;
    for (const checked::Function* each : checked.functions) owners[cname_of(*each)] = each;
    for (const auto& each : module.functions) {
      std::string stem = each->cname;
      while (!owners.contains(stem) && stem.find('_') != std::string::npos) stem.resize(stem.rfind('_'));
      pieces_[each->cname] = {each.get(), owners.contains(stem) ? owners.at(stem) : nullptr};
    }
  }

  const Piece* find(const std::string& cname) const {
    const auto found = pieces_.find(cname);
    return found == pieces_.end() ? nullptr : &found->second;
  }

 private:
  std::map<std::string, Piece> pieces_;
};

template <typename Item>
void move_items(std::vector<Item>& from, std::vector<Item>& to, bool as_fallback) {
  for (Item& each : from) to.emplace_back(std::move(each)).is_fallback |= as_fallback;
}

void merge_findings(Findings from, Findings& to, bool as_fallback = false) {
  move_items(from.spendings, to.spendings, as_fallback);
  move_items(from.loops, to.loops, as_fallback);
  move_items(from.calls, to.calls, as_fallback);
}

double total_weight(const Findings& findings) {
  double total = 0;
  for (const Spending& each : findings.spendings)
    total += each.is_fallback ? 0 : each.price.weight * weight_of_depth(each.depth);
  return total;
}

bool share_a_loop(const Findings& a, const Findings& b) {
  std::set<Loc> locs;
  for (const LoopCopy& each : a.loops) locs.insert(each.loc);
  return std::any_of(b.loops.begin(), b.loops.end(), [&](const LoopCopy& each) { return locs.contains(each.loc); });
}

class FunctionObserver {
 public:
  FunctionObserver(const PieceTable& table, ObservedFunction& observed) : table_(table), observed_(observed) {}

  void enter(const ir::Function& piece, Findings& found) {
    if (std::count(open_.begin(), open_.end(), &piece) != 0) return;
    observed_.pieces.insert(piece.cname);
    std::map<Loc, uint32_t> counts;
    ir::for_each_instruction(piece.body, [&](const ir::Instruction& each) {
      if (each.op == ir::Op::For || each.op == ir::Op::Loop) ordinals_[&each] = counts[each.loc]++;
    });
    open_.push_back(&piece);
    merge_findings(observe(piece.body), found);
    open_.pop_back();
  }

 private:
  using Code = std::span<const ir::Instruction>;

  static bool ends_in_raise(const ir::Region& region) {
    return !region.empty() && (region.back().op == ir::Op::Fail || region.back().op == ir::Op::Propagate);
  }

  static bool leaves(const ir::Region& region) { return !region.empty() && ir::is_terminator(region.back().op); }

  Loc place_of(const ir::Instruction& instruction) const { return site_.known() ? site_ : instruction.loc; }

  // Tiles, and the axes of an array expression, are one loop to the user.
  uint32_t depth() const { return static_cast<uint32_t>(std::set<Loc>(loops_.begin(), loops_.end()).size()); }

  Findings observe(Code code) {
    Findings found;
    for (size_t position = 0; position < code.size(); ++position) {
      const ir::Instruction& each = code[position];
      if (each.op == ir::Op::If) {
        if (observe_choice(each, code.subspan(position + 1), found)) break;
      } else if (each.op == ir::Op::For || each.op == ir::Op::Loop) {
        observe_loop(each, found);
      } else {
        observe_plain(each, found);
        for (size_t index = 0; index < each.regions.size(); ++index)
          merge_findings(observe(each.regions[index]), found, each.op == ir::Op::Try && index == 1);
      }
    }
    return found;
  }

  // True if it has taken in `rest`, as the alternative to a branch that holds a loop and leaves.
  bool observe_choice(const ir::Instruction& choice, Code rest, Findings& found) {
    Findings then = observe(choice.regions[0]);
    Findings otherwise = observe(choice.regions[1]);
    const bool takes_rest = leaves(choice.regions[0]) && !then.loops.empty();
    if (takes_rest) merge_findings(observe(rest), otherwise);
    bool then_is_cold = (choice.flags & ir::kUnlikely) != 0 || ends_in_raise(choice.regions[0]);
    bool otherwise_is_cold = ends_in_raise(choice.regions[1]);
    if (then_is_cold && then.loops.empty()) {
      // The test for a fault is paid each time, though the call that names the fault is not made.
      for (Spending& each : then.spendings) {
        if (each.price.kind == report::Cost::Kind::Check && then.spendings.size() == 1) then_is_cold = false;
      }
    } else if (!then_is_cold && share_a_loop(then, otherwise)) {
      (total_weight(then) > total_weight(otherwise) ? then_is_cold : otherwise_is_cold) = true;
    }
    merge_findings(std::move(then), found, then_is_cold);
    merge_findings(std::move(otherwise), found, otherwise_is_cold);
    return takes_rest;
  }

  void observe_loop(const ir::Instruction& loop, Findings& found) {
    loops_.push_back(place_of(loop));
    const uint32_t outer = std::exchange(copy_, ++copies_);
    Findings inside = observe(loop.regions[0]);
    copy_ = outer;
    LoopCopy copy{place_of(loop),         open_.back()->cname, loop.loc, ordinals_.at(&loop), depth(),
                  loop.op == ir::Op::For, inside.loops.empty()};
    loops_.pop_back();
    copy.uses_objects = std::any_of(inside.spendings.begin(), inside.spendings.end(),
                                    [](const Spending& each) { return each.price.uses_objects && !each.is_fallback; });
    ir::for_each_instruction(loop.regions[0], [&](const ir::Instruction& each) {
      const bool computes = (each.op == ir::Op::Binary || each.op == ir::Op::Call) && each.result != ir::kNone;
      if (!computes || !open_.back()->values[each.result]->is(types::Kind::Float)) return;
      copy.has_floats = true;
      copy.divides_floats |=
          each.op == ir::Op::Binary && each.binary == types::Binary::TrueDivide && ir::can_fail(each);
    });
    copy.calls_own_code = !inside.calls.empty();
    found.loops.push_back(std::move(copy));
    merge_findings(std::move(inside), found);
  }

  void observe_plain(const ir::Instruction& instruction, Findings& found) {
    std::vector<const PieceTable::Piece*> handed_over;
    const PieceTable::Piece* called = nullptr;
    for (const ir::Operand& operand : instruction.operands) {
      if (operand.kind != ir::Operand::Kind::Symbol) continue;
      const bool is_callee = instruction.op == ir::Op::Call && &operand == &instruction.operands.front();
      for (const std::string_view word : ir::identifiers(operand.text)) {
        const PieceTable::Piece* piece = table_.find(std::string(word));
        if (piece != nullptr && is_callee) called = piece;
        if (piece != nullptr && !is_callee) handed_over.push_back(piece);
      }
    }
    // The runtime picks one of the functions that it is handed, and the most special is the last.
    for (const PieceTable::Piece* piece : handed_over) {
      Findings inside;
      observe_use(*piece, instruction, false, inside);
      merge_findings(std::move(inside), found, piece != handed_over.back());
    }
    if (called != nullptr) return observe_use(*called, instruction, true, found);
    if (const std::optional<Price> price = price_of(instruction, *open_.back()))
      found.spendings.push_back({place_of(instruction), depth(), *price, copy_});
  }

  void observe_use(const PieceTable::Piece& piece, const ir::Instruction& use, bool is_called, Findings& found) {
    const bool is_own = piece.owner == observed_.function;
    if (is_called && piece.code->signature->with_gil && !open_.back()->signature->with_gil &&
        open_.back()->signature->nogil) {
      found.spendings.push_back({place_of(use), depth(), price_of_taking_the_gil(), copy_});
    }
    if (!is_own && piece.owner != nullptr && piece.owner->origin != FunctionOrigin::Helper) {
      if (is_called) found.calls.push_back({place_of(use), depth(), piece.owner});
      return;
    }
    // Code that many places share is charged to this one.
    const Loc outer_site = std::exchange(site_, is_own ? site_ : place_of(use));
    enter(*piece.code, found);
    site_ = outer_site;
  }

  const PieceTable& table_;
  ObservedFunction& observed_;
  std::vector<const ir::Function*> open_;
  std::map<const ir::Instruction*, uint32_t> ordinals_;
  std::vector<Loc> loops_;
  Loc site_;
  uint32_t copy_ = 0;
  uint32_t copies_ = 0;
};

}  // namespace

bool has_numeric_loops(const Observations& observations) {
  return std::any_of(observations.functions.begin(), observations.functions.end(), [](const ObservedFunction& each) {
    return std::any_of(each.loops.begin(), each.loops.end(), [](const LoopCopy& loop) { return !loop.uses_objects; });
  });
}

double weight_of_depth(uint32_t depth) { return std::pow(16.0, depth); }

Observations observe(const checked::Module& checked, const ir::Module& module) {
  const PieceTable table(checked, module);
  std::set<std::pair<FileId, std::string>> kernels;
  for (const checked::Function* each : checked.functions) {
    if (each->origin == FunctionOrigin::Kernel) kernels.emplace(each->loc.file, each->qualified_name);
  }
  Observations observations;
  for (const checked::Function* each : checked.functions) {
    if (each->origin == FunctionOrigin::Helper) continue;
    const PieceTable::Piece* entry = table.find(cname_of(*each));
    if (entry == nullptr) entry = table.find(each->cname + "_body");
    ObservedFunction& observed = observations.functions.emplace_back();
    observed.function = each;
    observed.is_general =
        each->role == checked::Function::Role::Python && kernels.contains({each->loc.file, each->qualified_name});
    if (entry != nullptr) FunctionObserver(table, observed).enter(*entry->code, observed);
  }
  return observations;
}

}  // namespace pyxc::advice
