// The types of parameters and of C functions, and the instances of a generic one.
#include "base/limits.h"
#include "sema/cpp.h"
#include "sema/definitions.h"
#include "sema/modules.h"
#include "sema/numbers.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

using Spec = syntax::ExceptionSpec::Kind;
using types::Failure;

const syntax::Call* mark_call(const Decorators* decorators, const std::string& name) {
  const syntax::Expr* mark = decorators != nullptr ? decorators->mark(name) : nullptr;
  return mark != nullptr ? mark->as<syntax::Call>() : nullptr;
}

bool is_marked(const Decorators* decorators, const std::string& name) {
  if (decorators == nullptr || decorators->mark(name) == nullptr) return false;
  const syntax::Call* call = mark_call(decorators, name);
  const auto* value =
      call != nullptr && !call->arguments.empty() ? call->arguments[0]->as<syntax::Constant>() : nullptr;
  return value == nullptr || value->value == syntax::Constant::Value::True;
}

TypeRef decorated_local(Context& cx, const Decorators& decorators, const std::string& name) {
  const auto [first, last] = decorators.marks.equal_range("locals");
  for (auto mark = first; mark != last; ++mark) {
    const auto* call = mark->second->as<syntax::Call>();
    if (call == nullptr) continue;
    for (const syntax::Keyword& keyword : call->keywords) {
      if (keyword.name.text == name) return as_type(cx, *keyword.value);
    }
  }
  return nullptr;
}

TypeRef result_type(Context& cx, const syntax::Signature& source, const SignatureOf& of) {
  if (source.result != nullptr) return resolve_type(cx, *source.result);
  TypeRef type = nullptr;
  if (const syntax::Call* returns = mark_call(of.decorators, "returns");
      returns != nullptr && !returns->arguments.empty()) {
    type = as_type(cx, *returns->arguments[0]);
  } else if (of.function != nullptr && of.function->returns != nullptr) {
    type = annotation_type(cx, *of.function->returns).type;
  }
  return type != nullptr ? type : cx.types.object;
}

// The clause as written, or as `@cython.exceptval` gives it.
syntax::ExceptionSpec exception_clause(const syntax::Signature& source, const SignatureOf& of) {
  const syntax::Call* call = mark_call(of.decorators, "exceptval");
  if (call == nullptr) return source.exception;
  const auto is = [](const syntax::Expr* expr, syntax::Constant::Value value) {
    return expr->is<syntax::Constant>() && expr->get<syntax::Constant>().value == value;
  };
  const syntax::Expr* value =
      call->arguments.empty() || is(call->arguments[0], syntax::Constant::Value::None) ? nullptr : call->arguments[0];
  const bool checks =
      call->keywords.empty() ? value == nullptr : is(call->keywords[0].value, syntax::Constant::Value::True);
  const Spec kind =
      value != nullptr ? (checks ? Spec::MaybeValue : Spec::Value) : (checks ? Spec::Star : Spec::Noexcept);
  return {kind, value, call->loc};
}

std::string error_value(Context& cx, const syntax::Expr& source, TypeRef result) {
  if (result->is(Kind::Fused) || result->is(Kind::Error)) return "-1";
  if (!result->is_numeric() && !result->is(Kind::Pointer)) {
    cx.error(Diag::Declaration, source.loc, "a function that returns '{}' has no error value", result->name)
        .with_hint("use 'except *'");
    return "0";
  }
  Expr* value = prefer_c(resolve(cx, source, result));
  if (value->type->is_object() || result->is(Kind::Pointer) != value->type->is_pointer_like())
    value = coerce(cx, value, result);
  const auto text = constant_text(value);
  if (!text && !is_error(value)) cx.error(Diag::Constant, source.loc, "an error value must be a constant");
  return text.value_or("0");
}

