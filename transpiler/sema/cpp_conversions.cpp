// Conversions to and from C++ classes: between classes, and between the standard containers and Python objects.
// A standard class is known by its C++ name, whichever file declares it.
#include <algorithm>

#include "sema/cpp_model.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

enum class Standard : uint8_t { None, String, StringView, Vector, List, Set, Map, Pair, Complex };

Standard standard_kind(TypeRef type) {
  static const std::map<std::string, Standard> kKinds = {
      {"std::string", Standard::String}, {"std::string_view", Standard::StringView},
      {"std::vector", Standard::Vector}, {"std::list", Standard::List},
      {"std::set", Standard::Set},       {"std::unordered_set", Standard::Set},
      {"std::map", Standard::Map},       {"std::unordered_map", Standard::Map},
      {"std::pair", Standard::Pair},     {"std::complex", Standard::Complex}};
  if (!type->is_cpp_class()) return Standard::None;
  const types::Record& record = *type->record;
  const auto found = kKinds.find(record.template_name.empty() ? record.cname : record.template_name);
  return found != kKinds.end() ? found->second : Standard::None;
}

bool is_cpp_text(TypeRef type) {
  return standard_kind(type) == Standard::String || standard_kind(type) == Standard::StringView;
}

size_t item_type_count(Standard kind) { return kind == Standard::Map || kind == Standard::Pair ? 2 : 1; }

// The value of `object` followed by `suffix`, such as ".size()".
Expr* part_of(Context& cx, Expr* object, const std::string& suffix, TypeRef type) {
  CppCode code{cx, object->loc};
  return code.finish(code.object(object) + suffix, type->is_cpp_class() ? cx.types.reference(type) : type->unqualified,
                     false);
}

Expr* text_to_object(Context& cx, Expr* text, TypeRef wanted) {
  const Loc loc = text->loc;
  std::string_view name = cx.directives.text("c_string_type");
  if (wanted->is_builtin("bytes") || wanted->is_builtin("bytearray") || wanted->is_builtin("str"))
    name = wanted->cls->name;
  const std::string_view encoding = cx.directives.text("c_string_encoding");
  if (name != "bytes" && name != "bytearray" && encoding.empty()) {
    cx.error(Diag::Conversion, loc, "cannot convert '{}' to 'str' without an encoding", text->type->name)
        .with_hint("call .decode(), or set the directive c_string_encoding");
    return cx.failed(loc);
  }
  return block(cx, [&] {
    Expr* held = deref(cx, once(cx, address_of(cx, text, loc)), loc);
    Exprs arguments{part_of(cx, held, ".data()", cx.types.c_string), part_of(cx, held, ".size()", cx.types.ssize)};
    if (name == "bytes" || name == "bytearray")
      return primitive(cx, fmt::format("sized_chars_to_{}", name), arguments, loc);
    arguments.push_back(c_string(cx, std::string(encoding == "default" ? "utf8" : encoding), loc));
    return primitive(cx, "sized_chars_to_str", arguments, loc);
  });
}

Expr* text_from_object(Context& cx, Expr* value, TypeRef type) {
  const Loc loc = value->loc;
  const auto made_from = [&](Expr* characters, Expr* count) {
    CppCode code{cx, loc};
    const std::string first = code.value(characters);
    const std::string text = code.constructed(type, first + ", " + code.value(count));
    return code.finish(text, cx.types.pointer(type), standard_kind(type) == Standard::String);
  };
  if (value->kind == ExprKind::Constant && (value->type == cx.types.bytes || value->type == cx.types.str)) {
    const std::string& text = value->constant->text;
    return expiring_object(cx, made_from(c_string(cx, text, loc), integer(cx, cx.types.size, std::ssize(text), loc)));
  }
  return expiring_object(cx, block(cx, [&] {
                           Expr* object = once(cx, value);
                           Expr* characters = once(cx, coerce(cx, object, cx.types.c_string));
                           CppCode code{cx, loc};
                           Expr* count = code.finish(fmt::format("pyxc::character_count({})", code.value(object)),
                                                     cx.types.size, false);
                           Expr* made = once(cx, made_from(characters, count));
                           emit_evaluate(cx, object);
                           return made;
                         }));
}

