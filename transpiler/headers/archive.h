// The encoding of cached results. One function lists a struct's fields, and serves both directions.
#pragma once

#include <charconv>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "headers/reading.h"

namespace pyxc::headers {

class Archive {
 public:
  Archive() = default;
  explicit Archive(std::string_view input) : input_(input), is_reading_(true) {}

  const std::string& output() const { return output_; }
  bool was_read_whole() const { return !is_damaged_ && input_.empty(); }

  template <typename... Fields>
  void operator()(Fields&... each) {
    (field(each), ...);
  }

 private:
  size_t number(size_t value) {
    if (!is_reading_) return output_ += std::to_string(value) + ' ', value;
    const size_t end = input_.find(' ');
    is_damaged_ |=
        end == std::string_view::npos || std::from_chars(input_.data(), input_.data() + end, value).ec != std::errc();
    if (is_damaged_) return 0;
    input_.remove_prefix(end + 1);
    return value;
  }

  size_t length(size_t value) {
    value = number(value);
    is_damaged_ |= is_reading_ && value > input_.size();
    return is_damaged_ ? 0 : value;
  }

  void field(std::string& text) {
    const size_t size = length(text.size());
    if (is_reading_) {
      text = input_.substr(0, size);
      input_.remove_prefix(size);
    } else {
      output_ += text;
    }
  }

  void field(Place& place) { (*this)(place.file, place.line); }

  template <typename Item>
  void field(std::vector<Item>& items) {
    items.resize(length(items.size()));
    for (Item& each : items) field(each);
  }

  template <typename Value>
  void field(Value& value) {
    if constexpr (std::is_class_v<Value>) {
      archive_fields(*this, value);
    } else {
      value = static_cast<Value>(number(static_cast<size_t>(value)));
    }
  }

  std::string_view input_;
  std::string output_;
  bool is_reading_ = false;
  bool is_damaged_ = false;
};

}  // namespace pyxc::headers
