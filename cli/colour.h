// Diagnostics in colour.
#pragma once

#include "driver/options.h"

namespace pyxc::cli {

// Whether standard error takes colour: if it is a terminal, unless NO_COLOR or FORCE_COLOR says otherwise.
bool wants_colour(bool is_terminal);

// The message as it is rendered, with escape sequences added and nothing else changed.
std::string in_colour(const driver::Message& message);

}  // namespace pyxc::cli
