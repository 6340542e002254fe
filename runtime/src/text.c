// The run-time `str` of kernels; see pyxc/text.h.
#include "pyxc/text.h"

#include "view_slice.h"

// A shorter str is copied, so that dropping it needs no GIL.
enum { LONGEST_COPIED = 256 };

static const pyxc_text kFailed;

#define FOUR_FROM(code) (code), (code) + 1, (code) + 2, (code) + 3
#define SIXTEEN_FROM(code) FOUR_FROM(code), FOUR_FROM((code) + 4), FOUR_FROM((code) + 8), FOUR_FROM((code) + 12)
static const char kAscii[128] = {SIXTEEN_FROM(0),  SIXTEEN_FROM(16), SIXTEEN_FROM(32), SIXTEEN_FROM(48),
                                 SIXTEEN_FROM(64), SIXTEEN_FROM(80), SIXTEEN_FROM(96), SIXTEEN_FROM(112)};

static void destroy_text(pyxc_owner* owner) { PyMem_RawFree(owner); }

static pyxc_text new_text(Py_ssize_t length, Py_ssize_t width) {
  pyxc_owner* owner = length < PY_SSIZE_T_MAX / 8 ? PyMem_RawMalloc(sizeof *owner + length * width) : NULL;
  if (!owner) {
    pyxc_view_raise(PyExc_MemoryError, "cannot allocate the string");
    return kFailed;
  }
  *owner = (pyxc_owner){.count = 1, .destroy = destroy_text};
  return (pyxc_text){owner, (const char*)(owner + 1), length, width};
}

static void put_code(pyxc_text text, Py_ssize_t index, Py_UCS4 code) {
  PyUnicode_WRITE((int)text.width, (void*)text.data, index, code);
}

// Gives the index after the part.
static Py_ssize_t put_part(pyxc_text text, Py_ssize_t start, pyxc_text part) {
  if (part.width == text.width) {
    memcpy((char*)text.data + start * text.width, part.data, part.length * part.width);
  } else {
    for (Py_ssize_t index = 0; index < part.length; ++index) put_code(text, start + index, pyxc_text_code(part, index));
  }
  return start + part.length;
}

static pyxc_text copy_text(pyxc_text text, Py_ssize_t width) {
  const pyxc_text copy = new_text(text.length, width);
  if (copy.owner) put_part(copy, 0, text);
  return copy;
}

// No code point of the text has a bit that this lacks.
static Py_UCS4 all_bits(pyxc_text text) {
  Py_UCS4 bits = 0;
  for (Py_ssize_t index = 0; index < text.length; ++index) bits |= pyxc_text_code(text, index);
  return bits;
}

pyxc_text pyxc_text_from_utf8(const char* data, Py_ssize_t bytes) {
  pyxc_text text = new_text(bytes, 4);
  if (!text.owner) return text;
  text.length = 0;
  for (const unsigned char *next = (const unsigned char*)data, *end = next + bytes; next < end;) {
    int following = *next < 0x80 ? 0 : *next < 0xE0 ? 1 : *next < 0xF0 ? 2 : 3;
    Py_UCS4 code = *next++ & (following == 0 ? 0x7F : 0x3F >> following);
    while (following-- > 0) code = code << 6 | (*next++ & 0x3F);
    put_code(text, text.length++, code);
  }
  return text;
}

pyxc_text pyxc_text_from_code(int64_t code) {
  if (code < 0 || code > 0x10FFFF) {
    pyxc_view_raise(PyExc_ValueError, "chr() arg not in range(0x110000)");
    return kFailed;
  }
  if (code < 128) return pyxc_text_from_ascii(kAscii + code, 1);
  const pyxc_text text = new_text(1, code < 0x100 ? 1 : code < 0x10000 ? 2 : 4);
  if (text.owner) put_code(text, 0, (Py_UCS4)code);
  return text;
}

pyxc_text pyxc_text_from_integer(uint64_t bits, int is_signed) {
  char digits[24];
  char* first = digits + sizeof digits;
  const int is_negative = is_signed && (int64_t)bits < 0;
  uint64_t rest = is_negative ? -bits : bits;
  do {
    *--first = (char)('0' + rest % 10);
  } while ((rest /= 10) != 0);
  if (is_negative) *--first = '-';
  return copy_text(pyxc_text_from_ascii(first, digits + sizeof digits - first), 1);
}

// Takes the reference to `object`, which may be null, and gives the GIL back.
static pyxc_text finish_with_object(PyObject* object, PyGILState_STATE state) {
  const pyxc_text text = object ? pyxc_text_from_object(object) : kFailed;
  Py_XDECREF(object);
  PyGILState_Release(state);
  return text;
}

pyxc_text pyxc_text_from_double(double value) {
  const PyGILState_STATE state = PyGILState_Ensure();
  PyObject* number = PyFloat_FromDouble(value);
  if (number) Py_SETREF(number, PyObject_Repr(number));
  return finish_with_object(number, state);
}

pyxc_text pyxc_text_from_object(PyObject* object) {
  if (!PyUnicode_Check(object)) {
    PyErr_Format(PyExc_TypeError, "expected a str, got %s", Py_TYPE(object)->tp_name);
    return kFailed;
  }
  const Py_ssize_t length = PyUnicode_GetLength(object);
  if (length < 0) return kFailed;
  pyxc_text text = {NULL, PyUnicode_DATA(object), length, PyUnicode_KIND(object)};
  if (length <= LONGEST_COPIED) return copy_text(text, text.width);
  text.owner = pyxc_owner_of_object(object, NULL, 1);
  return text;
}

