// An optional value that lies on the heap, so that a struct which often lacks it stays small and moves quickly.
#pragma once

#include <memory>
#include <optional>

namespace pyxc::ir {

// Copies, converts and is read as std::optional is.
template <typename Value>
class Boxed {
 public:
  Boxed() = default;
  Boxed(std::nullopt_t) {}
  Boxed(Value value) : held_(std::make_unique<Value>(std::move(value))) {}
  Boxed(std::optional<Value> value) : held_(value ? std::make_unique<Value>(std::move(*value)) : nullptr) {}
  Boxed(const Boxed& other) : held_(other ? std::make_unique<Value>(*other) : nullptr) {}
  Boxed(Boxed&&) noexcept = default;
  Boxed& operator=(Boxed other) noexcept {
    held_.swap(other.held_);
    return *this;
  }

  bool has_value() const { return held_ != nullptr; }
  explicit operator bool() const { return has_value(); }
  void reset() { held_.reset(); }
  Value& operator*() { return *held_; }
  const Value& operator*() const { return *held_; }
  Value* operator->() { return held_.get(); }
  const Value* operator->() const { return held_.get(); }

 private:
  std::unique_ptr<Value> held_;
};

}  // namespace pyxc::ir
