#include "sema/numbers.h"

#include <cmath>

namespace pyxc::sema {
namespace {

using types::Binary;

struct EnumeratorValues {
  std::map<std::string, int64_t> by_cname;
};

// An extern typedef may be wider than it is declared.
int widest_bits(TypeRef type) { return type->is_approximate ? std::max(type->bits, 64) : type->bits; }

const char* constant_operator(Binary op) {
  switch (op) {
    case Binary::Add:
    case Binary::AddChecked: return "+";
    case Binary::Subtract:
    case Binary::SubtractChecked: return "-";
    case Binary::Multiply:
    case Binary::MultiplyChecked: return "*";
    case Binary::DivideC:
    case Binary::TrueDivide:
    case Binary::FloorDivide: return "/";
    case Binary::RemainderC:
    case Binary::Modulo: return "%";
    case Binary::ShiftLeft:
    case Binary::ShiftLeftChecked: return "<<";
    case Binary::ShiftRight: return ">>";
    case Binary::And: return "&";
    case Binary::Or: return "|";
    case Binary::Xor: return "^";
    default: return nullptr;
  }
}

std::optional<int64_t> constant_binary(std::string_view op, Wide a, Wide b) {
  const bool divides = op == "/" || op == "%";
  const bool shifts = op == "<<" || op == ">>";
  if ((divides && (a < 0 || b <= 0)) || (shifts && (b < 0 || b > 62))) return std::nullopt;
  Wide result = 0;
  switch (op[0]) {
    case '+': result = a + b; break;
    case '-': result = a - b; break;
    case '*': result = a * b; break;
    case '/': result = a / b; break;
    case '%': result = a % b; break;
    case '<': result = a * (Wide{1} << b); break;
    case '>': result = a >> b; break;
    case '&': result = a & b; break;
    case '|': result = a | b; break;
    default: result = a ^ b; break;
  }
  if (result < INT64_MIN || result > INT64_MAX) return std::nullopt;
  return static_cast<int64_t>(result);
}

}  // namespace

std::optional<Wide> literal_value(const Expr* expr) {
  if (expr->kind != ExprKind::Integer) return std::nullopt;
  return expr->type->is_signed ? Wide{expr->integer} : Wide{static_cast<uint64_t>(expr->integer)};
}

std::string decimal(Wide value) {
  if (value < 0) return "-" + decimal(-value);
  return (value >= 10 ? decimal(value / 10) : "") + static_cast<char>('0' + static_cast<int>(value % 10));
}

Expr* wide_literal(Context& cx, Wide value, Loc loc) {
  if (value >= INT64_MIN && value <= INT64_MAX) return integer_literal(cx, static_cast<int64_t>(value), loc);
  if (value < 0 || value > UINT64_MAX) {
    return constant(cx, {.kind = checked::Constant::Kind::Int, .text = decimal(value)}, loc);
  }
  Expr* result = integer(cx, cx.types.ulonglong, static_cast<int64_t>(value), loc);
  result->exactness = Exactness::Exact;
  return result;
}

int magnitude_bits(const Expr* integer) {
  if (const auto value = literal_value(integer)) {
    int bits = 0;
    while ((Wide{1} << bits) < (*value < 0 ? -*value : *value)) ++bits;
    return bits;
  }
  if (integer->magnitude_bits >= 0) return integer->magnitude_bits;
  return widest_bits(integer->type) - (integer->type->is_signed ? 1 : 0);
}

bool non_negative(const Expr* integer) {
  if (const auto value = literal_value(integer)) return *value >= 0;
  return integer->non_negative || !integer->type->is_signed;
}

bool always_fits(const Expr* integer, TypeRef type) {
  const int value_bits = type->bits - (type->is_signed ? 1 : 0);
  if (const auto value = literal_value(integer)) {
    return *value < (Wide{1} << value_bits) && *value >= (type->is_signed ? -(Wide{1} << value_bits) : 0);
  }
  if (types::same(integer->type, type) && integer->type->cname == type->cname) return true;
  if (!type->is_signed && !non_negative(integer)) return false;
  return widest_bits(integer->type) - (integer->type->is_signed ? 1 : 0) <= value_bits ||
         magnitude_bits(integer) < value_bits;
}

bool is_literal_of(const Expr* value, TypeRef type) {
  if (value->kind != ExprKind::Integer || !type->is(Kind::Integer)) return false;
  return type->is_approximate ? value->integer >= 0 && value->integer <= INT8_MAX : always_fits(value, type);
}

bool stands_for_character(const Expr* expr) {
  return expr->type->character == types::Character::Unicode && expr->exactness != Exactness::Declared;
}

std::vector<uint32_t> code_points(std::string_view utf8) {
  std::vector<uint32_t> codes;
  for (const char each : utf8) {
    const uint32_t byte = static_cast<unsigned char>(each);
    if ((byte & 0xC0U) == 0x80U && !codes.empty()) {
      codes.back() = (codes.back() << 6U) | (byte & 0x3FU);
    } else if (byte < 0x80U) {
      codes.push_back(byte);
    } else {
      codes.push_back(byte & (byte >= 0xF0U ? 0x07U : byte >= 0xE0U ? 0x0FU : 0x1FU));
    }
  }
  return codes;
}

std::optional<uint32_t> only_character(const Expr* expr) {
  if (expr->kind != ExprKind::Constant) return std::nullopt;
  const std::string& text = expr->constant->text;
  if (expr->constant->kind == checked::Constant::Kind::Bytes && text.size() == 1) {
    return static_cast<unsigned char>(text[0]);
  }
  if (expr->constant->kind != checked::Constant::Kind::Str || text.size() > 4) return std::nullopt;
  const std::vector<uint32_t> codes = code_points(text);
  return codes.size() == 1 ? std::optional(codes[0]) : std::nullopt;
}

void record_enumerator(Context& cx, const std::string& cname, int64_t value) {
  cx.part<EnumeratorValues>().by_cname[cname] = value;
}

std::optional<int64_t> constant_integer(Context& cx, const Expr* expr) {
  if (expr->c_version != nullptr && expr->type->is_object()) expr = expr->c_version;
  if (!expr->type->is_integral()) return std::nullopt;
  switch (expr->kind) {
    case ExprKind::Integer: return expr->integer;
    case ExprKind::Symbol: {
      const auto& values = cx.part<EnumeratorValues>().by_cname;
      const auto found = values.find(expr->text);
      return found == values.end() ? std::nullopt : std::optional(found->second);
    }
    case ExprKind::Cast: {
      const auto value = constant_integer(cx, expr->operands[0]);
      return value && always_fits(integer_literal(cx, *value, expr->loc), expr->type) ? value : std::nullopt;
    }
    case ExprKind::Binary: {
      const char* op = constant_operator(expr->binary);
      const auto a = constant_integer(cx, expr->operands[0]);
      const auto b = constant_integer(cx, expr->operands[1]);
      return op != nullptr && a && b ? constant_binary(op, *a, *b) : std::nullopt;
    }
    default: return std::nullopt;
  }
}

std::optional<std::string> constant_text(const Expr* expr) {
  if (expr->c_version != nullptr && expr->type->is_object()) expr = expr->c_version;
  std::vector<std::string> parts;
  for (const Expr* operand : expr->operands) {
    auto text = constant_text(operand);
    if (!text) return std::nullopt;
    parts.push_back(std::move(*text));
  }
  switch (expr->kind) {
    case ExprKind::Integer:
      if (expr->type->is_signed && expr->integer == INT64_MIN) return "INT64_MIN";
      return decimal(*literal_value(expr)) + (expr->type->is_signed || expr->integer >= 0 ? "" : "ULL");
    case ExprKind::Float:
      if (std::isinf(expr->real)) return expr->real < 0 ? "-HUGE_VAL" : "HUGE_VAL";
      return fmt::format("{:#}", expr->real);
    case ExprKind::Symbol: return expr->text;
    case ExprKind::Zero: return expr->type->is_pointer_like() ? "NULL" : "0";
    case ExprKind::SizeOf: return "sizeof(" + types::c_declaration(expr->named_type) + ")";
    case ExprKind::Variable:
      if (expr->variable->storage != Variable::Storage::Extern) return std::nullopt;
      return expr->variable->cname;
    case ExprKind::Cast: return "((" + types::c_declaration(expr->type) + ")" + parts[0] + ")";
    case ExprKind::Unary:
      if (expr->unary == types::Unary::Conjugate) return std::nullopt;
      return fmt::format("({} {})",
                         expr->unary == types::Unary::Invert ? '~'
                         : expr->unary == types::Unary::Not  ? '!'
                                                             : '-',
                         parts[0]);
    case ExprKind::Binary:
      if (const char* op = constant_operator(expr->binary)) return fmt::format("({} {} {})", parts[0], op, parts[1]);
      return std::nullopt;
    default: return std::nullopt;
  }
}

}  // namespace pyxc::sema
