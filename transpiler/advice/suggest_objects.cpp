// Names that are objects for a reason that no declaration of a number cures.
#include <algorithm>

#include "advice/candidates.h"

namespace pyxc::advice {
namespace {

// Before:  best = None; ...; if best is None or x < best: best = x; ...; return best
// After:   best, has_best = 0.0, False; ...; if not has_best or x < best: best = x; has_best = True; ...
//          return best if has_best else None
bool rewrite_with_flag(const Outline& outline, const Definition& function, const std::string& name,
                       const std::string& flag, Editor& editor) {
  for (const Mention& each : function.mentions_of(name)) {
    const syntax::Expr* parent = outline.parent_of(*each.name);
    const auto* comparison = parent != nullptr ? parent->as<syntax::Compare>() : nullptr;
    const auto* assignment = each.stmt->as<syntax::Assign>();
    if (outline.is_target(*each.name)) {
      if (each.stmt->is<syntax::AugAssign>()) continue;
      if (assignment == nullptr || assignment->targets != syntax::Exprs{each.name}) return false;
      const bool clears = is_none_literal(assignment->value);
      if (clears) editor.replace_token(assignment->value->loc, "0.0");
      editor.insert_after(*assignment, flag + (clears ? " = False" : " = True"));
    } else if (comparison != nullptr && comparison->left == each.name && comparison->ops.size() == 1 &&
               is_none_literal(comparison->comparators[0])) {
      const syntax::CompareOperator op = comparison->ops[0];
      if (each.name->parenthesized || comparison->comparators[0]->parenthesized) return false;
      const bool wants_none = op == syntax::CompareOperator::Is || op == syntax::CompareOperator::Eq;
      editor.replace(each.name->loc, outline.end_of_token(outline.token_at(comparison->comparators[0]->loc)),
                     wants_none ? "not " + flag : flag);
    } else if (parent != nullptr && parent->is<syntax::FormattedValue>()) {
      return false;
    } else {
      // None would raise in arithmetic, so there it is known to be a number.
      const bool is_ordered = comparison != nullptr && comparison->ops.size() == 1 &&
                              comparison->ops[0] >= syntax::CompareOperator::Lt &&
                              comparison->ops[0] <= syntax::CompareOperator::GtE;
      if (is_ordered || (parent != nullptr && parent->is<syntax::BinOp>())) continue;
      const std::string choice = fmt::format("{} if {} else None", name, flag);
      editor.replace_token(each.name->loc,
                           parent == nullptr && each.stmt->is<syntax::Return>() ? choice : "(" + choice + ")");
    }
  }
  return true;
}

bool is_compared_with_character(const Outline& outline, const Mention& mention) {
  const syntax::Expr* parent = outline.parent_of(*mention.name);
  const auto* comparison = parent != nullptr ? parent->as<syntax::Compare>() : nullptr;
  const auto* text = comparison != nullptr ? comparison->comparators[0]->as<syntax::StringLiteral>() : nullptr;
  return text != nullptr && !text->text.empty() &&
         (text->text.size() == 1 || comparison->ops[0] >= syntax::CompareOperator::In);
}

// The members of a `cdef class` that C code reaches directly.
std::set<std::string> c_members_of(const syntax::Stmt& stmt) {
  std::set<std::string> members;
  const auto* definition = stmt.as<syntax::CClassDef>();
  if (definition == nullptr) return members;
  for (const syntax::Stmt* each : definition->body) {
    const auto* field = each->as<syntax::CVariable>();
    const auto* method = each->as<syntax::FunctionDef>();
    if (field != nullptr && field->modifiers.visibility != syntax::Visibility::Private)
      members.insert(field->name.text);
    if (method != nullptr && method->form == syntax::FunctionDef::Form::Cpdef) members.insert(method->name.text);
  }
  return members;
}

std::set<std::string> attributes_in_loops(const Outline& outline, const Definition& function, const std::string& name) {
  std::set<std::string> attributes;
  for (const Mention& each : function.mentions_of(name)) {
    const syntax::Expr* parent = outline.parent_of(*each.name);
    if (parent != nullptr && parent->is<syntax::Attribute>() && each.depth + function.call_depth > 0)
      attributes.insert(parent->get<syntax::Attribute>().attribute.text);
  }
  return attributes;
}

}  // namespace

void suggest_flag_for_none(Search& search, const Definition& function) {
  const NameTypes& types = search.instance_of(function)->types;
  const Guesses guesses(search.outline, function, types, false);
  for (const auto& [name, count] : function.bindings) {
    if (!guesses.is_free_local(name) || function.parameter(name) != nullptr) continue;
    const Store* none = nullptr;
    Looks others = Looks::Unknown;
    const std::vector<Store> stores = guesses.stores_of(name);
    if (std::none_of(stores.begin(), stores.end(), [](const Store& each) { return is_none_literal(each.value); }))
      continue;
    const Guesses as_number(search.outline, function, types, false, {{name, Looks::Float}});
    for (const Store& each : stores) {
      if (!is_none_literal(each.value)) others = join(others, as_number.of(each));
      if (is_none_literal(each.value) && none == nullptr) none = &each;
    }
    const std::string flag = "has_" + name;
    Editor editor = search.editor();
    if (others != Looks::Float || !search.outline.is_unused(flag) ||
        !rewrite_with_flag(search.outline, function, name, flag, editor)) {
      continue;
    }
    const uint32_t line = none->target->name->loc.line;
    search.propose(
        editor,
        {{.name = "none-start",
          .line = line,
          .cause = fmt::format("`{}` is a Python object because line {} may assign it `None`", name, line),
          .change = fmt::format("keep `{}` a float, and let a flag `{}` say whether it has a value", name, flag),
          .caveat = "arithmetic on it before it has a value no longer raises TypeError"},
         Candidate::Proof::Cheaper,
         {&function}});
  }
}

void suggest_extension_types(Search& search, const Definition& function) {
  if (search.dialect != Dialect::Cython) return;
  const NameTypes& types = search.instance_of(function)->types;
  const Guesses guesses(search.outline, function, types, false);
  Editor editor = search.editor();
  report::Suggestion suggestion{.name = "untyped-instance",
                                .caveat = "an instance of any other class raises TypeError"};
  std::vector<std::string> declarations;
  for (const auto& [name, count] : function.bindings) {
    if (!guesses.is_free_local(name) || !is_plain_object(types.variable(name)->type)) continue;
    const std::set<std::string> used = attributes_in_loops(search.outline, function, name);
    std::vector<std::string> classes;
    for (const syntax::Stmt* each : search.outline.source.body) {
      if (used.empty()) break;
      const std::set<std::string> members = c_members_of(*each);
      if (std::includes(members.begin(), members.end(), used.begin(), used.end()))
        classes.push_back(each->get<syntax::CClassDef>().name.text);
    }
    if (classes.size() != 1) continue;
    editor.declare(function, name, classes[0]);
    declarations.push_back(fmt::format("`{}` as `{}`", name, classes[0]));
    if (suggestion.line != 0) continue;
    const syntax::Parameter* parameter = function.parameter(name);
    suggestion.line = (parameter != nullptr ? parameter->name.loc : function.mentions_of(name).front().name->loc).line;
    suggestion.cause = fmt::format("`{}.{}` is looked up by name, since `{}` is a Python object: {}", name,
                                   *used.begin(), name, why_object(search.outline, function, types, guesses, name));
  }
  suggestion.change = "declare " + listed(declarations);
  search.propose(editor, {std::move(suggestion), Candidate::Proof::Cheaper, {&function}});
}

void suggest_string_types(Search& search, const Definition& function) {
  if (search.dialect != Dialect::Cython) return;
  const Guesses guesses(search.outline, function, search.instance_of(function)->types, false);
  for (const SourceLoop& each : function.loops) {
    const auto* loop = each.stmt != nullptr ? each.stmt->as<syntax::For>() : nullptr;
    if (loop == nullptr || !loop->iterable->is<syntax::Name>() || !loop->target->is<syntax::Name>()) continue;
    const std::string& name = loop->iterable->get<syntax::Name>().id;
    const syntax::Parameter* parameter = function.parameter(name);
    const std::vector<Mention>& items = function.mentions_of(loop->target->get<syntax::Name>().id);
    const auto is_character = [&](const Mention& item) { return is_compared_with_character(search.outline, item); };
    if (parameter == nullptr || !guesses.is_free_local(name) || function.bindings.at(name) != 1 ||
        parameter->annotation != nullptr || std::none_of(items.begin(), items.end(), is_character)) {
      continue;
    }
    Editor editor = search.editor();
    editor.declare(function, name, "str");
    search.propose(editor,
                   {{.name = "untyped-string",
                     .line = parameter->name.loc.line,
                     .cause = fmt::format(
                         "each character of `{}` is a Python object because it is a parameter with no type", name),
                     .change = fmt::format("declare `{}` as `str`", name),
                     .caveat = "callers must pass a str, and not a subclass or a list of strings"},
                    Candidate::Proof::Cheaper,
                    {&function},
                    fmt::format("{} in {}", name, function.line)});
  }
}

// Nothing in the source tells a list from an array, or what an array holds, so there is no edit.
void suggest_views_of_parameters(Search& search, const Definition& function) {
  const NameTypes& types = search.instance_of(function)->types;
  const Guesses guesses(search.outline, function, types, true);
  for (const syntax::Parameter& parameter : function.source->signature.parameters) {
    const std::string& name = parameter.name.text;
    if (!guesses.is_free_local(name) || (search.dialect != Dialect::Python && guesses.arrays.contains(name))) continue;
    std::set<uint32_t> lines;
    for (const Mention& each : function.mentions_of(name)) {
      const syntax::Expr* parent = search.outline.parent_of(*each.name);
      const auto* subscript = parent != nullptr ? parent->as<syntax::Subscript>() : nullptr;
      if (subscript == nullptr || subscript->value != each.name || each.depth == 0) continue;
      const syntax::Exprs indices = indices_of(*subscript);
      const syntax::Expr* consumer = search.outline.parent_of(*parent);
      const bool is_computed_with =
          consumer != nullptr ? consumer->is<syntax::BinOp>() : each.stmt->is<syntax::AugAssign>();
      if (is_computed_with && std::all_of(indices.begin(), indices.end(), [&](const syntax::Expr* index) {
            return guesses.of(*index) == Looks::Int && !index->is<syntax::IntLiteral>();
          })) {
        lines.insert(each.name->loc.line);
      }
    }
    if (lines.empty()) continue;
    const std::string change =
        search.dialect == Dialect::Python
            ? fmt::format("make `{}` a `@pyxc.kernel` whose signature names its type", function.name)
            : fmt::format("declare it as a view of their type, such as `{}`", search.editor().spelled("double[:]"));
    search.found.push_back(
        {{.name = "untyped-container",
          .line = parameter.name.loc.line,
          .lines = {lines.begin(), lines.end()},
          .cause = fmt::format("each item of `{}` is a Python object because it is a parameter with no C type", name),
          .change = fmt::format("if `{}` can be an array of numbers, {}", name, change)},
         Candidate::Proof::None,
         {&function}});
  }
}

}  // namespace pyxc::advice
