// Splits each resumable function into one that makes the generator and one that resumes it, as pyxc/generator.h asks.
// Takes and gives the flat form, with references counted. Slots move into the frame, and the values that live across a
// Yield are saved there and read back, so that in a resume function a value may be assigned in several places.
//
//   %1 = yield %0 on_error ^h    =>    store frame.saved, %2; call pyxc_generator_suspend(generator, 1); return %0
//   call f(%2)                         target ^resume; %2 = take frame.saved; %1 = load $sent
//                                      if is_null %1 { fail on_error ^h }
//                                      call f(%2)
#pragma once

#include "ir/ir.h"

namespace pyxc::passes {

void build_frames(ir::Module& module);

}  // namespace pyxc::passes
