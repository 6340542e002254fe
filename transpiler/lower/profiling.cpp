#include "lower/profiling.h"

#include <algorithm>

#include "ir/walk.h"

namespace pyxc::lower {
namespace {

bool is_profiled(const FunctionContext& cx) {
  const checked::Function& source = *cx.source;
  const types::Signature& signature = *cx.function.signature;
  return source.directives.on("profile") && source.in_tracebacks && source.role != checked::Function::Role::Module &&
         (!signature.nogil || signature.with_gil);
}

void include_profile_header(ir::Module& module) {
  const std::string header = "\"pyxc/profile.h\"";
  if (std::none_of(module.includes.begin(), module.includes.end(), [&](auto& each) { return each.header == header; }))
    module.includes.push_back({.header = header});
}

Operand profile_site(FunctionContext& cx) {
  using Constant = checked::Constant;
  const checked::Function& source = *cx.source;
  return cx.module.constant(tuple_constant({{Constant::Kind::Bytes, cx.module.ir.traceback_paths[source.loc.file]},
                                            {Constant::Kind::Bytes, source.name},
                                            {Constant::Kind::Int, std::to_string(source.loc.line)}}));
}

}  // namespace

void lower_profiled(FunctionContext& cx, const std::function<void()>& body) {
  if (!is_profiled(cx)) return body();
  include_profile_header(cx.module.ir);
  types::Context& types = cx.types;
  const Operand site = profile_site(cx);
  const ir::SlotId call = cx.new_slot(types.void_pointer, "profiled_call");
  // Not `call_c`, whose callees are known to run no Python code.
  const TypeRef entering = types.function({.result = types.void_pointer, .parameters = {{"site", site.type}}});
  const TypeRef leaving = types.function({.result = types.void_, .parameters = {{"call", types.void_pointer}}});
  const auto enter = [&] { cx.store(call, cx.call(ir::symbol(entering, "pyxc_profile_enter"), {site})); };
  const auto leave = [&] {
    cx.call(ir::symbol(leaving, "pyxc_profile_leave"), {cx.load(call)});
    // An exception that is thrown into a generator skips the `enter` after its Yield.
    cx.store(call, ir::zero(types.void_pointer));
  };
  const auto on_error = [&] {
    leave();
    cx.propagate();
  };
  enter();
  cx.try_(body, on_error, leave, ir::kNoTraceback);
  ir::for_each_region(cx.last().regions[0], [&](ir::Region& region) {
    ir::Region rewritten;
    const auto splice = [&](const ir::Builder::Body& piece) {
      for (ir::Instruction& each : cx.capture(piece)) rewritten.push_back(std::move(each));
    };
    for (ir::Instruction& instruction : region) {
      const bool yields = instruction.op == ir::Op::Yield;
      if (yields) splice(leave);
      rewritten.push_back(std::move(instruction));
      if (yields) splice(enter);
    }
    region = std::move(rewritten);
  });
  // Never reached; it shows later passes that the function does not go on.
  cx.propagate();
}

}  // namespace pyxc::lower
