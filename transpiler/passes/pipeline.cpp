// The passes, in order. The header of each says what it takes and gives.
#include "passes/pipeline.h"

#include "base/whereabouts.h"
#include "ir/verifier.h"
#include "passes/add_exits.h"
#include "passes/build_frames.h"
#include "passes/check_unbound.h"
#include "passes/count_references.h"
#include "passes/drop_error_checks.h"
#include "passes/expand_arrays.h"
#include "passes/expand_maps.h"
#include "passes/flatten.h"
#include "passes/fuse_maps.h"
#include "passes/inline_elements.h"
#include "passes/loosen_floats.h"
#include "passes/mark_inline.h"
#include "passes/offload.h"
#include "passes/outline_parallel.h"
#include "passes/pack_locals.h"
#include "passes/pass_numbers.h"
#include "passes/poll_signals.h"
#include "passes/prepare_launches.h"
#include "passes/remove_dead_values.h"
#include "passes/remove_unused.h"
#include "passes/skip_key_tuples.h"
#include "passes/tune_loops.h"
#include "passes/unbox_numbers.h"

namespace pyxc::passes {

using FunctionPass = void (*)(types::Context&, ir::Function&);

void run_pipeline(ir::Module& module, const Options& options, Remarks& remarks, Diagnostics& diagnostics) {
  const auto finish = [&](std::string_view name) {
    if (options.dump) options.dump(name, module);
    const std::string fault = options.verify ? ir::find_fault(module) : "";
    if (!fault.empty()) throw InternalError(fmt::format("after {}: {}", name, fault));
  };
  // A run of passes on functions takes one function through them all, while it is in the processor's cache.
  std::vector<FunctionPass> waiting;
  const auto run_waiting = [&] {
    for (const auto& function : module.functions) {
      for (const FunctionPass pass : waiting) {
        note_position(function->loc);
        pass(*module.types, *function);
      }
    }
    waiting.clear();
  };
  const auto on_module = [&](std::string_view name, const std::function<void()>& pass) {
    run_waiting();
    pass();
    finish(name);
  };
  const auto on_functions = [&](std::string_view name, FunctionPass pass) {
    waiting.push_back(pass);
    if (options.dump || options.verify) on_module(name, [] {});
  };
  finish("lower");

  // ---- The structured form
  on_module("remove_unused", [&] { remove_unused(module); });
  on_functions("check_unbound", check_unbound);
  on_module("drop_error_checks", [&] { drop_error_checks(module); });
  if (!options.debug) on_module("inline_elements", [&] { inline_elements(module); });
  on_module("fuse_maps", [&] { fuse_maps(module, !options.debug, remarks); });
  on_module("offload", [&] { offload(module, options, remarks, diagnostics); });
  if (diagnostics.has_errors()) return;
  on_module("expand_maps", [&] { expand_maps(module, !options.debug, remarks); });
  on_functions("expand_arrays", expand_arrays);
  on_functions("apply_fastmath", apply_fastmath);
  if (!options.debug) on_module("mark_inline", [&] { mark_inline(module); });
  on_module("prepare_launches", [&] { prepare_launches(module, options, diagnostics); });
  if (diagnostics.has_errors()) return;
  on_module("outline_parallel", [&] { outline_parallel(module, remarks); });
  if (!options.debug) on_module("tune_loops", [&] { tune_loops(module, options.cpu == Cpu::Portable, remarks); });
  if (!options.debug) on_functions("skip_key_tuples", skip_key_tuples);
  if (!options.debug) on_module("pass_numbers", [&] { pass_numbers(module); });
  if (!options.debug) on_module("unbox_numbers", [&] { unbox_numbers(module, remarks); });
  // A function whose indices have all been proved may no longer fail.
  on_module("drop_error_checks", [&] { drop_error_checks(module); });
  on_functions("remove_dead_values", remove_dead_values);
  on_module("poll_signals", [&] { poll_signals(module, options.yields_gil); });
  on_functions("add_exits", add_exits);

  // ---- The flat form
  on_functions("flatten", flatten);
  on_functions("count_references", count_references);
  on_functions("pack_locals", pack_locals);
  on_module("build_frames", [&] { build_frames(module); });
  on_module("remove_unused", [&] { remove_unused(module); });
}

}  // namespace pyxc::passes
