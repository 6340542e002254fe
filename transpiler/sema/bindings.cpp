// Finds the names that a body binds, and how its nested functions use them.
#include "sema/compile_time.h"
#include "sema/definitions.h"
#include "sema/modules.h"
#include "syntax/walk.h"

namespace pyxc::sema {
namespace {

using K = syntax::StmtKind;

class Scanner {
 public:
  explicit Scanner(Context& cx) : cx_(cx) {}

  Bindings result;

  void block(const syntax::Block& body) {
    for (const syntax::Stmt* each : body) statement(*each);
  }

  void expression(const syntax::Expr& expr) {
    switch (expr.kind) {
      case syntax::ExprKind::Yield:
      case syntax::ExprKind::YieldFrom: result.yields = true; break;
      case syntax::ExprKind::Await: result.awaits = true; break;
      case syntax::ExprKind::NamedExpr: target(*expr.get<syntax::NamedExpr>().target); break;
      case syntax::ExprKind::Lambda:
        parameters(expr.get<syntax::Lambda>().parameters);
        mentions(*expr.get<syntax::Lambda>().body);
        return;
      case syntax::ExprKind::Comprehension:
        if (comprehension(expr.get<syntax::Comprehension>())) return;
        break;
      default: break;
    }
    syntax::for_each_child(expr, [this](const syntax::Expr& child) { expression(child); });
  }

  void generator_body(const syntax::Comprehension& node) {
    in_generator_ = true;
    result.has_comprehension = true;
    for (const auto& clause : node.clauses) result.awaits = result.awaits || clause.is_async;
    syntax::for_each_child(node, [&](const syntax::Expr& child) {
      if (&child != node.clauses[0].iterable) expression(child);
    });
  }

 private:
  void bind(const std::string& name, Loc loc) {
    if (result.bound_names.insert(name).second) result.bound.push_back({name, loc});
    if (outside_inference_ > 0) result.not_inferable.insert(name);
  }

  void target(const syntax::Expr& expr) {
    for_each_target_name(expr, [this](const syntax::Name& name) { bind(name.id, name.loc); });
  }

  // Inference skips definitions, and so the expressions that they evaluate.
  void skipped(const syntax::Expr* expr) {
    if (expr == nullptr) return;
    ++outside_inference_;
    expression(*expr);
    --outside_inference_;
  }

  void parameters(const std::vector<syntax::Parameter>& all) {
    for (const syntax::Parameter& each : all) skipped(each.default_value);
  }

  void mentions(const syntax::Expr& expr) {
    if (const auto* name = expr.as<syntax::Name>()) result.names_in_closures.insert(name->id);
    syntax::for_each_child(expr, [this](const syntax::Expr& child) { mentions(child); });
  }

  void mentions(const syntax::Stmt& stmt) {
    if (const auto* outer = stmt.as<syntax::Nonlocal>()) {
      for (const syntax::Identifier& name : outer->names) result.not_inferable.insert(name.text);
    } else if (const auto* global = stmt.as<syntax::Global>()) {
      for (const syntax::Identifier& name : global->names) result.global_in_closures.insert(name.text);
    }
    syntax::for_each_child(
        stmt, [this](const syntax::Expr& child) { mentions(child); },
        [this](const syntax::Stmt& child) { mentions(child); });
  }

  // Returns whether its parts have been visited.
  bool comprehension(const syntax::Comprehension& node) {
    result.has_comprehension = true;
    if (node.result != syntax::Comprehension::Result::Generator) {
      const bool leaks = node.result == syntax::Comprehension::Result::List && cx_.scope->module().language_level < 3 &&
                         !in_generator_;
      for (const auto& clause : node.clauses) {
        result.awaits = result.awaits || clause.is_async;
        if (leaks) target(*clause.target);
      }
      return false;
    }
    if (node.clauses[0].iterable != nullptr) expression(*node.clauses[0].iterable);
    syntax::for_each_child(node, [&](const syntax::Expr& child) {
      if (&child != node.clauses[0].iterable) mentions(child);
    });
    for (const Bindings::Bound& each : scan_generator(cx_, node).bound) {
      bind(each.name, each.loc);
      result.not_inferable.insert(each.name);
    }
    return true;
  }

  void function(const syntax::FunctionDef& source) {
    if (source.form != syntax::FunctionDef::Form::Cdef) bind(source.name.text, source.name.loc);
    for (const syntax::Expr* each : source.decorators) skipped(each);
    parameters(source.signature.parameters);
    mentions(source);
  }

  void python_class(const syntax::ClassDef& source) {
    bind(source.name.text, source.name.loc);
    for (const syntax::Expr* each : source.decorators) skipped(each);
    for (const syntax::Expr* each : source.bases) skipped(each);
    mentions(source);
  }

