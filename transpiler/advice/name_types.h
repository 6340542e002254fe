// The types that sema gave to the names of one function, found by their place in the source.
#pragma once

#include <map>
#include <set>

#include "sema/checked_module.h"

namespace pyxc::advice {

class NameTypes {
 public:
  // Adds a checked function: an instance of the one in the source, or a lambda in it.
  void add(const checked::Function& function);

  // Null for a name that is no variable. Of the copies that a guard chooses between, the one with the best type.
  const checked::Variable* variable(const std::string& name) const;
  const checked::Variable* variable_at(const std::string& name, Loc loc) const;
  bool is_global_at(const std::string& name, Loc loc) const { return globals_.contains({loc, name}); }
  const std::string* kernel_type_at(const std::string& name, uint32_t line, bool is_store) const;
  // Of the C function or the field of this name, if the line uses one.
  const types::Signature* c_function(const std::string& name, uint32_t line) const;
  types::TypeRef field(const std::string& name, uint32_t line) const;

 private:
  using OnLine = std::pair<std::string, uint32_t>;

  std::map<std::string, const checked::Variable*> by_name_;
  std::map<Loc, const checked::Variable*> by_place_;
  std::set<std::pair<Loc, std::string>> globals_;
  std::map<OnLine, const types::Signature*> c_functions_;
  std::map<OnLine, types::TypeRef> fields_;
  std::map<checked::Function::NameUse, std::string> kernel_types_;
};

inline bool is_plain_object(types::TypeRef type) {
  return type->is_object() && type->cls->form == types::Class::Form::Any;
}

}  // namespace pyxc::advice
