#include "emit/writer.h"

#include <fmt/core.h>

#include "emit/literals.h"

namespace pyxc::emit {

void Writer::line(std::string_view text, const Origin& origin) {
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find('\n', start), text.size());
    lines_.emplace_back(end == start ? 0 : 2 * depth_, ' ').append(text.substr(start, end - start));
    origins_.push_back(origin);
    start = end + 1;
  }
}

void Writer::open(std::string_view text, const Origin& origin) {
  line(std::string(text) + " {", origin);
  ++depth_;
}

void Writer::close(std::string_view text) {
  --depth_;
  line(text);
}

void Writer::reopen(std::string_view text) {
  close(text);
  ++depth_;
}

void Writer::label(std::string_view name) { reopen(std::string(name) + ":;"); }

void Writer::append(const Writer& other) {
  lines_.insert(lines_.end(), other.lines_.begin(), other.lines_.end());
  origins_.insert(origins_.end(), other.origins_.begin(), other.origins_.end());
}

Output Writer::finish(const std::vector<std::string>* paths) const {
  Output output;
  const auto add = [&output](const std::string& text, const Origin& origin) {
    output.text.append(text).push_back('\n');
    output.origins.push_back(origin);
  };
  Loc loc;
  for (size_t index = 0; index < lines_.size(); ++index) {
    // Left alone, a line with no origin would be counted on from the last directive, as some unrelated line.
    if (origins_[index].loc.known()) loc = origins_[index].loc;
    const bool continues_macro = index != 0 && lines_[index - 1].ends_with('\\');
    if (paths != nullptr && loc.known() && loc.file < paths->size() && !continues_macro) {
      add(fmt::format("#line {} {}", loc.line, string_literal((*paths)[loc.file])), {});
    }
    add(lines_[index], origins_[index]);
  }
  return output;
}

}  // namespace pyxc::emit
