// Functions and constants that loops reach through the module's dict.
#include <fmt/format.h>

#include <algorithm>

#include "advice/candidates.h"

namespace pyxc::advice {
namespace {

const syntax::Call* call_of(const Outline& outline, const syntax::Expr& callee) {
  const syntax::Expr* parent = outline.parent_of(callee);
  const auto* call = parent != nullptr ? parent->as<syntax::Call>() : nullptr;
  return call != nullptr && call->function == &callee ? call : nullptr;
}

struct Callers {
  std::set<const Definition*> functions;
  std::map<std::string, Looks> arguments;  // by parameter
  uint32_t deepest_line = 0;
};

Callers find_callers(const Search& search, const Definition& callee) {
  const std::string& name = callee.source->name.text;
  const std::vector<syntax::Parameter>& parameters = callee.source->signature.parameters;
  Callers callers;
  uint32_t deepest = 0;
  for (const Definition& caller : search.outline.definitions) {
    if (!caller.mentions.contains(name) || search.outline.function_named(caller, name) != &callee ||
        search.instance_of(caller) == nullptr) {
      continue;
    }
    callers.functions.insert(&caller);
    const Guesses guesses(search.outline, caller, search.instance_of(caller)->types, true);
    for (const Mention& each : caller.mentions_of(name)) {
      const syntax::Call* call = call_of(search.outline, *each.name);
      for (size_t index = 0; index < parameters.size(); ++index) {
        Looks& looks = callers.arguments[parameters[index].name.text];
        const bool is_given = call != nullptr && index < call->arguments.size() &&
                              parameters[index].kind != syntax::Parameter::Kind::KeywordOnly;
        looks = join(looks, is_given ? guesses.of(*call->arguments[index]) : Looks::Other);
      }
      if (callers.deepest_line != 0 && each.depth <= deepest) continue;
      deepest = each.depth;
      callers.deepest_line = each.name->loc.line;
    }
  }
  return callers;
}

// Empty for an object.
std::string result_type_of(const Definition& function, const Guesses& guesses) {
  Looks looks = function.body->back()->is<syntax::Return>() ? Looks::Unknown : Looks::Other;
  for (const syntax::Stmt* each : function.statements) {
    if (const auto* result = each->as<syntax::Return>())
      looks = join(looks, result->value != nullptr ? guesses.of(*result->value) : Looks::Other);
  }
  return looks == Looks::Float ? "double" : looks == Looks::Int ? "long long" : "";
}

void rewrite_heading(const Search& search, const Definition& function, const std::string& result, Editor& editor) {
  const syntax::FunctionDef& source = *function.source;
  const size_t name = search.outline.token_at(source.name.loc);
  if (search.dialect == Dialect::Cython) {
    if (source.form == syntax::FunctionDef::Form::Def)
      editor.replace_token(search.outline.tokens[name - 1].loc, "cpdef");
    if (!result.empty()) editor.insert(source.name.loc, result + " ");
    return;
  }
  editor.add_cython_decorator(function, "ccall");
  const Loc end = search.outline.end_of_token(search.outline.closing_bracket(name + 1));
  if (!result.empty()) editor.insert(end, " -> " + editor.spelled(result));
}

// Replaces calls of Python's and NumPy's mathematical functions with those of the C library.
class MathematicsAdviser {
 public:
  explicit MathematicsAdviser(Search& search) : search_(search), outline_(search.outline), editor_(search.editor()) {}

  void run() {
    for (const Definition& function : outline_.definitions) {
      const InstanceFacts* instance = search_.instance_of(function);
      if (instance == nullptr || instance->is_kernel || instance->is_general || search_.kernel_decorator(function))
        continue;
      const Guesses guesses(outline_, function, instance->types, false);
      for (const auto& [name, mentions] : function.mentions) {
        for (const Mention& each : mentions) consider(function, guesses, each);
      }
    }
    if (candidate_.scope.empty()) return;
    const bool is_python = search_.dialect == Dialect::Python;
    std::string names;
    for (const std::string& each : imported_) names += (names.empty() ? "" : ", ") + each;
    const std::string statement = search_.dialect == Dialect::Cython ? "from libc.math cimport " + names
                                  : is_python                        ? "import math"
                                                                     : "from cython.cimports.libc.math import " + names;
    if (!names.empty()) editor_.add_import(statement);
    report::Suggestion& suggestion = candidate_.suggestion;
    suggestion.name = "python-mathematics";
    suggestion.change = is_python       ? "use `math` in place of NumPy for single numbers"
                        : names.empty() ? "use the C library's mathematics"
                                        : fmt::format("use the C library's mathematics, with `{}`", statement);
    if (is_python) {
      suggestion.caveat = "an argument outside the domain raises ValueError, where NumPy gives NaN";
    } else {
      suggestion.caveat = "an argument outside the domain gives NaN, with no exception or warning";
    }
    search_.propose(editor_, std::move(candidate_));
  }

