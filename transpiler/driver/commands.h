// The commands, as the command line and the Python package call them. None of them runs the user's code, and none
// throws: each fault is a message in an outcome. There is one outcome for each module, in the order given.
#pragma once

#include "driver/options.h"

namespace pyxc::driver {

using Outcomes = std::vector<Outcome>;
using Sources = std::vector<std::string>;

enum class ReportFormat : uint8_t { Html, Json };

Outcomes build(const Sources& sources, const Options& options, const Observer& observer);
Outcomes generate(const Sources& sources, const Options& options, const Observer& observer);
Outcomes check(const Sources& sources, const Options& options, const Observer& observer);
// With "-" as the output, the report goes to `text`. For a folder of several modules, the output is a folder.
Outcomes annotate(const std::string& source, ReportFormat format, const Options& options, const Observer& observer,
                  std::string& text);
// `stage` is "ast", "lowered", "final" or "code".
Outcomes dump(const std::string& source, const std::string& stage, const Options& options, const Observer& observer,
              std::string& text);

// Writes one module's code to the output, and its description to `text`; see stand_in.h. `depfile` may be empty.
Outcomes translate_file(const std::string& source, const std::string& depfile, const Options& options,
                        const Observer& observer, std::string& text);
// Copies the runtime library to the output, if there is one. `wanted` is "cflags", "ldflags", "library" or empty, and
// its answer goes to `text`, one word a line.
Outcomes provide_runtime(const std::string& wanted, const Options& options, const Observer& observer,
                         std::string& text);
// What `pyxc exec` adds to its command's environment.
Outcomes prepare_stand_in(const Options& options, const Observer& observer, Variables& variables);
// And `pyxc trace`.
Outcomes prepare_trace(const Options& options, const Observer& observer, Variables& variables);

std::string messages_as_json(const Outcomes& outcomes);

// What is wrong with `-X name=value`, or nothing.
std::string directive_problem(const std::string& name, const std::string& value);

}  // namespace pyxc::driver