void set_failure(Context& cx, const syntax::ExceptionSpec& clause, const SignatureOf& of, types::Signature& signature) {
  const TypeRef result = signature.result;
  const auto set = [&](Failure failure, std::string value = {}) {
    signature.failure = failure;
    signature.error_value = std::move(value);
  };
  const bool names_cpp = clause.kind == Spec::Cpp || clause.kind == Spec::CppStar;
  if (names_cpp && !of.is_extern && of.function != nullptr) {
    // What compiled code calls cannot throw through it, so this fails as a Python function does.
    set_failure(cx, {.kind = Spec::Star, .loc = clause.loc}, of, signature);
  } else if (names_cpp) {
    set(Failure::Throws, clause.kind == Spec::CppStar ? "*" : "");
  } else if (result->is_managed()) {
    // A stub says `noexcept` of a result that is never null; to Cython the word means nothing here.
    const bool is_infallible = clause.kind == Spec::Noexcept && cx.scope->module().is_stub;
    if (!is_infallible) set(Failure::Value, "NULL");
  } else if (clause.kind == Spec::Value || clause.kind == Spec::MaybeValue) {
    set(clause.kind == Spec::Value ? Failure::Value : Failure::ValueOrCheck, error_value(cx, *clause.value, result));
  } else if (clause.kind == Spec::Star) {
    set(Failure::Check);
  } else if (clause.kind == Spec::Absent && !of.is_extern && !cx.directives.on("legacy_implicit_noexcept")) {
    // What is behind a pointer, or a method that other modules can override, may return anything when it fails.
    const bool is_open =
        of.function == nullptr || (of.self_type != nullptr && is_in_declaration_file(cx, of.function->loc));
    if (is_open || !(result->is_real() || result->is(Kind::Pointer))) {
      set(Failure::Check);
    } else {
      set(Failure::ValueOrCheck, result->is(Kind::Pointer) ? "NULL" : "-1");
    }
  }
}

TypeRef optional_record(Context& cx, const types::Signature& signature) {
  types::Record record{.name = "optional arguments",
                       .cname = "struct " + cx.unique_cname("optional_", "arguments"),
                       .is_complete = true};
  record.fields.push_back({"count", "count", cx.types.int_});
  for (size_t index = signature.parameters.size() - signature.optional_count; index < signature.parameters.size();
       ++index) {
    const types::Parameter& each = signature.parameters[index];
    const bool is_generic = !fused_types_in(cx, [&] { substituted(cx, each.type); }).empty();
    record.fields.push_back(
        {each.name, fmt::format("argument{}", index), is_generic ? cx.types.int_ : each.type->unqualified});
  }
  return cx.types.pointer(cx.types.record(std::move(record)));
}

}  // namespace

DeclaredParameter declared_parameter(Context& cx, const syntax::Parameter& parameter, const Decorators& decorators,
                                     TypeRef self_type) {
  using Clause = syntax::Parameter::NoneClause;
  DeclaredParameter result{.name = parameter.name.text};
  if (parameter.kind == syntax::Parameter::Kind::VarPositional ||
      parameter.kind == syntax::Parameter::Kind::VarKeyword) {
    result.type = parameter.kind == syntax::Parameter::Kind::VarPositional ? cx.types.tuple_object : cx.types.dict;
    return result;
  }
  result.type =
      parameter.type != nullptr ? resolve_type(cx, *parameter.type) : decorated_local(cx, decorators, result.name);
  if (result.type != nullptr && result.type != cx.types.object)
    result.allows_none = cx.directives.on("allow_none_for_extension_args");
  if (result.type == nullptr && parameter.annotation != nullptr) {
    const Annotated annotated = annotation_type(cx, *parameter.annotation);
    result.type = annotated.type;
    result.allows_none = annotated.type == nullptr || annotated.allows_none;
  }
  const auto* default_value =
      parameter.default_value != nullptr ? parameter.default_value->as<syntax::Constant>() : nullptr;
  if (default_value != nullptr && default_value->value == syntax::Constant::Value::None) {
    result.allows_none = true;
    if (parameter.type == nullptr && result.type != nullptr && !result.type->is_managed() &&
        !result.type->is(Kind::Fused))
      result.type = nullptr;
  }
  if (parameter.none_clause != Clause::Absent) result.allows_none = parameter.none_clause == Clause::OrNone;
  result.is_typed = result.type != nullptr;
  if (self_type != nullptr && (result.type == nullptr || result.type == self_type)) {
    result.type = self_type;
    result.allows_none = false;
  }
  if (result.type == nullptr) result.type = cx.types.object;
  return result;
}

