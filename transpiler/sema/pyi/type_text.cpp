// Python's types for C's, for annotations and for values.
#include <algorithm>

#include "sema/pyi/writer.h"
#include "syntax/parser.h"
#include "syntax/unparse.h"

namespace pyxc::sema::pyi {
namespace {

std::string builtin_class_text(Writer& out, const std::string& name) {
  const std::string text = out.builtin(name);
  if (name == "dict") return fmt::format("{0}[{1}, {1}]", text, out.any());
  if (name == "tuple") return fmt::format("{}[{}, ...]", text, out.any());
  return name == "list" || name == "set" || name == "frozenset" ? fmt::format("{}[{}]", text, out.any()) : text;
}

std::string instance_text(Writer& out, TypeRef type) {
  if (type->is_builtin()) return builtin_class_text(out, type->cls->name);
  const ExtensionClass* cls = extension_class(out.cx, type);
  if (cls == nullptr || cls->checked->is_internal) return out.any();
  if (!cls->checked->is_imported) return cls->checked->python_name;
  if (type->cls->module == "numpy" && type->cls->name == "ndarray")
    return fmt::format("{}[{}]", out.name("numpy.typing", "NDArray"), out.any());
  return out.name(type->cls->module, type->cls->name);
}

std::string c_text_type(Writer& out, Use use) {
  const Directives& directives = out.cx.directives;
  if (use == Use::Result) {
    const std::string_view name = directives.text("c_string_type");
    return out.builtin(name == "unicode" ? "str" : std::string(name));
  }
  const std::string bytes = out.builtin("bytes") + " | " + out.builtin("bytearray");
  return directives.text("c_string_encoding").empty() ? bytes : bytes + " | " + out.builtin("str");
}

std::string collection_text(Writer& out, const char* result_class, TypeRef item, Use use) {
  const std::string holder = use == Use::Result ? out.builtin(result_class) : out.name("collections.abc", "Iterable");
  return fmt::format("{}[{}]", holder, python_type(out, item, use));
}

std::string cpp_class_text(Writer& out, const types::Record& record, Use use) {
  const std::string& name = record.template_name.empty() ? record.cname : record.template_name;
  const auto argument = [&](size_t index) { return python_type(out, record.arguments[index], use); };
  if (name == "std::string" || name == "std::string_view") return c_text_type(out, use);
  if (name == "std::complex") return out.builtin("complex");
  if (record.arguments.empty()) return out.any();
  if (name == "std::vector" || name == "std::list") return collection_text(out, "list", record.arguments[0], use);
  if (name == "std::set" || name == "std::unordered_set") return collection_text(out, "set", record.arguments[0], use);
  if (record.arguments.size() < 2) return out.any();
  if (name == "std::pair") return fmt::format("{}[{}, {}]", out.builtin("tuple"), argument(0), argument(1));
  if (name != "std::map" && name != "std::unordered_map") return out.any();
  if (use == Use::Result) return fmt::format("{}[{}, {}]", out.builtin("dict"), argument(0), argument(1));
  // A mapping's type of key is invariant, so a union there would refuse each of its members.
  const std::string key = argument(0).find('|') == std::string::npos ? argument(0) : out.any();
  return fmt::format("{}[{}, {}]", out.name("collections.abc", "Mapping"), key, argument(1));
}

std::string record_text(Writer& out, TypeRef type, Use use) {
  if (type->is_cpp_class()) return cpp_class_text(out, *type->record, use);
  if (!type->is_tuple()) {
    const std::string holder = use == Use::Result ? out.builtin("dict") : out.name("collections.abc", "Mapping");
    return fmt::format("{}[{}, {}]", holder, out.builtin("str"), out.any());
  }
  std::vector<std::string> items;
  for (const types::Field& field : type->record->fields) items.push_back(python_type(out, field.type, use));
  return fmt::format("{}[{}]", out.builtin("tuple"), comma_separated(items));
}

std::string union_text(Writer& out, const std::vector<TypeRef>& members, Use use) {
  std::set<std::string> seen;
  std::string text;
  for (const TypeRef member : members) {
    const std::string each = python_type(out, member, use);
    if (seen.insert(each).second) text += (text.empty() ? "" : " | ") + each;
  }
  return text;
}

std::string enumeration_text(Writer& out, TypeRef type, Use use) {
  const Entity* entity = out.cx.main_scope->find(type->enumeration->name);
  const bool is_own_class = entity != nullptr && entity->form == Entity::Form::Type && entity->is_also_global &&
                            out.bound.contains(entity->name);
  return use == Use::Result && is_own_class ? entity->name : out.builtin("int");
}

// Whether the name, or the first of a chain of attributes, is one that Python code of the module binds.
bool starts_at_global(Writer& out, const syntax::Expr& expr) {
  if (const auto* attribute = expr.as<syntax::Attribute>()) return starts_at_global(out, *attribute->value);
  const auto* name = expr.as<syntax::Name>();
  if (name == nullptr) return false;
  const Entity* entity = out.cx.main_scope->find(name->id);
  if (entity == nullptr) return true;
  return entity->form == Entity::Form::Global || (entity->form == Entity::Form::Module && entity->is_also_global);
}

std::string reference_text(Writer& out, const syntax::Expr& expr, Use use) {
  // In an annotation, the names that Python and C share are Python's.
  static const std::set<std::string> kShared = {"int",  "float", "complex", "bool",      "object", "list",
                                                "dict", "set",   "tuple",   "frozenset", "type"};
  if (const std::string name = builtin_name(out.cx, expr); kShared.contains(name)) return syntax::unparse(expr);
  const TypeRef type = as_type(out.cx, expr);
  if (type != nullptr && (!type->is_object() || expr.is<syntax::Name>())) return python_type(out, type, use);
  if (starts_at_global(out, expr)) return syntax::unparse(expr);
  return type != nullptr ? python_type(out, type, use) : out.any();
}

std::string annotation_list(Writer& out, const syntax::Exprs& items, Use use) {
  std::vector<std::string> texts;
  for (const syntax::Expr* item : items) texts.push_back(annotation_text(out, *item, use));
  return comma_separated(texts);
}

std::string subscript_text(Writer& out, const syntax::Subscript& subscript, Use use) {
  const TypeRef type = as_type(out.cx, subscript);
  if (type != nullptr && !type->is_object() && !type->is_tuple() && !type->is(Kind::Error))
    return python_type(out, type, use);
  const std::string base = annotation_text(out, *subscript.value, use);
  if (base == out.any() || base.ends_with(']')) return base;
  const auto* several = subscript.index->as<syntax::Tuple>();
  const std::string form = library_name(out.cx, *subscript.value);
  if (form == "Literal" || (several != nullptr && several->elements.empty())) return syntax::unparse(subscript);
  if (several == nullptr) return fmt::format("{}[{}]", base, annotation_text(out, *subscript.index, use));
  if (form == "Annotated") return annotation_text(out, *several->elements[0], use);
  return fmt::format("{}[{}]", base, annotation_list(out, several->elements, use));
}

}  // namespace

std::string Writer::name(const std::string& module, const std::string& member) {
  if (!bound.contains(member)) {
    const bool is_taken = std::any_of(imported_names.begin(), imported_names.end(), [&](const auto& each) {
      return each.first != module && each.second.contains(member);
    });
    if (!is_taken) {
      imported_names[module].insert(member);
      return member;
    }
  }
  const Entity* own = cx.main_scope->find(member);
  if (own != nullptr && own->text == module + "." + member) return member;
  imported_modules.insert(module);
  std::string alias = "_" + module;
  std::replace(alias.begin(), alias.end(), '.', '_');
  return alias + "." + member;
}

std::string comma_separated(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ", ") + item;
  return text;
}

