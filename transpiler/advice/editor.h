// Writes edits in the dialect of the source. Their columns count bytes until `for_the_report` has had them.
#pragma once

#include "advice/outline.h"

namespace pyxc::advice {

enum class Dialect : uint8_t {
  Cython,
  PureMode,  // Python that imports `cython`
  Python,    // in which nothing can be declared
};

using Edits = std::vector<report::Edit>;

class Editor {
 public:
  Editor(const Outline& outline, Dialect dialect) : outline_(outline), dialect_(dialect) {}

  void replace(Loc from, Loc to, std::string text);
  void insert(Loc at, std::string text) { replace(at, at, std::move(text)); }
  void replace_token(Loc at, std::string text);
  void insert_before(const syntax::Stmt& stmt, const std::string& line);
  void insert_after(const syntax::Stmt& stmt, const std::string& line);
  void add_import(const std::string& statement);

  // `type` is as Cython spells it.
  std::string spelled(const std::string& type) const;
  void declare(const Definition& function, const std::string& name, const std::string& type);
  void declare_locals(const Definition& function, const std::vector<std::string>& names, const std::string& type);
  void add_cython_decorator(const Definition& function, const std::string& name);
  // Gives the decorator a keyword argument, such as "fastmath=True".
  void add_option(const syntax::Expr& decorator, const std::string& option);

  Edits edits;
  bool has_failed = false;  // the source is laid out in a way that leaves no place for one of them

 private:
  void annotate(const syntax::Parameter& parameter, const std::string& annotation);

  const Outline& outline_;
  Dialect dialect_;
};

// Whether both can be made. Those that are the same are made once.
bool can_combine(const Edits& a, const Edits& b);

struct EditedText {
  std::string text;
  std::vector<uint32_t> origins;  // for each line, from 1, the one that it was or was inserted at
};

EditedText apply_edits(const SourceFile& file, Edits edits);
// In order, with one edit for each place, and with columns that count characters.
Edits for_the_report(const SourceManager& sources, FileId file, Edits edits);

}  // namespace pyxc::advice
