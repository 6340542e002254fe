// Tests that are data files: an input, a separating line, and the expected output.
// With PYXC_REGENERATE set, each file is rewritten with what its input gives now, to be reviewed as a diff.
#pragma once

#include <catch2/catch.hpp>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <sstream>
#include <string>

namespace pyxc::testing {

inline void check_snapshots(const char* folder, const std::function<std::string(const std::string& input)>& transform) {
  const std::string separator = "# ---- expected\n";
  REQUIRE_FALSE(std::filesystem::is_empty(folder));
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    INFO(entry.path().string());
    std::ostringstream contents;
    contents << std::ifstream(entry.path()).rdbuf();
    const std::string text = contents.str();
    const std::string input = text.substr(0, text.find(separator));
    const std::string actual = input + separator + transform(input);
    if (std::getenv("PYXC_REGENERATE") != nullptr) {
      std::ofstream(entry.path()) << actual;
    } else {
      CHECK(actual == text);
    }
  }
}

}  // namespace pyxc::testing
