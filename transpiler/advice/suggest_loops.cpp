// Work that need not be done in each turn, and the options that let a loop use vectors and threads.
#include <algorithm>

#include "advice/candidates.h"

namespace pyxc::advice {
namespace {

const syntax::Block& body_of(const SourceLoop& loop) {
  static const syntax::Block kNoBody;
  if (loop.stmt == nullptr || loop.stmt->is<syntax::ForFrom>()) return kNoBody;
  return loop.stmt->is<syntax::For>() ? loop.stmt->get<syntax::For>().body : loop.stmt->get<syntax::While>().body;
}

bool is_prange_loop(const Outline& outline, const Definition& function, const SourceLoop& loop) {
  const auto* counted = loop.stmt != nullptr ? loop.stmt->as<syntax::For>() : nullptr;
  const auto* call = counted != nullptr ? counted->iterable->as<syntax::Call>() : nullptr;
  return call != nullptr && outline.dotted_name(function, *call->function).ends_with(".prange");
}

std::string text_between(const Outline& outline, Loc from, Loc to) {
  const size_t start = outline.file.line_starts[from.line - 1] + from.column - 1;
  return outline.file.text.substr(start, outline.file.line_starts[to.line - 1] + to.column - 1 - start);
}

// Made of numbers, dtypes, lengths, extents, and names that the loop does not assign.
bool is_same_in_each_turn(const Outline& outline, const Definition& function, const SourceLoop& loop,
                          const syntax::Expr& expr) {
  const auto is_same = [&](const syntax::Expr* part) { return is_same_in_each_turn(outline, function, loop, *part); };
  if (expr.is<syntax::IntLiteral>() || outline.dotted_name(function, expr).starts_with("numpy.")) return true;
  if (const auto* name = expr.as<syntax::Name>()) {
    if (outline.is_global(function, name->id)) return module_constant(outline, name->id) != nullptr;
    const std::vector<Mention>& mentions = function.mentions_of(name->id);
    const auto declares = [&](const syntax::Stmt* each) {
      return each->is<syntax::CVariable>() && each->get<syntax::CVariable>().name.text == name->id;
    };
    return (!function.entangled.contains(name->id) ||
            std::any_of(function.statements.begin(), function.statements.end(), declares)) &&
           std::none_of(mentions.begin(), mentions.end(), [&](const Mention& each) {
             const syntax::Expr* parent = outline.parent_of(*each.name);
             return loop.spans(each.name->loc.line) &&
                    (outline.is_target(*each.name) || (parent && parent->is<syntax::AddressOf>()));
           });
  }
  if (const auto* tuple = expr.as<syntax::Tuple>())
    return std::all_of(tuple->elements.begin(), tuple->elements.end(), is_same);
  if (const auto* operation = expr.as<syntax::BinOp>())
    return operation->op <= syntax::BinaryOperator::Mul && is_same(operation->left) && is_same(operation->right);
  const auto* subscript = expr.as<syntax::Subscript>();
  const auto* attribute = (subscript != nullptr ? *subscript->value : expr).as<syntax::Attribute>();
  return attribute != nullptr && attribute->attribute.text == (subscript != nullptr ? "shape" : "dtype") &&
         is_same(attribute->value) && (subscript == nullptr || subscript->index->is<syntax::IntLiteral>());
}

// Whether a turn only reads and writes the array's elements, and so cannot keep it for a later one.
bool stays_in_its_turn(const Outline& outline, const Definition& function, const SourceLoop& loop,
                       const syntax::Assign& maker, size_t rank) {
  static const std::set<std::string> kHarmless = {"shape", "size", "sum", "min", "max", "mean", "argmin", "argmax"};
  const std::string& name = maker.targets[0]->get<syntax::Name>().id;
  if (function.bindings.at(name) != 1 || function.entangled.contains(name)) return false;
  const std::vector<Mention>& mentions = function.mentions_of(name);
  return std::all_of(mentions.begin(), mentions.end(), [&](const Mention& each) {
    const syntax::Expr* parent = outline.parent_of(*each.name);
    if (each.name == maker.targets[0]) return true;
    if (parent == nullptr || each.name->loc < maker.loc || !loop.spans(each.name->loc.line)) return false;
    if (const auto* attribute = parent->as<syntax::Attribute>())
      return kHarmless.contains(attribute->attribute.text) && !outline.is_target(*parent);
    const auto* subscript = parent->as<syntax::Subscript>();
    if (subscript == nullptr || subscript->value != each.name) return false;
    const syntax::Exprs indices = indices_of(*subscript);
    return indices.size() == rank && std::none_of(indices.begin(), indices.end(), [](const syntax::Expr* index) {
             return index->is<syntax::Slice>() || index->is<syntax::Constant>();
           });
  });
}

bool is_integer_in_kernel(const InstanceFacts& instance, const syntax::Expr& expr) {
  const auto* name = expr.as<syntax::Name>();
  const std::string* type = name != nullptr ? instance.types.kernel_type_at(name->id, expr.loc.line, false) : nullptr;
  return instance.is_kernel &&
         (expr.is<syntax::BinOp>() || (type != nullptr && type->starts_with("int") && !type->ends_with(']')));
}

bool has_keyword(const syntax::Expr& decorator, const std::string& name) {
  const auto* call = decorator.as<syntax::Call>();
  return call != nullptr && std::any_of(call->keywords.begin(), call->keywords.end(), [&](const syntax::Keyword& each) {
           return each.name.empty() || each.name.text == name;
         });
}

std::string decorator_name(const Outline& outline, const syntax::Expr& decorator) {
  const auto* call = decorator.as<syntax::Call>();
  return outline.dotted_name(outline.module(), call != nullptr ? *call->function : decorator);
}

bool takes_numba_options(const std::string& decorator) { return decorator == "numba.njit" || decorator == "numba.jit"; }

// Whether `cdivision` would change more than the check for zero.
bool has_other_divisions(const Search& search, const Definition& function) {
  const Guesses guesses(search.outline, function, search.instance_of(function)->types, false);
  const auto changes = [&](syntax::BinaryOperator op, const syntax::Expr& left, const syntax::Expr& right) {
    return op == syntax::BinaryOperator::FloorDiv || op == syntax::BinaryOperator::Mod ||
           (op == syntax::BinaryOperator::Div && guesses.of(left) != Looks::Float && guesses.of(right) != Looks::Float);
  };
  bool found = false;
  for (const auto& [name, mentions] : function.mentions) {
    for (const Mention& each : mentions) {
      const auto* update = each.stmt->as<syntax::AugAssign>();
      found |= update != nullptr && changes(update->op, *update->target, *update->value);
      for (const syntax::Expr* part = each.name; part != nullptr; part = search.outline.parent_of(*part)) {
        const auto* operation = part->as<syntax::BinOp>();
        found |= operation != nullptr && changes(operation->op, *operation->left, *operation->right);
      }
    }
  }
  return found;
}

void propose_vector_option(Search& search, const Definition& function, const std::set<uint32_t>& lines,
                           bool without_checks, bool with_fastmath) {
  const syntax::Expr* decorator = search.kernel_decorator(function);
  Editor editor = search.editor();
  std::vector<std::string> options;
  if (decorator != nullptr) {
    const std::string name = decorator_name(search.outline, *decorator);
    if (!takes_numba_options(name) && (name != "pyxc.kernel" || without_checks)) return;
    if ((without_checks && has_keyword(*decorator, "error_model")) ||
        (with_fastmath && has_keyword(*decorator, "fastmath")))
      return;
    std::string both = without_checks ? "error_model=\"numpy\"" : "";
    if (with_fastmath) both += both.empty() ? "fastmath=True" : ", fastmath=True";
    editor.add_option(*decorator, both);
    options.push_back(in_backquotes(both));
  } else {
    if (search.dialect == Dialect::Python || (without_checks && has_other_divisions(search, function))) return;
    for (const auto& [wanted, directive] :
         {std::pair{without_checks, "cdivision(True)"}, {with_fastmath, "fastmath(True)"}}) {
      if (!wanted) continue;
      editor.add_cython_decorator(function, directive);
      options.push_back(fmt::format("`@cython.{}`", directive));
    }
  }
  std::string caveat = without_checks ? "a division by zero gives an infinity or NaN, and does not raise" : "";
  if (with_fastmath) {
    caveat += std::string(without_checks ? "; " : "") +
              "sums are reordered and functions approximated, so the last bits of results change";
    if (decorator == nullptr) caveat += "; Cython does not know `fastmath`";
  }
  search.propose(
      editor, {{.name = with_fastmath ? "fastmath" : "division-check",
                .line = *lines.begin(),
                .lines = {lines.begin(), lines.end()},
                .cause = without_checks
                             ? "the loop is not vectorised because each division is checked for a zero divisor"
                             : "the loop is not vectorised because its floating-point results must keep their rounding",
                .change = fmt::format("add {} to `{}`", listed(options), function.name),
                .caveat = caveat},
               Candidate::Proof::Vectorised,
               {&function},
               without_checks ? "division in " + std::to_string(function.line) : ""});
}

// For what a pass has already put in the user's terms.
void pass_on_remarks(Search& search, const Definition& function) {
  std::set<std::string> seen;
  for (const Remark& each : search.compiled.remarks) {
    if (each.kind != Remark::Kind::Missed || each.loc.file != search.compiled.file ||
        &search.outline.owner_of(each.loc.line) != &function || (each.pass != "kernels" && each.pass != "parallel")) {
      continue;
    }
    const bool is_serial = each.pass == "parallel";
    if (function.depth_at(each.loc.line) + function.call_depth == 0 || !seen.insert(each.pass).second) continue;
    search.found.push_back({{.name = is_serial ? "serial-loop" : "objects-in-kernel",
                             .line = each.loc.line,
                             .lines = {each.loc.line},
                             .cause = (is_serial ? "the loop " : "the kernel ") + each.message,
                             .change = is_serial ? "remove what keeps the loop in order, so that threads can share it"
                                                 : "keep Python objects out of the loop"},
                            Candidate::Proof::None,
                            {&function}});
  }
}

}  // namespace

void suggest_one_allocation(Search& search, const Definition& function) {
  const Outline& outline = search.outline;
  // Other kernels share their loops among threads unasked, and each needs an array of its own.
  const syntax::Expr* decorator = search.kernel_decorator(function);
  if (decorator != nullptr && !takes_numba_options(decorator_name(outline, *decorator))) return;
  for (const SourceLoop& loop : function.loops) {
    if (is_prange_loop(outline, function, loop)) continue;
    for (const syntax::Stmt* stmt : body_of(loop)) {
      const auto* maker = stmt->as<syntax::Assign>();
      const auto* call = maker != nullptr ? maker->value->as<syntax::Call>() : nullptr;
      const std::string callee = call != nullptr ? outline.dotted_name(function, *call->function) : "";
      if ((callee != "numpy.zeros" && callee != "numpy.empty") || call->arguments.empty() ||
          maker->targets.size() != 1 || !maker->targets[0]->is<syntax::Name>() || !outline.starts_line(maker->loc)) {
        continue;
      }
      syntax::Exprs arguments = call->arguments;
      for (const syntax::Keyword& each : call->keywords) arguments.push_back(each.value);
      const InstanceFacts& instance = *search.instance_of(function);

      const size_t rank = Guesses(outline, function, instance.types, true).rank_of_shape(*arguments[0]);
      const Loc end = outline.end_of_logical_line(maker->loc);
      const std::string text = text_between(outline, maker->loc, end);
      const auto is_same = [&](const syntax::Expr* each) {
        return is_same_in_each_turn(outline, function, loop, *each);
      };
      if (!std::all_of(arguments.begin(), arguments.end(), is_same) || text.find(';') != std::string::npos ||
          !stays_in_its_turn(outline, function, loop, *maker,
                             rank == 0 && is_integer_in_kernel(instance, *arguments[0]) ? 1 : rank)) {
        continue;
      }
      const std::string& name = maker->targets[0]->get<syntax::Name>().id;
      const bool clears = callee == "numpy.zeros";
      Editor editor = search.editor();
      editor.insert_before(*loop.stmt, text);
      if (clears) editor.replace(maker->loc, end, name + "[:] = 0");
      if (!clears) editor.replace({end.file, maker->loc.line, 1}, {end.file, end.line + 1, 1}, "");
      search.propose(editor, {{.name = "allocation-in-loop",
                               .line = maker->loc.line,
                               .cause = fmt::format("`{}` is a new array in each turn, though no turn keeps it", name),
                               .change = fmt::format("make `{}` once, before line {}{}", name, loop.loc.line,
                                                     clears ? ", and clear it in each turn" : "")},
                              Candidate::Proof::Cheaper,
                              {&function}});
    }
  }
}

void suggest_one_gil_release(Search& search, const Definition& function) {
  const Outline& outline = search.outline;
  for (const SourceLoop& loop : function.loops) {
    const syntax::Block& body = body_of(loop);
    const auto* block = body.size() == 1 ? body[0]->as<syntax::With>() : nullptr;
    if (block == nullptr || !loop.stmt->is<syntax::For>() || !loop.stmt->get<syntax::For>().orelse.empty() ||
        block->items.size() != 1 || !outline.starts_line(block->body.front()->loc)) {
      continue;
    }
    const std::string context = outline.dotted_name(function, *block->items[0].context);
    if (context != "nogil" && context != "cython.nogil") continue;
    const Loc loop_end = outline.end_of_logical_line(loop.loc);
    const Loc block_end = outline.end_of_logical_line(block->loc);
    Editor editor = search.editor();
    editor.replace(loop.loc, loop_end, text_between(outline, block->loc, block_end));
    editor.replace(block->loc, block_end, text_between(outline, loop.loc, loop_end));
    search.propose(editor, {{.name = "gil-in-loop",
                             .line = block->loc.line,
                             .cause = "each turn of the loop releases the GIL, and waits to take it back",
                             .change = "release the GIL once, around the loop"},
                            Candidate::Proof::Cheaper,
                            {&function}});
  }
}

void suggest_vector_options(Search& search, const Definition& function) {
  std::set<uint32_t> with_floats;
  std::set<uint32_t> with_divisions;
  for (const InstanceFacts& instance : search.instances.at(&function)) {
    for (const report::Loop& loop : instance.loops) {
      const bool is_refused = !loop.verdicts.empty() && loop.verdicts[0].topic == report::Verdict::Topic::Vectorised &&
                              loop.verdicts[0].answer == report::Verdict::Answer::No;
      for (const LoopCopy* copy : instance.copies) {
        if (is_refused && copy->loc.line == loop.line && copy->is_innermost && copy->is_counted && copy->has_floats &&
            !copy->is_fallback && !copy->uses_objects) {
          (copy->divides_floats ? with_divisions : with_floats).insert(loop.line);
        }
      }
    }
  }
  if (!with_floats.empty()) propose_vector_option(search, function, with_floats, false, true);
  if (with_divisions.empty()) return;
  propose_vector_option(search, function, with_divisions, true, false);
  propose_vector_option(search, function, with_divisions, true, true);
}

void suggest_for_kernels(Search& search, const Definition& function) {
  const Outline& outline = search.outline;
  const syntax::Expr* decorator = search.kernel_decorator(function);
  if (decorator == nullptr) return;
  const std::string name = decorator_name(outline, *decorator);
  if (!search.instance_of(function)->is_kernel) {
    if (!takes_numba_options(name) || has_keyword(*decorator, "forceobj") || search.busy_lines(function).empty())
      return;
    search.found.push_back(
        {{.name = "no-signature",
          .line = decorator->loc.line,
          .lines = search.busy_lines(function),
          .cause = fmt::format("`{}` runs on Python objects because no types are known for it", function.name),
          .change =
              fmt::format("give `{}` a signature, or record the types of a real run with `pyxc trace`", function.name)},
         Candidate::Proof::None,
         {&function}});
    return;
  }
  pass_on_remarks(search, function);
  std::vector<uint32_t> lines;
  for (const SourceLoop& loop : function.loops) {
    if (is_prange_loop(outline, function, loop)) lines.push_back(loop.loc.line);
  }
  if (lines.empty() || !takes_numba_options(name) || has_keyword(*decorator, "parallel")) return;
  Editor editor = search.editor();
  editor.add_option(*decorator, "parallel=True");
  search.propose(
      editor,
      {{.name = "not-parallel",
        .line = lines.front(),
        .lines = lines,
        .cause = "`prange` runs on one thread because the kernel is not marked as parallel",
        .change = fmt::format("add `parallel=True` to `{}`", function.name),
        .caveat =
            "turns run in any order, so none may use an element that another writes, and the last bits of sums change"},
       Candidate::Proof::Parallel,
       {&function}});
}

}  // namespace pyxc::advice