Expr* container_to_object(Context& cx, Expr* container) {
  const Loc loc = container->loc;
  const Standard kind = standard_kind(container->type);
  const std::vector<TypeRef>& items = container->type->record->arguments;
  if (kind == Standard::Pair) {
    return primitive(cx, "build_tuple",
                     {to_object(cx, part_of(cx, container, ".first", items[0])),
                      to_object(cx, part_of(cx, container, ".second", items[1]))},
                     loc);
  }
  Expr* result = once(cx, primitive(cx,
                                    kind == Standard::Set   ? "build_set"
                                    : kind == Standard::Map ? "build_dict"
                                                            : "build_list",
                                    {}, loc));
  CppCode start{cx, loc};
  const TypeRef iterator = undeclared_cpp_class(cx, container->type->record->cname + "::const_iterator");
  Expr* position = once(cx, start.finish(start.object(container) + ".begin()", iterator, false));
  Stmt* loop = emit(cx, StmtKind::Loop, loc);
  loop->number = cx.next_number++;
  loop->body = collect(cx, [&] {
    CppCode test{cx, loc};
    const std::string at = test.object(position);
    emit_if(cx, test.finish(at + " == " + test.object(container) + ".end()", cx.types.bint, false),
            [&] { emit_jump(cx, StmtKind::Break, loop->number, loc); });
    const auto part = [&](const char* suffix, size_t index) {
      return to_object(cx, part_of(cx, position, suffix, items[index]));
    };
    if (kind == Standard::Map) {
      emit_evaluate(cx, primitive(cx, "display_set_item", {result, part("->first", 0), part("->second", 1)}, loc));
    } else {
      emit_evaluate(cx, primitive(cx, kind == Standard::Set ? "display_add" : "display_append",
                                  {result, part(".operator*()", 0)}, loc));
    }
    emit_evaluate(cx, part_of(cx, position, ".operator++()", cx.types.void_));
  });
  return result;
}

Exprs two_items(Context& cx, Expr* object) {
  Stmt* unpacking = emit(cx, StmtKind::Unpack, object->loc, object);
  unpacking->number = cx.next_number;
  unpacking->count = 2;
  cx.next_number += 2;
  return {temporary(cx, cx.types.object, unpacking->number, object->loc),
          temporary(cx, cx.types.object, unpacking->number + 1, object->loc)};
}

// `pattern` has a `{}` for the container and then one for each value.
void emit_insertion(Context& cx, Expr* container, const char* pattern, const Exprs& values) {
  CppCode code{cx, container->loc};
  std::string texts[2];
  const std::string target = code.object(container);
  for (size_t index = 0; index < values.size(); ++index) {
    texts[index] = code.argument(values[index], container->type->record->arguments[index]->unqualified);
  }
  emit_evaluate(cx, code.finish(fmt::format(fmt::runtime(pattern), target, texts[0], texts[1]), cx.types.void_, true));
}

void fill_container(Context& cx, Expr* container, Expr* object) {
  const Standard kind = standard_kind(container->type);
  if (kind == Standard::Pair) return emit_insertion(cx, container, "{} = {{{}, {}}}", two_items(cx, object));
  if (kind == Standard::Map) object = call_method(cx, object, "items", {}, object->loc);
  emit_object_items(cx, object, false, [&](Expr* item, uint32_t) {
    if (kind == Standard::Map) return emit_insertion(cx, container, "{}.emplace({}, {})", two_items(cx, item));
    emit_insertion(cx, container, kind == Standard::Set ? "{}.insert({})" : "{}.push_back({})", {item});
  });
}

// One helper serves all uses that convert strings alike.
Expr* call_container_helper(Context& cx, TypeRef type, types::Signature signature, const Exprs& arguments,
                            const std::function<void(const Exprs&)>& fill) {
  const Loc loc = arguments[0]->loc;
  if (!require_gil(cx, loc, "conversion of a C++ container to or from a Python object")) return cx.failed(loc);
  if (cx.is_trial() || cx.state == nullptr) return zero(cx, signature.result, loc);
  const std::string name = (signature.result->is_object() ? "object_from_" : "object_to_") + type->record->name;
  const Directives directives = cx.directives;
  checked::Function*& helper =
      cx.helpers[fmt::format("{} {} {} {}", name, type->record->cname, directives.text("c_string_type"),
                             directives.text("c_string_encoding"))];
  if (helper == nullptr) {
    helper = make_helper(cx, name, std::move(signature), loc, [&](const Exprs& parameters) {
      cx.directives = directives;
      fill(parameters);
    });
  }
  return call_function(cx, helper, arguments, loc);
}

Expr* container_from_object(Context& cx, Expr* value, TypeRef type) {
  const Loc loc = value->loc;
  const TypeRef pointer = cx.types.pointer(type);
  const types::Signature signature{.result = cx.types.void_,
                                   .parameters = {{"value", cx.types.object}, {"container", pointer}},
                                   .failure = types::Failure::Check};
  return expiring_object(
      cx, block(cx, [&] {
        Expr* object = once(cx, cast(cx, value, cx.types.object));
        CppCode code{cx, loc};
        Expr* made = once(cx, code.finish(code.constructed(type, ""), pointer, true));
        emit_evaluate(cx, call_container_helper(cx, type, signature, {object, made}, [&](const Exprs& parameters) {
                        fill_container(cx, deref(cx, parameters[1], loc), parameters[0]);
                      }));
        return made;
      }));
}

Expr* built_from(Context& cx, TypeRef type, const Exprs& parts, Loc loc) {
  CppCode code{cx, loc};
  const std::vector<TypeRef>& items = type->record->arguments;
  const std::string first = code.argument(parts[0], items[0]->unqualified);
  const std::string second = code.argument(parts[1], items[std::min<size_t>(1, items.size() - 1)]->unqualified);
  return code.finish(code.constructed(type, first + ", " + second), cx.types.pointer(type), true);
}

