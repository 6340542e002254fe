// `cdef` and `cpdef` functions and methods: their declarations, their instances and their bodies.
#include <algorithm>

#include "sema/constness.h"
#include "sema/definitions.h"
#include "sema/extension.h"
#include "sema/modules.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

using DefinitionForm = syntax::FunctionDef::Form;
using Linkage = Callable::Linkage;
using Role = checked::Function::Role;

struct CallableTables {
  std::map<std::string, Callable*> by_c_text;
  std::map<std::pair<const Callable*, size_t>, Variable*> stored_defaults;
};

bool has_decorator(const Decorators& decorators, std::string_view name) {
  for (const syntax::Expr* each : decorators.python) {
    if (each->is<syntax::Name>() && each->get<syntax::Name>().id == name) return true;
  }
  return false;
}

Linkage linkage_of(Context& cx, const syntax::FunctionDef& source, const MethodOf& method) {
  if (source.has_body) return Linkage::Defined;
  if (source.modifiers.visibility == syntax::Visibility::Extern ||
      (cx.extern_block != nullptr && method.self_type == nullptr))
    return Linkage::Extern;
  return &cx.scope->module() == cx.main_scope ? Linkage::Defined : Linkage::Imported;
}

TypeRef type_of_callable(Context& cx, const Callable& callable, const syntax::FunctionDef& source) {
  const Enter instance(cx, instance_scope(cx, callable.substitutions));
  cx.directives = callable.decorators.directives;
  return resolve_signature(cx, source.signature,
                           {.function = &source,
                            .decorators = &callable.decorators,
                            .self_type = callable.is_static ? nullptr : callable.self_type,
                            .is_extern = callable.linkage == Linkage::Extern,
                            .is_overridable = callable.is_overridable});
}

// The name under which Cython shares one instance of a generic function.
std::string shared_name(const Callable& instance) {
  std::string prefix;
  for (const auto& each : instance.substitutions) {
    const auto position =
        std::find(each.fused->members.begin(), each.fused->members.end(), each.actual) - each.fused->members.begin();
    prefix += fmt::format("{}{}", prefix.empty() ? "__pyx_fuse_" : "_", position);
  }
  return prefix + instance.name;
}

void link(Context& cx, Callable& callable) {
  const syntax::FunctionDef& source = *callable.source;
  const bool is_public = source.modifiers.visibility == syntax::Visibility::Public && callable.substitutions.empty();
  if (callable.linkage == Linkage::Extern || (is_public && callable.self_type == nullptr)) {
    callable.cname = extern_cname(cx, callable.name, source.c_name);
  } else {
    std::string name = callable.qualified_name;
    for (const auto& each : callable.substitutions) name += "_" + each.actual->name;
    callable.cname = source.c_name && callable.substitutions.empty() ? *source.c_name : cx.unique_cname("c_", name);
  }
  if (callable.self_type != nullptr) return;
  const checked::SharedSymbol shared{cx.scope->module().qualified_name, shared_name(callable), callable.type,
                                     callable.cname};
  if (callable.linkage == Linkage::Imported) {
    offer_imported_symbol(cx, shared);
  } else if (callable.linkage == Linkage::Extern && cx.extern_block == nullptr) {
    cx.module.externs.push_back(cx.module.own(Variable{
        .name = callable.name, .cname = callable.cname, .type = callable.type, .storage = Variable::Storage::Extern}));
  } else if (callable.linkage == Linkage::Defined && &cx.scope->module() == cx.main_scope &&
             (source.modifiers.api || (is_in_declaration_file(cx, source.loc) && !source.has_body))) {
    cx.module.exports.push_back(shared);
    cx.pending.emplace_back([&cx, &callable] { function_value(cx, callable, callable.loc); });
  }
}

bool only_adds_optional(const types::Signature& declared, const types::Signature& defined) {
  return defined.optional_count > declared.optional_count && types::same(declared.result, defined.result) &&
         defined.parameters.size() - defined.optional_count == declared.parameters.size() - declared.optional_count &&
         std::equal(declared.parameters.begin(), declared.parameters.end(), defined.parameters.begin(),
                    [](const auto& a, const auto& b) { return types::same(a.type, b.type); });
}

