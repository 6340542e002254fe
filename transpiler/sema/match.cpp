// Each case becomes a block of tests, any of which may break out of it to the next case:
//
//   match s:                 block done:
//     case [0, x] if g: A      block next: if s is no sequence of 2: break next; a, b = s; if a != 0: break next
//     case _: B                            x = b; if not g: break next; A; break done
//                              B
#include "sema/match.h"

namespace pyxc::sema {
namespace {

// Names are bound only once the whole pattern has matched.
struct PatternCapture {
  const syntax::Name* target;
  Expr* value;
};

bool is_wildcard(const syntax::Pattern& pattern) {
  if (const auto* star = pattern.as<syntax::MatchStar>()) return star->target == nullptr;
  const auto* as = pattern.as<syntax::MatchAs>();
  return as != nullptr && as->pattern == nullptr && as->target == nullptr;
}

bool has_c_field(TypeRef type, const std::string& name) {
  if (type == nullptr || !type->is_extension()) return false;
  for (const types::Class* cls = type->cls; cls != nullptr; cls = cls->base) {
    if (cls->layout != nullptr && cls->layout->record->field(name) != nullptr) return true;
  }
  return false;
}

void emit_breakable(Context& cx, Loc loc, const std::function<void(uint32_t label)>& fill) {
  const uint32_t label = cx.next_number++;
  Body body = collect(cx, [&] { fill(label); });
  Stmt* block = emit(cx, StmtKind::Block, loc);
  block->number = label;
  block->body = std::move(body);
}

// Emits the tests of patterns. Every subject is an expression that may be evaluated many times.
struct PatternMatcher {
  Context& cx;
  uint32_t failure;  // the block to leave if a test fails
  std::vector<PatternCapture> captures;

  void require(Expr* test) {
    if (is_error(test)) return;
    emit_if(cx, logical_not(cx, test), [&] { emit_jump(cx, StmtKind::Break, failure, test->loc); });
  }

  // The runtime gives a tuple of the values to match further, or None.
  Expr* require_values(Expr* result) {
    if (is_error(result)) return result;
    Expr* values = once(cx, result);
    require(logical_not(cx, is_identical(cx, values, none(cx, result->loc), result->loc)));
    return values;
  }

  Expr* count(size_t value, Loc loc) { return integer(cx, cx.types.ssize, static_cast<int64_t>(value), loc); }

  Expr* boxed(Expr* subject) { return subject->type->is_object() ? subject : once(cx, to_object(cx, subject)); }

  void match_item(const syntax::Pattern& pattern, Expr* sequence, Expr* index) {
    if (is_wildcard(pattern)) return;
    match(pattern, once(cx, primitive(cx, "match_item", {sequence, index}, pattern.loc)));
  }

  void match(const syntax::Pattern& pattern, Expr* subject) {
    switch (pattern.kind) {
      case syntax::PatternKind::MatchValue: return match_value(pattern.get<syntax::MatchValue>(), subject);
      case syntax::PatternKind::MatchSingleton: {
        Expr* singleton = resolve_object(cx, *pattern.get<syntax::MatchSingleton>().value);
        return require(is_identical(cx, boxed(subject), singleton, pattern.loc));
      }
      case syntax::PatternKind::MatchSequence:
        return match_sequence(pattern.get<syntax::MatchSequence>(), boxed(subject));
      case syntax::PatternKind::MatchMapping: return match_mapping(pattern.get<syntax::MatchMapping>(), boxed(subject));
      case syntax::PatternKind::MatchClass: return match_class(pattern.get<syntax::MatchClass>(), boxed(subject));
      case syntax::PatternKind::MatchOr: return match_alternatives(pattern.get<syntax::MatchOr>(), subject);
      case syntax::PatternKind::MatchStar: return capture(pattern.get<syntax::MatchStar>().target, subject);
      case syntax::PatternKind::MatchAs: {
        const auto& as = pattern.get<syntax::MatchAs>();
        if (as.pattern != nullptr) match(*as.pattern, subject);
        return capture(as.target, subject);
      }
    }
  }

