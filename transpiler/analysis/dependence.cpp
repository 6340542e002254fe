// Each axis is tested by itself: one with no counter may keep the accesses apart, and one with a single counter fixes
// the distance in that loop.
#include "analysis/dependence.h"

#include <algorithm>

namespace pyxc::analysis {
namespace {

using types::Binary;

// With kFarthestTurns, these keep the difference of two indices below 2 to the 31st.
constexpr int64_t kLargestIndexStep = 1 << 10;
constexpr int64_t kLargestIndexOffset = 1 << 28;

struct ModularForm {
  uint32_t constant = 0;
  std::map<TermId, uint32_t> factors;
};

bool keeps_low_bits(ir::TypeRef type) { return type->is(types::Kind::Integer) && type->bits >= 32; }

std::optional<uint32_t> literal_of(const Terms& terms, TermId id) {
  const Term& term = terms[id];
  if (!keeps_low_bits(term.type)) return std::nullopt;
  if (term.kind == Term::Kind::Operation && term.op == ir::Op::Cast) return literal_of(terms, term.inputs[0]);
  if (term.kind != Term::Kind::Constant || term.operand.kind != ir::Operand::Kind::Integer) return std::nullopt;
  return static_cast<uint32_t>(term.operand.integer);
}

void add_modular(const Terms& terms, TermId id, uint32_t factor, ModularForm& form, int& budget) {
  const Term& term = terms[id];
  if (const auto literal = literal_of(terms, id)) {
    form.constant += factor * *literal;
    return;
  }
  const auto add = [&](size_t input, uint32_t times) { add_modular(terms, term.inputs[input], times, form, budget); };
  if (term.kind == Term::Kind::Operation && keeps_low_bits(term.type) && keeps_low_bits(terms[term.inputs[0]].type) &&
      --budget >= 0) {
    if (term.op == ir::Op::Cast) return add(0, factor);
    if (term.op == ir::Op::Binary && (term.binary == Binary::Add || term.binary == Binary::Subtract)) {
      add(0, factor);
      return add(1, term.binary == Binary::Add ? factor : -factor);
    }
    for (size_t side = 0; side < 2 && term.op == ir::Op::Binary && term.binary == Binary::Multiply; ++side) {
      if (const auto literal = literal_of(terms, term.inputs[side])) return add(1 - side, factor * *literal);
    }
  }
  if ((form.factors[id] += factor) == 0) form.factors.erase(id);
}

ModularForm modular_form(const Terms& terms, TermId id) {
  ModularForm form;
  int budget = 64;
  add_modular(terms, id, 1, form, budget);
  return form;
}

void test_axis(const Terms& terms, const LoopEntry& entry, std::span<const TermId> counters, const ModularForm& first,
               const ModularForm& second, Dependence& dependence) {
  if (first.factors != second.factors) return;
  std::optional<size_t> loop;
  for (const auto& [term, factor] : first.factors) {
    const auto counter = std::find(counters.begin(), counters.end(), term);
    if (counter == counters.end() ? !terms.is_available(term, entry) : loop.has_value()) return;
    if (counter != counters.end()) loop = counter - counters.begin();
  }
  const int64_t offset = static_cast<int32_t>(first.constant - second.constant);
  if (!loop) {
    dependence.is_possible &= offset == 0;
    return;
  }
  const TermId counter = counters[*loop];
  const int64_t step = static_cast<int32_t>(first.factors.at(counter) *
                                            static_cast<uint32_t>(terms[terms[counter].inputs[2]].operand.integer));
  if (step == 0 || std::abs(step) > kLargestIndexStep || std::abs(offset) > kLargestIndexOffset) return;
  std::optional<int64_t>& distance = dependence.distances[*loop];
  dependence.is_possible &= offset % step == 0 && distance.value_or(offset / step) == offset / step;
  distance = offset / step;
}

}  // namespace

Dependence find_dependence(const Terms& terms, const LoopEntry& entry, std::span<const TermId> counters,
                           std::span<const TermId> first, std::span<const TermId> second) {
  Dependence dependence{.distances = std::vector<std::optional<int64_t>>(counters.size())};
  for (size_t axis = 0; first.size() == second.size() && axis < first.size(); ++axis) {
    test_axis(terms, entry, counters, modular_form(terms, first[axis]), modular_form(terms, second[axis]), dependence);
  }
  return dependence;
}

}  // namespace pyxc::analysis
