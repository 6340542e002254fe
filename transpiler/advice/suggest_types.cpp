// Gives C types to the numbers and arrays of a function. They go in one suggestion, since one alone seldom gains.
#include <fmt/format.h>

#include <algorithm>

#include "advice/candidates.h"

namespace pyxc::advice {
namespace {

class TypeAdviser {
 public:
  TypeAdviser(Search& search, const Definition& function)
      : search_(search),
        outline_(search.outline),
        function_(function),
        types_(search.instance_of(function)->types),
        known_(outline_, function, types_, false),
        guessed_(outline_, function, types_, true),
        editor_(search.editor()) {}

  void run() {
    // There, an annotation is a declaration, and a declaration file has to agree with it.
    if (search_.dialect == Dialect::Python && search_.compiled.checked.annotations_declare_types) return;
    const bool declares = search_.dialect != Dialect::Python;
    for (const syntax::Parameter& each : function_.source->signature.parameters) {
      if (declares && guessed_.arrays.contains(each.name.text)) add_array(each.name.text);
      if (is_untyped_number(each.name.text) && (declares || !may_read_annotations())) add_parameter(each, declares);
    }
    for (const std::string& name : locals_in_loops()) {
      if (declares && guessed_.arrays.contains(name)) add_array(name);
      if (is_untyped_number(name) && !start_as_float(name) && declares) add_local(name);
    }
    if (name_.empty()) return;
    const bool is_checked = has_integers_ && counts_up_ && guard_integers(search_, function_, guessed_, editor_);
    if (is_checked) other_changes_.emplace_back(kAddOverflowCheck);
    if (has_integers_) add_caveat(caveat_on_integers(is_checked));
    std::vector<std::string> changes;
    for (const auto& [type, names] : declarations_) {
      std::vector<std::string> locals;
      std::vector<std::string> shown;
      for (const std::string& name : names) {
        if (function_.parameter(name) == nullptr) locals.push_back(name);
        shown.push_back(in_backquotes(name));
      }
      editor_.declare_locals(function_, locals, type);
      const char* verb = !changes.empty() ? "" : declares ? "declare " : "annotate ";
      changes.push_back(fmt::format("{}{} as `{}`", verb, listed(shown), editor_.spelled(type)));
    }
    changes.insert(changes.end(), other_changes_.begin(), other_changes_.end());
    search_.propose(editor_, {{.name = name_,
                               .line = line_,
                               .cause = cause(),
                               .change = fmt::format("{}", fmt::join(changes, "; ")),
                               .caveat = fmt::format("{}", fmt::join(caveats_, "; "))},
                              Candidate::Proof::Cheaper,
                              {&function_}});
  }

 private:
  // As `functools.singledispatch` does.
  bool may_read_annotations() const {
    const syntax::Exprs& decorators = function_.source->decorators;
    return std::any_of(decorators.begin(), decorators.end(), [](const syntax::Expr* each) {
      return !is_name(each, "staticmethod") && !is_name(each, "classmethod");
    });
  }

  static bool is_computed(const Store& store) {
    return store.form != Store::Form::Counter && store.form != Store::Form::Extent;
  }

  // The deepest first, and then in the order of the source.
  std::vector<std::string> locals_in_loops() const {
    std::vector<std::string> names;
    for (const auto& [name, mentions] : function_.mentions) {
      if (function_.parameter(name) == nullptr && function_.deepest_mention(name) + function_.call_depth > 0)
        names.push_back(name);
    }
    const auto key = [&](const std::string& name) {
      return std::pair(-int64_t{function_.deepest_mention(name)}, function_.mentions_of(name).front().name->loc);
    };
    std::sort(names.begin(), names.end(), [&](const auto& a, const auto& b) { return key(a) < key(b); });
    return names;
  }

  bool is_untyped_number(const std::string& name) const {
    const Looks looks = guessed_.of(name);
    return guessed_.is_free_local(name) && types_.variable(name)->type->is_object() && is_number(looks) &&
           !(has_floats(looks) && guessed_.is_used_as_index(name)) &&
           (search_.dialect == Dialect::Python || search_.can_be_c_number(function_, name, looks));
  }

  void add_caveat(const std::string& caveat) {
    if (std::count(caveats_.begin(), caveats_.end(), caveat) == 0) caveats_.push_back(caveat);
  }

  // The first is the root of the trouble, and names the suggestion.
  void blame(const char* suggestion, const std::string& name, uint32_t line) {
    if (function_.parameter(name) != nullptr) parameters_.push_back(in_backquotes(name));
    if (!name_.empty()) return;
    name_ = suggestion;
    culprit_ = name;
    line_ = line;
  }

