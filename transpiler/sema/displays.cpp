// Tuple, list, set, dict and slice displays: as Python objects, or as the C aggregate that is expected.
#include <algorithm>

#include "sema/data_displays.h"
#include "sema/misspellings.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

using checked::Constant;

// The items of a longer display are added one at a time, so that they are never all live at once.
constexpr size_t kMostPackedItems = 32;

std::optional<Constant> constant_of(Constant::Kind kind, const Exprs& items) {
  Constant result{.kind = kind};
  for (const Expr* item : items) {
    if (item->kind != ExprKind::Constant) return std::nullopt;
    result.items.push_back(*item->constant);
  }
  return result;
}

Expr* array_display(Context& cx, const syntax::Exprs& elements, TypeRef expected, Loc loc) {
  const auto count = static_cast<int64_t>(elements.size());
  if (expected->length >= 0 && count != expected->length) {
    return cx.fail(Diag::Conversion, loc, "'{}' takes {} items, not {}", expected->name, expected->length, count);
  }
  Exprs items;
  for (const syntax::Expr* each : elements) items.push_back(resolve_as(cx, *each, expected->element));
  if (any_error(items)) return cx.failed(loc);
  const TypeRef type = cx.types.array(expected->element->unqualified, count);
  if (expected->is(Kind::Array)) return make(cx, ExprKind::Aggregate, type, loc, items);
  // A pointer needs storage to point at, which lasts as long as the function or the module does.
  Variable* storage = nullptr;
  if (cx.state->function->role == checked::Function::Role::Module) {
    storage = cx.module.statics.emplace_back(cx.module.own(Variable{
        .cname = cx.unique_cname("g_", "items"), .type = type, .storage = Variable::Storage::Static, .loc = loc}));
  } else {
    storage = hidden_local(cx, type, "items", loc);
  }
  return block(cx, [&] {
    emit_assign(cx, variable(cx, storage, loc), make(cx, ExprKind::Aggregate, type, loc, items));
    return decay(cx, variable(cx, storage, loc));
  });
}

// Null if `expected` is no C type that a display can make.
Expr* c_display(Context& cx, const syntax::Expr& display, const syntax::Exprs& elements, TypeRef expected) {
  if (expected == nullptr || has_starred(elements) || display.is<syntax::Set>()) return nullptr;
  if (expected->is(Kind::Record) && !expected->is_cpp_class()) {
    if (expected->is_tuple() && elements.size() != expected->members.size()) {
      return cx.fail(Diag::Conversion, display.loc, "'{}' takes {} items, not {}", expected->name,
                     expected->members.size(), elements.size());
    }
    return build_record(cx, expected->unqualified, elements, {}, display.loc);
  }
  const bool points = expected->is(Kind::Pointer) && !expected->element->is(Kind::Void);
  return (expected->is(Kind::Array) || points) && !elements.empty() ? array_display(cx, elements, expected, display.loc)
                                                                    : nullptr;
}

Expr* growing_display(Context& cx, const syntax::Exprs& elements, const Exprs& items, bool is_set, Loc loc) {
  return block(cx, [&] {
    Expr* result = once(cx, primitive(cx, is_set ? "build_set" : "build_list", {}, loc));
    const char* add_one = is_set ? "display_add" : "display_append";
    const char* add_all = is_set ? "display_add_all" : "display_extend";
    if (const auto all = has_starred(elements) ? std::nullopt : constant_of(Constant::Kind::Tuple, items)) {
      emit_evaluate(cx, primitive(cx, add_all, {result, constant(cx, *all, loc)}, loc));
      return result;
    }
    for (size_t index = 0; index < items.size(); ++index) {
      emit_evaluate(cx, primitive(cx, elements[index]->is<syntax::Starred>() ? add_all : add_one,
                                  {result, items[index]}, items[index]->loc));
    }
    return result;
  });
}

}  // namespace

const syntax::Exprs* display_elements(const syntax::Expr& expr) {
  if (const auto* tuple = expr.as<syntax::Tuple>()) return &tuple->elements;
  const auto* list = expr.as<syntax::List>();
  return list != nullptr ? &list->elements : nullptr;
}

bool has_starred(const syntax::Exprs& elements) {
  return std::any_of(elements.begin(), elements.end(),
                     [](const syntax::Expr* each) { return each->is<syntax::Starred>(); });
}

Expr* tuple_of(Context& cx, Exprs items, Loc loc) {
  for (Expr*& item : items) item = to_object(cx, item);
  if (const auto all = constant_of(Constant::Kind::Tuple, items)) return constant(cx, *all, loc);
  return primitive(cx, "build_tuple", std::move(items), loc);
}

