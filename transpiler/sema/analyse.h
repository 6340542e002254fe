// The entry to sema: from a source file to its checked module.
#pragma once

#include <memory>
#include <optional>

#include "base/diagnostics.h"
#include "sema/checked_module.h"

namespace pyxc::syntax {
enum class UnicodeQuery : uint8_t;
}

namespace pyxc::sema {

// How sema reaches other files. The driver implements it, and so learns what a module depends on.
class Loader {
 public:
  virtual ~Loader() = default;
  // The declaration file of a dotted module name (`a/b.pxd` or `a/b/__init__.pxd`), decoded; the same id each time.
  virtual std::optional<FileId> find_declarations(const std::string& module) = 0;
  // The file that `include "name"` in the file `from` means.
  virtual std::optional<FileId> find_include(const std::string& name, FileId from) = 0;
  // Every file of stubs/runtime and stubs/builtins, in order of name.
  virtual std::vector<FileId> primitive_stubs() = 0;
  // The source (`a/b.py` or `a/b/__init__.py`) of a module whose kernels this one calls; the same id each time.
  virtual std::optional<FileId> find_source(const std::string& module) = 0;
  // Every file of stubs/kernels, in order of name, with its dotted name in that folder.
  virtual std::vector<std::pair<std::string, FileId>> kernel_library() = 0;
  virtual bool is_stub(FileId file) = 0;
  virtual std::optional<std::string> ask_unicode(syntax::UnicodeQuery query, const std::string& text) = 0;
};

struct Options {
  std::string module_name;  // dotted
  bool is_package = false;
  std::optional<FileId> own_declarations;                       // the .pxd beside the source
  std::vector<std::pair<std::string, std::string>> directives;  // from `-X`, `-2` and `-3`
  bool cplus = false;
  bool strict = false;
  int python_minor = 11;
};

// Parses and checks `file`. The result must not be lowered if there are errors.
std::unique_ptr<checked::Module> analyse(FileId file, const Options& options, const SourceManager& sources,
                                         Loader& loader, Diagnostics& diagnostics, Remarks& remarks);

}  // namespace pyxc::sema
