#include "driver/report_files.h"

#include <algorithm>

#include "driver/failure.h"
#include "driver/reporting.h"

namespace pyxc::driver {
namespace {

constexpr const char* kHowToProfile =
    "build with --line-tables, and run: py-spy record --native --format raw -o FILE -- python ...";

report::Profile read_profile(const Path& path) {
  const std::optional<std::string> text = is_folder(path) ? std::nullopt : try_read_file(path);
  if (!text)
    throw Failure(Diag::MissingFile, fmt::format("cannot read the profile '{}'", path.string()), kHowToProfile);
  if (text->starts_with("PERFILE2")) {
    throw Failure(Diag::Profile, fmt::format("'{}' is in perf's own format, and pyxc reads its text", path.string()),
                  fmt::format("convert it: perf script -F ip,srcline --full-source-path -i {} > FILE",
                              quote_command({path.string()})));
  }
  std::optional<report::Profile> profile = report::parse_profile(*text);
  if (!profile) {
    throw Failure(Diag::Profile, fmt::format("'{}' is not a profile whose samples name lines of source", path.string()),
                  kHowToProfile);
  }
  if (profile->is_cut_short) {
    throw Failure(Diag::Profile,
                  fmt::format("'{}' ends in the middle of a sample, so it holds only part of the run", path.string()),
                  "perf script stops if addr2line does; in the shell, first run: trap '' PIPE");
  }
  return std::move(*profile);
}

bool is_newer_than(const Path& path, const Path& other) {
  return is_file(other) && std::filesystem::last_write_time(path) > std::filesystem::last_write_time(other);
}

// What all the modules' names begin with, up to a dot.
std::string shared_package(const std::vector<report::IndexEntry>& entries) {
  Words shared = split(entries.front().module, '.');
  for (const report::IndexEntry& entry : entries) {
    const Words parts = split(entry.module, '.');
    shared.erase(std::mismatch(shared.begin(), shared.end(), parts.begin(), parts.end()).first, shared.end());
  }
  return join(shared, ".");
}

std::string link_between(const Path& from, const Path& to) {
  return full_path(to).lexically_relative(full_path(from).parent_path()).string();
}

}  // namespace

ReportFiles::ReportFiles(const Session& session, ReportFormat format) : session_(session), format_(format) {
  if (!session.options.profile.empty()) profile_ = read_profile(session.options.profile);
}

void ReportFiles::plan_index(const Path& folder, const std::vector<Path>& pages) {
  index_ = (folder / "index.html").lexically_normal();
  // The user's own page, or that of a module named `index`. No module's name has a hyphen.
  const std::optional<std::string> existing = try_read_file(index_);
  const bool is_taken =
      (existing && existing->find(report::kHtmlMark) == std::string::npos) ||
      std::any_of(pages.begin(), pages.end(), [&](const Path& each) { return full_path(each) == full_path(index_); });
  if (is_taken) index_.replace_filename("pyxc-index.html");
}

report::Report ReportFiles::measured_report(Translation& translation) {
  report::Report report = describe(translation, session_);
  if (!profile_) return report;
  const Path& source = translation.input.source;
  const uint64_t taken = report::apply_profile(*profile_, full_path(source).string(), report);
  if (taken > 0 && is_newer_than(source, session_.options.profile)) {
    translation.diagnostics
        .warning(Diag::Profile, {}, "'{}' has changed since the profile was taken, so times may be on the wrong lines",
                 source.string())
        .with_hint("build it and profile it again");
  }
  const std::lock_guard lock(mutex_);
  samples_taken_ = samples_taken_.value_or(0) + taken;
  return report;
}

std::string ReportFiles::text_of(Translation& translation) {
  const report::Report report = measured_report(translation);
  return format_ == ReportFormat::Html ? report::as_html(report, {}) : report::as_json(report);
}

void ReportFiles::write(Translation& translation, const Path& path) {
  refuse_foreign_file(path, format_ == ReportFormat::Html ? report::kHtmlMark : report::kJsonMark);
  if (index_.empty()) return write_file(path, text_of(translation));
  const report::Report report = measured_report(translation);
  write_file(path, report::as_html(report, link_between(path, index_)));
  const std::lock_guard lock(mutex_);
  entries_.push_back(report::index_entry(report, link_between(index_, path)));
}

Path ReportFiles::write_index() {
  if (entries_.empty()) return {};
  const std::string package = shared_package(entries_);
  refuse_foreign_file(index_, report::kHtmlMark);
  write_file(index_,
             report::index_as_html(package.empty() ? fmt::format("{} modules", entries_.size()) : package, entries_));
  return index_;
}

std::optional<Diagnostic> ReportFiles::unused_profile() const {
  if (samples_taken_ != uint64_t{0}) return std::nullopt;
  return Diagnostic{Severity::Warning,
                    Diag::Profile,
                    {},
                    fmt::format("no sample of '{}' names a line of these sources", session_.options.profile),
                    kHowToProfile};
}

}  // namespace pyxc::driver
