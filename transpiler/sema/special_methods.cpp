#include "sema/special_methods.h"

#include <fmt/core.h>

#include <map>

namespace pyxc::sema {

int special_parameter_count(const std::string& name) {
  static const std::map<std::string, int> kCounts = [] {
    std::map<std::string, int> counts;
    const auto add = [&counts](int count, std::initializer_list<const char*> stems) {
      for (const char* stem : stems) counts[fmt::format("__{}__", stem)] = count;
    };
    add(kAnyCount, {"cinit", "init", "call", "pow", "rpow", "ipow"});
    add(1, {"dealloc", "del", "repr", "str", "hash", "iter", "next", "await", "aiter", "anext", "neg", "pos", "abs",
            "invert", "bool", "int", "float", "index", "len"});
    add(2, {"getattribute", "getattr", "delattr", "delete", "getitem", "delitem", "contains", "lt", "le", "eq", "ne",
            "gt", "ge", "divmod", "rdivmod", "releasebuffer"});
    add(3, {"setattr", "get", "set", "setitem", "richcmp", "getbuffer"});
    for (const char* stem :
         {"add", "sub", "mul", "matmul", "mod", "truediv", "floordiv", "lshift", "rshift", "and", "or", "xor"}) {
      for (const char* prefix : {"", "r", "i"}) counts[fmt::format("__{}{}__", prefix, stem)] = 2;
    }
    return counts;
  }();
  const auto found = kCounts.find(name);
  return found == kCounts.end() ? 0 : found->second;
}

bool is_forward_operator(const std::string& name) {
  return name.starts_with("__") && special_parameter_count("__r" + name.substr(2)) != 0;
}

bool takes_count(const syntax::FunctionDef& source, int count) {
  int required = 0;
  int positional = 0;
  for (const syntax::Parameter& parameter : source.signature.parameters) {
    using ParameterKind = syntax::Parameter::Kind;
    if (parameter.kind == ParameterKind::VarPositional) positional = count;
    if (parameter.kind != ParameterKind::Normal && parameter.kind != ParameterKind::PositionalOnly) continue;
    ++positional;
    if (parameter.default_value == nullptr) ++required;
  }
  return required <= count && count <= positional;
}

}  // namespace pyxc::sema
