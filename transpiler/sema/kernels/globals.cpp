#include "sema/kernels/globals.h"

#include <algorithm>

#include "sema/kernels/declaration_file.h"
#include "sema/kernels/frames.h"
#include "sema/kernels/grids.h"
#include "sema/kernels/times.h"
#include "sema/kernels/type_text.h"

namespace pyxc::sema::kernels {
namespace {

struct GlobalsOfKernels {
  std::map<const Instance*, std::deque<GlobalUse>> uses;
  std::map<const syntax::Expr*, TypeRef> initialisers;
};

TypeRef run_time_type(Context& cx, TypeRef type) {
  const Structure* literal = structure_of(cx, type, "literal");
  return literal != nullptr ? literal->argument : type;
}

// A kernel has its own copy of an array, which it may not change.
TypeRef frozen_type(Context& cx, TypeRef type) {
  if (const TypeRef array = read_only_array(cx, type)) return array;
  if (const Structure* member = structure_of(cx, type, "int_member")) return member->members[0];
  const Structure* tuple = structure_of(cx, type, "tuple");
  if (tuple == nullptr) return type;
  Structure frozen = *tuple;
  for (TypeRef& member : frozen.members) member = frozen_type(cx, run_time_type(cx, member));
  return structure_type(cx, std::move(frozen));
}

// Guesses the type of `NAME = initialiser` by typing that as a kernel, which is never called. Null if that fails.
TypeRef initialiser_type(Context& cx, const syntax::Expr& initialiser, const std::string& module) {
  static const std::vector<syntax::Parameter> kNoParameters;
  const auto [known, is_new] = cx.part<GlobalsOfKernels>().initialisers.try_emplace(&initialiser);
  if (!is_new) return known->second;
  const Source source{module, "<module>", initialiser.loc, &kNoParameters, nullptr, &initialiser};
  const size_t remarks = cx.remarks.size();
  const Enter outside(cx);
  try {
    const Instance& instance =
        instantiate(cx, synthetic_kernel(cx, source, {.dialect = Dialect::NumPy}), {}, nullptr, source.loc);
    TypeRef type = run_time_type(cx, instance.result);
    if (is_array(type)) type = array_type(cx, type->element, type->axes.size(), layout_of(type));
    const std::string family = family_of(cx, type);
    if (!holds_object(cx, type) && family != "list" && family != "set" && family != "dict") known->second = type;
  } catch (const TypingError&) {
    known->second = nullptr;
  }
  cx.remarks.resize(remarks);
  return known->second;
}

[[noreturn]] void reject_global(Context& cx, const std::string& name, TypeRef value, Loc loc) {
  const std::string family = value != nullptr ? family_of(cx, value) : "opaque";
  if (family == "plain")
    reject_unsupported(loc, fmt::format("'{}' is a Python function, and no kernel or recorded overload", name));
  if (family == "sequence" || family == "mapping")
    reject(loc,
           fmt::format("a kernel cannot read '{}', since a list, a set or a dict may change; use a tuple or an array",
                       name));
  reject_unsupported(loc, fmt::format("the type of '{}' is not known until `pyxc trace` records it", name));
}

}  // namespace

TypeRef synthetic_kernel(Context& cx, const Source& source, const Settings& settings) {
  return structure_type(cx, {.family = "function", .source = cx.module.own(source), .settings = settings});
}

TypeRef global_type(Context& cx, const std::string& module, const std::string& name, Loc loc) {
  const UserModule* user = find_user_module(cx, module);
  const StaticValue found = user != nullptr ? static_global(cx, *user, name) : StaticValue{};
  const TypeRef written = found.value != nullptr ? held_type(cx, found.value) : nullptr;
  const TypeRef declared = declared_global(cx, module, name);
  const TypeRef number = declared != nullptr ? declared : found.is_certain ? written : nullptr;
  if (number != nullptr && integer_of_constant(cx, number) && sizes_fixed_array(cx, name)) return number;
  if (written != nullptr && found.is_certain && is_static(cx, written)) {
    // What was recorded of a kernel in this very source is no newer than that source.
    const bool is_own_kernel = module == cx.module.name && function_within(cx, written) != nullptr &&
                               structure_of(cx, function_within(cx, written))->source->module == module;
    // Without a signature, a kernel may first be called after the program has changed a number.
    const bool may_change = integer_of_constant(cx, written) && has_declaration_file(cx) && is_only_operand(cx, name);
    if (may_change && (declared == nullptr || declared == written)) return run_time_type(cx, written);
    if (declared == nullptr || type_text(cx, declared) == type_text(cx, written) || is_own_kernel) return written;
  }
  if (declared != nullptr) return frozen_type(cx, run_time_type(cx, declared));
  if (found.value == nullptr) {
    if (user == nullptr || !user->assigned_by_functions.contains(name)) return nullptr;
  } else if (written != nullptr) {
    return frozen_type(cx, run_time_type(cx, written));
  } else if (found.initialiser != nullptr &&
             (found.value == opaque_value(cx) || family_of(cx, found.value) == "tuple")) {
    if (const TypeRef guessed = initialiser_type(cx, *found.initialiser, found.home)) return frozen_type(cx, guessed);
  }
  reject_global(cx, name, found.value, loc);
}

Expr* load_global(Context& cx, const std::string& module, const std::string& name, Loc loc) {
  const TypeRef type = global_type(cx, module, name, loc);
  if (type == nullptr) {
    const std::string dotted = module + "." + name;
    const UserModule* package = find_user_module(cx, module);
    const bool is_submodule = package != nullptr && package->is_package && top_frame(cx).source != nullptr &&
                              top_frame(cx).source->module != module && find_user_module(cx, dotted) != nullptr;
    if (package == nullptr) return name_value(cx, dotted, loc);
    return is_submodule ? static_value(cx, family_value(cx, "module", dotted), loc) : nullptr;
  }
  const Instance* instance = current_instance(cx);
  if (instance == nullptr) reject_unsupported(loc, fmt::format("only a kernel can read the global '{}'", name));
  std::deque<GlobalUse>& uses = cx.part<GlobalsOfKernels>().uses[instance];
  auto use = std::find_if(uses.begin(), uses.end(),
                          [&](const GlobalUse& each) { return each.name == name && each.module == module; });
  if (use == uses.end()) use = uses.insert(use, {module, name, type, nullptr, loc});
  if (is_static(cx, type)) return static_value(cx, type, loc);
  if (holds_object(cx, type)) need_objects(cx, loc, fmt::format("'{}' is one", name));
  if (use->storage == nullptr) {
    use->storage =
        cx.module.own(Variable{name, cx.unique_cname("frozen_", name), type, Variable::Storage::Static, loc});
    cx.module.statics.push_back(use->storage);
  }
  return variable(cx, use->storage, loc);
}

std::vector<const Instance*> instances_reached(const Instance& first) {
  std::vector<const Instance*> reached{&first};
  std::set<const Instance*> seen{&first};
  for (size_t index = 0; index < reached.size(); ++index) {
    for (const Instance* callee : reached[index]->callees) {
      if (seen.insert(callee).second) reached.push_back(callee);
    }
  }
  return reached;
}

const std::deque<GlobalUse>& globals_read(Context& cx, const Instance& instance) {
  return cx.part<GlobalsOfKernels>().uses[&instance];
}

}  // namespace pyxc::sema::kernels
