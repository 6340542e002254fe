// Checks a buffer's format string (PEP 3118) against an element type. Both are read as sequences of scalars, which
// must agree in kind, size and offset; names and nesting do not matter.
#include "small_code.h"

#include "view_slice.h"

typedef struct {
  char code;
  unsigned char kind;
  unsigned char native_size;
  unsigned char standard_size;
  char name[24];
} format_code;

static const format_code format_codes[] = {
    {'d', PYXC_ELEMENT_FLOAT, sizeof(double), 8, "'double'"},
    {'f', PYXC_ELEMENT_FLOAT, sizeof(float), 4, "'float'"},
    {'g', PYXC_ELEMENT_FLOAT, sizeof(long double), sizeof(long double), "'long double'"},
    {'?', PYXC_ELEMENT_UNSIGNED, 1, 1, "'bool'"},
    {'c', PYXC_ELEMENT_CHAR, 1, 1, "'char'"},
    {'s', PYXC_ELEMENT_CHAR, 1, 1, "a string"},
    {'p', PYXC_ELEMENT_CHAR, 1, 1, "a string"},
    {'b', PYXC_ELEMENT_SIGNED, 1, 1, "'signed char'"},
    {'B', PYXC_ELEMENT_UNSIGNED, 1, 1, "'unsigned char'"},
    {'h', PYXC_ELEMENT_SIGNED, sizeof(short), 2, "'short'"},
    {'H', PYXC_ELEMENT_UNSIGNED, sizeof(short), 2, "'unsigned short'"},
    {'i', PYXC_ELEMENT_SIGNED, sizeof(int), 4, "'int'"},
    {'I', PYXC_ELEMENT_UNSIGNED, sizeof(int), 4, "'unsigned int'"},
    {'l', PYXC_ELEMENT_SIGNED, sizeof(long), 4, "'long'"},
    {'L', PYXC_ELEMENT_UNSIGNED, sizeof(long), 4, "'unsigned long'"},
    {'q', PYXC_ELEMENT_SIGNED, sizeof(long long), 8, "'long long'"},
    {'Q', PYXC_ELEMENT_UNSIGNED, sizeof(long long), 8, "'unsigned long long'"},
    {'n', PYXC_ELEMENT_SIGNED, sizeof(size_t), sizeof(size_t), "'Py_ssize_t'"},
    {'N', PYXC_ELEMENT_UNSIGNED, sizeof(size_t), sizeof(size_t), "'size_t'"},
    {'O', PYXC_ELEMENT_OBJECT, sizeof(void*), sizeof(void*), "Python object"},
    {'P', PYXC_ELEMENT_POINTER, sizeof(void*), sizeof(void*), "a pointer"},
};

// One scalar of the element type.
typedef struct {
  const pyxc_element* type;
  Py_ssize_t offset;
  const pyxc_element* parent;  // The innermost struct around it, or null.
  const char* member;
} expected_scalar;

typedef struct {
  const char* text;
  const pyxc_element* element;
  Py_ssize_t offset;   // Where the format has got to.
  Py_ssize_t matched;  // The end of the last scalar that matched.
  char mode;           // '@' has native sizes and alignment, '^' native sizes, and '=' neither.
} format_reader;

enum { MAX_NESTING = 64 };

// The first scalar of `type`, which starts at `base`, that ends after `position`.
static int find_scalar(const pyxc_element* type, Py_ssize_t base, Py_ssize_t position, expected_scalar* found) {
  if (base + type->size <= position) return 0;
  if (type->kind == PYXC_ELEMENT_ARRAY) {
    const pyxc_element* item = type->members->type;
    for (Py_ssize_t index = position > base ? (position - base) / item->size : 0; index < type->count; index++) {
      if (find_scalar(item, base + index * item->size, position, found)) return 1;
    }
    return 0;
  }
  if (type->kind == PYXC_ELEMENT_STRUCT) {
    for (const pyxc_member* member = type->members; member < type->members + type->count; member++) {
      if (!find_scalar(member->type, base + member->offset, position, found)) continue;
      if (!found->parent) {
        found->parent = type;
        found->member = member->name;
      }
      return 1;
    }
    return 0;
  }
  *found = (expected_scalar){type, base, NULL, NULL};
  return 1;
}

