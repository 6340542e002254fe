// The checked tree: what sema makes of one function instance, and all that lowering sees of it.
//
// Every expression has a type, every conversion and callee is explicit, and whatever is one call to the runtime is
// already a Call of a stub. Operands are evaluated in order, from the first. Nodes are owned by the checked::Module,
// and one subtree may be lowered more than once.
#pragma once

#include <string>
#include <vector>

#include "base/source.h"
#include "types/operators.h"
#include "types/type.h"

namespace pyxc::checked {

using types::TypeRef;
struct Expr;
struct Stmt;
struct Function;
struct ExtensionType;  // sema/extension_type.h
struct ParallelPlan;   // sema/parallel_plan.h
struct MapOperation;   // sema/map_operation.h
struct ViewOperation;  // sema/view_operation.h
using Body = std::vector<Stmt*>;

struct Variable {
  enum class Storage : uint8_t {
    Local,   // of `owner`; in a cell if `is_captured`
    Static,  // a C variable of this module
    Extern,  // a C variable or macro that a header declares
  };
  std::string name;
  std::string cname;  // unless local; any C lvalue
  TypeRef type = nullptr;
  Storage storage = Storage::Local;
  Loc loc;
  Function* owner = nullptr;
  bool is_captured = false;
  bool is_checked = false;   // reading it while unbound raises; otherwise a C value starts as zero
  bool is_inferred = false;  // the source gives it no type, so it stands for a Python value
  bool is_exported = false;
};

// A Python constant. Equal ones may share one object.
struct Constant {
  enum class Kind : uint8_t {
    None,
    True,
    False,
    Ellipsis,
    Int,        // `text`: an optional "-", then decimal digits or "0x" and hexadecimal ones
    Float,      // `real`
    Complex,    // `real`, `imaginary`
    Str,        // `text`: UTF-8, surrogates allowed; interned if it looks like a name
    Bytes,      // `text`
    Tuple,      // `items`
    Slice,      // three `items`
    FrozenSet,  // `items`
  };
  Kind kind = Kind::None;
  std::string text;
  double real = 0;
  double imaginary = 0;
  std::vector<Constant> items;
};

enum class ExprKind : uint8_t {
  Error,
  // ---- Constants
  Integer,   // `integer`
  Float,     // `real`
  CString,   // `text`
  Symbol,    // `text`, a C expression whose value never changes
  Zero,      // of any type; for an object, a null pointer that some primitives take for "absent"
  Type,      // `named_type`, as an argument of a macro
  SizeOf,    // `named_type`
  Constant,  // `constant`
  Function,  // the C function of `function`

  // ---- Places, which can be read, assigned and (but for the last three) have their address taken
  Variable,       // `variable`
  Deref,          // *operands[0]
  Field,          // operands[0].`text`, of a record or a view, which need not be a place when this is only read
  Instance,       // the instance struct (`type`) of the object operands[0], which is not None
  Index,          // operands[0][operands[1]], of a pointer or an array
  Real,           // of operands[0]
  Imaginary,      // of operands[0]
  ViewElement,    // of the view operands[0], at the other operands; `wraps` and `checks` apply to each index
  Global,         // the name `text` in the module's dict, then in builtins
  NamespaceName,  // the name `text` in the mapping operands[0]; a read that misses evaluates operands[1]

  // ---- C operations
  Temporary,    // the value that the Bind statement with this `number` computed
  Address,      // of the place operands[0]
  Unary,        // `unary`
  Binary,       // `binary`
  Cast,         // as ir::Op::Cast. From an object to a pointer, the object must live to the end of the statement.
  Conditional,  // operands[1] if operands[0] else operands[2]; only one of them is evaluated
  Aggregate,    // a record from its leading fields, or an array from its leading elements
  IsNull,       // whether operands[0] is a null pointer, object or view; a Variable is read without its check
  Block,        // runs `body`, then gives operands[0], or nothing if void
  // Calls operands[0] with the rest, which match `c_parameters(*signature)`. An object or view that it is given
  // lives to the end of the statement if the result is a pointer.
  Call,