// False if the definition disagrees with the declaration. Where it only adds `const` or optional parameters, its word
// counts.
bool adopt_definition(Context& cx, Callable& callable, TypeRef defined) {
  if (types::same(callable.type, defined)) return true;
  if (callable.self_type == nullptr && only_adds_optional(*callable.type->signature, *defined->signature)) {
    // A module that cimports it then fails to import, as it does with Cython, rather than call it wrongly.
    for (checked::SharedSymbol& shared : cx.module.exports) {
      if (shared.cname == callable.cname) shared.type = defined;
    }
    callable.type = defined;
    return true;
  }
  if (!same_but_for_const(callable.type, defined)) return false;
  types::Signature signature = *callable.type->signature;
  for (size_t index = 0; index + signature.optional_count < signature.parameters.size(); ++index) {
    const TypeRef own = defined->signature->parameters[index].type;
    if (adds_only_const(signature.parameters[index].type, own)) signature.parameters[index].type = own;
  }
  callable.type = cx.types.function(std::move(signature));
  return true;
}

void complete(Context& cx, Callable& earlier, const syntax::FunctionDef& source, Decorators decorators) {
  const bool takes_declared_types = source.form == DefinitionForm::Def && !is_c_function(source, decorators);
  if (earlier.source->has_body && source.has_body) {
    cx.error(Diag::Redeclared, source.name.loc, "'{}' is already defined", earlier.name);
    return;
  }
  if (!source.has_body) return;
  decorators.marks.insert(earlier.decorators.marks.begin(), earlier.decorators.marks.end());
  std::vector<Callable*> all = earlier.instances;
  all.push_back(&earlier);
  for (Callable* each : all) {
    each->decorators = decorators;
    each->scope = cx.scope;
    bool agrees = each->type->signature->parameters.size() == source.signature.parameters.size();
    if (!takes_declared_types && each->instances.empty())
      agrees = adopt_definition(cx, *each, type_of_callable(cx, *each, source));
    if (!agrees) {
      cx.error(Diag::Declaration, source.name.loc, "'{}' does not match its declaration", earlier.name)
          .with_hint(fmt::format("{}:{} declares it as '{}'", cx.sources.file(earlier.loc.file).path, earlier.loc.line,
                                 each->type->name));
      return;
    }
    each->source = &source;
    if (each->linkage == Linkage::Extern) each->linkage = Linkage::Defined;
  }
}

void emit_optional_arguments(Context& cx, Callable& callable, const Exprs& arguments, Expr* record) {
  const types::Signature& signature = *callable.type->signature;
  const size_t required = signature.parameters.size() - signature.optional_count;
  const Loc loc = callable.loc;
  const auto& fields = signature.optional_pointer->element->record->fields;
  Expr* count = once(cx, conditional(cx, to_condition(cx, record), field(cx, deref(cx, record, loc), fields[0], loc),
                                     integer(cx, cx.types.int_, 0, loc), loc));
  for (size_t index = required; index < arguments.size(); ++index) {
    Expr* position = integer(cx, cx.types.int_, static_cast<int64_t>(index - required), loc);
    emit_if(
        cx, binary(cx, types::Binary::Greater, cx.types.bint, count, position, loc),
        [&] {
          emit_assign(cx, arguments[index], field(cx, deref(cx, record, loc), fields[index - required + 1], loc));
        },
        [&] { emit_assign(cx, arguments[index], default_argument(cx, callable, index)); });
  }
}

