#include "driver/text.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

namespace pyxc::driver {

void append(Words& words, const Words& more, std::string_view prefix) {
  for (const std::string& word : more) words.push_back(std::string(prefix) + word);
}

bool contains(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::string join(const Words& words, std::string_view separator) {
  std::string text;
  for (size_t index = 0; index < words.size(); ++index) {
    if (index > 0) text += separator;
    text += words[index];
  }
  return text;
}

Words split(std::string_view text, char separator) {
  Words pieces;
  while (!text.empty()) {
    const size_t end = std::min(text.find(separator), text.size());
    if (end > 0) pieces.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

Words split_command(std::string_view text) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(next)) != 0) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (quote == 0 && (next == '"' || next == '\'')) {
      quote = next;
    } else if (next == quote) {
      quote = 0;
    } else if (next == '\\' && quote != '\'' && at + 1 < text.size()) {
      words.back() += text[++at];
    } else {
      words.back() += next;
    }
  }
  return words;
}

std::string quote_command(const Words& command) {
  Words quoted;
  for (const std::string& word : command) {
    if (!word.empty() && word.find_first_of(" \t\n\"'\\$&|;<>()*?#`") == std::string::npos) {
      quoted.push_back(word);
      continue;
    }
    std::string text = "'";
    for (const char each : word) text += each == '\'' ? std::string("'\\''") : std::string(1, each);
    quoted.push_back(text + "'");
  }
  return join(quoted, " ");
}

std::string text_after(std::string_view text, std::string_view before, std::string_view until) {
  const size_t start = text.find(before);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + before.size());
  return std::string(text.substr(0, text.find_first_of(until)));
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace pyxc::driver
