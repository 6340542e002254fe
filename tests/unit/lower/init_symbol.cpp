#include "lower/init_symbol.h"

#include <catch2/catch.hpp>

using pyxc::lower::init_symbol;

TEST_CASE("the initialisation function is named for the last part of the module's name") {
  CHECK(init_symbol("plain") == "PyInit_plain");
  CHECK(init_symbol("café.inner") == "PyInit_inner");
}

TEST_CASE("a name that is not ASCII is spelled in Punycode") {
  CHECK(init_symbol("café") == "PyInitU_caf_dma");
  CHECK(init_symbol("модуль_1") == "PyInitU__1_jlc2adm0bze");
  CHECK(init_symbol("日本語") == "PyInitU_wgv71a119e");
  CHECK(init_symbol("a😀b") == "PyInitU_ab_no82a");
}
