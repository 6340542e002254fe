#include "advice/candidates.h"

namespace pyxc::advice {

const InstanceFacts* Search::instance_of(const Definition& function) const {
  const auto known = instances.find(&function);
  return known == instances.end() ? nullptr : &known->second.front();
}

const InstanceFacts* Search::ordinary_instance_of(const Definition& function) const {
  const InstanceFacts* instance = instance_of(function);
  const bool is_ordinary = instance != nullptr && instance->label.empty() && instances.at(&function).size() == 1 &&
                           function.source != nullptr && kernel_decorator(function) == nullptr;
  return is_ordinary ? instance : nullptr;
}

const syntax::Expr* Search::kernel_decorator(const Definition& function) const {
  if (function.source == nullptr) return nullptr;
  for (const syntax::Expr* each : function.source->decorators) {
    const auto* call = each->as<syntax::Call>();
    const std::string name = outline.dotted_name(outline.module(), call != nullptr ? *call->function : *each);
    if (name.starts_with("numba.") || name.starts_with("taichi.") || name == "pyxc.kernel") return each;
  }
  return nullptr;
}

std::vector<uint32_t> Search::busy_lines(const Definition& function) const {
  std::set<uint32_t> lines;
  if (const InstanceFacts* instance = instance_of(function)) {
    for (const Spending* each : instance->spendings) {
      if (each->price.uses_objects && !each->is_fallback && each->depth + function.call_depth > 0)
        lines.insert(each->loc.line);
    }
  }
  return {lines.begin(), lines.end()};
}

bool Search::sets_directive(const std::string& name) const {
  return compiled.checked.directives.is_set(name) || outline.file.text.find("cython." + name) != std::string::npos ||
         outline.imports.contains(name);
}

bool Search::can_be_c_number(const Definition& function, const std::string& name, Looks looks) const {
  const bool divides_as_c = sets_directive("cdivision");
  const auto changes = [&](syntax::BinaryOperator op) {
    using enum syntax::BinaryOperator;
    return (op == Pow && looks == Looks::Int) ||
           (divides_as_c && (op == Mod || (looks == Looks::Int && (op == Div || op == FloorDiv))));
  };
  for (const Mention& each : function.mentions_of(name)) {
    const syntax::Expr* whole = each.name;
    for (const syntax::Expr* outer = nullptr; (outer = outline.parent_of(*whole)) != nullptr; whole = outer) {
      if (outer->is<syntax::Subscript>()) break;
      if (outer->is<syntax::BinOp>() && changes(outer->get<syntax::BinOp>().op)) return false;
    }
    if (each.stmt->is<syntax::AugAssign>() && changes(each.stmt->get<syntax::AugAssign>().op)) return false;
  }
  return true;
}

void Search::propose(const Editor& editor, Candidate candidate) {
  if (editor.has_failed || editor.edits.empty()) return;
  candidate.suggestion.edits = editor.edits;
  found.push_back(std::move(candidate));
}

std::vector<Candidate> find_candidates(const Compiled& compiled, const Outline& outline,
                                       const InstancesByFunction& instances) {
  const Dialect dialect = compiled.checked.is_cython_source ? Dialect::Cython
                          : compiled.checked.annotations_declare_types && outline.imports.contains("cython")
                              ? Dialect::PureMode
                              : Dialect::Python;
  Search search{compiled, outline, instances, dialect};
  for (const Definition& function : outline.definitions) {
    if (function.source == nullptr || search.instance_of(function) == nullptr) continue;
    if (search.ordinary_instance_of(function) != nullptr && !search.busy_lines(function).empty()) {
      suggest_declarations(search, function);
      suggest_flag_for_none(search, function);
      suggest_extension_types(search, function);
      suggest_string_types(search, function);
      suggest_views_of_parameters(search, function);
    }
    suggest_c_function(search, function);
    suggest_one_allocation(search, function);
    suggest_one_gil_release(search, function);
    suggest_vector_options(search, function);
    suggest_for_kernels(search, function);
  }
  suggest_c_mathematics(search);
  suggest_c_constants(search);
  suggest_function_for_loop(search);
  return std::move(search.found);
}

}  // namespace pyxc::advice
