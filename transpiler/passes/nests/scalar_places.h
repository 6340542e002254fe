// The values, slots and memory of the code that is being scalarised, as leaves in the turn.
#pragma once

#include "passes/nests/arithmetic.h"
#include "passes/nests/turn.h"

namespace pyxc::passes::nests {

// A leaf that lanes cannot hold has no type. It may be moved about, and using it declines the nest.
using Leaves = std::vector<ir::Operand>;
using LeafSlots = std::vector<ir::SlotId>;

// Of one function: the source, or a callee that is being inlined.
struct Frame {
  const ir::Function& function;
  std::unordered_map<ir::ValueId, Leaves> values;
  std::unordered_map<ir::SlotId, LeafSlots> slots;
};

class ScalarPlaces {
 public:
  ScalarPlaces(ir::Builder& builder, Arithmetic& arithmetic, Turn& turn, const Callees& callees)
      : builder_(builder), types_(builder.types), arithmetic_(arithmetic), turn_(turn), callees_(callees) {}

  // What each slot of the turn is known to hold, where the builder stands.
  std::map<ir::SlotId, ir::Operand> known;
  // The last strides of inputs, with the size of an element, that addresses take to be equal.
  std::vector<std::pair<ir::Operand, ir::Operand>> unit_strides;

  ir::TypeRef type_of(ir::TypeRef leaf);  // declines if there is none
  Leaves leaves(Frame& frame, const ir::Operand& operand);
  ir::Operand number(Frame& frame, const ir::Operand& operand);
  Leaves zeros(ir::TypeRef type);
  Leaves converted(ir::TypeRef type, Leaves leaves);
  Leaves add_inputs(const ir::Place& place);

  LeafSlots new_slots(ir::TypeRef type);
  const LeafSlots& slots(Frame& frame, ir::SlotId slot);
  Leaves load(const LeafSlots& slots);
  void store(const LeafSlots& slots, const Leaves& leaves);

  Leaves load(Frame& frame, const ir::Place& place);
  void store(Frame& frame, const ir::Place& place, const Leaves& leaves);
  ir::Operand address(Frame& frame, const ir::Place& place);
  ir::Operand offset(const ir::Operand& address, const ir::Operand& index, const ir::Operand& size);
  ir::Operand size_of(ir::TypeRef type);

 private:
  // Where a place is: in memory if it has an address, and otherwise in slots or in a value.
  struct Location {
    std::optional<ir::Operand> address;
    bool is_in_view = false;
    LeafSlots slots;
    Leaves leaves;
  };

  Location locate(Frame& frame, const ir::Place& place);
  void enter_part(Frame& frame, Location& location, ir::TypeRef holder, const ir::Step& step);
  ir::Operand element_address(Frame& frame, const Leaves& view, ir::TypeRef type, const ir::Step& step);
  Leaves read(Frame& frame, const Location& location, ir::TypeRef type);

  ir::Builder& builder_;
  types::Context& types_;
  Arithmetic& arithmetic_;
  Turn& turn_;
  const Callees& callees_;
  std::set<ir::ValueId> last_strides_;
};

}  // namespace pyxc::passes::nests
