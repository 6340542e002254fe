// The classes of a type stub: Python's, extension types, and the enumerations that Python sees.
#include <algorithm>

#include "sema/modules.h"
#include "sema/pyi/writer.h"
#include "syntax/unparse.h"
#include "syntax/walk.h"

namespace pyxc::sema::pyi {
namespace {

constexpr const char* kOrderings[] = {"__lt__", "__le__", "__gt__", "__ge__"};

void add_if_absent(Writer& out, Namespace& members, const std::string& name, const std::string& text) {
  if (members.find(name) == nullptr) add_entry(out, members, {name, Entry::Form::Function, text});
}

void add_binary_method(Writer& out, Namespace& members, const std::string& name, const std::string& operand) {
  const bool is_power = name.ends_with("pow__");
  add_if_absent(out, members, name,
                fmt::format("def {}(self, other: {}{}, /) -> {}: ...\n", name, operand,
                            is_power ? ", modulus: None = None" : "", out.any()));
}

// One slot serves an operator and its reflection, and one all comparisons, so the type has each of their methods.
// Those that it does not define accept no operand.
void add_slot_partners(Writer& out, Namespace& members, const checked::ExtensionType& type) {
  const auto add_partner = [&](const std::string& name, bool works) {
    for (const checked::ExtensionType* level = type.base; level != nullptr; level = level->base) {
      if (!works && level->special(name) >= 0) return;
    }
    if (members.find(name) == nullptr)
      add_binary_method(out, members, name, works ? out.any() : out.name("typing", "Never"));
  };
  for (const char* stem : {"add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "divmod", "pow", "lshift",
                           "rshift", "and", "xor", "or"}) {
    const std::string forward = fmt::format("__{}__", stem);
    const std::string reflected = fmt::format("__r{}__", stem);
    if (members.find(forward) == nullptr && members.find(reflected) == nullptr) continue;
    add_partner(forward, false);
    add_partner(reflected, type.has_c_api_operators);
  }
  const bool has_all = type.total_ordering || type.special("__richcmp__") >= 0;
  const bool has_any = std::any_of(std::begin(kOrderings), std::end(kOrderings),
                                   [&](const char* name) { return type.special(name) >= 0; });
  for (const char* name : kOrderings) {
    if (has_all || has_any) add_partner(name, has_all);
  }
  if (type.get_buffer != nullptr && out.cx.options.python_minor >= 12) {
    add_if_absent(
        out, members, "__buffer__",
        fmt::format("def __buffer__(self, flags: {}, /) -> {}: ...\n", out.builtin("int"), out.builtin("memoryview")));
  }
}

void add_exposed_fields(Writer& out, Namespace& members, const ExtensionClass& cls) {
  for (const ExtensionField& field : cls.fields) {
    if (!field.is_stored || field.name == "__dict__" || field.name == "__weakref__") continue;
    const bool is_writable = field.visibility == syntax::Visibility::Public;
    if (!is_writable && field.visibility != syntax::Visibility::Readonly) continue;
    const std::string type = field.annotation != nullptr ? annotation_text(out, *field.annotation, Use::Result)
                                                         : python_type(out, field.type, Use::Result);
    const std::string text =
        is_writable ? fmt::format("{}: {}\n", field.name, type)
                    : fmt::format("@{}\ndef {}(self) -> {}: ...\n", out.builtin("property"), field.name, type);
    add_entry(out, members, {field.name, is_writable ? Entry::Form::Annotated : Entry::Form::Property, text});
  }
}

// The stub spells them out, because the type lacks some of what a checker adds to a `@dataclass`.
void add_dataclass_members(Writer& out, Namespace& members, const ExtensionClass& cls) {
  const std::string class_variable = out.name("typing", "ClassVar");
  add_value(out, members, "__dataclass_fields__",
            fmt::format("{}[{}[{}, {}]]", class_variable, out.builtin("dict"), out.builtin("str"), out.any()));
  add_value(out, members, "__match_args__",
            fmt::format("{}[{}[{}, ...]]", class_variable, out.builtin("tuple"), out.builtin("str")));
  for (const checked::Function* function : out.cx.module.functions) {
    if (function->role == checked::Function::Role::Python && function->qualified_name == cls.type->name + ".__init__")
      add_if_absent(out, members, "__init__", generated_method(out, *function));
  }
  for (const char* name : kOrderings) {
    if (cls.checked->special(name) >= 0) add_binary_method(out, members, name, cls.checked->python_name);
  }
}

// Whether its instances are larger than those of its base, as CPython judges that.
bool extends_layout(const ExtensionClass& cls, int python_minor) {
  // The struct of an `int` includes its first digit, and the size that the type declares does not.
  const types::Class* base = cls.type->cls->base;
  if (base != nullptr && base->form == types::Class::Form::Builtin && base->name == "int") return true;
  std::vector<types::Field> fields = cls.type->cls->layout->record->fields;
  for (const char* uncounted : {"__weakref__", "__dict__"}) {
    if (python_minor < 12 && fields.back().name == uncounted) fields.pop_back();
  }
  return fields.size() > 1;
}

std::string fill_extension(Writer& out, Namespace& members, ExtensionClass& cls, const ClassSyntax& source) {
  const Enter inside(out.cx, cls.scope);
  out.cx.directives = cls.decorators.directives;
  members.extension = &cls;
  add_exposed_fields(out, members, cls);
  syntax::Block statements = class_statements(out.cx, source.body);
  std::erase_if(statements, [&](const syntax::Stmt* stmt) { return cls.field_statements.contains(stmt); });
  add_statements(out, members, statements);
  if (cls.is_dataclass) add_dataclass_members(out, members, cls);
  add_slot_partners(out, members, *cls.checked);
  if (cls.type->cls->is_final) return "@" + out.name("typing", "final") + "\n";
  // To a type checker, slots say the same.
  if (!extends_layout(cls, out.cx.options.python_minor) || members.find("__slots__") != nullptr) return "";
  return "@" + out.name("typing_extensions", "disjoint_base") + "\n";
}

// What the methods assign to `self`.
void add_instance_attributes(Writer& out, Namespace& members, const syntax::Block& body) {
  for (const syntax::Stmt* each : body) {
    const auto* method = each->as<syntax::FunctionDef>();
    if (method == nullptr || method->signature.parameters.empty()) continue;
    const auto note = [&](const syntax::Expr& target, const syntax::Expr* annotation) {
      const auto* attribute = target.as<syntax::Attribute>();
      const auto* owner = attribute != nullptr ? attribute->value->as<syntax::Name>() : nullptr;
      if (owner == nullptr || owner->id != "self" || members.find(attribute->attribute.text) != nullptr) return;
      add_value(out, members, attribute->attribute.text,
                annotation != nullptr ? annotation_text(out, *annotation, Use::Result) : out.any());
    };
    const syntax::StmtVisitor on_stmt = [&](const syntax::Stmt& stmt) {
      if (const auto* annotated = stmt.as<syntax::AnnAssign>()) note(*annotated->target, annotated->annotation);
      if (const auto* assignment = stmt.as<syntax::Assign>()) {
        for (const syntax::Expr* target : assignment->targets) {
          const auto* several = target->as<syntax::Tuple>();
          for (const syntax::Expr* one : several != nullptr ? several->elements : syntax::Exprs{target})
            note(*one, nullptr);
        }
      }
      if (!stmt.is<syntax::ClassDef>())
        syntax::for_each_child(
            stmt, [](const syntax::Expr&) {}, on_stmt);
    };
    on_stmt(*method);
  }
}

std::string fill_python_class(Writer& out, Namespace& members, const ClassSyntax& source) {
  bool lists_its_fields = false;
  bool varies_in_size = false;
  for (const syntax::Expr* base : source.bases) {
    const std::string name = library_name(out.cx, *base);
    members.is_enum = members.is_enum || name.ends_with("Enum") || name.ends_with("Flag");
    lists_its_fields = lists_its_fields || name == "NamedTuple" || name == "TypedDict" || name == "Protocol";
    varies_in_size = varies_in_size || name == "int" || name == "tuple" || name == "bytes" || name == "namedtuple";
  }
  add_statements(out, members, source.body);
  std::string decoration;
  for (const syntax::Expr* decorator : sort_decorators(out.cx, source.decorators).python) {
    const std::string name = library_name(out.cx, *decorator);
    lists_its_fields = lists_its_fields || name == "dataclass";
    if (name == "dataclass" || name == "final" || name == "runtime_checkable")
      decoration += "@" + syntax::unparse(*decorator) + "\n";
    for (const char* ordering : kOrderings) {
      if (name == "total_ordering") add_binary_method(out, members, ordering, out.any());
    }
  }
  if (!lists_its_fields && !members.is_enum) add_instance_attributes(out, members, source.body);
  // Up to Python 3.11, the dict of such an instance makes it larger.
  if (varies_in_size && out.cx.options.python_minor < 12 && !members.is_enum && members.find("__slots__") == nullptr &&
      decoration.empty())
    decoration = "@" + out.name("typing_extensions", "disjoint_base") + "\n";
  return decoration;
}

std::string base_list(Writer& out, const ClassSyntax& source, const ExtensionClass* cls) {
  std::vector<std::string> items;
  for (const syntax::Expr* base : source.bases) {
    if (builtin_name(out.cx, *base) != "object") items.push_back(annotation_text(out, *base, Use::Result));
  }
  // Only the .pxd may have named it.
  if (source.bases.empty() && cls != nullptr && cls->base != nullptr)
    items.push_back(python_type(out, cls->base->type, Use::Result));
  for (const syntax::Keyword& keyword : source.keywords) {
    if (keyword.name.text == "metaclass" || keyword.name.text == "total")
      items.push_back(keyword.name.text + "=" + annotation_text(out, *keyword.value, Use::Result));
  }
  return items.empty() ? "" : "(" + comma_separated(items) + ")";
}

}  // namespace

void add_class(Writer& out, Namespace& space, const syntax::Stmt& definition) {
  const ClassSyntax source = class_syntax(definition);
  const bool is_extension = !space.is_class && is_extension_definition(out.cx, definition);
  ExtensionClass* cls = is_extension ? extension_class(out.cx, definition) : nullptr;
  if (source.c_class != nullptr && (cls == nullptr || !source.c_class->has_body)) return;
  if (cls != nullptr && (cls->checked->is_imported || cls->checked->is_internal)) return;
  Namespace members{.is_class = true};
  std::string text =
      cls != nullptr ? fill_extension(out, members, *cls, source) : fill_python_class(out, members, source);
  std::string body = docstring_text(source.body);
  for (const Entry& entry : members.entries) {
    const bool is_mangled = entry.name.starts_with("__") && !entry.name.ends_with("__");
    if (!is_mangled) body += entry.text;
  }
  const auto* plain = definition.as<syntax::ClassDef>();
  text += fmt::format("class {}{}{}:{}", source.name.text,
                      plain != nullptr ? type_parameter_list(out, plain->type_parameters) : "",
                      base_list(out, source, cls), body.empty() ? " ...\n" : "\n" + indented(body));
  add_entry(out, space, {source.name.text, Entry::Form::Class, text});
}

void add_enumeration(Writer& out, Namespace& space, const syntax::CEnum& source) {
  if (!source.has_body || (!source.modifiers.cpdef && source.modifiers.visibility != syntax::Visibility::Public))
    return;
  const bool has_class = source.modifiers.cpdef && !source.name.empty();
  if (has_class) {
    std::string body;
    for (const syntax::CEnum::Item& item : source.items) body += item.name.text + " = ...\n";
    add_entry(out, space,
              {source.name.text, Entry::Form::Class,
               fmt::format("class {}({}):\n{}", source.name.text, out.name("enum", "IntEnum"),
                           indented(body.empty() ? "...\n" : body))});
    if (source.scoped || is_in_declaration_file(out.cx, source.loc)) return;
  }
  for (const syntax::CEnum::Item& item : source.items)
    add_value(out, space, item.name.text, has_class ? source.name.text : out.builtin("int"));
}

}  // namespace pyxc::sema::pyi
