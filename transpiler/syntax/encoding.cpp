#include "syntax/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <cctype>
#include <cerrno>

#include "base/limits.h"
#include "syntax/parser.h"

namespace pyxc::syntax {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr size_t kNoOffset = std::string_view::npos;

// Python accepts more spellings than iconv does, and Emacs' line-end suffixes.
std::string iconv_name(std::string name) {
  std::replace(name.begin(), name.end(), '_', '-');
  if (name.empty() || name == "utf8" || name == "utf-8" || name.starts_with("utf-8-")) return "utf-8";
  if (name == "latin" || name == "iso-latin-1" || name.starts_with("latin-1-")) return "latin1";
  if (name.starts_with("latin-")) return "latin" + name.substr(6);
  if (name == "mac-roman" || name == "macroman") return "macintosh";
  return name;
}

struct Converted {
  std::string text;
  size_t first_bad = kNoOffset;  // in `text`, where a '?' stands for what could not be converted
};

std::optional<Converted> convert_encoding(std::string_view input, const std::string& from, const std::string& to) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  Converted result;
  std::string source(input);
  char* in = source.data();
  size_t in_left = source.size();
  while (in_left > 0) {
    char buffer[4096];
    char* out = buffer;
    size_t out_left = sizeof buffer;
    const bool failed = iconv(converter, &in, &in_left, &out, &out_left) == static_cast<size_t>(-1) && errno != E2BIG;
    result.text.append(buffer, out);
    if (failed) {
      result.first_bad = std::min(result.first_bad, result.text.size());
      result.text += '?';
      ++in;
      --in_left;
    }
  }
  iconv_close(converter);
  return result;
}

// The length of the well-formed sequence that opens `bytes`, or 0.
size_t utf8_sequence_length(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes[0]);
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const size_t length = 2 + (lead >= 0xE0) + (lead >= 0xF0);
  if (bytes.size() < length) return 0;
  for (size_t index = 1; index < length; ++index) {
    if ((bytes[index] & 0xC0) != 0x80) return 0;
  }
  size_t offset = 0;
  const char32_t code = next_code_point(bytes, offset);
  const char32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  return code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

Converted validate_utf8(std::string text) {
  Converted result{std::move(text)};
  char* data = result.text.data();
  const size_t size = result.text.size();
  for (size_t offset = 0; offset < size; ++offset) {
    if (static_cast<unsigned char>(data[offset]) < 0x80) continue;
    if (const size_t length = utf8_sequence_length({data + offset, size - offset})) {
      offset += length - 1;
    } else {
      result.first_bad = std::min(result.first_bad, offset);
      data[offset] = '?';
    }
  }
  return result;
}

std::string with_unix_line_ends(std::string_view bytes) {
  std::string text;
  for (size_t found = 0; (found = bytes.find('\r')) != kNoOffset; bytes.remove_prefix(found + 1)) {
    text += bytes.substr(0, found);
    if (bytes.substr(found + 1, 1) != "\n") text += '\n';
  }
  return text.append(bytes);
}

Loc location_of_offset(const SourceFile& source, FileId file, size_t offset) {
  const auto line = std::upper_bound(source.line_starts.begin(), source.line_starts.end(), offset) - 1;
  return {file, static_cast<uint32_t>(line - source.line_starts.begin() + 1),
          static_cast<uint32_t>(offset - *line + 1)};
}

}  // namespace

void append_utf8(std::string& text, char32_t code_point) {
  if (code_point < 0x80) {
    text += static_cast<char>(code_point);
    return;
  }
  const int continuations = 1 + (code_point >= 0x800) + (code_point >= 0x10000);
  text += static_cast<char>((0xFF80 >> continuations) | (code_point >> (6 * continuations)));
  for (int index = continuations - 1; index >= 0; --index) {
    text += static_cast<char>(0x80 | ((code_point >> (6 * index)) & 0x3F));
  }
}

char32_t next_code_point(std::string_view text, size_t& offset) {
  const auto lead = static_cast<unsigned char>(text[offset++]);
  if (lead < 0x80) return lead;
  const int continuations = 1 + (lead >= 0xE0) + (lead >= 0xF0);
  char32_t code = lead & (0x3F >> continuations);
  for (int index = 0; index < continuations && offset < text.size(); ++index) {
    code = code << 6 | (text[offset++] & 0x3F);
  }
  return code;
}

