// Compiler directives: the settings that a comment, a decorator, a `with` block or `-X` can change.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace pyxc::sema {

class Directives {
 public:
  static bool exists(std::string_view name);
  // `value` is spelled as in a comment ("True", "utf8"). Returns what is wrong with it, or nothing.
  std::string set(std::string_view name, std::string_view value);

  bool on(std::string_view name) const { return text(name) == "True"; }
  bool is_set(std::string_view name) const { return values_.contains(name); }
  std::string_view text(std::string_view name) const;

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace pyxc::sema
