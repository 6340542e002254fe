// What one instruction costs beyond its arithmetic, in the user's terms.
#pragma once

#include <optional>

#include "ir/ir.h"
#include "report/report.h"

namespace pyxc::advice {

struct Price {
  report::Cost::Kind kind = report::Cost::Kind::Python;
  std::string what;
  double weight = 0;          // roughly, in nanoseconds; it only orders suggestions
  bool uses_objects = false;  // does more with a Python object than to check it
};

inline constexpr std::string_view kChecksDivisor = "checks a divisor for zero";

// Takes an instruction of the structured form that is not a call of the module's own code.
std::optional<Price> price_of(const ir::Instruction& instruction, const ir::Function& function);
Price price_of_taking_the_gil();

// Whether a call takes or gives an object.
bool touches_object(const ir::Instruction& call, const ir::Function& function);

}  // namespace pyxc::advice
