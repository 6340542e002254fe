#include "headers/survey.h"

#include <fstream>
#include <map>
#include <sstream>

#include "headers/archive.h"
#include "headers/translator.h"

namespace pyxc::headers {
namespace {

class Surveyor {
 public:
  Surveyor(const std::string& source, const std::set<std::string>& names, const Unit& unit)
      : source_(source), names_(names) {
    note_typedefs(unit.root());
    visit(unit.root(), {});
    for (Fact& each : facts) each.lists_members &= !open_namespaces_.contains(each.name + "::");
  }

  std::vector<Fact> facts;

 private:
  static std::string symbol_of(Type record) {
    return take_string(clang().getCursorUSR(clang().getTypeDeclaration(record)));
  }

  void note_typedefs(Cursor parent) {
    for (const Cursor each : children(parent)) {
      if (each.kind == CursorKind::Unexposed || each.kind == CursorKind::Linkage) note_typedefs(each);
      if (each.kind != CursorKind::Typedef && each.kind != CursorKind::TypeAlias) continue;
      const Type type = clang().getCanonicalType(clang().getCursorType(each));
      if (type.kind == TypeKind::Record) typedefs_[symbol_of(type)].push_back(spelling(each));
    }
  }

  Shape shape_of(Type written) {
    using Form = Shape::Form;
    const Type type = clang().getCanonicalType(written);
    Shape shape{.spelling = spelling(written)};
    if (type.kind == TypeKind::Void) {
      shape.form = Form::Void;
    } else if ((type.kind >= TypeKind::Bool && type.kind <= TypeKind::LongDouble) || type.kind == TypeKind::Enum) {
      shape.form = type.kind >= TypeKind::Float && type.kind != TypeKind::Enum ? Form::Float : Form::Integer;
      shape.size = static_cast<size_t>(std::max(clang().Type_getSizeOf(type), 0LL));
    } else if (type.kind == TypeKind::Complex) {
      shape.form = Form::Complex;
    } else if (type.kind == TypeKind::Pointer || is_array(type)) {
      shape.form = Form::Pointer;
      shape.parts = {shape_of(is_array(type) ? clang().getElementType(type) : clang().getPointeeType(type))};
    } else if (type.kind == TypeKind::Reference || type.kind == TypeKind::RvalueReference) {
      return shape_of(clang().getPointeeType(type));
    } else if (type.kind == TypeKind::Record) {
      const Cursor tag = clang().getTypeDeclaration(type);
      shape.form = needs_cppclass(tag) ? Form::Unknown : Form::Record;  // a class may convert to anything
      shape.names = typedefs_[symbol_of(type)];
      shape.names.push_back(spelling(tag));
    } else if (type.kind == TypeKind::Function) {
      const Type function = written.kind == TypeKind::Function ? written : type;
      shape.form = Form::Function;
      shape.is_variadic = clang().isFunctionTypeVariadic(type) != 0;
      shape.parts = {shape_of(clang().getResultType(function))};
      for (int index = 0; index < clang().getNumArgTypes(function); ++index) {
        Shape parameter = shape_of(clang().getArgType(function, index));
        if (parameter.form == Form::Function) parameter = {Form::Pointer, 0, parameter.spelling, {}, {parameter}};
        shape.parts.push_back(std::move(parameter));
      }
    }
    return shape;
  }

  std::string line_at(const Place& place) {
    const auto [entry, is_new] = lines_.try_emplace(place.file);
    if (is_new) {
      std::ifstream file(place.file);
      std::istringstream main(source_);
      std::istream& input = place.file == Unit::kMainFile ? static_cast<std::istream&>(main) : file;
      for (std::string line; std::getline(input, line);) entry->second.push_back(line);
    }
    if (place.line == 0 || place.line > entry->second.size()) return {};
    const std::string& line = entry->second[place.line - 1];
    return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
  }

  void add(const std::string& name, Cursor cursor) {
    using enum CursorKind;
    const CursorKind kind = cursor.kind;
    const bool has_type =
        kind == Function || kind == Method || kind == Variable || kind == Field || kind == Typedef || kind == TypeAlias;
    Fact fact{name, place_of(cursor)};
    fact.source_line = line_at(fact.place);
    if (fact.place.file == Unit::kMainFile) fact.place.file.clear();
    if (has_type) fact.shape = shape_of(clang().getCursorType(cursor));
    // A default argument makes a shorter declaration right too.
    Cursors parameters = children(cursor);
    std::erase_if(parameters, [](Cursor each) { return each.kind != Parameter; });
    for (Fact shorter = fact; shorter.shape.form == Shape::Form::Function && shorter.shape.parts.size() > 1 &&
                              !parameters.empty() && has_initialiser(parameters.back());
         parameters.pop_back()) {
      shorter.shape.parts.pop_back();
      facts.push_back(shorter);
    }
    fact.lists_members = kind == Namespace;
    facts.push_back(std::move(fact));
    if (is_record(cursor) || kind == Typedef || kind == TypeAlias) add_members(name, cursor);
  }

