// The two kinds of managed record.
//
// A *structure* holds references in its fields. It is made whole, by an Aggregate, and has no null value.
// A *handle* is an extern record whose one field, `owner`, is counted as that of a view is. What the owner points to
// lives as long as the handle does.
#pragma once

#include "ir/ir.h"

namespace pyxc::ir {

inline bool is_managed_structure(TypeRef type) { return type->is_managed_record() && !type->record->is_extern; }
inline bool is_handle(TypeRef type) { return type->is_managed_record() && type->record->is_extern; }
inline bool has_owner(TypeRef type) { return type->is_view() || is_handle(type); }

// The type of the place before its last step; null if it has no steps.
inline TypeRef holder_of(const Place& place) {
  if (place.steps.empty()) return nullptr;
  return place.steps.size() == 1 ? place.root_type : place.steps[place.steps.size() - 2].type;
}

// Whether the first `count` steps only choose members of the structure at the root, which so keeps them alive.
inline bool selects_member(const Place& place, size_t count) {
  TypeRef type = place.root_type;
  for (size_t index = 0; index < count; type = place.steps[index++].type) {
    if (!is_managed_structure(type)) return false;
  }
  return count != 0;
}
inline bool selects_member(const Place& place) { return selects_member(place, place.steps.size()); }

}  // namespace pyxc::ir
