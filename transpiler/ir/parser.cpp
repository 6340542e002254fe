#include "ir/parser.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "base/diagnostics.h"
#include "ir/builder.h"
#include "ir/names.h"

namespace pyxc::ir {
namespace {

// Splits the text into words and punctuation as it is asked for them. Line ends are significant.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  char peek() {
    while (position_ < text_.size() && text_[position_] == ' ') ++position_;
    if (position_ < text_.size() && text_[position_] == '#')
      position_ = std::min(text_.find('\n', position_), text_.size());
    return position_ < text_.size() ? text_[position_] : '\0';
  }

  bool accept(char punctuation) {
    if (peek() != punctuation) return false;
    ++position_;
    if (punctuation == '\n') ++line_;
    return true;
  }

  void expect(char punctuation) {
    if (!accept(punctuation)) fail(fmt::format("expected '{}'", punctuation));
  }

  void skip_line_ends() {
    while (accept('\n')) {
    }
  }

  std::string_view peek_word() {
    peek();
    return text_.substr(position_, text_.find_first_of(" ,:(){}=\"$%^@#`\n", position_) - position_);
  }

  bool accept(std::string_view expected) {
    if (peek_word() != expected) return false;
    position_ += expected.size();
    return true;
  }

  std::string word() {
    if (accept('`')) return until('`');
    const std::string_view found = peek_word();
    if (found.empty()) fail("expected a word");
    position_ += found.size();
    return std::string(found);
  }

  uint32_t number() { return static_cast<uint32_t>(std::stoul(word())); }

  std::string string() {
    expect('"');
    const std::string escaped = until('"');
    std::string bytes;
    for (size_t index = 0; index < escaped.size(); ++index) {
      const bool is_escape = escaped[index] == '\\';
      bytes += is_escape ? static_cast<char>(std::stoi(escaped.substr(index + 1, 2), nullptr, 16)) : escaped[index];
      if (is_escape) index += 2;
    }
    return bytes;
  }

  Loc loc() const { return {0, line_, 1}; }
  [[noreturn]] void fail(const std::string& message) const {
    throw InternalError(fmt::format("IR line {}: {}", line_, message));
  }

 private:
  std::string until(char closing) {
    const size_t end = text_.find(closing, position_);
    if (end == std::string_view::npos) fail("unclosed quotation");
    std::string found(text_.substr(position_, end - position_));
    position_ = end + 1;
    return found;
  }

  std::string_view text_;
  size_t position_ = 0;
  uint32_t line_ = 1;
};

template <typename Enumeration, size_t kCount>
std::optional<Enumeration> find_name(const std::array<std::string_view, kCount>& names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enumeration>(found - names.begin());
}

size_t region_count(Op op) {
  if (op == Op::Try) return 3;
  if (op == Op::If) return 2;
  return op == Op::Block || op == Op::Loop || op == Op::For || op == Op::Gil ? 1 : 0;
}

class TextParser {
 public:
  TextParser(std::string_view text, types::Context& types) : in_(text), types_(types) {}

  Module run() {
    Module module{.name = "module", .types = &types_};
    for (in_.skip_line_ends(); in_.peek() != '\0'; in_.skip_line_ends()) {
      if (in_.accept("declare")) {
        parse_declaration();
      } else if (in_.accept("global")) {
        module.globals.push_back(parse_global());
      } else {
        function_ = module.functions.emplace_back(std::make_unique<Function>()).get();
        parse_function();
      }
    }
    return module;
  }

 private:
  template <typename Enumeration, size_t kCount>
  Enumeration parse_name(const std::array<std::string_view, kCount>& names) {
    const std::string word = in_.word();
    const std::optional<Enumeration> found = find_name<Enumeration>(names, word);
    if (!found) in_.fail("unexpected " + word);
    return *found;
  }

  template <typename Owner, typename Traits>
  void parse_traits(Owner& owner, const Traits& traits) {
    for (const auto& [trait, name] : traits) owner.*trait = in_.accept(name);
  }

  // ---- Types and operands

  TypeRef type_named(std::string_view name) {
    while (name.ends_with(' ')) name.remove_suffix(1);
    if (name.ends_with('*')) return types_.pointer(type_named(name.substr(0, name.size() - 1)));
    if (name.starts_with('{') || name == "pyxc_handle") return managed_record_named(std::string(name));
    if (const size_t open = name.find("[:"); open != std::string_view::npos) {
      std::vector<types::Axis> axes;
      for (size_t at = open; at != std::string_view::npos; at = name.find(',', at + 1)) {
        axes.push_back(name.substr(name.find(':', at)).starts_with("::1") ? types::Axis::Contiguous
                                                                          : types::Axis::Strided);
      }
      return types_.view(type_named(name.substr(0, open)), axes);
    }
    if (name.starts_with("const ")) return types_.qualified(type_named(name.substr(name.find(' ') + 1)), true);
    if (const TypeRef scalar = types_.scalar(name)) return scalar;
    const TypeRef builtin = types_.builtin(name);
    return builtin != nullptr ? builtin : types_.opaque(std::string(name));
  }

