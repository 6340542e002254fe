#include "passes/nests/scalar_places.h"

#include <algorithm>

#include "base/diagnostics.h"
#include "ir/arrays.h"
#include "passes/nests/leaves.h"

namespace pyxc::passes::nests {

using ir::Operand;
using ir::Step;
using ir::TypeRef;
using types::Binary;
using types::Kind;

TypeRef ScalarPlaces::type_of(TypeRef leaf) {
  const TypeRef type = number_type(types_, leaf);
  if (type == nullptr) throw Declined{fmt::format("vectors cannot hold a '{}'", leaf->name)};
  std::vector<TypeRef>& assumed = turn_.assumed_types;
  if (leaf->is_real() && (leaf->is_approximate || leaf->canonical->name == "char") &&
      std::find(assumed.begin(), assumed.end(), leaf->unqualified) == assumed.end()) {
    assumed.push_back(leaf->unqualified);
  }
  return type;
}

Leaves ScalarPlaces::zeros(TypeRef type) {
  Leaves zeros;
  for (const TypeRef leaf : leaf_types(types_, type))
    zeros.push_back(number_type(types_, leaf) == nullptr ? Operand{} : arithmetic_.number(type_of(leaf), 0));
  return zeros;
}

Leaves ScalarPlaces::converted(TypeRef type, Leaves leaves) {
  const Leaves wanted = zeros(type);
  if (type->is(Kind::Complex) && leaves.size() == 1) leaves.push_back(wanted[1]);
  if (type->is_real()) leaves.resize(1);
  if (leaves.size() != wanted.size()) throw Declined{fmt::format("it converts to a '{}'", type->name)};
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    const bool is_held = wanted[leaf].type != nullptr && leaves[leaf].type != nullptr;
    leaves[leaf] = is_held ? arithmetic_.convert(wanted[leaf].type, leaves[leaf]) : Operand{};
  }
  return leaves;
}

Leaves ScalarPlaces::leaves(Frame& frame, const Operand& operand) {
  switch (operand.kind) {
    case Operand::Kind::Value: return frame.values.at(operand.value);
    case Operand::Kind::Type: throw Declined{"it calls a macro that takes a type"};
    case Operand::Kind::Zero: return zeros(operand.type);
    case Operand::Kind::Integer:
      return converted(operand.type,
                       {ir::integer(operand.type->is_signed ? types_.long_ : types_.ulong, operand.integer)});
    case Operand::Kind::Float:
      return converted(operand.type, {ir::real(type_of(operand.type->is_real() ? operand.type : operand.type->element),
                                               operand.real)});
    default:
      // C may well give a macro that is declared as `float` the type `double`.
      if (number_type(types_, operand.type) == nullptr || (operand.type->is(Kind::Float) && operand.type->bits == 32))
        return Leaves(leaf_types(types_, operand.type).size());
      return {ir::append_value(builder_, type_of(operand.type), {.op = ir::Op::Cast, .operands = {operand}})};
  }
}

Operand ScalarPlaces::number(Frame& frame, const Operand& operand) {
  const Leaves found = leaves(frame, operand);
  if (found.size() != 1 || found[0].type == nullptr)
    throw Declined{fmt::format("vectors cannot hold a '{}'", operand.type->name)};
  return found[0];
}

Leaves ScalarPlaces::add_inputs(const ir::Place& place) {
  Leaves leaves;
  const std::vector<ir::Place> parts = parts_of(types_, place);
  if (parts.empty() && leaf_types(types_, place.type()).size() == 1) {
    if (number_type(types_, place.type()) == nullptr) return {Operand{}};
    return {turn_.inputs.emplace_back(Input{builder_.new_value(type_of(place.type())), place}).value};
  }
  for (const ir::Place& part : parts) {
    for (Operand& leaf : add_inputs(part)) leaves.push_back(std::move(leaf));
  }
  if (place.type()->is_view()) {
    turn_.inputs[turn_.inputs.size() - leaves.size() + kDataLeaf].view = place;
    const std::vector<types::Axis>& axes = place.type()->axes;
    if (!axes.empty() && axes.front() != types::Axis::Contiguous) last_strides_.insert(leaves.back().value);
  }
  return leaves;
}

