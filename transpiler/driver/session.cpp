#include "driver/session.h"

#include "driver/failure.h"

namespace pyxc::driver {

Session::Session(const Options& options, const Observer& observer)
    : options(options),
      installation(find_installation()),
      python(find_python(options.python, installation, cache)),
      observer_(observer) {}

Finished Session::run(const Words& command) const {
  Finished finished = run_program(command);
  if (observer_.log) {
    const std::lock_guard lock(observing_);
    observer_.log(quote_command(command) + "\n" + finished.output);
  }
  for (const char* reason : {"No space left on device", "Disk quota exceeded"}) {
    if (finished.succeeded || finished.output.find(reason) == std::string::npos) continue;
    throw Failure(Diag::Output, fmt::format("'{}' cannot write its output: {}", command[0], reason),
                  "make room, or move the cache with PYXC_CACHE_DIR and temporary files with TMPDIR");
  }
  return finished;
}

void Session::report_progress(const std::string& activity, size_t done, size_t total) const {
  const std::lock_guard lock(observing_);
  if (observer_.progress) observer_.progress(activity, done, total);
}

void Session::report_finished(const Outcome& outcome) const {
  const std::lock_guard lock(observing_);
  if (observer_.finished) observer_.finished(outcome);
}

}  // namespace pyxc::driver
