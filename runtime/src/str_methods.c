// The commonest methods of str, where the string and the arguments are all ASCII. Each `quick_` function gives DECLINED
// for a call that it leaves to CPython.
#include "pyxc/str_methods.h"

#include "direct_call.h"
#include "lookups.h"
#include "pyxc/conversions.h"
#include "quick_formats.h"
#include "short_strings.h"

#define DECLINED Py_NotImplemented
enum { UNDECIDED = -1 };

PyObject* pyxc_ascii_str(const Py_UCS1* data, Py_ssize_t length) {
  // CPython never frees the strings of one character, so the table need not own them.
  static PyObject* characters[128];
  if (length == 1) {
    PyObject** known = &characters[*data];
    return PYXC_LIKELY(*known) ? Py_NewRef(*known) : (*known = PyUnicode_FromOrdinal(*data));
  }
  PyObject* text = PyUnicode_New(length, 127);
  if (text) copy_bytes(ascii_data(text), data, (size_t)length);
  return text;
}

PYXC_INLINE int is_letter(unsigned code) { return (code | 32) - 'a' < 26; }
PYXC_INLINE int is_digit(unsigned code) { return code - '0' < 10; }
PYXC_INLINE int is_letter_or_digit(unsigned code) { return is_letter(code) || is_digit(code); }
PYXC_INLINE int is_space(unsigned code) { return code - '\t' < 5 || code - 0x1c < 5; }

// Flips the case of the 26 letters from `first` on.
PYXC_INLINE PyObject* change_case(PyObject* self, Py_ssize_t count, unsigned first) {
  if (count != 0) return DECLINED;
  const Py_ssize_t length = PyUnicode_GET_LENGTH(self);
  PyObject* result = PyUnicode_New(length, 127);
  if (!result) return NULL;
  const Py_UCS1* source = ascii_data(self);
  Py_UCS1* target = ascii_data(result);
  Py_ssize_t index = 0;
  // Eight at a time: no sum of an ASCII byte carries into the next, and its top bit is the comparison.
  const uint64_t each = UINT64_MAX / 255;
  for (; index + 8 <= length; index += 8) {
    uint64_t word = word_at(source + index);
    word ^= (((word + each * (128 - first)) ^ (word + each * (128 - first - 26))) & each * 128) >> 2;
    memcpy(target + index, &word, 8);
  }
  for (; index < length; ++index) target[index] = source[index] ^ (source[index] - first < 26 ? 32 : 0);
  return result;
}

#define quick_lower(self, arguments, count) change_case(self, count, 'A')
#define quick_upper(self, arguments, count) change_case(self, count, 'a')

// Without `characters`, white space is stripped.
PYXC_INLINE int is_stripped(Py_UCS1 code, PyObject* characters) {
  return characters ? find_byte(ascii_data(characters), PyUnicode_GET_LENGTH(characters), code) >= 0 : is_space(code);
}

PYXC_INLINE PyObject* strip_ends(PyObject* self, PyObject** arguments, Py_ssize_t count, int left, int right) {
  PyObject* characters = count == 1 ? arguments[0] : NULL;
  if (count > 1 || (characters && !is_ascii_str(characters))) return DECLINED;
  const Py_UCS1* data = ascii_data(self);
  Py_ssize_t start = 0;
  Py_ssize_t stop = PyUnicode_GET_LENGTH(self);
  while (left && start < stop && is_stripped(data[start], characters)) ++start;
  while (right && start < stop && is_stripped(data[stop - 1], characters)) --stop;
  return stop - start == PyUnicode_GET_LENGTH(self) ? Py_NewRef(self) : pyxc_ascii_str(data + start, stop - start);
}

#define quick_strip(self, arguments, count) strip_ends(self, arguments, count, 1, 1)
#define quick_lstrip(self, arguments, count) strip_ends(self, arguments, count, 1, 0)
#define quick_rstrip(self, arguments, count) strip_ends(self, arguments, count, 0, 1)

// Often there is nothing to replace.
PYXC_INLINE PyObject* quick_replace(PyObject* self, PyObject** arguments, Py_ssize_t count) {
  if (count != 2 || !is_ascii_str(arguments[0]) || !is_ascii_str(arguments[1])) return DECLINED;
  const int may_occur = PyUnicode_GET_LENGTH(arguments[0]) == 0 ||
                        find_byte(ascii_data(self), PyUnicode_GET_LENGTH(self), *ascii_data(arguments[0])) >= 0;
  return may_occur ? DECLINED : Py_NewRef(self);
}

// The bounds of the pieces are found first, so that the list is made at its size.
enum { MOST_PIECES = 64 };
typedef struct {
  int start, stop;
} piece;

// Both give the number of pieces, or -1 if there are too many.
PYXC_INLINE int find_words(const Py_UCS1* data, int length, piece* pieces) {
  for (int index = 0, count = 0;; ++count) {
    while (index < length && is_space(data[index])) ++index;
    if (index == length) return count;
    if (count == MOST_PIECES) return -1;
    pieces[count].start = index;
    while (index < length && (data[index] > ' ' || !is_space(data[index]))) ++index;
    pieces[count].stop = index;
  }
}

PYXC_INLINE int find_fields(const Py_UCS1* data, int length, Py_UCS1 separator, piece* pieces) {
  for (int index = 0, count = 0; count < MOST_PIECES; ++index) {
    pieces[count].start = index;
    while (index < length && data[index] != separator) ++index;
    pieces[count++].stop = index;
    if (index == length) return count;
  }
  return -1;
}

