#include "ir/builder.h"

#include <utility>

#include "base/whereabouts.h"
#include "ir/walk.h"

namespace pyxc::ir {
namespace {

Place with_step(Place place, Step step) {
  place.steps.push_back(std::move(step));
  return place;
}

}  // namespace

Operand value(TypeRef type, ValueId id) { return {.kind = Operand::Kind::Value, .value = id, .type = type}; }
Operand integer(TypeRef type, int64_t number) {
  return {.kind = Operand::Kind::Integer, .type = type, .integer = number};
}
Operand real(TypeRef type, double number) { return {.kind = Operand::Kind::Float, .type = type, .real = number}; }
Operand string(TypeRef type, std::string bytes) {
  return {.kind = Operand::Kind::String, .type = type, .text = std::move(bytes)};
}
Operand symbol(TypeRef type, std::string text) {
  return {.kind = Operand::Kind::Symbol, .type = type, .text = std::move(text)};
}
Operand zero(TypeRef type) { return {.kind = Operand::Kind::Zero, .type = type}; }
Operand type_operand(TypeRef type) { return {.kind = Operand::Kind::Type, .type = type}; }
Operand size_of(TypeRef result, TypeRef measured) {
  return {.kind = Operand::Kind::SizeOf, .type = result, .measured = measured};
}

Place slot_place(const Function& function, SlotId slot) {
  return {.root = Place::Root::Slot, .slot = slot, .root_type = function.slots[slot].type};
}

Place global_place(std::string cname, TypeRef type) {
  return {.root = Place::Root::Global, .global = std::move(cname), .root_type = type};
}

Place operand_place(Operand operand) {
  const TypeRef type = operand.type;
  return {.root = Place::Root::Operand, .operand = std::move(operand), .root_type = type};
}

Place deref(Place pointer) {
  const TypeRef type = pointer.type()->element;
  return with_step(std::move(pointer), {Step::Kind::Deref, type});
}

Place field(Place record, std::string cname, TypeRef type) {
  return with_step(std::move(record), {Step::Kind::Field, type, std::move(cname)});
}

Place instance(Place object, TypeRef layout) { return with_step(std::move(object), {Step::Kind::Instance, layout}); }

Place index(Place pointer, Operand position) {
  const TypeRef type = pointer.type()->element;
  return with_step(std::move(pointer), {Step::Kind::Index, type, {}, {std::move(position)}});
}

Place element(Place view, std::vector<Operand> indices) {
  const TypeRef type = view.type()->element;
  return with_step(std::move(view), {Step::Kind::Element, type, {}, std::move(indices)});
}

Place real_part(Place complex) {
  const TypeRef type = complex.type()->element;
  return with_step(std::move(complex), {Step::Kind::Real, type});
}

Place imaginary_part(Place complex) {
  const TypeRef type = complex.type()->element;
  return with_step(std::move(complex), {Step::Kind::Imaginary, type});
}

SlotId Builder::new_slot(TypeRef type, std::string name, bool checked) {
  function.slots.push_back({std::move(name), type, checked});
  return static_cast<SlotId>(function.slots.size() - 1);
}

SlotId Builder::new_parameter(TypeRef type, std::string name) {
  return function.parameters.emplace_back(new_slot(type, std::move(name)));
}

Operand Builder::new_value(TypeRef type) {
  function.values.push_back(type->unqualified);
  return value(type->unqualified, static_cast<ValueId>(function.values.size() - 1));
}

Instruction& Builder::append(Instruction instruction) {
  if (!instruction.loc.known()) instruction.loc = loc;
  note_position(instruction.loc);
  return region_->emplace_back(std::move(instruction));
}

Region Builder::capture(const Body& body) {
  Region captured;
  Region* const outer = std::exchange(region_, &captured);
  if (body) body();
  region_ = outer;
  return captured;
}

bool Builder::is_terminated() const { return !region_->empty() && is_terminator(region_->back().op); }

Operand Builder::produce(TypeRef type, Instruction instruction) {
  Operand result = new_value(type);
  instruction.result = result.value;
  append(std::move(instruction));
  return result;
}

void Builder::nest(Instruction instruction, std::initializer_list<const Body*> bodies) {
  instruction.loc = loc;
  instruction.regions.reserve(bodies.size());
  for (const Body* body : bodies) instruction.regions.push_back(capture(*body));
  append(std::move(instruction));
}

Operand Builder::load(Place place, uint32_t flags) {
  const TypeRef held = place.type();
  const TypeRef type = held->is(types::Kind::Array) ? types.pointer(held->element) : held;
  return produce(type, {.op = Op::Load, .place = std::move(place), .flags = flags});
}

void Builder::store(Place place, Operand stored, uint32_t flags) {
  append({.op = Op::Store, .operands = {std::move(stored)}, .place = std::move(place), .flags = flags});
}

Operand Builder::take(Place place) {
  const TypeRef type = place.type();
  return produce(type, {.op = Op::Take, .place = std::move(place)});
}

void Builder::clear(Place place, uint32_t flags) {
  append({.op = Op::Clear, .place = std::move(place), .flags = flags});
}

Operand Builder::address(Place place) {
  const TypeRef type = types.pointer(place.type());
  return produce(type, {.op = Op::Address, .place = std::move(place)});
}

Operand Builder::unary(types::Unary op, Operand operand) {
  const TypeRef type = op == types::Unary::Not ? types.bint : operand.type;
  return produce(type, {.op = Op::Unary, .operands = {std::move(operand)}, .unary = op});
}

Operand Builder::binary(types::Binary op, Operand left, Operand right, TypeRef result) {
  if (result == nullptr) {
    result = left.type;
    if (types::is_comparison(op)) result = types.bint;
    if (op == types::Binary::PointerDifference) result = types.scalar("ptrdiff_t");
    if (op == types::Binary::MakeComplex) result = types.complex_of(left.type);
  }
  return produce(result, {.op = Op::Binary, .operands = {std::move(left), std::move(right)}, .binary = op});
}

Operand Builder::cast(TypeRef type, Operand operand, uint32_t flags) {
  if (operand.type == type->unqualified && flags == 0) return operand;
  return produce(type, {.op = Op::Cast, .operands = {std::move(operand)}, .flags = flags});
}

Operand Builder::select(Operand condition, Operand if_true, Operand if_false) {
  const TypeRef type = if_true.type;
  return produce(type, {.op = Op::Select, .operands = {std::move(condition), std::move(if_true), std::move(if_false)}});
}

Operand Builder::aggregate(TypeRef type, std::vector<Operand> fields) {
  // A record that is not managed, such as that of optional arguments, only borrows what it is given.
  bool borrows = false;
  for (const Operand& each : fields) borrows |= !type->is_managed() && each.type->is_managed();
  return produce(type, {.op = Op::Aggregate, .operands = std::move(fields), .flags = borrows ? kStable : 0U});
}

Operand Builder::is_null(Operand operand) {
  return produce(types.bint, {.op = Op::IsNull, .operands = {std::move(operand)}});
}

Operand Builder::call(Operand callee, std::vector<Operand> arguments, uint32_t flags, TypeRef result,
                      const types::Signature* signature) {
  if (signature == nullptr) {
    signature = (callee.type->is(types::Kind::Pointer) ? callee.type->element : callee.type)->signature;
  }
  if (result == nullptr) result = signature->result;
  Instruction instruction{.op = Op::Call, .flags = flags, .signature = signature};
  instruction.operands.reserve(1 + arguments.size());
  instruction.operands.push_back(std::move(callee));
  std::move(arguments.begin(), arguments.end(), std::back_inserter(instruction.operands));
  if (!result->is(types::Kind::Void)) return produce(result, std::move(instruction));
  append(std::move(instruction));
  return zero(types.void_);
}

Operand Builder::call_c(const std::string& cname, TypeRef result, std::vector<Operand> arguments) {
  types::Signature signature{.result = result, .nogil = true};
  for (const Operand& argument : arguments) signature.parameters.push_back({{}, argument.type});
  return call(symbol(types.function(std::move(signature)), cname), std::move(arguments));
}

void Builder::keep_alive(Operand operand) { append({.op = Op::KeepAlive, .operands = {std::move(operand)}}); }

Operand Builder::check_index(Operand position, Operand extent, int axis, uint32_t flags) {
  const TypeRef type = position.type;
  return produce(
      type,
      {.op = Op::CheckIndex, .operands = {std::move(position), std::move(extent)}, .flags = flags, .number = axis});
}

Operand Builder::yield(Operand given) {
  return produce(types.object, {.op = Op::Yield, .operands = {std::move(given)}});
}

void Builder::if_(Operand condition, const Body& then, const Body& otherwise, uint32_t flags) {
  nest({.op = Op::If, .operands = {std::move(condition)}, .flags = flags}, {&then, &otherwise});
}

void Builder::block(const std::function<void(Label)>& body) {
  const Label label = new_label();
  const Body bound = [&] { body(label); };
  nest({.op = Op::Block, .label = label}, {&bound});
}

void Builder::loop(const std::function<void(Label)>& body) {
  const Label label = new_label();
  const Body bound = [&] { body(label); };
  nest({.op = Op::Loop, .label = label}, {&bound});
}

void Builder::for_(Operand start, Operand count, Operand step, const std::function<void(Label, Operand)>& body,
                   uint32_t flags) {
  const Label label = new_label();
  const Operand variable = new_value(start.type);
  const Body bound = [&] { body(label, variable); };
  nest({.op = Op::For,
        .result = variable.value,
        .operands = {std::move(start), std::move(count), std::move(step)},
        .label = label,
        .flags = flags},
       {&bound});
}

void Builder::try_(const Body& body, const Body& on_error, const Body& on_leave, uint32_t flags) {
  nest({.op = Op::Try, .flags = flags}, {&body, &on_error, &on_leave});
}

void Builder::gil(bool acquire, const Body& body) {
  nest({.op = Op::Gil, .flags = acquire ? uint32_t{kAcquire} : 0}, {&body});
}

}  // namespace pyxc::ir
