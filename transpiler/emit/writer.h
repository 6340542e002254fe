// Collects indented lines of output, each with its origin.
#pragma once

#include <string_view>

#include "emit/emit.h"

namespace pyxc::emit {

class Writer {
 public:
  // `text` may hold several lines.
  void line(std::string_view text, const Origin& origin = {});
  void open(std::string_view text, const Origin& origin = {});  // adds " {" and indents
  void close(std::string_view text = "}");
  void reopen(std::string_view text);  // such as "} else {"
  void label(std::string_view name);
  void append(const Writer& other);

  int depth() const { return depth_; }
  void set_depth(int depth) { depth_ = depth; }
  // With paths, one for each FileId, each line gains a `#line` directive: of its origin, or of the last one.
  Output finish(const std::vector<std::string>* paths) const;

 private:
  std::string text_;
  std::vector<Origin> origins_;  // one for each line
  int depth_ = 0;
};

}  // namespace pyxc::emit