  std::string cause() const {
    if (parameters_.size() > 1)
      return listed(parameters_) + " are Python objects because they are parameters with no C type";
    if (guessed_.arrays.contains(culprit_))
      return fmt::format("`{}` is a NumPy array of no declared type, so each of its elements passes through Python",
                         culprit_);
    return fmt::format("`{}` is a Python object because {}", culprit_,
                       why_object(outline_, function_, types_, known_, culprit_));
  }

  // Locals wait, to share a line with the others of their type.
  void declare(const std::string& name, const std::string& type) {
    if (function_.parameter(name) != nullptr) editor_.declare(function_, name, type);
    auto group =
        std::find_if(declarations_.begin(), declarations_.end(), [&](const auto& each) { return each.first == type; });
    if (group == declarations_.end()) group = declarations_.insert(group, {type, {}});
    group->second.push_back(name);
  }

  void declare_number(const std::string& name) {
    const Looks looks = guessed_.of(name);
    const bool is_size = function_.parameter(name) != nullptr ? guessed_.is_used_as_index(name)
                                                              : !is_computed(guessed_.stores_of(name).front());
    declare(name, has_floats(looks) ? "double" : is_size ? "Py_ssize_t" : "long long");
    if (looks == Looks::Mixed) add_caveat(fmt::format("`{}` is always a float", name));
    has_integers_ |= looks == Looks::Int;
    for (const Store& each : guessed_.stores_of(name)) counts_up_ |= looks == Looks::Int && is_computed(each);
  }

  void add_parameter(const syntax::Parameter& parameter, bool declares) {
    const std::string& name = parameter.name.text;
    blame("untyped-parameter", name, parameter.name.loc.line);
    if (declares) {
      declare_number(name);
      add_caveat("callers must pass numbers of these kinds, and not arrays or other objects");
      return;
    }
    const char* hint = has_floats(guessed_.of(name)) ? "float" : "int";
    editor_.has_failed |= outline_.module().bindings.contains(hint);
    declare(name, hint);
  }

  void add_local(const std::string& name) {
    const std::vector<Store> stores = guessed_.stores_of(name);
    const auto is_inferable_counter = [&](const Store& each) {
      if (each.form != Store::Form::Counter) return false;
      const syntax::Exprs& limits = each.value->get<syntax::Call>().arguments;
      return std::all_of(limits.begin(), limits.end(),
                         [&](const auto* limit) { return guessed_.of(*limit) == Looks::Int; });
    };
    if (std::all_of(stores.begin(), stores.end(), is_inferable_counter)) return;
    blame("untyped-local", name, stores.front().target->name->loc.line);
    declare_number(name);
  }

  // For `total = 0` before `total += 0.5`.
  bool start_as_float(const std::string& name) {
    if (guessed_.of(name) != Looks::Mixed) return false;
    std::vector<const syntax::IntLiteral*> starts;
    for (const Store& each : guessed_.stores_of(name)) {
      const auto* literal = each.form == Store::Form::Plain ? each.value->as<syntax::IntLiteral>() : nullptr;
      const auto* assignment = each.target->stmt->as<syntax::Assign>();
      if (literal != nullptr && literal->base == 10 && (assignment == nullptr || assignment->targets.size() == 1)) {
        starts.push_back(literal);
      } else if (guessed_.of(each) == Looks::Int) {
        return false;
      }
    }
    if (starts.empty()) return false;
    for (const syntax::IntLiteral* each : starts) editor_.replace_token(each->loc, std::to_string(*each->value) + ".0");
    blame("integer-start", name, starts.front()->loc.line);
    other_changes_.push_back(fmt::format("start `{}` at `{}.0`", name, *starts.front()->value));
    add_caveat(fmt::format("`{}` is a float even if nothing is added to it", name));
    return true;
  }

  void add_array(const std::string& name) {
    const ArrayGuess& array = guessed_.arrays.at(name);
    std::string axes;
    for (size_t axis = 1; axis < array.rank; ++axis) axes += ":, ";
    const std::string type = fmt::format("{}{}[{}{}]", array.is_written ? "" : "const ", array.element, axes,
                                         array.maker != nullptr ? "::1" : ":");
    if (array.maker == nullptr) {
      blame("untyped-array", name, function_.parameter(name)->name.loc.line);
      declare(name, type);
      spell_out_extents(name);
      add_caveat(fmt::format("`{}` must be an array of float64; change `double` if it holds another type", name));
    } else if (!take_elements_from_view(name, type, *array.maker)) {
      return;
    }
    if (search_.sets_directive("wraparound") || search_.sets_directive("boundscheck"))
      add_caveat("`wraparound` and `boundscheck` then apply to its indices");
    if (!array.holds_flags) add_caveat("elements are C numbers, so a division by zero raises where NumPy warns");
  }

