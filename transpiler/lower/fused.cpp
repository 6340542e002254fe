// Lowers the function object of a generic `def`: its instances, and the table by which runtime/src/fused.c picks one.
#include <algorithm>

#include "base/diagnostics.h"
#include "lower/hooks.h"
#include "lower/view_elements.h"

namespace pyxc::lower {
namespace {

using types::Kind;

// One member of a fused type.
struct FusedMember {
  TypeRef actual = nullptr;
  TypeRef parameter = nullptr;  // the type that the deciding parameter then has
  int64_t weight = 0;
};

struct FusedTest {
  const char* name;
  int preference;  // the lowest is tried first
  TypeRef cls = nullptr;
};

int inheritance_depth(const types::Class* cls) { return cls == nullptr ? 0 : 1 + inheritance_depth(cls->base); }

// The widest number of a kind is preferred, and a class before its bases.
FusedTest fused_test(const types::Context& types, TypeRef type) {
  constexpr int kGroup = 1000;
  const int by_width = -2 * type->rank - (type->is_signed ? 1 : 0);
  switch (type->kind) {
    case Kind::Bool: return {"BOOL", 0};
    case Kind::Enum:
    case Kind::Integer: return {"INT", kGroup + by_width};
    case Kind::Float: return {"FLOAT", 2 * kGroup + by_width};
    case Kind::Complex: return {"COMPLEX", 3 * kGroup - type->element->rank};
    case Kind::View: return {"BUFFER", 5 * kGroup};
    case Kind::Record: return {"CLASS", 4 * kGroup, type->is_tuple() ? types.tuple_object : types.dict};
    default: break;
  }
  if (type->is_c_string()) return {"CLASS", 4 * kGroup, types.bytes};
  if (!type->is_object() || type->cls->form == types::Class::Form::Any) return {"ANY", 6 * kGroup};
  return {"CLASS", 4 * kGroup - inheritance_depth(type->cls), type};
}

// A parameter in the older buffer syntax is an object, beside which sema keeps a view of the same name.
TypeRef deciding_type(const checked::Function& function, size_t position) {
  const checked::Variable* parameter = function.python_parameters[position].variable;
  for (const checked::Variable* local : function.locals) {
    if (local->type->is_view() && local->name == parameter->name && local->loc.line == parameter->loc.line)
      return local->type;
  }
  return parameter->type;
}

// The function's names list *args after the keyword-only parameters.
int64_t place_among_names(const checked::Function& function, size_t position) {
  const auto& parameters = function.python_parameters;
  return std::count_if(parameters.begin(), parameters.begin() + static_cast<ptrdiff_t>(position),
                       [](const auto& each) { return each.kind != checked::PythonParameter::Kind::VarPositional; });
}

class FusedTable {
 public:
  FusedTable(FunctionContext& cx, const checked::Expr& expr) : cx_(cx), expr_(expr), places_(expr.operands.size()) {
    for (size_t column = first().substitutions.size(); column > 0; --column)
      members_.insert(members_.begin(), weigh(column - 1));
    if (weight_ != static_cast<int64_t>(places_.size())) throw InternalError("a fused function lacks an instance");
  }

  Operand make_function() {
    std::vector<Operand> instances(places_.size());
    std::vector<checked::Constant> signatures(places_.size());
    for (size_t position = 0; position < places_.size(); ++position) {
      std::string signature;
      for (const auto& each : expr_.operands[position]->function->substitutions) {
        signature += (signature.empty() ? "" : "|") + each.actual->name;
      }
      signatures[places_[position]] = string_constant(signature);
      instances[places_[position]] = lower_expression(cx_, *expr_.operands[position]);
    }
    const Operand rows = define_rows();
    const Operand functions = cx_.primitive("build_tuple", std::move(instances));
    return cx_.primitive("fused_new", {rows, cx_.module.constant(tuple_constant(std::move(signatures))), functions,
                                       classes_.empty() ? cx_.module.none() : cx_.primitive("build_tuple", classes_)});
  }

 private:
  const checked::Function& first() const { return *expr_.operands[0]->function; }

  // The members of one fused type. The place of an instance is a number with one digit for each fused type.
  std::vector<FusedMember> weigh(size_t column) {
    std::vector<FusedMember> members;
    for (size_t position = 0; position < places_.size(); ++position) {
      const checked::Function& instance = *expr_.operands[position]->function;
      const checked::Function::Substitution& substitution = instance.substitutions[column];
      auto member = std::find_if(members.begin(), members.end(),
                                 [&](const FusedMember& each) { return each.actual == substitution.actual; });
      if (member == members.end()) {
        member = members.insert(member, {substitution.actual, deciding_type(instance, substitution.parameter),
                                         weight_ * static_cast<int64_t>(members.size())});
      }
      places_[position] += static_cast<size_t>(member->weight);
    }
    weight_ *= static_cast<int64_t>(members.size());
    std::stable_sort(members.begin(), members.end(), [&](const FusedMember& a, const FusedMember& b) {
      return fused_test(cx_.types, a.parameter).preference < fused_test(cx_.types, b.parameter).preference;
    });
    return members;
  }

  ir::Initialiser row(const FusedMember& member, size_t column, int64_t remaining) {
    const TypeRef type = member.parameter;
    const FusedTest test = members_[column].size() == 1 ? FusedTest{"ANY", 0} : fused_test(cx_.types, type);
    const size_t detail = test.cls != nullptr ? classes_.size() : type->axes.size();
    if (test.cls != nullptr)
      classes_.push_back(ir::symbol(cx_.types.object, "((PyObject*)" + test.cls->cls->type_object + ")"));
    return {.items = {{cx_.number(remaining)},
                      {cx_.number(place_among_names(first(), first().substitutions[column].parameter))},
                      {ir::symbol(cx_.types.int_, std::string("PYXC_FUSED_") + test.name)},
                      {cx_.number(static_cast<int64_t>(detail))},
                      {cx_.number(member.weight)},
                      {type->is_view() ? element_description(cx_.module, type->element)
                                       : ir::symbol(cx_.types.void_pointer, "NULL")}}};
  }

  Operand define_rows() {
    ir::Initialiser rows;
    for (size_t column = 0; column < members_.size(); ++column) {
      auto remaining = static_cast<int64_t>(members_[column].size());
      for (const FusedMember& member : members_[column]) rows.items.push_back(row(member, column, --remaining));
    }
    rows.items.push_back({.items = {{cx_.number(-1)}}});
    const TypeRef type = cx_.types.qualified(cx_.types.opaque("pyxc_fused_row"), true);
    const std::string cname = fmt::format("pyxc_fused_rows{}", cx_.module.ir.globals.size());
    const auto length = static_cast<int64_t>(rows.items.size());
    cx_.module.ir.globals.push_back(
        {.cname = cname, .type = cx_.types.array(type, length), .initialiser = std::move(rows)});
    return ir::symbol(cx_.types.pointer(type), cname);
  }

  FunctionContext& cx_;
  const checked::Expr& expr_;
  std::vector<size_t> places_;  // for each operand
  std::vector<std::vector<FusedMember>> members_;
  std::vector<Operand> classes_;
  int64_t weight_ = 1;
};

}  // namespace

ir::Operand lower_make_fused(FunctionContext& cx, const checked::Expr& expr) {
  return FusedTable(cx, expr).make_function();
}

}  // namespace pyxc::lower
