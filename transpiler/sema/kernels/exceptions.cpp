// `raise`, `assert` and `try` in kernels. A builtin exception whose message holds only integers is one call of the
// runtime, which takes the GIL itself.
#include <algorithm>

#include "sema/kernels/frames.h"
#include "sema/kernels/grids.h"
#include "sema/kernels/outer_loops.h"
#include "sema/parts.h"

namespace pyxc::sema::kernels {
namespace {

// A message as `PyErr_Format` takes it.
struct FormattedMessage {
  std::string format;
  Exprs values;

  void add_text(const std::string& text) {
    for (const char each : text) format += each == '%' ? std::string("%%") : std::string(1, each);
  }

  bool add(Context& cx, Expr* value, bool is_nested = false) {
    if (const std::string* text = text_of(cx, value); text != nullptr && !is_nested) {
      add_text(*text);
      return std::all_of(text->begin(), text->end(), [](unsigned char each) { return each != 0 && each < 0x80; });
    }
    if (const Structure* dtype = structure_of(cx, value->type, "dtype")) {
      format += number_name(dtype->argument);
      return true;
    }
    if (value->type->is(Kind::Integer)) {
      format += value->type->is_signed ? "%ld" : "%lu";
      values.push_back(convert(cx, value, integer_type(cx, 64, value->type->is_signed)));
      return true;
    }
    const Structure* tuple = structure_of(cx, value->type, "tuple");
    if (tuple == nullptr || !tuple->names.empty()) return false;
    const Exprs members = members_of(cx, value);
    format += "(";
    for (size_t index = 0; index < members.size(); ++index) {
      if (index != 0) format += ", ";
      if (!add(cx, members[index], true)) return false;
    }
    format += members.size() == 1 ? ",)" : ")";
    return true;
  }
};

void emit_formatted_raise(Context& cx, const std::string& c_class, const FormattedMessage* message, Loc loc) {
  load_library(cx);
  Expr* call = primitive(cx, "kernel_raise",
                         {symbol(cx, cx.types.raw_object, c_class, loc),
                          message == nullptr ? zero(cx, cx.types.c_string, loc) : c_string(cx, message->format, loc)},
                         loc);
  if (message != nullptr) call->operands.insert(call->operands.end(), message->values.begin(), message->values.end());
  emit_evaluate(cx, call);
  emit(cx, StmtKind::Raise, loc)->flag = true;
}

// "PyExc_ValueError", if `expr` names that class; empty if the class must be found with the GIL.
std::string class_in_c(Context& cx, Frame& frame, const syntax::Expr& expr) {
  if (frame.settings.on_grid) {
    const Structure* named = structure_of(cx, evaluate(cx, frame, expr)->type, "name");
    if (named != nullptr && !named->text.starts_with("builtins."))
      return raised_class(cx, named->text, frame.at(expr.loc));
  }
  static const Names kOthers = {"FloatingPointError", "StopIteration", "UnboundLocalError", "AttributeError"};
  const auto* name = expr.as<syntax::Name>();
  if (name == nullptr || !(kOthers.contains(name->id) || cx.types.builtin(name->id) != nullptr)) return {};
  if (!name->id.ends_with("Error") && name->id != "Exception" && name->id != "StopIteration") return {};
  const Structure* named = nullptr;
  with_gil_held(cx, frame.at(expr.loc), [&] { named = structure_of(cx, evaluate(cx, frame, expr)->type, "name"); });
  return named != nullptr && named->text == "builtins." + name->id ? "PyExc_" + name->id : "";
}

bool format_message(Context& cx, Frame& frame, const syntax::Expr& source, FormattedMessage& message) {
  const auto* joined = source.as<syntax::JoinedStr>();
  if (joined == nullptr) {
    if (!source.is<syntax::StringLiteral>() && !(frame.is_library && source.is<syntax::Name>())) return false;
    Expr* value = evaluate(cx, frame, source);
    return text_of(cx, value) != nullptr && message.add(cx, value);
  }
  return std::all_of(joined->parts.begin(), joined->parts.end(), [&](const syntax::Expr* part) {
    const auto* formatted = part->as<syntax::FormattedValue>();
    if (formatted != nullptr && (formatted->conversion != 0 || formatted->format_spec != nullptr)) return false;
    return message.add(cx, evaluate(cx, frame, formatted == nullptr ? *part : *formatted->value));
  });
}

// Emits nothing if it gives false.
bool raise_without_objects(Context& cx, Frame& frame, const std::string& c_class, const syntax::Expr* argument,
                           Loc loc) {
  if (c_class.empty()) return false;
  FormattedMessage message;
  bool is_simple = true;
  const State before = frame.state;
  const Body evaluation =
      collect(cx, [&] { is_simple = argument == nullptr || format_message(cx, frame, *argument, message); });
  if (!is_simple) {
    frame.state = before;
    return false;
  }
  cx.body->insert(cx.body->end(), evaluation.begin(), evaluation.end());
  emit_formatted_raise(cx, c_class, argument == nullptr ? nullptr : &message, loc);
  return true;
}

void emit_handlers(Context& cx, Frame& frame, const syntax::Try& attempt) {
  const Loc loc = frame.at(attempt.loc);
  // Whatever the handlers read of what the body assigns is pinned, so they can start from the state before it.
  const State start = frame.state;
  Stmt* guarded = emit(cx, StmtKind::Try, loc);
  guarded->handlers.resize(attempt.handlers.size());
  std::vector<Edge> edges;
  const auto follow = [&](Body& body, const syntax::Block& source) {
    body = collect(cx, [&] { execute(cx, frame, source); });
    if (frame.state.is_reachable) edges.push_back({.state = frame.state, .body = &body});
  };
  // The `else` clause cannot see the values of the body, so they go in variables.
  if (!attempt.orelse.empty()) {
    follow(guarded->body, attempt.body);
    frame.state = join(cx, frame, start, edges, nullptr, loc);
    edges.clear();
  }
  follow(attempt.orelse.empty() ? guarded->body : guarded->otherwise,
         attempt.orelse.empty() ? attempt.body : attempt.orelse);
  for (size_t index = 0; index < attempt.handlers.size(); ++index) {
    const syntax::Try::Handler& source = attempt.handlers[index];
    if (source.target != nullptr) reject_unsupported(frame.at(source.loc), "a kernel cannot name an exception");
    checked::Handler& handler = guarded->handlers[index];
    handler = {.loc = frame.at(source.loc), .number = cx.next_number++};
    frame.state = start;
    if (source.type != nullptr)
      handler.pattern = block(cx, [&] { return as_object(cx, evaluate(cx, frame, *source.type)); });
    follow(handler.body, source.body);
  }
  frame.state = join(cx, frame, start, edges, &frame.facts->statements.at(&attempt).live_after, loc);
}

}  // namespace

void emit_raise(Context& cx, const std::string& builtin_class, const std::string& message, Loc loc) {
  FormattedMessage formatted;
  formatted.add_text(message);
  // A format must be ASCII, and the name of a variable need not be.
  if (std::any_of(message.begin(), message.end(), [](unsigned char each) { return each >= 0x80; })) {
    formatted = {"%s", {c_string(cx, message, loc)}};
  }
  emit_formatted_raise(cx, "PyExc_" + builtin_class, &formatted, loc);
}

void execute_raise(Context& cx, Frame& frame, const syntax::Raise& raise) {
  const Loc loc = frame.at(raise.loc);
  const auto* call = raise.exception != nullptr ? raise.exception->as<syntax::Call>() : nullptr;
  std::string c_class;
  if (raise.exception != nullptr && raise.cause == nullptr &&
      (call == nullptr || (is_plain(*call) && call->arguments.size() <= 1))) {
    collect(cx, [&] { c_class = class_in_c(cx, frame, call == nullptr ? *raise.exception : *call->function); });
  }
  const syntax::Expr* argument = call == nullptr || call->arguments.empty() ? nullptr : call->arguments[0];
  if (!raise_without_objects(cx, frame, c_class, argument, loc)) {
    with_gil_held(cx, loc, [&] {
      Exprs operands;
      for (const syntax::Expr* part : {raise.exception, raise.cause}) {
        if (part != nullptr) operands.push_back(as_object(cx, evaluate(cx, frame, *part)));
      }
      emit(cx, StmtKind::Raise, loc)->operands = operands;
    });
  }
  frame.state.is_reachable = false;
}

void execute_assert(Context& cx, Frame& frame, const syntax::Assert& assertion) {
  const Loc loc = frame.at(assertion.loc);
  const auto fail = [&] {
    if (!raise_without_objects(cx, frame, "PyExc_AssertionError", assertion.message, loc)) {
      with_gil_held(cx, loc, [&] {
        Expr* error = call_library(cx, "builtins.AssertionError", {{evaluate(cx, frame, *assertion.message)}, {}, loc});
        emit(cx, StmtKind::Raise, loc)->operands = {error};
      });
    }
    frame.state.is_reachable = false;
  };
  branch(
      cx, frame, evaluate_test(cx, frame, *assertion.test), nullptr, [] {}, fail);
}

void execute_try(Context& cx, Frame& frame, const syntax::Try& attempt) {
  const Loc loc = frame.at(attempt.loc);
  if (is_device_code(cx)) reject(loc, "'try' is not possible in device code");
  if (attempt.is_star) reject_unsupported(loc, "a kernel cannot use 'except*'");
  const auto guarded = [&] {
    if (attempt.handlers.empty()) return execute(cx, frame, attempt.body);
    with_gil_held(cx, loc, [&] { emit_handlers(cx, frame, attempt); });
  };
  if (attempt.finalbody.empty()) return guarded();
  // Every name that the statement assigns is pinned, so the state is the same throughout.
  const State start = frame.state;
  Stmt* whole = emit(cx, StmtKind::Finally, loc);
  whole->flag = !cx.has_gil;
  whole->body = collect(cx, guarded);
  const bool goes_on = frame.state.is_reachable;
  frame.state = start;
  whole->otherwise = collect(cx, [&] { execute(cx, frame, attempt.finalbody); });
  frame.state.is_reachable &= goes_on;
}

}  // namespace pyxc::sema::kernels
