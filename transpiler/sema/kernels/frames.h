// The state of the resolver of kernels, and the entry points that its files share.
//
// Types follow the flow of control: a name has whatever type was last assigned to it, and where paths meet, the type
// that can hold each of theirs. A name is bound to a stable value for as long as that is in sight, and gets a variable
// (one for each of its types) only where paths bring different values.
#pragma once

#include <optional>

#include "sema/kernels/intrinsics.h"
#include "sema/kernels/name_facts.h"
#include "sema/kernels/values.h"
#include "sema/resolver.h"

namespace pyxc::sema::kernels {

struct Binding {
  TypeRef type = nullptr;        // null if paths brought types that do not unify
  Expr* known = nullptr;         // stable
  Variable* variable = nullptr;  // holds the value now
  bool may_be_unbound = false;
  std::pair<TypeRef, TypeRef> conflict;
};

struct State {
  bool is_reachable = true;
  std::map<std::string, Binding> names;
};

// One way into a place where paths meet. It leaves by `jump`, or else runs off the end of `body`.
struct Edge {
  State state;
  Stmt* jump = nullptr;
  Body* body = nullptr;
  Expr* value = nullptr;  // of a `return`

  void extend(Context& cx, const std::function<void()>& fill);  // adds statements at its end
};

// A place that jumps lead to.
struct Exit {
  uint32_t label = 0;
  std::vector<Edge> edges;
};

struct LoopExits {
  Exit* after = nullptr;
  Exit* next_turn = nullptr;
};

// One run of the resolver through a function, which may be inlined in another.
struct Frame {
  const Source* source = nullptr;  // null outside a kernel
  const NameFacts* facts = nullptr;
  Frame* parent = nullptr;  // whose names an inner function or a comprehension sees
  Settings settings;
  bool is_library = false;
  Loc site;                 // the call, in the user's code
  std::string called_name;  // that this implements

  State state;
  std::map<std::pair<std::string, TypeRef>, Variable*> variables;
  std::map<std::string, Binding> pinned;
  std::map<const void*, const Closure*> closures;
  std::vector<LoopExits> loops;
  std::map<Loc, size_t> unrolled_turns;  // of each such loop that is being resolved
  Exit returns;
  bool uses_pointers = false;  // so what its names hold must live until it returns

  // A statement may read what only a later one gives a type: in a loop, by recursion, or by filling an empty list. So
  // while any of those is being tried, one that fails is passed over, and its error counts only if no type changes.
  int loops_on_trial = 0;
  std::optional<TypingError> deferred;

  Loc at(Loc loc) const { return is_library ? site : loc; }
};

struct Closure {
  Source source;
  Frame* frame = nullptr;
  std::map<std::string, Expr*> defaults;
};

// An instance that is being resolved. What is learnt here outlasts a Restart.
struct Attempt {
  Instance* instance = nullptr;
  bool is_reentered = false;
  bool awaits_result = false;  // a recursive call found no result type yet
  bool has_unknowns = false;
  std::map<TypeRef, TypeRef> settled;
  std::map<std::pair<Loc, std::string>, TypeRef> pinned_types;
};

struct Restart {};  // thrown to resolve the current instance again
struct Decline {};  // thrown by `requires`

struct Machine {
  std::vector<Frame*> frames;
  Attempt* attempt = nullptr;
  std::set<const Variable*> fixed;  // parameters that nothing assigns
  std::set<Loc> remarked;
};

// ---- frames.cpp
inline Machine& machine(Context& cx) { return cx.part<Machine>(); }
inline Frame& top_frame(Context& cx) { return *machine(cx).frames.back(); }
// Before each statement. Throws limits::Exceeded once the outermost kernel has cost too much.
void check_expansion(Context& cx, Loc loc);
// Makes a frame the current one for as long as it lives. The frame itself lasts, since closures may refer to it.
class ActiveFrame {
 public:
  ActiveFrame(Context& cx, Frame frame);
  ActiveFrame(const ActiveFrame&) = delete;
  ActiveFrame& operator=(const ActiveFrame&) = delete;
  ~ActiveFrame() { machine_.frames.pop_back(); }
  Frame& operator*() const { return *frame_; }
  Frame* operator->() const { return frame_; }

