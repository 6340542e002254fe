#include "driver/faults.h"

#include <unistd.h>

#include <charconv>
#include <csignal>
#include <filesystem>
#include <utility>

#include "base/limits.h"
#include "driver/failure.h"

namespace pyxc::driver {
namespace {

// A signal handler can neither allocate nor lock.
void write_error(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

void write_place_number(uint32_t number) {
  char digits[16] = ":";
  write_error({digits, std::to_chars(digits + 1, std::end(digits), number).ptr});
}

void on_crash(int signal) {
  write_error("\n");
  if (const Loc loc = whereabouts.loc; whereabouts.sources != nullptr && loc.known()) {
    write_error(whereabouts.sources->file(loc.file).path);
    write_place_number(loc.line);
    write_place_number(loc.column);
  } else {
    write_error("pyxc");
  }
  write_error(": error: internal error: the compiler crashed [internal-error]\n  hint: ");
  write_error(kOwnFaultHint);
  write_error("\n");
  raise(signal);
}

// One translation may start another, to build the runtime.
struct WhereaboutsScope {
  Whereabouts outer;
  ~WhereaboutsScope() { whereabouts = outer; }
};

}  // namespace

void with_faults_located(const SourceManager& sources, Diagnostics& diagnostics, const std::function<void()>& work) {
  const WhereaboutsScope scope{std::exchange(whereabouts, {&sources})};
  try {
    work();
  } catch (const limits::Exceeded& limit) {
    diagnostics.error(Diag::Limit, limit.loc, "{}", limit.what()).with_hint(limit.hint);
  } catch (const std::bad_alloc&) {
    diagnostics.error(Diag::Limit, whereabouts.loc, "pyxc ran out of memory")
        .with_hint("build fewer modules at once with -j, or split this one");
  } catch (const Failure&) {
    throw;
  } catch (const std::filesystem::filesystem_error&) {
    throw;
  } catch (const std::exception& error) {
    diagnostics.error(Diag::Internal, whereabouts.loc, "internal error: {}", error.what()).with_hint(kOwnFaultHint);
  }
}

void announce_crashes() {
  struct sigaction action {};
  action.sa_handler = on_crash;
  action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP}) sigaction(signal, &action, nullptr);
}

}  // namespace pyxc::driver
