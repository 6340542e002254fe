// The builtin functions, string methods and predefined names of compile-time expressions.
#include <sys/utsname.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "sema/compile_time_values.h"
#include "syntax/encoding.h"
#include "syntax/unparse.h"

namespace pyxc::sema::compile_time {
namespace {

using syntax::BinaryOperator;

bool sorts_before(const Value& left, const Value& right) { return holds(syntax::CompareOperator::Lt, left, right); }

std::string with_sign(Integer value, const char* prefix, int base) {
  return (value < 0 ? "-" : "") + (prefix + digits_of(value, base));
}

Value truncated(double value) {
  if (!std::isfinite(value)) raise("cannot convert an infinity or a NaN to an integer");
  if (std::fabs(value) >= 0x1p127) refuse("a compile-time integer of over 127 bits");
  return of_int(static_cast<Integer>(value));
}

Value integer_from_text(std::string_view text, Integer base) {
  if (base < 2 || base > 36) refuse("this base at compile time");
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if ((base == 16 && text.starts_with("0x")) || (base == 8 && text.starts_with("0o")) ||
      (base == 2 && text.starts_with("0b"))) {
    text.remove_prefix(2);
  }
  return of_int(parse_digits(text, static_cast<int>(base)) * (negative ? -1 : 1));
}

Value float_from_text(const Value& value) {
  const std::string_view text = std::string_view(value.text).substr(value.text.starts_with('+') ? 1 : 0);
  double result = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), result);
  if (error != std::errc() || stop != text.data() + text.size()) raise("could not convert to float: " + repr(value));
  return of_float(result);
}

Value range_of(const Values& arguments) {
  constexpr size_t kMaxLength = 1 << 20;
  const bool has_start = arguments.size() > 1;
  const Value stop = of_int(to_integer(arguments[has_start ? 1 : 0]));
  const Value step = of_int(arguments.size() == 3 ? to_integer(arguments[2]) : 1);
  if (step.integer == 0) raise("range() arg 3 must not be zero");
  Values items;
  for (Value next = of_int(has_start ? to_integer(arguments[0]) : 0);
       step.integer > 0 ? next.integer < stop.integer : next.integer > stop.integer;
       next = apply(BinaryOperator::Add, next, step)) {
    if (items.size() == kMaxLength) refuse("so long a compile-time sequence");
    items.push_back(next);
  }
  return of_items(Value::Kind::List, std::move(items));
}

std::optional<Value> call_on_scalar(const std::string& name, const Value& value) {
  if (name == "bool") return of_bool(is_true(value));
  if (name == "str" || name == "unicode") return of_text(str(value));
  if (name == "repr") return of_text(repr(value));
  if (name == "hex") return of_text(with_sign(to_integer(value), "0x", 16));
  if (name == "oct") return of_text(with_sign(to_integer(value), "0o", 8));
  if (name == "bin") return of_text(with_sign(to_integer(value), "0b", 2));
  if (name == "chr") {
    if (to_integer(value) < 0 || value.integer > 0x10FFFF) raise("chr() arg not in range(0x110000)");
    std::string text;
    syntax::append_utf8(text, static_cast<char32_t>(value.integer));
    return of_text(text);
  }
  if (value.is_string()) {
    if (name == "int" || name == "long") return integer_from_text(value.text, 10);
    if (name == "float") return float_from_text(value);
    if (name != "ord") return std::nullopt;
    const Values characters = items_of(value);
    if (characters.size() != 1) raise("ord() expected a character");
    size_t offset = 0;
    return characters[0].is_integer() ? characters[0] : of_int(syntax::next_code_point(value.text, offset));
  }
  if (!value.is_number()) return std::nullopt;
  const bool whole = value.is_integer();
  if (name == "int" || name == "long") return whole ? of_int(value.integer) : truncated(value.real);
  if (name == "round") return whole ? of_int(value.integer) : truncated(std::nearbyint(value.real));
  if (name == "float") return of_float(value.as_real());
  if (name != "abs") return std::nullopt;
  return whole ? of_int(std::max(value.integer, -value.integer)) : of_float(std::fabs(value.real));
}

std::optional<Value> call_on_sequence(const std::string& name, const Value& sequence) {
  if (!sequence.is_string() && !sequence.is_collection()) return std::nullopt;
  Values items = items_of(sequence);
  if (name == "len") return of_int(static_cast<Integer>(items.size()));
  if (name == "all") return of_bool(std::all_of(items.begin(), items.end(), is_true));
  if (name == "any") return of_bool(std::any_of(items.begin(), items.end(), is_true));
  if (name == "tuple") return of_items(Value::Kind::Tuple, std::move(items));
  if (name == "sum") {
    Value total = of_int(0);
    for (const Value& item : items) total = apply(BinaryOperator::Add, total, item);
    return total;
  }
  if (name == "sorted") {
    std::stable_sort(items.begin(), items.end(), sorts_before);
  } else if (name == "reversed") {
    std::reverse(items.begin(), items.end());
  } else if (name != "list") {
    return std::nullopt;
  }
  return of_items(Value::Kind::List, std::move(items));
}

}  // namespace

std::string type_name(const Value& value) {
  constexpr const char* kNames[] = {"NoneType", "bool", "int", "float", "str", "bytes", "tuple", "list"};
  return kNames[static_cast<size_t>(value.kind)];
}

std::string digits_of(Integer value, int base) {
  std::string reversed;
  for (value = std::max(value, -value); value != 0 || reversed.empty(); value /= base) {
    reversed += "0123456789abcdef"[static_cast<size_t>(value % base)];
  }
  return {reversed.rbegin(), reversed.rend()};
}

