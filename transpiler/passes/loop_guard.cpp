// The tests are joined without branches: each is cheap, and a guard nearly always passes.
#include "passes/loop_guard.h"

#include "ir/handles.h"

namespace pyxc::passes {

using analysis::Term;
using analysis::TermId;
using ir::Operand;
using types::Binary;

ir::Place TermEmitter::view(TermId id) {
  if (const auto slot = entry_.slots.find(id); slot != entry_.slots.end()) return builder_.slot(slot->second);
  if (const auto known = entry_.values.find(id); known != entry_.values.end()) return ir::operand_place(known->second);
  const Term& term = terms_[id];
  if (term.kind == Term::Kind::Constant) return ir::operand_place(term.operand);
  ir::Place place = term.place;
  if (!term.inputs.empty()) place.operand = value(term.inputs[0]);
  return place;
}

Operand TermEmitter::compute(const Term& term) {
  if (term.kind == Term::Kind::ViewPart) {
    ir::Place whole = view(term.inputs[0]);
    if (term.field != "shape" && term.field != "strides") return builder_.load(ir::field(whole, term.field, term.type));
    const ir::TypeRef sizes = builder_.types.array(term.type, static_cast<int64_t>(whole.type()->axes.size()));
    return builder_.load(ir::index(ir::field(whole, term.field, sizes), ir::integer(builder_.types.ssize, term.axis)));
  }
  ir::Instruction operation{.op = term.op, .unary = term.unary, .binary = term.binary};
  for (const TermId input : term.inputs) operation.operands.push_back(value(input));
  Operand result = builder_.new_value(term.type);
  operation.result = result.value;
  builder_.append(std::move(operation));
  return result;
}

Operand TermEmitter::value(TermId id) {
  const Term& term = terms_[id];
  if (const auto known = values_.find(id); known != values_.end()) return known->second;
  if (term.kind == Term::Kind::Constant) return term.operand;
  if (const auto slot = entry_.slots.find(id); slot != entry_.slots.end()) {
    return values_[id] = builder_.load(slot->second, term.type->is_managed() ? ir::kMaybeNull : 0U);
  }
  if (const auto known = entry_.values.find(id); known != entry_.values.end()) return known->second;
  if (term.kind == Term::Kind::Counter) return term.operand;
  if (term.kind != Term::Kind::StoredView) return values_[id] = compute(term);
  // A structure may die before the loop ends, so its members are counted as any value is.
  const uint32_t flags = ir::selects_member(term.place) ? ir::kMaybeNull : ir::kStable | ir::kMaybeNull;
  return values_[id] = builder_.load(view(id), flags);
}

Operand TermEmitter::sum(const analysis::Linear& form, ir::TypeRef type) {
  Operand total = ir::integer(type, static_cast<int64_t>(form.constant));
  for (const auto& [id, factor] : form.factors) {
    Operand part = builder_.cast(type, value(id));
    if (std::abs(factor) != 1) part = builder_.binary(Binary::Multiply, part, ir::integer(type, std::abs(factor)));
    const bool is_zero = total.kind == Operand::Kind::Integer && total.integer == 0;
    total = is_zero && factor > 0 ? part : builder_.binary(factor > 0 ? Binary::Add : Binary::Subtract, total, part);
  }
  return total;
}

Operand TermEmitter::truth(TermId id, bool holds) {
  const Operand negated = builder_.unary(types::Unary::Not, value(id));
  return holds ? builder_.unary(types::Unary::Not, negated) : negated;
}

Operand TermEmitter::all_of(const std::vector<Operand>& tests) {
  Operand all = tests.empty() ? ir::integer(builder_.types.bint, 1) : tests.front();
  for (size_t position = 1; position < tests.size(); ++position)
    all = builder_.binary(Binary::And, all, tests[position]);
  return all;
}

Operand TermEmitter::test(const analysis::Conditions& conditions) {
  const ir::TypeRef wide = builder_.types.longlong;
  const ir::TypeRef wide_unsigned = builder_.types.ulonglong;
  std::vector<Operand> tests;
  for (const TermId id : conditions.limited) {
    const Term& term = terms_[id];
    const bool may_be_negative = term.type->is_signed && !term.type->is_approximate && term.field != "shape";
    const int64_t offset = may_be_negative ? analysis::kGuardLimit : 0;
    const Operand shifted = sum({.constant = offset, .factors = {{id, 1}}}, wide_unsigned);
    tests.push_back(
        builder_.binary(Binary::LessEqual, shifted, ir::integer(wide_unsigned, offset + analysis::kGuardLimit)));
  }
  for (const analysis::Linear& form : conditions.not_negative) {
    tests.push_back(builder_.binary(Binary::GreaterEqual, sum(form, wide), ir::integer(wide, 0)));
  }
  return all_of(tests);
}

void find_read_objects(const analysis::Terms& terms, TermId id, const analysis::LoopEntry& entry,
                       std::set<TermId>& objects) {
  if (entry.slots.contains(id) || entry.values.contains(id)) return;
  for (const TermId input : terms[id].inputs) {
    if (terms[id].kind == Term::Kind::StoredView && terms[input].type->is_object()) objects.insert(input);
    find_read_objects(terms, input, entry, objects);
  }
}

}  // namespace pyxc::passes
