// Each file of tests/passes starts with "# after: PASS", and expects its functions as they are once that has run.
#include "passes/pipeline.h"

#include "../snapshots.h"
#include "ir/parser.h"
#include "ir/printer.h"

namespace pyxc::passes {
namespace {

std::string functions_after_pass(const std::string& input) {
  const std::string heading = input.substr(0, input.find('\n'));
  types::Context types;
  ir::Module module = ir::parse_module(input, types);
  std::string output;
  Options options{.verify = true};
  options.dump = [&](std::string_view pass, const ir::Module& current) {
    if (heading != "# after: " + std::string(pass)) return;
    output.clear();
    for (const ir::Global& global : current.globals) output += "global " + global.cname + "\n";
    for (const auto& function : current.functions) output += ir::print(*function);
  };
  Remarks remarks;
  Diagnostics diagnostics;
  run_pipeline(module, options, remarks, diagnostics);
  REQUIRE_FALSE(output.empty());
  return output;
}

TEST_CASE("passes give the expected IR") { testing::check_snapshots("tests/passes", functions_after_pass); }

}  // namespace
}  // namespace pyxc::passes
