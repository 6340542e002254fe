// Makes and writes the reports of one command: each module's, with the times of a profile, and an index of several.
#pragma once

#include <mutex>

#include "driver/commands.h"
#include "driver/translation.h"
#include "report/html.h"
#include "report/profile.h"

namespace pyxc::driver {

// Safe to use from several threads. Faults throw Failure.
class ReportFiles {
 public:
  // Reads the profile that the options name, if any.
  ReportFiles(const Session& session, ReportFormat format);

  // The pages written from now on, which will be at `pages`, are listed by an index in `folder`.
  void plan_index(const Path& folder, const std::vector<Path>& pages);
  std::string text_of(Translation& translation);
  void write(Translation& translation, const Path& path);
  // Gives its path; empty if none was planned, or no page was written.
  Path write_index();
  // A warning, if there is a profile and none of its samples fell in a module that has been reported.
  std::optional<Diagnostic> unused_profile() const;

 private:
  report::Report measured_report(Translation& translation);

  const Session& session_;
  ReportFormat format_;
  std::optional<report::Profile> profile_;
  Path index_;
  std::mutex mutex_;  // of what follows
  std::vector<report::IndexEntry> entries_;
  std::optional<uint64_t> samples_taken_;
};

}  // namespace pyxc::driver
