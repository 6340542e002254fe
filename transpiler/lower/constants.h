// The module's table of Python constants, and the bytes from which runtime/src/constants.c fills it at import.
#pragma once

#include <map>
#include <string>

#include "sema/checked.h"

namespace pyxc::lower {

class ConstantTable {
 public:
  // The index of `constant`, which equal constants share.
  size_t add(const checked::Constant& constant);
  size_t size() const { return indices_.size(); }
  const std::string& encoded() const { return encoded_; }

 private:
  std::map<std::string, size_t> indices_;  // by encoding
  std::string encoded_;
};

checked::Constant string_constant(std::string text);
checked::Constant tuple_constant(std::vector<checked::Constant> items);

}  // namespace pyxc::lower
