// The intermediate representation: one instruction set, in a structured form and then a flat one.
//
// A value is assigned once, and is visible in the rest of its region and in the regions nested there. A slot is a
// mutable local. Lowering places no reference counts and no error branches: an instruction that fails goes to
// the `on_error` region of the enclosing `Try`, or out of the function, and passes make that explicit.
//
// The flat form keeps If, Loop and For, so that the output reads like the source and the C compiler sees counted
// loops. Every other transfer of control is a Jump, or the `on_error` label of an instruction that can fail.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/source.h"
#include "ir/boxed.h"
#include "types/context.h"
#include "types/operators.h"

namespace pyxc::ir {

using types::TypeRef;
using ValueId = uint32_t;
using SlotId = uint32_t;
using Label = uint32_t;
inline constexpr uint32_t kNone = ~uint32_t{0};

// The text of the Symbol that stands, in a resumable function, for the generator that is running it.
inline constexpr const char* kCurrentGenerator = "pyxc_current_generator";

struct Operand {
  enum class Kind : uint8_t {
    Value,
    Integer,  // the bits of `integer`, read as `type`
    Float,
    String,  // a C string literal of the bytes in `text`
    // `text` is a C expression whose value never changes while the function runs: a function, an enumerator,
    // `Py_None`, an entry of the constant table. If it is an object, something else keeps it alive.
    Symbol,
    Zero,    // of any type: NULL, an empty view, a zeroed record
    Type,    // `type` itself, as an argument of a macro
    SizeOf,  // of `measured`
  };
  Kind kind = Kind::Zero;
  ValueId value = kNone;
  TypeRef type = nullptr;
  int64_t integer = 0;
  double real = 0;
  std::string text;
  TypeRef measured = nullptr;
};

// One step from a place to a part of it, or to what it points at.
struct Step {
  enum class Kind : uint8_t {
    Deref,
    Field,     // of a record; or `owner`, `data`, `shape` or `strides` of a view
    Instance,  // from an object to its instance struct, which is `type`
    Index,     // of a pointer or an array, unchecked
    Element,   // of a view, with one index in range for each axis
    Real,
    Imaginary,
  };
  Kind kind;
  TypeRef type = nullptr;  // of the place after this step
  std::string field;       // a C name
  std::vector<Operand> indices;
};

// A C lvalue. Places are printed as written, so bit fields, macros and approximate declarations work.
struct Place {
  enum class Root : uint8_t { Slot, Global, Operand };
  Root root = Root::Slot;
  SlotId slot = kNone;
  std::string global;  // a C name
  Operand operand;
  TypeRef root_type = nullptr;
  std::vector<Step> steps;

  TypeRef type() const { return steps.empty() ? root_type : steps.back().type; }
};

enum class Op : uint8_t {
  // ---- Values
  Load,   // place. An array gives a pointer to its first element.
  Store,  // place <- operands[0]. Releases the managed value that was there, if any. An array is copied from a pointer.
  Take,   // moves the value out of a managed place, leaving it empty; the result may be null
  Clear,  // empties a managed place, or unbinds a slot
  Address,  // of place
  Unary,    // `unary`, operands[0]
  Binary,   // `binary`, operands[0], operands[1]
  // A C cast of operands[0] to the type of the result. Between managed types it only changes the static type; from a
  // pointer to an object it makes a new reference (but see kStable); from an object to a pointer it borrows.
  Cast,
  Select,     // operands[0] ? operands[1] : operands[2], of unmanaged types
  Aggregate,  // a record from one operand for each leading field; the rest are zero
  IsNull,     // of an object, a view's owner or a pointer
  // Calls operands[0], a function or a pointer to one, with the rest, which match `c_parameters(*signature)`.
  // Fails as the signature says.
  Call,
  KeepAlive,  // a use of operands[0], while a pointer into it is needed
  // operands: index, extent. Gives the index, plus the extent if it is negative and kWraps is set. With kChecks,
  // raises IndexError for axis `number` if that is out of range. The index is a Py_ssize_t or a size_t.
  CheckIndex,
  // Suspends, giving operands[0] to the caller. The result is what is sent; fails if an exception is thrown in.
  Yield,