void resolve_c_body(Context& cx, Callable& callable) {
  checked::Function& function = *callable.function;
  const syntax::FunctionDef& source = *callable.source;
  const types::Signature& signature = *callable.type->signature;
  if (!source.has_body) {
    cx.error(Diag::Declaration, callable.loc, "'{}' is declared, but never defined", callable.qualified_name);
    return;
  }
  function.loc = source.loc;
  function.directives = callable.decorators.directives;
  const FunctionEntry entry(cx, &function, callable.scope, callable.substitutions, signature.result);
  const size_t required = signature.parameters.size() - signature.optional_count;
  Exprs arguments;
  for (size_t index = 0; index < signature.parameters.size(); ++index) {
    const syntax::Parameter& written = source.signature.parameters[index];
    const std::string name = written.name.empty() ? fmt::format("unnamed {}", index) : mangle(cx, written.name.text);
    Entity* parameter = declare_parameter(cx, name, signature.parameters[index].type, written.loc);
    parameter->never_none = index == 0 && callable.self_type != nullptr && !callable.is_static;
    arguments.push_back(load_entity(cx, *parameter, written.loc));
    if (index < required) function.parameters.push_back(parameter->variable);
  }
  const auto hidden_parameter = [&](TypeRef type, const char* name) {
    return variable(cx, function.parameters.emplace_back(hidden_local(cx, type, name, source.loc)), source.loc);
  };
  Expr* skip_dispatch = signature.has_dispatch_flag ? hidden_parameter(cx.types.int_, "skip_dispatch") : nullptr;
  if (signature.optional_pointer != nullptr) {
    emit_optional_arguments(cx, callable, arguments, hidden_parameter(signature.optional_pointer, "optional"));
  }
  cx.has_gil = !signature.nogil || signature.with_gil;
  if (skip_dispatch != nullptr && callable.method_of != nullptr && !callable.is_static) {
    emit_override_dispatch(cx, callable, arguments, skip_dispatch);
  }
  const Bindings bindings = scan_bindings(cx, source.body);
  if (bindings.yields) {
    cx.error(Diag::Declaration, source.loc, "a C function cannot be a generator").with_hint("make it a 'def' function");
    return;
  }
  declare_locals(cx, bindings, callable.decorators);
  resolve_body(cx, bindings, [&] { resolve_block(cx, source.body); });
}

bool is_constant(const Expr* value) {
  if (value->kind == ExprKind::Cast) return is_constant(value->operands[0]);
  return value->kind >= ExprKind::Error && value->kind <= ExprKind::Function;
}

}  // namespace

bool is_c_function(const syntax::FunctionDef& source, const Decorators& decorators) {
  return source.form != DefinitionForm::Def || decorators.mark("cfunc") != nullptr ||
         decorators.mark("ccall") != nullptr;
}

Callable* declare_callable(Context& cx, const syntax::FunctionDef& source, MethodOf method, Callable* earlier) {
  Decorators decorators = sort_decorators(cx, source.decorators);
  if (earlier != nullptr) {
    complete(cx, *earlier, source, std::move(decorators));
    return cx.callables[&source] = earlier;
  }
  const std::string owner = method.self_type != nullptr ? method.self_type->name + "." : "";
  Callable* callable = cx.module.own(
      Callable{.name = source.name.text,
               .qualified_name = owner + source.name.text,
               .loc = source.name.loc,
               .linkage = linkage_of(cx, source, method),
               .source = &source,
               .scope = cx.scope,
               .decorators = decorators,
               .is_overridable = source.form == DefinitionForm::Cpdef || decorators.mark("ccall") != nullptr,
               .is_static = has_decorator(decorators, "staticmethod"),
               .self_type = method.self_type,
               .method_of = method.extension});
  if (!decorators.python.empty() && method.self_type == nullptr && !cx.scope->module().is_stub) {
    cx.error(Diag::Declaration, decorators.python[0]->loc, "a C function cannot take a Python decorator");
  }
  if (!source.template_parameters.empty()) cx.unsupported(source.loc, "a C++ function template");
  std::vector<Callable*> instances;
  for (Substitutions& substitutions : instantiations(cx, source.signature.parameters, decorators)) {
    Callable* instance = instances.emplace_back(cx.module.own(*callable));
    instance->substitutions = std::move(substitutions);
    instance->type = type_of_callable(cx, *instance, source);
    link(cx, *instance);
  }
  const std::vector<TypeRef> open =
      fused_types_in(cx, [&] { callable->type = type_of_callable(cx, *callable, source); });
  callable->instances = std::move(instances);
  if (callable->instances.empty()) link(cx, *callable);
  if (callable->instances.empty() && !open.empty()) {
    cx.error(Diag::Fused, source.loc, "no parameter says which member of '{}' is meant", open[0]->name);
  }
  return cx.callables[&source] = callable;
}

