// A type stub as a whole: follows the statements of the module and of its classes, to learn what each name is bound to.
#include <algorithm>

#include "sema/checked_walk.h"
#include "sema/compile_time.h"
#include "sema/modules.h"
#include "sema/pyi/pyi.h"
#include "sema/pyi/writer.h"
#include "syntax/unparse.h"
#include "syntax/walk.h"

namespace pyxc::sema::pyi {
namespace {

// As against a C variable, or a name that is only the compiler's.
bool is_in_namespace(Writer& out, const Namespace& space, const std::string& name) {
  const Entity* entity = space.is_class ? nullptr : out.cx.main_scope->find(name);
  return entity == nullptr || entity->form == Entity::Form::Global ||
         (entity->is_also_global && entity->form != Entity::Form::Variable);
}

void add_import(Writer& out, Namespace& space, const syntax::Import& import) {
  for (const syntax::Alias& alias : import.names) {
    if (is_compile_time(import, alias)) continue;
    // Several such statements may bind one package, so each goes by its whole path.
    const std::string name = alias.as_name.empty() ? alias.name : alias.as_name;
    add_entry(
        out, space,
        {name, Entry::Form::Import, "import " + alias.name + (alias.as_name.empty() ? "" : " as " + name) + "\n"});
  }
}

void add_import_from(Writer& out, Namespace& space, const syntax::ImportFrom& import) {
  if (is_compile_time(import) || import.module == "__future__") return;
  const std::string module = std::string(static_cast<size_t>(import.level), '.') + import.module;
  // A stub passes on only the names that it imports with `as`, and a package is where that is meant.
  const bool passes_on = out.cx.module.is_package && (import.level > 0 || module.starts_with(out.cx.module.name + "."));
  for (const syntax::Alias& alias : import.names) {
    const bool is_star = alias.name == "*";
    const std::string name = alias.as_name.empty() ? alias.name : alias.as_name;
    if (!is_star && !is_in_namespace(out, space, name)) continue;
    const std::string renaming = !is_star && (passes_on || !alias.as_name.empty()) ? " as " + name : "";
    add_entry(out, space,
              {is_star ? module + ".*" : name, Entry::Form::Import,
               fmt::format("from {} import {}{}\n", module, alias.name, renaming)});
  }
}

// A value that a type checker reads: a list of names, a type variable, or another name for a definition.
bool is_read_by_checkers(Writer& out, Namespace& space, const std::string& name, const syntax::Expr& value) {
  if (name == "__all__" || name == "__slots__" || name == "__match_args__") return !literal_class(value).empty();
  if (const auto* other = value.as<syntax::Name>()) {
    const Entry* entry = space.find(other->id);
    return entry != nullptr && other->id != name &&
           (entry->form == Entry::Form::Class || entry->form == Entry::Form::Function);
  }
  static const std::set<std::string> kMakers = {"TypeVar", "ParamSpec", "TypeVarTuple", "NewType"};
  return value.is<syntax::Call>() && kMakers.contains(library_name(out.cx, value));
}

void add_assigned(Writer& out, Namespace& space, const std::string& name, const syntax::Expr& value) {
  if (!is_in_namespace(out, space, name)) return;
  if (space.is_enum && !name.starts_with('_')) {
    const std::string kind = literal_class(value);
    const bool is_shown = (kind == "int" || kind == "str") && !value.is<syntax::JoinedStr>();
    add_entry(out, space,
              {name, Entry::Form::Value, name + " = " + (is_shown ? syntax::unparse(value) : "...") + "\n"});
  } else if (is_read_by_checkers(out, space, name, value)) {
    add_entry(out, space, {name, Entry::Form::Function, name + " = " + syntax::unparse(value) + "\n"});
  } else {
    add_value(out, space, name, out.changed_by_functions.contains(name) ? out.any() : value_type(out, value));
  }
}

void add_annotated(Writer& out, Namespace& space, const syntax::AnnAssign& source) {
  const auto* target = source.target->as<syntax::Name>();
  if (target == nullptr || !is_in_namespace(out, space, target->id)) return;
  if (source.value == nullptr && !space.is_class) return;
  const std::string form = library_name(out.cx, *source.annotation);
  const bool is_bare = form == "TypeAlias" || (form == "Final" && !source.annotation->is<syntax::Subscript>());
  if (source.value != nullptr && (is_bare || target->id == "__all__"))
    return add_assigned(out, space, target->id, *source.value);
  std::string text = target->id + ": " + annotation_text(out, *source.annotation, Use::Result);
  if (source.value != nullptr && space.is_class) {
    // The options of a dataclass's field shape its `__init__`.
    const bool is_field = source.value->is<syntax::Call>() && library_name(out.cx, *source.value) == "field";
    text += " = " + (is_field ? syntax::unparse(*source.value) : "...");
  }
  add_entry(out, space, {target->id, Entry::Form::Annotated, text + "\n"});
}

void add_unknown_bindings(Writer& out, Namespace& space, const syntax::Stmt& stmt) {
  for (const Bindings::Bound& each : scan_bindings(out.cx, syntax::Block{&stmt}).bound) {
    if (is_in_namespace(out, space, each.name)) add_value(out, space, each.name, out.any());
  }
}

// `sys.version_info >= (3, 12)` and the like.
std::optional<bool> version_test(Writer& out, const syntax::Compare& test) {
  const auto* version = test.comparators[0]->as<syntax::Tuple>();
  if (syntax::unparse(*test.left) != "sys.version_info" || version == nullptr || version->elements.empty()) return {};
  std::vector<uint64_t> wanted;
  for (const syntax::Expr* part : version->elements) {
    if (!part->is<syntax::IntLiteral>() || wanted.size() == 2) return {};
    wanted.push_back(part->get<syntax::IntLiteral>().value.value_or(0));
  }
  const bool is_later = std::vector<uint64_t>{3, static_cast<uint64_t>(out.cx.options.python_minor)} >= wanted;
  if (test.ops[0] == syntax::CompareOperator::GtE || test.ops[0] == syntax::CompareOperator::Gt) return is_later;
  if (test.ops[0] == syntax::CompareOperator::Lt || test.ops[0] == syntax::CompareOperator::LtE) return !is_later;
  return {};
}

// The value that a test has whenever the module is imported, if it is one of the usual ones.
std::optional<bool> known_outcome(Writer& out, const syntax::Expr& test) {
  if (const auto* unary = test.as<syntax::UnaryOp>(); unary != nullptr && unary->op == syntax::UnaryOperator::Not) {
    const std::optional<bool> inner = known_outcome(out, *unary->operand);
    return inner ? std::optional(!*inner) : inner;
  }
  const std::string text = syntax::unparse(test);
  if (magic_name(out.cx, test) == "compiled" || text == "True") return true;
  if (text == "False" || text == "__name__ == '__main__'" || text == "sys.platform == 'win32'") return false;
  const auto* compare = test.as<syntax::Compare>();
  return compare != nullptr && compare->ops.size() == 1 ? version_test(out, *compare) : std::nullopt;
}

void add_uncertain(Writer& out, Namespace& space, const syntax::Block& body) {
  ++space.uncertainty;
  add_statements(out, space, body);
  --space.uncertainty;
}

void add_branches(Writer& out, Namespace& space, const syntax::If& choice) {
  bool is_certain = true;
  for (const syntax::Branch& branch : choice.branches) {
    if (library_name(out.cx, *branch.test) == "TYPE_CHECKING") {
      // Annotations need these imports, and nothing else here exists at run time.
      for (const syntax::Stmt* stmt : branch.body) {
        if (stmt->is<syntax::Import>() || stmt->is<syntax::ImportFrom>()) add_statements(out, space, {stmt});
      }
      continue;
    }
    const std::optional<bool> outcome = known_outcome(out, *branch.test);
    if (outcome == false) continue;
    is_certain = is_certain && outcome.has_value();
    (is_certain ? add_statements : add_uncertain)(out, space, branch.body);
    if (outcome == true) return;
  }
  (is_certain ? add_statements : add_uncertain)(out, space, choice.orelse);
}

// The lists that `__all__ += [...]` adds are part of it for a type checker too.
void add_augmented(Writer& out, Namespace& space, const syntax::AugAssign& source) {
  Entry* exported = syntax::unparse(*source.target) == "__all__" ? space.find("__all__") : nullptr;
  if (exported == nullptr || literal_class(*source.value).empty()) return add_unknown_bindings(out, space, source);
  exported->text += "__all__ += " + syntax::unparse(*source.value) + "\n";
}

void add_statement(Writer& out, Namespace& space, const syntax::Stmt& stmt) {
  using Statement = syntax::StmtKind;
  switch (stmt.kind) {
    case Statement::Import: return add_import(out, space, stmt.get<syntax::Import>());
    case Statement::ImportFrom: return add_import_from(out, space, stmt.get<syntax::ImportFrom>());
    case Statement::FunctionDef: return add_function(out, space, stmt.get<syntax::FunctionDef>());
    case Statement::PropertyDef: return add_old_property(out, space, stmt.get<syntax::PropertyDef>());
    case Statement::ClassDef:
    case Statement::CClassDef: return add_class(out, space, stmt);
    case Statement::CEnum: return add_enumeration(out, space, stmt.get<syntax::CEnum>());
    case Statement::ExternBlock: return add_statements(out, space, stmt.get<syntax::ExternBlock>().body);
    case Statement::AnnAssign: return add_annotated(out, space, stmt.get<syntax::AnnAssign>());
    case Statement::AugAssign: return add_augmented(out, space, stmt.get<syntax::AugAssign>());
    case Statement::If: return add_branches(out, space, stmt.get<syntax::If>());
    case Statement::CompileTimeIf:
      return add_statements(out, space, compile_time_branch(out.cx, stmt.get<syntax::CompileTimeIf>()));
    case Statement::Assign: {
      const auto& assignment = stmt.get<syntax::Assign>();
      if (is_type_definition(out.cx, assignment)) return;
      for (const syntax::Expr* target : assignment.targets) {
        if (!target->is<syntax::Name>()) return add_unknown_bindings(out, space, stmt);
      }
      for (const syntax::Expr* target : assignment.targets)
        add_assigned(out, space, target->get<syntax::Name>().id, *assignment.value);
      return;
    }
    case Statement::Delete:
      for (const Bindings::Bound& each : scan_bindings(out.cx, syntax::Block{&stmt}).bound)
        std::erase_if(space.entries, [&](const Entry& entry) { return entry.name == each.name; });
      return;
    case Statement::Try: {
      const auto& attempt = stmt.get<syntax::Try>();
      add_statements(out, space, attempt.body);
      add_statements(out, space, attempt.orelse);
      for (const syntax::Try::Handler& handler : attempt.handlers) add_uncertain(out, space, handler.body);
      return add_statements(out, space, attempt.finalbody);
    }
    case Statement::For:
    case Statement::ForFrom:
    case Statement::While:
    case Statement::With:
    case Statement::Match:
    case Statement::TypeAlias:
    case Statement::ExprStmt: return add_unknown_bindings(out, space, stmt);
    default: return;
  }
}

void note_bound_names(Writer& out, const syntax::Block& body) {
  for (const Bindings::Bound& each : scan_bindings(out.cx, body).bound) out.bound.insert(each.name);
  const syntax::StmtVisitor on_stmt = [&](const syntax::Stmt& stmt) {
    if (const auto* function = stmt.as<syntax::FunctionDef>()) {
      if (function->form != syntax::FunctionDef::Form::Cdef) out.bound.insert(function->name.text);
    } else if (const auto* property = stmt.as<syntax::PropertyDef>()) {
      out.bound.insert(property->name.text);
    } else if (const auto* field = stmt.as<syntax::CVariable>()) {
      out.bound.insert(field->name.text);
    } else if (const auto* enumeration = stmt.as<syntax::CEnum>()) {
      out.bound.insert(enumeration->name.text);
    } else if (stmt.is<syntax::ClassDef>() || stmt.is<syntax::CClassDef>()) {
      out.bound.insert(class_syntax(stmt).name.text);
      note_bound_names(out, class_syntax(stmt).body);
    } else {
      syntax::for_each_child(
          stmt, [](const syntax::Expr&) {}, on_stmt);
    }
  };
  for (const syntax::Stmt* stmt : body) on_stmt(*stmt);
}

// The attributes that compiling adds.
void add_compiler_names(Writer& out, Namespace& space) {
  const checked::Module& module = out.cx.module;
  const auto table = [&](const std::string& value) {
    return fmt::format("{}[{}, {}]", out.builtin("dict"), out.builtin("str"), value);
  };
  bool has_doctests = false;
  const std::string& adds_doctest = module.primitives.at("module_add_doctest").cname;
  checked::Walker{.on_expr = [&](const Expr& expr) {
    has_doctests = has_doctests || (expr.kind == ExprKind::Symbol && expr.text == adds_doctest);
  }}.walk(module.body->body);
  if (has_doctests && space.find("__test__") == nullptr) add_value(out, space, "__test__", table(out.builtin("str")));
  if (!module.exports.empty()) add_value(out, space, "__pyx_capi__", table(out.any()));
  add_value(out, space, "__pyxc_version__", out.builtin("str"));
}

std::string own_imports(const Writer& out) {
  std::string text;
  for (std::string module : out.imported_modules) {
    text += "import " + module;
    std::replace(module.begin(), module.end(), '.', '_');
    text += " as _" + module + "\n";
  }
  for (const auto& [module, names] : out.imported_names) {
    if (module != "builtins")
      text += fmt::format("from {} import {}\n", module, comma_separated({names.begin(), names.end()}));
  }
  return text;
}

}  // namespace

Entry* Namespace::find(const std::string& name) {
  const auto found = std::find_if(entries.begin(), entries.end(), [&](const Entry& each) { return each.name == name; });
  return found == entries.end() ? nullptr : &*found;
}

void add_entry(Writer& out, Namespace& space, Entry entry) {
  Entry* earlier = space.find(entry.name);
  if (earlier == nullptr) return space.entries.push_back(std::move(entry));
  if (earlier->form == Entry::Form::Annotated && entry.form == Entry::Form::Value) return;
  if (space.uncertainty == 0) {
    *earlier = std::move(entry);
  } else if (earlier->text != entry.text && (earlier->form != Entry::Form::Import || entry.form != earlier->form)) {
    *earlier = {entry.name, Entry::Form::Value, entry.name + ": " + out.any() + "\n"};
  }
}

void add_value(Writer& out, Namespace& space, const std::string& name, const std::string& type) {
  add_entry(out, space, {name, Entry::Form::Value, name + ": " + type + "\n"});
}

void add_statements(Writer& out, Namespace& space, const syntax::Block& body) {
  for (const syntax::Stmt* stmt : body) add_statement(out, space, *stmt);
}

std::string module_stub(Context& cx, const syntax::Block& body, const syntax::Block& declarations) {
  FunctionState state{.function = cx.module.body, .result = cx.types.void_, .is_trial = true};
  Body discarded;
  const Enter quietly(cx, cx.main_scope);
  ++cx.muted;
  cx.state = &state;
  cx.body = &discarded;
  Writer out{.cx = cx, .changed_by_functions = scan_bindings(cx, body).global_in_closures};
  note_bound_names(out, declarations);
  note_bound_names(out, body);
  Namespace space;
  for (const syntax::Stmt* stmt : declarations) {
    if (stmt->is<syntax::FunctionDef>() || stmt->is<syntax::CEnum>() || stmt->is<syntax::ExternBlock>())
      add_statement(out, space, *stmt);
  }
  add_statements(out, space, body);
  add_compiler_names(out, space);

  std::string imports;
  std::string definitions;
  bool follows_class = true;
  for (const Entry& entry : space.entries) {
    if (entry.form == Entry::Form::Import) {
      imports += entry.text;
      continue;
    }
    const bool is_class = entry.form == Entry::Form::Class;
    definitions += (is_class || follows_class ? "\n" : "") + entry.text;
    follows_class = is_class;
  }
  // The source was not written for a type checker, and its users cannot act on faults that one finds here.
  return fmt::format("{} from the source of {}.\n# mypy: ignore-errors\n{}{}{}{}", kMark, cx.module.name,
                     docstring_text(body), own_imports(out), imports, definitions);
}

}  // namespace pyxc::sema::pyi