  // ---- Whole arrays; see ir/arrays.h. Extents and indices are Py_ssize_t.
  Allocate,   // a new array with the operands as its extents, in the order of its type; fails if it cannot be had
  Slice,      // a view of operands[0]
  Broadcast,  // whichever of two extents is not 1; any number if they do not broadcast
  Stretch,    // operands: index, extent. Gives 0 if the extent is 1, and otherwise the index.
  Map,        // operands: extents; regions: body. `number` has a bit for each axis that a Reduce combines.
  Position,   // along the axis `number` of the enclosing Map
  Reduce,     // place <- all the values of operands[0] along the reduced axes, combined by the Reducer `number`

  // ---- Structured control
  If,     // operands[0], any scalar; regions: then, else
  Block,  // regions: body. `Break label` leaves it.
  Loop,   // regions: body, which repeats until `Break label`; `Continue label` starts it again
  // operands: start, count, step. Runs the body `count` times (an unsigned long long), with the result bound to
  // start + k * step, which wraps in the type of the result. `Break` and `Continue` as for Loop. If the step is the
  // literal 1 or -1 then start + count * step fits that type, as the end of a `range` does, unless kWraps is set.
  For,
  // regions: body, on_error, on_leave. A failure in the body enters on_error with the exception still set, and its
  // end goes on after the Try. on_leave runs whenever the body is left otherwise: by its end, Break, Continue or
  // Return. Failures in those two regions go outwards. The traceback gains this function's line before on_error
  // runs, unless kNoTraceback is set (for a region that only cleans up and then propagates).
  Try,
  Gil,       // regions: body, run with the GIL if kAcquire is set and otherwise without it
  Parallel,  // regions: body, run by each thread of a team; see ParallelInfo. Outlined before flattening.
  Break,
  Continue,
  Return,     // operands[0], unless the function is void
  Fail,       // an exception has just been set at this line
  Propagate,  // an exception is set whose traceback already has this function

  // ---- Flat form only
  Target,  // where `Jump label` and `on_error` arrive
  Jump,    // to `label`
  // Fails if the Call before it did, which has kCheckedLater, the same signature, and the operand (if any) as result.
  Check,
  Traceback,  // adds this function, at the line of the last failure, to the traceback of the current exception
  Retain,     // operands[0], or what `place` holds
  Release,    // operands[0], or what `place` holds, which is not emptied
};

enum Flag : uint32_t {
  // Cast to an object, Load, Call with a borrowed result: the value outlives the function's run, so needs no reference
  kStable = 1U << 0U,
  kMaybeNull = 1U << 1U,      // Load, Cast: a managed result may be null, and a slot is not checked for being bound
  kWraps = 1U << 2U,          // CheckIndex, For
  kChecks = 1U << 3U,         // CheckIndex
  kAcquire = 1U << 4U,        // Gil
  kNoTraceback = 1U << 5U,    // Try
  kIndependent = 1U << 6U,    // For: no iteration touches memory that another writes
  kUnlikely = 1U << 7U,       // If: the `then` region is cold
  kMustBeBound = 1U << 8U,    // Clear: raises as a Load would if the slot is unbound
  kInitialise = 1U << 9U,     // Store: the place holds nothing to release
  kExternCallee = 1U << 10U,  // Call: a header declares it, so arguments are cast to the instance structs it expects
  kNoOverflow = 1U << 11U,    // Add, Subtract, Multiply, Negate: proved not to wrap
  kZeroed = 1U << 12U,        // Allocate
  kThreaded = 1U << 13U,      // Map: threads may share it
  kRounded = 1U << 14U,       // Multiply: never contracted with an addition
  kRolled = 1U << 15U,        // For: not unrolled, which would keep it from being vectorised
  kShaped = 1U << 16U,        // Call: it gives a view, and its operands end with the extents and then the strides