  void capture(const syntax::Name* target, Expr* value) {
    if (target != nullptr) captures.push_back({target, value});
  }

  void match_value(const syntax::MatchValue& pattern, Expr* subject) {
    Expr* value = resolve(cx, *pattern.value);
    if (any_error({subject, value})) return;
    // C would refuse a string beside a number, and would take -1 for the largest unsigned value.
    const Expr* number = prefer_c(value);
    const bool out_of_range = subject->type->is(Kind::Integer) && !subject->type->is_signed &&
                              number->kind == ExprKind::Integer && number->type->is_signed && number->integer < 0;
    if (subject->type->is_numeric() && (!number->type->is_numeric() || out_of_range)) {
      subject = to_object(cx, subject);
      value = to_object(cx, value);
    }
    require(to_condition(cx, apply_comparison(cx, syntax::CompareOperator::Eq, subject, value, pattern.loc, true)));
  }

  void match_sequence(const syntax::MatchSequence& pattern, Expr* subject) {
    const Loc loc = pattern.loc;
    const syntax::Patterns& items = pattern.patterns;
    int star = -1;
    bool needs_items = false;
    for (size_t index = 0; index < items.size(); ++index) {
      if (items[index]->is<syntax::MatchStar>()) star = static_cast<int>(index);
      needs_items = needs_items || !is_wildcard(*items[index]);
    }
    require(primitive(cx, "match_is_sequence", {subject}, loc));
    Expr* length = nullptr;
    if (star < 0 || items.size() > 1) {
      length = once(cx, primitive(cx, "match_length", {subject}, loc));
      const auto relation = star < 0 ? syntax::CompareOperator::Eq : syntax::CompareOperator::GtE;
      require(apply_comparison(cx, relation, length, count(items.size() - (star < 0 ? 0 : 1), loc), loc, true));
    }
    if (!needs_items) return;

    // `*_` must not cost a walk over the items that it skips.
    if (star >= 0 && is_wildcard(*items[star])) {
      for (size_t index = 0; index < items.size(); ++index) {
        Expr* position = static_cast<int>(index) <= star ? count(index, loc)
                                                         : apply_binary(cx, syntax::BinaryOperator::Sub, length,
                                                                        count(items.size() - index, loc), loc);
        match_item(*items[index], subject, position);
      }
      return;
    }
    Stmt* unpack = emit(cx, StmtKind::Unpack, loc, subject);
    unpack->number = cx.next_number;
    unpack->count = static_cast<uint32_t>(items.size());
    unpack->star = star;
    cx.next_number += unpack->count;
    for (uint32_t index = 0; index < unpack->count; ++index) {
      const TypeRef type = static_cast<int>(index) == star ? cx.types.list : cx.types.object;
      match(*items[index], temporary(cx, type, unpack->number + index, items[index]->loc));
    }
  }

  void match_mapping(const syntax::MatchMapping& pattern, Expr* subject) {
    const Loc loc = pattern.loc;
    require(primitive(cx, "match_is_mapping", {subject}, loc));
    if (pattern.keys.empty() && pattern.rest == nullptr) return;
    if (!pattern.keys.empty()) {
      Expr* length = primitive(cx, "match_length", {subject}, loc);
      require(apply_comparison(cx, syntax::CompareOperator::GtE, length, count(pattern.keys.size(), loc), loc, true));
    }
    auto* display = cx.tree.make<syntax::Tuple>(loc);
    display->elements = pattern.keys;
    Expr* keys = once(cx, resolve_as(cx, *display, cx.types.tuple_object));
    if (!pattern.keys.empty()) {
      Expr* values = require_values(primitive(cx, "match_keys", {subject, keys}, loc));
      for (size_t index = 0; index < pattern.patterns.size(); ++index) {
        match_item(*pattern.patterns[index], values, count(index, loc));
      }
    }
    if (pattern.rest != nullptr) capture(pattern.rest, once(cx, primitive(cx, "match_rest", {subject, keys}, loc)));
  }

