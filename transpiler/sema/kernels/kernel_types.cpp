// Numbers, arrays and structures as types: how each is made, told apart and named.
#include "sema/kernels/kernel_types.h"

#include <algorithm>

#include "base/limits.h"
#include "sema/kernels/kernels.h"

namespace pyxc::sema::kernels {
namespace {

constexpr size_t kMostMembers = 10'000;

struct StructureTable {
  std::map<Structure, TypeRef> types;
  std::map<TypeRef, const Structure*> structures;
};

std::string described_members(Context& cx, const Structure& structure) {
  std::string text;
  for (const TypeRef member : structure.members) text += (text.empty() ? "" : ", ") + describe(cx, member);
  return text;
}

std::string described_structure(Context& cx, const Structure& structure) {
  const std::string& family = structure.family;
  if (family == "none") return "None";
  if (family == "text") return fmt::format("'{}'", structure.text);
  if (family == "literal") return std::to_string(structure.integer);
  if (family == "name" || family == "module") return structure.text;
  if (family == "function") return "function " + structure.source->qualified_name;
  if (family == "closure") return "inner function";
  if (family == "optional") return describe(cx, structure.members[1]) + " or None";
  if (family == "datetime" || family == "timedelta") {
    const std::string& unit = structure_of(cx, structure.members[1])->text;
    return unit.empty() ? family + "64" : fmt::format("{}64[{}]", family, unit);
  }
  if (family == "tuple") {
    return fmt::format("{}({}{})", structure.text, described_members(cx, structure),
                       structure.members.size() == 1 ? "," : "");
  }
  if (family == "matrix") {
    const std::string number = describe(cx, structure.members[0]);
    const int64_t count = std::ssize(structure.members);
    return structure.integer == 0
               ? fmt::format("vector({}, {})", count, number)
               : fmt::format("matrix({}, {}, {})", count / structure.integer, structure.integer, number);
  }
  if (structure.argument != nullptr) return fmt::format("{}({})", family, describe(cx, structure.argument));
  // The types that a family of the library holds say more than its other members do.
  std::string arguments;
  for (const TypeRef member : structure.members) {
    const Structure* held = structure_of(cx, member);
    if (held == nullptr || (held->family != "type" && held->family != "dtype")) continue;
    arguments += (arguments.empty() ? "" : ", ") + describe(cx, held->argument);
  }
  return arguments.empty() ? family : fmt::format("{}[{}]", family, arguments);
}

}  // namespace

TypeRef integer_type(Context& cx, int bits, bool is_signed) {
  switch (bits) {
    case 8: return cx.types.scalar(is_signed ? "signed char" : "unsigned char");
    case 16: return cx.types.scalar(is_signed ? "short" : "unsigned short");
    case 32: return is_signed ? cx.types.int_ : cx.types.uint;
    case 64: return is_signed ? cx.types.long_ : cx.types.ulong;
    default: return nullptr;
  }
}

TypeRef number_type(Context& cx, std::string_view name) {
  static const std::map<std::string_view, const char*> kScalars = {{"int8", "signed char"},
                                                                   {"int16", "short"},
                                                                   {"int32", "int"},
                                                                   {"int64", "long"},
                                                                   {"uint8", "unsigned char"},
                                                                   {"uint16", "unsigned short"},
                                                                   {"uint32", "unsigned int"},
                                                                   {"uint64", "unsigned long"},
                                                                   {"intp", "long"},
                                                                   {"uintp", "unsigned long"},
                                                                   {"int_", "long"},
                                                                   {"uint", "unsigned long"},
                                                                   {"intc", "int"},
                                                                   {"uintc", "unsigned int"},
                                                                   {"byte", "signed char"},
                                                                   {"ubyte", "unsigned char"},
                                                                   {"short", "short"},
                                                                   {"ushort", "unsigned short"},
                                                                   {"long", "long"},
                                                                   {"ulong", "unsigned long"},
                                                                   {"longlong", "long"},
                                                                   {"ulonglong", "unsigned long"},
                                                                   {"float32", "float"},
                                                                   {"float64", "double"},
                                                                   {"single", "float"},
                                                                   {"double", "double"},
                                                                   {"complex64", "float complex"},
                                                                   {"complex128", "double complex"},
                                                                   {"csingle", "float complex"},
                                                                   {"cdouble", "double complex"}};
  if (name == "bool" || name == "bool_" || name == "boolean") return cx.types.bool8;
  const auto found = kScalars.find(name);
  return found == kScalars.end() ? nullptr : cx.types.scalar(found->second);
}

TypeRef kernel_number(Context& cx, TypeRef c_type) {
  if (c_type->is(Kind::Bool)) return cx.types.bool8;
  if (c_type->is_integral()) return integer_type(cx, c_type->bits, c_type->is_signed);
  if (c_type->is(Kind::Float))
    return c_type->bits > 64 ? nullptr : c_type->bits == 32 ? cx.types.float_ : cx.types.double_;
  const TypeRef part = c_type->is(Kind::Complex) ? kernel_number(cx, c_type->element) : nullptr;
  return part == nullptr ? nullptr : cx.types.complex_of(part);
}

std::string number_name(TypeRef number) {
  if (number->is(Kind::Bool)) return "bool";
  const char* kind = number->is(Kind::Complex) ? "complex"
                     : number->is(Kind::Float) ? "float"
                     : number->is_signed       ? "int"
                                               : "uint";
  return fmt::format("{}{}", kind, number->bits);
}

TypeRef array_type(Context& cx, TypeRef element, size_t rank, Layout layout) {
  std::vector<types::Axis> axes(rank, layout == Layout::Any ? types::Axis::Strided : types::Axis::Follow);
  if (rank != 0 && layout != Layout::Any) (layout == Layout::C ? axes.back() : axes.front()) = types::Axis::Contiguous;
  return cx.types.ndarray(element, axes);
}

Layout layout_of(TypeRef array) {
  const std::vector<types::Axis>& axes = array->axes;
  if (axes.empty()) return Layout::C;
  if (std::count(axes.begin(), axes.end(), types::Axis::Strided) != 0) return Layout::Any;
  if (axes.back() == types::Axis::Contiguous) return Layout::C;
  return axes.front() == types::Axis::Contiguous ? Layout::Fortran : Layout::Any;
}

TypeRef structure_type(Context& cx, Structure structure) {
  // One that is written out in the source always fits.
  if (structure.members.size() > kMostMembers &&
      structure.members.size() > cx.sources.file(cx.module.file).text.size()) {
    throw limits::Exceeded(fmt::format("a tuple here has over {} items", kMostMembers), "use an array");
  }
  auto& table = cx.part<StructureTable>();
  if (const auto found = table.types.find(structure); found != table.types.end()) return found->second;
  types::Record record{.name = described_structure(cx, structure), .is_complete = true};
  for (size_t index = 0; index < structure.members.size(); ++index) {
    const TypeRef member = structure.members[index];
    if (is_static(cx, member)) continue;
    const std::string name = fmt::format("f{}", index);
    record.fields.push_back({name, name, member});
    record.is_managed |= member->is_managed();
  }
  record.is_extern = record.fields.empty();
  record.cname = record.is_extern ? "char" : "struct " + cx.unique_cname("kernel_", structure.family);
  const TypeRef type = cx.types.record(std::move(record));
  table.structures[type] = &table.types.emplace(std::move(structure), type).first->first;
  return type;
}

const Structure* structure_of(Context& cx, TypeRef type) {
  if (!type->is(Kind::Record)) return nullptr;
  const auto& structures = cx.part<StructureTable>().structures;
  const auto found = structures.find(type->unqualified);
  return found == structures.end() ? nullptr : found->second;
}

const Structure* structure_of(Context& cx, TypeRef type, std::string_view family) {
  const Structure* structure = structure_of(cx, type);
  return structure != nullptr && structure->family == family ? structure : nullptr;
}

std::string family_of(Context& cx, TypeRef type) {
  if (const Structure* structure = structure_of(cx, type)) return structure->family;
  if (type->is_numeric()) return "number";
  if (type->is(Kind::Pointer)) return "pointer";
  return type->is_view() ? "array" : "object";
}

bool is_static(Context& cx, TypeRef type) { return structure_of(cx, type) != nullptr && type->record->fields.empty(); }

std::string describe(Context& cx, TypeRef type) {
  if (type->is_numeric()) return number_name(type);
  if (type->is_object()) return "object";
  if (!type->is_view()) return type->name;
  std::string axes;
  for (const types::Axis axis : type->axes) {
    axes += fmt::format("{}{}", axes.empty() ? "" : ", ", axis == types::Axis::Contiguous ? "::1" : ":");
  }
  return fmt::format("{}{}[{}]", type->element->is_const ? "const " : "", describe(cx, type->element),
                     axes.empty() ? "()" : axes);
}

TypeRef none_type(Context& cx) { return structure_type(cx, {.family = "none"}); }

TypeRef tuple_type(Context& cx, std::vector<TypeRef> members) {
  return structure_type(cx, {.family = "tuple", .members = std::move(members)});
}

TypeRef optional_type(Context& cx, TypeRef value) {
  if (value == none_type(cx) || structure_of(cx, value, "optional") != nullptr) return value;
  return structure_type(cx, {.family = "optional", .members = {cx.types.bool8, value}});
}

TypeRef literal_type(Context& cx, const Expr* constant) {
  if (constant->kind != ExprKind::Integer) return constant->type;
  return structure_type(cx, {.family = "literal", .integer = constant->integer, .argument = constant->type});
}

}  // namespace pyxc::sema::kernels