TypeRef resolve_signature(Context& cx, const syntax::Signature& source, const SignatureOf& of) {
  const Decorators undecorated;
  types::Signature signature{.result = result_type(cx, source, of), .variadic = source.has_varargs};
  signature.has_dispatch_flag = of.is_overridable && !of.is_extern;
  signature.with_gil = source.with_gil || is_marked(of.decorators, "with_gil");
  signature.nogil = source.nogil || signature.with_gil || is_marked(of.decorators, "nogil");
  if (of.function != nullptr && cx.scope->module().is_stub) {
    for (const syntax::Expr* each : of.function->decorators) {
      signature.pure |= each->is<syntax::Name>() && each->get<syntax::Name>().id == "pure";
      const auto* call = each->as<syntax::Call>();
      const auto* head = call != nullptr ? call->function->as<syntax::Name>() : nullptr;
      if (head != nullptr && head->id == "vector_form" && call->arguments.size() == 1)
        signature.vector_form = call->arguments[0]->get<syntax::StringLiteral>().text;
    }
  }
  signature.is_const_method = source.is_const;
  const bool has_body = of.function != nullptr && of.function->has_body;
  for (const syntax::Parameter& each : source.parameters) {
    const TypeRef self_type = signature.parameters.empty() ? of.self_type : nullptr;
    DeclaredParameter declared =
        declared_parameter(cx, each, of.decorators != nullptr ? *of.decorators : undecorated, self_type);
    if (each.name_as_type != nullptr && !declared.is_typed) {
      const Enter attempt(cx);
      ++cx.muted;
      const TypeRef type = resolve_type(cx, *each.name_as_type);
      // A definition has no use for a parameter without a name.
      if (!type->is(Kind::Error) &&
          !(has_body &&
            ((!type->is_numeric() && !type->is(Kind::Fused) && !type->is(Kind::Void)) || of.is_overridable)))
        declared = {.type = type};
    }
    if (declared.type->is(Kind::Void) && source.parameters.size() == 1) break;
    if (declared.type->is(Kind::Array)) declared.type = cx.types.pointer(declared.type->element);
    if (declared.type->is(Kind::Function)) declared.type = cx.types.pointer(declared.type);
    if (each.kind == syntax::Parameter::Kind::VarPositional || each.kind == syntax::Parameter::Kind::VarKeyword) {
      cx.error(Diag::Declaration, each.loc, "a C function cannot have '*' or '**' parameters");
    }
    if (each.default_value != nullptr || each.default_elsewhere) {
      ++signature.optional_count;
    } else if (signature.optional_count > 0) {
      cx.error(Diag::Declaration, each.loc, "a parameter without a default cannot follow one that has one");
    }
    signature.parameters.push_back({declared.name, declared.type});
  }
  if (signature.result->is(Kind::Array) || signature.result->is(Kind::Function)) {
    cx.error(Diag::Declaration, source.result != nullptr ? source.result->loc : of.function->loc,
             "a function cannot return '{}'", signature.result->name);
  }
  if (has_body && signature.result->is(Kind::Reference)) cx.unsupported(of.function->loc, "returning a C++ reference");

  // C++ fills in the defaults of its own functions.
  if (signature.optional_count > 0 && !(of.is_extern && cx.module.uses_cpp))
    signature.optional_pointer = optional_record(cx, signature);
  set_failure(cx, exception_clause(source, of), of, signature);
  return cx.types.function(std::move(signature));
}

Scope* instance_scope(Context& cx, const Substitutions& substitutions) {
  if (substitutions.empty()) return cx.scope;
  return cx.module.own(Scope{.form = Scope::Form::Comprehension,
                             .parent = cx.scope,
                             .substitutions = substitutions,
                             .function = cx.scope->function,
                             .sees_enclosing_class = true});
}

std::vector<Substitutions> instantiations(Context& cx, const std::vector<syntax::Parameter>& parameters,
                                          const Decorators& decorators) {
  const Enter quietly(cx);
  ++cx.muted;
  std::vector<Substitutions> all(1);
  std::set<TypeRef> seen;
  for (size_t index = 0; index < parameters.size(); ++index) {
    const auto resolve = [&] {
      declared_parameter(cx, parameters[index], decorators, nullptr);
      if (parameters[index].name_as_type != nullptr) resolve_type(cx, *parameters[index].name_as_type);
    };
    for (const TypeRef fused : fused_types_in(cx, resolve)) {
      if (!seen.insert(fused).second) continue;
      if (all.size() * fused->members.size() > limits::kFusedInstances) {
        throw limits::Exceeded(fmt::format("these fused types have over {} combinations", limits::kFusedInstances),
                               "give parameters that go together the same fused type", parameters[index].name.loc);
      }
      std::vector<Substitutions> extended;
      for (const Substitutions& before : all) {
        for (const TypeRef member : fused->members) extended.emplace_back(before).push_back({fused, member, index});
      }
      all = std::move(extended);
    }
  }
  if (seen.empty()) all.clear();
  return all;
}

}  // namespace pyxc::sema