  // Cython cannot unpack the shape of a view.
  void spell_out_extents(const std::string& name) {
    for (const Mention& each : function_.mentions_of(name)) {
      const size_t count = unpacked_extents(*each.stmt);
      if (count == 0) continue;
      std::string rest = "[0]";
      for (size_t axis = 1; axis < count; ++axis) rest += fmt::format(", {}.shape[{}]", name, axis);
      editor_.insert(outline_.end_of_token(outline_.token_at(each.name->loc) + 2), rest);
    }
  }

  // Where a byte serves as well as a bool: in a test, or given True or False.
  bool serves_as_flag(const syntax::Expr& element, const syntax::Stmt& stmt) const {
    const syntax::Expr* whole = &element;
    for (const syntax::Expr* outer = nullptr; (outer = outline_.parent_of(*whole)) != nullptr; whole = outer) {
      if (const auto* unary = outer->as<syntax::UnaryOp>()) return unary->op == syntax::UnaryOperator::Not;
      if (!outer->is<syntax::BoolOp>()) return false;
    }
    const auto* assignment = stmt.as<syntax::Assign>();
    return assignment != nullptr ? outline_.is_target(element) && assignment->value->is<syntax::Constant>() &&
                                       !is_none_literal(assignment->value)
                                 : stmt.is<syntax::If>() || stmt.is<syntax::While>();
  }

  // The array itself stays, for whatever else uses it.
  bool take_elements_from_view(const std::string& name, const std::string& type, const syntax::Stmt& maker) {
    const std::string view = name + "_view";
    const ArrayGuess& array = guessed_.arrays.at(name);
    std::vector<Loc> uses;
    for (const Mention& each : function_.mentions_of(name)) {
      const syntax::Expr* parent = outline_.parent_of(*each.name);
      const bool is_reshaped =
          parent != nullptr && parent->is<syntax::Attribute>() &&
          (outline_.is_target(*parent) || parent->get<syntax::Attribute>().attribute.text == "resize");
      if (is_reshaped) return false;
      const bool is_element = parent != nullptr && each.depth > 0 && guessed_.array_of_element(*parent) == &array;
      if (is_element && (!array.holds_flags || serves_as_flag(*parent, *each.stmt))) uses.push_back(each.name->loc);
    }
    if (uses.empty() || !outline_.is_unused(view)) return false;
    blame("untyped-array", name, maker.loc.line);
    declare(view, type);
    editor_.insert_after(maker, view + " = " + name + (array.holds_flags ? ".view(\"uint8\")" : ""));
    for (const Loc loc : uses) editor_.replace_token(loc, view);
    other_changes_.push_back(fmt::format("index `{}` in place of `{}`", view, name));
    return true;
  }

  Search& search_;
  const Outline& outline_;
  const Definition& function_;
  const NameTypes& types_;
  const Guesses known_;
  const Guesses guessed_;
  Editor editor_;
  std::string name_;
  std::string culprit_;
  uint32_t line_ = 0;
  std::vector<std::string> parameters_, other_changes_, caveats_;
  std::vector<std::pair<std::string, std::vector<std::string>>> declarations_;  // names, by type
  bool has_integers_ = false;
  bool counts_up_ = false;
};

}  // namespace

bool guard_integers(const Search& search, const Definition& function, const Guesses& guesses, Editor& editor) {
  // Code that masks its integers, or multiplies declared ones, may count on their wrapping.
  bool wants_wrapping = false;
  for (const auto& [name, count] : function.bindings) {
    if (guesses.of(name) != Looks::Int) continue;
    const bool is_declared = !guesses.is_free_local(name);
    const auto meet = [&](syntax::BinaryOperator op) {
      using enum syntax::BinaryOperator;
      wants_wrapping |= op == And || (is_declared && (op == Mul || op == LShift));
    };
    for (const Store& each : guesses.stores_of(name)) {
      if (each.form == Store::Form::Augmented) meet(each.target->stmt->get<syntax::AugAssign>().op);
      if (each.value == nullptr) continue;
      for_each_part(*each.value, [&](const syntax::Expr& part) {
        if (const auto* operation = part.as<syntax::BinOp>()) meet(operation->op);
      });
    }
  }
  if (wants_wrapping) return false;
  if (!search.compiled.checked.directives.on("overflowcheck"))
    editor.add_cython_decorator(function, "overflowcheck(True)");
  return true;
}

std::string caveat_on_integers(bool is_checked) {
  return is_checked ? "an integer that passes 64 bits raises OverflowError"
                    : "arithmetic on the declared integers wraps at 64 bits";
}

void suggest_declarations(Search& search, const Definition& function) { TypeAdviser(search, function).run(); }

}  // namespace pyxc::advice
