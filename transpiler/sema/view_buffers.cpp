// The older buffer syntax, `ndarray[double, ndim=2]`: an object whose elements are reached through a view of it.
// Each access first acquires its own view. For a local variable, `keep_buffers_acquired` then replaces those by a
// hidden view that is acquired whenever the variable is assigned.
#include <algorithm>

#include "sema/checked_walk.h"
#include "sema/view_calls.h"

namespace pyxc::sema {
namespace {

struct BufferOptions {
  TypeRef view = nullptr;
  bool wraps = true;
  bool any_format = false;
};

struct BufferTypes {
  std::map<TypeRef, BufferOptions> options;
  std::map<std::tuple<TypeRef, TypeRef, bool, bool>, TypeRef> by_options;
  std::set<const Expr*> views;  // the calls that acquire a view for one access
};

const BufferOptions* buffer_options(Context& cx, TypeRef type) {
  const auto& options = cx.part<BufferTypes>().options;
  const auto found = options.find(type);
  return found == options.end() ? nullptr : &found->second;
}

std::optional<int64_t> integer_option(Context& cx, const syntax::Expr* expr) {
  if (expr == nullptr) return std::nullopt;
  const Expr* value = prefer_c(resolve(cx, *expr));
  if (value->kind == ExprKind::Integer) return value->integer;
  return std::nullopt;
}

Expr* acquire_buffer(Context& cx, Expr* object, const BufferOptions& options) {
  return acquire_view(cx, object, options.view, options.any_format ? int64_t{kViewAnyFormat} : 0);
}

class BufferKeeper {
 public:
  BufferKeeper(Context& cx, checked::Function& function) : cx_(cx), function_(function) {}

  void run() {
    for (Variable* local : std::vector<Variable*>(function_.locals)) {
      const BufferOptions* options = buffer_options(cx_, local->type);
      if (options == nullptr || local->is_inferred || local->is_captured) continue;
      Variable* view =
          cx_.module.own(Variable{.name = local->name, .type = options->view, .loc = local->loc, .owner = &function_});
      function_.locals.push_back(view);
      views_[local] = view;
    }
    if (views_.empty()) return;
    checked::Walker{.on_stmt = [&](Stmt& stmt) { follow_assignment(stmt); },
                    .on_expr = [&](Expr& expr) { use_kept_view(expr); }}
        .walk(function_.body);
    acquire_parameters();
  }

 private:
  Variable* view_of(const Expr* expr) const {
    const auto found = expr != nullptr && expr->kind == ExprKind::Variable ? views_.find(expr->variable) : views_.end();
    return found == views_.end() ? nullptr : found->second;
  }

  void use_kept_view(Expr& expr) {
    if (!cx_.part<BufferTypes>().views.contains(&expr)) return;
    if (Variable* view = view_of(expr.operands[2])) expr = *variable(cx_, view, expr.loc);
  }

  // The view comes first, so that a value with the wrong layout leaves the variable as it was.
  void follow_assignment(Stmt& stmt) {
    Variable* view = view_of(stmt.target);
    if (view == nullptr || !handled_.insert(&stmt).second) return;
    Stmt* original = cx_.module.own(stmt);
    handled_.insert(original);
    Body body = collect(cx_, [&] {
      Expr* object = none(cx_, stmt.loc);
      if (stmt.kind == StmtKind::Assign) object = original->value = once(cx_, stmt.value);
      assign_view(view, stmt.target->variable, object);
      cx_.body->push_back(original);
    });
    stmt = Stmt{.kind = StmtKind::Block, .loc = stmt.loc, .body = std::move(body), .number = cx_.next_number++};
  }

  void assign_view(Variable* view, const Variable* local, Expr* object) {
    emit_assign(cx_, variable(cx_, view, object->loc), acquire_buffer(cx_, object, *buffer_options(cx_, local->type)));
  }

  void acquire_parameters() {
    std::vector<Variable*> parameters = function_.parameters;
    for (const checked::PythonParameter& each : function_.python_parameters) parameters.push_back(each.variable);
    const Body start = collect(cx_, [&] {
      for (Variable* parameter : parameters) {
        if (const auto found = views_.find(parameter); found != views_.end()) {
          assign_view(found->second, parameter, variable(cx_, parameter, function_.loc));
        }
      }
    });
    function_.body.insert(function_.body.begin(), start.begin(), start.end());
  }

