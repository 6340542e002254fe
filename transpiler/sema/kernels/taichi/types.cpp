// Taichi's types in declaration files and tables, and their values as runtime/numba/taichi passes them.
#include <cstdlib>

#include "sema/kernels/boxing.h"
#include "sema/kernels/taichi/dialect.h"
#include "sema/kernels/type_text.h"

namespace pyxc::sema::kernels::taichi {
namespace {

constexpr int64_t kMostEntries = 4096;
constexpr int64_t kMostFieldAxes = 12;

bool has_named_members(const std::string& family) {
  return family == "record" || family == "record_field" || family == "instance";
}

int64_t count_argument(Context& cx, const StaticCall& call, size_t index, const char* name) {
  const TypeRef given = call.argument(index, name);
  return given != nullptr ? integer_of_constant(cx, given).value_or(-1) : 0;
}

TypeRef read_function(Context& cx, const StaticCall& call, const std::string& home) {
  const std::string* identity = text_of_constant(cx, call.argument(0, "source"));
  if (identity == nullptr) return nullptr;
  Structure function{.family = "function",
                     .text = "taichi",
                     .integer = count_argument(cx, call, 2, "bits") == 64 ? 64 : 32,
                     .source = &find_user_function(cx, *identity, home, call.loc).source,
                     .settings = {.fastmath = true, .parallel = true, .checks_division = false, .offloads = true}};
  if (const TypeRef given = call.argument(1, "captured")) {
    const Structure* captured = structure_of(cx, given, "mapping");
    if (captured == nullptr) return nullptr;
    for (const auto& [name, value] : mapping_items(*captured)) {
      function.names.push_back(name);
      if (function.members.emplace_back(denoted_type(cx, value)) == nullptr) return nullptr;
    }
  }
  return structure_type(cx, std::move(function));
}

TypeRef read_named_members(Context& cx, const std::string& family, const StaticCall& call) {
  Structure whole{.family = family, .names = call.keyword_order};
  if (const std::string* owner = call.arguments.empty() ? nullptr : text_of_constant(cx, call.arguments[0]))
    whole.text = *owner;
  for (const std::string& name : whole.names) {
    const TypeRef member = whole.members.emplace_back(denoted_type(cx, call.keywords.at(name)));
    if (member == nullptr || (family == "record_field" && !is_field(cx, member))) return nullptr;
  }
  return family != "instance" && whole.names.empty() ? nullptr : structure_type(cx, std::move(whole));
}

TypeRef read_field(Context& cx, TypeRef element, int64_t rank, bool has_offsets) {
  const TypeRef held = number_within(cx, element);
  const TypeRef number = held == half_type(cx) ? integer_type(cx, 16, false) : held;
  if (!number->is_real() || rank < 0 || rank > kMostFieldAxes) return nullptr;
  Types members(static_cast<size_t>(has_offsets ? 2 * rank : rank) + 1, cx.types.int_);
  members[0] = array_type(cx, number, 1, Layout::C);
  return structure_type(cx,
                        {.family = "field", .members = members, .integer = has_offsets ? 1 : 0, .argument = element});
}

}  // namespace

TypeRef read_spelling(Context& cx, const std::string& word, const StaticCall& call, const std::string& home) {
  if (word == "taichi") return read_function(cx, call, home);
  if (has_named_members(word)) return read_named_members(cx, word, call);
  if (call.arguments.empty()) return nullptr;
  if (word == "floating") return count_argument(cx, call, 0, "bits") == 16 ? half_type(cx) : nullptr;
  if (const std::string* text = text_of_constant(cx, call.arguments[0]))
    return word == "unusable" ? family_value(cx, word, *text) : nullptr;
  const TypeRef first = denoted_type(cx, call.arguments[0]);
  if (first == nullptr) return nullptr;
  if (word == "unbound" && is_function(cx, first)) return structure_type(cx, {.family = word, .members = {first}});
  if (word == "field")
    return read_field(cx, first, count_argument(cx, call, 1, "rank"), count_argument(cx, call, 2, "offset") == 1);
  if (word != "matrix" || (!first->is_real() && first != half_type(cx))) return nullptr;
  const int64_t rows = count_argument(cx, call, 1, "rows");
  const int64_t columns = count_argument(cx, call, 2, "columns");
  if (rows < 1 || columns < 0 || rows > kMostEntries / std::max<int64_t>(columns, 1)) return nullptr;
  return matrix_type(cx, first, static_cast<size_t>(rows), static_cast<size_t>(columns));
}

std::string spelling(Context& cx, TypeRef type) {
  const Structure& known = *structure_of(cx, type);
  const std::string& family = known.family;
  const auto first = [&] { return type_text(cx, known.members[0]); };
  if (family == "matrix") return fmt::format("matrix({}, {}, {})", first(), rows_of(known), known.integer);
  if (family == "field") {
    return fmt::format("field({}, {}{})", type_text(cx, known.argument),
                       (std::ssize(known.members) - 1) / (1 + known.integer), known.integer != 0 ? ", offset=1" : "");
  }
  if (family == "half") return "floating(16)";
  if (family == "unbound") return fmt::format("unbound({})", first());
  if (family == "unusable") return fmt::format("unusable(\"{}\")", known.text);
  if (!has_named_members(family) && !is_function(cx, type)) return {};
  std::string members = family != "function" && !known.text.empty() ? '"' + known.text + '"' : "";
  for (size_t index = 0; index < known.names.size(); ++index) {
    const std::string key = family == "function" ? '"' + known.names[index] + "\": " : known.names[index] + "=";
    members += (members.empty() ? "" : ", ") + key + type_text(cx, known.members[index]);
  }
  if (family != "function") return fmt::format("{}({})", family, members);
  return fmt::format("taichi(\"{}\", {{{}}}, {})", user_function(cx, known.source)->identity(), members, known.integer);
}

// Each comes as a tuple of its members.
Expr* from_python(Context& cx, Expr* object, TypeRef type) {
  const Structure& known = *structure_of(cx, type);
  const std::string& family = known.family;
  if (!has_named_members(family) && family != "matrix" && family != "field" && family != "unbound" &&
      !is_function(cx, type))
    return nullptr;
  const Loc loc = object->loc;
  emit_evaluate(
      cx, primitive(cx, "kernel_check_tuple", {object, integer_literal(cx, std::ssize(known.members), loc)}, loc));
  return assembled(cx, type, loc, [&](size_t index, TypeRef held) {
    Expr* position = integer_literal(cx, static_cast<int64_t>(index), loc);
    return unbox(cx, primitive(cx, "kernel_tuple_item", {object, position}, loc), held);
  });
}

bool is_function(Context& cx, TypeRef type) {
  const Structure* function = structure_of(cx, type, "function");
  return function != nullptr && function->text == "taichi";
}

TypeRef with_call_state(Context& cx, TypeRef kernel) {
  if (!is_function(cx, kernel)) return kernel;
  Structure function = *structure_of(cx, kernel);
  function.names.emplace_back(kCallState);
  function.members.push_back(
      tuple_type(cx, {cx.types.ulong, cx.types.bool8, array_type(cx, cx.types.int_, 1, Layout::C)}));
  return structure_type(cx, std::move(function));
}

TypeRef generalised(Context& cx, TypeRef type, int64_t least) {
  const Structure* known = structure_of(cx, type);
  if (known == nullptr) return type;
  if (known->family == "literal") {
    const bool fits = known->integer >= INT32_MIN && known->integer <= INT32_MAX;
    return fits && !known->argument->is(Kind::Bool) && std::abs(known->integer) >= least ? cx.types.int_ : type;
  }
  Structure wider = *known;
  for (TypeRef& member : wider.members) member = generalised(cx, member, least);
  return structure_type(cx, std::move(wider));
}

bool governs(Context& cx, const Frame& frame) {
  const Instance* instance = current_instance(cx);
  if (instance == nullptr || frame.source == nullptr || !is_function(cx, instance->callee)) return false;
  return !frame.is_library || frame.source->module.starts_with("kernels.taichi_");
}

}  // namespace pyxc::sema::kernels::taichi
