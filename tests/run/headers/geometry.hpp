// A C++ library with one of each thing that a header import must word.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <map>
#include <memory>
#include <ostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace geometry {

constexpr double kTurn = 360;
enum class Unit : std::uint8_t { Metre, Foot = 4 };

struct Point {
  double x, y;
};

class Shape {
 public:
  enum Fill { Hollow, Solid };
  struct Style {
    int width = 2;
  };

  virtual ~Shape() = default;
  virtual double area() const = 0;
  std::string name() const { return "shape"; }
  Fill fill() const noexcept { return Solid; }
  Style style() const { return {}; }
  static int dimensions() { return 2; }

 private:
  struct Hidden;
};

class Square : public Shape {
 public:
  explicit Square(double side = 1) : side(side) {
    if (side < 0) throw std::invalid_argument("negative side");
  }
  double area() const override { return side * side; }
  Square operator*(double factor) const { return Square(side * factor); }
  friend bool operator==(const Square& a, const Square& b) { return a.side == b.side; }
  void print(std::ostream& out) const { out << side; }
  void removed() = delete;

  double side;
};

inline Square operator+(const Square& a, const Square& b) { return Square(a.side + b.side); }

inline const char* kind(int) { return "int"; }
inline const char* kind(double) { return "double"; }
inline const char* kind(const std::string&) { return "string"; }
inline int scaled(int value, int factor = 10, int offset = 0) { return value * factor + offset; }
inline std::unique_ptr<Shape> make_square(double side) { return std::unique_ptr<Shape>(new Square(side)); }
inline std::map<std::string, int> lengths(const std::vector<std::string>& words) {
  std::map<std::string, int> result;
  for (const std::string& word : words) result[word] = static_cast<int>(word.size());
  return result;
}

inline std::array<int, 2> applied(const std::function<int(int)>& function, std::string_view text) {
  return {function(static_cast<int>(text.size())), function(0)};
}

template <typename T>
T larger(T a, T b) {
  return a < b ? b : a;
}

template <typename T, int Size>
class Ring {
 public:
  using value_type = T;
  Ring() : items_() {}
  void push(const value_type& item) { items_[next_++ % Size] = item; }
  T& operator[](int index) { return items_[index]; }
  std::vector<T> all() const { return {items_, items_ + Size}; }
  Ring copy() const { return *this; }

 private:
  T items_[Size];
  int next_ = 0;
};

using Pair = Ring<int, 2>;

template <typename... Items>
int count(Items... items) {
  return sizeof...(items);
}

namespace old {
inline const char* kind(int) { return "old"; }
}  // namespace old

}  // namespace geometry
