// Parses format specifications and writes their fields into a buffer; see quick_formats.h.
#include "quick_formats.h"

#include "operands.h"
#include "short_strings.h"

enum { BUFFER_SIZE = 256, LONGEST_NUMBER = 24, MOST_DECIMALS = 17 };

typedef struct {
  size_t length;
  Py_UCS1 data[BUFFER_SIZE];
} text_buffer;

typedef struct {
  char alignment;       // '<', '>', '0' for zeros after the sign, or 0 for that of the value's type
  char type;            // a letter, or 0
  int width, decimals;  // the second is negative if it is not given
} field;

// The text ends in a zero byte, so no loop over it needs its length.
static int read_number(const Py_UCS1** text) {
  int number = 0;
  for (int count = 0; count < 2 && **text - (unsigned)'0' < 10; ++count) number = number * 10 + *(*text)++ - '0';
  return number;
}

// What follows the alignment: `0`, the width, `.` and the decimals, and the type. Any of them may be missing.
static int read_field(const Py_UCS1** text, field* result) {
  if (**text == '0') {
    if (result->alignment) return 0;
    result->alignment = '0';
  }
  result->width = read_number(text);
  result->decimals = -1;
  if (**text == '.') {
    if (*++*text - (unsigned)'0' >= 10) return 0;
    result->decimals = read_number(text);
  }
  result->type = **text == 'd' || **text == 'x' || **text == 'f' || **text == 's' ? (char)*(*text)++ : 0;
  return result->decimals < 0 || result->type == 'f';
}

static int read_specification(const Py_UCS1** text, field* result) {
  result->alignment = **text == '<' || **text == '>' ? (char)*(*text)++ : 0;
  return read_field(text, result);
}

static int append_padded(text_buffer* buffer, const Py_UCS1* text, size_t length, int is_negative, int width,
                         char alignment) {
  const size_t needed = length + (size_t)is_negative;
  const size_t padding = (size_t)width > needed ? (size_t)width - needed : 0;
  if (needed + padding > BUFFER_SIZE - buffer->length) return 0;
  Py_UCS1* next = buffer->data + buffer->length;
  buffer->length += needed + padding;
  if (padding) memset(next, alignment == '0' ? '0' : ' ', needed + padding);
  if (alignment == '>') next += padding;
  if (is_negative) *next++ = '-';
  copy_bytes(alignment == '0' ? next + padding : next, text, length);
  return 1;
}

// The magnitude times 10**decimals, rounded exactly to the nearest integer or else to the even one.
static int scale_real(double real, int decimals, uint64_t* scaled) {
  if (!(fabs(real) < 0x1p52) || decimals > MOST_DECIMALS) return 0;
  int exponent;
  unsigned __int128 product = (uint64_t)(frexp(fabs(real), &exponent) * 0x1p53);
  while (decimals-- > 0) product *= 10;
  const int shift = 53 - exponent;
  product = shift > 120 ? 0 : (product + ((unsigned __int128)1 << (shift - 1)) - 1 + (product >> shift & 1)) >> shift;
  *scaled = (uint64_t)product;
  return product >> 64 == 0;
}

static int append_number(text_buffer* buffer, operand number, field format) {
  uint64_t digits = (uint64_t)llabs(number.integer);
  const int decimals = format.type != 'f' ? 0 : format.decimals < 0 ? 6 : format.decimals;
  if (format.type == 'f' ? !scale_real(as_double(number), decimals, &digits) : number.kind != OPERAND_INTEGER) return 0;
  Py_UCS1 text[LONGEST_NUMBER];
  Py_UCS1* first = text + LONGEST_NUMBER;
  for (int count = 0; digits != 0 || count <= decimals; ++count) {
    if (count == decimals && count != 0) *--first = '.';
    *--first = (Py_UCS1) "0123456789abcdef"[format.type == 'x' ? digits % 16 : digits % 10];
    digits = format.type == 'x' ? digits / 16 : digits / 10;
  }
  return append_padded(buffer, first, (size_t)(text + LONGEST_NUMBER - first), signbit(as_double(number)) != 0,
                       format.width, format.alignment ? format.alignment : '>');
}

