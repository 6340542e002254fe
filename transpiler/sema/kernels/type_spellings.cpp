// Reads types, and gives kernels Numba's names for them.
#include <algorithm>

#include "sema/kernels/containers.h"
#include "sema/kernels/taichi/hooks.h"
#include "sema/kernels/times.h"
#include "sema/kernels/type_text.h"
#include "syntax/parser.h"
#include "syntax/unparse.h"
#include "syntax/walk.h"

namespace pyxc::sema::kernels {
namespace {

constexpr std::string_view kTypesPrefix = "numba.types.";
constexpr int64_t kMostSpelledAxes = 8;
constexpr int64_t kLongestSpelledTuple = 1000;

const std::map<std::string, std::string>& number_spellings() {
  static const auto kSpellings = [] {
    std::map<std::string, std::string> all{
        {"b1", "bool"},       {"boolean", "bool"},   {"bool_", "bool"},       {"bool", "bool"},
        {"byte", "uint8"},    {"char", "int8"},      {"uchar", "uint8"},      {"short", "int16"},
        {"ushort", "uint16"}, {"intc", "int32"},     {"uintc", "uint32"},     {"int_", "int64"},
        {"uint", "uint64"},   {"long_", "int64"},    {"ulong", "uint64"},     {"intp", "int64"},
        {"uintp", "uint64"},  {"longlong", "int64"}, {"ulonglong", "uint64"}, {"ssize_t", "int64"},
        {"size_t", "uint64"}, {"double", "float64"}, {"float_", "float32"}};
    const auto add = [&](const std::string& word, std::initializer_list<int> sizes) {
      for (const int bytes : sizes) {
        const std::string name = word + std::to_string(8 * bytes);
        all[name] = all[word.front() + std::to_string(bytes)] = name;
      }
    };
    add("int", {1, 2, 4, 8});
    add("uint", {1, 2, 4, 8});
    add("float", {4, 8});
    add("complex", {8, 16});
    return all;
  }();
  return kSpellings;
}

TypeRef spelled_type(Context& cx, const std::string& name) {
  if (const auto found = number_spellings().find(name); found != number_spellings().end())
    return number_type(cx, found->second);
  if (name == "none" || name == "void") return none_type(cx);
  if (name == "pyobject") return cx.types.object;
  if (name == "unicode_type" || name == "string") return str_type(cx);
  if (name == "ellipsis") return family_value(cx, "ellipsis", "");
  if (name != "slice2_type" && name != "slice3_type") return nullptr;
  const TypeRef bound = integer_type(cx, 64, true);
  return structure_type(cx, {.family = "slice",
                             .names = {"start", "stop", "step"},
                             .members = {bound, bound, name == "slice2_type" ? none_type(cx) : bound}});
}

std::optional<Types> denoted_types(Context& cx, const Types* values) {
  if (values == nullptr) return std::nullopt;
  Types types;
  for (const TypeRef each : *values) {
    if (types.emplace_back(denoted_type(cx, each)) == nullptr) return std::nullopt;
  }
  return types;
}

// Null unless `element` is a number or a time.
TypeRef spelled_array(Context& cx, TypeRef element, size_t rank, Layout layout) {
  if (is_time(cx, element)) return time_array_type(cx, element, array_type(cx, cx.types.long_, rank, layout));
  return element->is_numeric() ? array_type(cx, element, rank, layout) : nullptr;
}

TypeRef construct_array(Context& cx, const StaticCall& call) {
  const TypeRef element = denoted_type(cx, call.argument(0, "dtype"));
  const TypeRef axes = call.argument(1, "ndim");
  const int64_t rank = axes != nullptr ? integer_of_constant(cx, axes).value_or(-1) : -1;
  const std::string* order = text_of_constant(cx, call.argument(2, "layout"));
  const TypeRef flag = call.argument(3, "readonly");
  const std::optional<bool> is_read_only = flag != nullptr ? truth_of_constant(cx, flag) : false;
  if (element == nullptr || rank < 0 || rank > kMostSpelledAxes || order == nullptr || !is_read_only) return nullptr;
  if (*order != "C" && *order != "F" && *order != "A") return nullptr;
  const Layout layout = *order == "C" ? Layout::C : *order == "F" ? Layout::Fortran : Layout::Any;
  const TypeRef array = spelled_array(cx, element, static_cast<size_t>(rank), layout);
  return array != nullptr && *is_read_only ? read_only_array(cx, array) : array;
}

TypeRef construct_tuple(Context& cx, const std::string& name, const StaticCall& call) {
  if (call.arguments.empty()) return nullptr;
  Structure tuple{.family = "tuple"};
  const bool is_uniform = name.ends_with("UniTuple");
  if (is_uniform) {
    const TypeRef item = denoted_type(cx, call.arguments[0]);
    const TypeRef given = call.argument(1, "count");
    const int64_t count = given != nullptr ? integer_of_constant(cx, given).value_or(-1) : -1;
    if (item == nullptr || count < 0 || count > kLongestSpelledTuple) return nullptr;
    tuple.members.assign(static_cast<size_t>(count), item);
  } else if (std::optional<Types> members = denoted_types(cx, sequence_items(cx, call.arguments[0]))) {
    tuple.members = std::move(*members);
  } else {
    return nullptr;
  }
  if (name.starts_with("Named")) {
    const TypeRef given = call.argument(is_uniform ? 2 : 1, "cls");
    const Structure* cls = given != nullptr ? structure_of(cx, given, "named_class") : nullptr;
    if (cls == nullptr || cls->names.size() != tuple.members.size()) return nullptr;
    tuple.names = cls->names;
    tuple.text = cls->text;
  }
  return structure_type(cx, std::move(tuple));
}

TypeRef construct_numba_type(Context& cx, const std::string& name, const StaticCall& call) {
  if (name == "Array") return construct_array(cx, call);
  if (name == "Tuple" || name == "UniTuple" || name == "NamedTuple" || name == "NamedUniTuple")
    return construct_tuple(cx, name, call);
  if (name == "NPDatetime" || name == "NPTimedelta") {
    const std::string* unit = text_of_constant(cx, call.argument(0, "unit"));
    return unit != nullptr ? time_type(cx, name == "NPDatetime" ? "datetime" : "timedelta", *unit) : nullptr;
  }
  if (name == "Omitted" && call.arguments.size() == 1) {
    if (text_of_constant(cx, call.arguments[0]) != nullptr) return str_type(cx);
    const Structure* literal = structure_of(cx, call.arguments[0], "literal");
    return literal != nullptr ? literal->argument : held_type(cx, call.arguments[0]);
  }
  const TypeRef first = denoted_type(cx, call.argument(0, "dtype"));
  if (first == nullptr) return nullptr;
  if (name == "Optional" || name == "optional") return optional_type(cx, first);
  if (name == "List" || name == "ListType") return list_type(cx, first, name == "ListType");
  if (name == "Set" || name == "SetType") return set_type(cx, first, name == "SetType");
  if (name == "DType" || name == "NumberClass") return type_as_value(cx, first);
  const TypeRef second = denoted_type(cx, call.argument(1, "valty"));
  return name == "DictType" && second != nullptr ? dict_type(cx, first, second) : nullptr;
}

TypeRef construct_function(Context& cx, const std::string& identity, const StaticCall& call, const std::string& home) {
  const UserFunction& function = find_user_function(cx, identity, home, call.loc);
  std::map<std::string, TypeRef> captured;
  if (call.arguments.size() > 1) {
    const Structure* given = structure_of(cx, call.arguments[1], "mapping");
    if (given == nullptr) return nullptr;
    for (const auto& [name, value] : mapping_items(*given)) {
      // Python also captures what only annotations mention.
      if (function.captures(name) && (captured[name] = denoted_type(cx, value)) == nullptr) return nullptr;
    }
  }
  for (const std::string& name : function.free_names) {
    const bool is_itself = function.definition != nullptr && name == function.definition->name.text;
    if (function.captures(name) && !captured.contains(name) && !is_itself)
      reject(call.loc,
             fmt::format("'{}' captures '{}', whose type is not given", function.source.qualified_name, name));
  }
  return structure_type(
      cx, kernel_structure(cx, function, captured, call.keywords, call.argument(SIZE_MAX, "signatures"), call.loc));
}

TypeRef construct_named(Context& cx, const std::string& identity, const StaticCall& call) {
  Structure tuple{.family = "tuple", .text = identity};
  for (const std::string& name : call.keyword_order) {
    tuple.names.push_back(name);
    if (tuple.members.emplace_back(denoted_type(cx, call.keywords.at(name))) == nullptr) return nullptr;
  }
  return structure_type(cx, std::move(tuple));
}

TypeRef construct_from_text(Context& cx, const std::string& name, const std::string& text, const StaticCall& call,
                            const std::string& home) {
  if (name == "text" || name == "module" || name == "overloaded") return family_value(cx, name, text);
  if (name == "member" || name == "int_member") return member_type(cx, text, name == "int_member");
  if (name == "name") return dotted_value(cx, text);
  if (name == "function") return construct_function(cx, text, call, home);
  if (name == "named") return construct_named(cx, text, call);
  if (name != "named_class") return nullptr;
  std::vector<std::string> fields;
  for (size_t index = 1; index < call.arguments.size(); ++index) {
    const std::string* field = text_of_constant(cx, call.arguments[index]);
    if (field == nullptr) return nullptr;
    fields.push_back(*field);
  }
  return named_class_type(cx, text, std::move(fields));
}

TypeRef construct_own_type(Context& cx, const std::string& name, const StaticCall& call, const std::string& home) {
  if (const TypeRef type = taichi::read_spelling(cx, name, call, home)) return type;
  if (call.arguments.empty()) return nullptr;
  if (name == "literal") return structure_of(cx, call.arguments[0], "literal") != nullptr ? call.arguments[0] : nullptr;
  if (const std::string* text = text_of_constant(cx, call.arguments[0]))
    return construct_from_text(cx, name, *text, call, home);
  const TypeRef first = denoted_type(cx, call.arguments[0]);
  if (first == nullptr) return nullptr;
  if (name == "dtype" || name == "type") return call.arguments[0];
  if (name == "readonly") return read_only_array(cx, first);
  if (structure_of(cx, first, "function") == nullptr) return nullptr;
  if (name == "vectorized") return vectorized_type(cx, first, "");
  if (name == "stencil") return stencil_type(cx, first, call.keywords);
  const std::string* layout = text_of_constant(cx, call.argument(1, "layout"));
  return name == "guvectorized" && layout != nullptr ? vectorized_type(cx, first, *layout) : nullptr;
}

// The first name in the text of a type that is none of those that pyxc reads.
std::string unknown_word(Context& cx, const syntax::Expr& expr) {
  const auto* name = expr.as<syntax::Name>();
  const std::vector<std::string>& constructors = numba_type_constructors();
  if (name != nullptr && spelled_type(cx, name->id) == nullptr &&
      std::find(constructors.begin(), constructors.end(), name->id) == constructors.end()) {
    return name->id;
  }
  std::string found;
  syntax::for_each_child(expr, [&](const syntax::Expr& child) {
    if (found.empty()) found = unknown_word(cx, child);
  });
  return found;
}

bool is_unsupported_numba_type(const std::string& word) {
  static const std::set<std::string> kWords{"float16",      "f2",      "Record",         "CPointer",      "voidptr",
                                            "FunctionType", "CharSeq", "UnicodeCharSeq", "Bytes",         "npy_rng",
                                            "Literal",      "types",   "numba",          "IntegerLiteral"};
  return kWords.contains(word);
}

}  // namespace

TypeRef dotted_value(Context& cx, std::string name) {
  for (const std::string_view package : {"numba.core.types.", "numba.core.decorators.", "numba.core.extending."}) {
    if (name.starts_with(package)) name.erase(std::string_view("numba").size(), std::string_view(".core").size());
  }
  if (name.starts_with("numba.decorators.")) name = "numba" + name.substr(name.rfind('.'));
  const size_t dot = name.rfind('.');
  const std::string owner = name.substr(0, dot == std::string::npos ? 0 : dot);
  const TypeRef type = owner == "numba" || owner == "numba.types" ? spelled_type(cx, name.substr(dot + 1)) : nullptr;
  return type != nullptr ? type_as_value(cx, type) : family_value(cx, "name", std::move(name));
}

bool is_numba_export(Context& cx, const std::string& name) {
  static const std::set<std::string> kNames{"jit", "njit", "vectorize", "guvectorize", "stencil", "types", "optional"};
  return kNames.contains(name) || (name != "bool" && spelled_type(cx, name) != nullptr);
}

const std::vector<std::string>& numba_type_names() {
  static const auto kNames = [] {
    std::vector<std::string> names{"none", "void", "unicode_type", "string"};
    for (const auto& [name, meaning] : number_spellings()) names.push_back(name);
    return names;
  }();
  return kNames;
}

const std::vector<std::string>& numba_type_constructors() {
  static const std::vector<std::string> kNames{
      "Array", "Tuple",   "UniTuple", "NamedTuple", "NamedUniTuple", "Optional", "optional",   "List",       "ListType",
      "Set",   "SetType", "DictType", "DType",      "NumberClass",   "Omitted",  "NPDatetime", "NPTimedelta"};
  return kNames;
}

TypeRef type_as_value(Context& cx, TypeRef type) { return type_value(cx, type, {})->type; }

TypeRef denoted_type(Context& cx, TypeRef value) {
  const Structure* known = value != nullptr ? structure_of(cx, value) : nullptr;
  return known != nullptr && (known->family == "dtype" || known->family == "type") ? known->argument : nullptr;
}

TypeRef array_of_steps(Context& cx, TypeRef element, const std::vector<bool>& steps) {
  if (steps.empty() || std::ssize(steps) > kMostSpelledAxes) return nullptr;
  const Layout layout = steps.back() ? Layout::C : steps.front() ? Layout::Fortran : Layout::Any;
  return spelled_array(cx, element, steps.size(), layout);
}

TypeRef array_of_slices(Context& cx, TypeRef element, const syntax::Expr& index) {
  const auto* tuple = index.as<syntax::Tuple>();
  std::vector<bool> steps;
  for (const syntax::Expr* each : tuple != nullptr ? tuple->elements : syntax::Exprs{&index}) {
    const auto* slice = each->as<syntax::Slice>();
    if (slice == nullptr) return nullptr;
    const auto* step = slice->step != nullptr ? slice->step->as<syntax::IntLiteral>() : nullptr;
    steps.push_back(step != nullptr && step->value == uint64_t{1});
  }
  return array_of_steps(cx, element, steps);
}

TypeRef construct_type(Context& cx, const std::string& name, const StaticCall& call, const std::string* home) {
  if (!name.starts_with(kTypesPrefix) && name != "numba.optional") return nullptr;
  const std::string word = name.substr(name.rfind('.') + 1);
  const TypeRef type = construct_numba_type(cx, word, call);
  return type == nullptr && home != nullptr ? construct_own_type(cx, word, call, *home) : type;
}

TypeRef signature_value(Context& cx, TypeRef result, const StaticCall& call) {
  if (denoted_types(cx, &call.arguments) && call.keywords.empty())
    return structure_type(cx, {.family = "signature", .members = call.arguments, .argument = result});
  return opaque_value(cx);
}

TypeRef as_signature(Context& cx, TypeRef value, Loc loc) {
  const std::string* text = text_of_constant(cx, value);
  const syntax::Expr* written = nullptr;
  if (text != nullptr) {
    written = syntax::parse_expression("(" + *text + "\n)", loc, {.cython = false}, cx.tree);
    if (written == nullptr) reject(loc, fmt::format("{} is not a signature", syntax::text_repr(*text)));
    value = static_type_expression(cx, *written, cx.module.name);
    if (denoted_type(cx, value) != nullptr) value = tuple_type(cx, {value});
  }
  if (const Structure* tuple = structure_of(cx, value, "tuple")) value = signature_value(cx, nullptr, {tuple->members});
  if (structure_of(cx, value, "signature") != nullptr) return value;
  if (written == nullptr) reject_unsupported(loc, "this signature is not known until the module runs");
  const std::string word = unknown_word(cx, *written);
  if (is_unsupported_numba_type(word)) reject_unsupported(loc, fmt::format("the type '{}' is not supported yet", word));
  reject(loc, word.empty() ? fmt::format("{} is not a signature", syntax::text_repr(*text))
                           : fmt::format("there is no type '{}'", word));
}

TypeRef read_type(Context& cx, const syntax::Expr& expr, const std::string& home) {
  const TypeRef type = denoted_type(cx, static_type_expression(cx, expr, home));
  if (type == nullptr) reject(expr.loc, fmt::format("'{}' is not a type", syntax::unparse(expr)));
  return type;
}

}  // namespace pyxc::sema::kernels
