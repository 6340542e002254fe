// Makes operands and places, and appends instructions to a function, region within region.
#pragma once

#include <functional>

#include "ir/ir.h"

namespace pyxc::ir {

Operand value(TypeRef type, ValueId id);
Operand integer(TypeRef type, int64_t number);
Operand real(TypeRef type, double number);
Operand string(TypeRef type, std::string bytes);
Operand symbol(TypeRef type, std::string text);
Operand zero(TypeRef type);
Operand type_operand(TypeRef type);
Operand size_of(TypeRef result, TypeRef measured);

Place slot_place(const Function& function, SlotId slot);
Place global_place(std::string cname, TypeRef type);
Place operand_place(Operand operand);
// Each of these adds one step to a place.
Place deref(Place pointer);
Place field(Place record, std::string cname, TypeRef type);
Place instance(Place object, TypeRef layout);
Place index(Place pointer, Operand position);
Place element(Place view, std::vector<Operand> indices);
Place real_part(Place complex);
Place imaginary_part(Place complex);

// Whether the place is a slot, and not a part of one.
inline bool is_whole_slot(const Place& place) { return place.root == Place::Root::Slot && place.steps.empty(); }

class Builder {
 public:
  using Body = std::function<void()>;

  // Appends to the function's body, or to a region that will become part of it.
  Builder(types::Context& context, Function& target) : Builder(context, target, target.body) {}
  Builder(types::Context& context, Function& target, Region& region)
      : types(context), function(target), loc(target.loc), region_(&region) {}

  types::Context& types;
  Function& function;
  Loc loc;  // of the instructions appended from now on

  SlotId new_slot(TypeRef type, std::string name = {}, bool checked = false);
  SlotId new_parameter(TypeRef type, std::string name = {});
  Operand new_value(TypeRef type);
  Label new_label() { return function.label_count++; }
  Place slot(SlotId id) const { return slot_place(function, id); }

  // Takes `loc` if the instruction has none. The reference, like that of `last`, lasts until the next is appended.
  Instruction& append(Instruction instruction);
  Instruction& last() { return region_->back(); }
  Region& region() { return *region_; }
  // What `body` appends, as a region of its own.
  Region capture(const Body& body);
  // Whether the last instruction of the current region never goes on to the next.
  bool is_terminated() const;

  Operand load(Place place, uint32_t flags = 0);
  Operand load(SlotId id, uint32_t flags = 0) { return load(slot(id), flags); }
  void store(Place place, Operand stored, uint32_t flags = 0);
  void store(SlotId id, Operand stored, uint32_t flags = 0) { store(slot(id), std::move(stored), flags); }
  Operand take(Place place);
  void clear(Place place, uint32_t flags = 0);
  Operand address(Place place);

  Operand unary(types::Unary op, Operand operand);
  // Without `result`, its type follows from the operator and the left operand.
  Operand binary(types::Binary op, Operand left, Operand right, TypeRef result = nullptr);
  // Gives `operand` itself if it has that type already and there are no flags.
  Operand cast(TypeRef type, Operand operand, uint32_t flags = 0);
  Operand select(Operand condition, Operand if_true, Operand if_false);
  Operand aggregate(TypeRef type, std::vector<Operand> fields);
  Operand is_null(Operand operand);
  // The signature is that of the callee's type unless one is given, and `result` overrides the type that it returns.
  // A void call gives a Zero of type void.
  Operand call(Operand callee, std::vector<Operand> arguments, uint32_t flags = 0, TypeRef result = nullptr,
               const types::Signature* signature = nullptr);
  // Calls a C function that cannot fail and needs no GIL, whose parameters have the types of the arguments.
  Operand call_c(const std::string& cname, TypeRef result, std::vector<Operand> arguments);
  void keep_alive(Operand operand);
  Operand check_index(Operand position, Operand extent, int axis, uint32_t flags);
  Operand yield(Operand given);
  Operand current_generator() const { return symbol(types.object, kCurrentGenerator); }

  // An empty Body gives an empty region.
  void if_(Operand condition, const Body& then, const Body& otherwise = {}, uint32_t flags = 0);
  void block(const std::function<void(Label)>& body);
  void loop(const std::function<void(Label)>& body);
  // The body is given the loop's label and its variable, which has the type of `start`.
  void for_(Operand start, Operand count, Operand step, const std::function<void(Label, Operand)>& body,
            uint32_t flags = 0);
  void try_(const Body& body, const Body& on_error, const Body& on_leave = {}, uint32_t flags = 0);
  void gil(bool acquire, const Body& body);
  void break_(Label label) { append({.op = Op::Break, .label = label}); }
  void continue_(Label label) { append({.op = Op::Continue, .label = label}); }
  void return_() { append({.op = Op::Return}); }
  void return_(Operand result) { append({.op = Op::Return, .operands = {std::move(result)}}); }
  void fail() { append({.op = Op::Fail}); }
  void propagate() { append({.op = Op::Propagate}); }

 private:
  Operand produce(TypeRef type, Instruction instruction);
  void nest(Instruction instruction, std::initializer_list<const Body*> bodies);

  Region* region_;
};

}  // namespace pyxc::ir