Expr* function_value(Context& cx, Callable& callable, Loc loc) {
  if (callable.linkage != Linkage::Defined || cx.is_trial()) {
    const bool is_imported = callable.linkage == Linkage::Imported;
    if (is_imported) use_imported_symbol(cx, callable.cname);
    Expr* result = symbol(cx, callable.type, is_imported ? "(*" + callable.cname + ")" : callable.cname, loc);
    cx.part<CallableTables>().by_c_text[result->text] = &callable;
    return result;
  }
  if (callable.function == nullptr) {
    checked::Function* function = callable.function =
        new_function(cx, Role::C, callable.name, callable.qualified_name, callable.loc);
    const syntax::Modifiers& modifiers = callable.source->modifiers;
    function->cname = callable.cname;
    function->type = callable.type;
    function->method_of = callable.method_of;
    function->is_inline = modifiers.is_inline || callable.decorators.mark("inline") != nullptr;
    function->is_exported = modifiers.visibility == syntax::Visibility::Public && callable.self_type == nullptr;
    cx.part<CallableTables>().by_c_text[callable.cname] = &callable;
    cx.pending.emplace_back([&cx, &callable] { resolve_c_body(cx, callable); });
  }
  Expr* result = make(cx, ExprKind::Function, callable.type, loc);
  result->function = callable.function;
  return result;
}

Callable* callable_of(Context& cx, const Expr* function) {
  if (!function->type->is(Kind::Function)) return nullptr;
  const auto& known = cx.part<CallableTables>().by_c_text;
  const auto found = known.find(function->kind == ExprKind::Function ? function->function->cname : function->text);
  return found == known.end() ? nullptr : found->second;
}

void evaluate_defaults(Context& cx, Callable& callable) {
  for (Callable* instance : callable.instances) evaluate_defaults(cx, *instance);
  if (!callable.instances.empty()) return;
  const types::Signature& signature = *callable.type->signature;
  for (size_t index = signature.parameters.size() - signature.optional_count; index < signature.parameters.size();
       ++index) {
    Expr* value = default_argument(cx, callable, index);
    if (is_constant(value) || cx.part<CallableTables>().stored_defaults.contains({&callable, index})) continue;
    Variable* stored = cx.module.own(Variable{.name = signature.parameters[index].name,
                                              .cname = cx.unique_cname("default_", signature.parameters[index].name),
                                              .type = value->type->unqualified,
                                              .storage = Variable::Storage::Static});
    cx.module.statics.push_back(cx.part<CallableTables>().stored_defaults[{&callable, index}] = stored);
    emit_assign(cx, variable(cx, stored, value->loc), value);
  }
}

Expr* default_argument(Context& cx, Callable& callable, size_t index) {
  const syntax::Parameter& written = callable.source->signature.parameters[index];
  const auto& stored = cx.part<CallableTables>().stored_defaults;
  if (const auto found = stored.find({&callable, index}); found != stored.end())
    return variable(cx, found->second, written.loc);
  if (written.default_value == nullptr)
    return cx.fail(Diag::Declaration, written.loc, "the definition must give the default of '{}'", written.name.text);
  const Enter outside(cx, cx.state->function->role == Role::Module ? cx.scope : &callable.scope->module());
  cx.scope = instance_scope(cx, callable.substitutions);
  return resolve_as(cx, *written.default_value, callable.type->signature->parameters[index].type);
}

checked::Function* make_helper(Context& cx, const std::string& name, types::Signature signature, Loc loc,
                               const std::function<void(const Exprs& parameters)>& fill) {
  checked::Function* function = new_function(cx, Role::C, name, name, loc);
  function->type = cx.types.function(std::move(signature));
  function->origin = checked::Function::Origin::Helper;
  function->in_tracebacks = false;
  const FunctionEntry entry(cx, function, &cx.scope->module(), {}, function->type->signature->result);
  Exprs parameters;
  for (const types::Parameter& each : types::c_parameters(*function->type->signature, cx.types.int_)) {
    parameters.push_back(
        variable(cx, function->parameters.emplace_back(hidden_local(cx, each.type, each.name, loc)), loc));
  }
  resolve_body(cx, {}, [&] { fill(parameters); });
  return function;
}

}  // namespace pyxc::sema
