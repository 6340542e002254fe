#include "passes/tagged_forms.h"

#include <fmt/core.h>

#include <unordered_map>

namespace pyxc::passes {
namespace {

using TaggedForms = std::unordered_map<std::string, TaggedForm>;  // by the C name of the plain form

// The plain forms of an operator take objects, or a C number on either side.
void add_tagged_overloads(TaggedForms& forms, const std::string& name, const TaggedForm& form) {
  forms[fmt::format("pyxc_long_{}_long", name)] = form;
  for (const char* number : {"long", "double"}) {
    forms[fmt::format("pyxc_object_{}_{}", name, number)] = form;
    forms[fmt::format("pyxc_{}_{}_object", number, name)] = form;
  }
  forms["pyxc_object_" + name] = form;
}

void add_tagged_operators(TaggedForms& forms) {
  for (const std::string name : {"add", "subtract", "multiply", "divide", "floor_divide", "remainder", "shift_left",
                                 "shift_right", "bit_and", "bit_or", "bit_xor", "power"}) {
    TaggedForm form{.cname = "pyxc_tagged_" + name,
                    .roles = {TaggedRole::Computes, TaggedRole::Computes},
                    .result = TaggedResult::Number,
                    .has_ints = name != "divide" && name != "power",
                    .has_reals = name == "add" || name == "subtract" || name == "multiply" || name == "divide"};
    if (!form.has_reals && form.has_ints) form.hint = TaggedHint::Integers;
    if (name == "divide") form.hint = TaggedHint::GivesReal;
    add_tagged_overloads(forms, name, form);
    form.is_in_place = true;
    add_tagged_overloads(forms, "inplace_" + name, form);
  }
  forms["pyxc_add_to_owned"] = forms["pyxc_object_inplace_add"];
}

void add_tagged_comparisons(TaggedForms& forms) {
  for (const std::string name : {"equal", "not_equal", "less", "less_equal", "greater", "greater_equal"}) {
    const std::vector roles(2, TaggedRole::Computes);
    add_tagged_overloads(forms, name, {.cname = "pyxc_tagged_" + name, .roles = roles});
    add_tagged_overloads(forms, "is_" + name,
                         {.cname = "pyxc_tagged_is_" + name, .roles = roles, .has_ints = true, .has_reals = true});
  }
  // Objects of every kind are tested for equality.
  for (const char* name : {"equal", "not_equal", "is_equal", "is_not_equal"})
    forms[fmt::format("pyxc_object_{}", name)].roles.assign(2, TaggedRole::Reads);
}

TaggedForms list_tagged_forms() {
  using enum TaggedRole;
  constexpr TaggedResult kNumber = TaggedResult::Number;
  constexpr TaggedResult kItem = TaggedResult::Item;
  constexpr TaggedHint kIntegers = TaggedHint::Integers;
  TaggedForms forms{
      {"pyxc_object_truth", {.cname = "pyxc_tagged_truth", .roles = {Reads}, .has_ints = true}},
      {"pyxc_object_negative", {"pyxc_tagged_negative", {Computes}, kNumber}},
      {"pyxc_object_invert", {"pyxc_tagged_invert", {Computes}, kNumber}},
      {"PyNumber_Absolute", {"pyxc_tagged_absolute", {Computes}, kNumber}},
      {"pyxc_builtin_int", {"pyxc_tagged_int", {Reads}, kNumber}},
      {"pyxc_builtin_float", {"pyxc_tagged_float", {Reads}}},
      {"pyxc_builtin_min", {"pyxc_tagged_min", {Keeps, Keeps}, kNumber}},
      {"pyxc_builtin_max", {"pyxc_tagged_max", {Keeps, Keeps}, kNumber}},
      {"pyxc_call_math", {"pyxc_tagged_call_math", {Unchanged, Computes, Unchanged}, kNumber, TaggedHint::GivesReal}},
      {"pyxc_call_rounding", {"pyxc_tagged_call_math", {Unchanged, Computes, Unchanged}, kNumber}},
      {"pyxc_sum_add", {"pyxc_tagged_sum_add", {Computes, Computes, Unchanged}, kNumber}},
      {"pyxc_attribute_set", {"pyxc_tagged_attribute_set", {Unchanged, Keeps, Unchanged, Unchanged}}},
      {"pyxc_object_get_item", {"pyxc_tagged_get_item", {Unchanged, Reads}, kItem, kIntegers}},
      {"pyxc_object_get_index", {"pyxc_tagged_get_item", {Unchanged, Reads}, kItem, kIntegers}},
      {"pyxc_object_set_item", {"pyxc_tagged_set_item", {Unchanged, Reads, Keeps}, {}, kIntegers}},
      {"pyxc_object_set_index", {"pyxc_tagged_set_item", {Unchanged, Reads, Keeps}, {}, kIntegers}},
      {"pyxc_list_set_index", {"pyxc_tagged_set_item", {Unchanged, Reads, Keeps}, {}, kIntegers}},
  };
  const auto add_modeless = [&](const char* plain, TaggedForm form) {
    form.takes_mode = false;
    forms[plain] = std::move(form);
  };
  add_modeless("pyxc_both_strings", {"pyxc_tagged_both_strings", {Reads, Reads}});
  add_modeless("pyxc_is_plain_number", {"pyxc_tagged_is_plain_number", {Reads}});
  add_modeless("pyxc_int_to_object", {"pyxc_tagged_from_c", {Unchanged, Unchanged}, kNumber, kIntegers});
  add_modeless("pyxc_box_real", {"pyxc_tagged_from_real", {Unchanged}, kNumber, TaggedHint::GivesReal});
  add_modeless("pyxc_range_source", {"pyxc_range_source", {Reads, Reads, Reads, Unchanged}, {}, kIntegers});
  add_modeless("pyxc_range_next", {"pyxc_tagged_range_next", {Unchanged, Unchanged}, kNumber, kIntegers});
  add_modeless("pyxc_send_number", {"pyxc_tagged_send_number", {Keeps}});
  add_modeless("pyxc_give_number", {"pyxc_tagged_give_number", {Keeps, Unchanged}});
  add_modeless("pyxc_receive_number", {"pyxc_tagged_receive_number", {Unchanged}, kNumber});
  forms["pyxc_number_argument"] = {
      .cname = "pyxc_tagged_number_argument", .roles = {Unchanged, Unchanged}, .result = kNumber, .may_unbox = true};
  add_tagged_operators(forms);
  add_tagged_comparisons(forms);
  return forms;
}

}  // namespace

const TaggedForm* find_tagged_form(const ir::Instruction& instruction) {
  static const TaggedForms forms = list_tagged_forms();
  if (instruction.op != ir::Op::Call || instruction.operands[0].kind != ir::Operand::Kind::Symbol) return nullptr;
  // The source's own declaration of a function of CPython may give it any signature.
  if ((instruction.flags & ir::kExternCallee) != 0) return nullptr;
  const auto found = forms.find(instruction.operands[0].text);
  return found != forms.end() && found->second.roles.size() + 1 == instruction.operands.size() ? &found->second
                                                                                               : nullptr;
}

}  // namespace pyxc::passes
