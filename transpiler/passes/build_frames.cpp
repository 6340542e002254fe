#include "passes/build_frames.h"

#include <fmt/core.h>

#include <utility>

#include "analysis/liveness.h"
#include "base/diagnostics.h"
#include "ir/builder.h"
#include "ir/walk.h"

namespace pyxc::passes {
namespace {

const char* generator_maker(ir::Resumable kind) {
  if (kind == ir::Resumable::Generator) return "pyxc_generator_new";
  return kind == ir::Resumable::Coroutine ? "pyxc_coroutine_new" : "pyxc_async_generator_new";
}

class FrameBuilder {
 public:
  FrameBuilder(ir::Module& module, ir::Function& function)
      : module_(module),
        types_(*module.types),
        resume_(function),
        cname_(function.cname),
        frame_type_(
            types_.record({.name = cname_ + "_frame", .cname = "struct " + cname_ + "_frame", .is_complete = true})),
        liveness_(function, std::vector<bool>(function.values.size(), true), analysis::Liveness::Extent::LastUse),
        is_owned_(function.values.size()) {}

  void run() {
    ir::for_each_instruction(resume_.body, [this](const ir::Instruction& instruction) {
      if ((instruction.flags & ir::kOwned) != 0) is_owned_[instruction.result] = true;
    });
    for (size_t slot = 0; slot < resume_.slots.size(); ++slot) {
      const ir::Slot& held = resume_.slots[slot];
      slot_fields_.push_back(add_field(fmt::format("slot{}", slot), held.type->unqualified, !held.borrowed));
    }
    add_constructor();
    rewrite_as_resume();
    std::vector<types::Field>& fields = frame_type_->record->fields;
    for (const auto* group : {&objects_, &views_, &others_}) fields.insert(fields.end(), group->begin(), group->end());
    add_spec();
  }

 private:
  types::Field add_field(const std::string& name, types::TypeRef type, bool owns) {
    if (owns && type->is_managed_record()) throw InternalError("a generator holds a structure of a kernel");
    std::vector<types::Field>& counted = type->is_object() ? objects_ : views_;
    return (owns && type->is_managed() ? counted : others_).emplace_back(types::Field{name, name, type});
  }

  static ir::Place in_frame(const ir::Operand& frame, const types::Field& field) {
    return ir::field(ir::deref(ir::operand_place(frame)), field.cname, field.type);
  }

  ir::Operand frame_of(ir::Builder& builder, const ir::Operand& generator) {
    return builder.cast(types_.pointer(frame_type_),
                        builder.call_c("pyxc_generator_frame", types_.void_pointer, {generator}));
  }

  static bool is_cpp_object(const types::Field& field) { return types::holds_cpp_object(field.type); }

  void for_each_cpp_object(ir::Builder& builder, const ir::Operand& frame, const char* macro) {
    for (const types::Field& field : slot_fields_) {
      if (is_cpp_object(field)) builder.call_c(macro, types_.void_, {builder.address(in_frame(frame, field))});
    }
  }

  ir::Function& add_function(const std::string& cname, const types::Signature* signature) {
    ir::Function& function = *module_.functions.emplace_back(std::make_unique<ir::Function>());
    function.cname = cname;
    function.loc = resume_.loc;
    function.signature = signature;
    function.is_flat = true;
    return function;
  }

  void add_constructor() {
    ir::Builder builder(types_, add_function(cname_, resume_.signature));
    builder.function.is_exported = std::exchange(resume_.is_exported, false);
    std::vector<ir::SlotId> given;
    for (const ir::SlotId slot : resume_.parameters) {
      given.push_back(builder.new_parameter(resume_.slots[slot].type, resume_.slots[slot].name));
    }
    const ir::Operand spec = ir::symbol(types_.void_pointer, "&" + cname_ + "_generator");
    const ir::Operand generator = builder.call_c(generator_maker(resume_.resumable), types_.object,
                                                 {spec, builder.load(given[0]), builder.load(given[1])});
    builder.if_(
        builder.is_null(generator), [&] { builder.return_(ir::zero(types_.object)); }, {}, ir::kUnlikely);
    const ir::Operand frame = frame_of(builder, generator);
    for_each_cpp_object(builder, frame, "PYXC_CONSTRUCT");
    for (size_t position = 0; position < given.size(); ++position) {
      const ir::SlotId slot = resume_.parameters[position];
      const ir::Operand argument = builder.load(given[position]);
      if (argument.type->is_managed() && !resume_.slots[slot].borrowed) {
        builder.append({.op = ir::Op::Retain, .operands = {argument}, .flags = ir::kMaybeNull});
      }
      builder.store(in_frame(frame, slot_fields_[slot]), argument, ir::kInitialise);
    }
    builder.return_(generator);
  }

  void rewrite_as_resume() {
    resume_.cname += "_resume";
    resume_.resumable = ir::Resumable::No;
    resume_.signature =
        types_
            .function({.result = types_.object, .parameters = {{"generator", types_.object}, {"sent", types_.object}}})
            ->signature;
    resume_.slots.clear();
    resume_.parameters.clear();
    ir::Region entry;
    ir::Builder builder(types_, resume_, entry);
    generator_ = builder.load(builder.new_parameter(types_.object, "generator"));
    sent_ = builder.new_parameter(types_.object, "sent");
    frame_ = frame_of(builder, generator_);
    const ir::Operand point = builder.call_c("pyxc_generator_enter", types_.int_, {generator_});

    ir::for_each_instruction(resume_.body, [this](ir::Instruction& instruction) { move_into_frame(instruction); });
    ir::for_each_region(resume_.body, [this](ir::Region& region) { expand_yields(region); });
    for (size_t index = 0; index < resume_points_.size(); ++index) {
      const ir::Operand number = ir::integer(types_.int_, static_cast<int64_t>(index + 1));
      builder.if_(builder.binary(types::Binary::Equal, point, number),
                  [&] { builder.append({.op = ir::Op::Jump, .label = resume_points_[index]}); });
    }
    resume_.body.insert(resume_.body.begin(), entry.begin(), entry.end());
  }

