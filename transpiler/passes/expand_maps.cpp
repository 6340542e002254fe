// Before:  map n { out[i] = k * a[i] }
// After:   if n is tiny: the loop
//          else: pyxc_map_run(general, PYXC_VECTOR_KERNEL(avx512, avx2, other), {k}, n, out, its stride, a, its stride)
// The general kernel takes any strides. The vector kernels, one for each CPU level, take those that are likely, and
// the runtime chooses. Kernels that come out alike are built once.
#include "passes/expand_maps.h"

#include <algorithm>
#include <utility>

#include "analysis/device_calls.h"
#include "analysis/footprint.h"
#include "ir/printer.h"
#include "passes/loosen_floats.h"
#include "passes/map_loops.h"
#include "passes/reducers.h"
#include "passes/thread_maps.h"

namespace pyxc::passes {
namespace {

using ir::Op;
using ir::Operand;
using types::Binary;
using types::TypeRef;

constexpr const char* kMapPass = "arrays";
constexpr int64_t kLongestShortLoop = 8;
constexpr int kCostliestShortLoop = 24;
constexpr int64_t kMostPartialResults = 64;  // of pyxc/map.h

struct VectorLevel {
  const char* suffix;
  const char* target;
  int bytes;
};

constexpr VectorLevel kVectorLevels[] = {
    {"_avx512", "avx512f,avx512dq,avx512bw,avx512vl,fma", 64},
    {"_avx2", "avx2,fma", 32},
    {"_other", "", 16},
};

// Empty if there is none.
std::string obstacle_to_vectors(const MapPlan& plan) {
  if (plan.facts.can_fail) return "it may raise an exception";
  if (plan.facts.is_ordered()) return "its elements must be computed in order";
  if (plan.facts.has_loop) return "each element needs a loop";
  if (std::none_of(plan.streams.begin(), plan.streams.end(),
                   [](const Stream& each) { return each.step == Stream::Step::Unit; })) {
    return "it does not take neighbouring elements";
  }
  const bool calls_on_complex = ir::any_instruction(plan.body, [](const ir::Instruction& each) {
    return (each.op == Op::Call || (each.op == Op::Binary && each.binary == Binary::Power)) &&
           each.operands.back().type->is(types::Kind::Complex);
  });
  return calls_on_complex ? "it calls a function of complex numbers" : "";
}

class MapExpander {
 public:
  MapExpander(ir::Module& module, bool vectorises, Remarks& remarks)
      : module_(module), types_(*module.types), vectorises_(vectorises), remarks_(remarks) {}

  void run(ir::Function& function, bool is_on_grid) {
    if (!ir::any_instruction(function.body, [](const ir::Instruction& each) { return each.op == Op::Map; })) return;
    function_ = &function;
    is_on_grid_ = is_on_grid;
    definitions_ = analysis::Definitions(function.body);
    rewrite(function.body, false);
  }

 private:
  void rewrite(ir::Region& region, bool is_in_team) {
    ir::Region original = std::exchange(region, {});
    ir::Builder builder(types_, *function_, region);
    for (ir::Instruction& each : original) {
      for (ir::Region& nested : each.regions)
        rewrite(nested, is_in_team || each.op == Op::Parallel || each.op == Op::Map);
      if (each.op != Op::Map) {
        region.push_back(std::move(each));
        continue;
      }
      builder.loc = each.loc;
      if (is_in_team) each.flags &= ~uint32_t{ir::kThreaded};
      point_at_outer_slots(builder, each);
      expand(builder, plan_map(each, definitions_));
    }
  }

  // Afterwards the region takes only values from around it.
  static void point_at_outer_slots(ir::Builder& builder, ir::Instruction& map) {
    const std::span<ir::Instruction> code{map.regions[0].data(), map.regions[0].size() - 1};
    const analysis::Footprint footprint = analysis::footprint_of(code);
    ir::for_each_instruction(code, [&](ir::Instruction& each) {
      if (!each.place || each.place->root != ir::Place::Root::Slot || footprint.written.contains(each.place->slot))
        return;
      if (footprint.addressed.contains(each.place->slot) && builder.function.slots[each.place->slot].name.empty())
        return;
      ir::Place through = ir::deref(ir::operand_place(builder.address(builder.slot(each.place->slot))));
      through.steps.insert(through.steps.end(), each.place->steps.begin(), each.place->steps.end());
      each.place = std::move(through);
    });
  }

  // ---- Kernels

  // The values that the body takes from around it, other than the readings of streams.
  static std::vector<Operand> captures_of(const MapPlan& plan) {
    std::vector<Operand> captures;
    for (const auto& [value, type] : analysis::footprint_of(plan.body).values) {
      if (plan.facts.inside.of(ir::value(type, value)) == nullptr) captures.push_back(ir::value(type, value));
    }
    return captures;
  }

