// See the header for the method.
#include "analysis/index_ranges.h"

#include <algorithm>

#include "base/diagnostics.h"
#include "ir/builder.h"

namespace pyxc::analysis {
namespace {

using ir::Op;
using types::Binary;
using types::TypeRef;

// With these, and terms within kGuardLimit, a form is below 2 to the 63rd.
constexpr int64_t kFactorLimit = int64_t{1} << 16U;
constexpr size_t kTermLimit = 16;
constexpr Wide kConstantLimit = Wide{1} << 61U;
constexpr int64_t kProductLimit = INT32_MAX;

struct Interval {
  Wide low = 0;
  Wide high = 0;
};

Interval interval_of(TypeRef type) {
  if (type->is_approximate || type->is(types::Kind::Enum)) return {INT64_MIN, UINT64_MAX};
  const Wide count = Wide{1} << static_cast<unsigned>(type->bits);
  if (type->canonical->name == "char") return {-count / 2, count - 1};
  return type->is_signed ? Interval{-count / 2, count / 2 - 1} : Interval{0, count - 1};
}

Linear constant_form(Wide value) { return {.constant = value}; }
Linear term_form(TermId id) { return {.factors = {{id, 1}}}; }

class RangeProver {
 public:
  RangeProver(const types::Context& types, Terms& terms, const LoopEntry* entry, bool ignores_wrapping = false)
      : types_(types), terms_(terms), entry_(entry), ignores_wrapping_(ignores_wrapping) {}

  Conditions conditions;
  bool has_narrow_arithmetic = false;

  // A term stands for itself wherever its own operation cannot be shown not to wrap.
  Linear form_of(TermId id) {
    const Term term = terms_[id];
    if (term.kind == Term::Kind::Constant && term.operand.kind == ir::Operand::Kind::Zero) return {};
    if (term.kind == Term::Kind::Constant && term.operand.kind == ir::Operand::Kind::Integer) {
      const Wide value =
          term.type->is_signed ? Wide{term.operand.integer} : Wide{static_cast<uint64_t>(term.operand.integer)};
      const Interval safe = term.type->is_approximate ? Interval{0, INT8_MAX} : interval_of(term.type);
      if (value >= safe.low && value <= safe.high) return constant_form(value);
    }
    if (term.kind != Term::Kind::Operation || --budget_ < 0) return term_form(id);
    const Conditions before = conditions;
    const std::optional<Linear> form = operation_form(term);
    // What is the same throughout the loop is only taken apart if that costs no further test.
    const bool is_fixed = is_available(id);
    if (form && (is_widening(term) || fits(*form, term.type)) &&
        (!is_fixed || conditions.not_negative == before.not_negative)) {
      has_narrow_arithmetic |= !is_fixed && (term.type->bits < 64 || term.type->is_approximate);
      return *form;
    }
    conditions = before;
    return term_form(id);
  }

  bool never_wraps(TermId id) {
    const Term term = terms_[id];
    if (term.kind == Term::Kind::Counter) {
      const Linear step = form_of(beneath_cast(term.inputs[2]));
      std::optional<Linear> end = counter_bound(term, step.constant > 0);
      if (end) end->constant += step.constant;
      return end && fits(*end, term.type);
    }
    if (const std::optional<Linear> form = operation_form(term)) return fits(*form, term.type);
    return term.binary == Binary::Multiply && entry_ != nullptr && product_bound(term, true).has_value();
  }

  // Shows that `form` is not negative.
  bool require(const Linear& form) {
    if (--budget_ < 0) return false;
    if (lowest(form, false) >= 0) return true;
    auto varying = form.factors.rbegin();
    while (varying != form.factors.rend() && is_available(varying->first)) ++varying;
    if (varying == form.factors.rend()) return add_condition(form);

    const auto [id, factor] = *varying;
    Linear rest = form;
    rest.factors.erase(id);
    if (require_with_bound(rest, id, factor)) return true;
    // The range of a type is a poor bound, and a guard built on it would often fail.
    const Interval range = natural_interval(id);
    rest.constant += factor * (factor > 0 ? range.low : range.high);
    return lowest(rest, false) >= 0;
  }

