// Declares C++ classes and function templates, and makes the instances of class templates.
#include <algorithm>

#include "sema/compile_time.h"
#include "sema/cpp_model.h"
#include "sema/modules.h"
#include "sema/numbers.h"
#include "sema/parts.h"

namespace pyxc::sema {
namespace {

struct CppClasses {
  std::map<const types::Record*, CppClass*> by_record;
  bool has_header = false;
  int depth = 0;  // of the instances being made
};

void for_each_cpp_member(Context& cx, const syntax::Block& body,
                         const std::function<void(const syntax::Stmt&)>& visit) {
  for (const syntax::Stmt* each : body) {
    if (const auto* choice = each->as<syntax::CompileTimeIf>()) {
      for_each_cpp_member(cx, compile_time_branch(cx, *choice), visit);
    } else {
      visit(*each);
    }
  }
}

void bind_cpp_type(Context& cx, Scope& scope, const syntax::Identifier& name, TypeRef type) {
  scope.names[name.text] = cx.module.own(Entity{
      .form = Entity::Form::Type, .name = name.text, .loc = name.loc, .type = type, .members = cpp_members(cx, type)});
}

CppClass& new_cpp_class(Context& cx, const syntax::CppClass& source, Scope* outer, types::Record record) {
  require_cpp(cx);
  record.form = types::Record::Form::CppClass;
  record.is_complete = true;
  CppClass& cls = *cx.module.own(CppClass{.source = &source, .outer = outer, .is_extern = record.is_extern});
  cls.type = cx.types.record(std::move(record));
  cls.members = cx.module.own(Scope{.form = Scope::Form::Members, .parent = outer});
  cx.part<CppClasses>().by_record[cls.type->record] = &cls;
  bind_cpp_type(cx, *cls.members, source.name, cls.type);
  return cls;
}

// The class that `source` declares in the current scope, which may have been declared there before.
CppClass& named_cpp_class(Context& cx, const syntax::CppClass& source) {
  const Entity* earlier = cx.scope->find(source.name.text);
  CppClass* known =
      earlier != nullptr && earlier->form == Entity::Form::Type ? cpp_class_of(cx, earlier->type) : nullptr;
  if (known != nullptr && known->outer == cx.scope) {
    if (source.has_body && !known->source->has_body) known->source = &source;
    return *known;
  }
  const bool is_extern = cx.extern_block != nullptr || source.modifiers.visibility == syntax::Visibility::Extern;
  const std::string& name = source.name.text;
  const bool is_template = !source.template_parameters.empty();
  std::string cname = is_extern ? extern_cname(cx, name, source.c_name) : source.c_name.value_or(name);
  if (!is_extern && !source.c_name && source.modifiers.visibility != syntax::Visibility::Public) {
    cname = cx.unique_cname("class_", name);
  }
  // Only the instances of a template are ever defined.
  CppClass& cls =
      new_cpp_class(cx, source, cx.scope, {.name = name, .cname = cname, .is_extern = is_extern || is_template});
  cls.is_extern = is_extern;
  cls.is_template = is_template;
  declare(cx, *cx.scope,
          {.form = Entity::Form::Type, .name = name, .loc = source.name.loc, .type = cls.type, .members = cls.members});
  return cls;
}

TypeRef instance_of(Context& cx, CppClass& generic, const std::vector<TypeRef>& arguments, Loc loc);

void inherit(Context& cx, CppClass& cls) {
  for (const syntax::TypeExpr* written : cls.source->bases) {
    TypeRef base = resolve_type(cx, *written);
    // A template that is named bare takes the arguments of the class that derives from it.
    if (CppClass* generic = cpp_class_of(cx, base);
        generic != nullptr && generic->is_template && cls.generic != nullptr) {
      base = instance_of(cx, *generic, cls.type->record->arguments, written->loc);
    }
    if (base->is(Kind::Error)) continue;
    if (!base->is(Kind::Record) || types::derivation_depth(base, cls.type) >= 0) {
      cx.error(Diag::Declaration, written->loc, "a C++ class cannot derive from '{}'", base->name);
      continue;
    }
    cls.type->record->bases.push_back(base);
    const CppClass* parent = cpp_class_of(cx, base);
    if (parent == nullptr) continue;
    // The base's name for itself would hide its template.
    for (const auto& named : parent->members->names) {
      if (named.first != parent->source->name.text) cls.members->names.insert(named);
    }
  }
}

void add_cpp_field(Context& cx, CppClass& cls, const syntax::CVariable& source) {
  const TypeRef type = source.type != nullptr ? resolve_type(cx, *source.type) : cx.types.object;
  if (type->is_managed() && !cls.is_extern) {
    cx.unsupported(source.loc, "a Python object as a field of a C++ class");
    return;
  }
  if (source.value != nullptr) cx.error(Diag::Declaration, source.value->loc, "a field cannot have a default value");
  cls.type->record->fields.push_back({source.name.text, source.c_name.value_or(source.name.text),
                                      type->is(Kind::Reference) ? type->element : type, source.loc});
}

void add_cpp_method(Context& cx, CppClass& cls, const syntax::FunctionDef& source) {
  const std::string& name = source.name.text;
  const bool is_static =
      source.modifiers.is_static || std::any_of(source.decorators.begin(), source.decorators.end(), [](auto* each) {
        return each->template is<syntax::Name>() && each->template get<syntax::Name>().id == "staticmethod";
      });
  const bool is_constructor = name == cls.source->name.text || name == "__init__";
  cls.methods[is_constructor ? "" : name].push_back(
      cx.module.own(Callable{.name = name,
                             .qualified_name = cls.type->name + "." + name,
                             .cname = source.c_name.value_or(name),
                             .loc = source.name.loc,
                             .linkage = cls.is_extern ? Callable::Linkage::Extern : Callable::Linkage::Defined,
                             .source = &source,
                             .scope = cls.members,
                             .is_static = is_static}));
}

void complete_cpp_class(Context& cx, CppClass& cls) {
  if (cls.is_template || cls.is_complete) return;
  cls.is_complete = true;
  const EnterCppDeclaration inside(cx, cls.members, cls.is_extern, cls.type->cname);
  const syntax::Block& body = cls.source->body;
  // The bases may name nested classes, as in `vector[T](_Sequence[T, iterator])`.
  std::vector<CppClass*> nested;
  for_each_cpp_member(cx, body, [&](const syntax::Stmt& member) {
    if (const auto* inner = member.as<syntax::CppClass>()) nested.push_back(&named_cpp_class(cx, *inner));
  });
  inherit(cx, cls);
  for_each_cpp_member(cx, body, [&](const syntax::Stmt& member) {
    const auto* alias = member.as<syntax::CTypedef>();
    if (alias != nullptr && cx.scope->module().is_stub) {
      bind_cpp_type(cx, *cls.members, alias->name, resolve_type(cx, *alias->type));  // a stub is exact
    } else if (alias != nullptr || member.is<syntax::CStruct>() || member.is<syntax::CEnum>()) {
      declare_statement(cx, member);
    }
  });
  for (CppClass* inner : nested) complete_cpp_class(cx, *inner);
  for_each_cpp_member(cx, body, [&](const syntax::Stmt& member) {
    if (const auto* variable = member.as<syntax::CVariable>()) add_cpp_field(cx, cls, *variable);
    if (const auto* function = member.as<syntax::FunctionDef>()) add_cpp_method(cx, cls, *function);
  });
  if (!cls.is_extern) define_cpp_methods(cx, cls);
}

// An integer stands for itself, as a type of that spelling.
TypeRef template_argument(Context& cx, const syntax::TypeOrExpr& argument, Loc loc) {
  TypeRef type = argument.expr != nullptr ? as_type(cx, *argument.expr) : nullptr;
  if (type == nullptr && argument.type != nullptr) {
    const Enter quietly(cx);
    if (argument.expr != nullptr) ++cx.muted;
    type = resolve_type(cx, *argument.type);
  }
  if (argument.expr != nullptr && (type == nullptr || type->is(Kind::Error))) {
    std::optional<std::string> text;
    {
      const Enter quietly(cx);
      ++cx.muted;
      text = constant_text(resolve(cx, *argument.expr));
    }
    if (text) return cx.types.opaque(*text);
    if (argument.type != nullptr) return resolve_type(cx, *argument.type);
    cx.error(Diag::Declaration, argument.expr->loc, "a template argument must be a type or a constant");
    return cx.types.error;
  }
  if (type != nullptr && type->is_managed()) {
    cx.error(Diag::Declaration, loc, "a template argument cannot be the Python type '{}'", type->name)
        .with_hint("C++ would not count its references; use 'PyObject*'");
    return cx.types.error;
  }
  return type != nullptr ? type : cx.types.error;
}

TypeRef instance_of(Context& cx, CppClass& generic, const std::vector<TypeRef>& arguments, Loc loc) {
  std::string key;
  std::string names;
  std::string cnames;
  for (const TypeRef each : arguments) {
    names += (names.empty() ? "" : ",") + each->name;
    cnames += (cnames.empty() ? "" : ", ") + types::c_declaration(each);
    key += fmt::format("{} ", each->is(Kind::Bool) || each->character == types::Character::Unicode ? each->name : "");
  }
  TypeRef& known = generic.instances[key + cnames];
  if (known != nullptr) return known;
  constexpr int kDeepestInstance = 64;
  int& depth = cx.part<CppClasses>().depth;
  if (depth >= kDeepestInstance) {
    cx.diagnostics.error(Diag::Declaration, loc, "'{}' needs ever deeper instances of itself", generic.type->name);
    return known = cx.types.error;
  }
  const std::string& generic_cname = generic.type->cname;
  const std::string cname = generic.is_extern ? fmt::format("{}<{}>", generic_cname, cnames)
                                              : cx.unique_cname("", generic_cname + "_" + names);
  CppClass& cls = new_cpp_class(cx, *generic.source, generic.outer,
                                {.name = fmt::format("{}[{}]", generic.type->name, names),
                                 .cname = cname,
                                 .is_extern = generic.is_extern,
                                 .template_name = generic_cname,
                                 .arguments = arguments});
  cls.generic = &generic;
  known = cls.type;
  const auto& parameters = generic.source->template_parameters;
  for (size_t index = 0; index < parameters.size(); ++index) {
    const syntax::Identifier& name = parameters[index].name;
    bind_cpp_type(cx, *cls.members, name,
                  index < arguments.size()
                      ? arguments[index]
                      : undeclared_cpp_class(cx, fmt::format("pyxc::Argument<{}, {}>", index, cname)));
  }
  ++depth;
  complete_cpp_class(cx, cls);
  --depth;
  return cls.type;
}

bool is_operator_name(const std::string& name) {
  return name.starts_with("operator") && name.size() > 8 && std::ispunct(static_cast<unsigned char>(name[8])) != 0 &&
         name[8] != '_';
}

}  // namespace

EnterCppDeclaration::EnterCppDeclaration(Context& cx, Scope* scope, bool is_extern, const std::string& cpp_namespace)
    : enter_(cx, scope) {
  block_.cpp_namespace = cpp_namespace;
  cx.extern_block = is_extern ? &block_ : nullptr;
  cx.has_gil = true;
  cx.muted = 0;  // what is resolved here is remembered, so its errors would not be met again
}

void require_cpp(Context& cx) {
  cx.module.uses_cpp = true;
  bool& has_header = cx.part<CppClasses>().has_header;
  if (!has_header) cx.module.includes.insert(cx.module.includes.begin(), {.header = "\"pyxc/cpp.h\""});
  has_header = true;
}

CppClass* cpp_class_of(Context& cx, TypeRef type) {
  if (!type->is_cpp_class()) return nullptr;
  const auto& classes = cx.part<CppClasses>().by_record;
  const auto found = classes.find(type->record);
  return found != classes.end() ? found->second : nullptr;
}

Scope* cpp_members(Context& cx, TypeRef type) {
  const CppClass* cls = cpp_class_of(cx, type);
  return cls != nullptr ? cls->members : nullptr;
}

std::vector<Callable*> cpp_methods(Context& cx, TypeRef type, const std::string& name) {
  const CppClass* cls = cpp_class_of(cx, type);
  if (cls == nullptr) return {};
  if (name == "__init__") return cls->initialisers;
  const auto own = cls->methods.find(name);
  std::vector<Callable*> all = own != cls->methods.end() ? own->second : std::vector<Callable*>();
  if (name.empty()) return all;
  for (const TypeRef base : type->record->bases) {
    for (Callable* inherited : cpp_methods(cx, base, name)) all.push_back(inherited);
  }
  return all;
}

TypeRef undeclared_cpp_class(Context& cx, const std::string& cname) {
  const TypeRef type = cx.types.opaque(cname);
  type->record->form = types::Record::Form::CppClass;
  return type;
}

void predeclare_cpp_class(Context& cx, const syntax::CppClass& source) { named_cpp_class(cx, source); }

void declare_cpp_class(Context& cx, const syntax::CppClass& source) {
  CppClass& cls = named_cpp_class(cx, source);
  if (!source.has_body) return;
  if (cls.source != &source && !cls.is_extern) {
    cx.unsupported(source.loc, "defining a C++ class apart from its declaration");
  }
  complete_cpp_class(cx, cls);
}

bool declare_cpp_function(Context& cx, const syntax::FunctionDef& source) {
  const std::string& name = source.name.text;
  Entity* entity = cx.scope->find(name);
  Callable* earlier = entity != nullptr && entity->form == Entity::Form::Callable ? entity->callable : nullptr;
  const bool is_extern = cx.extern_block != nullptr && !source.has_body;
  const bool overloads_template = is_extern && earlier != nullptr && !earlier->source->template_parameters.empty();
  if (source.template_parameters.empty() && !is_operator_name(name) && !overloads_template) return false;
  if (!is_extern) {
    cx.unsupported(source.loc, "defining a C++ function template or operator");
    return true;
  }
  require_cpp(cx);
  // The rest of sema expects a type; `cpp_signature` finds the true one.
  Callable* callable = cx.module.own(Callable{.name = name,
                                              .qualified_name = name,
                                              .cname = extern_cname(cx, name, source.c_name),
                                              .loc = source.name.loc,
                                              .linkage = Callable::Linkage::Extern,
                                              .source = &source,
                                              .scope = cx.scope,
                                              .type = cx.types.function({.result = cx.types.error})});
  cx.callables[&source] = callable;
  if (earlier != nullptr && earlier->linkage == Callable::Linkage::Extern && earlier->scope == cx.scope) {
    earlier->overloads.push_back(callable);
  } else {
    declare(cx, *cx.scope,
            {.form = Entity::Form::Callable, .name = name, .loc = source.name.loc, .callable = callable});
  }
  return true;
}

bool is_cpp_template(Context& cx, TypeRef type) {
  const CppClass* cls = cpp_class_of(cx, type);
  if (cls == nullptr || cls->is_template) return cls != nullptr;
  // Inside an instance, the template's name stands for that instance, and can still be given other arguments.
  for (const Scope* scope = cx.scope; scope != nullptr && cls->generic != nullptr; scope = scope->parent) {
    if (scope == cls->members) return true;
  }
  return false;
}

TypeRef instantiate_cpp_class(Context& cx, TypeRef generic, const std::vector<syntax::TypeOrExpr>& arguments, Loc loc) {
  CppClass* cls = cpp_class_of(cx, generic);
  if (cls->generic != nullptr) cls = cls->generic;
  const auto& parameters = cls->source->template_parameters;
  if (arguments.size() > parameters.size() ||
      (arguments.size() < parameters.size() && !parameters[arguments.size()].optional)) {
    const auto required =
        std::count_if(parameters.begin(), parameters.end(), [](auto& each) { return !each.optional; });
    cx.error(Diag::Declaration, loc, "'{}' takes {} template argument{}, not {}", cls->type->name, required,
             required == 1 ? "" : "s", arguments.size());
    return cx.types.error;
  }
  std::vector<TypeRef> resolved;
  for (const syntax::TypeOrExpr& each : arguments) resolved.push_back(template_argument(cx, each, loc));
  for (TypeRef each : resolved) {
    while (each->is(Kind::Pointer)) each = each->element;
    if (each->is(Kind::Error) || each->is(Kind::Fused)) return each;  // each instance of a function resolves it afresh
  }
  return instance_of(cx, *cls, resolved, loc);
}

void check_cpp_variable(Context& cx, TypeRef type, Loc loc) {
  while (type->is(Kind::Array)) type = type->element;
  const CppClass* cls = cpp_class_of(cx, type);
  if (cls == nullptr) return;
  const std::vector<Callable*> constructors = cpp_methods(cx, type, "");
  if (cls->is_template) {
    cx.error(Diag::Declaration, loc, "the template '{}' needs arguments", type->name)
        .with_hint(fmt::format("as in {}[int]", type->name));
  } else if (!constructors.empty() && choose_overload(cx, constructors, nullptr, {}).callable == nullptr) {
    cx.error(Diag::Declaration, loc, "a variable of '{}' needs a constructor without arguments", type->name)
        .with_hint("hold it through a pointer made with 'new', or in a unique_ptr");
  }
}

}  // namespace pyxc::sema
