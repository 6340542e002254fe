// Special methods that are compiled as C functions with the signatures of their slots. Python code reaches them only
// through those slots, so they need no function object, and a length or a hash never becomes an object.
#include <algorithm>

#include "sema/definitions.h"
#include "sema/extension_class.h"
#include "sema/parts.h"
#include "syntax/walk.h"

namespace pyxc::sema {
namespace {

enum class SlotResult : uint8_t { Object, Length, Hash, Truth };

struct DirectSlot {
  std::string_view method;
  const char* member;  // of PyHeapTypeObject
  SlotResult result = SlotResult::Object;
};

constexpr DirectSlot kDirectSlots[] = {
    {"__repr__", "ht_type.tp_repr"},
    {"__str__", "ht_type.tp_str"},
    {"__hash__", "ht_type.tp_hash", SlotResult::Hash},
    {"__iter__", "ht_type.tp_iter"},
    {"__next__", "ht_type.tp_iternext"},
    {"__neg__", "as_number.nb_negative"},
    {"__bool__", "as_number.nb_bool", SlotResult::Truth},
    {"__len__", "as_mapping.mp_length", SlotResult::Length},
    {"__contains__", "as_sequence.sq_contains", SlotResult::Truth},
    {"__getitem__", "as_mapping.mp_subscript"},
};

const syntax::FunctionDef& model_function(Context& cx, const std::string& header, Loc loc) {
  return synthesise(cx, "cdef " + header + ": pass\n", loc)[0]->get<syntax::FunctionDef>();
}

// A C function cannot return nothing, or None, where it promises a number.
bool returns_only_values(const syntax::Block& body) {
  bool all = true;
  const syntax::StmtVisitor on_stmt = [&](const syntax::Stmt& stmt) {
    if (const auto* leaving = stmt.as<syntax::Return>()) {
      const auto* constant = leaving->value != nullptr ? leaving->value->as<syntax::Constant>() : nullptr;
      all =
          all && leaving->value != nullptr && (constant == nullptr || constant->value != syntax::Constant::Value::None);
    }
    if (!stmt.is<syntax::FunctionDef>())
      syntax::for_each_child(
          stmt, [](const syntax::Expr&) {}, on_stmt);
  };
  for (const syntax::Stmt* stmt : body) on_stmt(*stmt);
  return all;
}

// The slot's function. Its parameters after `self` have the type `given`.
checked::Function* make_slot(Context& cx, Callable& method, TypeRef given, SlotResult kind) {
  const Loc loc = method.loc;
  types::Signature signature = *method.type->signature;
  std::vector<DeclaredParameter> declared(1);
  for (size_t index = 1; index < signature.parameters.size(); ++index) {
    declared.push_back(declared_parameter(cx, method.source->signature.parameters[index], method.decorators, nullptr));
    signature.parameters[index].type = given;
  }
  if (kind != SlotResult::Object) signature.failure = types::Failure::Value;
  return make_helper(cx, method.name, signature, loc, [&](const Exprs& parameters) {
    emit_evaluate(cx, primitive(cx, "stack_check", {}, loc));
    Exprs arguments = parameters;
    for (size_t index = 1; index < arguments.size(); ++index) {
      const DeclaredParameter& wanted = declared[index];
      if (wanted.type == cx.types.ssize && given == wanted.type) continue;
      arguments[index] =
          convert_argument(cx, once(cx, to_object(cx, arguments[index])), wanted.type, wanted.name, wanted.allows_none);
    }
    Expr* result = call_callable(cx, method, arguments, loc, true);
    if (kind == SlotResult::Length) result = primitive(cx, "slot_checked_length", {result}, loc);
    if (kind == SlotResult::Hash) result = primitive(cx, "slot_checked_hash", {result}, loc);
    if (kind == SlotResult::Truth) result = logical_not(cx, logical_not(cx, result));
    emit(cx, StmtKind::Return, loc, result);
  });
}

}  // namespace

Callable* declare_in_c(Context& cx, ExtensionClass& cls, const syntax::FunctionDef& source, const std::string& result) {
  auto* copy = cx.tree.make<syntax::FunctionDef>(source.loc);
  *copy = source;
  copy->form = syntax::FunctionDef::Form::Cdef;
  copy->returns = nullptr;
  if (!result.empty()) {
    const syntax::Signature& model =
        model_function(cx, result + (result == "void" ? " f() except *" : " f() except? -1"), source.loc).signature;
    copy->signature.result = model.result;
    copy->signature.exception = model.exception;
  }
  Callable* callable = declare_callable(cx, *copy, {.self_type = cls.type, .extension = cls.checked}, nullptr);
  callable->source = &source;
  return callable;
}

bool define_c_slot(Context& cx, ExtensionClass& cls, const syntax::FunctionDef& source, const std::string& name) {
  const auto* slot = std::find_if(std::begin(kDirectSlots), std::end(kDirectSlots),
                                  [&](const DirectSlot& each) { return each.method == name; });
  const std::vector<syntax::Parameter>& parameters = source.signature.parameters;
  const auto has_default = [](const syntax::Parameter& each) { return each.default_value != nullptr; };
  if (slot == std::end(kDirectSlots) || !fits_c_function(cx, source) ||
      std::any_of(parameters.begin(), parameters.end(), has_default) ||
      (slot->result != SlotResult::Object && !returns_only_values(source.body))) {
    return false;
  }
  constexpr const char* kResultTypes[] = {"", "Py_ssize_t", "Py_hash_t", "bint"};
  Callable& method = *declare_in_c(cx, cls, source, kResultTypes[static_cast<size_t>(slot->result)]);
  std::map<std::string, checked::Function*>& slots = cls.checked->c_slots;
  if (name == "__getitem__") slots["as_sequence.sq_item"] = make_slot(cx, method, cx.types.ssize, slot->result);
  if (cls.checked->indexed_by_position.contains(name)) return true;
  slots[slot->member] = make_slot(cx, method, cx.types.object, slot->result);
  if (name == "__len__") slots["as_sequence.sq_length"] = slots[slot->member];
  return true;
}

// These take a pointer, which no function object can.
checked::Function* define_buffer_slot(Context& cx, ExtensionClass& cls, const syntax::FunctionDef& source) {
  const syntax::FunctionDef& model = model_function(cx, "f(self, Py_buffer* buffer, int flags)", source.loc);
  auto* typed = cx.tree.make<syntax::FunctionDef>(source.loc);
  *typed = source;
  std::vector<syntax::Parameter>& parameters = typed->signature.parameters;
  parameters.resize(std::min(parameters.size(), model.signature.parameters.size()));
  for (size_t index = 1; index < parameters.size(); ++index) {
    if (parameters[index].type != nullptr) continue;
    parameters[index].type = model.signature.parameters[index].type;
    parameters[index].annotation = nullptr;
  }
  Callable& method = *declare_in_c(cx, cls, *typed, {});
  // The source may give the parameters other types than the slot has.
  types::Signature slot = *declare_in_c(cx, cls, model, {})->type->signature;
  slot.parameters.resize(parameters.size());
  return make_helper(cx, source.name.text, slot, source.loc, [&](const Exprs& arguments) {
    emit(cx, StmtKind::Return, source.loc, call_callable(cx, method, arguments, source.loc, true));
  });
}

}  // namespace pyxc::sema
