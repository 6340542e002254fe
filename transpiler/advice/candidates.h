// The changes that may be worth making. Each finder reads the source and proposes; trials.h then decides.
#pragma once

#include "advice/causes.h"
#include "advice/editor.h"
#include "advice/instances.h"

namespace pyxc::advice {

struct Candidate {
  // What must be true of the module once it is edited.
  enum class Proof : uint8_t {
    Cheaper,
    Vectorised,  // one of the suggestion's lines heads a loop that then is
    Parallel,    // the same
    None,        // it has no edits
  };
  report::Suggestion suggestion;
  Proof proof = Proof::Cheaper;
  std::set<const Definition*> scope;  // the functions whose code it changes
  std::string choice;                 // of those that share one, only the first that is proved is kept
};

struct Search {
  const Compiled& compiled;
  const Outline& outline;
  const InstancesByFunction& instances;
  const Dialect dialect;
  std::vector<Candidate> found;

  // The one that stands for a function. Null if it was not compiled.
  const InstanceFacts* instance_of(const Definition& function) const;
  // The same, unless it is a kernel, meant for one, or generic.
  const InstanceFacts* ordinary_instance_of(const Definition& function) const;
  // Numba's or pyxc's, or null.
  const syntax::Expr* kernel_decorator(const Definition& function) const;
  // The lines in its loops, or all if it is called in one, that usually work on Python objects.
  std::vector<uint32_t> busy_lines(const Definition& function) const;

  // Whether the directive may have other than its default anywhere in the module.
  bool sets_directive(const std::string& name) const;
  // False if an operation on the name would give another value, and not merely overflow, were it a C number.
  bool can_be_c_number(const Definition& function, const std::string& name, Looks looks) const;

  Editor editor() const { return {outline, dialect}; }
  void propose(const Editor& editor, Candidate candidate);
};

// ---- suggest_types.cpp
void suggest_declarations(Search& search, const Definition& function);
// For a function whose integers an edit declares. Adds `overflowcheck` unless it may count on wrapping, and says which.
bool guard_integers(const Search& search, const Definition& function, const Guesses& guesses, Editor& editor);
std::string caveat_on_integers(bool is_checked);
inline constexpr const char* kAddOverflowCheck = "add `@cython.overflowcheck(True)` so that integers cannot wrap";
// ---- suggest_objects.cpp
void suggest_string_types(Search& search, const Definition& function);
void suggest_flag_for_none(Search& search, const Definition& function);
void suggest_extension_types(Search& search, const Definition& function);
void suggest_views_of_parameters(Search& search, const Definition& function);
// ---- suggest_globals.cpp
void suggest_c_function(Search& search, const Definition& function);
void suggest_c_mathematics(Search& search);
void suggest_c_constants(Search& search);
void suggest_function_for_loop(Search& search);
// ---- suggest_loops.cpp
void suggest_one_allocation(Search& search, const Definition& function);
void suggest_one_gil_release(Search& search, const Definition& function);
void suggest_vector_options(Search& search, const Definition& function);
void suggest_for_kernels(Search& search, const Definition& function);

std::vector<Candidate> find_candidates(const Compiled& compiled, const Outline& outline,
                                       const InstancesByFunction& instances);

inline std::string in_backquotes(const std::string& text) { return "`" + text + "`"; }

}  // namespace pyxc::advice