  std::optional<Linear> combine(Linear sum, const Linear& other, Wide factor) const {
    if (factor > kFactorLimit || factor < -kFactorLimit) return std::nullopt;
    sum.constant += factor * other.constant;
    for (const auto& [id, each] : other.factors) {
      const int64_t total = sum.factors[id] += static_cast<int64_t>(factor) * each;
      if (total == 0) sum.factors.erase(id);
      if (total > kFactorLimit || total < -kFactorLimit) return std::nullopt;
    }
    const Wide largest = Wide{1} << 90U;
    if (sum.factors.size() > kTermLimit || sum.constant > largest || sum.constant < -largest) return std::nullopt;
    return sum;
  }

  bool require_sum(const Linear& rest, const Linear& part, Wide factor) {
    const std::optional<Linear> sum = combine(rest, part, factor);
    return sum && require(*sum);
  }

 private:
  bool is_available(TermId id) const { return entry_ != nullptr && terms_.is_available(id, *entry_); }

  Interval natural_interval(TermId id) const {
    const Term& term = terms_[id];
    if (term.kind == Term::Kind::ViewPart && term.field == "shape") return {0, INT64_MAX};
    if (term.kind == Term::Kind::Operation && term.op == Op::Binary && types::is_comparison(term.binary)) return {0, 1};
    return interval_of(term.type);
  }

  Wide lowest(const Linear& form, bool is_limited) const {
    Wide total = form.constant;
    for (const auto& [id, factor] : form.factors) {
      Interval range = natural_interval(id);
      if (is_limited) range = {std::max<Wide>(range.low, -kGuardLimit), std::min<Wide>(range.high, kGuardLimit)};
      total += factor * (factor > 0 ? range.low : range.high);
    }
    return total;
  }

  bool add_condition(const Linear& form) {
    const std::optional<Linear> negated = combine({}, form, -1);
    if (entry_ == nullptr || !negated || lowest(*negated, true) > 0) return false;
    if (lowest(form, true) < 0) {
      if (form.constant > kConstantLimit || form.constant < -kConstantLimit) return false;
      conditions.add(form);
    }
    for (const auto& [id, factor] : form.factors) {
      if (natural_interval(id).high > kGuardLimit) conditions.limited.insert(id);
    }
    return true;
  }

  bool is_widening(const Term& term) const {
    if (term.op != Op::Cast || term.type->is_approximate || term.type->canonical->name == "char") return false;
    const Interval from = interval_of(terms_[term.inputs[0]].type);
    const Interval to = interval_of(term.type);
    return from.low >= to.low && from.high <= to.high;
  }

  TermId add_term(Term term) {
    for (size_t id = 0; id < terms_.all.size(); ++id) {
      const Term& old = terms_.all[id];
      if (old.kind == term.kind && old.type == term.type && old.op == term.op && old.binary == term.binary &&
          old.inputs == term.inputs && old.operand.kind == term.operand.kind &&
          old.operand.integer == term.operand.integer && old.operand.text == term.operand.text) {
        return static_cast<TermId>(id);
      }
    }
    terms_.all.push_back(std::move(term));
    return static_cast<TermId>(terms_.all.size() - 1);
  }

  TermId add_constant(ir::Operand operand) {
    return add_term({.kind = Term::Kind::Constant, .type = operand.type, .operand = operand});
  }

  TermId add_operation(Op op, Binary binary, std::vector<TermId> inputs) {
    return add_term({.kind = Term::Kind::Operation,
                     .type = types_.longlong,
                     .inputs = std::move(inputs),
                     .op = op,
                     .binary = binary});
  }

  bool fits(const Linear& form, TypeRef type) {
    if (ignores_wrapping_) return true;
    if (!type->is(types::Kind::Integer)) return false;
    if (!type->is_approximate) {
      const Interval range = type->canonical->name == "char" ? Interval{0, INT8_MAX} : interval_of(type);
      return require_sum(constant_form(-range.low), form, 1) && require_sum(constant_form(range.high), form, -1);
    }
    const auto limit = [&](const char* macro) {
      return term_form(add_constant(
          ir::symbol(types_.longlong, fmt::format("{}({})", macro, types::c_declaration(type->unqualified)))));
    };
    return require_sum(form, limit("PYXC_GUARD_LOWEST"), -1) && require_sum(limit("PYXC_GUARD_HIGHEST"), form, -1);
  }

