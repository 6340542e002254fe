// Lists of words, as command lines and the cache's small records hold them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pyxc::driver {

using Words = std::vector<std::string>;

void append(Words& words, const Words& more, std::string_view prefix = {});
bool contains(const Words& words, std::string_view word);
std::string join(const Words& words, std::string_view separator);
// Without the empty pieces.
Words split(std::string_view text, char separator);
// As a shell would split it, honouring quotes and backslashes but expanding nothing.
Words split_command(std::string_view text);
// For a person to read, or to paste into a shell.
std::string quote_command(const Words& command);
// The text after the first `before` and up to the next of the characters `until`; empty if there is none.
std::string text_after(std::string_view text, std::string_view before, std::string_view until);
// Empty if it is not set.
std::string environment_variable(const char* name);

}  // namespace pyxc::driver
