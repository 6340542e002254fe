// What GCC and Clang say of the loops in generated code.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "base/source.h"

namespace pyxc::advice {

// One line of generated code.
struct CodeLine {
  std::string text;
  Loc origin;
  std::string piece;   // the C function that holds it
  std::string target;  // of that function; empty for the baseline
};

struct VectorRemark {
  enum class Outcome : uint8_t {
    Vectorised,
    Missed,
    Replaced,  // unrolled whole, or made a call of the C library
  };
  Outcome outcome = Outcome::Missed;
  std::string words;  // the compiler's
  std::string target;
};

struct VectorRemarks {
  std::string compiler;
  std::string absence;  // why the compiler was not asked, or did not answer
  // By the C function, the loop's origin, and its place among the copies there.
  std::multimap<std::tuple<std::string, Loc, uint32_t>, VectorRemark> by_loop;
};

// The flags that make the compiler print its remarks.
std::vector<std::string> vector_remark_flags(bool is_clang);
// Reads what it printed on the file `file_name`, whose lines are `code`.
void read_vector_remarks(std::string_view output, std::string_view file_name, const std::vector<CodeLine>& code,
                         VectorRemarks& remarks);
// The compiler's reason in the user's terms; empty if there is no better wording than its own.
std::string plain_reason(std::string_view words);

}  // namespace pyxc::advice