  void imports(const syntax::Stmt& stmt) {
    result.declarations.push_back(&stmt);
    if (const auto* import = stmt.as<syntax::Import>()) {
      for (const syntax::Alias& alias : import->names) {
        if (is_compile_time(*import, alias)) continue;
        bind(alias.as_name.empty() ? alias.name.substr(0, alias.name.find('.')) : alias.as_name, alias.loc);
      }
      return;
    }
    const auto& from = stmt.get<syntax::ImportFrom>();
    if (is_compile_time(from)) return;
    for (const syntax::Alias& alias : from.names) {
      if (alias.name == "*") {
        result.has_star_import = true;
      } else {
        const std::string& name = alias.as_name.empty() ? alias.name : alias.as_name;
        bind(name, alias.loc);
        result.imported_from[name] = from.module + "." + alias.name;
      }
    }
  }

  void targets_of(const syntax::Stmt& stmt) {
    switch (stmt.kind) {
      case K::Assign:
        for (const syntax::Expr* each : stmt.get<syntax::Assign>().targets) target(*each);
        if (stmt.get<syntax::Assign>().value->is<syntax::Call>()) result.declarations.push_back(&stmt);
        break;
      case K::AnnAssign:
        if (const auto& annotated = stmt.get<syntax::AnnAssign>();
            annotated.value != nullptr || !annotated.target->parenthesized) {
          target(*annotated.target);
        }
        result.has_annotations = true;
        [[fallthrough]];
      case K::ExprStmt:
      case K::CVariable: result.declarations.push_back(&stmt); break;
      case K::AugAssign: target(*stmt.get<syntax::AugAssign>().target); break;
      case K::Delete:
        for (const syntax::Expr* each : stmt.get<syntax::Delete>().targets) target(*each);
        break;
      case K::For: target(*stmt.get<syntax::For>().target); break;
      case K::ForFrom: target(*stmt.get<syntax::ForFrom>().target); break;
      case K::With:
        for (const auto& item : stmt.get<syntax::With>().items) {
          if (item.target != nullptr) target(*item.target);
        }
        break;
      case K::Try:
        for (const auto& handler : stmt.get<syntax::Try>().handlers) {
          if (handler.target != nullptr) target(*handler.target);
        }
        break;
      case K::Match:
        for (const auto& each : stmt.get<syntax::Match>().cases) {
          syntax::for_each_expression(
              *each.pattern, [](const syntax::Expr&) {}, [this](const syntax::Expr& name) { target(name); });
        }
        break;
      default: break;
    }
  }

  void statement(const syntax::Stmt& stmt) {
    const auto append = [](std::vector<syntax::Identifier>& to, const std::vector<syntax::Identifier>& names) {
      to.insert(to.end(), names.begin(), names.end());
    };
    switch (stmt.kind) {
      case K::Global: append(result.global, stmt.get<syntax::Global>().names); return;
      case K::Nonlocal: append(result.nonlocal, stmt.get<syntax::Nonlocal>().names); return;
      case K::Import:
      case K::ImportFrom: imports(stmt); return;
      case K::FunctionDef: function(stmt.get<syntax::FunctionDef>()); return;
      case K::ClassDef: python_class(stmt.get<syntax::ClassDef>()); return;
      case K::TypeAlias: target(*stmt.get<syntax::TypeAlias>().name); [[fallthrough]];
      case K::CClassDef:
      case K::PropertyDef: mentions(stmt); return;
      case K::CompileTimeDef: define_compile_time(cx_, stmt.get<syntax::CompileTimeDef>()); return;
      case K::CompileTimeIf: block(compile_time_branch(cx_, stmt.get<syntax::CompileTimeIf>())); return;
      case K::CTypedef:
      case K::CStruct:
      case K::CEnum:
      case K::CppClass:
      case K::FusedDef:
      case K::ExternBlock: result.declarations.push_back(&stmt); return;
      default: break;
    }
    targets_of(stmt);
    syntax::for_each_child(
        stmt, [this](const syntax::Expr& child) { expression(child); },
        [this](const syntax::Stmt& child) { statement(child); });
  }

  Context& cx_;
  int outside_inference_ = 0;
  bool in_generator_ = false;
};

}  // namespace

void for_each_target_name(const syntax::Expr& target, const std::function<void(const syntax::Name&)>& visit) {
  if (const auto* name = target.as<syntax::Name>()) {
    visit(*name);
  } else if (target.is<syntax::Tuple>() || target.is<syntax::List>() || target.is<syntax::Starred>()) {
    syntax::for_each_child(target, [&](const syntax::Expr& child) { for_each_target_name(child, visit); });
  }
}

Bindings scan_bindings(Context& cx, const syntax::Block& body) {
  Scanner scanner(cx);
  scanner.block(body);
  return std::move(scanner.result);
}

Bindings scan_bindings(Context& cx, const syntax::Expr& expr) {
  Scanner scanner(cx);
  scanner.expression(expr);
  return std::move(scanner.result);
}

Bindings scan_generator(Context& cx, const syntax::Comprehension& generator) {
  Scanner scanner(cx);
  scanner.generator_body(generator);
  return std::move(scanner.result);
}

}  // namespace pyxc::sema