  std::optional<Linear> operation_form(const Term& term) {
    if (!term.type->is_integral() || !terms_[term.inputs[0]].type->is_integral()) return std::nullopt;
    if (term.op == Op::Cast)
      return term.type->is(types::Kind::Integer) ? std::optional(form_of(term.inputs[0])) : std::nullopt;
    if (term.op == Op::Unary && term.unary == types::Unary::Negate) return combine({}, form_of(term.inputs[0]), -1);
    const Binary op = term.binary;
    if (term.op != Op::Binary ||
        (op != Binary::Add && op != Binary::Subtract && op != Binary::Multiply && op != Binary::ShiftLeft)) {
      return std::nullopt;
    }
    const Linear left = form_of(term.inputs[0]);
    const Linear right = form_of(term.inputs[1]);
    if (op == Binary::Add || op == Binary::Subtract) return combine(left, right, op == Binary::Add ? 1 : -1);
    if (right.factors.empty())
      return combine({}, left,
                     op == Binary::Multiply ? right.constant : Wide{1} << static_cast<unsigned>(right.constant));
    if (left.factors.empty() && op == Binary::Multiply) return combine({}, right, left.constant);
    return std::nullopt;
  }

  // ---- Bounds

  bool is_binary(TermId id, Binary op) const {
    return terms_[id].kind == Term::Kind::Operation && terms_[id].op == Op::Binary && terms_[id].binary == op;
  }

  // The operand of a cast to a 64-bit type, which keeps its value modulo 2 to the 64th.
  TermId beneath_cast(TermId id) const {
    const Term& term = terms_[id];
    const bool is_cast = term.kind == Term::Kind::Operation && term.op == Op::Cast && !term.type->is_approximate;
    return is_cast && term.type->bits == 64 && terms_[term.inputs[0]].type->is_integral() ? term.inputs[0] : id;
  }

  bool is_number(TermId id, int64_t number) const {
    const ir::Operand& operand = terms_[id].operand;
    return terms_[id].kind == Term::Kind::Constant && operand.kind == ir::Operand::Kind::Integer &&
           operand.integer == number;
  }

  // Whether the term is `condition ? x : 0`. A count of that form is `x` in the body of its loop.
  bool is_zero_unless(TermId id) const {
    return terms_[id].kind == Term::Kind::Operation && terms_[id].op == Op::Select &&
           is_number(terms_[id].inputs[2], 0);
  }

  std::optional<Linear> difference(TermId left, TermId right) {
    const Linear first = form_of(left);
    return combine(first, form_of(right), -1);
  }

  // The value of a count where it is not zero. Under `low < high`, the wrapping `high - low` is exact.
  std::optional<Linear> positive_count(TermId count) {
    if (!is_zero_unless(count)) return form_of(count);
    const std::vector<TermId> choice = terms_[count].inputs;
    if (is_binary(choice[0], Binary::Less)) {
      const std::vector<TermId> compared = terms_[choice[0]].inputs;
      const std::vector<TermId> parts = terms_[choice[1]].inputs;
      std::optional<Linear> exact = difference(compared[1], compared[0]);
      const std::optional<Linear> wrapped = is_binary(choice[1], Binary::Subtract) && terms_[choice[1]].type->bits == 64
                                                ? difference(beneath_cast(parts[0]), beneath_cast(parts[1]))
                                                : form_of(beneath_cast(choice[1]));
      if (exact && wrapped && exact->factors == wrapped->factors &&
          static_cast<uint64_t>(exact->constant - wrapped->constant) == 0) {
        return exact;
      }
    }
    return positive_count(choice[1]);
  }