std::string python_type(Writer& out, TypeRef type, Use use) {
  if (type->is_c_string()) return c_text_type(out, use);
  switch (type->kind) {
    case Kind::Void: return "None";
    case Kind::Bool: return out.builtin("bool");
    case Kind::Integer:
      if (type->character != types::Character::Unicode) return out.builtin("int");
      return use == Use::Result ? out.builtin("str") : out.builtin("str") + " | " + out.builtin("int");
    case Kind::Enum: return enumeration_text(out, type, use);
    case Kind::Float: return out.builtin("float");
    case Kind::Complex: return out.builtin("complex");
    case Kind::Array: return collection_text(out, "list", type->element, use);
    case Kind::Reference: return python_type(out, type->element, use);
    case Kind::Record: return record_text(out, type, use);
    case Kind::Object: return instance_text(out, type);
    case Kind::Fused: return union_text(out, type->members, use);
    case Kind::View:
      // Type checkers know that a NumPy array is a buffer only from Python 3.12.
      if (use == Use::Result || out.cx.options.python_minor < 12) return out.any();
      return out.name("collections.abc", "Buffer");
    default: return out.any();
  }
}

std::string annotation_text(Writer& out, const syntax::Expr& annotation, Use use) {
  switch (annotation.kind) {
    case syntax::ExprKind::StringLiteral: {
      const syntax::Expr* inner =
          syntax::parse_expression(annotation.get<syntax::StringLiteral>().text, annotation.loc, {}, out.cx.tree);
      if (inner != nullptr) return annotation_text(out, *inner, use);
      const TypeRef type = as_type(out.cx, annotation);
      return type != nullptr ? python_type(out, type, use) : out.any();
    }
    case syntax::ExprKind::Constant: return syntax::unparse(annotation);
    case syntax::ExprKind::Name:
    case syntax::ExprKind::Attribute: return reference_text(out, annotation, use);
    case syntax::ExprKind::Subscript: return subscript_text(out, annotation.get<syntax::Subscript>(), use);
    case syntax::ExprKind::List: return "[" + annotation_list(out, annotation.get<syntax::List>().elements, use) + "]";
    case syntax::ExprKind::Starred: return "*" + annotation_text(out, *annotation.get<syntax::Starred>().value, use);
    case syntax::ExprKind::BinOp: {
      const auto& either = annotation.get<syntax::BinOp>();
      if (either.op != syntax::BinaryOperator::Or) return out.any();
      return annotation_text(out, *either.left, use) + " | " + annotation_text(out, *either.right, use);
    }
    default: return out.any();
  }
}

