#include "passes/nests/leaves.h"

#include <algorithm>

namespace pyxc::passes::nests {
namespace {

using types::Kind;

constexpr int64_t kLongestSplitArray = 16;

bool is_open_record(ir::TypeRef type) {
  return type->is(Kind::Record) && !type->record->is_extern && type->record->form != types::Record::Form::Union &&
         !type->is_cpp_class();
}

// An extern typedef of a truth value may be C++'s `bool`, which converts in another way.
bool fits_a_lane(ir::TypeRef type) {
  if (type->is_volatile || type->bits > 64) return false;
  return type->is(Kind::Integer) || (type->is(Kind::Bool) && !type->is_approximate) ||
         (type->is(Kind::Float) && type->bits >= 32);
}

}  // namespace

std::vector<ir::Place> parts_of(types::Context& types, const ir::Place& place) {
  const ir::TypeRef type = place.type();
  if (type->is(Kind::Complex)) return {ir::real_part(place), ir::imaginary_part(place)};
  if (type->is_view()) {
    const ir::TypeRef sizes = types.array(types.ssize, std::ssize(type->axes));
    return {ir::field(place, "owner", types.void_pointer), ir::field(place, "data", types.pointer(types.char_)),
            ir::field(place, "shape", sizes), ir::field(place, "strides", sizes)};
  }
  std::vector<ir::Place> parts;
  if (is_open_record(type)) {
    for (const types::Field& field : type->record->fields) parts.push_back(ir::field(place, field.cname, field.type));
  } else if (type->is(Kind::Array) && type->length <= kLongestSplitArray) {
    for (int64_t item = 0; item < type->length; ++item)
      parts.push_back(ir::index(place, ir::integer(types.ssize, item)));
  }
  return parts;
}

std::vector<ir::Place> leaves_of(types::Context& types, const ir::Place& place) {
  const std::vector<ir::Place> parts = parts_of(types, place);
  const bool is_empty = is_open_record(place.type()) || (place.type()->is(Kind::Array) && place.type()->length == 0);
  if (parts.empty() && !is_empty) return {place};
  std::vector<ir::Place> leaves;
  for (const ir::Place& part : parts) {
    for (ir::Place& leaf : leaves_of(types, part)) leaves.push_back(std::move(leaf));
  }
  return leaves;
}

std::vector<ir::TypeRef> leaf_types(types::Context& types, ir::TypeRef type) {
  std::vector<ir::TypeRef> found;
  for (const ir::Place& leaf : leaves_of(types, ir::operand_place(ir::zero(type)))) found.push_back(leaf.type());
  return found;
}

bool is_made_of_numbers(ir::TypeRef type) {
  if (type->is(Kind::Complex)) return fits_a_lane(type->element);
  if (!is_open_record(type)) return fits_a_lane(type);
  return std::all_of(type->record->fields.begin(), type->record->fields.end(),
                     [](const types::Field& field) { return !field.type->is_const && is_made_of_numbers(field.type); });
}

ir::TypeRef number_type(const types::Context& types, ir::TypeRef leaf) {
  if (leaf->is_object() || leaf->is(Kind::Null) || (leaf->is(Kind::Pointer) && leaf->cname.empty())) return types.ulong;
  if (!fits_a_lane(leaf)) return nullptr;
  if (leaf->is(Kind::Float)) return leaf->bits == 32 ? types.float_ : types.double_;
  if (leaf->bits == 64) return leaf->is_signed ? types.long_ : types.ulong;
  if (leaf->bits == 32) return leaf->is_signed ? types.int_ : types.uint;
  if (leaf->bits == 16) return types.scalar(leaf->is_signed ? "short" : "unsigned short");
  return types.scalar(leaf->is_signed ? "signed char" : "unsigned char");
}

ir::TypeRef holder_type(const types::Context& types, ir::TypeRef number) {
  return number->bits < 32 ? types.int_ : number;
}

}  // namespace pyxc::passes::nests
