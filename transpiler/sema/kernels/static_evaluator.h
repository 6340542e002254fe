// Evaluates an expression at one place in a user's module, as far as that can be done without running it.
#pragma once

#include "sema/kernels/static_values.h"

namespace pyxc::sema::kernels {

// The top of a module, or one call of a function.
struct StaticNamespace {
  const UserModule* module = nullptr;
  const UserFunction* function = nullptr;
  StaticNamespace* outer = nullptr;
  std::map<std::string, TypeRef> arguments;
  std::map<const NameBinding*, StaticValue> values;  // null while one is being evaluated
  int64_t number = 0;
};

class StaticEvaluator {
 public:
  // Without a namespace, names are those of Numba's types.
  StaticEvaluator(Context& cx, StaticNamespace* where, Loc before, std::string home = {})
      : cx_(cx), where_(where), before_(before), home_(std::move(home)) {}

  TypeRef evaluate(const syntax::Expr& expr);
  TypeRef definition(const syntax::FunctionDef& node);
  StaticValue find(const std::string& id);
  StaticValue bound(const NameBinding& binding);

 private:
  TypeRef opaque() const { return opaque_value(cx_); }

  // ---- static_values.cpp: names, definitions, and calls of the user's functions
  StaticValue value_of(const NameBinding& binding);
  TypeRef module_value(const std::string& module);
  StaticValue member(const std::string& module, const std::string& id);
  StaticValue from_star_imports(const std::string& id);
  TypeRef name(const std::string& id);
  TypeRef attribute(TypeRef owner, const std::string& id);
  TypeRef plain_of_kernel(const Structure& kernel);
  TypeRef plain(const syntax::Node& node);
  TypeRef enumerators(const syntax::ClassDef& node);
  TypeRef class_value(const syntax::ClassDef& node);
  TypeRef call_plain(const Structure& callee, StaticCall call);

  // ---- static_expressions.cpp
  TypeRef literal(const syntax::Expr& expr);
  TypeRef unary_operation(const syntax::UnaryOp& node);
  std::optional<Types> elements(const syntax::Exprs& written);
  TypeRef display(const char* family, const syntax::Exprs& written);
  bool merge(std::map<std::string, TypeRef>& items, const syntax::Expr& mapping);
  TypeRef dictionary(const syntax::Dict& node);
  bool comprehend(const syntax::Comprehension& node, size_t depth, Types& results);
  TypeRef comprehension(const syntax::Comprehension& node);
  TypeRef joined(const syntax::JoinedStr& node);
  TypeRef subscript(const syntax::Subscript& node);
  TypeRef call(const syntax::Call& node);
  TypeRef apply(TypeRef callee, StaticCall call);

  Context& cx_;
  StaticNamespace* where_;
  Loc before_;
  std::string home_;
  std::map<std::string, TypeRef> targets_;  // of comprehensions
};

}  // namespace pyxc::sema::kernels