Integer parse_digits(std::string_view digits, int base) {
  if (digits.empty()) raise("invalid literal for int()");
  Value total = of_int(0);
  for (const char& digit : digits) {
    int value = 0;
    if (std::from_chars(&digit, &digit + 1, value, base).ec != std::errc()) raise("invalid literal for int()");
    total = apply(BinaryOperator::Add, apply(BinaryOperator::Mul, total, of_int(base)), of_int(value));
  }
  return total.integer;
}

std::string repr(const Value& value) {
  switch (value.kind) {
    case Value::Kind::None: return "None";
    case Value::Kind::Bool: return value.integer != 0 ? "True" : "False";
    case Value::Kind::Int: return with_sign(value.integer, "", 10);
    case Value::Kind::Float: return syntax::float_repr(value.real);
    case Value::Kind::Str: return syntax::text_repr(value.text);
    case Value::Kind::Bytes: return syntax::bytes_repr(value.text);
    default: break;
  }
  std::string text;
  for (const Value& item : value.items) text += (text.empty() ? "" : ", ") + repr(item);
  if (value.kind == Value::Kind::List) return "[" + text + "]";
  return "(" + text + (value.items.size() == 1 ? ",)" : ")");
}

std::string str(const Value& value) { return value.kind == Value::Kind::Str ? value.text : repr(value); }

Value percent_format(const Value& format, const Value& arguments) {
  const Values values = arguments.kind == Value::Kind::Tuple ? arguments.items : Values{arguments};
  Value result{format.kind};
  size_t used = 0;
  for (size_t index = 0; index < format.text.size(); ++index) {
    if (format.text[index] != '%' || format.text[++index] == '%') {
      result.text += format.text[index];
      continue;
    }
    if (used == values.size()) raise("not enough arguments for format string");
    const Value& value = values[used++];
    const char conversion = format.text[index];
    if (conversion == 's' && value.kind == format.kind) {
      result.text += value.text;
    } else if ((conversion == 's' || conversion == 'r') && format.kind == Value::Kind::Str) {
      result.text += repr(value);
    } else if ((conversion == 'd' || conversion == 'i' || conversion == 'x') && value.is_integer()) {
      result.text += with_sign(value.integer, "", conversion == 'x' ? 16 : 10);
    } else {
      refuse("this '%' format at compile time");
    }
  }
  if (used != values.size()) raise("not all arguments converted during string formatting");
  return result;
}

Value call_builtin(const std::string& name, const Values& arguments) {
  const size_t count = arguments.size();
  if (name == "range" && count >= 1 && count <= 3) return range_of(arguments);
  if ((name == "min" || name == "max") && count >= 1) {
    const Values items = count == 1 ? items_of(arguments[0]) : arguments;
    if (items.empty()) raise(name + "() iterable argument is empty");
    return name == "min" ? *std::min_element(items.begin(), items.end(), sorts_before)
                         : *std::max_element(items.begin(), items.end(), sorts_before);
  }
  if (count == 1) {
    if (std::optional<Value> result = call_on_scalar(name, arguments[0])) return *result;
    if (std::optional<Value> result = call_on_sequence(name, arguments[0])) return *result;
  } else if (count == 2) {
    const Value& first = arguments[0];
    const Value& second = arguments[1];
    if (name == "pow") return apply(BinaryOperator::Pow, first, second);
    if (name == "int" && first.is_string()) return integer_from_text(first.text, to_integer(second));
    if (name == "divmod") {
      return of_items(Value::Kind::Tuple,
                      {apply(BinaryOperator::FloorDiv, first, second), apply(BinaryOperator::Mod, first, second)});
    }
  }
  refuse(fmt::format("this call of {}() at compile time", name));
}

Value call_method(const Value& self, const std::string& name, const Values& arguments) {
  const bool takes_own_kind = self.is_string() && arguments.size() == 1 && arguments[0].kind == self.kind;
  const bool is_ascii = self.is_string() && syntax::is_ascii(self.text);
  if (takes_own_kind && name == "startswith") return of_bool(self.text.starts_with(arguments[0].text));
  if (takes_own_kind && name == "endswith") return of_bool(self.text.ends_with(arguments[0].text));
  if (is_ascii && arguments.empty() && (name == "lower" || name == "upper")) {
    Value result = self;
    for (char& c : result.text) c = static_cast<char>(name == "lower" ? std::tolower(c) : std::toupper(c));
    return result;
  }
  const bool encodes = self.kind == Value::Kind::Str && name == "encode";
  if ((encodes || (self.kind == Value::Kind::Bytes && is_ascii && name == "decode")) && arguments.size() <= 1) {
    const std::string encoding = arguments.empty() ? "utf-8" : call_method(arguments[0], "lower", {}).text;
    if (encoding == "utf-8" || encoding == "utf8" ||
        (is_ascii && (encoding == "ascii" || encoding.starts_with("latin")))) {
      return of_text(self.text, encodes ? Value::Kind::Bytes : Value::Kind::Str);
    }
  }
  refuse(fmt::format("this call of {}.{}() at compile time", type_name(self), name));
}

std::optional<Value> predefined(const std::string& name) {
  utsname system{};
  if (!name.starts_with("UNAME_") || uname(&system) != 0) return std::nullopt;
  if (name == "UNAME_SYSNAME") return of_text(system.sysname);
  if (name == "UNAME_NODENAME") return of_text(system.nodename);
  if (name == "UNAME_RELEASE") return of_text(system.release);
  if (name == "UNAME_VERSION") return of_text(system.version);
  if (name == "UNAME_MACHINE") return of_text(system.machine);
  return std::nullopt;
}

}  // namespace pyxc::sema::compile_time
