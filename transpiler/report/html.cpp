#include "report/html.h"

#include <algorithm>
#include <map>

#include "report/json_text.h"
#include "report/page_data.h"

namespace pyxc::report {
namespace {

constexpr size_t kLinesInBlock = 50;
constexpr size_t kSuggestionsInIndex = 10;  // from each module

std::string page_files(std::initializer_list<std::string_view> names) {
  static const std::map<std::string_view, std::string_view> kFiles = {
#include <page_files.inc>
  };
  std::string text;
  for (const std::string_view name : names) text += kFiles.at(name);
  return text;
}

// Fills each {{slot}}, in one pass, so that what a value holds is never taken for another.
std::string filled(std::string_view form, const std::map<std::string_view, std::string>& values) {
  std::string text;
  for (size_t start = 0; (start = form.find("{{")) != std::string_view::npos;) {
    const size_t end = form.find("}}", start);
    text.append(form.substr(0, start)).append(values.at(form.substr(start + 2, end - start - 2)));
    form.remove_prefix(end + 2);
  }
  return text.append(form);
}

// Keeps the number of characters, by which the page finds names.
std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char each : valid_utf8(text)) {
    if (each == '&' || each == '<' || each == '"') {
      escaped += each == '&' ? "&amp;" : each == '<' ? "&lt;" : "&quot;";
    } else if (each != '\t' && static_cast<unsigned char>(each) < 0x20) {
      escaped += {'\xE2', '\x90', static_cast<char>(0x80 + each)};  // its picture, from U+2400
    } else {
      escaped += each;
    }
  }
  return escaped;
}

// In a script element, "</script" and "<!--" mean something even inside a string.
std::string escape_script_data(std::string_view json) {
  std::string escaped;
  for (const char each : json) {
    if (each == '<') {
      escaped += "\\u003c";
    } else {
      escaped += each;
    }
  }
  return escaped;
}

// The source is markup and not data, so that it can be read and searched at once, and without the script.
std::string listing_html(const Report& report) {
  const std::vector<int> heats = heat_by_line(report);
  std::string html;
  for (size_t first = 0; first < report.lines.size(); first += kLinesInBlock) {
    const size_t end = std::min(first + kLinesInBlock, report.lines.size());
    html += fmt::format(R"(<div class="block" style="--lines: {}">)", end - first);
    for (size_t number = first + 1; number <= end; ++number) {
      html += fmt::format("<div class=\"line{1}\" id=\"L{0}\"><a>{0}</a><code>{2}</code></div>\n", number,
                          heats[number] > 0 ? fmt::format(" heat{}", heats[number]) : "",
                          escape_html(report.lines[number - 1].source));
    }
    html += "</div>";
  }
  return html;
}

std::string framed(std::string_view title, std::string body, std::string_view data, std::string style,
                   std::string script) {
  return filled(page_files({"frame.html"}), {{"mark", std::string(kHtmlMark)},
                                             {"title", escape_html(title)},
                                             {"style", std::move(style)},
                                             {"body", std::move(body)},
                                             {"data", escape_script_data(data)},
                                             {"script", std::move(script)}});
}

}  // namespace

std::string as_html(const Report& report, std::string_view index) {
  const PageData data = page_data(report, index);
  std::string body =
      filled(page_files({"module.html"}), {{"title", escape_html(report.module)},
                                           {"path", escape_html(report.path)},
                                           {"digits", std::to_string(std::to_string(report.lines.size()).size())},
                                           {"listing", listing_html(report)},
                                           {"code", escape_script_data(data.code)}});
  return framed(report.module, std::move(body), data.facts, page_files({"page.css", "listing.css"}),
                page_files({"elements.js", "highlight.js", "suggestions.js", "facts.js", "panel.js", "listing.js",
                            "navigation.js", "module.js"}));
}

IndexEntry index_entry(const Report& report, std::string page) {
  IndexEntry entry{report.module, std::move(page), report.samples, totals_of(report)};
  for (const Suggestion& each : report.suggestions) {
    if (entry.suggestions.size() < kSuggestionsInIndex)
      entry.suggestions.emplace_back(each, hunks_of(each, report.lines));
  }
  return entry;
}

std::string index_as_html(std::string_view title, std::vector<IndexEntry> entries) {
  std::sort(entries.begin(), entries.end(), [](const IndexEntry& a, const IndexEntry& b) {
    return std::tie(b.totals.time_share, a.module, a.page) < std::tie(a.totals.time_share, b.module, b.page);
  });
  std::string rows;
  for (const IndexEntry& each : entries)
    rows += fmt::format("<tr><td><a href=\"{}\">{}</a></td></tr>\n", as_address(each.page), escape_html(each.module));
  return framed(title, filled(page_files({"index.html"}), {{"title", escape_html(title)}, {"modules", rows}}),
                index_data(entries), page_files({"page.css"}),
                page_files({"elements.js", "highlight.js", "suggestions.js", "index.js"}));
}

}  // namespace pyxc::report