 private:
  Machine& machine_;
  Frame* frame_;
};
void hold_gil_throughout(Context& cx, Loc loc, const std::string& reason);
// Runs `step`. False if it failed with an error that is deferred.
bool attempt_step(Context& cx, Frame& frame, const std::function<void()>& step);

// ---- locals.cpp
Expr* read_name(Context& cx, Frame& frame, const std::string& name, Loc loc);
void bind_name(Context& cx, Frame& frame, const std::string& name, Expr* value, Loc loc);
void record_name_type(Context& cx, const Frame& frame, const std::string& name, TypeRef type, Loc loc, bool is_store);
Binding binding_in_variable(Context& cx, Frame& frame, const std::string& name, TypeRef type);
void store_binding(Context& cx, const Binding& from, const Binding& to, Loc loc);  // if `to` does not hold it already
void release_variables(Context& cx, Frame& frame);

// ---- joins.cpp
void jump_to(Context& cx, Frame& frame, Exit& exit, StmtKind kind, Loc loc, Expr* value = nullptr);
// The state where `edges` meet. `outer` is that at the start of the statement, and `live` is null if any name may be.
State join(Context& cx, Frame& frame, const State& outer, std::vector<Edge>& edges, const Names* live, Loc loc);
// Emits what `fill` does, as a statement that jumps to the given Exit leave.
void with_exit(Context& cx, Frame& frame, const Names* live, Loc loc, const std::function<void(Exit&)>& fill);
void branch(Context& cx, Frame& frame, Expr* test, const Names* live, const std::function<void()>& then,
            const std::function<void()>& otherwise);
using Evaluation = std::function<Expr*()>;
Expr* choose_value(Context& cx, Frame& frame, Expr* test, const Evaluation& if_true, const Evaluation& if_false);

// ---- expressions.cpp. What these give is stable.
Expr* evaluate(Context& cx, Frame& frame, const syntax::Expr& expr);
Expr* evaluate_test(Context& cx, Frame& frame, const syntax::Expr& expr);   // an Integer node if it is constant
Exprs evaluate_all(Context& cx, Frame& frame, const syntax::Exprs& exprs);  // with `*items` spread
Expr* closure_value(Context& cx, Frame& frame, Source source, Loc loc);
const char* operator_name(syntax::BinaryOperator op);

// ---- statements.cpp
void execute(Context& cx, Frame& frame, const syntax::Block& block);
void assign_target(Context& cx, Frame& frame, const syntax::Expr& target, Expr* value);

// ---- loops.cpp
struct LoopPlan {
  const StatementFacts* facts = nullptr;
  std::function<void(Expr* item)> turn;
  std::function<void()> otherwise;  // may be empty
  Loc loc;
  const syntax::For* source = nullptr;  // null for the loop of a comprehension
};
bool is_unrolled(Context& cx, const Frame& frame, const Expr* iterable);
void run_loop(Context& cx, Frame& frame, Expr* iterable, const LoopPlan& plan);
void execute_while(Context& cx, Frame& frame, const syntax::While& loop);
RangeOperands counted_range(Context& cx, Expr* range, Loc loc);

// ---- comprehensions.cpp
Expr* evaluate_comprehension(Context& cx, Frame& frame, const syntax::Comprehension& node);

// ---- parallel_loops.cpp
using Reductions = std::map<std::string, types::Binary>;
// How the turns of a `prange` loop combine names; empty, with a remark, if they must run in order.
std::optional<Reductions> plan_parallel(Context& cx, Frame& frame, const LoopPlan& plan);
// Turns the Range statement `loop` into a team that shares it, unless the types of the reductions forbid that.
void share_loop(Context& cx, const State& head, const Reductions& reductions, Stmt& loop);

// ---- exceptions.cpp
void execute_raise(Context& cx, Frame& frame, const syntax::Raise& raise);
void execute_assert(Context& cx, Frame& frame, const syntax::Assert& assertion);
void execute_try(Context& cx, Frame& frame, const syntax::Try& attempt);

// ---- arguments.cpp
// One value for each parameter, null where it has a default; empty, with `problem` set, if the call does not fit.
std::optional<Exprs> bind_arguments(Context& cx, const Source& source, const Call& call, std::string& problem);
// `value` as the library's annotation takes it; null if that does not hold.
Expr* constrained(Context& cx, const std::string& module, const syntax::Expr& annotation, Expr* value);
Expr* constrained(Context& cx, const std::string& annotation, Expr* value);
bool asks_for_constant(const syntax::Expr* annotation);

// ---- inlining.cpp
// Evaluates a default, or a constant of the library, where only the module's names are in sight.
Expr* evaluate_in_module(Context& cx, const Source& source, const syntax::Expr& expr, Loc site);
Frame frame_for(Context& cx, const Source& source, const Settings& settings, Loc site);
// Binds what `function` (if not null) captures, then the parameters, and resolves the body. Each way out is an edge of
// `frame.returns`.
void run_function(Context& cx, Frame& frame, Expr* function, const Exprs& arguments);
TypeRef result_type(Context& cx, const Frame& frame);  // that unifies those edges
Expr* inline_call(Context& cx, Frame callee, Expr* function, const Exprs& arguments);

// ---- library.cpp
struct Implementations {
  std::vector<Intrinsic> intrinsics;
  std::vector<const Source*> sources;
};
const Implementations* find_function(Context& cx, const std::string& name);  // null if there are none
const Implementations* find_attribute(Context& cx, const std::string& name);
Expr* library_global(Context& cx, const std::string& module, const std::string& name, Loc loc);  // null if none
const syntax::Expr* library_definition(Context& cx, const std::string& module,
                                       const std::string& name);       // `name = ...`
Expr* library_value(Context& cx, const std::string& dotted, Loc loc);  // a constant, a dtype, a function or a name

// ---- calls.cpp
Expr* try_attribute(Context& cx, const std::string& name, const Call& call);
Expr* normalised(Context& cx, Expr* value);  // stable, with one of the types of kernels

// ---- primitives.cpp
Expr* call_runtime(Context& cx, const std::string& name, const Call& call);

// ---- objects.cpp: what the library lacks, done on Python objects. Null where that cannot be right.
bool is_foreign(Context& cx, const Expr* value);  // an object, or a name that the library does not know
Expr* as_object(Context& cx, Expr* value);
Expr* call_on_objects(Context& cx, const std::string& name, const Call& call);
Expr* call_object_value(Context& cx, Expr* callee, const Call& call);
Expr* attribute_on_objects(Context& cx, Expr* value, const std::string& name, Loc loc);

}  // namespace pyxc::sema::kernels
