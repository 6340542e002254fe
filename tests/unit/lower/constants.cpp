#include "lower/constants.h"

#include <catch2/catch.hpp>

using pyxc::checked::Constant;
using pyxc::lower::ConstantTable;
using pyxc::lower::string_constant;
using pyxc::lower::tuple_constant;

TEST_CASE("equal constants share an entry, and a tuple follows its items") {
  ConstantTable table;
  const Constant pair = tuple_constant({string_constant("a"), string_constant("a")});
  CHECK(table.add(pair) == 1);
  CHECK(table.add(string_constant("a")) == 0);
  CHECK(table.add(pair) == 1);
  CHECK(table.size() == 2);
}

TEST_CASE("constants that Python finds equal but can tell apart do not share an entry") {
  ConstantTable table;
  table.add({.kind = Constant::Kind::Float, .real = 0.0});
  table.add({.kind = Constant::Kind::Float, .real = -0.0});
  table.add({.kind = Constant::Kind::Int, .text = "0"});
  table.add({.kind = Constant::Kind::False});
  CHECK(table.size() == 4);
}