static int append_field(text_buffer* buffer, PyObject* value, field format) {
  if (is_ascii_str(value)) {
    return (format.type == 0 || format.type == 's') && format.alignment != '0' &&
           append_padded(buffer, ascii_data(value), (size_t)PyUnicode_GET_LENGTH(value), 0, format.width,
                         format.alignment);
  }
  const operand number = object_operand(value);
  return number.kind != OPERAND_OTHER && format.type != 's' && append_number(buffer, number, format);
}

PYXC_INLINE int append_byte(text_buffer* buffer, Py_UCS1 byte) {
  if (buffer->length == BUFFER_SIZE) return 0;
  buffer->data[buffer->length++] = byte;
  return 1;
}

PYXC_INLINE const Py_UCS1* end_of(PyObject* text) { return ascii_data(text) + PyUnicode_GET_LENGTH(text); }

PYXC_INLINE PyObject* finish_text(const text_buffer* buffer) {
  return pyxc_ascii_str(buffer->data, (Py_ssize_t)buffer->length);
}

PyObject* pyxc_quick_format(PyObject* value, PyObject* specification) {
  if (!is_ascii_str(specification)) return Py_NotImplemented;
  const Py_UCS1* next = ascii_data(specification);
  text_buffer buffer;
  buffer.length = 0;
  field format;
  const int is_done =
      read_specification(&next, &format) && next == end_of(specification) && append_field(&buffer, value, format);
  return is_done ? finish_text(&buffer) : Py_NotImplemented;
}

// What follows a `%`.
static int append_conversion(text_buffer* buffer, const Py_UCS1** text, PyObject* value) {
  field format = {.alignment = **text == '-' ? '<' : 0};
  if (format.alignment) ++*text;
  if (!read_field(text, &format) || format.type == 0 || (format.type == 's' && format.alignment == '0')) return 0;
  if (format.type == 's') format.type = 0;
  if (!format.alignment) format.alignment = '>';
  return append_field(buffer, value, format);
}

PyObject* pyxc_quick_interpolate(PyObject* pattern, PyObject* values) {
  if (!is_ascii_str(pattern)) return Py_NotImplemented;
  PyObject** items = PyTuple_CheckExact(values) ? ((PyTupleObject*)values)->ob_item : &values;
  Py_ssize_t left = PyTuple_CheckExact(values) ? Py_SIZE(values) : 1;
  text_buffer buffer;
  buffer.length = 0;
  for (const Py_UCS1* next = ascii_data(pattern); next != end_of(pattern);) {
    const int is_field = *next == '%' && *++next != '%';
    if (is_field ? left-- == 0 || !append_conversion(&buffer, &next, *items++) : !append_byte(&buffer, *next++)) {
      return Py_NotImplemented;
    }
  }
  return left == 0 ? finish_text(&buffer) : Py_NotImplemented;
}

PyObject* pyxc_quick_fill(PyObject* pattern, PyObject** values, Py_ssize_t count) {
  if (!is_ascii_str(pattern)) return Py_NotImplemented;
  text_buffer buffer;
  buffer.length = 0;
  int numbered = 0, unnumbered = 0;
  for (const Py_UCS1* next = ascii_data(pattern); next != end_of(pattern); ++next) {
    const Py_UCS1 byte = *next;
    if ((byte != '{' && byte != '}') || *++next == byte) {
      if (append_byte(&buffer, byte)) continue;
      return Py_NotImplemented;
    }
    const int has_number = *next - (unsigned)'0' < 10;
    const int position = has_number ? read_number(&next) : unnumbered++;
    numbered += has_number;
    field format = {.decimals = -1};
    if (byte == '}' || (numbered && unnumbered) || position >= count) return Py_NotImplemented;
    if (*next == ':' && (++next, !read_specification(&next, &format))) return Py_NotImplemented;
    if (*next != '}' || !append_field(&buffer, values[position], format)) return Py_NotImplemented;
  }
  return finish_text(&buffer);
}
