// The directives that switch a transformation of the IR off. Lowering notes on each function those that are False.
#pragma once

#include <algorithm>

#include "ir/ir.h"

namespace pyxc::ir {

inline constexpr std::string_view kVersionLoops = "optimize.version_loops";
inline constexpr std::string_view kCloneLoops = "optimize.clone_loops";
inline constexpr std::string_view kCountLoops = "optimize.count_loops";
inline constexpr std::string_view kVectorizeNests = "optimize.vectorize_nests";
inline constexpr std::string_view kInterchangeLoops = "optimize.interchange_loops";
inline constexpr std::string_view kTileRegisters = "optimize.tile_registers";
inline constexpr std::string_view kGroupTurns = "optimize.group_turns";
inline constexpr std::string_view kUnboxNumbers = "optimize.unbox_numbers";
inline constexpr std::string_view kSkipKeyTuples = "optimize.skip_key_tuples";

inline constexpr std::string_view kSwitches[] = {
    kVersionLoops,  kCloneLoops, kCountLoops,   kVectorizeNests, kInterchangeLoops,
    kTileRegisters, kGroupTurns, kUnboxNumbers, kSkipKeyTuples,
};

inline bool is_on(const Function& function, std::string_view name) {
  return std::find(function.switched_off.begin(), function.switched_off.end(), name) == function.switched_off.end();
}

}  // namespace pyxc::ir