 private:
  void consider(const Definition& function, const Guesses& guesses, const Mention& mention) {
    if (mention.depth + function.call_depth == 0 || !outline_.imports.contains(mention.name->id)) return;
    const syntax::Expr* parent = outline_.parent_of(*mention.name);
    const auto* attribute = parent != nullptr ? parent->as<syntax::Attribute>() : nullptr;
    const syntax::Expr& callee = attribute != nullptr ? *parent : *mention.name;
    const syntax::Call* call = call_of(outline_, callee);
    const std::string dotted = outline_.dotted_name(function, callee);
    const bool is_pi = dotted == "math.pi" || dotted == "numpy.pi";
    const std::string name = is_pi ? "M_PI" : call != nullptr ? guesses.mathematical_function(*call) : "";
    if (name.empty() || mention.name->parenthesized) return;
    const bool is_numpy = !is_pi && dotted.starts_with("numpy.");
    const auto is_real = [&](const syntax::Expr* each) { return is_number(guesses.of(*each)); };
    if (is_numpy ? !std::all_of(call->arguments.begin(), call->arguments.end(), is_real)
                 : search_.dialect == Dialect::Python)
      return;
    const Loc last = attribute != nullptr ? attribute->attribute.loc : callee.loc;
    editor_.replace(callee.loc, outline_.end_of_token(outline_.token_at(last)), replacement(function, name));
    candidate_.scope.insert(&function);
    const std::pair importance(!is_pi, mention.depth + function.call_depth);
    if (importance <= most_important_) return;
    most_important_ = importance;
    candidate_.suggestion.line = callee.loc.line;
    candidate_.suggestion.cause =
        quoted(callee) + (is_pi      ? " is looked up as a Python object"
                          : is_numpy ? " is a function of whole arrays, and slow to call for one number"
                                     : " is called through Python, so its argument and its result are objects");
  }

  std::string replacement(const Definition& function, const std::string& name) {
    const auto is_at_hand = [&](const std::string& word, const std::string& ending) {
      const auto imported = outline_.imports.find(word);
      return imported != outline_.imports.end() && outline_.is_global(function, word) &&
             (word == "math" ? imported->second.dotted == ending : imported->second.dotted.ends_with(ending));
    };
    if (search_.dialect == Dialect::Python) {
      if (is_at_hand("math", "math")) return "math." + name;
      editor_.has_failed |= !outline_.is_unused("math");
      imported_.insert("math");
      return "math." + name;
    }
    if (is_at_hand(name, "libc.math." + name)) return name;
    const std::string alias = outline_.is_unused(name) ? name : "c_" + name;
    editor_.has_failed |= !outline_.is_unused(alias);
    imported_.insert(alias == name ? name : name + " as " + alias);
    return alias;
  }