  void match_class(const syntax::MatchClass& pattern, Expr* subject) {
    const Loc loc = pattern.loc;
    // Python cannot see the private fields of an extension type, so fields are read directly.
    const TypeRef type = as_type(cx, *pattern.cls);
    const auto is_field = [&](size_t keyword) { return has_c_field(type, pattern.keyword_names[keyword].text); };
    checked::Constant attributes{checked::Constant::Kind::Tuple};
    for (size_t index = 0; index < pattern.keyword_names.size(); ++index) {
      if (!is_field(index))
        attributes.items.push_back({checked::Constant::Kind::Str, pattern.keyword_names[index].text});
    }
    Expr* cls = once(cx, resolve_object(cx, *pattern.cls));
    if (attributes.items.size() < pattern.keyword_names.size()) {
      require(primitive(cx, "match_has_layout", {subject, cls}, loc));
    }
    Expr* values = nullptr;
    if (pattern.patterns.empty() && attributes.items.empty()) {
      require(primitive(cx, "match_is_instance", {subject, cls}, loc));
    } else {
      const Exprs arguments{subject, cls, count(pattern.patterns.size(), loc),
                            constant(cx, std::move(attributes), loc)};
      values = require_values(primitive(cx, "match_attributes", arguments, loc));
    }
    size_t next_value = 0;
    for (const syntax::Pattern* each : pattern.patterns) match_item(*each, values, count(next_value++, loc));
    for (size_t index = 0; index < pattern.keyword_names.size(); ++index) {
      const syntax::Pattern& each = *pattern.keyword_patterns[index];
      if (is_field(index)) {
        Expr* instance = cast(cx, subject, type);
        match(each, once(cx, load_attribute(cx, instance, pattern.keyword_names[index].text, each.loc)));
      } else {
        match_item(each, values, count(next_value++, loc));
      }
    }
  }

  // Each alternative leaves its captures in the same hidden locals.
  void match_alternatives(const syntax::MatchOr& pattern, Expr* subject) {
    const Loc loc = pattern.loc;
    std::vector<PatternCapture> shared;
    const auto store = [&](const PatternCapture& captured) {
      auto slot = shared.begin();
      while (slot != shared.end() && slot->target->id != captured.target->id) ++slot;
      if (slot == shared.end()) {
        Variable* local = hidden_local(cx, cx.types.object, captured.target->id, loc);
        slot = shared.insert(slot, {captured.target, variable(cx, local, loc)});
      }
      emit_assign(cx, slot->value, coerce(cx, captured.value, cx.types.object));
    };
    emit_breakable(cx, loc, [&](uint32_t matched) {
      for (const syntax::Pattern* alternative : pattern.patterns) {
        emit_breakable(cx, alternative->loc, [&](uint32_t next) {
          PatternMatcher inner{cx, next};
          inner.match(*alternative, subject);
          for (const PatternCapture& captured : inner.captures) store(captured);
          emit_jump(cx, StmtKind::Break, matched, loc);
        });
      }
      emit_jump(cx, StmtKind::Break, failure, loc);
    });
    for (const PatternCapture& slot : shared) {
      capture(slot.target, once(cx, slot.value));
      emit_assign(cx, slot.value, none(cx, loc));
    }
  }
};

}  // namespace

void resolve_match(Context& cx, const syntax::Match& match) {
  Expr* subject = resolve(cx, *match.subject);
  // The constructors of nodes take no failed operand; None stands in, so that the cases are still checked.
  subject = once(cx, is_error(subject) ? coerce(cx, none(cx, match.loc), cx.types.object) : subject);
  emit_breakable(cx, match.loc, [&](uint32_t done) {
    for (const syntax::Match::Case& each : match.cases) {
      emit_breakable(cx, each.loc, [&](uint32_t next) {
        PatternMatcher matcher{cx, next};
        matcher.match(*each.pattern, subject);
        for (const PatternCapture& captured : matcher.captures) assign(cx, *captured.target, captured.value);
        if (each.guard != nullptr) matcher.require(resolve_condition(cx, *each.guard));
        resolve_block(cx, each.body);
        emit_jump(cx, StmtKind::Break, done, each.loc);
      });
    }
  });
}

}  // namespace pyxc::sema