  // At least `(count - 1) * stride`. For a count of `(span - 1) / stride + 1` that varies, this is `span - 1`.
  std::optional<Linear> distance_covered(TermId count, Wide stride) {
    const TermId steps = is_zero_unless(count) ? terms_[count].inputs[1] : count;
    const auto has_right = [&](TermId id, Binary op, Wide number) {
      return is_binary(id, op) && is_number(terms_[id].inputs[1], static_cast<int64_t>(number));
    };
    const auto left = [&](TermId id) { return terms_[id].inputs[0]; };
    std::optional<Linear> form;
    if (stride > 1 && is_available(count)) {
      form = term_form(count);
    } else if (is_zero_unless(count) && has_right(steps, Binary::Add, 1) &&
               has_right(left(steps), Binary::DivideC, stride) && has_right(left(left(steps)), Binary::Subtract, 1) &&
               has_right(left(count), Binary::NotEqual, 0) && left(left(count)) == left(left(left(steps)))) {
      form = positive_count(left(left(count)));
      stride = 1;
    } else {
      form = positive_count(count);
    }
    return form ? combine(constant_form(-stride), *form, stride) : std::nullopt;
  }

  std::optional<Linear> counter_bound(const Term& counter, bool upper) {
    const Linear step = form_of(beneath_cast(counter.inputs[2]));
    if (!step.factors.empty()) return std::nullopt;
    const Linear first = form_of(counter.inputs[0]);
    const bool wants_last = upper == (step.constant > 0);
    if (!wants_last && !counter.may_wrap) return first;
    const Wide sign = step.constant > 0 ? 1 : -1;
    std::optional<Linear> last = distance_covered(counter.inputs[1], sign * step.constant);
    if (last) last = combine(first, *last, sign);
    if (!last) return std::nullopt;
    if (counter.may_wrap && !fits(*last, counter.type)) return std::nullopt;
    return wants_last ? *last : first;
  }

  // A bound of `form` with only counters replaced, if that leaves nothing that varies.
  std::optional<Linear> fixed_bound(Linear form, bool upper) {
    for (auto next = form.factors.rbegin(); next != form.factors.rend(); ++next) {
      const auto [id, factor] = *next;
      if (is_available(id)) continue;
      if (terms_[id].kind != Term::Kind::Counter || --budget_ < 0) return std::nullopt;
      std::optional<Linear> bound = counter_bound(Term(terms_[id]), upper == (factor > 0));
      form.factors.erase(id);
      if (bound) bound = combine(form, *bound, factor);
      return bound ? fixed_bound(*bound, upper) : std::nullopt;
    }
    return form;
  }

  TermId as_term(const Linear& form) {
    const auto number = [&](Wide value) {
      return add_constant(ir::integer(types_.longlong, static_cast<int64_t>(value)));
    };
    TermId sum = number(form.constant);
    for (const auto& [id, factor] : form.factors) {
      const TermId part =
          add_operation(Op::Binary, Binary::Multiply, {add_operation(Op::Cast, {}, {id}), number(factor)});
      sum = add_operation(Op::Binary, Binary::Add, {sum, part});
    }
    return sum;
  }

  std::optional<Linear> multiply(const Linear& left, const Linear& right) {
    if (left.factors.empty()) return combine({}, right, left.constant);
    if (right.factors.empty()) return combine({}, left, right.constant);
    return term_form(add_operation(Op::Binary, Binary::Multiply, {as_term(left), as_term(right)}));
  }

  // For a product of two factors that are not negative, such as the `row * width` of a flattened index.
  std::optional<Linear> product_bound(const Term& product, bool upper) {
    Linear lows[2], highs[2];
    for (size_t side = 0; side < 2; ++side) {
      const Linear factor = form_of(product.inputs[side]);
      const auto low = fixed_bound(factor, false);
      const auto high = fixed_bound(factor, true);
      for (const auto& bound : {low, high}) {
        if (!bound || !require(*bound) || !require_sum(constant_form(kProductLimit), *bound, -1)) return std::nullopt;
      }
      lows[side] = *low;
      highs[side] = *high;
    }
    const std::optional<Linear> highest = multiply(highs[0], highs[1]);
    if (!highest || !fits(*highest, product.type)) return std::nullopt;
    return upper ? highest : multiply(lows[0], lows[1]);
  }

