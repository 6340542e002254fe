// The JSON that a page holds for its script. It is private to the two, and packed for size: page/facts.js unpacks it.
#pragma once

#include "report/html.h"

namespace pyxc::report {

struct PageData {
  std::string facts;
  std::string code;  // apart, so that it is parsed only when a line is opened
};

PageData page_data(const Report& report, std::string_view index);
std::string index_data(const std::vector<IndexEntry>& entries);

// A relative path as a link, in which no character has a meaning to HTML or to an address.
std::string as_address(std::string_view path);

}  // namespace pyxc::report
