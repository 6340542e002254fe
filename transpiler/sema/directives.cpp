#include "sema/directives.h"

#include "sema/misspellings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace pyxc::sema {
namespace {

struct DirectiveRow {
  std::string_view name;
  std::string_view initial;
  std::string_view choices = "True False";  // separated by spaces; empty for any text
};

// docs/directives.md says which of these have an effect, and why the others have none.
constexpr DirectiveRow kDirectives[] = {
    {"allow_none_for_extension_args", "True"},
    {"always_allow_keywords", "True"},
    {"annotation_typing", "True"},
    {"auto_cpdef", "False"},
    {"auto_pickle", "None", "True False None"},
    {"autotestdict", "True"},
    {"autotestdict.all", "False"},
    {"autotestdict.cdef", "False"},
    {"binding", "True"},
    {"boundscheck", "True"},
    {"c_api_binop_methods", "False"},
    {"c_compile_guard", "", ""},
    {"c_string_encoding", "", ""},
    {"c_string_type", "bytes", "bytes bytearray str unicode"},
    {"callspec", "", ""},
    {"ccomplex", "False"},
    {"cdivision", "False"},
    {"cdivision_warnings", "False"},
    {"control_flow.dot_annotate_defs", "False"},
    {"control_flow.dot_output", "", ""},
    {"cpow", "False"},
    {"cpp_locals", "False"},
    {"embedsignature", "False"},
    {"embedsignature.format", "c", "c python clinic"},
    {"emit_code_comments", "True"},
    {"fast_getattr", "False"},
    {"fast_gil", "False"},
    {"fastmath", "False"},
    {"formal_grammar", "False"},
    {"freethreading_compatible", "False"},
    {"infer_types", "None", "True False None"},
    {"infer_types.verbose", "False"},
    {"initializedcheck", "True"},
    {"iterable_coroutine", "False"},
    {"keep_annotations", "True"},
    {"language_level", "3", "2 3 3str"},
    {"legacy_implicit_noexcept", "False"},
    {"linetrace", "False"},
    {"nonecheck", "True"},
    {"np_pythran", "False"},
    {"old_style_globals", "False"},
    {"optimize.cache_lookups", "True"},
    {"optimize.clone_loops", "True"},
    {"optimize.count_loops", "True"},
    {"optimize.direct_calls", "True"},
    {"optimize.free_lists", "True"},
    {"optimize.group_turns", "True"},
    {"optimize.guess_builtins", "True"},
    {"optimize.inline_defnode_calls", "True"},
    {"optimize.inline_generators", "True"},
    {"optimize.interchange_loops", "True"},
    {"optimize.lazy_tracebacks", "True"},
    {"optimize.skip_key_tuples", "True"},
    {"optimize.tile_registers", "True"},
    {"optimize.unbox_numbers", "True"},
    {"optimize.unboxed_sorting", "True"},
    {"optimize.unpack_method_calls", "True"},
    {"optimize.unpack_method_calls_in_pyinit", "False"},
    {"optimize.use_switch", "True"},
    {"optimize.vectorize_nests", "True"},
    {"optimize.version_loops", "True"},
    {"overflowcheck", "False"},
    {"overflowcheck.fold", "True"},
    {"preliminary_late_includes_cy28", "False"},
    {"profile", "False"},
    {"py2_import", "False"},
    {"pybind11", "False"},
    {"remove_unreachable", "True"},
    {"set_initial_path", "", ""},
    {"show_performance_hints", "True"},
    {"subinterpreters_compatible", "no", "no shared_gil own_gil"},
    {"test_assert_c_code_has", "", ""},
    {"test_assert_path_exists", "", ""},
    {"test_body_needs_exception_handling", "", ""},
    {"test_fail_if_c_code_has", "", ""},
    {"test_fail_if_path_exists", "", ""},
    {"type_version_tag", "True"},
    {"unraisable_tracebacks", "True"},
    {"warn", "", ""},
    {"warn.deprecated.DEF", "False"},
    {"warn.deprecated.IF", "True"},
    {"warn.maybe_uninitialized", "False"},
    {"warn.multiple_declarators", "True"},
    {"warn.undeclared", "False"},
    {"warn.unreachable", "True"},
    {"warn.unused", "False"},
    {"warn.unused_arg", "False"},
    {"warn.unused_result", "False"},
    {"wraparound", "True"},
};

const DirectiveRow* find_directive(std::string_view name) {
  const auto* row = std::find_if(std::begin(kDirectives), std::end(kDirectives),
                                 [name](const DirectiveRow& each) { return each.name == name; });
  return row == std::end(kDirectives) ? nullptr : row;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

}  // namespace

Spelling spelling_of_directive(std::string_view name) {
  Spelling spelling(name);
  for (const DirectiveRow& each : kDirectives) spelling.consider(each.name);
  return spelling;
}

bool Directives::exists(std::string_view name) { return find_directive(name) != nullptr; }

std::string Directives::set(std::string_view name, std::string_view value) {
  const DirectiveRow* row = find_directive(name);
  if (row == nullptr) return fmt::format("there is no directive '{}'{}", name, spelling_of_directive(name).aside());
  if (row->choices.empty()) {
    values_[std::string(name)] = value;
    return {};
  }
  for (std::string_view rest = row->choices; !rest.empty();) {
    const std::string_view choice = rest.substr(0, rest.find(' '));
    if (equal_ignoring_case(choice, value)) {
      values_[std::string(name)] = choice;
      return {};
    }
    rest.remove_prefix(std::min(rest.size(), choice.size() + 1));
  }
  return fmt::format("the directive '{}' takes one of: {}; not '{}'", name, row->choices, value);
}

std::string_view Directives::text(std::string_view name) const {
  if (const auto found = values_.find(name); found != values_.end()) return found->second;
  const DirectiveRow* row = find_directive(name);
  return row == nullptr ? std::string_view() : row->initial;
}

}  // namespace pyxc::sema
