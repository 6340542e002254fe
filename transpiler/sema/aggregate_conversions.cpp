// Structs, unions, C tuples and arrays to and from Python objects. Each record type gets one helper each way.
#include <algorithm>

#include "sema/cpp.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

using types::Record;

Expr* element_at(Context& cx, Expr* array, Expr* index) {
  return make(cx, ExprKind::Index, array->type->element, index->loc, {array, index});
}

Expr* array_length(Context& cx, TypeRef array, Loc loc) {
  if (array->length >= 0) return integer(cx, cx.types.ssize, array->length, loc);
  return symbol(cx, cx.types.ssize, fmt::format("((Py_ssize_t)({}))", array->length_text), loc);
}

void for_each_index(Context& cx, Expr* count, const std::function<void(Expr*)>& body) {
  const Loc loc = count->loc;
  emit_range(cx, range_operands(cx, {count}, cx.types.ssize, loc), loc, [&](Expr* index, uint32_t) { body(index); });
}

void fill_from_object(Context& cx, Expr* place, Expr* object) {
  const Loc loc = object->loc;
  if (!place->type->is(Kind::Array)) {
    emit_assign(cx, place, coerce(cx, object, place->type));
    return;
  }
  Expr* length = array_length(cx, place->type, loc);
  Expr* items = once(cx, primitive(cx, "array_items_from_object", {object, length}, loc));
  for_each_index(cx, length, [&](Expr* index) {
    fill_from_object(cx, element_at(cx, place, index), primitive(cx, "tuple_item", {items, index}, loc));
  });
}

void fill_record(Context& cx, Expr* place, Expr* object) {
  const Loc loc = object->loc;
  const Record& record = *place->type->record;
  const auto count = static_cast<int64_t>(record.fields.size());
  Expr* source = object;
  if (record.form == Record::Form::Tuple) {
    source = once(cx, primitive(cx, "ctuple_items_from_object", {object, integer_literal(cx, count, loc)}, loc));
  }
  Expr* chosen = nullptr;
  if (record.form == Record::Form::Union) {
    Exprs arguments{object};
    for (const types::Field& each : record.fields) arguments.push_back(str_constant(cx, each.name, loc));
    chosen = once(cx, primitive(cx, "union_member_index", arguments, loc));
  }
  for (int64_t index = 0; index < count; ++index) {
    const types::Field& each = record.fields[index];
    Expr* position = integer(cx, cx.types.ssize, index, loc);
    const auto fill = [&] {
      Expr* item = record.form == Record::Form::Tuple
                       ? primitive(cx, "tuple_item", {source, position}, loc)
                       : primitive(cx, "struct_member_from_mapping", {source, str_constant(cx, each.name, loc)}, loc);
      fill_from_object(cx, field(cx, place, each, loc), item);
    };
    if (chosen == nullptr) {
      fill();
    } else {
      emit_if(cx, binary(cx, types::Binary::Equal, cx.types.bint, chosen, position, loc), fill);
    }
  }
}

Expr* record_to_object(Context& cx, Expr* value) {
  const Record& record = *value->type->record;
  Exprs items;
  for (const types::Field& each : record.fields) {
    if (record.form != Record::Form::Tuple) items.push_back(str_constant(cx, each.name, value->loc));
    items.push_back(to_object(cx, field(cx, value, each, value->loc)));
  }
  return primitive(cx, record.form == Record::Form::Tuple ? "build_tuple" : "build_dict", items, value->loc);
}

Expr* call_converter(Context& cx, Expr* value, TypeRef result, const std::function<Expr*(Expr*)>& convert) {
  const Loc loc = value->loc;
  if (!require_gil(cx, loc, "conversion of a struct to or from a Python object")) return cx.failed(loc);
  if (cx.is_trial()) return zero(cx, result, loc);
  const TypeRef record = result->is_object() ? value->type : result;
  const std::string name = (result->is_object() ? "object_from_" : "object_to_") + record->name;
  checked::Function*& helper = cx.helpers[name + record->record->cname];
  if (helper == nullptr) {
    types::Signature signature{.result = result, .parameters = {{"value", value->type->unqualified}}};
    signature.failure = result->is_object() ? types::Failure::Value : types::Failure::Check;
    if (result->is_object()) signature.error_value = "NULL";
    helper = make_helper(cx, name, signature, loc,
                         [&](const Exprs& parameters) { emit(cx, StmtKind::Return, loc, convert(parameters[0])); });
  }
  Expr* call = call_function(cx, helper, {value}, loc);
  call->never_none = true;
  return call;
}

}  // namespace

bool has_python_form(TypeRef type) {
  if (type->is_numeric() || type->is_managed() || type->is_c_string()) return true;
  if (type->is(Kind::Array)) return !type->length_text.empty() && has_python_form(type->element);
  if (type->is_cpp_class()) return has_cpp_python_form(type);
  if (!type->is(Kind::Record) || !type->record->is_complete) return false;
  const auto& fields = type->record->fields;
  // Which member of a union is live is unknown, so none may be a pointer that the conversion would follow.
  const bool is_union = type->record->form == Record::Form::Union;
  return std::all_of(fields.begin(), fields.end(), [is_union](const types::Field& each) {
    return has_python_form(each.type) && !(is_union && each.type->is(Kind::Pointer));
  });
}

Expr* elements_to_list(Context& cx, Expr* pointer, Expr* count) {
  const Loc loc = pointer->loc;
  return block(cx, [&] {
    Expr* first = once(cx, decay(cx, pointer));
    Expr* length = once(cx, count);
    Expr* list = once(cx, primitive(cx, "build_list", {}, loc));
    for_each_index(cx, length, [&](Expr* index) {
      emit_evaluate(cx, primitive(cx, "display_append", {list, to_object(cx, element_at(cx, first, index))}, loc));
    });
    return list;
  });
}

Expr* aggregate_to_object(Context& cx, Expr* value) {
  const TypeRef type = value->type;
  if (type->is(Kind::Array)) return elements_to_list(cx, value, array_length(cx, type, value->loc));
  return call_converter(cx, value, type->is_tuple() ? cx.types.tuple_object : cx.types.dict,
                        [&](Expr* parameter) { return record_to_object(cx, parameter); });
}

Expr* aggregate_from_object(Context& cx, Expr* value, TypeRef type) {
  const auto convert = [&](Expr* object) {
    Expr* result = variable(cx, hidden_local(cx, type, "converted", value->loc), value->loc);
    if (type->is(Kind::Array)) {
      fill_from_object(cx, result, object);
    } else {
      fill_record(cx, result, object);
    }
    return result;
  };
  if (type->is(Kind::Array)) return block(cx, [&] { return convert(value); });
  return call_converter(cx, cast(cx, value, cx.types.object), type, convert);
}

}  // namespace pyxc::sema
