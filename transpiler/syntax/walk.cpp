#include "syntax/walk.h"

namespace pyxc::syntax {
namespace {

// Hands on any mixture of children, lists of children and absent children.
struct ChildVisitor {
  const ExprVisitor& on_expr;
  const StmtVisitor* on_stmt = nullptr;

  template <typename... Children>
  void operator()(const Children&... children) const {
    (visit(children), ...);
  }

  template <typename T>
  void visit(const std::vector<T>& children) const {
    for (const T& child : children) visit(child);
  }

  void visit(const Expr* expr) const {
    if (expr) on_expr(*expr);
  }
  void visit(const Stmt* stmt) const { (*on_stmt)(*stmt); }
  void visit(const Keyword& keyword) const { visit(keyword.value); }
  void visit(const Dict::Item& item) const { (*this)(item.key, item.value); }
  void visit(const Parameter& parameter) const { (*this)(parameter.annotation, parameter.default_value); }
  void visit(const TypeParameter& parameter) const { (*this)(parameter.bound, parameter.default_value); }
  void visit(const Branch& branch) const { (*this)(branch.test, branch.body); }
  void visit(const Try::Handler& handler) const { (*this)(handler.type, handler.target, handler.body); }
  void visit(const With::Item& item) const { (*this)(item.context, item.target); }
  void visit(const CEnum::Item& item) const { visit(item.value); }

  void visit(const Comprehension::Clause& clause) const {
    (*this)(clause.target, clause.iterable);
    if (clause.counted) {
      const auto& loop = clause.counted->get<ForFrom>();
      (*this)(loop.first, loop.last, loop.step);
    }
    visit(clause.conditions);
  }

