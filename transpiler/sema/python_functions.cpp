// Functions that Python calls: `def`, `lambda`, and the wrappers of C functions.
#include "sema/definitions.h"
#include "sema/hints.h"
#include "sema/kernels/array_expressions.h"
#include "sema/modules.h"
#include "sema/parts.h"
#include "sema/signature_text.h"
#include "syntax/unparse.h"

namespace pyxc::sema {
namespace {

using checked::PythonParameter;
using Resumable = checked::Function::Resumable;
using Written = syntax::Parameter;

struct PythonSource {
  std::string name;
  std::string qualified_name;
  Loc loc;
  const std::vector<Written>* parameters = nullptr;
  const Decorators* decorators = nullptr;
  MethodOf method;
  const syntax::FunctionDef* definition = nullptr;  // null for a lambda
  const syntax::Expr* value = nullptr;              // of a lambda
  Callable* wrapped = nullptr;
};

struct Defaults {
  Expr* positional;
  Expr* keyword;
  Expr* annotations;
};

PythonParameter::Kind parameter_kind(Written::Kind kind) {
  switch (kind) {
    case Written::Kind::PositionalOnly: return PythonParameter::Kind::PositionalOnly;
    case Written::Kind::VarPositional: return PythonParameter::Kind::VarPositional;
    case Written::Kind::KeywordOnly: return PythonParameter::Kind::KeywordOnly;
    case Written::Kind::VarKeyword: return PythonParameter::Kind::VarKeyword;
    default: return PythonParameter::Kind::Positional;
  }
}

// NULL has no Python form, so None stands for it.
bool has_null_default(const Written& parameter) {
  const auto* value = parameter.default_value != nullptr ? parameter.default_value->as<syntax::Constant>() : nullptr;
  return value != nullptr && value->value == syntax::Constant::Value::Null;
}

std::vector<DeclaredParameter> parameters_of(Context& cx, const PythonSource& source) {
  std::vector<DeclaredParameter> result;
  const size_t count =
      source.wrapped != nullptr ? source.wrapped->type->signature->parameters.size() : source.parameters->size();
  for (size_t index = 0; index < count; ++index) {
    const Enter inside(cx);
    cx.directives = source.decorators->directives;
    DeclaredParameter& declared = result.emplace_back(declared_parameter(
        cx, (*source.parameters)[index], *source.decorators, index == 0 ? source.method.self_type : nullptr));
    if (declared.type->is(Kind::Array) && declared.type->length_text.empty())
      declared.type = cx.types.pointer(declared.type->element);
    if (source.wrapped == nullptr) continue;
    const types::Parameter& in_c = source.wrapped->type->signature->parameters[index];
    declared.type = in_c.type->is(Kind::Reference) ? in_c.type->element : in_c.type;
    if (declared.name.empty() || (in_c.name.empty() && !source.definition->has_body))
      declared.name = fmt::format("arg{}", index);
  }
  return result;
}

Expr* default_value(Context& cx, const PythonSource& source, size_t index, TypeRef type) {
  const syntax::Expr& written = *(*source.parameters)[index].default_value;
  if (has_null_default((*source.parameters)[index])) return none(cx, written.loc);
  if (source.wrapped != nullptr) return to_object(cx, default_argument(cx, *source.wrapped, index));
  // Through the parameter's type, so that `char c = 'a'` and `double x = 1` show what the function will see.
  return to_object(cx, type->is_numeric() || type->is(Kind::Record) || type->is_c_string() || type == cx.types.bytes
                           ? resolve_as(cx, written, type)
                           : resolve(cx, written, cx.types.object));
}

// Emits their evaluation, in the scope of the definition.
Defaults evaluate_header(Context& cx, const PythonSource& source, const std::vector<DeclaredParameter>& declared) {
  Exprs positional;
  Exprs keyword;
  Exprs annotations;
  const bool keeps_annotations = cx.directives.on("keep_annotations");
  for (size_t index = 0; index < declared.size(); ++index) {
    const Written& written = (*source.parameters)[index];
    Expr* name = str_constant(cx, mangle(cx, declared[index].name), written.loc);
    if (written.default_value != nullptr && written.kind == Written::Kind::KeywordOnly) {
      keyword.insert(keyword.end(), {name, default_value(cx, source, index, declared[index].type)});
    } else if (written.default_value != nullptr) {
      positional.push_back(default_value(cx, source, index, declared[index].type));
    }
    if (keeps_annotations && written.annotation != nullptr)
      annotations.insert(annotations.end(), {name, annotation_value(cx, *written.annotation)});
  }
  if (keeps_annotations && source.definition != nullptr && source.definition->returns != nullptr) {
    annotations.insert(annotations.end(),
                       {str_constant(cx, "return", source.loc), annotation_value(cx, *source.definition->returns)});
  }
  const auto dict_of = [&](const Exprs& items) {
    return items.empty() ? zero(cx, cx.types.object, source.loc)
                         : once(cx, primitive(cx, "build_dict", items, source.loc));
  };
  return {positional.empty() ? zero(cx, cx.types.object, source.loc) : once(cx, tuple_of(cx, positional, source.loc)),
          dict_of(keyword), dict_of(annotations)};
}

Exprs bind_parameters(Context& cx, const PythonSource& source, const std::vector<DeclaredParameter>& declared) {
  checked::Function& function = *cx.state->function;
  Exprs values;
  for (size_t index = 0; index < declared.size(); ++index) {
    const Written& written = (*source.parameters)[index];
    const DeclaredParameter& each = declared[index];
    const std::string name = mangle(cx, each.name);
    const bool is_starred = written.kind == Written::Kind::VarPositional || written.kind == Written::Kind::VarKeyword;
    Entity* entity = declare_parameter(cx, name, each.type, written.loc);
    entity->variable->is_inferred = !each.is_typed;
    entity->never_none = !each.allows_none || is_starred;
    function.python_parameters.push_back(
        {name, parameter_kind(written.kind), written.default_value != nullptr, entity->variable});
    Expr* argument = make(cx, ExprKind::Argument, cx.types.object, written.loc);
    argument->number = static_cast<uint32_t>(index);
    const Enter prologue(cx);
    cx.body = &function.prologue;
    Expr* value = is_starred ? cast(cx, argument, each.type)
                             : convert_argument(cx, argument, each.type, each.name, each.allows_none);
    if (has_null_default(written)) {
      value = conditional(cx, is_identical(cx, argument, none(cx, written.loc), written.loc),
                          zero(cx, each.type, written.loc), value, written.loc);
    }
    emit_assign(cx, variable(cx, entity->variable, written.loc), value);
    values.push_back(load_entity(cx, *entity, written.loc));
  }
  return values;
}

void resolve_wrapper_body(Context& cx, const PythonSource& source, const Exprs& arguments) {
  cx.state->function->in_tracebacks = source.wrapped->linkage == Callable::Linkage::Extern;
  resolve_body(cx, {}, [&] {
    Expr* result = call_callable(cx, *source.wrapped, arguments, source.loc, true);
    if (result->type->is(Kind::Void)) {
      emit_evaluate(cx, result);
    } else {
      emit(cx, StmtKind::Return, source.loc, coerce(cx, result, cx.types.object));
    }
  });
}

checked::Function* resolve_instance(Context& cx, const PythonSource& source, std::vector<DeclaredParameter> declared,
                                    const Substitutions& substitutions) {
  checked::Function* function =
      new_function(cx, checked::Function::Role::Python, source.name, source.qualified_name, source.loc);
  function->directives = source.decorators->directives;
  function->method_of = source.method.extension;
  if (source.definition != nullptr) {
    function->doc = with_signature(cx, *source.definition, source.qualified_name, function->directives,
                                   documentation(cx, source.definition->body));
  }
  const FunctionEntry entry(cx, function, cx.scope, substitutions, cx.types.object);
  if (source.wrapped != nullptr) {
    resolve_wrapper_body(cx, source, bind_parameters(cx, source, declared));
    return function;
  }
  const Bindings bindings =
      source.value != nullptr ? scan_bindings(cx, *source.value) : scan_bindings(cx, source.definition->body);
  if (source.definition != nullptr && source.definition->is_async) {
    function->resumable = bindings.yields ? Resumable::AsyncGenerator : Resumable::Coroutine;
  } else if (bindings.yields) {
    function->resumable = Resumable::Generator;
  }
  bind_parameters(cx, source, declared);
  // `*args` is a tuple only until something else is stored there.
  for (const PythonParameter& each : function->python_parameters) {
    const bool is_starred =
        each.kind == PythonParameter::Kind::VarPositional || each.kind == PythonParameter::Kind::VarKeyword;
    if (is_starred && (bindings.bound_names.contains(each.name) || bindings.not_inferable.contains(each.name)))
      each.variable->type = cx.types.object;
  }
  if (source.definition != nullptr) {
    kernels::note_array_hints(cx, *source.definition);
    emit_hinted_body(cx, *source.definition, bindings, *source.decorators);
  }
  declare_locals(cx, bindings, *source.decorators);
  resolve_body(cx, bindings, [&] {
    if (source.value != nullptr) {
      emit(cx, StmtKind::Return, source.value->loc, resolve_as(cx, *source.value, cx.types.object));
    } else {
      resolve_block(cx, source.definition->body);
    }
  });
  return function;
}

Expr* function_object(Context& cx, const PythonSource& source) {
  if (cx.is_trial()) return zero(cx, cx.types.object, source.loc);
  if (!require_gil(cx, source.loc, "making a Python function")) return cx.failed(source.loc);
  std::vector<Substitutions> all;
  if (source.wrapped == nullptr) {
    all = instantiations(cx, *source.parameters, *source.decorators);
  } else {
    for (const Callable* each : source.wrapped->instances) all.push_back(each->substitutions);
  }
  const bool is_generic = !all.empty();
  if (!is_generic) all.push_back(source.wrapped != nullptr ? source.wrapped->substitutions : Substitutions{});
  return block(cx, [&] {
    std::optional<Defaults> defaults;
    Exprs instances;
    for (size_t index = 0; index < all.size(); ++index) {
      PythonSource instance = source;
      if (is_generic && source.wrapped != nullptr) instance.wrapped = source.wrapped->instances[index];
      std::vector<DeclaredParameter> declared;
      {
        const Enter substituting(cx, instance_scope(cx, all[index]));
        declared = parameters_of(cx, instance);
      }
      if (!defaults) {
        // All instances share them, so none may take the type that one instance gives its parameter.
        const Enter quietly(cx);
        ++cx.muted;
        PythonSource shared = is_generic ? source : instance;
        if (is_generic) shared.wrapped = nullptr;
        const std::vector<DeclaredParameter> general = is_generic ? parameters_of(cx, shared) : declared;
        --cx.muted;
        defaults = evaluate_header(cx, shared, general);
      }
      Expr* made = make(cx, ExprKind::MakeFunction, cx.types.object, source.loc,
                        {defaults->positional, defaults->keyword, defaults->annotations});
      made->function = resolve_instance(cx, instance, declared, all[index]);
      instances.push_back(made);
    }
    return is_generic ? make(cx, ExprKind::MakeFused, cx.types.object, source.loc, instances) : instances[0];
  });
}

Expr* lambda_object(Context& cx, const std::string& name, const std::vector<Written>& parameters,
                    const syntax::Expr& value, Loc loc) {
  const Decorators decorators{.directives = cx.directives};
  return function_object(cx, {.name = name,
                              .qualified_name = qualify(cx, name),
                              .loc = loc,
                              .parameters = &parameters,
                              .decorators = &decorators,
                              .value = &value});
}

}  // namespace

std::string qualify(Context& cx, const std::string& name) {
  const Scope* scope = cx.scope;
  while (scope->form == Scope::Form::Comprehension) scope = scope->parent;
  if (scope->form == Scope::Form::Module || scope->declared_global.contains(name)) return name;
  if (scope->form == Scope::Form::Class)
    return (scope->qualified_name.empty() ? scope->class_name : scope->qualified_name) + "." + name;
  const bool is_expression = scope->function->role == checked::Function::Role::GeneratorExpression;
  return scope->qualified_name + (is_expression ? "." : ".<locals>.") + name;
}

Expr* annotation_value(Context& cx, const syntax::Expr& annotation) {
  Expr* text = str_constant(cx, syntax::unparse(annotation), annotation.loc);
  // An annotation that may name a C type has no value but its text.
  if (cx.scope->module().annotations_declare_types || cx.scope->has_future("annotations")) return text;
  const auto* starred = annotation.as<syntax::Starred>();
  if (starred != nullptr)
    return call_method(cx, call_method(cx, resolve_object(cx, *starred->value), "__iter__", {}, annotation.loc),
                       "__next__", {}, annotation.loc);
  if (cx.options.python_minor < 14) return resolve_object(cx, annotation);
  // Python 3.14 evaluates annotations late, so code for it refers to names that are not bound yet.
  return block(cx, [&] {
    Expr* value = variable(cx, hidden_local(cx, cx.types.object, "annotation", annotation.loc), annotation.loc);
    Stmt* attempt = emit(cx, StmtKind::Try, annotation.loc);
    attempt->body = collect(cx, [&] { emit_assign(cx, value, resolve_as(cx, annotation, cx.types.object)); });
    attempt->handlers.push_back({annotation.loc, symbol(cx, cx.types.object, "PyExc_NameError", annotation.loc),
                                 cx.next_number++,
                                 collect(cx, [&] { emit_assign(cx, value, cast(cx, text, cx.types.object)); })});
    return value;
  });
}

Expr* python_function(Context& cx, const syntax::FunctionDef& source, const Decorators& decorators, MethodOf method) {
  const std::string& name = source.name.text;
  const Loc loc = source.decorators.empty() ? source.loc : source.decorators[0]->loc;
  const std::string qualified_name = qualify(cx, name);
  return with_type_parameters(cx, source.type_parameters, source.loc, [&](Expr* parameters) {
    Expr* function =
        function_object(cx, {name, qualified_name, loc, &source.signature.parameters, &decorators, method, &source});
    if (parameters == nullptr) return function;
    function = once(cx, function);
    emit_evaluate(
        cx, overloaded(cx, "operator setattr", {function, str_constant(cx, "__type_params__", loc), parameters}, loc));
    return function;
  });
}

Expr* python_wrapper(Context& cx, Callable& callable) {
  const syntax::FunctionDef& source = *callable.source;
  const bool is_at_definition =
      cx.state->function->role == checked::Function::Role::Module && &cx.scope->module() == &callable.scope->module();
  const Enter home(cx, is_at_definition ? cx.scope : &callable.scope->module());
  return function_object(cx, {.name = callable.name,
                              .qualified_name = callable.qualified_name,
                              .loc = source.loc,
                              .parameters = &source.signature.parameters,
                              .decorators = &callable.decorators,
                              .method = {callable.is_static ? nullptr : callable.self_type, callable.method_of},
                              .definition = &source,
                              .wrapped = &callable});
}

Expr* resolve_lambda(Context& cx, const syntax::Lambda& lambda) {
  return lambda_object(cx, "<lambda>", lambda.parameters, *lambda.body, lambda.loc);
}

Expr* deferred_value(Context& cx, const syntax::Expr& value, const std::string& name) {
  return lambda_object(cx, name, {}, value, value.loc);
}

void resolve_function_definition(Context& cx, const syntax::FunctionDef& source) {
  const auto found = cx.callables.find(&source);
  if (found == cx.callables.end()) {
    const Decorators decorators = sort_decorators(cx, source.decorators);
    if (is_c_function(source, decorators)) {
      cx.error(Diag::Declaration, source.loc, "a C function can be defined only in a module or an extension type");
      return;
    }
    Expr* function = decorated(cx, decorators.python, [&] { return python_function(cx, source, decorators); });
    assign_name(cx, mangle(cx, source.name.text), function, source.loc);
    return;
  }
  Callable& callable = *found->second;
  if (callable.source != &source) return;
  if (source.has_body) {
    evaluate_defaults(cx, callable);
    // An instance of a generic function is resolved only if something uses it.
    if (callable.instances.empty()) function_value(cx, callable, source.loc);
  }
  if (callable.is_overridable && (source.has_body || callable.linkage == Callable::Linkage::Extern)) {
    Expr* global = make(cx, ExprKind::Global, cx.types.object, source.loc);
    global->text = callable.name;
    emit_assign(cx, global, python_wrapper(cx, callable));
  }
}

}  // namespace pyxc::sema
