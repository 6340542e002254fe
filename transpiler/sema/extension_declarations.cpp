// Declares extension types: their names, bases and fields, and from those the instance struct in Cython's layout.
// A type may be met up to three times: declared forward, declared in a .pxd file, and defined.
#include <algorithm>

#include "sema/compile_time.h"
#include "sema/extension_class.h"

namespace pyxc::sema {
namespace {

using syntax::Visibility;

const std::string& bound_name(const ClassSyntax& source) {
  return source.c_class != nullptr && !source.c_class->as_name.empty() ? source.c_class->as_name : source.name.text;
}

bool is_extern_class(Context& cx, const ClassSyntax& source) {
  return source.c_class != nullptr &&
         (cx.extern_block != nullptr || source.c_class->modifiers.visibility == Visibility::Extern);
}

ExtensionClass& create_class(Context& cx, const ClassSyntax& source) {
  Scope& module = cx.scope->module();
  const bool is_extern = is_extern_class(cx, source);
  std::string home = is_extern && !source.c_class->module.empty() ? source.c_class->module : module.qualified_name;
  if (home == "__builtin__") home = "builtins";

  auto* checked = cx.module.own(checked::ExtensionType{.loc = source.name.loc, .python_name = source.name.text});
  checked->is_imported = is_extern || &module != cx.main_scope;
  checked->cname = cx.unique_cname("pyxc_class_", source.name.text);
  checked->type = cx.types.instance({
      .form = types::Class::Form::Extension,
      .name = source.name.text,
      .module = home,
      .type_object = fmt::format("((PyTypeObject *){}{})", checked->is_imported ? "" : "&", checked->cname),
  });
  auto* scope = cx.module.own(Scope{.form = Scope::Form::Class,
                                    .parent = cx.scope,
                                    .qualified_name = source.name.text,
                                    .class_name = source.name.text,
                                    .extension = checked->type});
  auto* cls = cx.module.own(ExtensionClass{.checked = checked, .type = checked->type, .scope = scope});
  cx.part<Extensions>().by_class[checked->type->cls] = cls;
  cx.part<Extensions>().in_order.push_back(cls);
  declare(cx, *cx.scope,
          {.form = Entity::Form::Type, .name = bound_name(source), .loc = source.name.loc, .type = checked->type});
  return *cls;
}

// The builtin class that an extern declaration only names again, without showing any of its fields; or null.
TypeRef restated_builtin(Context& cx, const ClassSyntax& source) {
  if (!is_extern_class(cx, source)) return nullptr;
  if (source.c_class->module != "builtins" && source.c_class->module != "__builtin__") return nullptr;
  const bool has_members = std::any_of(source.body.begin(), source.body.end(), [](const syntax::Stmt* stmt) {
    return stmt->is<syntax::CVariable>() || stmt->is<syntax::FunctionDef>();
  });
  return has_members ? nullptr : cx.types.builtin(source.name.text);
}

void declare_pending(Context& cx, ExtensionClass& cls, const syntax::Stmt* last);

// Null, after a report, if the class cannot derive from it.
TypeRef base_type(Context& cx, const syntax::Expr& expr) {
  const std::string builtin = builtin_name(cx, expr);
  TypeRef type = builtin.empty() ? nullptr : cx.types.builtin(builtin);
  if (type == nullptr) type = as_type(cx, expr);
  if (type == nullptr) type = annotation_type(cx, expr).type;  // `typing.Dict[str, int]`
  if (type != nullptr && type->is(Kind::Error)) return nullptr;
  if (type == nullptr || !type->is_object()) {
    cx.error(Diag::Declaration, expr.loc, "the first base of an extension type must be an extension type")
        .with_hint("a Python class may follow it, or follow 'object'");
    return nullptr;
  }
  if (ExtensionClass* base = extension_class(cx, type)) {
    if (!base->is_declaring && !base->has_layout) declare_pending(cx, *base, nullptr);
    if (!base->has_layout) {
      cx.error(Diag::Declaration, expr.loc, "the base class '{}' is incomplete here", type->name);
      return nullptr;
    }
  }
  const auto is_one_of = [type](std::initializer_list<const char*> names) {
    return std::any_of(names.begin(), names.end(), [type](const char* name) { return type->is_builtin(name); });
  };
  if (type->cls->is_final || is_one_of({"bool", "slice", "range", "memoryview"})) {
    cx.error(Diag::Declaration, expr.loc, "the base class '{}' is final", type->name);
    return nullptr;
  }
  if (is_one_of({"tuple", "bytes"})) {
    cx.error(Diag::Declaration, expr.loc, "an extension type cannot derive from '{}', whose instances vary in size",
             type->name);
    return nullptr;
  }
  return type;
}

void declare_base(Context& cx, ExtensionClass& cls, const ClassSyntax& source) {
  for (const syntax::Keyword& keyword : source.keywords) {
    cx.error(Diag::Declaration, keyword.value->loc, "an extension type takes no keyword arguments");
  }
  if (source.bases.empty()) return;
  const TypeRef base = base_type(cx, *source.bases[0]);
  if (base == nullptr) return;
  const types::Class* wanted = base == cx.types.object ? nullptr : base->cls;
  if (cls.has_layout) {
    if (wanted != cls.type->cls->base) {
      cx.error(Diag::Declaration, source.bases[0]->loc, "the base class differs from the one declared earlier");
    }
    return;
  }
  cls.type->cls->base = wanted;
  cls.base = extension_class(cx, base);
  if (cls.base == nullptr) return;
  cls.checked->base = cls.base->checked;
  cls.vtable = cls.base->vtable;
}

void add_field(Context& cx, ExtensionClass& cls, ExtensionField field) {
  const bool is_special = field.name == "__weakref__" || field.name == "__dict__";
  if (cls.has_layout && field.is_stored) {
    cx.error(Diag::Declaration, field.loc, "'{}' cannot be added here: the fields of '{}' are declared already",
             field.name, cls.type->name)
        .with_hint("declare it with the others, in the .pxd file");
    return;
  }
  for (const ExtensionClass* level = &cls; level != nullptr; level = level->base) {
    const bool repeats = std::any_of(level->fields.begin(), level->fields.end(),
                                     [&](const ExtensionField& other) { return other.name == field.name; });
    if (repeats && level != &cls && is_special) return;
    if (repeats && level == &cls) {
      cx.error(Diag::Redeclared, field.loc, "'{}' is already declared", field.name);
      return;
    }
  }
  const TypeRef type = field.type;
  if (is_special && !type->is_object()) {
    cx.error(Diag::Declaration, field.loc, "the field '{}' must be a Python object", field.name);
  } else if (type->is(Kind::Void) || type->is(Kind::Function) || type->is(Kind::Reference) ||
             (type->is(Kind::Record) && !type->record->is_complete && !type->record->is_extern)) {
    cx.error(Diag::Declaration, field.loc, "a field cannot have the type '{}'", type->name);
    field.type = cx.types.error;
  } else if (type->is(Kind::Fused)) {
    cx.error(Diag::Fused, field.loc, "a field cannot have a fused type");
    field.type = cx.types.error;
  }
  if (field.cname.empty()) field.cname = cls.type->cls->is_extern ? field.name : member_cname(cx, field.name);
  cls.fields.push_back(std::move(field));
}

void declare_c_field(Context& cx, ExtensionClass& cls, const syntax::CVariable& source) {
  // Not a field: it gives defaults for the old buffer syntax, which the strided access to such buffers does not need.
  if (source.name.text == "__cythonbufferdefaults__") return;
  if (source.value != nullptr && !cls.is_dataclass) {
    cx.error(Diag::Declaration, source.value->loc, "a field of an extension type cannot have a default value")
        .with_hint("assign it in __cinit__ or __init__");
  }
  ExtensionField field{.name = cls.type->cls->is_extern ? source.name.text : mangle(cx, source.name.text),
                       .cname = source.c_name.value_or(""),
                       .type = source.type != nullptr ? resolve_type(cx, *source.type) : cx.types.object,
                       .loc = source.name.loc,
                       .visibility = source.modifiers.visibility,
                       .default_value = source.value};
  if (source.doc != nullptr) field.doc = source.doc->text;
  add_field(cx, cls, std::move(field));
}

// `name: type`. Outside a dataclass, one with a value is an attribute of the class.
bool declare_annotated_field(Context& cx, ExtensionClass& cls, const syntax::AnnAssign& source, Visibility visibility) {
  const auto* name = source.target->as<syntax::Name>();
  if (name == nullptr) return false;
  const std::string pseudo = pseudo_field_kind(cx, *source.annotation);
  if (!cls.is_dataclass && (source.value != nullptr || pseudo == "ClassVar")) return false;
  const std::string mangled = mangle(cx, name->id);
  for (ExtensionField& known : cls.fields) {
    if (!cls.has_layout || known.name != mangled) continue;
    known.annotation = source.annotation;
    known.default_value = source.value;
    return true;
  }
  const TypeRef type = pseudo.empty() ? annotation_type(cx, *source.annotation).type : nullptr;
  add_field(cx, cls,
            {.name = mangled,
             .type = type != nullptr ? type : cx.types.object,
             .loc = name->loc,
             .visibility = visibility,
             .annotation = source.annotation,
             .default_value = source.value,
             .is_stored = pseudo.empty()});
  return pseudo != "ClassVar";
}

// `name = cython.declare(type, visibility="public")`
bool declare_assigned_field(Context& cx, ExtensionClass& cls, const syntax::Expr& target, const syntax::Expr& value) {
  const auto* name = target.as<syntax::Name>();
  const auto* call = value.as<syntax::Call>();
  if (name == nullptr || call == nullptr || magic_name(cx, *call->function) != "declare") return false;
  ExtensionField field{.name = mangle(cx, name->id), .loc = name->loc};
  if (!call->arguments.empty()) field.type = as_type(cx, *call->arguments[0]);
  if (field.type == nullptr) {
    cx.error(Diag::Declaration, call->loc, "the first argument of cython.declare() must be a type");
    return true;
  }
  if (call->arguments.size() > 1 && cls.is_dataclass) {
    field.default_value = call->arguments[1];
  } else if (call->arguments.size() > 1) {
    cx.error(Diag::Declaration, call->arguments[1]->loc, "a field of an extension type cannot have a default value");
  }
  for (const syntax::Keyword& keyword : call->keywords) {
    const auto* text = keyword.value->as<syntax::StringLiteral>();
    if (keyword.name.text != "visibility" || text == nullptr ||
        (text->text != "public" && text->text != "readonly" && text->text != "private")) {
      cx.error(Diag::Declaration, keyword.value->loc, "expected visibility='public', 'readonly' or 'private'");
    } else if (text->text != "private") {
      field.visibility = text->text == "public" ? Visibility::Public : Visibility::Readonly;
    }
  }
  add_field(cx, cls, std::move(field));
  return true;
}

// `cython.declare(name=type, ...)`
bool declare_keyword_fields(Context& cx, ExtensionClass& cls, const syntax::Expr& value) {
  const auto* call = value.as<syntax::Call>();
  if (call == nullptr || magic_name(cx, *call->function) != "declare") return false;
  for (const syntax::Keyword& keyword : call->keywords) {
    ExtensionField field{.name = mangle(cx, keyword.name.text), .loc = keyword.name.loc};
    field.type = as_type(cx, *keyword.value);
    if (field.type == nullptr) {
      cx.error(Diag::Declaration, keyword.value->loc, "this is not a type");
    } else {
      add_field(cx, cls, std::move(field));
    }
  }
  return true;
}

// The annotated fields of a dataclass are attributes, and cannot be assigned if it is frozen.
Visibility annotated_visibility(Context& cx, const ExtensionClass& cls) {
  if (!cls.is_dataclass) return Visibility::Private;
  if (const auto* call = dataclass_decorator(cx, cls.decorators)->as<syntax::Call>()) {
    for (const syntax::Keyword& keyword : call->keywords) {
      const auto* value = keyword.value->as<syntax::Constant>();
      if (keyword.name.text == "frozen" && value != nullptr && value->value == syntax::Constant::Value::True) {
        return Visibility::Readonly;
      }
    }
  }
  return Visibility::Public;
}

void declare_members(Context& cx, ExtensionClass& cls, const syntax::Block& body) {
  const Visibility visibility = annotated_visibility(cx, cls);
  for (const syntax::Stmt* stmt : class_statements(cx, body)) {
    bool is_field = false;
    if (const auto* variable = stmt->as<syntax::CVariable>()) {
      declare_c_field(cx, cls, *variable);
      is_field = true;
    } else if (const auto* annotated = stmt->as<syntax::AnnAssign>()) {
      is_field =
          (annotated->value != nullptr && declare_assigned_field(cx, cls, *annotated->target, *annotated->value)) ||
          declare_annotated_field(cx, cls, *annotated, visibility);
    } else if (const auto* assignment = stmt->as<syntax::Assign>()) {
      is_field = declare_assigned_field(cx, cls, *assignment->targets[0], *assignment->value);
    } else if (const auto* expression = stmt->as<syntax::ExprStmt>()) {
      is_field = declare_keyword_fields(cx, cls, *expression->value);
    } else if (const auto* function = stmt->as<syntax::FunctionDef>()) {
      const Decorators decorators = sort_decorators(cx, function->decorators);
      const bool was_declared = cls.has_layout && cls.methods.contains(mangle(cx, function->name.text));
      if (was_declared || is_c_function(*function, decorators)) {
        declare_c_method(cx, cls, *function, decorators, !cls.has_layout);
      }
    }
    if (is_field) cls.field_statements.insert(stmt);
  }
}

void make_layout(Context& cx, ExtensionClass& cls, const ClassSyntax& source) {
  types::Class& described = *cls.type->cls;
  types::Record record{.name = described.name, .is_extern = described.is_extern, .is_complete = true};
  if (described.is_extern) {
    record.cname = (source.c_class->modifiers.is_typedef ? "" : "struct ") + source.c_class->object_struct_name;
  } else {
    const bool is_named = source.c_class != nullptr && !source.c_class->object_struct_name.empty();
    record.cname =
        "struct " + (is_named ? source.c_class->object_struct_name : cx.unique_cname("pyxc_object_", described.name));
    const TypeRef head = described.base != nullptr ? described.base->layout : cx.types.object->cls->layout;
    record.fields.push_back({checked::kBaseField, checked::kBaseField, head});
  }
  const TypeRef inherited_holder = cls.base != nullptr ? cls.base->checked->vtable_holder : nullptr;
  const bool holds_vtable = !cls.vtable.empty() && inherited_holder == nullptr;
  if (holds_vtable) {
    record.fields.push_back({checked::kVtableField, checked::kVtableField, cx.types.pointer(cx.types.void_pointer)});
  }
  for (const ExtensionField& field : cls.fields) {
    if (field.is_stored) record.fields.push_back({field.name, field.cname, field.type, field.loc});
  }
  described.layout = cx.types.record(std::move(record));
  cls.checked->vtable_holder = holds_vtable ? described.layout : inherited_holder;
  cls.checked->vtable_size = cls.vtable.size();
  if (!cls.vtable.empty()) cls.checked->vtable_cname = cx.unique_cname("pyxc_vtable_", described.name);
  cls.has_layout = true;
  cx.module.extension_types.push_back(cls.checked);
}

void declare_extern_options(ExtensionClass& cls, const syntax::CClassDef& source) {
  using SizeCheck = checked::ExtensionType::SizeCheck;
  if (source.check_size == "error") cls.checked->size_check = SizeCheck::Error;
  if (source.check_size == "ignore") cls.checked->size_check = SizeCheck::Ignore;
}

void declare_once(Context& cx, ExtensionClass& cls, const syntax::Stmt& definition) {
  const ClassSyntax source = class_syntax(definition);
  Enter enter(cx, cls.scope->parent);
  cls.decorators = sort_decorators(cx, source.decorators);
  cx.directives = cls.decorators.directives;
  cx.extern_block = nullptr;
  if (class_option(cx, cls.decorators, "final") == true) cls.type->cls->is_final = true;
  cls.is_dataclass = dataclass_decorator(cx, cls.decorators) != nullptr;
  if (source.c_class != nullptr) declare_extern_options(cls, *source.c_class);
  declare_base(cx, cls, source);
  cx.scope = cls.scope;
  declare_members(cx, cls, source.body);
  if (!cls.has_layout) make_layout(cx, cls, source);
}

// Reads the statements of the class up to `last`; or, with none, as far as gives it a layout.
void declare_pending(Context& cx, ExtensionClass& cls, const syntax::Stmt* last) {
  cls.is_declaring = true;
  while (!cls.undeclared.empty()) {
    const syntax::Stmt* next = cls.undeclared.front();
    cls.undeclared.erase(cls.undeclared.begin());
    declare_once(cx, cls, *next);
    if (last == nullptr || next == last) break;
  }
  cls.is_declaring = false;
}

// The branch of an `IF`, or of `if [not] cython.compiled`, that is taken; null for any other statement.
const syntax::Block* decided_branch(Context& cx, const syntax::Stmt& stmt) {
  if (const auto* choice = stmt.as<syntax::CompileTimeIf>()) return &compile_time_branch(cx, *choice);
  const auto* choice = stmt.as<syntax::If>();
  if (choice == nullptr || choice->branches.size() != 1) return nullptr;
  const syntax::Expr& test = *choice->branches[0].test;
  const auto* negation = test.as<syntax::UnaryOp>();
  const bool is_negated = negation != nullptr && negation->op == syntax::UnaryOperator::Not;
  if (magic_name(cx, is_negated ? *negation->operand : test) != "compiled") return nullptr;
  return is_negated ? &choice->orelse : &choice->branches[0].body;
}

}  // namespace

ClassSyntax class_syntax(const syntax::Stmt& definition) {
  if (const auto* c_class = definition.as<syntax::CClassDef>()) {
    return {c_class->name, c_class->decorators, c_class->bases, c_class->keywords, c_class->body, c_class};
  }
  const auto& plain = definition.get<syntax::ClassDef>();
  return {plain.name, plain.decorators, plain.bases, plain.keywords, plain.body, nullptr};
}

ExtensionClass* extension_class(Context& cx, TypeRef type) {
  if (type == nullptr || !type->is_extension()) return nullptr;
  const auto& known = cx.part<Extensions>().by_class;
  const auto found = known.find(type->cls);
  return found == known.end() ? nullptr : found->second;
}

ExtensionClass* extension_class(Context& cx, const syntax::Stmt& definition) {
  const Entity* entity = cx.scope->find(bound_name(class_syntax(definition)));
  ExtensionClass* cls =
      entity != nullptr && entity->form == Entity::Form::Type ? extension_class(cx, entity->type) : nullptr;
  return cls != nullptr && cls->scope->parent == cx.scope ? cls : nullptr;
}

syntax::Block class_statements(Context& cx, const syntax::Block& body) {
  syntax::Block statements;
  for (const syntax::Stmt* stmt : body) {
    if (const syntax::Block* taken = decided_branch(cx, *stmt)) {
      const syntax::Block branch = class_statements(cx, *taken);
      statements.insert(statements.end(), branch.begin(), branch.end());
    } else {
      statements.push_back(stmt);
    }
  }
  return statements;
}

std::optional<bool> class_option(Context& cx, const Decorators& decorators, const std::string& name) {
  if (const syntax::Expr* mark = decorators.mark(name)) {
    const auto* call = mark->as<syntax::Call>();
    if (call == nullptr || call->arguments.empty()) return true;
    const auto* value = call->arguments[0]->as<syntax::Constant>();
    if (value == nullptr) cx.error(Diag::Directive, call->loc, "'{}' takes True or False", name);
    return value != nullptr && value->value == syntax::Constant::Value::True;
  }
  if (decorators.directives.is_set(name) && decorators.directives.text(name) != "None")
    return decorators.directives.on(name);
  return std::nullopt;
}

void predeclare_extension(Context& cx, const syntax::Stmt& definition) {
  const ClassSyntax source = class_syntax(definition);
  if (const TypeRef builtin = restated_builtin(cx, source)) {
    declare(cx, *cx.scope,
            {.form = Entity::Form::Type, .name = bound_name(source), .loc = source.name.loc, .type = builtin});
    return;
  }
  ExtensionClass* cls = extension_class(cx, definition);
  if (cls == nullptr) cls = &create_class(cx, source);
  if (source.c_class != nullptr && !source.c_class->has_body) return;
  cls->undeclared.push_back(&definition);
  if (is_extern_class(cx, source)) {
    cls->type->cls->is_extern = cx.extern_block != nullptr && !source.c_class->object_struct_name.empty();
    if (!source.c_class->module.empty() && source.c_class->module != "__builtin__") {
      cls->type->cls->module = source.c_class->module;
    }
  }
}

void declare_extension(Context& cx, const syntax::Stmt& definition) {
  ExtensionClass* cls = extension_class(cx, definition);
  if (cls == nullptr) return;
  if (std::find(cls->undeclared.begin(), cls->undeclared.end(), &definition) == cls->undeclared.end()) return;
  declare_pending(cx, *cls, &definition);
}

}  // namespace pyxc::sema
