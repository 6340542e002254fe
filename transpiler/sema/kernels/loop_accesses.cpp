#include "sema/kernels/loop_accesses.h"

#include <algorithm>
#include <utility>

#include "sema/kernels/globals.h"
#include "sema/parts.h"
#include "syntax/unparse.h"
#include "syntax/walk.h"

namespace pyxc::sema::kernels {
namespace loop_accesses {
namespace {

using AccessKind = LoopAccess::Kind;

TypeRef bound_type(const Frame* frame, const std::string& name) {
  for (; frame != nullptr; frame = frame->parent) {
    if (frame->state.names.contains(name)) return frame->state.names.at(name).type;
    if (frame->pinned.contains(name)) return frame->pinned.at(name).type;
  }
  return nullptr;
}

bool has_slice(const syntax::Exprs& index) {
  return std::ranges::any_of(index, [](const syntax::Expr* each) { return each->is<syntax::Slice>(); });
}

bool stores_item(const syntax::Expr& target) {
  const syntax::Exprs* targets = display_elements(target);
  if (targets == nullptr) return target.is<syntax::Subscript>() || target.is<syntax::Attribute>();
  return std::ranges::any_of(*targets, [](const syntax::Expr* each) { return stores_item(*each); });
}

// Whether a call may change the arrays that it reaches. A call whose result is dropped is taken to.
class WriterSearch {
 public:
  explicit WriterSearch(Context& cx) : cx_(cx) {}

  bool call_writes(const syntax::Call& call, const Frame* frame, const std::string& module) {
    if (std::ranges::any_of(call.keywords, [](const syntax::Keyword& each) { return each.name.text == "out"; }))
      return true;
    const syntax::Expr* root = call.function;
    while (root->is<syntax::Attribute>()) root = root->get<syntax::Attribute>().value;
    const TypeRef type = root->is<syntax::Name>() ? type_of(root->get<syntax::Name>(), frame, module) : nullptr;
    const Structure* callee = type != nullptr ? structure_of(cx_, type) : nullptr;
    if (callee == nullptr) return false;
    if (callee->closure != nullptr) return source_writes(callee->closure->source, callee->closure->frame);
    if (callee->family == "function") return source_writes(*callee->source, nullptr);
    if (callee->family == "vectorized") return call.arguments.size() > parameters_of(callee->members[0]);
    return callee->family == "module";
  }

 private:
  size_t parameters_of(TypeRef function) { return structure_of(cx_, function)->source->parameters->size(); }

  TypeRef type_of(const syntax::Name& name, const Frame* frame, const std::string& module) {
    if (const TypeRef bound = bound_type(frame, name.id)) return bound;
    try {
      return global_type(cx_, module, name.id, name.loc);
    } catch (const TypingError&) {
      return nullptr;  // reported when the call is resolved
    }
  }

  bool source_writes(const Source& source, const Frame* frame) {
    if (!seen_.insert(&source).second) return false;
    bool writes = false;
    const syntax::ExprVisitor on_expr = [&](const syntax::Expr& expr) {
      writes = writes || (expr.is<syntax::Call>() && call_writes(expr.get<syntax::Call>(), frame, source.module));
      syntax::for_each_child(expr, on_expr);
    };
    const syntax::StmtVisitor on_stmt = [&](const syntax::Stmt& stmt) {
      writes = writes || statement_writes(stmt, source);
      syntax::for_each_child(stmt, on_expr, on_stmt);
    };
    if (source.result != nullptr) on_expr(*source.result);
    if (source.body != nullptr) std::ranges::for_each(*source.body, [&](const syntax::Stmt* each) { on_stmt(*each); });
    return writes;
  }

  static bool statement_writes(const syntax::Stmt& stmt, const Source& source) {
    if (const auto* alone = stmt.as<syntax::ExprStmt>()) return alone->value->is<syntax::Call>();
    if (const auto* assignment = stmt.as<syntax::Assign>())
      return std::ranges::any_of(assignment->targets, [](const syntax::Expr* each) { return stores_item(*each); });
    const auto* update = stmt.as<syntax::AugAssign>();
    if (update == nullptr) return false;
    const auto* name = update->target->as<syntax::Name>();
    return name == nullptr || std::ranges::any_of(*source.parameters, [&](const syntax::Parameter& each) {
             return each.name.text == name->id;
           });
  }

