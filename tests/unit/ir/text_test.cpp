// The IR's text form, its verifier, and the copying of regions.
#include <catch2/catch.hpp>

#include "base/diagnostics.h"
#include "ir/parser.h"
#include "ir/printer.h"
#include "ir/verifier.h"
#include "ir/walk.h"

namespace pyxc::ir {
namespace {

constexpr const char* kEveryForm = R"(declare f(steals object, `const char *`) -> int except? -1 nogil
global table:Table exported = {1:int, {@f, zero:object}}

function g($x, $v) -> double except* hot traceback "g" {
  slot $x:object checked
  slot $v:`double[:, ::1]`
  %0:object = load.maybe_null $x
  try.no_traceback {
    %1:int = call @f, %0, "a\22b"
    %2:Py_ssize_t = for.independent ^0 0:Py_ssize_t, 3:`unsigned long long`, 1:Py_ssize_t {
      %3:Py_ssize_t = check_index.wraps.checks %2, 9:Py_ssize_t number 1
      store ($v element %2, %3), 0.5:double
      continue ^0
    }
  } on_leave {
    clear (%0 instance:Point field next:object)
  }
  %4:double = load (global origin:`double *` deref)
  %5:double = negate %4
  return %5
}
)";

std::string fault_in(const std::string& body, const std::string& traits = "") {
  types::Context types;
  return find_fault(parse_module(
      "declare f() -> void except*\nfunction g() -> void except* " + traits + " {\nslot $x:object\n" + body + "\n}",
      types));
}

TEST_CASE("text survives being read and printed") {
  types::Context types;
  const Module module = parse_module(kEveryForm, types);
  CHECK(print(module) == kEveryForm);
  CHECK(find_fault(module).empty());
  CHECK_THROWS_AS(parse_module("function g() -> void noexcept {\nfrobnicate\n}", types), InternalError);
}

TEST_CASE("the verifier names each broken invariant") {
  using Catch::Contains;
  CHECK_THAT(fault_in("block ^0 {\n%0:object = load $x\n}\nstore $x, %0"), Contains("line 7: `store` uses %0"));
  CHECK_THAT(fault_in("%0:object = load $x\n%0:object = load $x"), Contains("assigns a value again"));
  CHECK_THAT(fault_in("store $x, 1:int"), Contains("another kind of value"));
  CHECK_THAT(fault_in("block ^0 {\ncontinue ^0\n}"), Contains("outside what it names"));
  CHECK_THAT(fault_in("call @f, 1:int"), Contains("wrong number of arguments"));
  CHECK_THAT(fault_in("jump ^0"), Contains("other form"));
  CHECK_THAT(fault_in("call @f\nreturn", "flat"), Contains("has no label"));
  CHECK_THAT(fault_in("jump ^0", "flat"), Contains("no target"));
  CHECK_THAT(fault_in("target ^0\njump ^0", "flat"), Contains("jumps backwards"));
  CHECK_THAT(fault_in("clear $x", "flat"), Contains("run off its end"));
}

TEST_CASE("a copy of a region has its own values and labels, and shares the rest") {
  types::Context types;
  const Module module = parse_module(kEveryForm, types);
  Function& function = *module.functions[0];
  Region& body = function.body[1].regions[0];
  const Region copy = clone_region(body, function);
  CHECK(copy[0].operands[1].value == body[0].operands[1].value);
  CHECK(copy[1].label != body[1].label);
  CHECK(copy[1].regions[0].back().label == copy[1].label);
  body.insert(body.end(), copy.begin(), copy.end());
  CHECK(find_fault(module).empty());
}

}  // namespace
}  // namespace pyxc::ir
