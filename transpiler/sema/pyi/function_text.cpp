// The functions, methods and properties of a type stub.
#include <algorithm>

#include "sema/checked_walk.h"
#include "sema/pyi/writer.h"
#include "sema/signature_text.h"
#include "syntax/unparse.h"

namespace pyxc::sema::pyi {
namespace {

using ParameterKind = syntax::Parameter::Kind;

struct ParameterText {
  ParameterKind kind = ParameterKind::Normal;
  std::string name;
  std::string type;           // empty for `self`
  std::string default_value;  // empty if there is none
};

struct Definition {
  std::string name;
  std::string type_parameters;
  std::vector<ParameterText> parameters;
  std::string result;
  std::string doc;
  bool is_async = false;
};

std::string definition_text(const Definition& definition) {
  std::vector<std::string> items;
  ParameterKind previous = ParameterKind::Normal;
  for (const ParameterText& each : definition.parameters) {
    if (previous == ParameterKind::PositionalOnly && each.kind != previous) items.emplace_back("/");
    if (each.kind == ParameterKind::KeywordOnly && previous != each.kind && previous != ParameterKind::VarPositional)
      items.emplace_back("*");
    const char* stars = each.kind == ParameterKind::VarPositional ? "*"
                        : each.kind == ParameterKind::VarKeyword  ? "**"
                                                                  : "";
    items.push_back(stars + each.name + (each.type.empty() ? "" : ": " + each.type) +
                    (each.default_value.empty() ? "" : " = " + each.default_value));
    previous = each.kind;
  }
  if (previous == ParameterKind::PositionalOnly) items.emplace_back("/");
  return fmt::format("{}def {}{}({}) -> {}:{}", definition.is_async ? "async " : "", definition.name,
                     definition.type_parameters, comma_separated(items), definition.result,
                     definition.doc.empty() ? " ...\n" : "\n" + indented(definition.doc));
}

bool is_written_none(const syntax::Expr* value) {
  const auto* constant = value != nullptr ? value->as<syntax::Constant>() : nullptr;
  return constant != nullptr &&
         (constant->value == syntax::Constant::Value::None || constant->value == syntax::Constant::Value::Null);
}

// A default is shown only if it reaches the function object as it is written, which a C type may prevent.
std::string default_text(const syntax::Expr& value, TypeRef type) {
  if (is_written_none(&value)) return "None";
  const std::string name = literal_class(value);
  const bool is_scalar = !name.empty() && name != "tuple" && name != "list" && name != "set" && name != "dict" &&
                         !value.is<syntax::JoinedStr>();
  const bool is_plain_integer = type->is(Kind::Integer) && type->character != types::Character::Unicode &&
                                (type->is_signed || !value.is<syntax::UnaryOp>());
  const bool is_kept = (type->is_object() && (!type->is_builtin() || type->is_builtin(name))) ||
                       (name == "int" && is_plain_integer) || (name == "bool" && type->is(Kind::Bool)) ||
                       (name == "float" && type->is(Kind::Float) && type->bits == 64);
  return is_scalar && is_kept ? syntax::unparse(value) : "...";
}

ParameterText parameter_text(Writer& out, const syntax::Parameter& written, const DeclaredParameter& declared) {
  ParameterText text{written.kind, declared.name, out.any()};
  const bool is_starred = written.kind == ParameterKind::VarPositional || written.kind == ParameterKind::VarKeyword;
  bool takes_none = is_written_none(written.default_value);
  if (written.annotation != nullptr && written.type == nullptr) {
    text.type = annotation_text(out, *written.annotation, Use::Parameter);
  } else if (!is_starred) {
    text.type = python_type(out, declared.type, Use::Parameter);
    takes_none = takes_none || (declared.allows_none && declared.type->is_managed());
  }
  const bool has_none = text.type == out.any() || text.type.ends_with("None") || text.type.starts_with("Optional[");
  if (takes_none && !has_none) text.type += " | None";
  if (written.default_value != nullptr) text.default_value = default_text(*written.default_value, declared.type);
  return text;
}

bool ends_by_leaving(const Body& body, size_t ignored_at_end = 0) {
  if (body.size() <= ignored_at_end) return false;
  const Stmt& last = *body[body.size() - 1 - ignored_at_end];
  if (last.kind == StmtKind::If) return ends_by_leaving(last.body) && ends_by_leaving(last.otherwise);
  if (last.kind == StmtKind::Gil || last.kind == StmtKind::Finally) return ends_by_leaving(last.body);
  return last.kind == StmtKind::Return || last.kind == StmtKind::Raise;
}

std::string returned_type(Writer& out, const Expr* value) {
  while (value->operands.size() == 1 && value->operands[0]->type->is_object() &&
         (value->kind == ExprKind::Block || (value->kind == ExprKind::Cast && value->type == out.cx.types.object)))
    value = value->operands[0];
  using Constant = checked::Constant::Kind;
  if (value->kind == ExprKind::Constant) {
    const Constant kind = value->constant->kind;
    if (kind == Constant::None) return "None";
    if (kind == Constant::True || kind == Constant::False) return out.builtin("bool");
  }
  return python_type(out, value->type, Use::Result);
}

// From the types that the resolver gave to what each instance returns.
std::string inferred_result(Writer& out, const syntax::FunctionDef& source) {
  const Loc loc = source.decorators.empty() ? source.loc : source.decorators[0]->loc;
  std::set<std::string> results;
  bool may_fall_off = false;
  for (const checked::Function* function : out.cx.module.functions) {
    if (function->name != source.name.text || (function->loc != loc && function->loc != source.loc)) continue;
    if (!function->in_tracebacks) continue;
    const auto on_stmt = [&](const Stmt& stmt) {
      if (stmt.kind != StmtKind::Return) return;
      const bool is_implicit = &stmt == function->body.back() && stmt.loc == function->loc;
      if (is_implicit) may_fall_off = may_fall_off || !ends_by_leaving(function->body, 1);
      if (!is_implicit) results.insert(stmt.value == nullptr ? "None" : returned_type(out, stmt.value));
    };
    checked::Walker{.on_stmt = on_stmt}.walk(function->body);
  }
  const bool gives_none = results.erase("None") != 0;
  if (results.empty()) return gives_none || may_fall_off ? "None" : out.any();
  // `ends_by_leaving` does not see every way in which the end is out of reach.
  if (may_fall_off || results.contains(out.any())) return out.any();
  std::string text;
  for (const std::string& each : results) text += (text.empty() ? "" : " | ") + each;
  return gives_none ? text + " | None" : text;
}

std::string result_text(Writer& out, const syntax::FunctionDef& source, const Callable* callable, bool yields) {
  if (source.returns != nullptr) return annotation_text(out, *source.returns, Use::Result);
  if (source.name.text == "__init__") return "None";
  if (yields && source.is_async)
    return fmt::format("{0}[{1}, {1}]", out.name("collections.abc", "AsyncGenerator"), out.any());
  if (yields) return fmt::format("{0}[{1}, {1}, {1}]", out.name("collections.abc", "Generator"), out.any());
  if (callable != nullptr) return python_type(out, callable->type->signature->result, Use::Result);
  return inferred_result(out, source);
}

Definition describe_function(Writer& out, const syntax::FunctionDef& source, const Decorators& decorators,
                             const Callable* callable, bool has_self) {
  Context& cx = out.cx;
  const Enter inside(cx);
  cx.directives = decorators.directives;
  const bool yields = scan_bindings(cx, source.body).yields;
  Definition definition{.name = source.name.text,
                        .type_parameters = type_parameter_list(out, source.type_parameters),
                        .result = result_text(out, source, callable, yields),
                        .doc = docstring_text(source.body),
                        .is_async = source.is_async && !yields};
  const std::vector<syntax::Parameter>& parameters = source.signature.parameters;
  const size_t count = callable != nullptr ? callable->type->signature->parameters.size() : parameters.size();
  for (size_t index = 0; index < count; ++index) {
    DeclaredParameter declared = declared_parameter(cx, parameters[index], decorators, nullptr);
    if (callable != nullptr) {
      const types::Parameter& in_c = callable->type->signature->parameters[index];
      declared.type = in_c.type;
      if (declared.name.empty() || (in_c.name.empty() && !source.has_body)) declared.name = fmt::format("arg{}", index);
    }
    ParameterText& text = definition.parameters.emplace_back(parameter_text(out, parameters[index], declared));
    if (index == 0 && has_self && text.kind <= ParameterKind::Normal) text.type.clear();
  }
  return definition;
}

// Python calls most special methods of an extension type through the wrapper of a slot, whose signature is fixed.
// False if the method is hidden from Python.
bool fit_to_slot(Writer& out, const ExtensionClass& cls, Definition& definition) {
  static const std::set<std::string> kHidden = {"__dealloc__", "__richcmp__", "__getbuffer__", "__releasebuffer__"};
  static const std::set<std::string> kLastIsOptional = {"__pow__", "__rpow__", "__ipow__", "__get__"};
  std::string& name = definition.name;
  if (name == "__nonzero__" || name == "__long__") name = name == "__long__" ? "__int__" : "__bool__";
  if (name == "__cinit__") {
    for (const ExtensionClass* level = &cls; level != nullptr; level = level->base) {
      if (level->checked->special("__init__") >= 0) return false;
    }
    if (definition.parameters.size() < 2) return false;
    name = "__new__";
    definition.parameters[0].name = "cls";
    definition.result = out.name("typing", "Self");
    return true;
  }
  if (kHidden.contains(name)) return false;
  const bool is_special = name.starts_with("__") && name.ends_with("__");
  const bool has_slot = is_special && (cls.checked->special(name) >= 0 || cls.scope->find(name) == nullptr ||
                                       !cls.checked->c_slots.empty());
  if (!has_slot || name == "__init__" || name == "__call__") return true;
  if (name == "__ipow__" && definition.parameters.size() == 2)
    definition.parameters.push_back({ParameterKind::Normal, "modulus", "None"});
  if (kLastIsOptional.contains(name) && definition.parameters.size() == 3) {
    ParameterText& last = definition.parameters[2];
    if (last.type != out.any() && !last.type.ends_with("None")) last.type += " | None";
    last.default_value = "None";
  }
  for (ParameterText& each : definition.parameters) {
    if (each.kind == ParameterKind::Normal) each.kind = ParameterKind::PositionalOnly;
  }
  return true;
}

struct Decoration {
  std::string text;
  Entry::Form form = Entry::Form::Function;
  bool is_static = false;
  bool continues_property = false;
  bool is_unknown = false;  // so the name may be bound to anything
};

Decoration read_decoration(Writer& out, const syntax::FunctionDef& source, const syntax::Exprs& decorators) {
  static const std::map<std::string, const char*> kHomes = {
      {"staticmethod", "builtins"},    {"classmethod", "builtins"}, {"property", "builtins"},
      {"abstractmethod", "abc"},       {"overload", "typing"},      {"final", "typing"},
      {"cached_property", "functools"}};
  Decoration decoration;
  for (const syntax::Expr* decorator : decorators) {
    const std::string name = library_name(out.cx, *decorator);
    const std::string written = syntax::unparse(*decorator);
    if (written == source.name.text + ".setter" || written == source.name.text + ".deleter") {
      decoration.continues_property = true;
      decoration.text += "@" + written + "\n";
    } else if (kHomes.contains(name)) {
      decoration.text += "@" + out.name(kHomes.at(name), name) + "\n";
    } else if (name != "override" && name != "no_type_check") {
      decoration.is_unknown = true;
    }
    if (name == "property") decoration.form = Entry::Form::Property;
    if (name == "overload") decoration.form = Entry::Form::Overloads;
    if (name == "staticmethod") decoration.is_static = true;
  }
  return decoration;
}

}  // namespace

std::string indented(const std::string& lines) {
  std::string text;
  for (const char each : lines) {
    if (each != '\n' && (text.empty() || text.back() == '\n')) text += "    ";
    text += each;
  }
  return text;
}

std::string docstring_text(const syntax::Block& body) {
  const syntax::StringLiteral* literal = syntax::docstring(body);
  if (literal == nullptr || literal->text.empty()) return "";
  const std::string doc = without_indentation(literal->text);
  // 0xED starts each surrogate, which a source file cannot hold.
  const auto needs_escape = [](unsigned char each) {
    return (each < ' ' && each != '\n') || each == '\\' || each == 0xED;
  };
  if (std::any_of(doc.begin(), doc.end(), needs_escape) || doc.ends_with('"') ||
      doc.find("\"\"\"") != std::string::npos)
    return syntax::text_repr(doc) + "\n";
  return "\"\"\"" + doc + "\"\"\"\n";
}

void add_function(Writer& out, Namespace& space, const syntax::FunctionDef& source) {
  const auto found = out.cx.callables.find(&source);
  const Callable* callable = found != out.cx.callables.end() ? found->second : nullptr;
  if (callable != nullptr && callable->is_overridable) {
    if (callable->source != &source || (!source.has_body && callable->linkage != Callable::Linkage::Extern)) return;
  } else if (source.form != syntax::FunctionDef::Form::Def) {
    return;
  } else if (callable != nullptr) {
    // A `def` is a C function either because it is declared as one, or to fill a slot.
    if (space.extension == nullptr || space.extension->methods.contains(source.name.text)) return;
    callable = nullptr;
  }
  const Decorators decorators = sort_decorators(out.cx, source.decorators);
  const Decoration decoration = read_decoration(out, source, decorators.python);
  if (decoration.is_unknown) return add_value(out, space, source.name.text, out.any());
  Definition definition = describe_function(out, source, decorators, callable, space.is_class && !decoration.is_static);
  if (space.extension != nullptr && !fit_to_slot(out, *space.extension, definition)) return;
  const std::string text = decoration.text + definition_text(definition);
  Entry* earlier = space.find(definition.name);
  const auto follows = [earlier](Entry::Form form) { return earlier != nullptr && earlier->form == form; };
  if (decoration.continues_property && !follows(Entry::Form::Property)) {
    add_value(out, space, definition.name, out.any());
  } else if (decoration.continues_property || follows(Entry::Form::Overloads)) {
    // A stub has no place for the function that implements overloads.
    if (decoration.continues_property || decoration.form == Entry::Form::Overloads) earlier->text += text;
  } else {
    add_entry(out, space, {definition.name, decoration.form, text});
  }
}

void add_old_property(Writer& out, Namespace& space, const syntax::PropertyDef& source) {
  Definition getter{.name = source.name.text, .parameters = {{.name = "self"}}, .result = out.any()};
  getter.doc = docstring_text(source.body);
  bool is_writable = false;
  for (const syntax::Stmt* stmt : class_statements(out.cx, source.body)) {
    const auto* accessor = stmt->as<syntax::FunctionDef>();
    if (accessor == nullptr) continue;
    if (accessor->name.text == "__get__") getter.result = result_text(out, *accessor, nullptr, false);
    is_writable = is_writable || accessor->name.text == "__set__";
  }
  std::string text = "@" + out.builtin("property") + "\n" + definition_text(getter);
  if (is_writable) text += fmt::format("@{0}.setter\ndef {0}(self, value: {1}) -> None: ...\n", getter.name, out.any());
  add_entry(out, space, {getter.name, Entry::Form::Property, text});
}

std::string generated_method(Writer& out, const checked::Function& function) {
  Definition definition{.name = function.name, .result = "None"};
  for (const checked::PythonParameter& each : function.python_parameters) {
    const bool is_keyword = each.kind == checked::PythonParameter::Kind::KeywordOnly;
    std::string type = definition.parameters.empty() ? "" : python_type(out, each.variable->type, Use::Parameter);
    if (!type.empty() && type != out.any() && each.variable->type->is_managed()) type += " | None";
    definition.parameters.push_back({is_keyword ? ParameterKind::KeywordOnly : ParameterKind::Normal, each.name, type,
                                     each.has_default ? "..." : ""});
  }
  return definition_text(definition);
}

}  // namespace pyxc::sema::pyi
