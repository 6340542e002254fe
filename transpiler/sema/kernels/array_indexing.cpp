// `array[key]`, read and assigned. Integers, slices, None and `...` give an element or a view here. Arrays in the key
// are reduced to one plain case, which stubs/kernels/indexing.py finishes.
#include <algorithm>
#include <utility>

#include "sema/kernels/arrays.h"
#include "sema/kernels/intrinsics.h"
#include "sema/kernels/values.h"
#include "sema/view_calls.h"
#include "sema/view_operation.h"

namespace pyxc::sema::kernels {
namespace array_indexing {
namespace {

using checked::Subscript;
using types::Axis;

// An array in a key. It stands for one axis, or if it is a mask for as many as it has.
struct Selector {
  Expr* array = nullptr;
  size_t view_axis = 0;
  size_t array_axis = 0;
};

struct Key {
  std::vector<Subscript> subscripts;  // in which the axes of the selectors are kept whole
  Exprs operands;
  std::vector<Selector> selectors;
  bool has_ellipsis = false;
  // A slice, None or `...` lies between two selectors or integers, so the selected axes come first in the result.
  bool is_scattered = false;
};

bool is_mask(const Expr* entry) { return is_array(entry->type) && entry->type->element->is(Kind::Bool); }
bool is_whole(const Subscript& each) {
  return each.kind == Subscript::Kind::Range && !each.has_start && !each.has_stop && !each.has_step;
}

// Gives an integer, an array of integers or booleans, a slice, None or `...`.
Expr* plain_entry(Context& cx, Expr* entry, Loc loc) {
  entry = present_value(cx, entry);
  const std::string family = family_of(cx, entry->type);
  if (family == "slice" || family == "none" || family == "ellipsis") return entry;
  if (family == "list" || family == "tuple" || family == "range") {
    entry = stable(cx, call_library(cx, "numpy.array", {.arguments = {entry}, .loc = loc}));
  }
  if (is_array(entry->type) && entry->type->axes.empty()) {
    entry = stable(cx, cast(cx, array_element(cx, entry, {}, loc), entry->type->element->unqualified));
  }
  if (entry->type->is(Kind::Bool)) reject_unsupported(loc, "a single boolean as the index of an array");
  if (!(is_array(entry->type) ? entry->type->element : entry->type)->is_integral()) {
    reject(loc, fmt::format("an array cannot be indexed with {}", describe(cx, entry->type)));
  }
  return entry;
}

void add_slice(Context& cx, Expr* slice, Key& key) {
  const Exprs bounds = members_of(cx, slice);
  const auto add = [&](Expr* bound) {
    if (!is_none_value(cx, bound)) key.operands.push_back(view_operand(cx, bound));
    return !is_none_value(cx, bound);
  };
  Subscript range;
  range.has_start = add(bounds[0]);
  range.has_stop = add(bounds[1]);
  range.has_step = (bounds[2]->kind != ExprKind::Integer || bounds[2]->integer != 1) && add(bounds[2]);
  key.subscripts.push_back(range);
}

size_t axes_taken(Context& cx, const Expr* entry) {
  if (is_none_value(cx, entry) || structure_of(cx, entry->type, "ellipsis") != nullptr) return 0;
  return is_mask(entry) ? entry->type->axes.size() : 1;
}

Key read_key(Context& cx, TypeRef array, Expr* index, Loc loc) {
  Exprs entries = structure_of(cx, index->type, "tuple") != nullptr ? members_of(cx, index) : Exprs{index};
  size_t named = 0;
  for (Expr*& entry : entries) named += axes_taken(cx, entry = plain_entry(cx, entry, loc));
  const size_t rank = array->axes.size();
  if (named > rank) {
    reject(loc, fmt::format("too many indices for array: array is {}-dimensional, but {} were indexed", rank, named));
  }
  Key key;
  size_t array_axis = 0, view_axis = 0, runs = 0;
  const auto keep = [&](size_t count) {
    key.subscripts.resize(key.subscripts.size() + count);
    array_axis += count;
    view_axis += count;
  };
  bool was_selecting = false;
  for (Expr* entry : entries) {
    const bool selects = is_array(entry->type) || entry->type->is_integral();
    runs += selects && !was_selecting ? 1 : 0;
    was_selecting = selects;
    if (is_array(entry->type)) {
      key.selectors.push_back({entry, view_axis, array_axis});
      keep(axes_taken(cx, entry));
    } else if (selects) {
      key.subscripts.push_back({.kind = Subscript::Kind::Index});
      key.operands.push_back(entry);
      ++array_axis;
    } else if (is_none_value(cx, entry)) {
      key.subscripts.push_back({.kind = Subscript::Kind::NewAxis});
      ++view_axis;
    } else if (structure_of(cx, entry->type, "slice") != nullptr) {
      add_slice(cx, entry, key);
      ++array_axis;
      ++view_axis;
    } else {
      if (std::exchange(key.has_ellipsis, true)) reject(loc, "an index can only have a single ellipsis ('...')");
      keep(rank - named);
    }
  }
  keep(rank - array_axis);
  key.is_scattered = runs > 1;
  return key;
}

// From the slowest axis to the fastest, a contiguous part has integers, then one range, then whole axes.
template <typename Iterator>
bool stays_contiguous(Iterator slowest, Iterator end) {
  slowest = std::find_if(slowest, end, [](const Subscript& each) { return each.kind != Subscript::Kind::Index; });
  return slowest == end ||
         (slowest->kind == Subscript::Kind::Range && !slowest->has_step && std::all_of(slowest + 1, end, is_whole));
}

TypeRef type_of_part(Context& cx, TypeRef array, const std::vector<Subscript>& subscripts, Loc loc) {
  const Layout layout = layout_of(array);
  // A new axis has one element, so its stride does not matter.
  std::vector<Subscript> old = subscripts;
  std::erase_if(old, [](const Subscript& each) { return each.kind == Subscript::Kind::NewAxis; });
  const bool is_contiguous = (layout == Layout::C && stays_contiguous(old.begin(), old.end())) ||
                             (layout == Layout::Fortran && stays_contiguous(old.rbegin(), old.rend()));
  std::vector<Axis> axes;
  auto source = array->axes.begin();
  for (const Subscript& each : subscripts) {
    const bool is_unit = each.kind != Subscript::Kind::NewAxis && *source++ == Axis::Contiguous && !each.has_step;
    if (each.kind != Subscript::Kind::Index) axes.push_back(is_unit ? Axis::Contiguous : Axis::Strided);
  }
  return is_contiguous ? array_type(cx, array->element, axes.size(), layout)
                       : array_type_with(cx, array->element, axes, loc);
}

bool is_element(const Key& key) {
  // `a[...]` is an array even with no axes.
  return !(key.subscripts.empty() && key.has_ellipsis) &&
         std::all_of(key.subscripts.begin(), key.subscripts.end(),
                     [](const Subscript& each) { return each.kind == Subscript::Kind::Index; });
}

// If `array` has just been taken as `whole[i, j]`, that slice. Its elements are then reached in the whole, where the
// loop passes can see them.
const Expr* leading_part(Context& cx, const Expr* array) {
  constexpr size_t kMostSearched = 16;
  if (array->kind != ExprKind::Temporary) return nullptr;
  const auto end = cx.body->rbegin() + static_cast<ptrdiff_t>(std::min(cx.body->size(), kMostSearched));
  const auto binding = std::find_if(cx.body->rbegin(), end, [&](const Stmt* each) {
    return each->kind == StmtKind::Bind && each->number == array->number;
  });
  return binding != end && is_leading_part((*binding)->value) ? (*binding)->value : nullptr;
}

// The element or the view that the key names, apart from its selectors.
Expr* basic_part(Context& cx, Expr* array, const Key& key, Loc loc) {
  if (!is_element(key) && std::all_of(key.subscripts.begin(), key.subscripts.end(), is_whole)) return array;
  Expr* part = array_element(cx, array, key.operands, loc);
  if (!is_element(key)) {
    part->kind = ExprKind::View;
    part->type = type_of_part(cx, array->type, key.subscripts, loc);
    part->view = cx.module.own(
        checked::ViewOperation{.kind = checked::ViewOperation::Kind::Slice, .subscripts = key.subscripts});
  }
  const auto is_negative = [](const Expr* each) { return each->kind == ExprKind::Integer && each->integer < 0; };
  part->wraps = !in_library(cx) || std::any_of(key.operands.begin(), key.operands.end(), is_negative);
  part->checks = !in_library(cx) && settings(cx).checks_bounds;
  if (const Expr* leading = in_library(cx) ? nullptr : leading_part(cx, array); leading != nullptr && is_element(key)) {
    part->operands.erase(part->operands.begin());
    part->operands.insert(part->operands.begin(), leading->operands.begin(), leading->operands.end());
  }
  return part;
}

// The arguments of the library's `gather` and `scatter`: a view in which the selected axes are neighbours, the first
// of those, the selectors, and for messages the axis of the array that each is for.
Exprs selection(Context& cx, Expr* array, const Key& key, Loc loc) {
  Expr* view = stable(cx, basic_part(cx, array, key, loc));
  Exprs selectors, array_axes;
  std::vector<size_t> order;
  for (const Selector& each : key.selectors) {
    selectors.push_back(each.array);
    array_axes.push_back(int_value(cx, static_cast<int64_t>(each.array_axis), loc));
    for (size_t axis = 0; axis < axes_taken(cx, each.array); ++axis) order.push_back(each.view_axis + axis);
  }
  size_t first = order.front();
  if (key.is_scattered) {
    for (size_t axis = 0; axis < view->type->axes.size(); ++axis) {
      if (std::find(order.begin(), order.end(), axis) == order.end()) order.push_back(axis);
    }
    view = stable(cx, permuted_array(cx, view, order, loc));
    first = 0;
  }
  return {view, int_value(cx, static_cast<int64_t>(first), loc), tuple_value(cx, selectors, loc),
          tuple_value(cx, array_axes, loc)};
}

Expr* get_item(Context& cx, const Call& call) {
  if (call.arguments.size() != 2 || !is_array(call.arguments[0]->type)) return nullptr;
  Expr* array = call.arguments[0];
  const Key key = read_key(cx, array->type, call.arguments[1], call.loc);
  if (!key.selectors.empty()) {
    return call_library(cx, "arrays.gather", {.arguments = selection(cx, array, key, call.loc), .loc = call.loc});
  }
  Expr* part = basic_part(cx, array, key, call.loc);
  return is_element(key) ? cast(cx, part, part->type->unqualified) : part;
}

Expr* set_item(Context& cx, const Call& call) {
  if (call.arguments.size() != 3 || !is_array(call.arguments[0]->type)) return nullptr;
  Expr* array = call.arguments[0];
  Expr* value = call.arguments[2];
  const Loc loc = call.loc;
  if (array->type->element->is_const) reject(loc, "assignment destination is read-only");
  const Key key = read_key(cx, array->type, call.arguments[1], loc);
  if (!key.selectors.empty()) {
    Exprs arguments = selection(cx, array, key, loc);
    arguments.push_back(value);
    return call_library(cx, "arrays.scatter", {.arguments = arguments, .loc = loc});
  }
  Expr* part = basic_part(cx, array, key, loc);
  if (!is_element(key)) return call_library(cx, "arrays.assign", {.arguments = {stable(cx, part), value}, .loc = loc});
  emit_assign(cx, part, convert(cx, value, part->type));
  return none_value(cx, loc);
}

}  // namespace
}  // namespace array_indexing

bool is_basic_index(Context& cx, TypeRef index) {
  const Structure* structure = structure_of(cx, index);
  if (structure == nullptr) return index->is(Kind::Integer);
  if (structure->family != "tuple") {
    return structure->family == "slice" || structure->family == "ellipsis" || structure->family == "none";
  }
  return std::all_of(structure->members.begin(), structure->members.end(),
                     [&](TypeRef each) { return !structure_of(cx, each, "tuple") && is_basic_index(cx, each); });
}

void add_array_indexing_intrinsics(Intrinsics& intrinsics) {
  intrinsics.functions.emplace("operator.getitem", array_indexing::get_item);
  intrinsics.functions.emplace("operator.setitem", array_indexing::set_item);
}

}  // namespace pyxc::sema::kernels
