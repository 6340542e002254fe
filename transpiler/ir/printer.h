// Writes the IR as text. ir/parser.h reads back functions and declarations.
//
//   declare f(object, steals object) -> int except -1
//   function g($x) -> object except traceback "g" {
//     slot $x:object
//     %0:object = load $x
//     %1:int = call @f, %0, @Py_None:object
//     if.unlikely %1 {
//       store (%0 instance:Point field x:double), 0.5:double
//     }
//     return %0
//   }
//
// A word with spaces or punctuation stands between backquotes.
#pragma once

#include <string>

#include "ir/ir.h"

namespace pyxc::ir {

std::string print(const Function& function);
std::string print(const Module& module);

}  // namespace pyxc::ir
