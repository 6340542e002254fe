#include "passes/pack_locals.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "ir/builder.h"
#include "ir/walk.h"
#include "types/tagged.h"

namespace pyxc::passes {
namespace {

// Below these, the slots fit in registers and cost little on the error edges.
constexpr size_t kFewestSlots = 5;
constexpr size_t kFewestSlotsTimesEdges = 120;

// The slot, if this is the release of a local object at the function's one Return.
ir::SlotId released_local(const ir::Function& function, const ir::Instruction& instruction) {
  if (instruction.op != ir::Op::Release || !instruction.place || (instruction.flags & ir::kWithoutGil) != 0)
    return ir::kNone;
  const ir::SlotId slot = instruction.place->slot;
  const bool is_parameter = std::count(function.parameters.begin(), function.parameters.end(), slot) != 0;
  const types::TypeRef type = instruction.place->type();
  return type->is_object() && !types::is_tagged(type) && !is_parameter ? slot : ir::kNone;
}

std::string field_name(const ir::Slot& slot, ir::SlotId id) {
  const std::vector<std::string_view> words = ir::identifiers(slot.name);
  const bool is_ascii = std::all_of(slot.name.begin(), slot.name.end(), [](unsigned char each) { return each <= '~'; });
  return fmt::format("v{}_{}", id, is_ascii && !words.empty() ? words.front() : "");
}

}  // namespace

void pack_locals(types::Context& types, ir::Function& function) {
  if (function.resumable != ir::Resumable::No) return;
  std::map<ir::SlotId, std::string> packed;
  for (const ir::Instruction& instruction : function.body) {
    const ir::SlotId slot = released_local(function, instruction);
    if (slot != ir::kNone) packed.emplace(slot, field_name(function.slots[slot], slot));
  }
  size_t edges = 0;
  ir::for_each_instruction(function.body,
                           [&](const ir::Instruction& each) { edges += each.on_error != ir::kNone ? 1 : 0; });
  if (packed.size() < kFewestSlots || packed.size() * edges < kFewestSlotsTimesEdges) return;

  types::Record record{.name = function.cname + "_locals", .is_complete = true};
  record.cname = "struct " + record.name;
  for (const auto& [slot, name] : packed) record.fields.push_back({name, name, types.object});
  ir::Builder builder(types, function);
  const ir::Place locals = builder.slot(builder.new_slot(types.record(std::move(record)), "locals"));

  std::erase_if(function.body,
                [&](const ir::Instruction& each) { return released_local(function, each) != ir::kNone; });
  ir::for_each_instruction(function.body, [&](ir::Instruction& instruction) {
    const auto found = instruction.place ? packed.find(instruction.place->slot) : packed.end();
    if (found == packed.end()) return;
    ir::Place place = ir::field(locals, found->second, instruction.place->root_type);
    place.steps.insert(place.steps.end(), instruction.place->steps.begin(), instruction.place->steps.end());
    instruction.place = std::move(place);
  });
  ir::Instruction last = std::move(function.body.back());
  function.body.pop_back();
  builder.call_c("pyxc_release_all", types.void_,
                 {builder.address(locals), ir::integer(types.int_, std::ssize(packed))});
  builder.append(std::move(last));
}

}  // namespace pyxc::passes