static PyObject* quick_split(PyObject* self, PyObject** arguments, Py_ssize_t count) {
  enum { LONGEST = 512 };
  if (PyUnicode_GET_LENGTH(self) > LONGEST || count > 1) return DECLINED;
  if (count == 1 && (!is_ascii_str(arguments[0]) || PyUnicode_GET_LENGTH(arguments[0]) != 1)) return DECLINED;
  const Py_UCS1* data = ascii_data(self);
  const int length = (int)PyUnicode_GET_LENGTH(self);
  piece pieces[MOST_PIECES];
  const int found =
      count ? find_fields(data, length, *ascii_data(arguments[0]), pieces) : find_words(data, length, pieces);
  if (found < 0) return DECLINED;
  PyObject* list = PyList_New(found);
  for (int index = 0; list && index < found; ++index) {
    const int size = pieces[index].stop - pieces[index].start;
    PyObject* text = size == length ? Py_NewRef(self) : pyxc_ascii_str(data + pieces[index].start, size);
    PyList_SET_ITEM(list, index, text);
    if (!text) Py_CLEAR(list);
  }
  return list;
}

static PyObject* quick_join(PyObject* self, PyObject** arguments, Py_ssize_t count) {
  if (count != 1 || !PyList_CheckExact(arguments[0]) || Py_SIZE(arguments[0]) < 2) return DECLINED;
  PyObject** parts = PySequence_Fast_ITEMS(arguments[0]);
  PyObject** end = parts + Py_SIZE(arguments[0]);
  const Py_ssize_t gap = PyUnicode_GET_LENGTH(self);
  Py_ssize_t length = -gap;
  for (PyObject** part = parts; part != end; ++part) {
    if (!is_ascii_str(*part) || __builtin_add_overflow(length, gap + PyUnicode_GET_LENGTH(*part), &length))
      return DECLINED;
  }
  PyObject* result = PyUnicode_New(length, 127);
  if (!result) return NULL;
  Py_UCS1* next = append_ascii(ascii_data(result), *parts);
  while (++parts != end) next = append_ascii(append_ascii(next, self), *parts);
  return result;
}

#define quick_format pyxc_quick_fill

PYXC_INLINE int has_affix(PyObject* self, PyObject** arguments, Py_ssize_t count, int at_end) {
  if (count != 1 || !is_ascii_str(arguments[0])) return UNDECIDED;
  const Py_ssize_t length = PyUnicode_GET_LENGTH(arguments[0]);
  const Py_ssize_t rest = PyUnicode_GET_LENGTH(self) - length;
  return rest >= 0 && bytes_equal(ascii_data(self) + (at_end ? rest : 0), ascii_data(arguments[0]), (size_t)length);
}

#define quick_startswith(self, arguments, count) has_affix(self, arguments, count, 0)
#define quick_endswith(self, arguments, count) has_affix(self, arguments, count, 1)

#define DEFINE_CLASS_TEST(name, test)                                                    \
  PYXC_INLINE int quick_##name(PyObject* self, PyObject** arguments, Py_ssize_t count) { \
    if (count != 0) return UNDECIDED;                                                    \
    for (Py_ssize_t index = 0; index < PyUnicode_GET_LENGTH(self); ++index) {            \
      if (!test(ascii_data(self)[index])) return 0;                                      \
    }                                                                                    \
    return PyUnicode_GET_LENGTH(self) != 0;                                              \
  }
DEFINE_CLASS_TEST(isalpha, is_letter)
DEFINE_CLASS_TEST(isalnum, is_letter_or_digit)
DEFINE_CLASS_TEST(isdigit, is_digit)
DEFINE_CLASS_TEST(isspace, is_space)

static PyObject* call_own_method(PyObject* name, PyObject* self, PyObject** arguments, Py_ssize_t count) {
  arguments[-1] = self;
  return PyObject_VectorcallMethod(name, arguments - 1, (size_t)count + 1, NULL);
}

#define DEFINE_TRANSFORM(name)                                                                   \
  PyObject* pyxc_str_##name(PyObject* self, PyObject** arguments, Py_ssize_t count) {            \
    static direct_method method = {&PyUnicode_Type, #name, NULL};                                \
    PyObject* result = is_ascii_str(self) ? quick_##name(self, arguments, count) : DECLINED;     \
    return result != DECLINED ? result : pyxc_call_direct(&method, self, arguments, count);      \
  }                                                                                              \
  PyObject* pyxc_likely_str_##name(PyObject* self, PyObject** arguments, Py_ssize_t count) {     \
    if (PYXC_LIKELY(PyUnicode_CheckExact(self))) return pyxc_str_##name(self, arguments, count); \
    return call_own_method(PYXC_INTERNED(#name), self, arguments, count);                        \
  }
PYXC_STR_TRANSFORMS(DEFINE_TRANSFORM)

#define DEFINE_TEST(name)                                                                                     \
  int pyxc_str_##name(PyObject* self, PyObject** arguments, Py_ssize_t count) {                               \
    static direct_method method = {&PyUnicode_Type, #name, NULL};                                             \
    const int truth = is_ascii_str(self) ? quick_##name(self, arguments, count) : UNDECIDED;                  \
    return truth != UNDECIDED ? truth : pyxc_truth_result(pyxc_call_direct(&method, self, arguments, count)); \
  }                                                                                                           \
  PyObject* pyxc_likely_str_##name(PyObject* self, PyObject** arguments, Py_ssize_t count) {                  \
    if (PYXC_UNLIKELY(!PyUnicode_CheckExact(self)))                                                           \
      return call_own_method(PYXC_INTERNED(#name), self, arguments, count);                                   \
    const int truth = pyxc_str_##name(self, arguments, count);                                                \
    return truth < 0 ? NULL : pyxc_bint_to_object(truth);                                                     \
  }
PYXC_STR_TESTS(DEFINE_TEST)
