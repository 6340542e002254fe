// Why a name is a Python object, in the user's terms.
#pragma once

#include "advice/guesses.h"

namespace pyxc::advice {

// The end of the sentence "`name` is a Python object because ...". `guesses` must assume nothing of the parameters.
std::string why_object(const Outline& outline, const Definition& function, const NameTypes& types,
                       const Guesses& guesses, const std::string& name);

// The text in backquotes, cut short if it is long.
std::string quoted(const syntax::Expr& expr);
// "a", "a and b", "a, b and c"
std::string listed(const std::vector<std::string>& items);

}  // namespace pyxc::advice