  void visit(const Match::Case& each) const {
    for_each_expression(*each.pattern, on_expr, on_expr);
    (*this)(each.guard, each.body);
  }
};

}  // namespace

// One line for each kind of node: its name, then its children as members of `node`.
#define PYXC_CHILDREN(Kind, ...)           \
  case Kind::kKind: {                      \
    const auto& node = parent.get<Kind>(); \
    return visit(__VA_ARGS__);             \
  }

void for_each_child(const Expr& expr, const ExprVisitor& on_expr) {
  const ChildVisitor visit{on_expr};
  const Expr& parent = expr;
  switch (expr.kind) {
    PYXC_CHILDREN(JoinedStr, node.parts)
    PYXC_CHILDREN(TemplateStr, node.parts)
    PYXC_CHILDREN(FormattedValue, node.value, node.format_spec)
    PYXC_CHILDREN(Attribute, node.value)
    PYXC_CHILDREN(Subscript, node.value, node.index)
    PYXC_CHILDREN(Slice, node.lower, node.upper, node.step)
    PYXC_CHILDREN(Call, node.function, node.arguments, node.keywords)
    PYXC_CHILDREN(Starred, node.value)
    PYXC_CHILDREN(BinOp, node.left, node.right)
    PYXC_CHILDREN(UnaryOp, node.operand)
    PYXC_CHILDREN(BoolOp, node.values)
    PYXC_CHILDREN(Compare, node.left, node.comparators)
    PYXC_CHILDREN(IfExp, node.body, node.test, node.orelse)
    PYXC_CHILDREN(Lambda, node.parameters, node.body)
    PYXC_CHILDREN(NamedExpr, node.target, node.value)
    PYXC_CHILDREN(Await, node.value)
    PYXC_CHILDREN(Yield, node.value)
    PYXC_CHILDREN(YieldFrom, node.value)
    PYXC_CHILDREN(Tuple, node.elements)
    PYXC_CHILDREN(List, node.elements)
    PYXC_CHILDREN(Set, node.elements)
    PYXC_CHILDREN(Dict, node.items)
    PYXC_CHILDREN(Comprehension, node.element, node.value, node.clauses)
    PYXC_CHILDREN(Backticks, node.value)
    PYXC_CHILDREN(AddressOf, node.operand)
    PYXC_CHILDREN(Sizeof, node.operand.expr)
    PYXC_CHILDREN(Typeid, node.operand.expr)
    case ExprKind::Cast: {
      const auto& node = expr.get<Cast>();
      if (const auto* view = node.type->as<ViewType>()) visit(view->axes);
      return visit(node.operand);
    }
    case ExprKind::Name:
    case ExprKind::Constant:
    case ExprKind::IntLiteral:
    case ExprKind::FloatLiteral:
    case ExprKind::StringLiteral:
    case ExprKind::New:
    case ExprKind::TypeOperand: return;
  }
}

void for_each_child(const Stmt& stmt, const ExprVisitor& on_expr, const StmtVisitor& on_stmt) {
  const ChildVisitor visit{on_expr, &on_stmt};
  const Stmt& parent = stmt;
  switch (stmt.kind) {
    PYXC_CHILDREN(ExprStmt, node.value)
    PYXC_CHILDREN(Assign, node.targets, node.value)
    PYXC_CHILDREN(AugAssign, node.target, node.value)
    PYXC_CHILDREN(AnnAssign, node.target, node.annotation, node.value)
    PYXC_CHILDREN(Delete, node.targets)
    PYXC_CHILDREN(Return, node.value)
    PYXC_CHILDREN(Raise, node.exception, node.cause, node.value, node.traceback)
    PYXC_CHILDREN(Assert, node.test, node.message)
    PYXC_CHILDREN(If, node.branches, node.orelse)
    PYXC_CHILDREN(While, node.test, node.body, node.orelse)
    PYXC_CHILDREN(For, node.target, node.iterable, node.body, node.orelse)
    PYXC_CHILDREN(ForFrom, node.target, node.first, node.last, node.step, node.body, node.orelse)
    PYXC_CHILDREN(Try, node.body, node.handlers, node.orelse, node.finalbody)
    PYXC_CHILDREN(With, node.items, node.body)
    PYXC_CHILDREN(Match, node.subject, node.cases)
    PYXC_CHILDREN(TypeAlias, node.name, node.type_parameters, node.value)
    PYXC_CHILDREN(Print, node.stream, node.values)
    PYXC_CHILDREN(Exec, node.code, node.globals, node.locals)
    PYXC_CHILDREN(FunctionDef, node.decorators, node.type_parameters, node.signature.parameters, node.returns,
                  node.body)
    PYXC_CHILDREN(ClassDef, node.decorators, node.type_parameters, node.bases, node.keywords, node.body)
    PYXC_CHILDREN(PropertyDef, node.body)
    PYXC_CHILDREN(CVariable, node.decorators, node.value)
    PYXC_CHILDREN(CStruct, node.decorators, node.body)
    PYXC_CHILDREN(CEnum, node.items)
    PYXC_CHILDREN(CppClass, node.decorators, node.body)
    PYXC_CHILDREN(CClassDef, node.decorators, node.bases, node.keywords, node.body)
    PYXC_CHILDREN(ExternBlock, node.body)
    PYXC_CHILDREN(CompileTimeDef, node.value)
    PYXC_CHILDREN(CompileTimeIf, node.branches, node.orelse)
    case StmtKind::Pass:
    case StmtKind::Break:
    case StmtKind::Continue:
    case StmtKind::Global:
    case StmtKind::Nonlocal:
    case StmtKind::Import:
    case StmtKind::ImportFrom:
    case StmtKind::CTypedef:
    case StmtKind::FusedDef: return;
  }
}

#undef PYXC_CHILDREN

void for_each_expression(const Pattern& pattern, const ExprVisitor& on_value, const ExprVisitor& on_capture) {
  const ChildVisitor values{on_value};
  const ChildVisitor captures{on_capture};
  const auto descend = [&](const Patterns& patterns) {
    for (const Pattern* each : patterns) for_each_expression(*each, on_value, on_capture);
  };
  switch (pattern.kind) {
    case PatternKind::MatchValue: return values(pattern.get<MatchValue>().value);
    case PatternKind::MatchSingleton: return values(pattern.get<MatchSingleton>().value);
    case PatternKind::MatchSequence: return descend(pattern.get<MatchSequence>().patterns);
    case PatternKind::MatchStar: return captures(pattern.get<MatchStar>().target);
    case PatternKind::MatchMapping: {
      const auto& node = pattern.get<MatchMapping>();
      values(node.keys);
      descend(node.patterns);
      return captures(node.rest);
    }
    case PatternKind::MatchClass: {
      const auto& node = pattern.get<MatchClass>();
      values(node.cls);
      descend(node.patterns);
      return descend(node.keyword_patterns);
    }
    case PatternKind::MatchAs: {
      const auto& node = pattern.get<MatchAs>();
      if (node.pattern) descend({node.pattern});
      return captures(node.target);
    }
    case PatternKind::MatchOr: {
      const Patterns& alternatives = pattern.get<MatchOr>().patterns;
      const ExprVisitor ignore = [](const Expr&) {};
      for (const Pattern* each : alternatives) {
        for_each_expression(*each, on_value, each == alternatives.front() ? on_capture : ignore);
      }
      return;
    }
  }
}

}  // namespace pyxc::syntax
