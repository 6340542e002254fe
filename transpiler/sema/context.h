// The state of sema: what holds for the whole module, and where in it the resolver stands.
#pragma once

#include <functional>

#include "sema/analyse.h"
#include "sema/scope.h"

namespace pyxc::sema {

// A stub that operators, builtins or methods find by overload.
struct Overload {
  std::string name;  // in checked::Module::primitives
  const checked::Primitive* primitive = nullptr;
};

struct LoopLabels {
  uint32_t break_label = 0;
  uint32_t continue_label = 0;
};

// Of the function whose body is being resolved.
struct FunctionState {
  checked::Function* function = nullptr;
  TypeRef result = nullptr;
  // Inference resolves a body several times, with diagnostics muted, until no local's type changes; a local of
  // which nothing is known yet has the Error type. A trial's tree is discarded, so it must leave no other trace.
  bool is_trial = false;
  bool types_changed = false;
  bool has_read_untyped = false;  // in this trial: a local of which nothing was known yet
  std::vector<Entity*> inferring;
  std::map<const void*, Scope*> inner_scopes;           // of comprehensions, by node, kept from one trial to the next
  std::map<const syntax::Name*, Scope*> target_scopes;  // of targets that stand in another scope than their loop
  std::set<std::string> names_in_closures;              // that nested functions mention
  std::vector<LoopLabels> loops;
  int parallel_depth = 0;
};

// What changes as the resolver enters a definition or a block. Change it through an `Enter`.
struct Position {
  Scope* scope = nullptr;
  FunctionState* state = nullptr;
  Body* body = nullptr;  // where `emit` appends
  Directives directives;
  bool has_gil = true;
  const syntax::ExternBlock* extern_block = nullptr;
  int muted = 0;
};

struct Context : Position {
  Context(checked::Module& module, const Options& options, const SourceManager& sources, Loader& loader,
          Diagnostics& diagnostics, Remarks& remarks);

  checked::Module& module;
  types::Context& types;
  const Options& options;
  const SourceManager& sources;
  Loader& loader;
  Diagnostics& diagnostics;
  Remarks& remarks;
  syntax::Tree tree;

  Scope* main_scope = nullptr;
  std::map<std::string, Scope*> modules;                   // cimported, by dotted name
  std::map<std::string, std::vector<Overload>> overloads;  // by "operator +", "builtin len", "method append"
  std::map<const syntax::Stmt*, Callable*> callables;      // by declaration or definition
  std::vector<std::function<void()>> pending;              // bodies to resolve once the module's own is done
  std::map<std::string, checked::Function*> helpers;       // made by sema, by purpose and type
  std::set<std::string> cnames;
  uint32_t next_number = 0;  // for temporaries and labels

  // State that one part of sema keeps for itself: one default-constructed `Part` for each compilation.
  template <typename Part>
  Part& part() {
    static const char kKey = 0;
    void*& slot = parts_[&kKey];
    if (slot == nullptr) slot = module.own(Part{});
    return *static_cast<Part*>(slot);
  }

  bool is_trial() const { return state != nullptr && state->is_trial; }

  template <typename... Args>
  Diagnostic& error(Diag code, Loc loc, fmt::format_string<Args...> format, Args&&... args) {
    return report({Severity::Error, code, loc, fmt::format(format, std::forward<Args>(args)...), {}});
  }
  template <typename... Args>
  Diagnostic& warning(Diag code, Loc loc, fmt::format_string<Args...> format, Args&&... args) {
    return report({Severity::Warning, code, loc, fmt::format(format, std::forward<Args>(args)...), {}});
  }
  // Reports an error and gives the expression that stands for it.
  template <typename... Args>
  Expr* fail(Diag code, Loc loc, fmt::format_string<Args...> format, Args&&... args) {
    error(code, loc, format, std::forward<Args>(args)...);
    return failed(loc);
  }
  Expr* failed(Loc loc);
  Expr* unsupported(Loc loc, std::string_view what);  // "`what` is not supported yet"
  // A C name that no other has, made from any text.
  std::string unique_cname(std::string_view prefix, std::string_view name);

 private:
  Diagnostic& report(Diagnostic diagnostic);
  Diagnostic discarded_{};
  std::map<const void*, void*> parts_;
};

// Restores the Position when it ends.
class Enter {
 public:
  explicit Enter(Context& context) : context_(context), saved_(static_cast<const Position&>(context)) {}
  Enter(Context& context, Scope* scope) : Enter(context) { context.scope = scope; }
  Enter(const Enter&) = delete;
  Enter& operator=(const Enter&) = delete;
  ~Enter() { static_cast<Position&>(context_) = std::move(saved_); }

 private:
  Context& context_;
  Position saved_;
};

}  // namespace pyxc::sema
