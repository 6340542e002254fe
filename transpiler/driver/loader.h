// Finds and decodes the files that a module cimports or includes.
#pragma once

#include <map>

#include "driver/header_cache.h"
#include "driver/session.h"
#include "sema/analyse.h"
#include "syntax/parser.h"

namespace pyxc::driver {

class FileLoader final : public sema::Loader, public CachedHeaders {
 public:
  // Files are sought in `source_folder` and `user_folders`, then among the stubs, then on Python's sys.path.
  FileLoader(const Path& source_folder, std::vector<Path> user_folders, const Session& session, SourceManager& sources,
             Diagnostics& diagnostics);

  // The same id for each spelling of a path. Throws Failure if the file cannot be read.
  // `text` is decoded already, and stands in for the file's own.
  FileId load(const Path& path, const std::optional<std::string>& text = {});

  std::optional<FileId> find_declarations(const std::string& module) override;
  std::optional<FileId> find_include(const std::string& name, FileId from) override;
  std::vector<FileId> primitive_stubs() override;
  std::optional<FileId> find_source(const std::string& module) override;
  std::vector<std::pair<std::string, FileId>> kernel_library() override;
  bool is_stub(FileId file) override;
  std::optional<std::string> ask_unicode(syntax::UnicodeQuery query, const std::string& text) override;

 private:
  const Session& session_;
  Path stubs_;
  std::vector<Path> search_path_;
  SourceManager& sources_;
  Diagnostics& diagnostics_;
  std::map<Path, FileId> loaded_;
  std::map<FileId, bool> is_stub_;
};

}  // namespace pyxc::driver
