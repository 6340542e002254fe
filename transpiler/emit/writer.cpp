#include "emit/writer.h"

#include <fmt/core.h>

#include "emit/literals.h"

namespace pyxc::emit {

void Writer::line(std::string_view text, const Origin& origin) {
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find('\n', start), text.size());
    text_.append(end == start ? 0 : 2 * depth_, ' ').append(text.substr(start, end - start)).push_back('\n');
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
  text_ += other.text_;
  origins_.insert(origins_.end(), other.origins_.begin(), other.origins_.end());
}

Output Writer::finish(const std::vector<std::string>* paths) const {
  if (paths == nullptr) return {text_, origins_};
  Output output;
  const auto add = [&output](std::string_view text, const Origin& origin) {
    output.text.append(text).push_back('\n');
    output.origins.push_back(origin);
  };
  Loc loc;
  std::string_view rest = text_;
  std::string_view line;
  for (const Origin& origin : origins_) {
    // Left alone, a line with no origin would be counted on from the last directive, as some unrelated line.
    if (origin.loc.known()) loc = origin.loc;
    const bool continues_macro = line.ends_with('\\');
    if (loc.known() && loc.file < paths->size() && !continues_macro) {
      add(fmt::format("#line {} {}", loc.line, string_literal((*paths)[loc.file])), {});
    }
    line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(line.size() + 1);
    add(line, origin);
  }
  return output;
}

}  // namespace pyxc::emit
