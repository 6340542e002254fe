// Turns a region of a function into a kernel that is launched on a device, with copies of the functions that it calls.
// There, Maps and teams are plain loops.
#pragma once

#include "analysis/device_calls.h"
#include "ir/builder.h"

namespace pyxc::passes {

// Calls a function or macro of pyxc/offload.h. One that `fails` gives -1 then, or a view with no owner.
ir::Operand call_offload(ir::Builder& builder, const char* name, ir::TypeRef result, std::vector<ir::Operand> arguments,
                         bool fails = true);
// Raises the builtin exception of this name, on the host or a device.
void append_raise(ir::Builder& builder, const std::string& kind, const std::string& message);
// A copy, added to the module, whose name ends in `suffix`.
ir::Function& copy_function(ir::Module& module, const ir::Function& function, const std::string& suffix);
void redirect_call(types::Context& types, ir::Instruction& call, const ir::Function& callee);

class LaunchOutliner {
 public:
  LaunchOutliner(ir::Module& module, const analysis::DeviceCalls& calls) : module_(module), calls_(calls) {}

  // Appends a launch in which each thread runs `code`; `how` is the address of a pyxc_launch. A thread has its own copy
  // of each slot, which starts as the host's if the slot is in `live`. Appends nothing if there is an obstacle.
  std::optional<analysis::Obstacle> launch(ir::Builder& builder, const ir::Operand& how, const ir::Region& code,
                                           const std::set<ir::SlotId>& live);

 private:
  void make_serial(ir::Function& function);
  const ir::Function& thread_copy_of(const ir::Function& function);
  std::optional<analysis::Obstacle> obstacle_in(const ir::Function& kernel) const;

  ir::Module& module_;
  const analysis::DeviceCalls& calls_;
  std::map<const ir::Function*, const ir::Function*> thread_copies_;
};

}  // namespace pyxc::passes