static PYXC_COLD int raise_mismatch(const expected_scalar* expected, const char* got) {
  if (!expected) return pyxc_view_raise(PyExc_ValueError, "Buffer dtype mismatch, expected end but got %s", got);
  if (!expected->parent) {
    return pyxc_view_raise(PyExc_ValueError, "Buffer dtype mismatch, expected '%s' but got %s", expected->type->name,
                           got);
  }
  return pyxc_view_raise(PyExc_ValueError, "Buffer dtype mismatch, expected '%s' but got %s in '%s.%s'",
                         expected->type->name, got, expected->parent->name, expected->member);
}

static int kinds_agree(int expected, int got) {
  if (expected == PYXC_ELEMENT_TRUTH) expected = PYXC_ELEMENT_SIGNED;
  if (expected == PYXC_ELEMENT_ENUM || expected == PYXC_ELEMENT_CHAR || got == PYXC_ELEMENT_CHAR) {
    return expected <= PYXC_ELEMENT_CHAR && got <= PYXC_ELEMENT_CHAR;
  }
  return expected == got;
}

static int is_pair_of_floats(const pyxc_element* type, Py_ssize_t size) {
  return type && type->count == 2 && type->size == 2 * size && type->members[0].type->size == size &&
         type->members[1].type->size == size;
}

// A complex number on either side is matched one part at a time, so it also agrees with a struct of two floats.
// `part` is 1 or 2 for those of a complex number in the format, and otherwise 0.
static int match_scalar(format_reader* reader, int kind, Py_ssize_t size, const char* name, int part) {
  expected_scalar expected;
  if (!find_scalar(reader->element, 0, reader->matched, &expected)) return raise_mismatch(NULL, name);
  int expected_kind = expected.type->kind;
  Py_ssize_t expected_size = expected.type->size;
  if (expected_kind == PYXC_ELEMENT_COMPLEX) {
    expected_kind = PYXC_ELEMENT_FLOAT;
    expected_size /= 2;
    if (expected.offset < reader->matched) expected.offset += expected_size;
  } else if (part && !(is_pair_of_floats(expected.parent, size) &&
                       expected.member == expected.parent->members[part - 1].name)) {
    return raise_mismatch(&expected, name);
  }
  if (expected_size != size || !kinds_agree(expected_kind, kind)) return raise_mismatch(&expected, name);
  if (expected.offset != reader->offset) {
    return pyxc_view_raise(PyExc_ValueError, "Buffer dtype mismatch; next field is at offset %zd but %zd expected",
                           reader->offset, expected.offset);
  }
  reader->matched = reader->offset += size;
  return 0;
}

static void align_reader(format_reader* reader, Py_ssize_t alignment) {
  reader->offset = (reader->offset + alignment - 1) / alignment * alignment;
}

static int raise_unknown_code(char code) {
  return pyxc_view_raise(PyExc_ValueError, "Does not understand character buffer dtype format string ('%c')",
                         (unsigned char)code);
}

static int read_scalars(format_reader* reader, char letter, Py_ssize_t count, Py_ssize_t* alignment) {
  const int is_complex = letter == 'Z';
  if (is_complex) letter = *reader->text++;
  const format_code* code = format_codes;
  while (code->code != letter) {
    if (++code == format_codes + sizeof format_codes / sizeof *format_codes) return raise_unknown_code(letter);
  }
  const char* name = code->name;
  if (is_complex) {
    if (code->kind != PYXC_ELEMENT_FLOAT) return raise_unknown_code('Z');
    name = letter == 'f' ? "'complex float'" : letter == 'd' ? "'complex double'" : "'complex long double'";
    count *= 2;
  }
  const Py_ssize_t size = reader->mode == '=' ? code->standard_size : code->native_size;
  if (reader->mode == '@') {
    align_reader(reader, size);
    if (size > *alignment) *alignment = size;
  }
  while (count-- > 0) {
    if (match_scalar(reader, code->kind, size, name, is_complex ? 2 - (int)(count % 2) : 0) < 0) return -1;
  }
  return 0;
}

