#include "report/page_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <unordered_map>

#include "report/json_text.h"

namespace pyxc::report {
namespace {

template <typename Items>
std::string tight_array(const Items& items) {
  return fmt::format("[{}]", fmt::join(items, ","));
}

template <typename Items, typename Write>
std::string tight_array(const Items& items, Write write) {
  std::vector<std::string> written;
  written.reserve(items.size());
  for (const auto& each : items) written.push_back(write(each));
  return tight_array(written);
}

// As one string, in base 44, the low digit first. A number's last digit is one of the first 44 characters from '#' that
// need no escape, and its others are of the next 44.
std::string packed_numbers(const std::vector<size_t>& numbers) {
  constexpr size_t kBase = 44;
  std::string text = "\"";
  const auto add_digit = [&](size_t digit) {
    size_t character = '#' + digit;
    for (const char skipped : {'<', '\\'}) character += size_t{character >= static_cast<size_t>(skipped)};
    text += static_cast<char>(character);
  };
  for (size_t number : numbers) {
    for (; number >= kBase; number /= kBase) add_digit(kBase + number % kBase);
    add_digit(number);
  }
  return text + '"';
}

// Values that are written once, and mentioned by their index.
class SharedValues {
 public:
  size_t index_of(std::string json) {
    const auto [place, is_new] = indices_.emplace(std::move(json), values_.size());
    if (is_new) values_.emplace_back(place->first);
    return place->second;
  }
  std::string json() const { return tight_array(values_); }

 private:
  std::unordered_map<std::string, size_t> indices_;
  std::vector<std::string_view> values_;
};

// Most generated lines differ from many others only in their numbers. So a line is written as its indentation, the
// index of its shape, which is the text around the numbers, and then the numbers.
class PackedCode {
 public:
  size_t add(std::string_view piece) {
    std::vector<std::pair<size_t, std::string_view>> lines;
    for (size_t start = 0; start < piece.size();) {
      const std::string_view line = piece.substr(start, piece.find('\n', start) - start);
      start += line.size() + 1;
      if (const size_t indentation = line.find_first_not_of(' '); indentation != std::string_view::npos)
        lines.emplace_back(indentation, line.substr(indentation));
    }
    const size_t least = lines.empty() ? 0 : std::min_element(lines.begin(), lines.end())->first;
    std::vector<size_t> numbers;
    for (const auto& [indentation, text] : lines) {
      numbers.push_back(indentation - least);
      add_line(text, numbers);
    }
    return pieces_.index_of(packed_numbers(numbers));
  }

  std::string json() const { return fmt::format(R"({{"shapes":{},"pieces":{}}})", shapes_.json(), pieces_.json()); }

 private:
  void add_line(std::string_view text, std::vector<size_t>& numbers) {
    constexpr size_t kMostDigits = 9;
    const size_t shape = numbers.size();
    numbers.emplace_back();
    std::vector<std::string_view> fragments;
    // A zero that leads stays in the text.
    for (size_t start = 0; (start = text.find_first_of("123456789")) != std::string_view::npos;) {
      const size_t end = std::min({text.find_first_not_of("0123456789", start), start + kMostDigits, text.size()});
      fragments.push_back(text.substr(0, start));
      numbers.push_back(std::stoul(std::string(text.substr(start, end - start))));
      text.remove_prefix(end);
    }
    fragments.push_back(text);
    numbers[shape] = shapes_.index_of(tight_array(fragments, json_string));
  }

  SharedValues shapes_, pieces_;
};

std::string totals_data(const Totals& totals) {
  return fmt::format(R"({{"lines":{},"loopLines":{},"pythonLoopLines":{},"judgedLoops":{},"vectorisedLoops":{},)"
                     R"("warnings":{},"suggestions":{},"share":{:.4g}}})",
                     totals.lines, totals.loop_lines, totals.python_loop_lines, totals.judged_loops,
                     totals.vectorised_loops, totals.warnings, totals.suggestions, totals.time_share);
}

std::string hunk_data(const Hunk& hunk) {
  return fmt::format(R"({{"line":{},"removed":{},"added":{}}})", hunk.line, tight_array(hunk.removed, json_string),
                     tight_array(hunk.added, json_string));
}

// `more` is further members, each after a comma.
std::string suggestion_data(const Suggestion& each, const std::vector<Hunk>& hunks, std::string_view more = {}) {
  return fmt::format(
      R"({{"function":{},"line":{},"lines":{},"depth":{},"share":{:.4g},"cause":{},"change":{},"caveat":{},"hunks":{}{}}})",
      json_string(each.function), each.line, tight_array(each.lines), each.depth, each.time_share,
      json_string(each.cause), json_string(each.change), json_string(each.caveat), tight_array(hunks, hunk_data), more);
}

class PagePacker {
 public:
  PageData pack(const Report& report, std::string_view index) {
    std::vector<std::string> notes, shares;
    for (const Line& line : report.lines) {
      if (line.time_share > 0) shares.push_back(fmt::format("[{},{:.4g}]", line.number, line.time_share));
      for (const Note& note : line.notes)
        notes.push_back(
            tight_array(std::vector<size_t>{line.number, text(note.kind), text(note.name), text(note.message)}));
    }
    const std::string functions = tight_array(report.functions, [&](const Function& each) { return function(each); });
    const std::string suggestions = tight_array(report.suggestions, [&](const Suggestion& each) {
      return suggestion_data(each, hunks_of(each, report.lines));
    });
    return {
        fmt::format(R"({{"index":"{}","compiler":{},"samples":{},"totals":{},"suggestions":{},"shares":{},"notes":{},)"
                    R"("functions":{},"texts":{},"costs":{},"types":{},"verdicts":{}}})",
                    as_address(index), json_string(report.compiler), report.samples, totals_data(totals_of(report)),
                    suggestions, tight_array(shares), tight_array(notes), functions, texts_.json(), costs_.json(),
                    types_.json(), verdicts_.json()),
        code_.json()};
  }

