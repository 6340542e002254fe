#include "advice/causes.h"

#include <algorithm>

#include "syntax/unparse.h"
#include "syntax/walk.h"

namespace pyxc::advice {
namespace {

// How many locals a cause is traced through. Beyond that, and round a cycle, it is no nearer to a root.
constexpr int kLongestBlameChain = 3;

class Blamer {
 public:
  Blamer(const Outline& outline, const Definition& function, const NameTypes& types, const Guesses& guesses)
      : outline_(outline), function_(function), types_(types), guesses_(guesses) {}

  std::string explain(const std::string& name) const {
    for (int chain = 0; chain <= kLongestBlameChain; ++chain) {
      if (std::string cause = explain(name, chain); !cause.empty()) return cause;
    }
    for (const Store& each : guesses_.stores_of(name)) {
      if (each.value != nullptr && !is_number(looks_of_constant(*each.value)))
        return fmt::format("line {} computes it with Python objects", line_of(each));
    }
    return {};
  }

 private:
  static uint32_t line_of(const Store& store) { return store.target->name->loc.line; }

  // Empty unless a root of the trouble lies within `chain` other locals.
  std::string explain(const std::string& name, int chain) const {
    if (outline_.is_global(function_, name)) return "it is a name of the module, which any code may rebind";
    if (function_.parameter(name) != nullptr) return "it is a parameter with no C type";
    const checked::Variable* variable = types_.variable(name);
    if (variable == nullptr || !variable->is_inferred) return "it is declared as one";
    if (variable->is_captured) return "an inner function or a generator expression shares it";
    const std::vector<Store> stores = guesses_.stores_of(name);
    const auto first_where = [&](const auto& test) {
      const auto found = std::find_if(stores.begin(), stores.end(), test);
      return found == stores.end() ? nullptr : &*found;
    };
    if (const Store* none = first_where([](const Store& each) { return is_none_literal(each.value); }))
      return fmt::format("line {} may assign it `None`", line_of(*none));
    const Store* integer = first_where([&](const Store& each) { return guesses_.of(each) == Looks::Int; });
    const Store* real = first_where([&](const Store& each) { return guesses_.of(each) == Looks::Float; });
    if (integer != nullptr && real != nullptr)
      return fmt::format("line {} assigns it an int, and line {} a float", line_of(*integer), line_of(*real));
    for (const Store& each : stores) {
      if (std::string cause = explain(each, name, chain); !cause.empty()) return cause;
    }
    const Store* grows = first_where([&](const Store& each) { return may_grow(each, name); });
    if (grows == nullptr || guesses_.of(name) != Looks::Int) return {};
    return fmt::format("line {} may take it past 64 bits", line_of(*grows));
  }

  // Whether it is arithmetic on the name itself, or on nothing but C numbers.
  bool may_grow(const Store& store, const std::string& name) const {
    if (store.form != Store::Form::Plain) return store.form == Store::Form::Augmented;
    bool computes = false;
    bool uses_itself = false;
    for_each_part(*store.value, [&](const syntax::Expr& part) {
      computes |= part.is<syntax::BinOp>();
      uses_itself |= is_name(&part, name);
    });
    syntax::Exprs objects;
    find_objects(*store.value, objects);
    return computes && (uses_itself || objects.empty());
  }

  std::string explain(const Store& store, const std::string& name, int chain) const {
    const uint32_t line = line_of(store);
    if (store.form == Store::Form::Other) return fmt::format("line {} gives it a value of no known type", line);
    if (store.form == Store::Form::Item) {
      if (is_number(guesses_.of(store))) return {};
      return fmt::format("line {} takes it from {}, whose items have no C type", line, quoted(*store.value));
    }
    syntax::Exprs objects;
    const bool counts = store.form == Store::Form::Counter;
    for (const syntax::Expr* each : counts ? store.value->get<syntax::Call>().arguments : syntax::Exprs{store.value})
      find_objects(*each, objects);
    for (const syntax::Expr* each : objects) {
      const auto* other = each->as<syntax::Name>();
      const bool is_local = other != nullptr && guesses_.is_free_local(other->id) && !function_.parameter(other->id);
      if (is_local && (chain == 0 || other->id == name || explain(other->id, chain - 1).empty())) continue;
      const bool is_whole = each == store.value && store.form == Store::Form::Plain;
      return fmt::format("line {} {} {}, which is a Python object", line, is_whole ? "assigns it" : "computes it from",
                         quoted(*each));
    }
    return {};
  }

  // The operands of the arithmetic that are objects in their own right.
  void find_objects(const syntax::Expr& expr, syntax::Exprs& found) const {
    const auto* call = expr.as<syntax::Call>();
    const std::string callee = call != nullptr ? outline_.dotted_name(function_, *call->function) : "";
    if (const auto* name = expr.as<syntax::Name>()) {
      const checked::Variable* variable = types_.variable_at(name->id, name->loc);
      if (variable != nullptr ? variable->type->is_object() : types_.is_global_at(name->id, name->loc))
        found.push_back(name);
    } else if (expr.is<syntax::BinOp>() || expr.is<syntax::UnaryOp>()) {
      syntax::for_each_child(expr, [&](const syntax::Expr& part) { find_objects(part, found); });
    } else if (const auto* choice = expr.as<syntax::IfExp>()) {
      find_objects(*choice->body, found);
      find_objects(*choice->orelse, found);
    } else if (callee == "abs" || ((callee == "min" || callee == "max") && call->arguments.size() > 1)) {
      for (const syntax::Expr* each : call->arguments) find_objects(*each, found);
    } else if (!is_number(guesses_.of(expr)) || (call != nullptr && !guesses_.mathematical_function(*call).empty())) {
      if (!expr.is<syntax::Cast>()) found.push_back(&expr);
    }
  }

  const Outline& outline_;
  const Definition& function_;
  const NameTypes& types_;
  const Guesses& guesses_;
};

}  // namespace

std::string why_object(const Outline& outline, const Definition& function, const NameTypes& types,
                       const Guesses& guesses, const std::string& name) {
  return Blamer(outline, function, types, guesses).explain(name);
}

std::string quoted(const syntax::Expr& expr) {
  constexpr size_t kLongest = 48;
  std::string text = syntax::unparse(expr);
  std::replace(text.begin(), text.end(), '`', '\'');
  if (text.size() > kLongest) {
    size_t end = kLongest - 3;
    while ((static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80) --end;
    text = text.substr(0, end) + "...";
  }
  return "`" + text + "`";
}

std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (size_t index = 0; index < items.size(); ++index)
    text += (index == 0 ? "" : index + 1 == items.size() ? " and " : ", ") + items[index];
  return text;
}

}  // namespace pyxc::advice