  // ---- Flat form only
  kWithoutGil = 1U << 17U,    // the GIL may not be held here
  kFrequent = 1U << 18U,      // may run often, so references are counted inline and not by a call
  kOwned = 1U << 19U,         // the result holds a reference, once any Retain that follows has run
  kCheckedLater = 1U << 20U,  // Call: what dies with it whether or not it fails is released before a Check
};

struct Instruction;
struct ParallelInfo;  // ir/parallel.h
using Region = std::vector<Instruction>;

struct Instruction {
  Op op;
  Loc loc;
  ValueId result = kNone;
  std::vector<Operand> operands;
  Boxed<Place> place;
  std::vector<Region> regions;
  Label label = kNone;
  Label on_error = kNone;  // in the flat form, of each instruction that can fail
  uint32_t flags = 0;
  int32_t number = 0;
  types::Unary unary{};
  types::Binary binary{};
  const types::Signature* signature = nullptr;
  std::shared_ptr<ParallelInfo> parallel;
};

// A managed slot starts empty, owns what it holds, and is released when the function ends.
struct Slot {
  std::string name;  // the source's, for messages and readable output; may be empty or repeated
  TypeRef type = nullptr;
  bool checked = false;   // a Load raises UnboundLocalError if nothing is stored; such a slot may be of a C type
  bool borrowed = false;  // a managed slot that owns nothing: it is neither retained nor released
};

enum class Tuning : uint8_t {
  Open,      // the loop passes may rewrite its loops
  Finished,  // its loops are as they should be
  Vector,    // the same, and the C compiler is to vectorise them
};

enum class Resumable : uint8_t { No, Generator, Coroutine, AsyncGenerator };

struct Function {
  std::string cname;
  std::string traceback_name;  // empty if the function adds no entry to tracebacks
  Loc loc;
  // How it reports failure, too. With Failure::Never an exception is printed as unraisable, and zero is returned.
  // With `with_gil` it takes the GIL for its whole run; otherwise `nogil` means that it may not have it.
  const types::Signature* signature = nullptr;
  std::vector<SlotId> parameters;  // one for each of `c_parameters(*signature)`; arguments are borrowed
  std::vector<Slot> slots;
  std::vector<TypeRef> values;
  Label label_count = 0;
  Region body;  // ends in a Return, Fail or Propagate on every path

  // Calling a resumable function stores the arguments in a new generator, and returns that; the body runs as it is
  // resumed. Its first two parameters are the generator's name and qualified name.
  Resumable resumable = Resumable::No;
  bool is_exported = false;  // visible to the linker, with C linkage
  bool is_inline = false;
  bool is_flat = false;
  bool runs_once = false;  // built for size
  bool is_hot = false;     // has numeric loops that deserve the C compiler's best effort
  bool fastmath = false;   // floating-point operations may be reordered, contracted and approximated
  Tuning tuning = Tuning::Open;
  std::string target;                          // a CPU level, as a `target` attribute spells it; empty for the baseline
  std::vector<std::string_view> switched_off;  // see ir/switches.h
};

// The initial value of static data: an operand that is not a Value, or a braced list in field order.
struct Initialiser {
  std::optional<Operand> scalar;
  std::vector<Initialiser> items;
};

// Any global or function may refer to any function; a global may refer only to the globals before it.
struct Global {
  std::string cname;
  TypeRef type = nullptr;
  std::optional<Initialiser> initialiser;  // otherwise zero
  bool is_exported = false;
  bool is_declaration = false;  // defined elsewhere. With a function type, this is a prototype.
};

// An `#include`, or the user's verbatim C.
struct Include {
  std::string header;  // with its quotes or angle brackets
  std::string verbatim;
  Loc loc;
};

struct DeviceCode;  // ir/device_code.h

struct Module {
  std::string name;
  types::Context* types = nullptr;
  std::vector<Include> includes;
  std::vector<Global> globals;
  std::vector<std::unique_ptr<Function>> functions;
  std::vector<std::string> traceback_paths;  // for each FileId, the path that tracebacks show
  bool uses_cpp = false;
  bool uses_openmp = false;
  std::shared_ptr<DeviceCode> device_code;  // null unless it launches kernels
};

}  // namespace pyxc::ir
