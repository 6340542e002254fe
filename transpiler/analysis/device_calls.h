// What a kernel reaches by its calls, and whether a device can run all of that.
#pragma once

#include <map>
#include <set>

#include "base/diagnostics.h"
#include "ir/ir.h"

namespace pyxc::analysis {

struct Obstacle {
  Loc loc;
  std::string what;  // "allocating an array"
};

// The name by which a device knows the function that an instruction calls; empty if it is no call of a name.
std::string device_callee(const ir::Instruction& instruction);

// The message with which a device raises ValueError in place of this call of the runtime; null for any other.
const char* device_value_error(const ir::Instruction& instruction);

bool is_launch_argument(ir::TypeRef type);  // a number, an array, or a structure of those
// Whether the instruction would do the same with a copy of the global at the root of its place, which a launch can
// pass.
bool only_reads_global(const ir::Instruction& instruction);

class DeviceCalls {
 public:
  // `names` are the functions of the runtime that devices have.
  DeviceCalls(const ir::Module& module, std::set<std::string> names);

  ir::Function* function_named(const std::string& cname) const;  // null unless the module defines it
  // The functions of the module that `region` reaches, each after those that it calls.
  std::vector<ir::Function*> reached_from(const ir::Region& region) const;
  // Those that are launched and all that they reach, in the same order.
  std::vector<ir::Function*> launched_functions() const;
  // The first thing in a region of `function`, or in what that calls, which only the host can do.
  std::optional<Obstacle> find_obstacle(const ir::Function& function, const ir::Region& region) const;

 private:
  std::string obstacle_in(const ir::Function& function, const ir::Instruction& instruction) const;

  const ir::Module& module_;
  std::set<std::string> names_;
};

}  // namespace pyxc::analysis