// ---- Slots

LeafSlots ScalarPlaces::new_slots(TypeRef type) {
  LeafSlots slots;
  for (const Operand& leaf : zeros(type))
    slots.push_back(leaf.type == nullptr ? ir::kNone : builder_.new_slot(leaf.type));
  return slots;
}

const LeafSlots& ScalarPlaces::slots(Frame& frame, ir::SlotId slot) {
  const auto [entry, is_new] = frame.slots.try_emplace(slot);
  if (is_new) entry->second = new_slots(frame.function.slots[slot].type);
  return entry->second;
}

Leaves ScalarPlaces::load(const LeafSlots& slots) {
  Leaves leaves;
  for (const ir::SlotId slot : slots) {
    if (slot != ir::kNone && !known.contains(slot)) known[slot] = builder_.load(slot);
    leaves.push_back(slot == ir::kNone ? Operand{} : known[slot]);
  }
  return leaves;
}

void ScalarPlaces::store(const LeafSlots& slots, const Leaves& leaves) {
  for (size_t leaf = 0; leaf < slots.size(); ++leaf) {
    if (slots[leaf] == ir::kNone) continue;
    if (leaves[leaf].type == nullptr) throw Declined{"it uses a kind of number that vectors cannot hold"};
    builder_.store(slots[leaf], known[slots[leaf]] = leaves[leaf]);
  }
}

// ---- Places

Operand ScalarPlaces::size_of(TypeRef type) {
  if (number_type(types_, type) != nullptr) return ir::integer(types_.ulong, type_of(type)->bits / 8);
  if (type->is(Kind::Complex)) return ir::integer(types_.ulong, type_of(type->element)->bits / 4);
  return builder_.cast(types_.ulong, ir::size_of(types_.size, type));
}

Operand ScalarPlaces::offset(const Operand& address, const Operand& index, const Operand& size) {
  const Operand bytes = arithmetic_.binary(Binary::Multiply, types_.ulong, index, size);
  return arithmetic_.binary(Binary::Add, types_.ulong, address, bytes);
}

Operand ScalarPlaces::element_address(Frame& frame, const Leaves& view, TypeRef type, const Step& step) {
  Operand address = view[kDataLeaf];
  for (size_t axis = 0; axis < step.indices.size(); ++axis) {
    Operand stride = view[kFirstExtentLeaf + type->axes.size() + axis];
    const bool is_assumed =
        type->axes[axis] == types::Axis::Strided && last_strides_.contains(stride.value) && step.type->is_numeric();
    const auto is_same = [&](const auto& each) { return each.first.value == stride.value; };
    if (is_assumed && std::none_of(unit_strides.begin(), unit_strides.end(), is_same))
      unit_strides.emplace_back(stride, size_of(step.type));
    if (is_assumed || type->axes[axis] == types::Axis::Contiguous) stride = size_of(step.type);
    address = offset(address, number(frame, step.indices[axis]), stride);
  }
  return address;
}

void ScalarPlaces::enter_part(Frame& frame, Location& location, TypeRef holder, const Step& step) {
  const std::optional<Operand> index =
      step.indices.empty() ? std::nullopt : std::optional(number(frame, step.indices[0]));
  if (location.address) {
    if (step.kind == Step::Kind::Field && (holder->is_view() || holder->record->is_extern))
      throw Declined{"it reads an array from a field, or a struct that a header defines"};
    const Operand one = ir::integer(types_.ulong, 1);
    if (step.kind == Step::Kind::Field) {
      const std::string text = fmt::format("offsetof({}, {})", types::c_declaration(holder->unqualified), step.field);
      location.address = offset(*location.address, one, builder_.cast(types_.ulong, ir::symbol(types_.size, text)));
    } else if (step.kind != Step::Kind::Real) {
      location.address = offset(*location.address, index.value_or(one), size_of(step.type));
    }
    return;
  }
  size_t first = 0;
  for (const ir::Place& part : parts_of(types_, ir::operand_place(ir::zero(holder)))) {
    const Step& own = part.steps.back();
    const size_t count = leaf_types(types_, own.type).size();
    if (own.kind == step.kind && own.field == step.field &&
        (!index || ir::is_integer(*index, own.indices[0].integer))) {
      const auto keep = [&](auto& all) {
        if (!all.empty())
          all = {all.begin() + static_cast<ptrdiff_t>(first), all.begin() + static_cast<ptrdiff_t>(first + count)};
      };
      keep(location.slots);
      keep(location.leaves);
      return;
    }
    first += count;
  }
  throw Declined{"it indexes a local array, or uses a struct that a header defines"};
}

