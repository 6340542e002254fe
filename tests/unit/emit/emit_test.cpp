// Each file of tests/emit holds a module in the flat form, and the C that it should give.
#include "emit/emit.h"

#include <algorithm>

#include "../snapshots.h"
#include "ir/parser.h"

namespace pyxc::emit {
namespace {

Output emit_text(const std::string& input, const Options& options = {}) {
  types::Context types;
  ir::Module module = ir::parse_module(input, types);
  module.traceback_paths = {"module.pyx"};
  return emit_module(module, options);
}

TEST_CASE("the emitter gives the expected C") {
  testing::check_snapshots("tests/emit", [](const std::string& input) { return emit_text(input).text; });
}

TEST_CASE("each line of output knows its source line") {
  const std::string input = "function f() -> int noexcept flat {\n\n  return 7:int\n}\n";
  const Output output = emit_text(input);
  REQUIRE(std::count(output.text.begin(), output.text.end(), '\n') == std::ssize(output.origins));
  const std::string before = output.text.substr(0, output.text.find("return 7;"));
  CHECK(output.origins[std::count(before.begin(), before.end(), '\n')].loc.line == 3);
  CHECK_THAT(emit_text(input, {.debug = true}).text, Catch::Contains("#line 3 \"module.pyx\"\n  return 7;"));
}

}  // namespace
}  // namespace pyxc::emit
