// Has libclang read headers with the flags that the C compiler will get, and keeps the results for as long as every
// file that was read has the same contents.
#pragma once

#include "driver/session.h"
#include "sema/header_reader.h"

namespace pyxc::driver {

// Throws headers::Unreadable. Gives the library's version and name.
std::string load_libclang(const PythonTarget& python);

class CachedHeaders : public sema::HeaderReader {
 public:
  // The first of `user_folders` is the one that holds the top package.
  CachedHeaders(const Path& source_folder, std::vector<Path> user_folders, const Session& session,
                SourceManager& sources);

  headers::Catalog read_header(const std::string& header, const sema::HeaderRequest& request) override;
  headers::Survey survey_headers(const std::string& source, const std::set<std::string>& names,
                                 const sema::HeaderRequest& request) override;
  FileId add_derived_file(const std::string& header, FileId asker, std::string text) override;
  bool is_hand_written(FileId file) override;

 private:
  headers::Settings settings_for(const sema::HeaderRequest& request) const;

  std::vector<Path> header_folders_;
  const Session& header_session_;
  SourceManager& header_sources_;
  std::set<FileId> derived_;
};

}  // namespace pyxc::driver