  // A reference is passed as a pointer to it, so that it is not counted.
  TypeRef record_of(const std::vector<Operand>& captures) {
    std::vector<TypeRef> members;
    for (const Operand& each : captures) {
      members.push_back(each.type->is_managed() ? types_.pointer(each.type->unqualified) : each.type->unqualified);
    }
    return types_.tuple(members);
  }

  std::unique_ptr<ir::Function> build_kernel(const MapPlan& plan, LoopStyle style) {
    auto kernel = std::make_unique<ir::Function>();
    const TypeRef sizes = types_.pointer(types_.qualified(types_.ssize, true));
    kernel->loc = plan.map.loc;
    kernel->tuning = style.vector_bytes == 0 ? ir::Tuning::Finished : ir::Tuning::Vector;
    kernel->signature = types_
                            .function({.result = types_.int_,
                                       .parameters = {{"frame", sizes}, {"captures", types_.void_pointer}},
                                       .failure = plan.facts.can_fail ? types::Failure::Value : types::Failure::Never,
                                       .error_value = "-1",
                                       .nogil = true})
                            ->signature;
    ir::Builder builder(types_, *kernel);
    const Operand items = builder.load(builder.new_parameter(sizes, "frame"));
    const Operand record = builder.load(builder.new_parameter(types_.void_pointer, "captures"));
    const std::vector<Operand> captures = captures_of(plan);
    ir::Substitution captured;
    for (size_t index = 0; index < captures.size(); ++index) {
      const TypeRef type = record_of(captures);
      const types::Field& field = type->record->fields[index];
      Operand value = builder.load(
          ir::field(ir::deref(ir::operand_place(builder.cast(types_.pointer(type), record))), field.cname, field.type));
      if (captures[index].type->is_managed())
        value = builder.load(ir::deref(ir::operand_place(value)), ir::kStable | ir::kMaybeNull);
      captured.values[captures[index].value] = value;
    }
    build_map_loops(builder, *function_, plan, load_frame(builder, plan, items), std::move(captured), style);
    builder.return_(ir::integer(types_.int_, 0));
    return kernel;
  }

  // Gives the C for the general kernel and for the vector one.
  std::pair<std::string, std::string> kernels_of(const MapPlan& plan, bool is_vectorised) {
    std::unique_ptr<ir::Function> general = build_kernel(plan, {});
    std::string key = ir::print(*general);
    if (const std::vector<Operand> captures = captures_of(plan); !captures.empty())
      key += record_of(captures)->record->cname;
    for (const Stream& stream : plan.streams) key += std::to_string(static_cast<int>(stream.step));
    const auto [entry, is_new] = kernels_.try_emplace(key);
    if (!is_new) return entry->second;
    const std::string name = general->cname = fmt::format("pyxc_map_kernel{}", kernels_.size());
    module_.functions.push_back(std::move(general));
    entry->second = {name, "NULL"};
    if (!is_vectorised) return entry->second;

    // Ranges of numbers are made from counters, and are expected to equal NumPy's to the bit.
    const bool has_counter = std::any_of(plan.streams.begin(), plan.streams.end(),
                                         [](const Stream& each) { return each.element == nullptr; });
    std::string clones;
    for (const VectorLevel& level : kVectorLevels) {
      ir::Function& clone = *module_.functions.emplace_back(build_kernel(plan, {.vector_bytes = level.bytes}));
      clone.cname = name + level.suffix;
      clone.target = level.target;
      use_vector_forms(types_, clone, !clone.target.empty());
      if (!clone.target.empty() && !has_counter) contract_products(types_, clone);
      clones += (clones.empty() ? "" : ", ") + clone.cname;
    }
    entry->second.second = "PYXC_VECTOR_KERNEL(" + clones + ")";
    return entry->second;
  }

  // ---- The call

  // Gives the number of parts.
  Operand call_runtime(ir::Builder& builder, const MapPlan& plan, const MapFrame& frame, bool is_threaded) {
    const std::string obstacle = obstacle_to_vectors(plan);
    const auto [general, vector] = kernels_of(plan, vectorises_ && obstacle.empty());
    if (vectorises_) remark(plan, obstacle, is_threaded);

    std::vector<Operand> captures = captures_of(plan);
    Operand record = ir::zero(types_.void_pointer);
    std::vector<ir::SlotId> held;
    if (!captures.empty()) {
      const ir::SlotId slot = builder.new_slot(record_of(captures));
      for (Operand& each : captures) {
        if (!each.type->is_managed()) continue;
        builder.store(held.emplace_back(builder.new_slot(each.type->unqualified)), each);
        each = builder.address(builder.slot(held.back()));
      }
      builder.store(slot, builder.aggregate(function_->slots[slot].type, captures));
      record = builder.address(builder.slot(slot));
    }

    module_.uses_openmp |= is_threaded;
    std::vector<Operand> arguments{ir::symbol(types_.void_pointer, general), ir::symbol(types_.void_pointer, vector),
                                   record, ir::symbol(types_.void_pointer, is_threaded ? "&pyxc_map_team" : "NULL")};
    const std::vector<Operand> items = frame_items(types_, plan, frame);
    arguments.insert(arguments.end(), items.begin(), items.end());
    const TypeRef runner = types_.function(
        {.result = types_.int_,
         .variadic = true,
         .failure = plan.facts.can_fail || may_overlap(plan) ? types::Failure::Value : types::Failure::Never,
         .error_value = "-1",
         .nogil = true});
    Operand parts = builder.call(ir::symbol(runner, "pyxc_map_run"), std::move(arguments));
    for (const ir::SlotId slot : held) builder.clear(builder.slot(slot));
    return parts;
  }

