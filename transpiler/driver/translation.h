// Takes one module through the compiler: sema, lowering, the passes and the emitter.
#pragma once

#include <memory>

#include "base/diagnostics.h"
#include "driver/inputs.h"
#include "driver/session.h"
#include "sema/public_name.h"

namespace pyxc::advice {
struct Observations;
}
namespace pyxc::checked {
struct Module;
}
namespace pyxc::ir {
struct Module;
}
namespace pyxc::syntax {
struct ParseOptions;
}

namespace pyxc::driver {

enum class Stage : uint8_t { Parsed, Lowered, Optimised, Emitted };

struct Translation {
  Input input;
  std::optional<std::string> trial_text;  // compiled in place of the input's own, to see what an edit would do
  SourceManager sources;
  Diagnostics diagnostics;
  Remarks remarks;
  FileId file = 0;
  std::vector<FileId> user_files;  // all that were read, but for the stubs
  std::string syntax_tree;         // only if the translation stops at Stage::Parsed
  std::shared_ptr<checked::Module> checked;
  std::vector<sema::PublicName> public_names;
  std::string type_stub;  // only if the options ask for it
  std::shared_ptr<ir::Module> ir;
  std::vector<std::vector<std::string>> python_calls;  // for each line of `file`; see interaction.h
  std::shared_ptr<advice::Observations> observations;  // only for a report, or for `without_objects`
  std::string code;
  std::vector<Loc> origins;  // for each line of `code`
  std::string device_code;   // to follow the header of a dialect; empty if the module launches no kernel
  std::vector<Loc> device_origins;
};

// Without the means to find included files.
syntax::ParseOptions parse_options_of(const Input& input, const Options& options);

// Fills `translation` from its `input`, up to and including `last`. False if there were errors.
// With PYXC_VERIFY set, the IR is verified after lowering and after each pass.
bool translate(Translation& translation, const Session& session, Stage last);

// What a translation that stopped at `last` has made.
std::string as_text(const Translation& translation, Stage last);

// Where the user's files first hold `text` as a whole word; for a name that the C compiler or the linker lacks.
Loc locate_word(const Translation& translation, std::string_view text);

}  // namespace pyxc::driver
