// The operations of the runtime that have a form for tagged objects, in pyxc/tagged_operations.h.
#pragma once

#include <string>
#include <vector>

#include "ir/ir.h"

namespace pyxc::passes {

// What a tagged form does with one argument.
enum class TaggedRole : uint8_t {
  Unchanged,  // the same as the plain form
  Computes,   // reads its value, as an operand of arithmetic. A C number is made a tagged object first.
  Reads,      // reads its value, but that is no sign of a number
  Keeps,      // stores it or gives it back, so its identity matters
};

enum class TaggedResult : uint8_t {
  Unchanged,
  Number,  // tagged
  Item,    // tagged if PYXC_UNBOXES is asked for
};

// What a call suggests about the kinds of its numbers.
enum class TaggedHint : uint8_t {
  None,
  GivesReal,
  Integers,  // those that it reads and gives
};

struct TaggedForm {
  std::string cname;
  std::vector<TaggedRole> roles;
  TaggedResult result = TaggedResult::Unchanged;
  TaggedHint hint = TaggedHint::None;
  bool takes_mode = true;
  bool is_in_place = false;
  bool has_ints = false;   // there is an inline form, whose name ends in `_ints`
  bool has_reals = false;  // and one in `_reals`
  bool may_unbox = false;  // its Number may have a box, which PYXC_UNBOXES lets it leave behind
};

// Null unless the instruction is a call that has a tagged form.
const TaggedForm* find_tagged_form(const ir::Instruction& instruction);

}  // namespace pyxc::passes
