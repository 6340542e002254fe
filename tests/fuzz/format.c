// Fuzzes the runtime's reader of buffer formats against elements of every kind. No interpreter is needed.
#include "view_slice.h"
#include "watchdog.h"

PyObject* PyExc_ValueError;
static int errors_raised;

int pyxc_view_raise(PyObject* type, const char* format, ...) {
  (void)type;
  char message[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  errors_raised++;
  return -1;
}

static const pyxc_element character = {"char", 1, PYXC_ELEMENT_CHAR, 0, NULL};
static const pyxc_element integer = {"int", 4, PYXC_ELEMENT_SIGNED, 0, NULL};
static const pyxc_element choice = {"Choice", 4, PYXC_ELEMENT_ENUM, 0, NULL};
static const pyxc_element real = {"double", 8, PYXC_ELEMENT_FLOAT, 0, NULL};
static const pyxc_element complex_number = {"double complex", 16, PYXC_ELEMENT_COMPLEX, 0, NULL};
static const pyxc_element object = {"Python object", 8, PYXC_ELEMENT_OBJECT, 0, NULL};
static const pyxc_element pair = {"Pair", 16, PYXC_ELEMENT_STRUCT, 2,
                                  (const pyxc_member[]){{"x", 0, &real}, {"y", 8, &real}}};
static const pyxc_element name = {"char[5]", 5, PYXC_ELEMENT_ARRAY, 5, (const pyxc_member[]){{"", 0, &character}}};
static const pyxc_element pairs = {"Pair[3]", 48, PYXC_ELEMENT_ARRAY, 3, (const pyxc_member[]){{"", 0, &pair}}};
static const pyxc_element empty = {"Empty", 0, PYXC_ELEMENT_STRUCT, 0, (const pyxc_member[]){{"", 0, NULL}}};
static const pyxc_element empties = {"Empty[2]", 0, PYXC_ELEMENT_ARRAY, 2, (const pyxc_member[]){{"", 0, &empty}}};
static const pyxc_element packed = {
    "Packed", 9, PYXC_ELEMENT_STRUCT, 3,
    (const pyxc_member[]){{"name", 0, &name}, {"none", 5, &empties}, {"count", 5, &integer}}};
static const pyxc_element nested = {
    "Nested", 80, PYXC_ELEMENT_STRUCT, 4,
    (const pyxc_member[]){
        {"tag", 0, &character}, {"corners", 8, &pairs}, {"z", 56, &complex_number}, {"c", 72, &choice}}};

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  restart_watchdog();
  const pyxc_element* const elements[] = {&character, &integer, &choice, &real,   &complex_number,
                                          &object,    &pair,    &empty,  &packed, &nested};
  char* format = calloc(size + 1, 1);
  memcpy(format, data, size);
  for (size_t index = 0; index < sizeof elements / sizeof(const pyxc_element*); index++) {
    errors_raised = 0;
    const int status = pyxc_format_check(format, elements[index]);
    if (errors_raised != -status) abort();  // It fails exactly when it has raised, once.
  }
  free(format);
  return 0;
}