  Context& cx_;
  std::set<const Source*> seen_;
};

// `a[i][j]`, `particles.speed[i]`, or just a name.
struct Path {
  std::string array;
  TypeRef type = nullptr;  // of that; null for a local of the loop, or a global
  syntax::Exprs index;
  bool is_exact = true;  // nothing follows the index

  bool is_element() const {
    return type != nullptr && is_array(type) && is_exact && index.size() == type->axes.size() && !has_slice(index);
  }
};

class Survey {
 public:
  Survey(Context& cx, const Frame& frame, const StatementFacts& facts) : cx_(cx), frame_(frame), facts_(facts) {}

  LoopAccesses run(const syntax::For& loop) {
    for (const syntax::Stmt* each : loop.body) visit(*each);
    Names followed;
    for (const std::string& local : std::exchange(changed_locals_, {})) change_what_is_viewed(local, followed);
    for (auto& [array, accesses] : std::exchange(found_.written, {})) {
      const bool is_read =
          std::ranges::all_of(accesses, [](const auto& each) { return each.kind == AccessKind::Read; });
      (is_read ? found_.read : found_.written)[array] = std::move(accesses);
    }
    return std::move(found_);
  }

 private:
  bool is_local(const std::string& name) const {
    return facts_.assigned.contains(name) && !facts_.live_at_head.contains(name);
  }

  std::optional<Path> path_of(const syntax::Expr& expr) {
    if (const auto* name = expr.as<syntax::Name>())
      return Path{name->id, is_local(name->id) ? nullptr : bound_type(&frame_, name->id)};
    if (const auto* attribute = expr.as<syntax::Attribute>()) {
      std::optional<Path> path = path_of(*attribute->value);
      if (!path) return path;
      const Structure* tuple = path->type != nullptr && path->index.empty() ? structure_of(cx_, path->type) : nullptr;
      for (size_t member = 0; tuple != nullptr && member < tuple->names.size(); ++member) {
        if (tuple->names[member] == attribute->attribute.text)
          return Path{syntax::unparse(expr), tuple->members[member]};
      }
      path->is_exact = false;
      return path;
    }
    const auto* subscript = expr.as<syntax::Subscript>();
    std::optional<Path> path = subscript != nullptr ? path_of(*subscript->value) : std::nullopt;
    if (!path) return path;
    std::vector<Path> outer_views = std::move(views_);
    visit(*subscript->index);
    views_ = std::move(outer_views);
    path->is_exact = path->is_exact && !has_slice(path->index);
    if (!path->is_exact) return path;
    const auto* tuple = subscript->index->as<syntax::Tuple>();
    for (const syntax::Expr* each : tuple != nullptr ? tuple->elements : syntax::Exprs{subscript->index})
      path->index.push_back(each);
    return path;
  }

  void note(const Path& path, AccessKind kind, const syntax::AugAssign* atomic = nullptr) {
    if (is_local(path.array) && kind != AccessKind::Read) changed_locals_.insert(path.array);
    const bool holds_memory = path.type != nullptr && path.type->is_managed();
    if (holds_memory) found_.written[path.array].push_back({kind, path.index, atomic});
    if (is_local(path.array) || (holds_memory && !path.is_element())) views_.push_back(path);
  }

  // The arrays and parts of arrays of which the value of `expr` may be a view.
  std::vector<Path> views_in(const syntax::Expr& expr) {
    std::vector<Path> outer = std::exchange(views_, {});
    visit(expr);
    outer.insert(outer.end(), views_.begin(), views_.end());
    return std::exchange(views_, std::move(outer));
  }

  void visit_call(const syntax::Call& call, bool is_statement) {
    const auto* name = call.function->as<syntax::Name>();
    if (name != nullptr && name->id == "len" && call.arguments.size() == 1 && path_of(*call.arguments[0])) return;
    const bool writes = is_statement || WriterSearch(cx_).call_writes(call, &frame_, frame_.source->module);
    const TypeRef callee = name != nullptr ? bound_type(&frame_, name->id) : nullptr;
    const bool is_inner = name != nullptr && (is_local(name->id) ||
                                              (callee != nullptr && structure_of(cx_, callee, "closure") != nullptr));
    found_.writes_unseen |= writes && is_inner;
    syntax::for_each_child(call, [&](const syntax::Expr& child) {
      for (const Path& view : views_in(child)) note(view, writes ? AccessKind::Update : AccessKind::Read);
    });
  }

