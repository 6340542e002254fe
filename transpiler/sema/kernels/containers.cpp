// How containers lie in memory (see pyxc/containers.h), and the intrinsics on which the library builds them.
#include "sema/kernels/containers.h"

#include <algorithm>
#include <utility>

#include "sema/kernels/frames.h"
#include "sema/kernels/type_text.h"

namespace pyxc::sema::kernels {
namespace {
namespace storage {

constexpr int64_t kWord = 8;
constexpr int64_t kTextWords = 4;

TypeRef handle_given_by(Context& cx, const std::string& stub) {
  load_library(cx);
  return cx.module.primitives.at(stub).type->signature->result;
}

// Lays values out one after another, as C does the fields of a struct.
struct Shape {
  int64_t size = 0;
  int64_t alignment = 1;
  std::string references;  // as pyxc_storage has them

  void align(int64_t wanted) {
    alignment = std::max(alignment, wanted);
    size = (size + wanted - 1) / wanted * wanted;
  }

  int64_t append(const Shape& part) {
    align(part.alignment);
    if (!part.references.empty()) {
      references.resize(size / kWord, '.');
      references += part.references;
    }
    return std::exchange(size, size + part.size);
  }
};

Shape shape_of(Context& cx, TypeRef type) {
  if (type->is_numeric()) return {type->bits / 8, type->bits / (type->is(Kind::Complex) ? 16 : 8)};
  if (type->is(Kind::Pointer)) return {kWord, kWord};
  if (type->is_object()) return {kWord, kWord, "p"};
  if (type->is_view()) return {kWord * (2 + 2 * static_cast<int64_t>(type->axes.size())), kWord, "o"};
  if (structure_of(cx, type) == nullptr) {
    return {type == handle_given_by(cx, "container_new") ? kWord : kTextWords * kWord, kWord, "o"};
  }
  Shape whole;
  for (const types::Field& each : type->record->fields) whole.append(shape_of(cx, each.type));
  whole.align(whole.alignment);
  return whole;
}

struct Item {
  Shape shape;
  std::vector<TypeRef> parts;  // in a set or a dict, the first is the tag
  std::vector<int64_t> offsets;
};

Item item_of(Context& cx, TypeRef type) {
  const Container container = container_of(cx, type).value();
  Item item{.parts = container.arguments};
  if (container.family != "list") item.parts.insert(item.parts.begin(), cx.types.long_);
  for (const TypeRef part : item.parts) item.offsets.push_back(item.shape.append(shape_of(cx, part)));
  item.shape.align(item.shape.alignment);
  item.shape.size = std::max<int64_t>(item.shape.size, 1);
  return item;
}

// A load rather than a call, so that the passes see which container keeps the memory alive.
Expr* owner_of(Context& cx, const Call& call) {
  Expr* handle = member_of(cx, call.arguments[0], 0);
  return field(cx, handle, handle->type->record->fields.front(), call.loc);
}

// The arguments are the container, the index of an item and the constant number of a part of it.
Expr* place_of_part(Context& cx, const Call& call) {
  const Loc loc = call.loc;
  const Item item = item_of(cx, call.arguments[0]->type);
  const auto part = static_cast<size_t>(call.arguments[2]->integer);
  const TypeRef type = item.parts.at(part);
  if (structure_of(cx, type, "unknown") != nullptr) {
    reject(loc, "the type of these items cannot be inferred, since nothing adds any");
  }
  if (is_static(cx, type)) return static_value(cx, type, loc);
  if (holds_object(cx, type)) need_objects(cx, loc, "the items are Python objects");
  const TypeRef bytes = cx.types.pointer(cx.types.char_);
  const auto advanced = [&](Expr* pointer, Expr* by) {
    return binary(cx, types::Binary::Add, bytes, pointer, by, loc);
  };
  Expr* owner = cast(cx, owner_of(cx, call), bytes);
  Expr* offset = symbol(cx, cx.types.ssize, "offsetof(pyxc_storage, items)", loc);
  Expr* items = deref(cx, cast(cx, advanced(owner, offset), cx.types.pointer(bytes)), loc);
  Expr* index = convert(cx, call.arguments[1], cx.types.long_);
  if (item.parts.size() == 1) {
    return make(cx, ExprKind::Index, type, loc, {cast(cx, items, cx.types.pointer(type)), index});
  }
  Expr* start = advanced(items, number_operation(cx, "mul", {index, int_value(cx, item.shape.size, loc)}, loc));
  return deref(cx, cast(cx, advanced(start, int_value(cx, item.offsets[part], loc)), cx.types.pointer(type)), loc);
}

Expr* write_part(Context& cx, const Call& call) {
  Expr* place = place_of_part(cx, call);
  Expr* value = stable(cx, convert(cx, call.arguments[3], place->type));
  if (is_place(place)) emit_assign(cx, place, value);
  return none_value(cx, call.loc);
}

Expr* with_handle(Context& cx, TypeRef type, Expr* handle) {
  return make(cx, ExprKind::Aggregate, type, handle->loc, {handle});
}

Expr* make_container_type(Context& cx, const Call& call) {
  Container container{*text_of(cx, call.arguments[0]), call.arguments[1]->integer != 0};
  for (size_t index = 2; index < call.arguments.size(); ++index) {
    const TypeRef type = named_type(cx, call.arguments[index]);
    if (type == nullptr) reject(call.loc, fmt::format("{} is not a type", describe(cx, call.arguments[index]->type)));
    container.arguments.push_back(stored_type(cx, type));
  }
  return type_value(cx, container_type(cx, container), call.loc);
}

// What `function(*arguments)` would give. Nothing is evaluated.
Expr* type_of_call(Context& cx, const Call& call) {
  TypeRef type = nullptr;
  collect(cx, [&] {
    type = call_value(cx, call.arguments[0], {{call.arguments.begin() + 1, call.arguments.end()}, {}, call.loc})->type;
  });
  return type_value(cx, stored_type(cx, type), call.loc);
}

Expr* type_of_items(Context& cx, const Call& call) {
  static const StatementFacts kNothingCarried;
  TypeRef type = never_value(cx, call.loc)->type;
  const auto turn = [&](Expr* item) {
    type = unify(cx, type, stored_type(cx, item->type));
    if (type == nullptr)
      reject(call.loc, fmt::format("no type holds every item of {}", describe(cx, call.arguments[0]->type)));
  };
  Frame& frame = top_frame(cx);
  const State before = frame.state;
  collect(cx,
          [&] { run_loop(cx, frame, call.arguments[0], {.facts = &kNothingCarried, .turn = turn, .loc = call.loc}); });
  frame.state = before;
  if (is_never(cx, type)) reject(call.loc, "the type of the items of an empty tuple is not known");
  return type_value(cx, type, call.loc);
}

// The instance of a function of the library for the given types, as a pointer for the runtime.
Expr* instance_address(Context& cx, const Call& call) {
  std::vector<TypeRef> types;
  for (size_t index = 1; index < call.arguments.size(); ++index) types.push_back(named_type(cx, call.arguments[index]));
  checked::Function* function = instantiate(cx, call.arguments[0]->type, types, nullptr, call.loc).function;
  Expr* callee = make(cx, ExprKind::Function, function->type, call.loc);
  callee->function = function;
  return address_of(cx, callee, call.loc);
}

Expr* str_of_text(Context& cx, const Call& call) {
  const std::string& text = *text_of(cx, call.arguments[0]);
  const bool is_ascii = std::all_of(text.begin(), text.end(), [](unsigned char each) { return each < 0x80; });
  const Exprs arguments{c_string(cx, text, call.loc), int_value(cx, static_cast<int64_t>(text.size()), call.loc)};
  return with_handle(cx, str_type(cx),
                     primitive(cx, is_ascii ? "text_from_ascii" : "text_from_utf8", arguments, call.loc));
}

bool is_reflected(Context& cx, TypeRef type) {
  if (const auto container = container_of(cx, type)) return !container->is_typed;
  const Structure* structure = structure_of(cx, type);
  return structure != nullptr && std::any_of(structure->members.begin(), structure->members.end(),
                                             [&](TypeRef member) { return is_reflected(cx, member); });
}

}  // namespace storage
}  // namespace

TypeRef container_type(Context& cx, const Container& container) {
  Structure structure{.family = container.family, .names = {"handle", "is_typed"}};
  structure.members = {storage::handle_given_by(cx, "container_new"),
                       literal_type(cx, bool_value(cx, container.is_typed, {}))};
  for (const TypeRef argument : container.arguments) {
    structure.names.emplace_back(container.family != "dict"    ? "item_type"
                                 : structure.names.size() == 2 ? "key_type"
                                                               : "value_type");
    structure.members.push_back(type_value(cx, argument, {})->type);
  }
  return structure_type(cx, std::move(structure));
}

std::optional<Container> container_of(Context& cx, TypeRef type) {
  const Structure* structure = structure_of(cx, type);
  if (structure == nullptr || structure->names.size() < 3 || structure->names[1] != "is_typed" ||
      structure->family == "tuple") {
    return std::nullopt;
  }
  Container container{structure->family, structure_of(cx, structure->members[1])->integer != 0};
  for (size_t index = 2; index < structure->members.size(); ++index) {
    container.arguments.push_back(structure_of(cx, structure->members[index])->argument);
  }
  return container;
}

TypeRef str_type(Context& cx) {
  return structure_type(
      cx, {.family = "str", .names = {"text"}, .members = {storage::handle_given_by(cx, "text_from_ascii")}});
}

TypeRef stored_type(Context& cx, TypeRef type) {
  type = type->unqualified;
  if (type->is_view()) return array_type(cx, type->element, type->axes.size(), layout_of(type));
  const Structure* structure = structure_of(cx, type);
  if (structure == nullptr) return type;
  if (structure->family == "text") return str_type(cx);
  if (structure->family == "literal") return structure->argument;
  if (structure->family != "tuple" && structure->family != "optional" && structure->family != "time_array") return type;
  Structure stored = *structure;
  for (TypeRef& member : stored.members) member = stored_type(cx, member);
  return structure_type(cx, std::move(stored));
}

Expr* new_container(Context& cx, TypeRef type, Loc loc) {
  const storage::Shape shape = storage::item_of(cx, type).shape;
  Expr* handle =
      primitive(cx, "container_new", {int_value(cx, shape.size, loc), c_string(cx, shape.references, loc)}, loc);
  return stable(cx, storage::with_handle(cx, type, handle));
}

void with_reflection(Context& cx, const std::vector<TypeRef>& types, Loc loc, const std::function<void()>& fill) {
  if (std::none_of(types.begin(), types.end(), [&](TypeRef type) { return storage::is_reflected(cx, type); })) {
    return fill();
  }
  Expr* outer = once(cx, primitive(cx, "reflection_begin", {}, loc));
  Stmt* guarded = emit(cx, StmtKind::Finally, loc);
  guarded->body = collect(cx, fill);
  guarded->otherwise = collect(cx, [&] { emit_evaluate(cx, primitive(cx, "reflection_end", {outer}, loc)); });
}

void add_container_intrinsics(Intrinsics& intrinsics) {
  intrinsics.functions.insert({
      {"intrinsics.container_type", storage::make_container_type},
      {"intrinsics.new_container",
       [](Context& cx, const Call& call) { return new_container(cx, named_type(cx, call.arguments[0]), call.loc); }},
      {"intrinsics.with_handle",
       [](Context& cx, const Call& call) {
         return storage::with_handle(cx, named_type(cx, call.arguments[0]), call.arguments[1]);
       }},
      {"intrinsics.owner_of", storage::owner_of},
      {"intrinsics.read_part", storage::place_of_part},
      {"intrinsics.write_part", storage::write_part},
      {"intrinsics.type_of_call", storage::type_of_call},
      {"intrinsics.type_of_items", storage::type_of_items},
      {"intrinsics.instance_address", storage::instance_address},
      {"intrinsics.str_of_text", storage::str_of_text},
      {"intrinsics.is_unknown",
       [](Context& cx, const Call& call) {
         return bool_value(cx, family_of(cx, named_type(cx, call.arguments[0])) == "unknown", call.loc);
       }},
      {"intrinsics.object_type",
       [](Context& cx, const Call& call) { return type_value(cx, cx.types.object, call.loc); }},
      {"intrinsics.type_text",
       [](Context& cx, const Call& call) {
         return text_value(cx, type_text(cx, named_type(cx, call.arguments[0])), call.loc);
       }},
      {"intrinsics.str_type", [](Context& cx, const Call& call) { return type_value(cx, str_type(cx), call.loc); }},
  });
}

}  // namespace pyxc::sema::kernels
