// What the threads of a grid take from the module around them, beyond what any kernel does.
#include "sema/kernels/frames.h"
#include "sema/kernels/grids.h"
#include "syntax/walk.h"

namespace pyxc::sema::kernels {
namespace {

struct RaisedClasses {
  std::map<std::string, Variable*> by_name;
  std::map<const Instance*, Names> raised;
};

// The names, and attributes, from which a function computes the arguments of its calls of anything named `array`.
class ShapeNames {
 public:
  explicit ShapeNames(const syntax::Block& body) {
    for (size_t known = SIZE_MAX; known != names.size();) {
      known = names.size();
      for (const syntax::Stmt* each : body) visit(*each);
    }
  }

  Names names;

 private:
  static std::string last_word(const syntax::Expr& expr) {
    if (const auto* attribute = expr.as<syntax::Attribute>()) return attribute->attribute.text;
    return expr.is<syntax::Name>() ? expr.get<syntax::Name>().id : "";
  }

  void visit(const syntax::Expr& expr, bool is_shape) {
    if (is_shape) names.insert(last_word(expr));
    const auto* call = expr.as<syntax::Call>();
    is_shape |= call != nullptr && last_word(*call->function) == "array";
    syntax::for_each_child(expr, [&](const syntax::Expr& each) { visit(each, is_shape); });
  }

  void visit(const syntax::Stmt& stmt) {
    const auto* assignment = stmt.as<syntax::Assign>();
    const auto* target = assignment != nullptr ? assignment->targets[0]->as<syntax::Name>() : nullptr;
    const bool is_shape = target != nullptr && names.contains(target->id);
    syntax::for_each_child(
        stmt, [&](const syntax::Expr& each) { visit(each, is_shape); }, [&](const syntax::Stmt& each) { visit(each); });
  }
};

}  // namespace

bool sizes_fixed_array(Context& cx, const std::string& global) {
  if (!is_on_grid(cx) || current_instance(cx) == nullptr) return false;
  const syntax::Block* body = structure_of(cx, current_instance(cx)->callee)->source->body;
  return body != nullptr && ShapeNames(*body).names.contains(global);
}

std::string raised_class(Context& cx, const std::string& dotted, Loc loc) {
  auto& classes = cx.part<RaisedClasses>();
  classes.raised[current_instance(cx)].insert(dotted);
  Variable*& holder = classes.by_name[dotted];
  if (holder == nullptr) {
    const std::string name = dotted.substr(dotted.rfind('.') + 1);
    holder = cx.module.own(
        Variable{name, cx.unique_cname("raised_", name), cx.types.object, Variable::Storage::Static, loc});
    cx.module.statics.push_back(holder);
  }
  return holder->cname;
}

void find_raised_classes(Context& cx, const Instance& kernel, Loc loc) {
  auto& classes = cx.part<RaisedClasses>();
  Names names;
  for (const Instance* each : instances_reached(kernel))
    names.insert(classes.raised[each].begin(), classes.raised[each].end());
  for (const std::string& dotted : names) {
    Expr* holder = variable(cx, classes.by_name.at(dotted), loc);
    emit_if(cx, is_identical(cx, holder, none(cx, loc), loc),
            [&] { emit_assign(cx, holder, box(cx, name_value(cx, dotted, loc))); });
  }
}

}  // namespace pyxc::sema::kernels
