#include "syntax/header_comments.h"

namespace pyxc::syntax {
namespace {

std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\f");
  if (first == std::string_view::npos) return text.substr(text.size());
  return text.substr(first, text.find_last_not_of(" \t\f") - first + 1);
}

// What follows `tool:` in a comment's text.
std::optional<std::string_view> settings_for(std::string_view tool, std::string_view comment) {
  if (!comment.starts_with(tool)) return std::nullopt;
  const std::string_view rest = trimmed(comment.substr(tool.size()));
  if (!rest.starts_with(':')) return std::nullopt;
  return trimmed(rest.substr(1));
}

// Prose such as "# cython: see below" is not a setting.
bool starts_with_setting(std::string_view text) {
  const size_t equals = text.find('=');
  return equals != std::string_view::npos && trimmed(text.substr(0, equals)).find(' ') == std::string_view::npos;
}

HeaderSetting split_setting(std::string_view text, Loc loc) {
  const size_t equals = text.find('=');
  return {std::string(trimmed(text.substr(0, equals))), std::string(trimmed(text.substr(equals + 1))), loc};
}

}  // namespace

void read_header_comments(const SourceFile& source, Module& module, Diagnostics& diagnostics) {
  for (uint32_t number = 1; number <= source.line_starts.size(); ++number) {
    const std::string_view line = source.line(number);
    const std::string_view content = trimmed(line);
    if (content.empty()) continue;
    if (content[0] != '#') break;
    const std::string_view comment = trimmed(content.substr(1));
    const auto locate = [&](std::string_view part) {
      return Loc{module.file, number, static_cast<uint32_t>(part.data() - line.data() + 1)};
    };
    if (const auto setting = settings_for("distutils", comment); setting && starts_with_setting(*setting)) {
      module.distutils.push_back(split_setting(*setting, locate(*setting)));
    }
    std::string_view rest = settings_for("cython", comment).value_or("");
    if (!starts_with_setting(rest)) continue;
    while (!rest.empty()) {
      const size_t comma = std::min(rest.find(','), rest.size());
      const std::string_view item = trimmed(rest.substr(0, comma));
      rest.remove_prefix(std::min(comma + 1, rest.size()));
      if (starts_with_setting(item)) {
        module.directives.push_back(split_setting(item, locate(item)));
      } else if (!item.empty()) {
        diagnostics.error(Diag::Directive, locate(item), "expected '=' in the directive '{}'", item)
            .with_hint("write directives as: # cython: boundscheck=False, cdivision=True");
      }
    }
  }
  for (const HeaderSetting& directive : module.directives) {
    if (directive.name == "language_level") module.language_level = directive.value == "2" ? 2 : 3;
  }
}

}  // namespace pyxc::syntax
