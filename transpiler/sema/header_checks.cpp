// Compares hand-written extern declarations with what the C compiler will see, and warns where the difference does
// harm. Declarations only approximate their headers, so these are all in order: a missing const, fields left out, a
// typedef of another width, a macro declared as a function or a variable, and any pointer for a `void*`.
#include <algorithm>

#include "sema/header_imports.h"
#include "sema/header_reader.h"

namespace pyxc::sema {
namespace {

using headers::Fact;
using headers::Shape;

// What the source says that a header declares.
struct Claim {
  std::string c_name;  // as a Fact names it
  std::string name;
  Loc loc;
  TypeRef type = nullptr;  // null if only its existence is claimed
  std::string header;
  std::string owner;  // the C name of the record, for a member
  std::string member;
};

struct PendingChecks {
  std::vector<std::pair<const syntax::ExternBlock*, Scope*>> blocks;
};

bool is_plain_c_name(const std::string& text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::all_of(text.begin(), text.end(),
                     [](unsigned char each) { return std::isalnum(each) != 0 || each == '_'; });
}

class ClaimCollector {
 public:
  ClaimCollector(Context& cx, const syntax::ExternBlock& block, Scope& scope, std::vector<Claim>& claims)
      : cx_(cx), block_(block), scope_(scope), claims_(claims) {}

  void add_statement(const syntax::Stmt& stmt) {
    if (const auto* function = stmt.as<syntax::FunctionDef>()) {
      const auto callable = cx_.callables.find(&stmt);
      if (callable == cx_.callables.end() || function->has_body) return;
      const bool is_plain = function->template_parameters.empty() && callable->second->instances.empty();
      add("", function->name, function->c_name, is_plain ? callable->second->type : nullptr);
    } else if (const auto* variable = stmt.as<syntax::CVariable>()) {
      add("", variable->name, variable->c_name, declared_type(variable->name));
    } else if (const auto* alias = stmt.as<syntax::CTypedef>()) {
      constexpr std::string_view kKeywords =
          " _Bool _Float16 bool char char8_t char16_t char32_t double float int long short unsigned void wchar_t ";
      if (kKeywords.find(" " + alias->c_name.value_or(alias->name.text) + " ") == std::string_view::npos)
        add("", alias->name, alias->c_name, nullptr);
    } else if (const auto* enumeration = stmt.as<syntax::CEnum>(); enumeration != nullptr && !enumeration->scoped) {
      for (const syntax::CEnum::Item& item : enumeration->items) add("", item.name, item.c_name, nullptr);
    } else if (const auto* record = stmt.as<syntax::CStruct>()) {
      // C lets a pointer name a struct that nothing declares.
      const char* keyword = record->modifiers.is_typedef || cx_.module.uses_cpp ? ""
                            : record->is_union                                  ? "union "
                                                                                : "struct ";
      const bool has_fields = std::any_of(record->body.begin(), record->body.end(),
                                          [](const syntax::Stmt* each) { return each->is<syntax::CVariable>(); });
      if ((has_fields || record->modifiers.is_typedef) && add(keyword, record->name, record->c_name, nullptr))
        add_members(record->body, declared_type(record->name));
    } else if (const auto* cls = stmt.as<syntax::CppClass>()) {
      if (add("", cls->name, cls->c_name, nullptr) && cls->template_parameters.empty())
        add_members(cls->body, declared_type(cls->name));
    }
  }

 private:
  TypeRef declared_type(const syntax::Identifier& name) const {
    const Entity* entity = scope_.find(name.text);
    return entity != nullptr && entity->loc.file == name.loc.file ? entity->type : nullptr;
  }

  bool add(const char* keyword, const syntax::Identifier& name, const std::optional<std::string>& c_name,
           TypeRef type) {
    if (!is_plain_c_name(c_name.value_or(name.text)) || c_name.value_or(name.text).starts_with("__")) return false;
    const std::string prefix = c_name || block_.cpp_namespace.empty() ? "" : block_.cpp_namespace + "::";
    claims_.push_back({keyword + prefix + c_name.value_or(name.text), name.text, name.loc, type, *block_.header});
    return true;
  }

  void add_members(const syntax::Block& body, TypeRef record) {
    const Claim owner = claims_.back();
    const auto add_member = [&](const syntax::Identifier& name, const std::optional<std::string>& c_name,
                                TypeRef type) {
      const std::string member = c_name.value_or(name.text);
      if (is_plain_c_name(member))
        claims_.push_back({owner.c_name + "." + member, owner.name + "." + name.text, name.loc, type, owner.header,
                           owner.c_name, member});
    };
    for (const syntax::Stmt* each : body) {
      if (const auto* variable = each->as<syntax::CVariable>()) {
        const types::Field* field =
            record != nullptr && record->is(Kind::Record) ? record->record->field(variable->name.text) : nullptr;
        add_member(variable->name, variable->c_name, field != nullptr ? field->type : nullptr);
      } else if (const auto* method = each->as<syntax::FunctionDef>();
                 method != nullptr && method->name.text != owner.name && method->signature.result != nullptr) {
        add_member(method->name, method->c_name, nullptr);
      }
    }
  }

