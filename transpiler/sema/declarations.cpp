// C declarations: variables, functions, typedefs, records, fused types and extern blocks.
#include "base/whereabouts.h"
#include "sema/compile_time.h"
#include "sema/cpp_model.h"
#include "sema/definitions.h"
#include "sema/extension.h"
#include "sema/header_imports.h"
#include "sema/modules.h"
#include "sema/parts.h"
#include "sema/record_nesting.h"
#include "syntax/walk.h"

namespace pyxc::sema {
namespace {

using K = syntax::StmtKind;
using Form = Entity::Form;
using syntax::Visibility;

bool is_extern(const Context& cx, const syntax::Modifiers& modifiers) {
  return cx.extern_block != nullptr || modifiers.visibility == Visibility::Extern;
}

// Visits the statements of a module that can declare something, with the extern block that each is in.
void for_each_declaration(Context& cx, const syntax::Block& body,
                          const std::function<void(const syntax::Stmt&)>& visit) {
  for (const syntax::Stmt* each : body) {
    if (const auto* choice = each->as<syntax::CompileTimeIf>()) {
      for_each_declaration(cx, compile_time_branch(cx, *choice), visit);
    } else if (const auto* definition = each->as<syntax::CompileTimeDef>()) {
      define_compile_time(cx, *definition);
    } else if (const auto* block = each->as<syntax::ExternBlock>()) {
      visit(*each);
      const Enter inside(cx);
      cx.extern_block = block;
      for_each_declaration(cx, block->body, visit);
    } else if (each->is<syntax::If>() || each->is<syntax::Try>() || each->is<syntax::With>()) {
      const Enter inside(cx);
      if (const auto* with = each->as<syntax::With>()) {
        for (const auto& item : with->items) {
          const auto* call = item.context->as<syntax::Call>();
          const auto name = call != nullptr ? magic_name(cx, *call->function) : std::nullopt;
          if (name && Directives::exists(*name)) apply_directive(cx, cx.directives, *name, *call);
        }
      }
      syntax::for_each_child(
          *each, [](const syntax::Expr&) {},
          [&](const syntax::Stmt& child) { for_each_declaration(cx, {&child}, visit); });
    } else {
      visit(*each);
    }
  }
}

void declare_type(Context& cx, const syntax::Identifier& name, TypeRef type) {
  const Entity* earlier = cx.scope->find(name.text);
  if (earlier != nullptr && earlier->form == Form::Type && earlier->type->is(Kind::Record) &&
      earlier->type->record == type->record)
    return;
  declare(cx, *cx.scope,
          {.form = Form::Type, .name = name.text, .loc = name.loc, .type = type, .members = cpp_members(cx, type)});
}

TypeRef predeclare_record(Context& cx, const syntax::CStruct& source) {
  const std::string& name = source.name.text;
  if (const Entity* earlier = cx.scope->find(name);
      earlier != nullptr && earlier->form == Form::Type && earlier->type->is(Kind::Record)) {
    return earlier->type;
  }
  const std::string keyword = source.is_union ? "union " : "struct ";
  TypeRef type = nullptr;
  if (is_extern(cx, source.modifiers)) {
    // Declarations of one C struct in several files are of one type.
    const std::string cname = (source.modifiers.is_typedef ? "" : keyword) + extern_cname(cx, name, source.c_name);
    type = cx.types.alias(cx.types.opaque(cname), name);
  } else {
    const std::string tag =
        source.c_name.value_or(source.modifiers.visibility == Visibility::Public ? name : cx.unique_cname("s_", name));
    type = cx.types.declared_in(cx.types.record({.name = name, .cname = keyword + tag}),
                                cx.scope->module().qualified_name, source.modifiers.is_typedef);
  }
  type->record->form = source.is_union ? types::Record::Form::Union : types::Record::Form::Struct;
  declare_type(cx, source.name, type);
  return type;
}

void add_field(Context& cx, types::Record& record, const syntax::Identifier& name,
               const std::optional<std::string>& c_name, TypeRef type) {
  note_position(name.loc);
  TypeRef held = type;
  while (held->is(Kind::Array)) held = held->element;
  if (record.field(name.text) != nullptr) {
    if (!record.is_extern) cx.error(Diag::Redeclared, name.loc, "'{}' is already a field", name.text);
  } else if (type->is_managed() && !record.is_extern) {
    cx.error(Diag::Declaration, name.loc, "a C struct cannot hold '{}'", type->name)
        .with_hint("use a 'cdef class', or a 'PyObject*'");
  } else if (held->is(Kind::Void) || held->is(Kind::Fused) || check_nesting(held, &record)) {
    cx.error(Diag::Declaration, name.loc, "a field cannot have the type '{}'", type->name);
  } else {
    record.fields.push_back(
        {name.text, c_name.value_or(record.is_extern ? name.text : member_cname(cx, name.text)), type, name.loc});
  }
}

void declare_record(Context& cx, const syntax::CStruct& source) {
  types::Record& record = *predeclare_record(cx, source)->record;
  if (!source.has_body) return;
  record.is_packed = source.packed;
  for_each_declaration(cx, source.body, [&](const syntax::Stmt& member) {
    if (const auto* each = member.as<syntax::CVariable>()) {
      add_field(cx, record, each->name, each->c_name,
                each->type != nullptr ? resolve_type(cx, *each->type) : cx.types.object);
    } else if (const auto* function = member.as<syntax::FunctionDef>()) {
      const TypeRef type = resolve_signature(cx, function->signature, {.is_extern = record.is_extern});
      add_field(cx, record, function->name, function->c_name, cx.types.pointer(type));
    }
  });
  record.is_complete = true;
}

void declare_c_variable(Context& cx, const syntax::CVariable& source) {
  const TypeRef type = source.type != nullptr ? resolve_type(cx, *source.type) : cx.types.object;
  const std::string name = mangle(cx, source.name.text);
  if (const Entity* first = cx.scope->find(name);
      first != nullptr && first->form == Form::Variable && first->loc.file == source.loc.file &&
      !is_extern(cx, source.modifiers) && is_in_declaration_file(cx, source.loc)) {
    if (!types::same(first->variable->type, type)) {
      cx.warning(Diag::Redeclared, source.name.loc, "'{}' is already declared as '{}', and keeps that type", name,
                 first->variable->type->name);
    }
    return;
  }
  const bool is_foreign = &cx.scope->module() != cx.main_scope && cx.scope->form == Scope::Form::Module;
  if (!is_extern(cx, source.modifiers) && !is_foreign) {
    const Entity* earlier = cx.scope->find(name);
    if (earlier != nullptr && earlier->form == Form::Variable && cx.scope->form == Scope::Form::Module &&
        types::same(earlier->variable->type, type))
      return;
    check_cpp_variable(cx, type, source.name.loc);
    if (type->is(Kind::Reference)) {
      cx.error(Diag::Declaration, source.name.loc, "a variable cannot be a C++ reference").with_hint("use a pointer");
    }

    Variable* declared = declare_variable(cx, name, type, source.name.loc)->variable;
    if (declared->storage == Variable::Storage::Local && types::holds_cpp_object(type)) {
      // Its constructor and destructor run even if nothing else uses it.
      CppCode use{cx, source.loc};
      emit_evaluate(
          cx, use.finish("(void)" + use.pointer_to(variable(cx, declared, source.loc), true), cx.types.void_, false));
    }
    if (declared->storage != Variable::Storage::Static) return;
    declared->is_exported = source.modifiers.visibility == Visibility::Public;
    if (declared->is_exported || source.c_name) declared->cname = source.c_name.value_or(name);
    if (source.modifiers.api || is_in_declaration_file(cx, source.loc))
      cx.module.exports.push_back({cx.module.name, name, type, declared->cname});
    return;
  }
  Entity entity{.form = Form::Variable, .name = name, .loc = source.name.loc, .type = type};
  entity.variable =
      cx.module.own(Variable{.name = name, .type = type, .storage = Variable::Storage::Extern, .loc = source.loc});
  if (is_extern(cx, source.modifiers)) {
    entity.variable->cname = extern_cname(cx, name, source.c_name);
    if (cx.extern_block == nullptr) cx.module.externs.push_back(entity.variable);
  } else {
    entity.text = cx.unique_cname("imported_", name);
    entity.variable->cname = "(*" + entity.text + ")";
    offer_imported_symbol(cx, {cx.scope->qualified_name, name, type, entity.text});
  }
  declare(cx, *cx.scope, entity);
}

void declare_function(Context& cx, const syntax::FunctionDef& source) {
  if (declare_cpp_function(cx, source)) return;
  Entity* entity = cx.scope->find(source.name.text);
  Callable* earlier = entity != nullptr && entity->form == Form::Callable ? entity->callable : nullptr;
  if (source.form == syntax::FunctionDef::Form::Def) {
    const Enter quietly(cx);
    ++cx.muted;
    const bool is_declared =
        earlier != nullptr && earlier->linkage == Callable::Linkage::Defined && !earlier->source->has_body;
    if (!is_declared && !is_c_function(source, sort_decorators(cx, source.decorators))) return;
  }
  if (earlier != nullptr && earlier->linkage != Callable::Linkage::Defined && &earlier->scope->module() != cx.scope)
    earlier = nullptr;
  if (earlier != nullptr && earlier->linkage == Callable::Linkage::Extern && !source.has_body) {
    Callable* overload = declare_callable(cx, source, {}, nullptr);
    if (types::same(overload->type, earlier->type)) {
      if (overload->cname == earlier->cname) entity->callable = overload;  // else Cython keeps the first
    } else {
      earlier->overloads.push_back(overload);
    }
    return;
  }
  Callable* callable = declare_callable(cx, source, {}, earlier);
  if (earlier == nullptr)
    declare(cx, *cx.scope,
            {.form = Form::Callable, .name = callable->name, .loc = source.name.loc, .callable = callable});
}

// A member such as `vector[floating]` stands for one type for each member of the fused types in it.
void add_fused_members(Context& cx, const syntax::TypeExpr& written, std::vector<TypeRef>& members) {
  TypeRef type = nullptr;
  const std::vector<TypeRef> open = fused_types_in(cx, [&] { type = resolve_type(cx, written); });
  if (open.empty()) return members.push_back(type);
  for (const TypeRef actual : open[0]->members) {
    const Enter instance(cx, instance_scope(cx, {{open[0], actual, 0}}));
    add_fused_members(cx, written, members);
  }
}

void declare_typedef(Context& cx, const syntax::CTypedef& source) {
  const std::string& name = source.name.text;
  const std::string cname = is_extern(cx, source.modifiers) ? extern_cname(cx, name, source.c_name) : "";
  const TypeRef type = cx.types.alias(resolve_type(cx, *source.type), name, cname);
  if (cname.empty()) cx.types.declared_in(type, cx.scope->module().qualified_name, true);
  declare_type(cx, source.name, type);
}

void declare_include(Context& cx, const syntax::ExternBlock& block) {
  if (!cx.scope->module().is_stub && (block.header || !block.verbatim.empty())) cx.module.has_extern_blocks = true;
  check_extern_block_later(cx, block);
  std::string header = block.header.value_or("");
  if (!header.empty() && !header.starts_with('<')) header = '"' + header + '"';
  for (const checked::Include& earlier : cx.module.includes) {
    if (earlier.header == header) header.clear();
  }
  if (!header.empty() || !block.verbatim.empty()) cx.module.includes.push_back({header, block.verbatim, block.loc});
}

TypeRef required_type(Context& cx, const syntax::Expr& expr) {
  const TypeRef type = as_type(cx, expr);
  if (type == nullptr) cx.error(Diag::Declaration, expr.loc, "this is not a type");
  return type != nullptr ? type : cx.types.error;
}

// `name = cython.declare(...)`, `cython.struct(...)`, `cython.union(...)`, `cython.typedef(...)` or
// `cython.fused_type(...)`.
void declare_by_assignment(Context& cx, const syntax::Assign& assignment) {
  const auto* target = assignment.targets[0]->as<syntax::Name>();
  if (target == nullptr) return;
  const syntax::Identifier name{target->id, target->loc};
  if (const syntax::Call* call = as_declare_call(cx, *assignment.value); call != nullptr && !call->arguments.empty()) {
    declare_variable(cx, mangle(cx, name.text), required_type(cx, *call->arguments[0]), name.loc);
    return;
  }
  if (!is_type_definition(cx, assignment)) return;
  const auto& call = assignment.value->get<syntax::Call>();
  const std::string maker = *magic_name(cx, *call.function);
  if (maker == "struct" || maker == "union") {
    const TypeRef type =
        cx.types.record({.form = maker == "union" ? types::Record::Form::Union : types::Record::Form::Struct,
                         .name = name.text,
                         .cname = maker + " " + cx.unique_cname("s_", name.text),
                         .is_complete = true});
    declare_type(cx, name, type);
    for (const syntax::Keyword& each : call.keywords)
      add_field(cx, *type->record, each.name, {}, required_type(cx, *each.value));
    return;
  }
  std::vector<TypeRef> members;
  for (const syntax::Expr* each : call.arguments) members.push_back(required_type(cx, *each));
  declare_type(cx, name,
               maker == "typedef" && !members.empty() ? cx.types.alias(members[0], name.text)
                                                      : fused_type(cx, name.text, members));
}

void declare_by_annotation(Context& cx, const syntax::AnnAssign& assignment) {
  const auto* target = assignment.target->as<syntax::Name>();
  if (target == nullptr) return;
  const std::string name = mangle(cx, target->id);
  const syntax::Call* call = assignment.value != nullptr ? as_declare_call(cx, *assignment.value) : nullptr;
  if (call != nullptr && !call->arguments.empty()) {
    declare_variable(cx, name, required_type(cx, *call->arguments[0]), target->loc);
    return;
  }
  if (cx.scope->form != Scope::Form::Function) return;
  if (cx.scope->find(name) != nullptr || cx.scope->declared_global.contains(name) ||
      cx.scope->declared_nonlocal.contains(name))
    return;
  if (const TypeRef type = annotation_type(cx, *assignment.annotation).type)
    declare_variable(cx, name, type, target->loc);
}

}  // namespace

std::string member_cname(Context& cx, const std::string& name) {
  std::string cname = "m_";
  for (const char each : name)
    cname += static_cast<unsigned char>(each) < 0x80 ? std::string(1, each)
                                                     : fmt::format("x{:02x}", static_cast<unsigned char>(each));
  static_cast<void>(cx);
  return cname;
}

std::string extern_cname(Context& cx, const std::string& name, const std::optional<std::string>& given) {
  if (given) return *given;
  const bool has_namespace = cx.extern_block != nullptr && !cx.extern_block->cpp_namespace.empty();
  if (has_namespace) cx.module.uses_cpp = true;
  return has_namespace ? cx.extern_block->cpp_namespace + "::" + name : name;
}

bool is_in_declaration_file(Context& cx, Loc loc) { return cx.sources.file(loc.file).path.ends_with(".pxd"); }

const syntax::Call* as_declare_call(Context& cx, const syntax::Expr& expr) {
  const auto* call = expr.as<syntax::Call>();
  return call != nullptr && magic_name(cx, *call->function) == "declare" ? call : nullptr;
}

bool is_type_definition(Context& cx, const syntax::Assign& assignment) {
  const auto* call = assignment.value->as<syntax::Call>();
  const auto maker = call != nullptr ? magic_name(cx, *call->function) : std::nullopt;
  return maker == "struct" || maker == "union" || maker == "typedef" || maker == "fused_type";
}

bool is_extension_definition(Context& cx, const syntax::Stmt& stmt) {
  const auto* source = stmt.as<syntax::ClassDef>();
  if (source == nullptr || cx.scope != cx.main_scope) return stmt.is<syntax::CClassDef>();
  const Entity* declared = cx.scope->find(source->name.text);
  if (declared != nullptr && declared->form == Form::Type && declared->type->is_extension() &&
      declared->type->cls->module == cx.module.name)
    return true;
  for (const syntax::Expr* each : source->decorators) {
    const auto* call = each->as<syntax::Call>();
    const auto name = magic_name(cx, call != nullptr ? *call->function : *each);
    if (name == "cclass" || name == "dataclasses.dataclass" || name == "total_ordering") return true;
  }
  return false;
}

Entity* declare_variable(Context& cx, const std::string& name, TypeRef type, Loc loc) {
  TypeRef held = type;
  while (held->element != nullptr) held = held->element;
  if (type->is(Kind::Void) || type->is(Kind::Function) ||
      (type->is(Kind::Record) && !type->record->is_complete && cx.state != nullptr)) {
    cx.error(Diag::Declaration, loc, "a variable cannot have the type '{}'", type->name);
  } else if (held->is(Kind::Fused)) {
    cx.error(Diag::Fused, loc, "no parameter says which member of '{}' is meant", held->name);
    type = cx.types.error;
  }
  Variable* declared = cx.module.own(Variable{.name = name, .type = type, .loc = loc});
  if (cx.scope->form == Scope::Form::Module) {
    declared->storage = Variable::Storage::Static;
    declared->cname = cx.unique_cname("g_", name);
    cx.module.statics.push_back(declared);
  } else {
    declared->owner = cx.state->function;
    declared->is_checked = type->is_managed();
    declared->owner->locals.push_back(declared);
  }
  return declare(cx, *cx.scope, {.form = Form::Variable, .name = name, .loc = loc, .type = type, .variable = declared});
}

void declare_statement(Context& cx, const syntax::Stmt& stmt) {
  note_position(stmt.loc);
  switch (stmt.kind) {
    case K::Import: return declare_import(cx, stmt.get<syntax::Import>());
    case K::ImportFrom: return declare_import_from(cx, stmt.get<syntax::ImportFrom>());
    case K::CVariable: return declare_c_variable(cx, stmt.get<syntax::CVariable>());
    case K::FunctionDef: return declare_function(cx, stmt.get<syntax::FunctionDef>());
    case K::CTypedef: return declare_typedef(cx, stmt.get<syntax::CTypedef>());
    case K::CStruct: return declare_record(cx, stmt.get<syntax::CStruct>());
    case K::CEnum: return declare_enumeration(cx, stmt.get<syntax::CEnum>());
    case K::ExternBlock: return declare_include(cx, stmt.get<syntax::ExternBlock>());
    case K::Assign: return declare_by_assignment(cx, stmt.get<syntax::Assign>());
    case K::AnnAssign: return declare_by_annotation(cx, stmt.get<syntax::AnnAssign>());
    case K::CppClass: return declare_cpp_class(cx, stmt.get<syntax::CppClass>());
    case K::FusedDef: {
      const auto& source = stmt.get<syntax::FusedDef>();
      std::vector<TypeRef> members;
      for (const syntax::TypeExpr* each : source.types) add_fused_members(cx, *each, members);
      return declare_type(cx, source.name, fused_type(cx, source.name.text, members));
    }
    case K::ExprStmt:
      if (const syntax::Call* call = as_declare_call(cx, *stmt.get<syntax::ExprStmt>().value)) {
        for (const syntax::Keyword& each : call->keywords)
          declare_variable(cx, each.name.text, required_type(cx, *each.value), each.name.loc);
      }
      return;
    case K::ClassDef:
    case K::CClassDef:
      if (is_extension_definition(cx, stmt)) declare_extension(cx, stmt);
      return;
    default: return;
  }
}

void declare_module(Context& cx, const syntax::Block& body) {
  // Records and classes may be named before they are declared, also by the files that this one cimports.
  for_each_declaration(cx, body, [&](const syntax::Stmt& stmt) {
    const auto* import = stmt.as<syntax::Import>();
    const auto* from = stmt.as<syntax::ImportFrom>();
    if ((import != nullptr && import->names[0].name == "cython") || (from != nullptr && from->module == "cython"))
      declare_statement(cx, stmt);
    if (const auto* record = stmt.as<syntax::CStruct>()) predeclare_record(cx, *record);
    if (const auto* enumeration = stmt.as<syntax::CEnum>()) predeclare_enumeration(cx, *enumeration);
    if (const auto* cls = stmt.as<syntax::CppClass>()) predeclare_cpp_class(cx, *cls);
    if (is_extension_definition(cx, stmt)) predeclare_extension(cx, stmt);
  });
  for_each_declaration(cx, body, [&](const syntax::Stmt& stmt) {
    declare_statement(cx, stmt);
    note_public_name(cx, stmt);
  });
}

}  // namespace pyxc::sema
