// The run-time `str` of kernels: code points of 1, 2 or 4 bytes each, which a slice shares with its source. So equal
// texts may differ in width.
//
// Only the functions that take or give an object need the GIL. A text that is given is a new reference, and has a null
// owner after an error. No index is checked.
#ifndef PYXC_TEXT_H
#define PYXC_TEXT_H

#include "pyxc/view.h"

PYXC_BEGIN_C

typedef struct {
  pyxc_owner* owner;  // PYXC_NONE_OWNER if the data is static
  const char* data;
  Py_ssize_t length;
  Py_ssize_t width;
} pyxc_text;

#define pyxc_text_length(text) ((text).length)

PYXC_INLINE Py_UCS4 pyxc_text_code(pyxc_text text, Py_ssize_t index) {
  if (text.width == 1) return ((const Py_UCS1*)text.data)[index];
  return text.width == 2 ? ((const Py_UCS2*)text.data)[index] : ((const Py_UCS4*)text.data)[index];
}

PYXC_INLINE pyxc_text pyxc_text_from_ascii(const char* data, Py_ssize_t length) {
  const pyxc_text text = {PYXC_NONE_OWNER, data, length, 1};
  return text;
}

PYXC_API pyxc_text pyxc_text_from_utf8(const char* data, Py_ssize_t bytes);
PYXC_API pyxc_text pyxc_text_from_code(int64_t code);
PYXC_API pyxc_text pyxc_text_from_integer(uint64_t bits, int is_signed);
PYXC_API pyxc_text pyxc_text_from_double(double value);
PYXC_API pyxc_text pyxc_text_from_object(PyObject* object);
PYXC_API PyObject* pyxc_text_to_object(pyxc_text text);

PYXC_API pyxc_text pyxc_text_slice(pyxc_text text, Py_ssize_t start, Py_ssize_t step, Py_ssize_t count);
PYXC_API pyxc_text pyxc_text_concatenate(pyxc_text a, pyxc_text b);
PYXC_API pyxc_text pyxc_text_repeat(pyxc_text text, Py_ssize_t times);
// `parts` is a list of texts.
#define pyxc_text_join(separator, parts) \
  pyxc_text_join_array(separator, (const pyxc_text*)pyxc_storage_of(parts)->items, pyxc_container_size(parts))
PYXC_API pyxc_text pyxc_text_join_array(pyxc_text separator, const pyxc_text* parts, Py_ssize_t count);

PYXC_API int pyxc_text_compare(pyxc_text a, pyxc_text b);  // negative, zero or positive
PYXC_INLINE int pyxc_text_equal(pyxc_text a, pyxc_text b) {
  if (a.length != b.length) return 0;
  return a.length == 1 ? pyxc_text_code(a, 0) == pyxc_text_code(b, 0) : pyxc_text_compare(a, b) == 0;
}
PYXC_API int64_t pyxc_text_hash(pyxc_text text);  // Python's own; -1 after an error
// The first or last index at which `part` lies within [start, stop), or -1.
PYXC_API Py_ssize_t pyxc_text_find(pyxc_text text, pyxc_text part, Py_ssize_t start, Py_ssize_t stop, int backwards);

// The method of `str` with this name, which takes no arguments and gives a str or a bool. They take the GIL for the
// cases that need the Unicode database.
PYXC_API pyxc_text pyxc_text_transform(pyxc_text text, const char* method);
PYXC_API int pyxc_text_test(pyxc_text text, const char* method);

#define pyxc_code_is_alpha(code) Py_UNICODE_ISALPHA(code)
#define pyxc_code_is_decimal(code) Py_UNICODE_ISDECIMAL(code)
#define pyxc_code_is_digit(code) Py_UNICODE_ISDIGIT(code)
#define pyxc_code_is_numeric(code) Py_UNICODE_ISNUMERIC(code)
#define pyxc_code_is_lower(code) Py_UNICODE_ISLOWER(code)
#define pyxc_code_is_upper(code) Py_UNICODE_ISUPPER(code)
#define pyxc_code_is_title(code) Py_UNICODE_ISTITLE(code)
#define pyxc_code_is_space(code) Py_UNICODE_ISSPACE(code)
#define pyxc_code_is_line_break(code) Py_UNICODE_ISLINEBREAK(code)

PYXC_END_C

#endif
