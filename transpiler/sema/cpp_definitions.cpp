// C++ classes that the module defines. The body of each method becomes a C function that takes `this`, and the class
// gets a member that calls it.
#include "sema/cpp_model.h"
#include "sema/definitions.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

// `source` as a function of its own, with `this` before its parameters.
const syntax::FunctionDef& as_free_function(Context& cx, const CppClass& cls, const Callable& method,
                                            bool has_no_result) {
  const Loc loc = method.loc;
  auto* function = cx.tree.make<syntax::FunctionDef>(loc);
  *function = *method.source;
  function->decorators.clear();
  function->c_name.reset();
  function->modifiers = {};
  const auto named = [&](const std::string& name, bool is_basic) {
    auto* type = cx.tree.make<syntax::NamedType>(loc);
    type->path = {name};
    type->is_basic = is_basic;
    return type;
  };
  if (has_no_result) {
    function->signature.result = named("void", true);
    function->signature.exception = {syntax::ExceptionSpec::Kind::Noexcept};
  }
  if (!method.is_static) {
    auto* pointer = cx.tree.make<syntax::PointerType>(loc);
    pointer->pointee = named(cls.source->name.text, false);
    auto& parameters = function->signature.parameters;
    parameters.insert(parameters.begin(), {.loc = loc, .name = {"this", loc}, .type = pointer});
  }
  return *function;
}

void define_cpp_method(Context& cx, CppClass& cls, const std::string& key, Callable& method) {
  const bool is_destructor = key == "__dealloc__";
  const bool is_special = key.empty() || is_destructor;
  Callable* body = declare_callable(cx, as_free_function(cx, cls, method, is_special), {}, nullptr);
  types::Signature signature = *body->type->signature;
  if (!method.source->has_body || signature.optional_count > 0 || !body->instances.empty()) {
    method.type = cx.types.function({.result = cx.types.void_, .variadic = true, .nogil = true});
    cx.unsupported(method.loc, "a C++ method without a body, or with optional or fused parameters,");
    return;
  }
  body->qualified_name = method.qualified_name;
  // A function that no generated code names is dropped, unless the C text at the top of the module does.
  cx.module.includes.push_back({.verbatim = fmt::format("/* {} calls {} */", cls.type->cname, body->cname)});
  cx.pending.emplace_back([&cx, body] { function_value(cx, *body, body->loc); });

  std::string passed = method.is_static ? "" : fmt::format("const_cast<{} *>(this)", cls.type->cname);
  if (!method.is_static) signature.parameters.erase(signature.parameters.begin());
  std::string declared;
  for (size_t index = 0; index < signature.parameters.size(); ++index) {
    const TypeRef type = signature.parameters[index].type;
    const std::string name = fmt::format("a{}", index);
    declared += (declared.empty() ? "" : ", ") + types::c_declaration(type, name);
    passed +=
        (passed.empty() ? "" : ", ") + (type->is_cpp_class() || type->is_rvalue ? "std::move(" + name + ")" : name);
  }
  std::string heading = fmt::format("{}({}){}", is_special ? cls.type->cname : method.cname, declared,
                                    signature.is_const_method ? " const" : "");
  if (!is_special) heading = types::c_declaration(signature.result, heading);
  if (is_destructor) heading = "~" + heading;
  if (!key.empty()) heading = (method.is_static ? "static " : "virtual ") + heading;
  // C++ may construct or destroy an object anywhere, and cannot tell whether that needs the GIL.
  const char* gil = is_special && !signature.nogil ? "const pyxc::GilHeld gil; " : "";
  cls.type->record->member_functions.push_back(
      {fmt::format("{} {{ {}{}{}({}); }}", heading, gil, is_special ? "" : "return ", body->cname, passed),
       "static " + types::c_declaration(body->type, body->cname) + ";"});
  if (key.empty()) {
    // A constructor may run the body of another, as `Base.__init__(...)`.
    Callable* initialiser = cx.module.own(method);
    initialiser->cname = "pyxc_init";
    initialiser->type = cx.types.function(signature);
    cls.initialisers.push_back(initialiser);
    cls.type->record->member_functions.push_back(
        {fmt::format("void pyxc_init({}) {{ {}({}); }}", declared, body->cname, passed)});
  }
  signature.nogil = signature.nogil || is_special;
  method.type = cx.types.function(std::move(signature));
}

}  // namespace

void define_cpp_methods(Context& cx, CppClass& cls) {
  const Enter definitions(cx);
  cx.state = nullptr;
  bool has_virtual = false;
  for (const auto& [name, methods] : cls.methods) {
    for (Callable* method : methods) {
      define_cpp_method(cx, cls, name, *method);
      has_virtual = has_virtual || (!name.empty() && !method->is_static);
    }
  }
  if (has_virtual && !cls.methods.contains("__dealloc__")) {
    cls.type->record->member_functions.push_back({fmt::format("virtual ~{}() {{}}", cls.type->cname)});
  }
}

Expr* implicit_member(Context& cx, const std::string& name, Loc loc) {
  const Entity* self = cx.module.uses_cpp ? lookup(cx, "this") : nullptr;
  if (self == nullptr || self->form != Entity::Form::Variable) return nullptr;
  const TypeRef type = self->variable->type;
  const Entity* other = lookup(cx, name);
  const bool is_local = other != nullptr && other->form == Entity::Form::Variable && other->variable->owner != nullptr;
  if (is_local || !type->is(Kind::Pointer) || !type->element->is_cpp_class() ||
      type->element->record->field(name) == nullptr)
    return nullptr;
  return c_member(cx, load_name(cx, "this", loc), name, loc);
}

}  // namespace pyxc::sema