  // ---- Python operations, on objects
  Argument,  // in a prologue: what was bound to the parameter with this `number`, or its default
  // Calls operands[0] with the rest. `names` has one entry for each of those: "" for a positional argument,
  // "*" or "**" for an unpacked one, else its keyword.
  ObjectCall,
  MethodCall,     // the same, calling the attribute `text` of operands[0]
  Globals,        // the module's dict
  Cell,           // the cell of `variable`
  MakeFunction,   // the function object of `function`; operands, each Zero if absent: defaults tuple, keyword
                  // defaults dict, annotations dict
  MakeFused,      // a function that dispatches to the MakeFunction operands, which are instances of one generic
  MakeGenerator,  // calls the resumable `function`, of role GeneratorExpression, with the operands
  Yield,          // operands[0]
  YieldFrom,
  Await,

  View,  // `view`, on the operands
  Map,   // `map`, over the arrays that are the operands
};

// How a C number behaves in arithmetic. Only sema reads it.
enum class Exactness : uint8_t {
  Declared,  // as C
  Weak,      // a literal or `len(x)`: as C beside a declared operand, and otherwise as Python
  Exact,     // stands for a Python number, so never wraps
};

struct Expr {
  ExprKind kind = ExprKind::Error;
  Loc loc;
  TypeRef type = nullptr;
  std::vector<Expr*> operands;

  int64_t integer = 0;
  double real = 0;
  std::string text;
  uint32_t number = 0;
  types::Unary unary{};
  types::Binary binary{};
  bool wraps = false;
  bool checks = false;
  bool calls_extern = false;
  TypeRef named_type = nullptr;
  const Constant* constant = nullptr;
  Variable* variable = nullptr;
  Function* function = nullptr;
  const types::Signature* signature = nullptr;
  const ViewOperation* view = nullptr;
  const MapOperation* map = nullptr;
  std::vector<std::string> names;
  Body body;

  // ---- Only sema reads these
  Expr* c_version = nullptr;  // of an object: the same value computed in C, for a consumer that wants a C number
  int magnitude_bits = -1;    // of an integer: if not negative, its absolute value is at most 2 to this power
  Exactness exactness = Exactness::Declared;
  bool never_none = false;
  bool is_expiring = false;  // of a Deref: a C++ object that nothing else will read, so that it may be moved from
  bool non_negative = false;
};

enum class StmtKind : uint8_t {
  Evaluate,  // `value`; a Temporary that is evaluated is thereby kept alive until here
  Bind,      // evaluates `value` once, for the Temporary nodes with this `number` later in the same body, at any depth
  Assign,    // evaluates `value`, then stores it in the place `target`, which has the same type
  Delete,    // unbinds `target`, a Variable, Global or NamespaceName; raises if it is unbound, unless `flag`
  NewCell,   // gives the captured Variable `target` a new, empty cell
  If,        // `value`, `body`, `otherwise`
  Block,     // `body`; a Break with this `number` leaves it
  Loop,      // repeats `body`. Break and Continue name a loop by its `number`.
  // operands: start, count (an unsigned long long), step. Runs `body` with the Temporary `number` bound to each
  // value, in the type of `start`. `flag`: start + count * step may not fit that type.
  Range,
  Iterate,  // runs `body` with the Temporary `number` bound to each item of the object `value`; `flag`: async
  Break,
  Continue,
  Return,  // `value`, which is null in a void function
  // Binds the Temporary nodes `number`, `number` + 1, ... to the `count` items of the object `value`. If `star` is not
  // negative, that one is a list of the items left over.
  Unpack,
  Raise,    // operands: none to re-raise, the exception, or that and its cause; `flag`: one has just been set
  Try,      // `body`, `handlers`, `otherwise`; `flag`: the handlers are `except*`
  Finally,  // `body`, and then `otherwise` however it is left; `flag`: without the GIL
  With,     // enters `value`, binds the Temporary `number` to the result, and runs `body`; `flag`: async
  Gil,      // runs `body` with the GIL if `flag`, and otherwise without it
  // `parallel` says how threads share `body`. With operands it is a loop, as Range; without, each thread runs it.
  Parallel,
};

struct Handler {
  Loc loc;
  Expr* pattern = nullptr;  // null for a bare `except`
  uint32_t number = 0;      // of the Temporary that is bound to the exception
  Body body;
};

struct Stmt {
  StmtKind kind = StmtKind::Evaluate;
  Loc loc;
  Expr* target = nullptr;
  Expr* value = nullptr;
  std::vector<Expr*> operands;
  Body body;
  Body otherwise;
  std::vector<Handler> handlers;
  uint32_t number = 0;
  uint32_t count = 0;
  int star = -1;
  bool flag = false;
  const ParallelPlan* parallel = nullptr;
};

}  // namespace pyxc::checked