  void remark(const MapPlan& plan, const std::string& obstacle, bool is_threaded) {
    if (!obstacle.empty())
      remarks_.push_back({Remark::Kind::Missed, plan.map.loc, kMapPass, "not vectorised: " + obstacle});
    if (!obstacle.empty() && !is_threaded) return;
    remarks_.push_back({Remark::Kind::Done, plan.map.loc, kMapPass,
                        fmt::format("one {}loop over arrays{}", obstacle.empty() ? "vectorised " : "",
                                    is_threaded ? ", which threads share if it is long" : "")});
  }

  static bool may_overlap(const MapPlan& plan) {
    return std::any_of(plan.streams.begin(), plan.streams.end(), [](const Stream& each) { return each.may_overlap; });
  }

  // Small vectors are common inside loops, where the call would cost more than the work.
  bool has_short_form(const MapPlan& plan) const {
    return vectorises_ && plan.loop_count() == 1 && plan.facts.cost <= kCostliestShortLoop && !plan.facts.is_ordered();
  }

  void expand(ir::Builder& builder, const MapPlan& plan) {
    const ir::Instruction& output = ir::output_of(plan.map);
    const bool gives_number = !plan.streams[0].array;
    const bool is_threaded = (plan.map.flags & ir::kThreaded) != 0 && !plan.facts.is_ordered() &&
                             !(gives_number && types::gives_place(ir::reducer_of(output)));
    // With axes kept as 1, the output has no room for partial results.
    const bool is_total = plan.is_reduction() && plan.map.number == (1 << plan.axes.size()) - 1;
    ir::SlotId results = ir::kNone;
    if (gives_number)
      results = builder.new_slot(types_.array(plan.streams[0].element, is_threaded ? kMostPartialResults : 1));
    const MapFrame frame = compute_frame(builder, plan, gives_number ? builder.load(results) : Operand{});
    const auto give_first_result = [&] {
      if (gives_number) builder.store(*output.place, builder.load(ir::deref(ir::operand_place(builder.load(results)))));
    };
    const auto run_long = [&] {
      const Operand parts = call_runtime(builder, plan, frame, is_threaded && is_total == gives_number);
      if (!gives_number || !is_threaded) return give_first_result();
      builder.store(*output.place, combine_partial_results(builder, ir::reducer_of(output), results, parts));
    };
    const auto run_short = [&] {
      if (may_overlap(plan)) return build_staged_short_loop(builder, plan, frame, kLongestShortLoop);
      build_map_loops(builder, *function_, plan, frame, {}, {.is_short = true});
      give_first_result();
    };
    const Operand& length = frame.extents.back();
    if (is_on_grid_) {
      refuse_overlap(builder, plan, frame);
      build_map_loops(builder, *function_, plan, frame, {}, {});
      give_first_result();
    } else if (!has_short_form(plan) || (length.kind == Operand::Kind::Integer && length.integer > kLongestShortLoop)) {
      run_long();
    } else if (length.kind == Operand::Kind::Integer) {
      run_short();
    } else {
      builder.if_(builder.binary(Binary::LessEqual, length, ir::integer(types_.ssize, kLongestShortLoop)), run_short,
                  run_long);
    }
    for (const Stream& stream : plan.streams) {
      if (stream.array) builder.keep_alive(*stream.array);
    }
  }

  ir::Module& module_;
  types::Context& types_;
  bool vectorises_;
  Remarks& remarks_;
  std::map<std::string, std::pair<std::string, std::string>> kernels_;
  ir::Function* function_ = nullptr;
  bool is_on_grid_ = false;
  analysis::Definitions definitions_;
};

}  // namespace

void expand_maps(ir::Module& module, bool vectorises, Remarks& remarks) {
  MapExpander expander(module, vectorises, remarks);
  const size_t count = module.functions.size();
  const std::vector<ir::Function*> on_grids = analysis::DeviceCalls(module, {}).launched_functions();
  for (size_t index = 0; index < count; ++index) {
    ir::Function& function = *module.functions[index];
    expander.run(function, std::ranges::count(on_grids, &function) != 0);
  }
}

}  // namespace pyxc::passes