ScalarPlaces::Location ScalarPlaces::locate(Frame& frame, const ir::Place& place) {
  Location location;
  if (place.root == ir::Place::Root::Slot) {
    location.slots = slots(frame, place.slot);
  } else if (place.root == ir::Place::Root::Operand) {
    location.leaves = leaves(frame, place.operand);
  } else if (callees_.is_global(place.global)) {
    location.address = number(frame, ir::symbol(types_.void_pointer, "&" + place.global));
  } else if (place.root_type->is_const && place.root_type->is_real()) {
    location.leaves = leaves(frame, ir::symbol(place.root_type, place.global));
  } else {
    throw Declined{"it reads a variable that a header declares"};
  }
  TypeRef type = place.root_type;
  for (const Step& step : place.steps) {
    if (step.kind == Step::Kind::Element) {
      location = {element_address(frame, read(frame, location, type), type, step), true};
    } else if (step.kind == Step::Kind::Instance || type->is(Kind::Pointer)) {
      location = {read(frame, location, type)[0]};
      if (location.address->type == nullptr) throw Declined{"it follows a pointer that a header defines"};
      if (step.kind == Step::Kind::Index) enter_part(frame, location, type, step);
    } else {
      enter_part(frame, location, type, step);
    }
    type = step.type;
  }
  return location;
}

Leaves ScalarPlaces::read(Frame& frame, const Location& location, TypeRef type) {
  if (!location.address) return location.slots.empty() ? location.leaves : load(location.slots);
  Leaves leaves;
  for (const ir::Place& part : parts_of(types_, ir::operand_place(ir::zero(type)))) {
    Location inner = location;
    enter_part(frame, inner, type, part.steps.back());
    for (Operand& leaf : read(frame, inner, part.type())) leaves.push_back(std::move(leaf));
  }
  if (!leaves.empty()) return leaves;
  const TypeRef loaded = type_of(type);
  turn_.follows_pointers |= !location.is_in_view;
  for (size_t view = 0; !location.is_in_view && view < turn_.ranges.size(); ++view) {
    const Operand spare = ir::integer(types_.ulong, loaded->bits / 8 - 1);
    const auto compute = [&](Binary op, const Operand& a, const Operand& b) {
      return arithmetic_.binary(op, types_.ulong, a, b);
    };
    const Operand first = compute(Binary::Subtract, turn_.ranges[view].first, spare);
    const Operand size = compute(Binary::Add, turn_.ranges[view].size, spare);
    arithmetic_.give_up_if(compute(Binary::Less, compute(Binary::Subtract, *location.address, first), size));
  }
  ir::Place place = ir::operand_place(*location.address);
  place.steps.push_back({Step::Kind::Deref, loaded});
  return {builder_.load(std::move(place))};
}

Leaves ScalarPlaces::load(Frame& frame, const ir::Place& place) {
  if (place.type()->is(Kind::Array)) return {address(frame, place)};
  return read(frame, locate(frame, place), place.type());
}

void ScalarPlaces::store(Frame& frame, const ir::Place& place, const Leaves& leaves) {
  const Location location = locate(frame, place);
  if (location.address || place.type()->is(Kind::Array)) throw Declined{"it copies an array"};
  store(location.slots, converted(place.type(), leaves));
}

Operand ScalarPlaces::address(Frame& frame, const ir::Place& place) {
  const Location location = locate(frame, place);
  if (!location.address) throw Declined{"it takes the address of a variable"};
  return *location.address;
}

}  // namespace pyxc::passes::nests