  // Keeps the attempt that needs the simplest conditions.
  bool require_either(const Linear& rest, const std::vector<TermId>& bounds, int64_t factor) {
    const auto weight = [](const Conditions& each) {
      size_t total = each.limited.size();
      for (const Linear& form : each.not_negative) total += 1 + form.factors.size();
      return total;
    };
    const Conditions before = conditions;
    std::optional<Conditions> best;
    for (const TermId bound : bounds) {
      conditions = before;
      if (require_sum(rest, form_of(bound), factor) && (!best || weight(conditions) < weight(*best))) best = conditions;
    }
    conditions = best.value_or(before);
    return best.has_value();
  }

  // Shows `rest + factor * id` not to be negative, from a bound of the term.
  bool require_with_bound(const Linear& rest, TermId id, int64_t factor) {
    const Term term = terms_[id];
    const bool upper = factor < 0;
    std::optional<Linear> bound;
    if (term.kind == Term::Kind::Counter) {
      bound = counter_bound(term, upper);
    } else if (is_binary(id, upper ? Binary::Minimum : Binary::Maximum)) {
      return require_either(rest, term.inputs, factor);
    } else if (is_binary(id, upper ? Binary::Maximum : Binary::Minimum)) {
      return require_sum(rest, form_of(term.inputs[0]), factor) && require_sum(rest, form_of(term.inputs[1]), factor);
    } else if (is_binary(id, Binary::Multiply) && entry_ != nullptr) {
      bound = product_bound(term, upper);
    } else if (is_binary(id, Binary::And) || is_binary(id, Binary::Modulo)) {
      Linear highest = form_of(term.inputs[1]);
      if (term.binary == Binary::Modulo) highest.constant -= 1;
      if (require(highest)) bound = upper ? highest : Linear{};
    }
    return bound && require_sum(rest, *bound, factor);
  }

  const types::Context& types_;
  Terms& terms_;
  const LoopEntry* entry_;
  bool ignores_wrapping_;
  int budget_ = 2000;
};

}  // namespace

void Conditions::add(Linear form) {
  for (Linear& known : not_negative) {
    if (known.factors != form.factors) continue;
    known.constant = std::min(known.constant, form.constant);
    return;
  }
  not_negative.push_back(std::move(form));
}

void Conditions::add(const Conditions& other) {
  for (const Linear& form : other.not_negative) add(form);
  limited.insert(other.limited.begin(), other.limited.end());
}

std::optional<IndexProof> prove_in_range(const types::Context& types, Terms& terms, TermId index,
                                         std::optional<TermId> extent, const LoopEntry* entry) {
  RangeProver prover(types, terms, entry);
  const Linear form = prover.form_of(index);
  const bool has_narrow_arithmetic = prover.has_narrow_arithmetic;
  if (!prover.require(form)) return std::nullopt;
  if (extent) {
    Linear last = prover.form_of(*extent);
    last.constant -= 1;
    if (!prover.require_sum(last, form, -1)) return std::nullopt;
  }
  return IndexProof{std::move(prover.conditions), form, has_narrow_arithmetic};
}

std::optional<Conditions> prove_no_overflow(const types::Context& types, Terms& terms, TermId operation,
                                            const LoopEntry* entry) {
  RangeProver prover(types, terms, entry);
  return prover.never_wraps(operation) ? std::optional(std::move(prover.conditions)) : std::nullopt;
}

std::optional<Conditions> prove_ordered(const types::Context& types, Terms& terms, TermId low, TermId high,
                                        bool is_strict, const LoopEntry* entry) {
  RangeProver prover(types, terms, entry);
  Linear most = prover.form_of(high);
  most.constant -= is_strict ? 1 : 0;
  return prover.require_sum(most, prover.form_of(low), -1) ? std::optional(std::move(prover.conditions)) : std::nullopt;
}

Linear approximate_form(const types::Context& types, Terms& terms, TermId term) {
  return RangeProver(types, terms, nullptr, true).form_of(term);
}

}  // namespace pyxc::analysis