 private:
  size_t text(std::string_view words) { return texts_.index_of(json_string(words)); }

  std::string function(const Function& function) {
    const auto instance = [&](const Instance& each) {
      const std::string lines = tight_array(each.lines, [&](const LineFacts& facts) { return line(facts); });
      return fmt::format(R"({{"label":{},"lines":{},"loops":{}}})", json_string(each.label), lines,
                         tight_array(each.loops, [&](const Loop& one) { return loop(one); }));
    };
    return fmt::format(R"({{"name":{},"line":{},"lastLine":{},"chosen":{},"instances":{}}})",
                       json_string(function.name), function.line, function.last_line, hottest_instance(function),
                       tight_array(function.instances, instance));
  }

  std::string line(const LineFacts& facts) {
    std::vector<size_t> costs, names, code, device_code;
    for (const Cost& each : facts.costs) {
      costs.push_back(costs_.index_of(fmt::format(R"({{"kind":"{}","what":{},"isFallback":{}}})", word_for(each.kind),
                                                  json_string(each.what), each.is_fallback)));
      costs.push_back(each.count);
    }
    for (const Name& each : facts.names) {
      const size_t type = types_.index_of(fmt::format(R"({{"type":{},"isObject":{},"isInferred":{},"reason":{}}})",
                                                      json_string(each.type), each.is_object, each.is_inferred,
                                                      json_string(each.reason)));
      names.insert(names.end(), {each.column, each.end_column - each.column, type});
    }
    for (const std::string& piece : facts.code) code.push_back(code_.add(piece));
    for (const std::string& piece : facts.device_code) device_code.push_back(code_.add(piece));
    return fmt::format("[{},{},{},{},{},{}{}]", facts.line, facts.depth, heat_of(facts), packed_numbers(costs),
                       packed_numbers(names), packed_numbers(code),
                       device_code.empty() ? "" : "," + packed_numbers(device_code));
  }

  std::string loop(const Loop& loop) {
    std::vector<size_t> verdicts;
    verdicts.reserve(loop.verdicts.size());
    for (const Verdict& each : loop.verdicts) {
      verdicts.push_back(verdicts_.index_of(fmt::format(
          R"({{"topic":"{}","answer":"{}","reason":{},"evidence":{},"needsFastmath":{}}})", word_for(each.topic),
          word_for(each.answer), json_string(each.reason), json_string(each.evidence), each.needs_fastmath)));
    }
    return fmt::format("[{},{},{}]", loop.line, text(word_for(loop.kind)), tight_array(verdicts));
  }

  SharedValues texts_, costs_, types_, verdicts_;
  PackedCode code_;
};

}  // namespace

PageData page_data(const Report& report, std::string_view index) { return PagePacker().pack(report, index); }

std::string index_data(const std::vector<IndexEntry>& entries) {
  Totals totals;
  std::vector<std::pair<const Suggestion*, std::string>> suggestions;
  for (const IndexEntry& entry : entries) {
    totals += entry.totals;
    const std::string place =
        fmt::format(R"(,"module":{},"page":"{}")", json_string(entry.module), as_address(entry.page));
    for (const auto& [each, hunks] : entry.suggestions)
      suggestions.emplace_back(&each, suggestion_data(each, hunks, place));
  }
  const auto worth = [](const Suggestion* each) { return std::tie(each->time_share, each->depth, each->weight); };
  std::stable_sort(suggestions.begin(), suggestions.end(),
                   [&](const auto& a, const auto& b) { return worth(a.first) > worth(b.first); });
  return fmt::format(R"({{"samples":{},"totals":{},"modules":{},"suggestions":{}}})",
                     entries.empty() ? 0 : entries[0].samples, totals_data(totals),
                     tight_array(entries, [](const IndexEntry& each) { return totals_data(each.totals); }),
                     tight_array(suggestions, [](const auto& each) { return each.second; }));
}

std::string as_address(std::string_view path) {
  std::string address;
  for (const unsigned char each : path) {
    const bool is_plain =
        each < 0x80 && (std::isalnum(each) != 0 || each == '/' || each == '.' || each == '_' || each == '-');
    address += is_plain ? std::string(1, static_cast<char>(each)) : fmt::format("%{:02X}", each);
  }
  return address;
}

}  // namespace pyxc::report
