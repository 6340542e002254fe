#include "syntax/dump.h"

#include <fmt/core.h>

#include "syntax/unparse.h"
#include "syntax/walk.h"

namespace pyxc::syntax {
namespace {

std::string shown(const std::string& text) { return text; }
std::string shown(std::string_view text) { return std::string(text); }
std::string shown(const char* text) { return text; }
std::string shown(const Identifier& name) { return name.text; }
std::string shown(const Expr* expr) { return expr ? dump(*expr) : ""; }
std::string shown(const TypeExpr* type) { return type ? dump(*type) : ""; }
std::string shown(const std::optional<std::string>& c_name) { return c_name ? text_repr(*c_name) : ""; }
std::string shown(const Pattern* pattern);
std::string shown(const Keyword& keyword);
std::string shown(const Parameter& parameter);
std::string shown(const TypeParameter& parameter);
std::string shown(const TemplateParameter& parameter);
std::string shown(const TypeOrExpr& operand);
std::string shown(const Modifiers& modifiers);
std::string shown(const Signature& signature);
std::string shown(const Alias& alias);
std::string shown(const Block& block);

// Parts that are empty leave no trace.
void add_part(std::string& text, const std::string& part) {
  if (!text.empty() && !part.empty() && part[0] != '\n') text += ' ';
  text += part;
}

template <typename T>
std::string shown(const std::vector<T>& items) {
  std::string text;
  for (const T& item : items) add_part(text, shown(item));
  return text;
}

template <typename... Parts>
std::string words(const Parts&... parts) {
  std::string text;
  (add_part(text, shown(parts)), ...);
  return text;
}

template <typename... Parts>
std::string form(const Parts&... parts) {
  return "(" + words(parts...) + ")";
}

template <typename T>
std::string labelled(const char* label, const T& part) {
  const std::string text = shown(part);
  return text.empty() ? "" : form(label, text);
}

const char* flag(bool is_set, const char* name) { return is_set ? name : ""; }

std::string on_new_line(const std::string& text) {
  std::string result = text.empty() ? "" : "\n  ";
  for (const char c : text) result += c == '\n' ? "\n  " : std::string(1, c);
  return result;
}

std::string shown(const Keyword& keyword) {
  return keyword.name.empty() ? form("**", keyword.value) : form("=", keyword.name, keyword.value);
}

std::string shown(const Parameter& parameter) {
  constexpr const char* kKinds[] = {"positional", "parameter", "*", "keyword", "**"};
  constexpr const char* kClauses[] = {"", "not-None", "or-None"};
  return form(kKinds[static_cast<size_t>(parameter.kind)], parameter.name, labelled("type", parameter.type),
              flag(parameter.name_as_type, "or-type"), kClauses[static_cast<size_t>(parameter.none_clause)],
              labelled(":", parameter.annotation), labelled("=", parameter.default_value),
              flag(parameter.default_elsewhere, "=*"));
}

std::string shown(const TypeParameter& parameter) {
  constexpr const char* kKinds[] = {"TypeVar", "TypeVarTuple", "ParamSpec"};
  return form(kKinds[static_cast<size_t>(parameter.kind)], parameter.name, labelled(":", parameter.bound),
              labelled("=", parameter.default_value));
}

std::string shown(const TemplateParameter& parameter) { return parameter.name.text + flag(parameter.optional, "=*"); }

std::string shown(const TypeOrExpr& operand) {
  if (operand.type && operand.expr) return form("either", operand.type, operand.expr);
  return words(labelled("type", operand.type), operand.expr);
}

std::string shown(const Modifiers& modifiers) {
  constexpr const char* kVisibilities[] = {"", "public", "readonly", "extern"};
  return words(kVisibilities[static_cast<size_t>(modifiers.visibility)], flag(modifiers.api, "api"),
               flag(modifiers.is_inline, "inline"), flag(modifiers.is_static, "static"), flag(modifiers.cpdef, "cpdef"),
               flag(modifiers.is_typedef, "typedef"));
}

std::string shown(const Signature& signature) {
  constexpr const char* kExceptions[] = {"", "noexcept", "except", "except?", "except*", "except+", "except+*"};
  const char* exception = kExceptions[static_cast<size_t>(signature.exception.kind)];
  return words(labelled("result", signature.result), signature.parameters, flag(signature.has_varargs, "..."),
               signature.exception.value ? form(exception, signature.exception.value) : exception,
               flag(signature.nogil, "nogil"), flag(signature.with_gil, "with-gil"), flag(signature.is_const, "const"),
               signature.calling_convention);
}

std::string shown(const Alias& alias) {
  return alias.as_name.empty() ? alias.name : form("as", alias.name, alias.as_name);
}

std::string shown(const Pattern* pattern) {
  std::string parts;
  switch (pattern->kind) {
    case PatternKind::MatchValue: return form("value", pattern->get<MatchValue>().value);
    case PatternKind::MatchSingleton: return form("is", pattern->get<MatchSingleton>().value);
    case PatternKind::MatchSequence: return form("sequence", pattern->get<MatchSequence>().patterns);
    case PatternKind::MatchStar: return form("*", pattern->get<MatchStar>().target);
    case PatternKind::MatchOr: return form("or", pattern->get<MatchOr>().patterns);
    case PatternKind::MatchAs: {
      const auto& node = pattern->get<MatchAs>();
      if (node.pattern) return form("as", node.pattern, node.target);
      return node.target ? node.target->id : "_";
    }
    case PatternKind::MatchMapping: {
      const auto& node = pattern->get<MatchMapping>();
      for (size_t index = 0; index < node.keys.size(); ++index) {
        add_part(parts, form(":", node.keys[index], node.patterns[index]));
      }
      return form("mapping", parts, labelled("**", node.rest));
    }
    case PatternKind::MatchClass: {
      const auto& node = pattern->get<MatchClass>();
      for (size_t index = 0; index < node.keyword_names.size(); ++index) {
        add_part(parts, form("=", node.keyword_names[index], node.keyword_patterns[index]));
      }
      return form("instance", node.cls, node.patterns, parts);
    }
  }
  return {};
}

std::string shown_clause(const char* label, const Block& block) { return on_new_line(labelled(label, block)); }

std::string shown_branches(const char* head, const std::vector<Branch>& branches, const Block& orelse) {
  std::string parts;
  for (const Branch& branch : branches) parts += on_new_line(form("when", branch.test, branch.body));
  return form(head, parts, shown_clause("else", orelse));
}

std::string shown_declaration(const Stmt& stmt) {
  std::string parts;
  if (const auto* node = stmt.as<FunctionDef>()) {
    return form(node->form == FunctionDef::Form::Def ? "def" : "cdef", node->name, node->c_name,
                flag(node->is_async, "async"), node->modifiers, labelled("@", node->decorators), node->type_parameters,
                labelled("template", node->template_parameters), node->signature, labelled("->", node->returns),
                node->body);
  }
  if (const auto* node = stmt.as<ClassDef>()) {
    return form("class", node->name, labelled("@", node->decorators), node->type_parameters,
                labelled("bases", node->bases), node->keywords, node->body);
  }
  if (const auto* node = stmt.as<PropertyDef>()) return form("property", node->name, node->body);
  if (const auto* node = stmt.as<CVariable>()) {
    return form("variable", node->name, node->c_name, node->modifiers, labelled("@", node->decorators), node->type,
                labelled("=", node->value), labelled("doc", node->doc));
  }
  if (const auto* node = stmt.as<CTypedef>())
    return form("ctypedef", node->name, node->c_name, node->modifiers, node->type);
  if (const auto* node = stmt.as<CStruct>()) {
    return form(node->is_union ? "union" : "struct", node->name, node->c_name, node->modifiers,
                flag(node->packed, "packed"), labelled("@", node->decorators), node->body);
  }
  if (const auto* node = stmt.as<CEnum>()) {
    for (const CEnum::Item& item : node->items) add_part(parts, form(item.name, item.c_name, item.value));
    return form("enum", node->name, node->c_name, node->modifiers, flag(node->scoped, "scoped"),
                labelled("type", node->underlying), labelled("doc", node->doc), parts);
  }
  if (const auto* node = stmt.as<CppClass>()) {
    return form("cppclass", node->name, node->c_name, node->modifiers, labelled("@", node->decorators),
                labelled("template", node->template_parameters), labelled("bases", node->bases), node->body);
  }
  if (const auto* node = stmt.as<FusedDef>()) return form("fused", node->name, node->types);
  if (const auto* node = stmt.as<CClassDef>()) {
    return form("cdef-class", node->name, labelled("module", node->module), labelled("as", node->as_name),
                node->modifiers, labelled("@", node->decorators), labelled("bases", node->bases), node->keywords,
                labelled("object", node->object_struct_name), labelled("type", node->type_object_name),
                labelled("check_size", node->check_size), node->body);
  }
  const auto& node = stmt.get<ExternBlock>();
  return form("extern", node.header, labelled("namespace", node.cpp_namespace), flag(node.nogil, "nogil"),
              node.verbatim.empty() ? "" : form("verbatim", text_repr(node.verbatim)), node.body);
}

std::string shown_statement(const Stmt& stmt) {
  std::string parts;
  if (const auto* node = stmt.as<ExprStmt>()) return shown(node->value);
  if (const auto* node = stmt.as<Assign>()) return form("assign", node->targets, node->value);
  if (const auto* node = stmt.as<AugAssign>()) return form(shown(spelling(node->op)) + "=", node->target, node->value);
  if (const auto* node = stmt.as<AnnAssign>()) return form("annotate", node->target, node->annotation, node->value);
  if (const auto* node = stmt.as<Delete>()) return form("del", node->targets);
  if (stmt.is<Pass>()) return form("pass");
  if (stmt.is<Break>()) return form("break");
  if (stmt.is<Continue>()) return form("continue");
  if (const auto* node = stmt.as<Return>()) return form("return", node->value);
  if (const auto* node = stmt.as<Raise>()) {
    return form("raise", node->exception, node->value, node->traceback, labelled("from", node->cause));
  }
  if (const auto* node = stmt.as<Assert>()) return form("assert", node->test, node->message);
  if (const auto* node = stmt.as<Global>()) return form("global", node->names);
  if (const auto* node = stmt.as<Nonlocal>()) return form("nonlocal", node->names);
  if (const auto* node = stmt.as<Import>()) return form(node->is_cimport ? "cimport" : "import", node->names);
  if (const auto* node = stmt.as<ImportFrom>()) {
    return form("from", std::string(node->level, '.') + node->module, node->is_cimport ? "cimport" : "import",
                node->names);
  }
  if (const auto* node = stmt.as<If>()) return shown_branches("if", node->branches, node->orelse);
  if (const auto* node = stmt.as<CompileTimeIf>()) return shown_branches("IF", node->branches, node->orelse);
  if (const auto* node = stmt.as<CompileTimeDef>()) return form("DEF", node->name, node->value);
  if (const auto* node = stmt.as<While>())
    return form("while", node->test, node->body, shown_clause("else", node->orelse));
  if (const auto* node = stmt.as<For>()) {
    return form("for", flag(node->is_async, "async"), node->target, node->iterable, node->body,
                shown_clause("else", node->orelse));
  }
  if (const auto* node = stmt.as<ForFrom>()) {
    return form("for-from", node->first, spelling(node->first_relation), node->target, spelling(node->last_relation),
                node->last, labelled("by", node->step), node->body, shown_clause("else", node->orelse));
  }
  if (const auto* node = stmt.as<Try>()) {
    for (const Try::Handler& handler : node->handlers) {
      parts += on_new_line(form(node->is_star ? "except*" : "except", handler.type,
                                labelled(handler.keeps_target ? "into" : "as", handler.target), handler.body));
    }
    return form("try", node->body, parts, shown_clause("else", node->orelse), shown_clause("finally", node->finalbody));
  }
  if (const auto* node = stmt.as<With>()) {
    for (const With::Item& item : node->items) {
      add_part(parts, item.target ? form("as", item.context, item.target) : shown(item.context));
    }
    return form("with", flag(node->is_async, "async"), parts, node->body);
  }
  if (const auto* node = stmt.as<Match>()) {
    for (const Match::Case& each : node->cases) {
      parts += on_new_line(form("case", each.pattern, labelled("if", each.guard), each.body));
    }
    return form("match", node->subject, parts);
  }
  if (const auto* node = stmt.as<TypeAlias>()) return form("type", node->name, node->type_parameters, node->value);
  if (const auto* node = stmt.as<Print>()) {
    return form("print", labelled(">>", node->stream), node->values, flag(!node->newline, "no-newline"));
  }
  if (const auto* node = stmt.as<Exec>()) return form("exec", node->code, node->globals, node->locals);
  return shown_declaration(stmt);
}

std::string shown(const Block& block) {
  std::string text;
  for (const Stmt* stmt : block) text += on_new_line(shown_statement(*stmt));
  return text;
}

std::string shown_comprehension(const Comprehension& node) {
  constexpr const char* kResults[] = {"list-of", "set-of", "dict-of", "generator"};
  std::string parts;
  for (const Comprehension::Clause& clause : node.clauses) {
    add_part(parts, clause.counted ? shown_statement(*clause.counted)
                                   : form("for", flag(clause.is_async, "async"), clause.target, clause.iterable));
    add_part(parts, labelled("if", clause.conditions));
  }
  return form(kResults[static_cast<size_t>(node.result)], node.element, node.value, parts);
}

// A literal's bytes are shown where they differ from its text.
std::string shown_string(const StringLiteral& node) {
  if (node.prefix == StringLiteral::Prefix::Unicode) return "u" + unparse(node);
  if (node.prefix != StringLiteral::Prefix::None || node.bytes == node.text) return unparse(node);
  return form("string", unparse(node), node.bytes ? bytes_repr(*node.bytes) : "no-bytes");
}

std::string with_children(std::string_view head, const Expr& expr) {
  std::string parts;
  for_each_child(expr, [&parts](const Expr& child) { add_part(parts, dump(child)); });
  return form(head, parts);
}

}  // namespace

std::string dump(const Expr& expr) {
  std::string parts;
  switch (expr.kind) {
    case ExprKind::Name:
    case ExprKind::Constant:
    case ExprKind::IntLiteral:
    case ExprKind::FloatLiteral: return unparse(expr);
    case ExprKind::StringLiteral: return shown_string(expr.get<StringLiteral>());
    case ExprKind::JoinedStr: return with_children("f-string", expr);
    case ExprKind::TemplateStr: return with_children("t-string", expr);
    case ExprKind::FormattedValue: {
      const char conversion = expr.get<FormattedValue>().conversion;
      return with_children(conversion ? fmt::format("field!{}", conversion) : "field", expr);
    }
    case ExprKind::Attribute: return form(".", expr.get<Attribute>().value, expr.get<Attribute>().attribute);
    case ExprKind::Subscript: return with_children("index", expr);
    case ExprKind::Slice: {
      const auto& node = expr.get<Slice>();
      return form("slice", labelled("from", node.lower), labelled("to", node.upper), labelled("by", node.step));
    }
    case ExprKind::Call:
      return form("call", expr.get<Call>().function, expr.get<Call>().arguments, expr.get<Call>().keywords);
    case ExprKind::Starred: return with_children("star", expr);
    case ExprKind::BinOp: return with_children(spelling(expr.get<BinOp>().op), expr);
    case ExprKind::UnaryOp: return with_children(spelling(expr.get<UnaryOp>().op), expr);
    case ExprKind::BoolOp: return with_children(expr.get<BoolOp>().is_and ? "and" : "or", expr);
    case ExprKind::Compare: {
      const auto& node = expr.get<Compare>();
      for (size_t index = 0; index < node.ops.size(); ++index) {
        add_part(parts, words(spelling(node.ops[index]), node.comparators[index]));
      }
      return form("compare", node.left, parts);
    }
    case ExprKind::IfExp: return with_children("if-else", expr);
    case ExprKind::Lambda: return form("lambda", expr.get<Lambda>().parameters, expr.get<Lambda>().body);
    case ExprKind::NamedExpr: return with_children(":=", expr);
    case ExprKind::Await: return with_children("await", expr);
    case ExprKind::Yield: return with_children("yield", expr);
    case ExprKind::YieldFrom: return with_children("yield-from", expr);
    case ExprKind::Tuple: return with_children("tuple", expr);
    case ExprKind::List: return with_children("list", expr);
    case ExprKind::Set: return with_children("set", expr);
    case ExprKind::Dict:
      for (const Dict::Item& item : expr.get<Dict>().items) {
        add_part(parts, form(item.key ? ":" : "**", item.key, item.value));
      }
      return form("dict", parts);
    case ExprKind::Comprehension: return shown_comprehension(expr.get<Comprehension>());
    case ExprKind::Backticks: return with_children("backticks", expr);
    case ExprKind::Cast:
      return form(expr.get<Cast>().checked ? "cast?" : "cast", expr.get<Cast>().type, expr.get<Cast>().operand);
    case ExprKind::AddressOf: return with_children("address", expr);
    case ExprKind::Sizeof: return form("sizeof", expr.get<Sizeof>().operand);
    case ExprKind::Typeid: return form("typeid", expr.get<Typeid>().operand);
    case ExprKind::New: return form("new", expr.get<New>().type);
    case ExprKind::TypeOperand: return form("type", expr.get<TypeOperand>().type);
  }
  return {};
}

std::string dump(const TypeExpr& type) {
  std::string parts;
  switch (type.kind) {
    case TypeKind::NamedType: return type.get<NamedType>().is_basic ? "<" + unparse(type) + ">" : unparse(type);
    case TypeKind::PointerType: return form("pointer", type.get<PointerType>().pointee);
    case TypeKind::ReferenceType:
      return form(type.get<ReferenceType>().is_rvalue ? "rvalue" : "reference", type.get<ReferenceType>().referent);
    case TypeKind::ArrayType: return form("array", type.get<ArrayType>().element, type.get<ArrayType>().size);
    case TypeKind::QualifiedType: {
      const auto& node = type.get<QualifiedType>();
      return form(flag(node.is_const, "const"), flag(node.is_volatile, "volatile"), node.base);
    }
    case TypeKind::FunctionType: return form("function", type.get<FunctionType>().signature);
    case TypeKind::TupleType: return form("ctuple", type.get<TupleType>().elements);
    case TypeKind::ViewType: return form("view", type.get<ViewType>().element, type.get<ViewType>().axes);
    case TypeKind::IndexType:
      for (const IndexType::Argument& argument : type.get<IndexType>().arguments) {
        add_part(parts, argument.keyword.empty() ? shown(argument.value) : form("=", argument.keyword, argument.value));
      }
      return form("index", type.get<IndexType>().base, parts);
    case TypeKind::NestedType: return form("nested", type.get<NestedType>().base, type.get<NestedType>().name);
    case TypeKind::TypeofType: return form("typeof", type.get<TypeofType>().operand);
  }
  return {};
}

std::string dump(const Module& module) {
  std::string text;
  for (const HeaderSetting& each : module.directives) text += form("directive", each.name, each.value) + "\n";
  for (const HeaderSetting& each : module.distutils) text += form("distutils", each.name, each.value) + "\n";
  for (const Stmt* stmt : module.body) text += shown_statement(*stmt) + "\n";
  return text;
}

}  // namespace pyxc::syntax
