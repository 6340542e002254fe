// How sema has headers read. The driver's Loader is also one of these: it knows the compiler's flags and keeps a cache.
#pragma once

#include <map>

#include "base/source.h"
#include "headers/catalog.h"
#include "headers/survey.h"
#include "sema/public_name.h"

namespace pyxc::sema {

struct HeaderRequest {
  bool is_cpp = false;
  std::map<std::string, std::vector<std::string>> build_settings;
  std::vector<FileId> askers;  // a header may lie beside the file that names it
};

class HeaderReader {
 public:
  virtual ~HeaderReader() = default;
  // Both throw headers::Unreadable.
  virtual headers::Catalog read_header(const std::string& header, const HeaderRequest& request) = 0;
  virtual headers::Survey survey_headers(const std::string& source, const std::set<std::string>& names,
                                         const HeaderRequest& request) = 0;
  // Makes a declaration file of text that was derived from `header`.
  virtual FileId add_derived_file(const std::string& header, FileId asker, std::string text) = 0;
  // As against a stub, an installed package's file or a derived one.
  virtual bool is_hand_written(FileId file) = 0;

  std::vector<PublicName> public_names;  // sema lists here what the module's own headers must declare
};

}  // namespace pyxc::sema