  Context& cx_;
  const syntax::ExternBlock& block_;
  Scope& scope_;
  std::vector<Claim>& claims_;
};

enum class Flow : uint8_t { FromHeader, IntoHeader, Shared };

std::string signature_mismatch(const types::Signature& declared, const Shape& actual, bool is_callback);

bool is_same_record(TypeRef declared, const Shape& actual) {
  const std::string& cname = declared->record->cname;
  const std::string name = cname.substr(cname.find_last_of(" :") + 1);
  return !declared->record->is_extern || declared->is_cpp_class() || !is_plain_c_name(name) ||
         std::find(actual.names.begin(), actual.names.end(), name) != actual.names.end();
}

// Whether a value that is declared as one is harmlessly the other. Shared values lie behind a pointer, where C converts
// nothing.
bool agrees(TypeRef declared, const Shape& actual, Flow flow) {
  using Form = Shape::Form;
  if (declared->is(Kind::Reference)) declared = declared->element;
  const bool is_spelled_by_header = declared->is_typedef && declared->module.empty() && !declared->is(Kind::Record);
  if (actual.form == Form::Unknown || declared->is(Kind::Error) || declared->is(Kind::Parameter)) return true;
  if (declared->is(Kind::Void)) return flow != Flow::IntoHeader || actual.form == Form::Void;
  if (actual.form == Form::Void) return flow == Flow::Shared;
  if (declared->is(Kind::Record)) {
    // `ctypedef struct handle` is the usual way to say that a typedef is opaque.
    return actual.form != Form::Record
               ? declared->record->fields.empty() || declared->is_cpp_class() || declared->is_typedef
               : is_same_record(declared, actual);
  }
  if (declared->is_real() && (actual.form == Form::Integer || actual.form == Form::Float)) {
    const auto size = static_cast<size_t>(declared->bits / 8);
    const bool has_known_size = !declared->is_approximate && !declared->is(Kind::Enum) && actual.size != 0;
    if (declared->is(Kind::Float) != (actual.form == Form::Float))
      return flow == Flow::FromHeader ? declared->is(Kind::Float) : flow == Flow::IntoHeader && declared->is_integral();
    if (flow == Flow::Shared) return !has_known_size || size == actual.size;
    return flow == Flow::IntoHeader || !has_known_size || declared->is(Kind::Bool) || size >= actual.size;
  }
  if (is_spelled_by_header) return true;
  if (declared->is_object()) return actual.form == Form::Pointer;
  if (declared->is(Kind::Function))
    return actual.form == Form::Function && signature_mismatch(*declared->signature, actual, true).empty();
  if (declared->is(Kind::Pointer) || declared->is(Kind::Array))
    return actual.form == Form::Pointer && agrees(declared->element, actual.parts[0], Flow::Shared);
  if (declared->is(Kind::Bool) && actual.form == Form::Pointer) return flow == Flow::FromHeader;
  return !declared->is_real() || actual.form == Form::Complex;
}

// What completes "'name' ...", or nothing.
std::string signature_mismatch(const types::Signature& declared, const Shape& actual, bool is_callback) {
  const size_t count = actual.parts.size() - 1;
  if (declared.parameters.size() < count ? !declared.variadic
                                         : declared.parameters.size() > count && !actual.is_variadic) {
    return fmt::format("is declared with {} argument{}, but takes {} in its header", declared.parameters.size(),
                       declared.parameters.size() == 1 ? "" : "s", count);
  }
  if (!agrees(declared.result, actual.parts[0], is_callback ? Flow::Shared : Flow::FromHeader)) {
    return fmt::format("is declared to return '{}', but returns '{}' in its header", declared.result->name,
                       actual.parts[0].spelling);
  }
  for (size_t index = 0; index < std::min(count, declared.parameters.size()); ++index) {
    const TypeRef type = declared.parameters[index].type;
    if (agrees(type, actual.parts[index + 1], is_callback ? Flow::Shared : Flow::IntoHeader)) continue;
    return fmt::format("is declared with '{}' as argument {}, but takes '{}' in its header", type->name, index + 1,
                       actual.parts[index + 1].spelling);
  }
  return {};
}

std::string mismatch(const Claim& claim, const Fact& fact) {
  if (claim.type == nullptr || fact.shape.form == Shape::Form::Unknown) return {};
  const Shape& actual = fact.shape;
  if (claim.type->is(Kind::Function)) {
    const Shape& callee = actual.form == Shape::Form::Pointer ? actual.parts[0] : actual;
    return callee.form == Shape::Form::Function ? signature_mismatch(*claim.type->signature, callee, false) : "";
  }
  // C converts a number as it is read or written, and takes the address of a function.
  const bool converts = claim.type->is_integral() && actual.form == Shape::Form::Integer;
  if (converts || actual.form == Shape::Form::Function || agrees(claim.type, actual, Flow::FromHeader)) return {};
  return fmt::format("is declared as '{}', but is '{}' in its header", claim.type->name, actual.spelling);
}

std::string cite(const Fact& fact) {
  if (fact.place.file.empty()) return "the verbatim C has: " + fact.source_line;
  return fmt::format("{}:{}: {}", fact.place.file, fact.place.line, fact.source_line);
}

void check_claim(Context& cx, const Claim& claim, const std::multimap<std::string, const Fact*>& facts) {
  const auto [first, last] = facts.equal_range(claim.c_name);
  if (first != last) {
    const auto is_fit = [&](const auto& each) { return mismatch(claim, *each.second).empty(); };
    const Fact& fact = *std::prev(last)->second;
    if (std::none_of(first, last, is_fit))
      cx.warning(Diag::Declaration, claim.loc, "'{}' {}", claim.name, mismatch(claim, fact)).with_hint(cite(fact));
  } else if (!claim.owner.empty()) {
    const auto owner = facts.find(claim.owner);
    // A macro may stand for a field, as `st_mtime` does.
    if (owner == facts.end() || !owner->second->lists_members || facts.contains(claim.member)) return;
    cx.warning(Diag::Member, claim.loc, "'{}' has no member '{}' in its header", claim.owner, claim.member)
        .with_hint(cite(*owner->second));
  } else if (claim.c_name.find("::") == std::string::npos &&
             !facts.contains(claim.c_name.substr(claim.c_name.find(' ') + 1))) {
    cx.warning(Diag::Undeclared, claim.loc, "'{}' does not declare '{}'", claim.header, claim.c_name)
        .with_hint("check the spelling, and the library's version");
  } else if (const size_t split = claim.c_name.rfind("::"); split != std::string::npos) {
    // The "namespace" may be a class, or reach the name by a using-directive.
    const auto scope = facts.find(claim.c_name.substr(0, split));
    if (scope != facts.end() && scope->second->lists_members &&
        !facts.contains(scope->first + "." + claim.c_name.substr(split + 2)))
      cx.warning(Diag::Undeclared, claim.loc, "'{}' does not declare '{}'", claim.header, claim.c_name)
          .with_hint(cite(*scope->second));
  }
}

void check_extern_blocks(Context& cx) {
  if (cx.diagnostics.has_errors()) return;
  std::vector<Claim> claims;
  for (const auto& [block, scope] : cx.part<PendingChecks>().blocks) {
    ClaimCollector collector(cx, *block, *scope, claims);
    for (const syntax::Stmt* each : block->body) collector.add_statement(*each);
  }
  if (claims.empty()) return;
  std::set<std::string> names;
  for (const Claim& each : claims) {
    names.insert({each.c_name, each.member, each.c_name.substr(each.c_name.find(' ') + 1),
                  each.c_name.substr(0, each.c_name.rfind("::"))});
  }
  // One header often relies on another, or on verbatim C, so the compiler's whole view is needed.
  HeaderRequest request{cx.module.uses_cpp, cx.module.build_settings};
  std::string source = "#include <Python.h>\n";
  for (const checked::Include& each : cx.module.includes) {
    if (!each.header.empty() && !each.header.starts_with("\"pyxc/")) source += "#include " + each.header + "\n";
    source += each.verbatim + "\n";
    if (each.loc.known() && !cx.loader.is_stub(each.loc.file)) request.askers.push_back(each.loc.file);
  }
  headers::Survey survey;
  try {
    survey = dynamic_cast<HeaderReader&>(cx.loader).survey_headers(source, names, request);
  } catch (const headers::Unreadable&) {
    return;  // hand-written declarations need no libclang
  }
  if (!survey.is_sound) return;
  std::multimap<std::string, const Fact*> facts;
  for (const Fact& each : survey.facts) facts.emplace(each.name, &each);
  for (const Claim& each : claims) check_claim(cx, each, facts);
}

}  // namespace

void check_extern_block_later(Context& cx, const syntax::ExternBlock& block) {
  auto* reader = dynamic_cast<HeaderReader*>(&cx.loader);
  if (!block.header || reader == nullptr || !reader->is_hand_written(block.loc.file) || cx.is_trial()) return;
  auto& blocks = cx.part<PendingChecks>().blocks;
  if (blocks.empty()) cx.pending.emplace_back([&cx] { check_extern_blocks(cx); });
  blocks.emplace_back(&block, cx.scope);
}

}  // namespace pyxc::sema
