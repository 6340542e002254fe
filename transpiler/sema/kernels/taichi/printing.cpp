// `print`, with numbers as Taichi shows them. A line becomes one template, which Python's `str.format` fills.
#include <algorithm>
#include <cctype>
#include <utility>

#include "sema/kernels/taichi/dialect.h"

namespace pyxc::sema::kernels::taichi {
namespace {

// Text with values in it, which only `print` can use.
struct FormattedText {
  Structure whole{.family = "formatted"};
  Exprs values;

  void add(Expr* value, const std::string& style) {
    values.push_back(value);
    whole.names.push_back(fmt::format("part{}", values.size()));
    whole.text += style + '\n';
  }
  Expr* finish(Context& cx, Loc loc) { return structure_value(cx, std::move(whole), std::move(values), loc); }
};

struct PrintedLine {
  std::string pattern;
  Exprs numbers;

  void add_text(const std::string& text) {
    for (const char each : text) pattern.append(each == '{' || each == '}' ? 2 : 1, each);
  }

  void add_number(Context& cx, Expr* number, std::string style) {
    if (style.empty()) style = !number->type->is(Kind::Float) ? "d" : number->type->bits == 64 ? ".12f" : "f";
    pattern += "{:" + style + "}";
    numbers.push_back(number->type->is(Kind::Bool) ? as_type(cx, number, cx.types.int_) : number);
  }

  void add(Context& cx, Expr* value, const std::string& style, Loc loc) {
    if (const std::string* text = text_of(cx, value)) return add_text(*text);
    if (value->type->is_real()) return add_number(cx, value, style);
    if (is_none_value(cx, value)) return add_text("None");
    const Structure* known = structure_of(cx, value->type);
    const std::string family = family_of(cx, value->type);
    if (family == "formatted") return add_formatted(cx, value, known->text, loc);
    if (family != "tuple" && family != "matrix" && family != "record")
      reject(loc, fmt::format("a Taichi kernel cannot print {}", describe(cx, value->type)));
    const Exprs members = members_of(cx, family == "matrix" ? as_tuples(cx, value) : value);
    add_text(family == "record" ? "{" : "[");
    for (size_t index = 0; index < members.size(); ++index) {
      add_text(index == 0 ? "" : ", ");
      if (family == "record") add_text(known->names[index] + ": ");
      add(cx, members[index], style, loc);
    }
    add_text(family == "record" ? "}" : "]");
  }

  void add_formatted(Context& cx, Expr* value, std::string styles, Loc loc) {
    for (Expr* each : members_of(cx, value)) {
      const size_t end = styles.find('\n');
      add(cx, each, styles.substr(0, end), loc);
      styles.erase(0, end + 1);
    }
  }
};

Expr* keyword_argument(const Call& call, const std::string& name) {
  const auto found = std::ranges::find_if(call.keywords, [&](const auto& each) { return each.first == name; });
  return found == call.keywords.end() ? nullptr : found->second;
}

// What `{name}`, `{1}` or `{}` stands for. The call's first argument is the template.
Expr* named_argument(const Call& call, const std::string& name, size_t& unnamed) {
  const bool is_number =
      name.size() < 4 && std::ranges::all_of(name, [](unsigned char each) { return std::isdigit(each) != 0; });
  const size_t position = 1 + (name.empty() ? unnamed++ : is_number ? std::stoul(name) : 0);
  Expr* value = !is_number                         ? keyword_argument(call, name)
                : position < call.arguments.size() ? call.arguments[position]
                                                   : nullptr;
  if (value == nullptr) reject(call.loc, fmt::format("format() has no argument for '{{{}}}'", name));
  return value;
}

}  // namespace

Expr* evaluate_formatted(Context& cx, Frame& frame, const syntax::JoinedStr& source, Loc loc) {
  FormattedText text;
  for (const syntax::Expr* part : source.parts) {
    const auto* field = part->as<syntax::FormattedValue>();
    std::string style;
    for (const syntax::Expr* each :
         field != nullptr && field->format_spec != nullptr ? field->format_spec->parts : syntax::Exprs()) {
      if (!each->is<syntax::StringLiteral>()) reject(loc, "the format of a value must be constant");
      style += each->get<syntax::StringLiteral>().text;
    }
    text.add(evaluate(cx, frame, field != nullptr ? *field->value : *part), style);
  }
  return text.finish(cx, loc);
}

Expr* format_text(Context& cx, const Call& call) {
  const std::string& pattern = *text_of(cx, call.arguments[0]);
  FormattedText text;
  std::string plain;
  size_t unnamed = 0;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const bool is_doubled = (pattern[at] == '{' || pattern[at] == '}') && pattern[at + 1] == pattern[at];
    if (is_doubled || pattern[at] != '{') {
      plain += pattern[is_doubled ? at++ : at];
      continue;
    }
    const size_t end = pattern.find('}', at);
    if (end == std::string::npos) reject(call.loc, "this format has a '{' that is never closed");
    const std::string field = pattern.substr(at + 1, end - at - 1);
    const size_t colon = field.find(':');
    text.add(text_value(cx, std::exchange(plain, {}), call.loc), "");
    text.add(named_argument(call, field.substr(0, colon), unnamed),
             colon == std::string::npos ? "" : field.substr(colon + 1));
    at = end;
  }
  text.add(text_value(cx, plain, call.loc), "");
  return text.finish(cx, call.loc);
}

Expr* print_line(Context& cx, const Call& call) {
  const Loc loc = call.loc;
  if (SharedUses* loop = kernel_state(cx).loop) {
    loop->obstacle = "it prints";
    return none_value(cx, loc);
  }
  PrintedLine line;
  const auto add_option = [&](const char* name, const char* usual) {
    Expr* given = keyword_argument(call, name);
    line.add(cx, given != nullptr ? given : text_value(cx, usual, loc), "", loc);
  };
  for (size_t index = 0; index < call.arguments.size(); ++index) {
    if (index != 0) add_option("sep", " ");
    line.add(cx, call.arguments[index], "", loc);
  }
  add_option("end", "\n");
  line.numbers.insert(line.numbers.begin(), text_value(cx, line.pattern, loc));
  const Enter enter(cx);
  if (!std::exchange(cx.has_gil, true)) {
    Stmt* holding = emit(cx, StmtKind::Gil, loc);
    holding->flag = true;
    cx.body = &holding->body;
  }
  Expr* filled = call_on_objects(cx, "text.format", {line.numbers, {}, loc});
  call_on_objects(cx, "builtins.print", {{filled}, {{"end", text_value(cx, "", loc)}}, loc});
  return none_value(cx, loc);
}

}  // namespace pyxc::sema::kernels::taichi