  Search& search_;
  const Outline& outline_;
  Editor editor_;
  Candidate candidate_;
  std::set<std::string> imported_;
  std::pair<bool, uint32_t> most_important_;  // a call before a constant, and then by depth
};

}  // namespace

void suggest_c_function(Search& search, const Definition& function) {
  const syntax::FunctionDef& source = *function.source;
  const InstanceFacts* instance = search.ordinary_instance_of(function);
  if (search.dialect == Dialect::Python || instance == nullptr || function.call_depth == 0 || source.is_async ||
      !source.decorators.empty() || source.returns != nullptr) {
    return;
  }
  const Callers callers = find_callers(search, function);
  const Guesses guesses(search.outline, function, instance->types, false, callers.arguments);
  Editor editor = search.editor();
  std::vector<std::string> declared;
  bool has_integers = false;
  for (const syntax::Parameter& each : source.signature.parameters) {
    const Looks looks = guesses.of(each.name.text);
    has_integers |= looks == Looks::Int;
    if (!guesses.is_free_local(each.name.text) || each.annotation != nullptr || each.default_value != nullptr ||
        (looks != Looks::Int && looks != Looks::Float) || !search.can_be_c_number(function, each.name.text, looks)) {
      continue;
    }
    const std::string type = looks == Looks::Int ? "long long" : "double";
    editor.declare(function, each.name.text, type);
    declared.push_back(fmt::format("`{}` as `{}`", each.name.text, editor.spelled(type)));
  }
  const bool has_parameters = !declared.empty();
  std::string result = source.signature.result == nullptr ? result_type_of(function, guesses) : "";
  const auto takes_result = [&](const Definition* caller) {
    return search.can_be_c_number(*caller, source.name.text, result == "double" ? Looks::Float : Looks::Int);
  };
  if ((result == "long long" && !has_integers) ||
      !std::all_of(callers.functions.begin(), callers.functions.end(), takes_result))
    result.clear();
  if (!result.empty())
    declared.push_back(fmt::format("the result of `{}` as `{}`", source.name.text, editor.spelled(result)));
  const bool is_python = source.form == syntax::FunctionDef::Form::Def;
  rewrite_heading(search, function, result, editor);

  std::vector<std::string> changes;
  std::vector<std::string> caveats;
  if (is_python) {
    changes.push_back(search.dialect == Dialect::Cython ? fmt::format("make `{}` a `cpdef` function", source.name.text)
                                                        : fmt::format("add `@cython.ccall` to `{}`", source.name.text));
    caveats.push_back(fmt::format("calls in this module no longer see a replacement of `{}`", source.name.text));
  }
  if (!declared.empty()) changes.push_back("declare " + listed(declared));
  if (has_parameters) caveats.emplace_back("callers must pass numbers of these kinds, and not arrays or other objects");
  if (has_integers && !declared.empty()) {
    const bool is_checked = guard_integers(search, function, guesses, editor);
    if (is_checked) changes.emplace_back(kAddOverflowCheck);
    caveats.push_back(caveat_on_integers(is_checked));
  }
  Candidate candidate{
      {.name = "python-call",
       .line = source.name.loc.line,
       .cause = fmt::format("line {} calls `{}` {} Python objects", callers.deepest_line, source.name.text,
                            is_python ? "through Python, so its arguments and its result are"
                                      : "in C, but its numbers have no C types and pass as"),
       .change = fmt::format("{}", fmt::join(changes, "; ")),
       .caveat = fmt::format("{}", fmt::join(caveats, "; "))},
      Candidate::Proof::Cheaper,
      callers.functions};
  candidate.scope.insert(&function);
  search.propose(editor, std::move(candidate));
}

void suggest_c_mathematics(Search& search) { MathematicsAdviser(search).run(); }

void suggest_function_for_loop(Search& search) {
  const Definition& module = search.outline.module();
  const std::vector<uint32_t> busy = search.busy_lines(module);
  for (const SourceLoop& loop : module.loops) {
    std::vector<uint32_t> lines;
    std::copy_if(busy.begin(), busy.end(), std::back_inserter(lines), [&](uint32_t line) { return loop.spans(line); });
    // A single loop there usually fills a small table.
    const auto is_inside = [&](const SourceLoop& each) {
      return each.depth > 1 && each.stmt != nullptr && loop.spans(each.loc.line);
    };
    if (loop.depth != 1 || lines.empty() || std::none_of(module.loops.begin(), module.loops.end(), is_inside)) continue;
    search.found.push_back(
        {{.name = "module-level-loop",
          .line = loop.loc.line,
          .lines = lines,
          .cause = "outside a function, each name is an entry of the module's dict, and no type is inferred for it",
          .change = "move the loop into a function"},
         Candidate::Proof::None,
         {&module}});
  }
}

void suggest_c_constants(Search& search) {
  if (search.dialect == Dialect::Python) return;
  const Outline& outline = search.outline;
  std::map<std::string, std::set<const Definition*>> readers;
  std::set<std::string> in_loops;
  for (const Definition& function : outline.definitions) {
    const InstanceFacts* instance = search.instance_of(function);
    for (const auto& [name, mentions] : function.mentions) {
      if (instance == nullptr || !outline.is_global(function, name)) continue;
      readers[name].insert(&function);
      if (function.deepest_mention(name) + function.call_depth > 0 && !instance->is_kernel &&
          instance->types.is_global_at(name, mentions.front().name->loc)) {
        in_loops.insert(name);
      }
    }
  }
  Editor editor = search.editor();
  Candidate candidate{{.name = "module-constant"}};
  std::vector<std::string> names;
  bool has_integers = false;
  for (const std::string& name : in_loops) {
    const syntax::Assign* assignment = module_constant(outline, name);
    if (assignment == nullptr) continue;
    const Looks looks = looks_of_constant(*assignment->value);
    const auto takes_it = [&](const Definition* reader) { return search.can_be_c_number(*reader, name, looks); };
    if (!std::all_of(readers[name].begin(), readers[name].end(), takes_it)) continue;
    const bool is_integer = looks == Looks::Int;
    const std::string type = editor.spelled(is_integer ? "long long" : "double");
    if (search.dialect == Dialect::Cython) {
      editor.insert(assignment->loc, "cdef " + type + " ");
    } else {
      editor.insert(outline.tokens[outline.token_at(assignment->loc) + 2].loc, "cython.declare(" + type + ", ");
      editor.insert(outline.end_of_logical_line(assignment->loc), ")");
    }
    has_integers |= is_integer;
    names.push_back(in_backquotes(name));
    candidate.scope.merge(readers[name]);
    uint32_t& line = candidate.suggestion.line;
    line = line == 0 ? assignment->loc.line : std::min(line, assignment->loc.line);
  }
  const bool is_one = names.size() == 1;
  candidate.suggestion.cause =
      listed(names) +
      (is_one ? " is a Python object because it is a name" : " are Python objects because they are names") +
      " of the module, which any code may rebind";
  candidate.suggestion.change = "declare " + listed(names) + (is_one ? " as a C variable" : " as C variables");
  candidate.suggestion.caveat = std::string("Python code outside the module can no longer read or set ") +
                                (is_one ? "it" : "them") +
                                (has_integers ? "; integer arithmetic wraps at 64 bits" : "");
  search.propose(editor, std::move(candidate));
}

}  // namespace pyxc::advice