  void visit(const syntax::Expr& expr) {
    static const Names kDescriptions{"shape", "size", "ndim", "dtype", "itemsize", "strides"};
    if (const auto* call = expr.as<syntax::Call>()) return visit_call(*call, false);
    const auto* attribute = expr.as<syntax::Attribute>();
    if (attribute != nullptr && kDescriptions.contains(attribute->attribute.text) && path_of(*attribute->value)) return;
    const auto* subscript = expr.as<syntax::Subscript>();
    const auto* indexed = subscript != nullptr ? subscript->value->as<syntax::Attribute>() : nullptr;
    const bool is_description = indexed != nullptr && kDescriptions.contains(indexed->attribute.text);
    if (const std::optional<Path> path = is_description ? std::nullopt : path_of(expr))
      return note(*path, AccessKind::Read);
    syntax::for_each_child(expr, [&](const syntax::Expr& child) { visit(child); });
  }

  void change(const syntax::Expr& target, AccessKind kind) {
    if (const std::optional<Path> path = path_of(target)) return note(*path, kind);
    for (Path view : views_in(target)) {
      view.index.clear();
      note(view, kind);
    }
  }

  void assign(const syntax::Expr& target, const syntax::Expr& value, const std::vector<Path>& views) {
    if (const syntax::Exprs* targets = display_elements(target)) {
      for (const syntax::Expr* each : *targets) assign(*each, value, views);
    } else if (const auto* name = target.as<syntax::Name>()) {
      add_mentions(value, found_.sources[name->id]);
      viewed_[name->id].insert(viewed_[name->id].end(), views.begin(), views.end());
    } else {
      change(target, AccessKind::Store);
    }
  }

  static bool is_atomic(const Path& path, syntax::BinaryOperator op) {
    using Operator = syntax::BinaryOperator;
    if (!path.is_element()) return false;
    const TypeRef number = path.type->element;
    if (!number->is_real() || number->bits < 32) return false;
    return op == Operator::Add || op == Operator::Sub || op == Operator::Mul ||
           (number->is_integral() && (op == Operator::And || op == Operator::Or || op == Operator::Xor));
  }

  void visit_update(const syntax::AugAssign& update) {
    visit(*update.value);
    if (const auto* name = update.target->as<syntax::Name>()) add_mentions(*update.value, found_.sources[name->id]);
    const std::optional<Path> path = path_of(*update.target);
    if (!path) return change(*update.target, AccessKind::Update);
    note(*path, AccessKind::Update, is_atomic(*path, update.op) ? &update : nullptr);
  }

  void visit(const syntax::Stmt& stmt) {
    views_.clear();
    const auto* alone = stmt.as<syntax::ExprStmt>();
    if (alone != nullptr && alone->value->is<syntax::Call>())
      return visit_call(alone->value->get<syntax::Call>(), true);
    if (const auto* update = stmt.as<syntax::AugAssign>()) return visit_update(*update);
    if (const auto* assignment = stmt.as<syntax::Assign>()) {
      const std::vector<Path> views = views_in(*assignment->value);
      for (const syntax::Expr* each : assignment->targets) assign(*each, *assignment->value, views);
    } else if (const auto* annotated = stmt.as<syntax::AnnAssign>()) {
      if (annotated->value != nullptr) assign(*annotated->target, *annotated->value, views_in(*annotated->value));
    } else if (const auto* loop = stmt.as<syntax::For>()) {
      assign(*loop->target, *loop->iterable, views_in(*loop->iterable));
      for (const syntax::Block* block : {&loop->body, &loop->orelse}) {
        for (const syntax::Stmt* each : *block) visit(*each);
      }
    } else {
      syntax::for_each_child(
          stmt, [&](const syntax::Expr& child) { visit(child); }, [&](const syntax::Stmt& child) { visit(child); });
    }
  }

  void change_what_is_viewed(const std::string& local, Names& followed) {
    if (!followed.insert(local).second) return;
    for (const Path& view : viewed_[local]) {
      is_local(view.array) ? change_what_is_viewed(view.array, followed) : note(view, AccessKind::Update);
    }
  }

  Context& cx_;
  const Frame& frame_;
  const StatementFacts& facts_;
  LoopAccesses found_;
  std::vector<Path> views_;
  std::map<std::string, std::vector<Path>> viewed_;  // by each local
  Names changed_locals_;
};

}  // namespace
}  // namespace loop_accesses

LoopAccesses survey_accesses(Context& cx, const Frame& frame, const syntax::For& loop, const StatementFacts& facts) {
  return loop_accesses::Survey(cx, frame, facts).run(loop);
}

}  // namespace pyxc::sema::kernels
