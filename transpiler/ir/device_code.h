// The part of a module that runs on devices. It has only numbers, records and addresses, so one text serves each
// dialect: there are no views, no complex numbers and no references.
#pragma once

#include "ir/ir.h"

namespace pyxc::ir {

struct DeviceKernel {
  struct Parameter {
    std::string name;
    TypeRef type = nullptr;
    int axes = -1;  // of an array
  };
  std::string name;    // of its entry
  std::string callee;  // which takes the thread's state, and then the parameters
  std::vector<Parameter> parameters;
  bool has_spaces = false;  // it has arrays in shared or private memory
};

struct DeviceCode {
  types::Context types;
  Module module;  // in the flat form
  std::vector<DeviceKernel> kernels;
  std::vector<FileId> sources;  // that the position of a fault may name
};

}  // namespace pyxc::ir