Expr* complex_from_number(Context& cx, Expr* value, TypeRef type) {
  const Loc loc = value->loc;
  return expiring_object(cx, block(cx, [&] {
                           Expr* number = once(cx, coerce(cx, value, cx.types.double_complex));
                           if (is_error(number)) return number;
                           const auto part = [&](const char* name) {
                             return cast(cx, load_attribute(cx, number, name, loc), type->record->arguments[0]);
                           };
                           return built_from(cx, type, {part("real"), part("imag")}, loc);
                         }));
}

Expr* complex_to_number(Context& cx, Expr* value) {
  const Loc loc = value->loc;
  return block(cx, [&] {
    Expr* held = deref(cx, once(cx, address_of(cx, value, loc)), loc);
    Expr* number = variable(cx, hidden_local(cx, cx.types.double_complex, "number", loc), loc);
    emit_assign(cx, load_attribute(cx, number, "real", loc), part_of(cx, held, ".real()", cx.types.double_));
    emit_assign(cx, load_attribute(cx, number, "imag", loc), part_of(cx, held, ".imag()", cx.types.double_));
    return number;
  });
}

}  // namespace

bool has_cpp_python_form(TypeRef type) {
  const Standard kind = standard_kind(type);
  if (kind == Standard::None || is_cpp_text(type)) return kind != Standard::None;
  const std::vector<TypeRef>& items = type->record->arguments;
  const auto count = static_cast<ptrdiff_t>(item_type_count(kind));
  return std::ssize(items) >= count && std::all_of(items.begin(), items.begin() + count, has_python_form);
}

Expr* cpp_to_object(Context& cx, Expr* value, TypeRef wanted) {
  const TypeRef type = value->type->unqualified;
  const Loc loc = value->loc;
  if (!has_cpp_python_form(type)) return nullptr;
  if (is_cpp_text(type)) return text_to_object(cx, value, wanted);
  const Standard kind = standard_kind(type);
  if (kind == Standard::Complex) return to_object(cx, complex_to_number(cx, value));
  const TypeRef pointer = cx.types.pointer(type);
  const TypeRef result = kind == Standard::Set    ? cx.types.set
                         : kind == Standard::Map  ? cx.types.dict
                         : kind == Standard::Pair ? cx.types.tuple_object
                                                  : cx.types.list;
  const types::Signature signature{.result = result,
                                   .parameters = {{"container", pointer}},
                                   .failure = types::Failure::Value,
                                   .error_value = "NULL"};
  Expr* object = call_container_helper(cx, type, signature, {cast(cx, address_of(cx, value, loc), pointer)},
                                       [&](const Exprs& parameters) {
                                         Expr* converted = container_to_object(cx, deref(cx, parameters[0], loc));
                                         emit(cx, StmtKind::Return, loc, converted);
                                       });
  object->never_none = true;
  return object;
}

Expr* convert_cpp(Context& cx, Expr* value, TypeRef type) {
  const TypeRef from = value->type;
  const Loc loc = value->loc;
  if (from->is_cpp_class() && !type->is_cpp_class()) {
    if (type->is(Kind::Bool)) return cpp_condition(cx, value);
    if (type->is(Kind::Complex) && standard_kind(from) == Standard::Complex)
      return coerce(cx, complex_to_number(cx, value), type);
    Expr* object = type->is_object() ? cpp_to_object(cx, value, type) : nullptr;
    return object != nullptr ? coerce(cx, object, type) : nullptr;
  }
  if (!type->is_cpp_class()) return nullptr;
  const int depth = types::derivation_depth(from, type);
  if (depth == 0) return value;
  if (depth > 0) {
    Expr* base = deref(
        cx, cast(cx, address_of(cx, value, loc), cx.types.pointer(cx.types.qualified(type, from->is_const))), loc);
    base->is_expiring = value->is_expiring;
    return base;
  }
  const Standard kind = standard_kind(type);
  if (kind == Standard::Complex && (from->is_object() || from->is_numeric()))
    return complex_from_number(cx, value, type);
  if (from->is_object() && has_cpp_python_form(type)) {
    return is_cpp_text(type) ? text_from_object(cx, value, type) : container_from_object(cx, value, type);
  }
  if (kind == Standard::Pair && from->is_tuple() && from->members.size() == 2) {
    return expiring_object(
        cx, block(cx, [&] {
          Expr* source = once(cx, value);
          return built_from(
              cx, type,
              {field(cx, source, from->record->fields[0], loc), field(cx, source, from->record->fields[1], loc)}, loc);
        }));
  }
  const CppChoice choice = converting_constructor(cx, value, type);
  if (choice.callable != nullptr) return construct_with(cx, type, choice, {value}, loc);
  const bool through_object =
      !from->is_object() && !from->is_numeric() && has_python_form(from) && has_cpp_python_form(type);
  return through_object && !from->is_cpp_class() ? convert_cpp(cx, to_object(cx, value), type) : nullptr;
}

}  // namespace pyxc::sema