  Context& cx_;
  checked::Function& function_;
  std::map<const Variable*, Variable*> views_;
  std::set<const Stmt*> handled_;
};

}  // namespace

TypeRef buffer_type(Context& cx, TypeRef base, const syntax::IndexType& type) {
  static const std::vector<std::string> kOptions = {"dtype", "ndim", "mode", "negative_indices", "cast"};
  if (base->is_builtin() && base->cls->name != "bytes" && base->cls->name != "bytearray" &&
      base->cls->name != "array") {
    return nullptr;
  }
  std::map<std::string, const syntax::TypeOrExpr*> given;
  for (size_t position = 0; position < type.arguments.size(); ++position) {
    const auto& argument = type.arguments[position];
    const std::string name = !argument.keyword.empty()    ? argument.keyword.text
                             : position < kOptions.size() ? kOptions[position]
                                                          : "";
    if (std::count(kOptions.begin(), kOptions.end(), name) == 0) {
      return cx.fail(Diag::View, type.loc, "'{}' is not an option of a buffer", name)->type;
    }
    if (!given.emplace(name, &argument.value).second) {
      return cx.fail(Diag::View, type.loc, "the buffer option '{}' is given twice", name)->type;
    }
  }
  if (!given.contains("dtype") || given["dtype"]->type == nullptr) return nullptr;
  const TypeRef element = resolve_type(cx, *given["dtype"]->type);
  if (!check_view_element(cx, element, type.loc)) return cx.types.error;

  const auto number = [&](const std::string& name, int64_t otherwise) {
    return given.contains(name) ? integer_option(cx, given[name]->expr).value_or(-1) : otherwise;
  };
  const int64_t count = number("ndim", 1);
  if (count < 1 || count > static_cast<int64_t>(kMaxViewAxes)) {
    return cx.fail(Diag::View, type.loc, "'ndim' must be a constant from 1 to {}", kMaxViewAxes)->type;
  }
  std::string mode = "strided";
  if (given.contains("mode")) {
    const syntax::Expr* written = given["mode"]->expr;
    mode = written != nullptr && written->is<syntax::StringLiteral>() ? written->get<syntax::StringLiteral>().text : "";
  }
  std::vector<types::Axis> axes(static_cast<size_t>(count), types::Axis::Strided);
  if (mode == "c" || mode == "fortran") {
    axes = contiguous_axes(axes.size(), mode == "c" ? kViewCOrder : kViewFortranOrder);
  } else if (mode != "strided" && mode != "full") {
    return cx.fail(Diag::View, type.loc, "'mode' must be 'c', 'fortran', 'strided' or 'full'")->type;
  }

  const BufferOptions options{cx.types.view(element, axes), number("negative_indices", 1) != 0, number("cast", 0) != 0};
  const std::string name = fmt::format("{}[{},ndim={}]", base->name, element->name, count);
  auto& buffers = cx.part<BufferTypes>();
  TypeRef& result = buffers.by_options[{base, options.view, options.wraps, options.any_format}];
  if (result == nullptr) {
    result = cx.types.alias(base, name);
    buffers.options[result] = options;
  }
  return result;
}

TypeRef buffer_view_type(Context& cx, TypeRef buffer) {
  const BufferOptions* options = buffer_options(cx, buffer);
  return options == nullptr ? nullptr : options->view;
}

Expr* buffer_element(Context& cx, Expr* object, const syntax::Subscript& subscript) {
  const BufferOptions* options = buffer_options(cx, object->type);
  if (options == nullptr || object->kind != ExprKind::Variable || object->variable->is_inferred) return nullptr;
  const auto* tuple = subscript.index->as<syntax::Tuple>();
  const syntax::Exprs entries = tuple != nullptr ? tuple->elements : syntax::Exprs{subscript.index};
  if (entries.size() != options->view->axes.size()) return nullptr;
  Exprs indices;
  for (const syntax::Expr* entry : entries) {
    if (entry->is<syntax::Slice>() || entry->is<syntax::Starred>()) return nullptr;
    indices.push_back(prefer_c(resolve(cx, *entry)));
    if (is_error(indices.back())) return indices.back();
    if (!indices.back()->type->is_integral()) return nullptr;
  }
  const bool is_kept = object->variable->storage == Variable::Storage::Local && !object->variable->is_captured;
  if (!is_kept && !require_gil(cx, subscript.loc, "indexing a buffer that is not a local variable")) {
    return cx.failed(subscript.loc);
  }
  Expr* view = acquire_buffer(cx, object, *options);
  cx.part<BufferTypes>().views.insert(view);
  Expr* element = view_element(cx, view, indices, subscript.loc);
  element->wraps = element->wraps && options->wraps;
  return element;
}

void keep_buffers_acquired(Context& cx, checked::Function& function) {
  if (!cx.part<BufferTypes>().options.empty()) BufferKeeper(cx, function).run();
}

}  // namespace pyxc::sema