  // A structure is its members in braces, with semicolons between them.
  TypeRef managed_record_named(const std::string& name) {
    TypeRef& known = managed_records_[name];
    if (known != nullptr) return known;
    types::Record record{
        .name = name, .cname = name, .is_extern = name[0] != '{', .is_complete = true, .is_managed = true};
    int depth = 0;
    for (size_t start = 1, at = 0; !record.is_extern && at < name.size(); ++at) {
      depth += static_cast<int>(name[at] == '{') - static_cast<int>(name[at] == '}');
      if (depth != (name[at] == ';' ? 1 : 0)) continue;
      const std::string field = fmt::format("f{}", record.fields.size());
      record.fields.push_back({field, field, type_named(std::string_view(name).substr(start, at - start))});
      start = at + 1;
    }
    if (!record.is_extern) record.cname = fmt::format("struct structure{}", types_.definitions().size());
    return known = types_.record(std::move(record));
  }

  TypeRef parse_type_suffix() {
    in_.expect(':');
    return type_named(in_.word());
  }

  Operand parse_symbol() {
    std::string name = in_.word();
    if (in_.peek() == ':') return symbol(parse_type_suffix(), std::move(name));
    const auto found = declared_.find(name);
    if (found == declared_.end()) in_.fail(name + " is not declared");
    return symbol(found->second, std::move(name));
  }

  Operand parse_operand() {
    if (in_.accept('%')) {
      const ValueId id = in_.number();
      if (function_ == nullptr || id >= function_->values.size()) in_.fail("a value is used before it is defined");
      return value(function_->values[id], id);
    }
    if (in_.accept('@')) return parse_symbol();
    if (in_.peek() == '"') return string(types_.c_string, in_.string());
    const std::string word = in_.word();
    const TypeRef type = parse_type_suffix();
    if (word == "zero") return zero(type);
    if (word == "type") return type_operand(type);
    if (word == "sizeof") return size_of(types_.size, type);
    return type->is_integral() ? integer(type, std::stoll(word)) : real(type, std::stod(word));
  }

  std::vector<Operand> parse_operands() {
    std::vector<Operand> operands{parse_operand()};
    while (in_.accept(',')) operands.push_back(parse_operand());
    return operands;
  }

  Place parse_root() {
    if (in_.accept('$')) {
      const auto found = slots_.find(in_.word());
      if (found == slots_.end()) in_.fail("no such slot");
      return slot_place(*function_, found->second);
    }
    if (!in_.accept("global")) return operand_place(parse_operand());
    std::string name = in_.word();
    return global_place(std::move(name), parse_type_suffix());
  }

  Place parse_place() {
    const bool has_steps = in_.accept('(');
    Place place = parse_root();
    while (has_steps && !in_.accept(')')) {
      Step step{parse_name<Step::Kind>(kStepNames), place.type()->element};
      if (step.kind == Step::Kind::Field) step.field = in_.word();
      if (step.kind == Step::Kind::Field || step.kind == Step::Kind::Instance) step.type = parse_type_suffix();
      if (step.kind == Step::Kind::Index || step.kind == Step::Kind::Element) step.indices = parse_operands();
      if (step.type == nullptr) in_.fail("the place has no such part");
      place.steps.push_back(std::move(step));
    }
    return place;
  }

  // ---- Instructions

  Label parse_label() {
    const Label label = in_.number();
    function_->label_count = std::max(function_->label_count, label + 1);
    return label;
  }

  Instruction parse_operation() {
    const std::string word = in_.word() + ".";
    const std::string name = word.substr(0, word.find('.'));
    Instruction instruction{.op = Op::Binary, .loc = in_.loc()};
    if (const auto unary = find_name<types::Unary>(kUnaryNames, name)) {
      instruction.op = Op::Unary;
      instruction.unary = *unary;
    } else if (const auto binary = find_name<types::Binary>(kBinaryNames, name)) {
      instruction.binary = *binary;
    } else if (const auto op = find_name<Op>(kOpNames, name)) {
      instruction.op = *op;
    } else {
      in_.fail("no such operation: " + name);
    }
    for (const auto& [flag, flag_name] : kFlagNames) {
      if (word.find(fmt::format(".{}.", flag_name)) != std::string::npos) instruction.flags |= flag;
    }
    return instruction;
  }

