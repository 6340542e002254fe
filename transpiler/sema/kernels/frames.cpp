// The stack of frames, errors, and the requests that make an instance start again.
#include "sema/kernels/frames.h"

#include <algorithm>

#include "base/limits.h"
#include "sema/kernels/outer_loops.h"

namespace pyxc::sema::kernels {
namespace {

constexpr size_t kMostFrames = 200;
constexpr int kMostRecursions = 64;

struct KernelBudget {
  size_t first_node = 0;  // of the outermost kernel that is being resolved
};

void remark_on_objects(Context& cx, Loc loc, const std::string& reason) {
  // An instance of the library takes objects only on purpose, as in boxing a list.
  const bool is_meant = structure_of(cx, current_instance(cx)->callee)->source->is_library;
  if (is_meant || !machine(cx).remarked.insert(loc).second) return;
  cx.remarks.push_back({Remark::Kind::Missed, loc, "kernels", "works on Python objects: " + reason});
}

}  // namespace

void reject(Loc loc, std::string message) { throw TypingError{loc, std::move(message)}; }

void reject_unsupported(Loc loc, std::string message) { throw TypingError{loc, std::move(message), true}; }

std::string explain(Context& cx, const TypingError& error) {
  std::string text;
  for (const auto& [loc, callee] : error.calls) {
    text += fmt::format("{}in {}", text.empty() ? "" : "\n        ", callee);
    if (loc.known()) text += fmt::format(", called at {}:{}", cx.sources.file(loc.file).path, loc.line);
  }
  return text;
}

Source source_of(const syntax::FunctionDef& definition) {
  return {.qualified_name = definition.name.text,
          .loc = definition.loc,
          .parameters = &definition.signature.parameters,
          .body = &definition.body};
}

Source source_of(const syntax::Lambda& lambda) {
  return {.qualified_name = "<lambda>", .loc = lambda.loc, .parameters = &lambda.parameters, .result = lambda.body};
}

ActiveFrame::ActiveFrame(Context& cx, Frame frame) : machine_(machine(cx)), frame_(cx.module.own(std::move(frame))) {
  // Not a typing error, after which every other branch of the recursion would be tried in turn.
  const auto is_same = [&](const Frame* each) { return each->source == frame_->source; };
  const bool is_users = frame_->source != nullptr && !frame_->source->is_library;
  if (machine_.frames.size() >= kMostFrames ||
      (is_users && std::ranges::count_if(machine_.frames, is_same) >= kMostRecursions)) {
    throw limits::Exceeded("these calls nest without end, each with new types or inner functions",
                           "a recursive call must have the types of an earlier one", frame_->site);
  }
  if (machine_.frames.empty()) cx.part<KernelBudget>().first_node = cx.module.node_count();
  machine_.frames.push_back(frame_);
}

void check_expansion(Context& cx, Loc loc) {
  note_position(loc);
  const size_t source_size = cx.sources.file(cx.module.file).text.size();
  const size_t made = cx.module.node_count() - cx.part<KernelBudget>().first_node;
  if (made > limits::kKernelNodes + limits::kKernelNodesPerByte * source_size) {
    throw limits::Exceeded("this kernel grows too large as its loops are unrolled and its calls are compiled",
                           "look for nested loops over tuples, and for recursion with ever new types");
  }
}

void as_kernel(Context& cx, const Settings& settings, const std::function<void()>& fill) {
  static const NameFacts kNoNames;
  const Enter enter(cx);
  const ActiveFrame frame(cx, {.facts = &kNoNames, .settings = settings, .site = cx.state->function->loc});
  fill();
}

const Settings& settings(Context& cx) { return top_frame(cx).settings; }

bool in_library(Context& cx) { return !machine(cx).frames.empty() && top_frame(cx).is_library; }

const Instance* current_instance(Context& cx) {
  const Attempt* attempt = machine(cx).attempt;
  return attempt == nullptr ? nullptr : attempt->instance;
}

Expr* stable(Context& cx, Expr* value) {
  if (value->kind == ExprKind::Variable && machine(cx).fixed.contains(value->variable)) return value;
  if (value->type->is(Kind::Void) || (value->kind != ExprKind::Zero && is_static(cx, value->type))) {
    emit_evaluate(cx, value);
    return value->type->is(Kind::Void) ? none_value(cx, value->loc) : static_value(cx, value->type, value->loc);
  }
  if (value->kind != ExprKind::Aggregate || structure_of(cx, value->type) == nullptr) return once(cx, value);
  Exprs members;
  for (Expr* member : value->operands) members.push_back(stable(cx, member));
  return members == value->operands ? value : make(cx, ExprKind::Aggregate, value->type, value->loc, members);
}

void hold_gil_throughout(Context& cx, Loc loc, const std::string& reason) {
  Attempt* attempt = machine(cx).attempt;
  if (attempt == nullptr || attempt->instance->function != cx.state->function) {
    if (!cx.has_gil) reject(loc, fmt::format("this needs the GIL, since {}", reason));
    return;
  }
  if (attempt->instance->uses_objects) return remark_on_objects(cx, loc, reason);
  attempt->instance->uses_objects = true;
  throw Restart{};
}

void need_objects(Context& cx, Loc loc, const std::string& reason) {
  if (is_device_code(cx)) reject(loc, "using Python objects is not possible in device code, and " + reason);
  const Instance* instance = current_instance(cx);
  if (!cx.has_gil) return hold_gil_throughout(cx, loc, reason);
  if (instance != nullptr && instance->uses_objects) remark_on_objects(cx, loc, reason);
}

bool attempt_step(Context& cx, Frame& frame, const std::function<void()>& step) {
  const Position position = cx;
  const size_t loops = frame.loops.size();
  const int on_trial = frame.loops_on_trial;
  try {
    step();
    return true;
  } catch (const TypingError& error) {
    const Attempt* attempt = machine(cx).attempt;
    const bool awaits_types = attempt != nullptr && (attempt->awaits_result || attempt->has_unknowns);
    if (on_trial == 0 && (frame.is_library || !awaits_types)) throw;
    if (!frame.deferred) frame.deferred = error;
  }
  static_cast<Position&>(cx) = position;
  frame.loops.resize(loops);
  frame.loops_on_trial = on_trial;
  return false;
}

}  // namespace pyxc::sema::kernels
