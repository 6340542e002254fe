// The instantiator: one C function for each kernel and list of parameter types.
#include <algorithm>
#include <utility>

#include "sema/definitions.h"
#include "sema/kernels/frames.h"

namespace pyxc::sema::kernels {
namespace {

constexpr int kMostAttempts = 500;  // each settles a type, so only an endless one needs so many

using InstanceKey = std::tuple<TypeRef, std::vector<TypeRef>, TypeRef>;

struct InstanceRecord {
  InstanceKey key;
  Instance instance;
  Attempt attempt;
  bool is_finished = false;
  bool declines = false;
  std::optional<TypingError> error;
};

struct InstanceTable {
  std::map<InstanceKey, InstanceRecord*> by_key;
  std::vector<InstanceRecord*> in_order;

  // Those made since a recursive instance began may rest on a wrong guess at its type.
  void forget_from(Context& cx, size_t position) {
    for (; in_order.size() > position; in_order.pop_back()) {
      by_key.erase(in_order.back()->key);
      std::erase(cx.module.functions, in_order.back()->instance.function);
    }
  }
};

class Instantiation {
 public:
  Instantiation(Context& cx, InstanceRecord& record, Loc loc)
      : cx_(cx),
        instance_(record.instance),
        attempt_(record.attempt),
        callee_(*structure_of(cx, instance_.callee)),
        declared_(instance_.result),
        loc_(callee_.source->is_library ? loc : callee_.source->loc) {
    const std::string& qualified = callee_.source->qualified_name;
    instance_.function =
        new_function(cx, checked::Function::Role::C, qualified.substr(qualified.rfind('.') + 1), qualified, loc_);
    instance_.function->in_tracebacks = !callee_.source->is_library;
    using Origin = checked::Function::Origin;
    instance_.function->origin = callee_.source->is_library ? Origin::Helper : Origin::Kernel;
    if (!callee_.source->is_library) instance_.function->argument_types = describe_types(cx, instance_.parameters);
    instance_.function->directives.set("fastmath", "False");  // a kernel has its own option
    instance_.function->fastmath = callee_.settings.fastmath;
    instance_.uses_objects =
        holds_object(cx, instance_.callee) || holds_object(cx, tuple_type(cx, instance_.parameters));
    attempt_.instance = &instance_;
  }

  // False if it must be tried again.
  bool attempt() {
    checked::Function& function = *instance_.function;
    function.body.clear();
    function.locals.clear();
    function.parameters.clear();
    instance_.callees.clear();
    attempt_.has_unknowns = false;
    const FunctionEntry entry(cx_, &function, cx_.main_scope, {}, cx_.types.void_);
    cx_.has_gil = instance_.uses_objects;
    const ActiveFrame frame(cx_, frame_for(cx_, *callee_.source, callee_.settings, loc_));
    frame->called_name = callee_.source->is_library ? callee_.text : "";
    Expr* self = structure_value(cx_, callee_, add_parameters(callee_.members, callee_.names), loc_);
    std::vector<std::string> names;
    for (const syntax::Parameter& each : *callee_.source->parameters) names.push_back(each.name.text);
    const Exprs arguments = add_parameters(instance_.parameters, names);
    set_function_type();
    try {
      const Enter enter(cx_);
      run_function(cx_, *frame, self, arguments);
    } catch (const TypingError&) {
      if (!std::exchange(attempt_.awaits_result, false) || frame->returns.edges.empty()) throw;
      instance_.result = result_type(cx_, *frame);
      return false;
    }
    if (declared_ == nullptr && !settle_result(result_type(cx_, *frame))) return false;
    set_function_type();
    finish_returns(*frame);
    return true;
  }

 private:
  Exprs add_parameters(const std::vector<TypeRef>& types, const std::vector<std::string>& names) {
    Exprs values;
    for (size_t index = 0; index < types.size(); ++index) {
      if (is_static(cx_, types[index])) {
        values.push_back(static_value(cx_, types[index], loc_));
        continue;
      }
      Variable* parameter = hidden_local(cx_, types[index], names[index], loc_);
      instance_.function->parameters.push_back(parameter);
      machine(cx_).fixed.insert(parameter);
      values.push_back(variable(cx_, parameter, loc_));
    }
    return values;
  }

  void set_function_type() {
    const TypeRef result = instance_.result;
    types::Signature signature{.result = result == nullptr || is_static(cx_, result) ? cx_.types.void_ : result,
                               .failure = types::Failure::Status,
                               .nogil = true,
                               .with_gil = instance_.uses_objects};
    for (const Variable* each : instance_.function->parameters)
      signature.parameters.push_back({each->name, each->type});
    cx_.state->result = signature.result;
    instance_.function->type = cx_.types.function(std::move(signature));
  }

  // False if recursive calls took it for another type.
  bool settle_result(TypeRef type) {
    if (structure_of(cx_, type, "closure") != nullptr)
      reject_unsupported(loc_, "a kernel cannot return an inner function");
    if (!attempt_.is_reentered || instance_.result == nullptr) {
      instance_.result = type;
      return true;
    }
    const TypeRef both = unify(cx_, instance_.result, type);
    if (both == nullptr) reject(loc_, "the result of this recursive function has no one type");
    return std::exchange(instance_.result, both) == both;
  }