bool is_ascii(std::string_view text) {
  for (const char byte : text) {
    if (static_cast<unsigned char>(byte) >= 0x80) return false;
  }
  return true;
}

std::string declared_encoding(std::string_view source) {
  for (int number = 0; number < 2 && !source.empty(); ++number) {
    const std::string_view line = source.substr(0, source.find('\n'));
    source.remove_prefix(std::min(source.size(), line.size() + 1));
    const size_t first = line.find_first_not_of(" \t\f");
    if (first == kNoOffset) continue;
    if (line[first] != '#') break;
    for (size_t at = line.find("coding"); at != kNoOffset; at = line.find("coding", at + 1)) {
      const size_t after = at + 6;
      const bool is_directive = line.substr(0, after).ends_with("c_string_encoding");
      if (is_directive || after >= line.size() || (line[after] != ':' && line[after] != '=')) continue;
      std::string name;
      for (size_t index = line.find_first_not_of(" \t", after + 1); index < line.size(); ++index) {
        const auto c = static_cast<unsigned char>(line[index]);
        if (!std::isalnum(c) && c != '-' && c != '_' && c != '.') break;
        name += static_cast<char>(std::tolower(c));
      }
      if (!name.empty()) return name;
    }
  }
  return {};
}

std::optional<std::string> encode_text(std::string_view text, const std::string& encoding) {
  const std::string name = iconv_name(encoding);
  if (name == "utf-8") return std::string(text);
  std::optional<Converted> converted = convert_encoding(text, "utf-8", name);
  if (!converted || converted->first_bad != kNoOffset) return std::nullopt;
  return std::move(converted->text);
}

FileId decode_source(std::string path, std::string_view bytes, SourceManager& sources, Diagnostics& diagnostics) {
  if (bytes.size() > limits::kSourceBytes) {
    const FileId file = sources.add(std::move(path), {});
    diagnostics.error(Diag::Limit, {file, 1, 1}, "the file has over {} MB", limits::kSourceBytes >> 20U)
        .with_hint("keep so much data in a file that the module reads");
    return file;
  }
  // Windows' Notepad and PowerShell write it, and Python does not read it either.
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    const FileId file = sources.add(std::move(path), {});
    diagnostics.error(Diag::Encoding, {file, 1, 1}, "the file is saved as UTF-16").with_hint("save it as UTF-8");
    return file;
  }
  const bool marked = bytes.starts_with(kByteOrderMark);
  std::string text = with_unix_line_ends(bytes.substr(marked ? kByteOrderMark.size() : 0));
  const std::string declared = declared_encoding(text);
  const std::string name = iconv_name(declared);
  std::optional<Converted> converted;
  if (name != "utf-8" && !marked) converted = convert_encoding(text, name, "utf-8");
  // In an encoding such as UTF-7, other bytes may stand for a carriage return.
  if (converted) std::replace(converted->text.begin(), converted->text.end(), '\r', '\n');
  const bool usable = name == "utf-8" || converted;
  if (!converted) converted = validate_utf8(std::move(text));

  const FileId file = sources.add(std::move(path), std::move(converted->text));
  if (!usable && marked) {
    diagnostics.error(Diag::Encoding, {file, 1, 1}, "the file has a UTF-8 byte-order mark but declares '{}'", declared)
        .with_hint("remove the mark or the coding comment");
  } else if (!usable) {
    diagnostics.error(Diag::Encoding, {file, 1, 1}, "unknown encoding '{}'", declared)
        .with_hint("save the file as UTF-8 and remove the coding comment");
  } else if (converted->first_bad != kNoOffset) {
    const Loc loc = location_of_offset(sources.file(file), file, converted->first_bad);
    diagnostics.error(Diag::Encoding, loc, "the file is not valid {}", name)
        .with_hint("save it as UTF-8, or name its encoding on the first line: # coding: latin-1");
  }
  return file;
}

}  // namespace pyxc::syntax