  static bool has_initialiser(Cursor parameter) {
    constexpr int kFirstExpression = 100;
    constexpr int kFirstStatement = 200;
    const Cursors parts = children(parameter);
    const int last = parts.empty() ? 0 : static_cast<int>(parts.back().kind);
    return last >= kFirstExpression && last < kFirstStatement && !is_array(clang().getCursorType(parameter));
  }

  void add_members(const std::string& name, Cursor owner) {
    const Type type = clang().getCanonicalType(clang().getCursorType(owner));
    if (type.kind != TypeKind::Record || clang().Type_getNumTemplateArguments(type) > 0) return;
    const Cursor definition = clang().getCursorDefinition(clang().getTypeDeclaration(type));
    if (!is_record(definition)) return;
    const size_t position = facts.size() - 1;
    bool inherits = false;
    for (const Cursor field : fields(type)) add(name + "." + spelling(field), field);
    for (const Cursor member : children(definition)) {
      using enum CursorKind;
      inherits |= member.kind == Base;
      if (member.kind == Method || member.kind == FunctionTemplate || member.kind == Variable ||
          member.kind == UsingDeclaration)
        add(name + "." + spelling(member), member);
      for (const Cursor item : member.kind == Enum ? children(member) : Cursors())
        add(name + "." + spelling(item), item);
    }
    facts[position].lists_members = !inherits;
  }

  void visit(Cursor parent, const std::string& prefix) {
    using enum CursorKind;
    for (const Cursor each : children(parent)) {
      if (each.kind == Unexposed || each.kind == Linkage) visit(each, prefix);
      if (each.kind > TypeAlias && each.kind != Macro && each.kind != AliasTemplate) continue;
      if (each.kind == Field || each.kind == Method) continue;
      const std::string name = spelling(each);
      if (each.kind == Namespace) {
        const bool is_transparent = name.empty() || clang().Cursor_isInlineNamespace(each) != 0;
        visit(each, is_transparent ? prefix : prefix + name + "::");
      }
      if (each.kind == Enum || each.kind == Struct || each.kind == Union) visit(each, prefix);
      if (each.kind == UsingDirective && !prefix.empty()) open_namespaces_.insert(prefix);
      if (names_.contains(prefix + name)) add(prefix + name, each);
      const std::string tag = (each.kind == Union ? "union " : each.kind == Enum ? "enum " : "struct ") + prefix + name;
      if ((is_record(each) || each.kind == Enum) && names_.contains(tag)) add(tag, each);
    }
  }

  const std::string& source_;
  const std::set<std::string>& names_;
  std::set<std::string> open_namespaces_;                     // that use others
  std::map<std::string, std::vector<std::string>> typedefs_;  // by the record's unified symbol name
  std::map<std::string, std::vector<std::string>> lines_;     // by file
};

}  // namespace

Survey take_survey(const std::string& source, const std::set<std::string>& names, const Settings& settings) {
  const Unit unit(source, settings);
  Survey survey{.is_sound = unit.errors().empty(), .files = unit.included_files()};
  if (survey.is_sound) survey.facts = Surveyor(source, names, unit).facts;
  return survey;
}

static void archive_fields(Archive& archive, Shape& shape) {
  archive(shape.form, shape.size, shape.spelling, shape.names, shape.parts, shape.is_variadic);
}

static void archive_fields(Archive& archive, Fact& fact) {
  archive(fact.name, fact.place, fact.source_line, fact.shape, fact.lists_members);
}

std::string encode(const Survey& survey) {
  Survey copy = survey;
  Archive archive;
  archive(copy.is_sound, copy.facts, copy.files);
  return archive.output();
}

bool decode(std::string_view bytes, Survey& survey) {
  Archive archive(bytes);
  archive(survey.is_sound, survey.facts, survey.files);
  return archive.was_read_whole();
}

}  // namespace pyxc::headers