// Multiplies `*count` by the number that comes next. No item is large enough for the limit to matter.
static void read_factor(format_reader* reader, Py_ssize_t* count) {
  Py_ssize_t factor = 0;
  for (; *reader->text >= '0' && *reader->text <= '9'; reader->text++) {
    factor = Py_MIN(factor * 10 + (*reader->text - '0'), INT_MAX);
  }
  *count = Py_MIN(*count * factor, INT_MAX);
}

// An offset past any item stays there, and matches nothing more.
static void skip_padding(format_reader* reader, Py_ssize_t count, Py_ssize_t size) {
  const Py_ssize_t room = PY_SSIZE_T_MAX / 2 - reader->offset;
  reader->offset += size != 0 && count > room / size ? room : count * size;
}

static int read_items(format_reader* reader, int depth, Py_ssize_t* alignment);

// From the opening brace. Each turn matches more of the element, which so bounds their number.
static int read_structs(format_reader* reader, int depth, Py_ssize_t count, Py_ssize_t* alignment) {
  const char* start = reader->text + 1;
  while (count-- > 0) {
    const format_reader before = *reader;
    Py_ssize_t inner = 1;
    reader->text = start;
    if (read_items(reader, depth, &inner) < 0) return -1;
    align_reader(reader, inner);
    if (inner > *alignment) *alignment = inner;
    if (reader->matched == before.matched) {
      skip_padding(reader, count, reader->offset - before.offset);
      break;
    }
  }
  return 0;
}

// Reads to the end of the text, or at a depth above 0 to the brace that closes the struct.
static int read_items(format_reader* reader, int depth, Py_ssize_t* alignment) {
  Py_ssize_t count = 1;
  for (;;) {
    const char letter = *reader->text;
    if (letter >= '0' && letter <= '9') {
      read_factor(reader, &count);
      continue;
    }
    if (!letter) return depth ? pyxc_view_raise(PyExc_ValueError, "Unexpected end of format string, expected '}'") : 0;
    reader->text++;
    if (strchr(" \t\r\n(,)", letter)) continue;
    if (strchr("@^=<>!", letter)) {
      const int is_big = letter == '>' || letter == '!';
      if (PY_LITTLE_ENDIAN ? is_big : letter == '<') {
        return pyxc_view_raise(PyExc_ValueError, PY_LITTLE_ENDIAN
                                                     ? "Big-endian buffer not supported on little-endian compiler"
                                                     : "Little-endian buffer not supported on big-endian compiler");
      }
      reader->mode = letter == '@' || letter == '^' ? letter : '=';
      continue;
    }
    if (letter == '}' && depth) return 0;
    if (letter == ':') {
      const char* end = strchr(reader->text, ':');
      if (!end) return raise_unknown_code(letter);
      reader->text = end + 1;
    } else if (letter == 'x') {
      skip_padding(reader, count, 1);
    } else if (letter == 'T') {
      if (*reader->text != '{' || depth == MAX_NESTING || count == 0) {
        return pyxc_view_raise(PyExc_ValueError, "Buffer acquisition: Expected '{' after 'T'");
      }
      if (read_structs(reader, depth + 1, count, alignment) < 0) return -1;
    } else if (read_scalars(reader, letter, count, alignment) < 0) {
      return -1;
    }
    count = 1;
  }
}

int pyxc_format_check(const char* format, const pyxc_element* element) {
  // Nearly every format is one letter that matches.
  for (size_t row = 0; format[0] && !format[1] && row < sizeof format_codes / sizeof *format_codes; row++) {
    const format_code* code = &format_codes[row];
    if (code->code == format[0] && code->kind == element->kind && code->native_size == element->size) return 0;
  }
  format_reader reader = {format, element, 0, 0, '@'};
  Py_ssize_t alignment = 1;
  if (read_items(&reader, 0, &alignment) < 0) return -1;
  expected_scalar expected;
  return find_scalar(element, 0, reader.matched, &expected) ? raise_mismatch(&expected, "end") : 0;
}