Expr* resolve_sequence(Context& cx, const syntax::Expr& display, TypeRef expected) {
  const auto* set = display.as<syntax::Set>();
  const syntax::Exprs& elements = set != nullptr ? set->elements : *display_elements(display);
  if (Expr* aggregate = c_display(cx, display, elements, expected)) return aggregate;
  if (Expr* data = resolve_data_display(cx, display)) return data;
  const Loc loc = display.loc;
  const bool is_tuple = display.is<syntax::Tuple>();
  Exprs items;
  for (const syntax::Expr* each : elements) {
    const auto* starred = each->as<syntax::Starred>();
    items.push_back(resolve(cx, starred != nullptr ? *starred->value : *each));
  }
  const auto is_c_only = [&cx](const Expr* item) {
    if (item->type->is_cpp_class() && cx.directives.on("pybind11")) return false;
    return !is_error(item) && !has_python_form(item->type) && !item->type->is(Kind::Function);
  };
  const auto is_managed = [](const Expr* item) { return item->type->is_managed() || is_error(item); };
  if (is_tuple && !has_starred(elements) && !items.empty() && std::none_of(items.begin(), items.end(), is_managed) &&
      (!cx.has_gil || std::any_of(items.begin(), items.end(), is_c_only))) {
    std::vector<TypeRef> members;
    for (Expr*& item : items) members.push_back((item = decay(cx, item))->type->unqualified);
    return make(cx, ExprKind::Aggregate, cx.types.tuple(members), loc, items);
  }
  for (Expr*& item : items) item = to_object(cx, item);
  if (!has_starred(elements)) {
    if (is_tuple && (items.size() <= kMostPackedItems || constant_of(Constant::Kind::Tuple, items)))
      return tuple_of(cx, items, loc);
    if (items.size() <= kMostPackedItems) return primitive(cx, set != nullptr ? "build_set" : "build_list", items, loc);
  }
  Expr* grown = growing_display(cx, elements, items, set != nullptr, loc);
  return is_tuple ? primitive(cx, "list_to_tuple", {grown}, loc) : grown;
}

Expr* build_record(Context& cx, TypeRef type, const syntax::Exprs& positional,
                   const std::vector<syntax::Keyword>& named, Loc loc) {
  const std::vector<types::Field>& fields = type->record->fields;
  if (positional.size() > fields.size()) {
    return cx.fail(Diag::Arguments, loc, "'{}' has {} fields, but {} values are given", type->name, fields.size(),
                   positional.size());
  }
  if (type->is_tuple()) {
    Exprs items;
    for (size_t index = 0; index < positional.size(); ++index)
      items.push_back(resolve_as(cx, *positional[index], fields[index].type));
    return make(cx, ExprKind::Aggregate, type, loc, items);
  }
  // Field by field, since a header may order them otherwise than their declaration does.
  return block(cx, [&] {
    Expr* result = variable(cx, hidden_local(cx, type, type->name, loc), loc);
    emit_assign(cx, result, zero(cx, type, loc));
    const auto set = [&](const types::Field& each, const syntax::Expr& value) {
      emit_assign(cx, field(cx, result, each, value.loc), resolve_as(cx, value, each.type));
    };
    for (size_t index = 0; index < positional.size(); ++index) set(fields[index], *positional[index]);
    for (const syntax::Keyword& keyword : named) {
      if (const types::Field* each = type->record->field(keyword.name.text)) {
        set(*each, *keyword.value);
      } else {
        cx.error(Diag::Member, keyword.value->loc, "'{}' has no field '{}'", type->name, keyword.name.text)
            .with_hint(spelling_of_field(cx, type, keyword.name.text).hint());
      }
    }
    return result;
  });
}

Expr* resolve_dict(Context& cx, const syntax::Dict& display, TypeRef expected) {
  const Loc loc = display.loc;
  std::vector<syntax::Keyword> named;
  bool unpacks = false;
  for (const syntax::Dict::Item& item : display.items) {
    unpacks = unpacks || item.key == nullptr;
    if (const auto* key = item.key != nullptr ? item.key->as<syntax::StringLiteral>() : nullptr) {
      named.push_back({{key->text, key->loc}, item.value});
    }
  }
  if (expected != nullptr && expected->is(Kind::Record) && !expected->is_cpp_class() &&
      named.size() == display.items.size()) {
    return build_record(cx, expected->unqualified, {}, named, loc);
  }
  if (Expr* data = resolve_data_display(cx, display)) return data;
  if (!unpacks && 2 * display.items.size() <= kMostPackedItems) {
    Exprs items;
    for (const syntax::Dict::Item& item : display.items) {
      items.push_back(resolve_object(cx, *item.key));
      items.push_back(resolve_object(cx, *item.value));
    }
    return primitive(cx, "build_dict", items, loc);
  }
  return block(cx, [&] {
    Expr* result = once(cx, primitive(cx, "build_dict", {}, loc));
    Exprs constants;  // pairs, added by one call for each run of them
    const auto flush = [&] {
      if (!constants.empty()) emit_evaluate(cx, call_method(cx, result, "update", {tuple_of(cx, constants, loc)}, loc));
      constants.clear();
    };
    for (const syntax::Dict::Item& item : display.items) {
      Expr* key = item.key != nullptr ? resolve_object(cx, *item.key) : nullptr;
      Expr* value = resolve_object(cx, *item.value);
      if (key != nullptr && constant_of(Constant::Kind::Tuple, {key, value})) {
        constants.push_back(tuple_of(cx, {key, value}, loc));
        continue;
      }
      flush();
      emit_evaluate(cx, key != nullptr ? primitive(cx, "display_set_item", {result, key, value}, value->loc)
                                       : primitive(cx, "display_update", {result, value}, value->loc));
    }
    flush();
    return result;
  });
}

Expr* resolve_slice(Context& cx, const syntax::Slice& slice) {
  Exprs bounds;
  for (const syntax::Expr* bound : {slice.lower, slice.upper, slice.step}) {
    bounds.push_back(bound != nullptr ? resolve_object(cx, *bound) : none(cx, slice.loc));
  }
  if (const auto all = constant_of(Constant::Kind::Slice, bounds)) return constant(cx, *all, slice.loc);
  return primitive(cx, "build_slice", bounds, slice.loc);
}

}  // namespace pyxc::sema
