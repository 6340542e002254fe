// What Numba's decorators, and the few other calls that kernels depend on, make of their arguments.
#include <algorithm>
#include <sstream>

#include "sema/kernels/declaration_file.h"
#include "sema/kernels/type_text.h"

namespace pyxc::sema::kernels {
namespace {

struct MadeKernels {
  Types all;
};

std::optional<bool> flag_option(Context& cx, const std::map<std::string, TypeRef>& keywords, const std::string& name) {
  const auto found = keywords.find(name);
  if (found == keywords.end() || found->second == none_type(cx)) return std::nullopt;
  const std::optional<bool> value = truth_of_constant(cx, found->second);
  if (!value) note_guess(cx);
  return value;
}

Settings settings_of_options(Context& cx, const std::map<std::string, TypeRef>& keywords, Loc loc) {
  Settings chosen;
  chosen.fastmath = flag_option(cx, keywords, "fastmath").value_or(false);
  chosen.parallel = flag_option(cx, keywords, "parallel").value_or(false);
  chosen.parallel |= keywords.contains("target") && keywords.at("target") == family_value(cx, "text", "parallel");
  chosen.on_grid = flag_option(cx, keywords, "grid").value_or(false);
  chosen.offloads = flag_option(cx, keywords, "offload").value_or(false);
  chosen.checks_bounds = flag_option(cx, keywords, "boundscheck").value_or(true);
  if (const auto found = keywords.find("error_model"); found != keywords.end())
    chosen.checks_division = found->second != family_value(cx, "text", "numpy");
  const auto found = keywords.find("locals");
  if (found == keywords.end()) return chosen;
  const Structure* locals = structure_of(cx, found->second, "mapping");
  if (locals == nullptr) reject_unsupported(loc, "these locals are not known until the module runs");
  for (const auto& [name, value] : mapping_items(*locals)) {
    if ((chosen.locals[name] = denoted_type(cx, value)) == nullptr)
      reject_unsupported(loc, fmt::format("the type of the local '{}' is not known until the module runs", name));
  }
  return chosen;
}

Types signatures_in(Context& cx, TypeRef given, const UserFunction& function, Loc loc) {
  if (given == nullptr || given == none_type(cx)) return {};
  const Structure* list = structure_of(cx, given, "sequence");
  Types signatures = list != nullptr ? list->members : Types{given};
  const std::vector<syntax::Parameter>& parameters = *function.source.parameters;
  for (TypeRef& each : signatures) {
    each = as_signature(cx, each, loc);
    const size_t count = structure_of(cx, each)->members.size();
    if (count != parameters.size()) {
      reject(loc, fmt::format("the signature {} has {} parameters, and '{}' has {}", signature_text(cx, each), count,
                              function.source.qualified_name, parameters.size()));
    }
  }
  return signatures;
}

// Null if something that it captures is not known.
TypeRef kernel_of_plain(Context& cx, TypeRef plain, const StaticCall& call, TypeRef signatures) {
  std::map<std::string, TypeRef> captured = static_captures(cx, plain);
  for (auto& [name, value] : captured) {
    value = held_type(cx, value);
    if (value == nullptr) return nullptr;
  }
  const UserFunction& function = *user_function(cx, structure_of(cx, plain)->source);
  return structure_type(cx, kernel_structure(cx, function, captured, call.keywords, signatures, call.loc));
}

// `call` has the arguments of the decorator, and `plain` is what it decorates.
TypeRef decorate(Context& cx, const std::string& decorator, const StaticCall& call, TypeRef plain) {
  if (flag_option(cx, call.keywords, "forceobj").value_or(false)) return nullptr;
  if (decorator == "stencil") {
    const TypeRef function = kernel_of_plain(cx, plain, {.loc = call.loc}, nullptr);
    return function != nullptr ? stencil_type(cx, function, call.keywords) : nullptr;
  }
  if (decorator == "guvectorize") {
    const bool is_lazy = call.arguments.size() == 1 && !call.keywords.contains("signature");
    const std::string* layout = text_of_constant(cx, call.argument(is_lazy ? 0 : 1, "signature"));
    const TypeRef function = kernel_of_plain(cx, plain, call, is_lazy ? nullptr : call.argument(0, "ftylist"));
    return function != nullptr && layout != nullptr ? vectorized_type(cx, function, *layout) : nullptr;
  }
  const bool is_ufunc = decorator == "vectorize";
  const TypeRef function =
      kernel_of_plain(cx, plain, call, call.argument(0, is_ufunc ? "ftylist_or_function" : "signature_or_function"));
  return function != nullptr && is_ufunc ? vectorized_type(cx, function, "") : function;
}

// Gives the options of `cuda.jit` as those of `jit`. Division by zero raises only under `debug`.
void restate_cuda_options(Context& cx, StaticCall& call) {
  call.keywords["grid"] = bool_constant(cx, true);
  if (!flag_option(cx, call.keywords, "debug").value_or(false))
    call.keywords["error_model"] = family_value(cx, "text", "numpy");
  if (const TypeRef signatures = call.argument(0, "func_or_sig")) call.arguments = {signatures};
}

TypeRef partial_value(Context& cx, TypeRef callee, Types arguments, const std::map<std::string, TypeRef>& keywords) {
  return structure_type(cx, {.family = "partial",
                             .members = {callee, tuple_type(cx, std::move(arguments)), mapping_value(cx, keywords)}});
}

TypeRef call_decorator(Context& cx, const std::string& name, StaticCall call) {
  if (call.arguments.empty() || structure_of(cx, call.arguments.back(), "plain") == nullptr)
    return partial_value(cx, family_value(cx, "name", name), call.arguments, call.keywords);
  const TypeRef plain = call.arguments.back();
  call.arguments.pop_back();
  const std::string decorator = name.substr(name.rfind('.') + 1);
  if (name == "numba.cuda.jit") restate_cuda_options(cx, call);
  const bool is_device_ufunc =
      decorator.ends_with("vectorize") && call.argument(SIZE_MAX, "target") == family_value(cx, "text", "cuda");
  if (name == "pyxc.kernel" || is_device_ufunc)
    call.keywords["parallel"] = call.keywords["offload"] = bool_constant(cx, true);
  try {
    const TypeRef kernel = decorate(cx, decorator, call, plain);
    if (kernel == nullptr) return opaque_value(cx);
    Types& made = cx.part<MadeKernels>().all;
    const bool is_called_from_python = decorator != "register_jitable" && decorator != "stencil" &&
                                       !flag_option(cx, call.keywords, "device").value_or(false);
    if (is_called_from_python && std::find(made.begin(), made.end(), kernel) == made.end()) made.push_back(kernel);
    return kernel;
  } catch (const TypingError& error) {
    // A factory is also read with its arguments unknown, when its signatures may be so too.
    const UserFunction& function = *user_function(cx, structure_of(cx, plain)->source);
    const bool is_expected = error.is_unsupported && (function.outer != nullptr || has_declaration_file(cx));
    if (function.source.module == cx.module.name && !is_expected) report_typing_error(cx, error);
    return opaque_value(cx);
  }
}

TypeRef call_namedtuple(Context& cx, const StaticCall& call) {
  const std::string* name = text_of_constant(cx, call.argument(0, "typename"));
  const std::string* module = text_of_constant(cx, call.argument(SIZE_MAX, "module"));
  const TypeRef given = call.argument(1, "field_names");
  if (name == nullptr || module == nullptr || given == nullptr) return opaque_value(cx);
  std::vector<std::string> fields;
  if (const std::string* text = text_of_constant(cx, given)) {
    std::string spaced = *text;
    std::replace(spaced.begin(), spaced.end(), ',', ' ');
    std::istringstream words(spaced);
    for (std::string word; words >> word;) fields.push_back(word);
  } else if (const Types* items = sequence_items(cx, given)) {
    for (const TypeRef item : *items) {
      const std::string* field = text_of_constant(cx, item);
      if (field == nullptr) return opaque_value(cx);
      fields.push_back(*field);
    }
  } else {
    return opaque_value(cx);
  }
  return named_class_type(cx, *module + ":" + *name, std::move(fields));
}

}  // namespace

TypeRef static_library_call(Context& cx, const std::string& name, const StaticCall& call) {
  static const std::set<std::string> kDecorators{"numba.jit",
                                                 "numba.cuda.jit",
                                                 "numba.njit",
                                                 "numba.stencil",
                                                 "numba.vectorize",
                                                 "numba.guvectorize",
                                                 "numba.extending.register_jitable",
                                                 "pyxc.kernel"};
  if (kDecorators.contains(name)) return call_decorator(cx, name, call);
  if (name == "collections.namedtuple") return call_namedtuple(cx, call);
  if (name == "builtins.dict" && call.arguments.empty()) return mapping_value(cx, call.keywords);
  if (name == "functools.partial" && !call.arguments.empty())
    return partial_value(cx, call.arguments[0], {call.arguments.begin() + 1, call.arguments.end()}, call.keywords);
  if (name == "builtins.int" || name == "builtins.len") return integer_type(cx, 64, true);
  if (name == "builtins.float") return cx.types.double_;
  if (name == "builtins.bool") return cx.types.bool8;
  return opaque_value(cx);
}

Structure kernel_structure(Context& cx, const UserFunction& function, const std::map<std::string, TypeRef>& captured,
                           const std::map<std::string, TypeRef>& keywords, TypeRef signatures, Loc loc) {
  Structure kernel{
      .family = "function", .source = &function.source, .settings = settings_of_options(cx, keywords, loc)};
  for (const auto& [name, type] : captured) {
    kernel.names.push_back(name);
    kernel.members.push_back(type);
  }
  if (Types declared = signatures_in(cx, signatures, function, loc); !declared.empty())
    kernel.argument = tuple_type(cx, std::move(declared));
  return kernel;
}

TypeRef vectorized_type(Context& cx, TypeRef function, const std::string& layout) {
  Structure ufunc{.family = "vectorized", .names = {"kernel"}, .members = {function}, .text = layout};
  std::erase(ufunc.text, ' ');
  return structure_type(cx, std::move(ufunc));
}

TypeRef stencil_type(Context& cx, TypeRef function, const std::map<std::string, TypeRef>& options) {
  std::map<std::string, TypeRef> kept;
  for (const auto& [name, value] : options) {
    if (name != "neighborhood" && name != "cval" && name != "standard_indexing") continue;
    const Types* items = sequence_items(cx, value);
    const bool is_one_name = text_of_constant(cx, value) != nullptr;
    kept[name] = items != nullptr ? tuple_type(cx, *items) : is_one_name ? tuple_type(cx, {value}) : value;
    if (value == none_type(cx)) {
      kept.erase(name);
    } else if (constant_expression(cx, kept[name], {}) == nullptr) {
      return nullptr;
    }
  }
  return structure_type(
      cx, {.family = "stencil", .names = {"kernel"}, .members = {function}, .argument = mapping_value(cx, kept)});
}

TypeRef named_class_type(Context& cx, std::string identity, std::vector<std::string> fields) {
  return structure_type(cx, {.family = "named_class", .names = std::move(fields), .text = std::move(identity)});
}

TypeRef member_type(Context& cx, std::string enumeration, bool is_int) {
  return structure_type(cx, {.family = is_int ? "int_member" : "member",
                             .names = {"value"},
                             .members = {integer_type(cx, 64, true)},
                             .text = std::move(enumeration)});
}

TypeRef function_within(Context& cx, TypeRef kernel) {
  const Structure* known = structure_of(cx, kernel);
  if (known == nullptr) return nullptr;
  if (known->family == "vectorized" || known->family == "stencil") return known->members[0];
  return known->family == "function" ? kernel : nullptr;
}

const Types& kernels_made(Context& cx) { return cx.part<MadeKernels>().all; }

void report_typing_error(Context& cx, const TypingError& error) {
  const std::string calls = explain(cx, error);
  if (!error.is_unsupported) return cx.error(Diag::Typing, error.loc, "{}", error.message).with_hint(calls);
  if (cx.options.strict) return cx.error(Diag::Strict, error.loc, "{}", error.message).with_hint(calls);
  cx.warning(Diag::Strict, error.loc, "{}; the kernel will run as ordinary Python", error.message).with_hint(calls);
}

std::vector<std::vector<TypeRef>> declared_signatures(Context& cx, TypeRef function) {
  const TypeRef declared = structure_of(cx, function)->argument;
  std::vector<Types> all;
  if (declared == nullptr) return all;
  for (const TypeRef each : structure_of(cx, declared)->members) {
    const Structure& signature = *structure_of(cx, each);
    Types& types = all.emplace_back();
    for (const TypeRef parameter : signature.members) types.push_back(denoted_type(cx, parameter));
    types.push_back(signature.argument);
  }
  return all;
}

}  // namespace pyxc::sema::kernels
