#include "advice/causes.h"

#include <algorithm>

#include "syntax/unparse.h"
#include "syntax/walk.h"

namespace pyxc::advice {
namespace {

class Blamer {
 public:
  Blamer(const Outline& outline, const Definition& function, const NameTypes& types, const Guesses& guesses)
      : outline_(outline), function_(function), types_(types), guesses_(guesses) {}

  std::string explain(const std::string& name) const {
    if (outline_.is_global(function_, name)) return "it is a name of the module, which any code may rebind";
    if (function_.parameter(name) != nullptr) return "it is a parameter with no C type";
    const checked::Variable* variable = types_.variable(name);
    if (variable != nullptr && variable->is_captured) return "an inner function or a generator expression uses it";
    if (variable == nullptr || !variable->is_inferred) return {};
    const std::vector<Store> stores = guesses_.stores_of(name);
    const auto first_where = [&](const auto& test) {
      const auto found = std::find_if(stores.begin(), stores.end(), test);
      return found == stores.end() ? nullptr : &*found;
    };
    const auto first_that_looks = [&](Looks looks) {
      return first_where([&](const Store& each) { return guesses_.of(each) == looks; });
    };
    if (const Store* none = first_where([](const Store& each) { return is_none_literal(each.value); }))
      return fmt::format("line {} may assign it `None`", line_of(*none));
    const Store* integer = first_that_looks(Looks::Int);
    const Store* real = first_that_looks(Looks::Float);
    if (integer != nullptr && real != nullptr)
      return fmt::format("line {} assigns it an int, and line {} a float", line_of(*integer), line_of(*real));
    for (const Store& each : stores) {
      if (std::string cause = explain(each, name); !cause.empty()) return cause;
    }
    const Store* grows =
        first_where([](const Store& each) { return each.value && !each.value->is<syntax::IntLiteral>(); });
    if (grows == nullptr) return {};
    if (guesses_.of(name) == Looks::Int) return fmt::format("line {} may take it past 64 bits", line_of(*grows));
    return fmt::format("line {} computes it with Python objects", line_of(*grows));
  }

 private:
  static uint32_t line_of(const Store& store) { return store.target->name->loc.line; }

  std::string explain(const Store& store, const std::string& name) const {
    const uint32_t line = line_of(store);
    if (store.form == Store::Form::Other) return fmt::format("line {} gives it a value of no known type", line);
    if (store.form == Store::Form::Item) {
      if (is_number(guesses_.of(store))) return {};
      return fmt::format("line {} takes it from {}, whose items have no C type", line, quoted(*store.value));
    }
    const syntax::Expr* object = nullptr;
    if (store.form == Store::Form::Counter) {
      for (const syntax::Expr* each : store.value->get<syntax::Call>().arguments)
        object = object != nullptr ? object : first_object_in(*each, name);
    } else {
      object = first_object_in(*store.value, name);
    }
    if (object == nullptr) return {};
    const char* verb = object == store.value && store.form == Store::Form::Plain ? "assigns it" : "computes it from";
    return fmt::format("line {} {} {}, which is a Python object", line, verb, quoted(*object));
  }

  // The first operand of the arithmetic that is an object in its own right.
  const syntax::Expr* first_object_in(const syntax::Expr& expr, const std::string& name) const {
    if (const auto* other = expr.as<syntax::Name>()) {
      const checked::Variable* variable = types_.variable_at(other->id, other->loc);
      const bool is_object =
          variable != nullptr ? variable->type->is_object() : types_.is_global_at(other->id, other->loc);
      return other->id != name && is_object ? &expr : nullptr;
    }
    if (!expr.is<syntax::BinOp>() && !expr.is<syntax::UnaryOp>() && !expr.is<syntax::IfExp>()) {
      const auto* call = expr.as<syntax::Call>();
      const bool calls_python = call != nullptr && !guesses_.mathematical_function(*call).empty();
      const std::string callee = call != nullptr ? outline_.dotted_name(function_, *call->function) : "";
      if (callee != "abs" && ((callee != "min" && callee != "max") || call->arguments.size() < 2))
        return calls_python || !is_number(guesses_.of(expr)) ? &expr : nullptr;
    }
    const syntax::Expr* found = nullptr;
    syntax::for_each_child(expr, [&](const syntax::Expr& part) {
      const bool is_operand = expr.is<syntax::IfExp>()
                                  ? &part != expr.get<syntax::IfExp>().test
                                  : !expr.is<syntax::Call>() || &part != expr.get<syntax::Call>().function;
      if (found == nullptr && is_operand) found = first_object_in(part, name);
    });
    return found;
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