  void move_into_frame(ir::Instruction& instruction) const {
    ir::for_each_operand(instruction, [this](ir::Operand& operand) {
      if (operand.kind == ir::Operand::Kind::Symbol && operand.text == ir::kCurrentGenerator) operand = generator_;
    });
    if (!instruction.place || instruction.place->root != ir::Place::Root::Slot) return;
    ir::Place place = in_frame(frame_, slot_fields_[instruction.place->slot]);
    place.steps.insert(place.steps.end(), instruction.place->steps.begin(), instruction.place->steps.end());
    instruction.place = std::move(place);
  }

  void expand_yields(ir::Region& region) {
    ir::Region result;
    ir::Builder builder(types_, resume_, result);
    for (ir::Instruction& instruction : region) {
      if (instruction.op == ir::Op::Yield) {
        expand_yield(builder, instruction);
      } else {
        if (instruction.op == ir::Op::Return) for_each_cpp_object(builder, frame_, "PYXC_DESTROY");
        result.push_back(std::move(instruction));
      }
    }
    region = std::move(result);
  }

  const types::Field& field_for(ir::ValueId value) {
    const auto [entry, is_new] = value_fields_.try_emplace(value);
    if (is_new) entry->second = add_field(fmt::format("saved{}", value), resume_.values[value], is_owned_[value]);
    return entry->second;
  }

  void expand_yield(ir::Builder& builder, const ir::Instruction& yield) {
    const analysis::Liveness::Sets& live = liveness_.of(yield);
    analysis::ValueSet saved = live.before;
    std::erase_if(saved, [&](ir::ValueId value) {
      return !analysis::contains(live.after, value) && !analysis::contains(liveness_.at(yield.on_error), value);
    });
    builder.loc = yield.loc;
    for (const ir::ValueId value : saved) {
      builder.store(in_frame(frame_, field_for(value)), ir::value(resume_.values[value], value), ir::kInitialise);
    }
    resume_points_.push_back(builder.new_label());
    const ir::Operand number = ir::integer(types_.int_, static_cast<int64_t>(resume_points_.size()));
    builder.call_c("pyxc_generator_suspend", types_.void_, {generator_, number});
    builder.return_(yield.operands[0]);

    builder.append({.op = ir::Op::Target, .label = resume_points_.back()});
    for (const ir::ValueId value : saved) {
      builder.append({.op = is_owned_[value] ? ir::Op::Take : ir::Op::Load,
                      .result = value,
                      .place = in_frame(frame_, field_for(value))});
    }
    builder.append({.op = ir::Op::Load, .result = yield.result, .place = builder.slot(sent_), .flags = ir::kMaybeNull});
    const auto thrown = [&] { builder.append({.op = ir::Op::Fail, .on_error = yield.on_error}); };
    builder.if_(builder.is_null(ir::value(types_.object, yield.result)), thrown, {}, ir::kUnlikely);
  }

  // Releases what the runtime cannot, if the generator is dropped before its end.
  ir::Operand add_destructor() {
    const types::TypeRef type =
        types_.function({.result = types_.void_, .parameters = {{"frame", types_.void_pointer}}});
    if (views_.empty() && std::none_of(slot_fields_.begin(), slot_fields_.end(), is_cpp_object))
      return ir::zero(types_.pointer(type));
    ir::Builder builder(types_, add_function(cname_ + "_destroy", type->signature));
    const ir::Operand frame =
        builder.cast(types_.pointer(frame_type_), builder.load(builder.new_parameter(types_.void_pointer, "frame")));
    for (const types::Field& view : views_) builder.clear(in_frame(frame, view));
    for_each_cpp_object(builder, frame, "PYXC_DESTROY");
    builder.return_();
    return ir::symbol(type, builder.function.cname);
  }

  void add_spec() {
    const ir::Initialiser spec{.items = {{ir::symbol(types_.function(*resume_.signature), resume_.cname)},
                                         {ir::size_of(types_.int_, frame_type_)},
                                         {ir::integer(types_.int_, static_cast<int64_t>(objects_.size()))},
                                         {add_destructor()}}};
    module_.globals.push_back(
        {cname_ + "_generator", types_.qualified(types_.opaque("pyxc_generator_spec"), true), spec});
  }

  ir::Module& module_;
  types::Context& types_;
  ir::Function& resume_;
  std::string cname_;
  types::TypeRef frame_type_;
  analysis::Liveness liveness_;
  std::vector<bool> is_owned_;

  std::vector<types::Field> objects_, views_, others_;  // the first two hold references
  std::vector<types::Field> slot_fields_;
  std::unordered_map<ir::ValueId, types::Field> value_fields_;
  std::vector<ir::Label> resume_points_;
  ir::Operand generator_, frame_;
  ir::SlotId sent_ = ir::kNone;
};

}  // namespace

void build_frames(ir::Module& module) {
  const size_t count = module.functions.size();
  for (size_t index = 0; index < count; ++index) {
    ir::Function& function = *module.functions[index];
    if (function.resumable != ir::Resumable::No) FrameBuilder(module, function).run();
  }
}

}  // namespace pyxc::passes
