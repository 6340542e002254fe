// Names the slots and values of one function, and folds pure values into the expressions that use them, so that
// `s += x[i]` is one statement and not four.
//
// A folded value is pending until its last use. A statement that could change what it reads first stores it.
#pragma once

#include <map>
#include <unordered_set>

#include "emit/literals.h"
#include "emit/writer.h"

namespace pyxc::emit {

// An If whose only region never ends normally. Nothing has happened when control passes it, so values fold across it.
bool is_guard(const ir::Instruction& instruction);

class Variables {
 public:
  Variables(const ir::Function& function, Writer& out);

  // Names. Only what has been named is declared.
  const std::string& slot(ir::SlotId id);
  std::string temporary(ir::ValueId id);
  bool is_used(ir::ValueId id) const { return id != ir::kNone && values_[id].uses != 0; }
  std::vector<std::string> declarations() const;

  // Each operand of an instruction must be printed once, by one of these. `repeatable` gives a name or a constant.
  Code operand(const ir::Operand& operand);
  Code repeatable(const ir::Operand& operand);
  Code place(const ir::Place& place);
  // Notes that the expression being built reads the place, and does not only locate it.
  void note_read(const ir::Place& place);

  // Ends the expression that has been built since the last statement or definition, as the result of the instruction.
  void define(const ir::Instruction& instruction, Code code, const Origin& origin);

  // Call one of these before writing a statement that has been built.
  void before_pure_statement() { reads_ = {}; }
  void before_write(const ir::Place& place);
  void before_effects();
  void before_control();

  // Runs `print` for a region, in which the pending values of the enclosing one play no part.
  template <typename Print>
  void in_region(const Print& print) {
    std::map<ir::ValueId, Pending> outer;
    outer.swap(pending_);
    print();
    outer.swap(pending_);
  }

 private:
  struct Reads {
    bool memory = false;
    std::vector<ir::SlotId> slots;
  };

  struct Pending {
    Code code;
    Reads reads;
    Origin origin;
    uint32_t uses_left;
  };

  struct Value {
    uint32_t uses = 0;
    uint32_t definitions = 0;
    uint32_t stretch = 0;  // of straight code, in which it is defined
    bool leaves_stretch = false;
    bool is_named = false;
    ir::SlotId alias = ir::kNone;  // a slot that always has this value
  };

  struct Slot {
    std::string name;
    bool is_parameter = false;
    bool is_written = false;
    bool is_addressed = false;
  };

  void survey(const ir::Region& region);
  void store_pending(ir::ValueId id);
  template <typename Predicate>
  void store_pending_if(const Predicate& predicate);
  Code element(const Code& view, types::TypeRef type, const ir::Step& step);

  const ir::Function& function_;
  Writer& out_;
  std::vector<Value> values_;
  std::vector<Slot> slots_;
  std::unordered_set<std::string> taken_names_;
  std::map<ir::ValueId, Pending> pending_;
  Reads reads_;
  uint32_t stretch_count_ = 0;
};

}  // namespace pyxc::emit
