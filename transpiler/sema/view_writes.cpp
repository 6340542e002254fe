// Finds the buffers that the module can never write, and stops demanding that they be writable.
//
// A view flows from where it is acquired through variables, slices and the parameters of the module's C functions.
// It is written if one of those is stored through, has an element's address taken, or goes anywhere else: to a field,
// to Python, to a function that is called by pointer.
#include "sema/map_operation.h"
#include "sema/view_calls.h"

namespace pyxc::sema {
namespace {

class WriteFinder {
 public:
  explicit WriteFinder(const ViewNotes& notes) : notes_(notes) {}

  void visit(const Body& body) {
    for (Stmt* stmt : body) visit(*stmt);
  }

  void relax_demands() {
    std::set<Holder> written;
    std::vector<Holder> pending = {kWritten};
    while (!pending.empty()) {
      const Holder holder = pending.back();
      pending.pop_back();
      if (!written.insert(holder).second) continue;
      pending.insert(pending.end(), sources_[holder].begin(), sources_[holder].end());
    }
    for (Expr* demands : acquisitions_) {
      if (!written.contains(demands)) demands->integer &= ~int64_t{kViewWritable};
    }
  }

 private:
  // A variable, the statement that binds a temporary, or the demands of an acquisition.
  using Holder = const void*;
  static constexpr Holder kOnlyRead = nullptr;
  static constexpr Holder kWritten = &kMaxViewAxes;

  void visit(Stmt& stmt) {
    Holder destination = stmt.kind == StmtKind::Evaluate ? kOnlyRead : kWritten;
    if (stmt.kind == StmtKind::Bind) destination = bindings_[stmt.number] = &stmt;
    if (stmt.kind == StmtKind::Assign && is_local(*stmt.target)) destination = stmt.target->variable;
    visit(stmt.value, destination);
    if (stmt.target != nullptr && !is_local(*stmt.target)) visit_place(*stmt.target, true);
    for (Expr* operand : stmt.operands) visit(operand, kWritten);
    visit(stmt.body);
    for (const checked::Handler& handler : stmt.handlers) {
      visit(handler.pattern, kWritten);
      visit(handler.body);
    }
    visit(stmt.otherwise);
  }

  static bool is_local(const Expr& expr) {
    return expr.kind == ExprKind::Variable && expr.variable->storage == Variable::Storage::Local;
  }

  // `destination` is where the value goes, if it is a view.
  void visit(Expr* expr, Holder destination) {
    if (expr == nullptr) return;
    if (!expr->type->is_view() || expr->type->element->is_const) destination = kOnlyRead;
    switch (expr->kind) {
      case ExprKind::Variable: sources_[destination].push_back(expr->variable); return;
      case ExprKind::Temporary: sources_[destination].push_back(bindings_[expr->number]); return;
      case ExprKind::Address: visit_place(*expr->operands[0], true); return;
      case ExprKind::Field:
      case ExprKind::Index:
      case ExprKind::Real:
      case ExprKind::Imaginary:
      // An array is read as a pointer into the element that holds it.
      case ExprKind::ViewElement: visit_place(*expr, expr->type->is(Kind::Array)); return;
      case ExprKind::Call: visit_call(*expr, destination); return;
      case ExprKind::Map: visit_map(*expr); return;
      case ExprKind::Cast:
      case ExprKind::Conditional:
      case ExprKind::Block:
      case ExprKind::IsNull:
      case ExprKind::View: break;
      default: destination = kWritten;
    }
    visit(expr->body);
    for (Expr* operand : expr->operands) visit(operand, destination);
  }

  void visit_place(Expr& place, bool is_written) {
    const bool is_part = place.kind == ExprKind::Field || place.kind == ExprKind::Index ||
                         place.kind == ExprKind::Real || place.kind == ExprKind::Imaginary;
    if (!is_part && place.kind != ExprKind::ViewElement) return visit(&place, kWritten);
    Expr* whole = place.operands[0];
    if (whole->type->is_view()) {
      const bool exposes_data = is_part ? place.text == "data" : is_written;
      visit(whole, exposes_data ? kWritten : kOnlyRead);
    } else {
      visit_place(*whole, is_written && !whole->type->is(Kind::Pointer));
    }
    for (size_t position = 1; position < place.operands.size(); ++position) visit(place.operands[position], kWritten);
  }

  void visit_map(Expr& map) {
    using Form = checked::MapOperation::Kind;
    const bool has_target = map.map->kind == Form::Into || map.map->kind == Form::Tabulate;
    visit(map.body);
    for (size_t position = 0; position < map.operands.size(); ++position) {
      visit(map.operands[position], has_target && position == 0 ? kWritten : kOnlyRead);
    }
  }

  void visit_call(Expr& call, Holder destination) {
    if (notes_.demands.contains(call.operands.back())) {
      acquisitions_.push_back(call.operands.back());
      sources_[destination].push_back(call.operands.back());
    }
    const checked::Function* callee =
        call.operands[0]->kind == ExprKind::Function ? call.operands[0]->function : nullptr;
    for (size_t position = 0; position < call.operands.size(); ++position) {
      const bool is_known = callee != nullptr && position > 0 && position <= callee->parameters.size();
      visit(call.operands[position], is_known ? callee->parameters[position - 1] : kWritten);
    }
  }

  const ViewNotes& notes_;
  std::map<Holder, std::vector<Holder>> sources_;  // for each holder, those whose views may reach it
  std::map<uint32_t, Holder> bindings_;
  std::vector<Expr*> acquisitions_;
};

}  // namespace

void accept_read_only_buffers(Context& cx) {
  if (cx.part<ViewNotes>().demands.empty()) return;
  WriteFinder finder(cx.part<ViewNotes>());
  for (const checked::Function* function : cx.module.functions) {
    finder.visit(function->prologue);
    finder.visit(function->body);
  }
  finder.visit(cx.module.body->body);
  finder.relax_demands();
}

}  // namespace pyxc::sema