std::string literal_class(const syntax::Expr& value) {
  using Prefix = syntax::StringLiteral::Prefix;
  using Value = syntax::Constant::Value;
  switch (value.kind) {
    case syntax::ExprKind::IntLiteral: return "int";
    case syntax::ExprKind::FloatLiteral: return value.get<syntax::FloatLiteral>().imaginary ? "complex" : "float";
    case syntax::ExprKind::JoinedStr: return "str";
    case syntax::ExprKind::Tuple: return "tuple";
    case syntax::ExprKind::List: return "list";
    case syntax::ExprKind::Set: return "set";
    case syntax::ExprKind::Dict: return "dict";
    case syntax::ExprKind::StringLiteral: {
      const Prefix prefix = value.get<syntax::StringLiteral>().prefix;
      return prefix == Prefix::Char ? "" : prefix == Prefix::Bytes ? "bytes" : "str";
    }
    case syntax::ExprKind::Constant: {
      const Value constant = value.get<syntax::Constant>().value;
      return constant == Value::True || constant == Value::False ? "bool" : "";
    }
    case syntax::ExprKind::UnaryOp: {
      const auto& unary = value.get<syntax::UnaryOp>();
      const bool is_number = unary.operand->is<syntax::IntLiteral>() || unary.operand->is<syntax::FloatLiteral>();
      return is_number && unary.op == syntax::UnaryOperator::Minus ? literal_class(*unary.operand) : "";
    }
    default: return "";
  }
}

std::string value_type(Writer& out, const syntax::Expr& value) {
  if (const std::string name = literal_class(value); !name.empty()) return builtin_class_text(out, name);
  if (const auto* call = value.as<syntax::Call>()) {
    const TypeRef made = as_type(out.cx, *call->function);
    if (made != nullptr && made->is_extension()) return python_type(out, made, Use::Result);
  }
  const Entity* named = static_entity(out.cx, value);
  if (named != nullptr && named->form == Entity::Form::Enumerator) return python_type(out, named->type, Use::Result);
  return out.any();
}

std::string type_parameter_list(Writer& out, const std::vector<syntax::TypeParameter>& parameters) {
  using Form = syntax::TypeParameter::Kind;
  if (parameters.empty() || out.cx.options.python_minor < 12) return "";
  std::vector<std::string> texts;
  for (const syntax::TypeParameter& each : parameters) {
    const char* stars = each.kind == Form::TypeVar ? "" : each.kind == Form::TypeVarTuple ? "*" : "**";
    texts.push_back(stars + each.name.text + (each.bound != nullptr ? ": " + syntax::unparse(*each.bound) : ""));
  }
  return "[" + comma_separated(texts) + "]";
}

}  // namespace pyxc::sema::pyi
