// The cost model: how many turns to compute at once, and whether that beats the scalar loop.
//
// Costs are rough cycles on a recent x86-64 core, with everything in the cache. Nothing depends on them for
// correctness.
#pragma once

#include "passes/cpu_levels.h"
#include "passes/nests/variance.h"

namespace pyxc::passes::nests {

// What is assumed of a loop whose count is not known.
inline constexpr double kUsualTurns = 24;

struct Tile {
  const CpuLevel* level = nullptr;
  int lanes = 0;    // in a vector
  int vectors = 1;  // side by side, which hides the latency of their operations
  int rows = 1;     // one under another, which share what they load along the lanes
  // With fewer than these, so much of the tile is wasted that the scalar loop is faster.
  int fewest_lanes = 0;
  int fewest_rows = 1;
  int fewest_turns = 0;  // in all, to pay for the table and the guard
  double saving = 0;     // for each turn
};

// Declines if no tile is worth its code. The first is for the highest level.
std::vector<Tile> choose_tiles(const Turn& turn, const Variances& variances, const Nest& nest, const Split& split,
                               bool fastmath);

// Whether a call is one of a library, as against an instruction.
bool is_long_call(const ir::Instruction& call);

}  // namespace pyxc::passes::nests