  Instruction parse_instruction() {
    ValueId result = kNone;
    if (in_.accept('%')) {
      result = in_.number();
      function_->values.resize(std::max<size_t>(function_->values.size(), result + 1), types_.int_);
      function_->values[result] = parse_type_suffix();
      in_.expect('=');
    }
    Instruction instruction = parse_operation();
    instruction.result = result;
    if (in_.accept('^')) instruction.label = parse_label();
    if (in_.peek() == '$' || in_.peek() == '(') {
      instruction.place = parse_place();
      in_.accept(',');
    }
    if (in_.peek() != '\n' && in_.peek() != '{' && in_.peek_word() != "on_error")
      instruction.operands = parse_operands();
    if (instruction.op == Op::Call && !instruction.operands.empty())
      instruction.signature = instruction.operands[0].type->signature;
    if (instruction.op == Op::Call) last_signature_ = instruction.signature;
    if (instruction.op == Op::Check) instruction.signature = last_signature_;
    if (in_.accept("number")) instruction.number = static_cast<int32_t>(in_.number());
    if (in_.accept("on_error") && in_.accept('^')) instruction.on_error = parse_label();
    instruction.regions.resize(region_count(instruction.op));
    for (size_t index = 0; index < instruction.regions.size(); ++index) {
      if (index != 0 && !in_.accept(region_name(instruction.op, index))) continue;
      in_.expect('{');
      instruction.regions[index] = parse_region();
    }
    return instruction;
  }

  Region parse_region() {
    Region region;
    for (in_.skip_line_ends(); !in_.accept('}'); in_.skip_line_ends()) region.push_back(parse_instruction());
    return region;
  }

  // ---- Definitions

  void parse_signature_tail(types::Signature& signature) {
    if (!in_.accept("->")) in_.fail("expected '->'");
    signature.result = type_named(in_.word());
    signature.failure = parse_name<types::Failure>(kFailureNames);
    const bool has_value =
        signature.failure == types::Failure::Value || signature.failure == types::Failure::ValueOrCheck;
    if (has_value && !signature.result->is_managed()) signature.error_value = in_.word();
    parse_traits(signature, kSignatureTraits);
  }

  void parse_declaration() {
    const std::string name = in_.word();
    types::Signature signature;
    for (in_.expect('('); !in_.accept(')'); in_.accept(',')) {
      const bool steals = in_.accept("steals");
      signature.parameters.push_back({{}, type_named(in_.word()), steals});
    }
    parse_signature_tail(signature);
    declared_[name] = types_.function(std::move(signature));
  }

  Initialiser parse_initialiser() {
    if (!in_.accept('{')) return {parse_operand()};
    Initialiser list;
    for (; !in_.accept('}'); in_.accept(',')) list.items.push_back(parse_initialiser());
    return list;
  }

  Global parse_global() {
    Global global{in_.word(), parse_type_suffix()};
    global.is_exported = in_.accept("exported");
    if (in_.accept('=')) global.initialiser = parse_initialiser();
    return global;
  }

  void parse_slots() {
    slots_.clear();
    for (in_.skip_line_ends(); in_.accept("slot"); in_.skip_line_ends()) {
      in_.expect('$');
      const std::string name = in_.word();
      slots_[name] = static_cast<SlotId>(function_->slots.size());
      function_->slots.push_back(
          {name.substr(0, name.find('.')), parse_type_suffix(), in_.accept("checked"), in_.accept("borrowed")});
    }
  }

  void parse_function() {
    function_->loc = in_.loc();
    function_->resumable = parse_name<Resumable>(kResumableNames);
    function_->cname = in_.word();
    std::vector<std::string> parameters;
    for (in_.expect('('); in_.accept('$'); in_.accept(',')) parameters.push_back(in_.word());
    in_.expect(')');
    types::Signature signature;
    parse_signature_tail(signature);
    parse_traits(*function_, kFunctionTraits);
    if (in_.accept("target")) function_->target = in_.string();
    if (in_.accept("traceback")) function_->traceback_name = in_.string();
    in_.expect('{');
    parse_slots();
    for (const std::string& name : parameters) {
      if (!slots_.contains(name)) in_.fail("a parameter has no slot");
      function_->parameters.push_back(slots_[name]);
      signature.parameters.push_back({name, function_->slots[slots_[name]].type});
    }
    function_->signature = types_.function(std::move(signature))->signature;
    function_->body = parse_region();
  }

  Scanner in_;
  types::Context& types_;
  Function* function_ = nullptr;
  const types::Signature* last_signature_ = nullptr;
  std::map<std::string, SlotId> slots_;
  std::map<std::string, TypeRef> declared_;
  std::map<std::string, TypeRef> managed_records_;
};

}  // namespace

Module parse_module(std::string_view text, types::Context& types) { return TextParser(text, types).run(); }

}  // namespace pyxc::ir