  Expr* returned(const Frame& frame, Expr* value) {
    const auto is_none = [&](const Edge& edge) { return is_none_value(cx_, edge.value); };
    const std::vector<Edge>& edges = frame.returns.edges;
    // With a declared result, a path that gives None is an error only if it is taken.
    if (is_none_value(cx_, value) && !std::all_of(edges.begin(), edges.end(), is_none)) {
      value = convert(cx_, value, optional_type(cx_, instance_.result));
    }
    return convert(cx_, value, instance_.result);
  }

  void finish_returns(Frame& frame) {
    const bool is_void = is_static(cx_, instance_.result);
    for (Edge& edge : frame.returns.edges) {
      Expr* value = nullptr;
      edge.extend(cx_, [&] {
        Expr* given = copy_of(cx_, edge.value);
        given->loc = edge.jump->loc;
        value = returned(frame, given);
      });
      edge.jump->kind = StmtKind::Return;
      edge.jump->value = is_void ? nullptr : value;
    }
    if (cx_.body->empty() || cx_.body->back()->kind != StmtKind::Return) {
      emit(cx_, StmtKind::Return, loc_, is_void ? nullptr : blank_value(cx_, instance_.result, loc_));
    }
  }

  Context& cx_;
  Instance& instance_;
  Attempt& attempt_;
  const Structure& callee_;
  const TypeRef declared_;
  const Loc loc_;
};

void resolve_instance(Context& cx, InstanceRecord& record, Loc loc) {
  auto& table = cx.part<InstanceTable>();
  const size_t position = table.in_order.size();
  Instantiation instantiation(cx, record, loc);
  Attempt* const outer = std::exchange(machine(cx).attempt, &record.attempt);
  for (int count = 0; !record.is_finished; ++count) {
    if (record.attempt.is_reentered) table.forget_from(cx, position);
    try {
      if (count == kMostAttempts) reject(loc, "the types in this function never settle");
      record.is_finished = instantiation.attempt();
    } catch (const Restart&) {
      record.attempt.awaits_result = false;
    } catch (const Decline&) {
      record.is_finished = record.declines = true;
    } catch (const TypingError& error) {
      record.is_finished = true;
      record.error = error;
    }
  }
  machine(cx).attempt = outer;
  if (!record.declines && !record.error) return;
  if (record.attempt.is_reentered) table.forget_from(cx, position);
  std::erase(cx.module.functions, record.instance.function);
}

[[noreturn]] void rethrow_from_call(Context& cx, const InstanceRecord& record, Loc loc) {
  TypingError error = *record.error;
  const Source& source = *structure_of(cx, record.instance.callee)->source;
  if (!source.is_library) {
    error.calls.emplace_back(
        loc, fmt::format("{}({})", source.qualified_name, describe_types(cx, record.instance.parameters)));
  } else if (error.calls.empty()) {
    error.loc = loc;
  } else {
    error.calls.back().first = loc;
  }
  throw TypingError(std::move(error));
}

}  // namespace

const Instance& instantiate(Context& cx, TypeRef function, const std::vector<TypeRef>& parameters, TypeRef result,
                            Loc loc) {
  load_library(cx);
  auto& table = cx.part<InstanceTable>();
  const InstanceKey key{function, parameters, result};
  InstanceRecord* record = table.by_key.contains(key) ? table.by_key.at(key) : nullptr;
  if (record == nullptr) {
    record = cx.module.own(InstanceRecord{key, {.callee = function, .parameters = parameters, .result = result}});
    table.by_key[key] = table.in_order.emplace_back(record);
    resolve_instance(cx, *record, loc);
  } else if (!record->is_finished) {
    record->attempt.is_reentered = true;
    record->attempt.awaits_result = record->instance.result == nullptr;
    if (record->attempt.awaits_result) reject(loc, "no path through this recursive function gives its result a type");
  }
  if (record->declines) throw Decline{};
  if (record->error) rethrow_from_call(cx, *record, loc);
  return record->instance;
}

Expr* call_instance(Context& cx, const Instance& instance, Expr* function, const Exprs& arguments, Loc loc) {
  if (holds_object(cx, instance.result)) need_objects(cx, loc, "this call gives one");
  if (Attempt* attempt = machine(cx).attempt) {
    std::vector<const Instance*>& callees = attempt->instance->callees;
    if (std::count(callees.begin(), callees.end(), &instance) == 0) callees.push_back(&instance);
  }
  Exprs passed;
  const std::vector<TypeRef>& captured = structure_of(cx, instance.callee)->members;
  for (size_t index = 0; index < captured.size(); ++index) {
    if (!is_static(cx, captured[index])) passed.push_back(member_of(cx, function, index));
  }
  for (size_t index = 0; index < arguments.size(); ++index) {
    const TypeRef type = instance.parameters[index];
    if (!is_static(cx, type)) passed.push_back(stable(cx, convert(cx, arguments[index], type)));
  }
  Expr* call = call_function(cx, instance.function, std::move(passed), loc);
  if (!is_static(cx, instance.result)) return call;
  emit_evaluate(cx, call);
  return static_value(cx, instance.result, loc);
}

}  // namespace pyxc::sema::kernels