PyObject* pyxc_text_to_object(pyxc_text text) {
  return PyUnicode_FromKindAndData((int)text.width, text.data, text.length);
}

pyxc_text pyxc_text_slice(pyxc_text text, Py_ssize_t start, Py_ssize_t step, Py_ssize_t count) {
  if (count <= 0) return pyxc_text_from_ascii(kAscii, 0);
  if (count == 1 && pyxc_text_code(text, start) < 128) {
    return pyxc_text_from_ascii(kAscii + pyxc_text_code(text, start), 1);
  }
  if (step == 1) {
    pyxc_owner_retain(text.owner);
    return (pyxc_text){text.owner, text.data + start * text.width, count, text.width};
  }
  const pyxc_text slice = new_text(count, text.width);
  for (Py_ssize_t index = 0; index < slice.length; ++index) {
    put_code(slice, index, pyxc_text_code(text, start + index * step));
  }
  return slice;
}

pyxc_text pyxc_text_join_array(pyxc_text separator, const pyxc_text* parts, Py_ssize_t count) {
  Py_ssize_t length = 0, width = separator.width;
  for (Py_ssize_t index = 0; index < count && length < PY_SSIZE_T_MAX / 8; ++index) {
    length += parts[index].length + (index > 0 ? separator.length : 0);
    width = Py_MAX(width, parts[index].width);
  }
  const pyxc_text text = new_text(length, width);
  for (Py_ssize_t index = 0, end = 0; text.owner && index < count; ++index) {
    if (index > 0) end = put_part(text, end, separator);
    end = put_part(text, end, parts[index]);
  }
  return text;
}

pyxc_text pyxc_text_concatenate(pyxc_text a, pyxc_text b) {
  const pyxc_text parts[] = {a, b};
  return pyxc_text_join_array(pyxc_text_from_ascii(kAscii, 0), parts, 2);
}

pyxc_text pyxc_text_repeat(pyxc_text text, Py_ssize_t times) {
  Py_ssize_t length;
  if (__builtin_mul_overflow(text.length, Py_MAX(times, 0), &length)) length = PY_SSIZE_T_MAX;
  const pyxc_text result = new_text(length, text.width);
  for (Py_ssize_t end = 0; end < result.length;) end = put_part(result, end, text);
  return result;
}

int pyxc_text_compare(pyxc_text a, pyxc_text b) {
  const Py_ssize_t common = Py_MIN(a.length, b.length);
  if (a.width == 1 && b.width == 1) {
    const int order = memcmp(a.data, b.data, common);
    if (order != 0) return order;
  } else {
    for (Py_ssize_t index = 0; index < common; ++index) {
      const Py_UCS4 x = pyxc_text_code(a, index), y = pyxc_text_code(b, index);
      if (x != y) return x < y ? -1 : 1;
    }
  }
  return (a.length > b.length) - (a.length < b.length);
}

int64_t pyxc_text_hash(pyxc_text text) {
  if (text.length == 0) return 0;
  // Python hashes the narrowest form.
  const Py_UCS4 bits = text.width == 1 ? 0 : all_bits(text);
  const Py_ssize_t width = bits < 0x100 ? 1 : bits < 0x10000 ? 2 : 4;
  const pyxc_text narrow = width == text.width ? text : copy_text(text, width);
  if (!narrow.owner) return -1;
  const Py_hash_t hash = PyHash_GetFuncDef()->hash(narrow.data, narrow.length * width);
  if (width != text.width) destroy_text(narrow.owner);
  return hash == -1 ? -2 : hash;
}

Py_ssize_t pyxc_text_find(pyxc_text text, pyxc_text part, Py_ssize_t start, Py_ssize_t stop, int backwards) {
  const Py_ssize_t last = stop - part.length;
  if (last < start) return -1;
  if (part.length == 0) return backwards ? last : start;
  if (text.width == 1 && part.width == 1 && !backwards) {
    const char* found = memmem(text.data + start, stop - start, part.data, part.length);
    return found ? found - text.data : -1;
  }
  const Py_UCS4 first = pyxc_text_code(part, 0);
  for (Py_ssize_t index = backwards ? last : start; index >= start && index <= last; index += backwards ? -1 : 1) {
    if (pyxc_text_code(text, index) != first) continue;
    const pyxc_text here = {NULL, text.data + index * text.width, part.length, text.width};
    if (pyxc_text_equal(here, part)) return index;
  }
  return -1;
}

static PyObject* call_str_method(pyxc_text text, const char* method) {
  PyObject* object = pyxc_text_to_object(text);
  if (object) Py_SETREF(object, PyObject_CallMethod(object, method, NULL));
  return object;
}

pyxc_text pyxc_text_transform(pyxc_text text, const char* method) {
  const int is_lower = strcmp(method, "lower") == 0;
  if ((is_lower || strcmp(method, "upper") == 0) && all_bits(text) < 128) {
    const pyxc_text result = new_text(text.length, 1);
    for (Py_ssize_t index = 0; index < result.length; ++index) {
      const Py_UCS4 code = pyxc_text_code(text, index);
      put_code(result, index, is_lower ? Py_TOLOWER(code) : Py_TOUPPER(code));
    }
    return result;
  }
  const PyGILState_STATE state = PyGILState_Ensure();
  return finish_with_object(call_str_method(text, method), state);
}

int pyxc_text_test(pyxc_text text, const char* method) {
  const PyGILState_STATE state = PyGILState_Ensure();
  PyObject* result = call_str_method(text, method);
  const int answer = result ? result == Py_True : -1;
  Py_XDECREF(result);
  PyGILState_Release(state);
  return answer;
}
