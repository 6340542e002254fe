# Strings.

from cpython.object cimport PyObject
from libc.stddef cimport wchar_t

cdef extern from "Python.h":
    ctypedef unsigned char Py_UCS1
    ctypedef unsigned short Py_UCS2

    enum:
        PyUnicode_1BYTE_KIND, PyUnicode_2BYTE_KIND, PyUnicode_4BYTE_KIND

    bint PyUnicode_Check(object value)
    bint PyUnicode_CheckExact(object value)
    bint PyUnicode_IS_ASCII(object value)

    # Direct access to the characters.
    Py_ssize_t PyUnicode_GET_LENGTH(object text)
    int PyUnicode_KIND(object text)
    Py_UCS4 PyUnicode_MAX_CHAR_VALUE(object text)
    void* PyUnicode_DATA(object text)
    Py_UCS1* PyUnicode_1BYTE_DATA(object text)
    Py_UCS2* PyUnicode_2BYTE_DATA(object text)
    Py_UCS4* PyUnicode_4BYTE_DATA(object text)
    Py_UCS4 PyUnicode_READ(int kind, const void* data, Py_ssize_t index) nogil
    void PyUnicode_WRITE(int kind, void* data, Py_ssize_t index, Py_UCS4 character) nogil
    Py_UCS4 PyUnicode_READ_CHAR(object text, Py_ssize_t index)
    Py_ssize_t PyUnicode_GetLength(object unicode) except -1
    Py_UCS4 PyUnicode_ReadChar(object unicode, Py_ssize_t index) except -1
    int PyUnicode_WriteChar(object unicode, Py_ssize_t index, Py_UCS4 character) except -1
    Py_ssize_t PyUnicode_Fill(object unicode, Py_ssize_t start, Py_ssize_t length, Py_UCS4 fill_char) except -1
    Py_ssize_t PyUnicode_CopyCharacters(object to, Py_ssize_t to_start, object from_, Py_ssize_t from_start,
                                        Py_ssize_t how_many) except -1
    Py_UCS4* PyUnicode_AsUCS4(object unicode, Py_UCS4* buffer, Py_ssize_t buflen, int copy_null) except NULL
    Py_UCS4* PyUnicode_AsUCS4Copy(object unicode) except NULL
    Py_ssize_t PyUnicode_AsWideChar(object unicode, wchar_t* w, Py_ssize_t size) except -1
    wchar_t* PyUnicode_AsWideCharString(object unicode, Py_ssize_t* size) except NULL

    str PyUnicode_New(Py_ssize_t size, Py_UCS4 maxchar)
    str PyUnicode_FromString(const char* u)
    str PyUnicode_FromStringAndSize(const char* u, Py_ssize_t size)
    str PyUnicode_FromKindAndData(int kind, const void* buffer, Py_ssize_t size)
    str PyUnicode_FromFormat(const char* format, ...)
    str PyUnicode_FromOrdinal(int ordinal)
    str PyUnicode_FromWideChar(const wchar_t* w, Py_ssize_t size)
    str PyUnicode_FromObject(object obj)
    str PyUnicode_FromEncodedObject(object obj, const char* encoding, const char* errors)
    str PyUnicode_InternFromString(const char* u)
    void PyUnicode_InternInPlace(PyObject**)

    str PyUnicode_Concat(object left, object right)
    str PyUnicode_Substring(object str, Py_ssize_t start, Py_ssize_t end)
    str PyUnicode_Join(object separator, object seq)
    str PyUnicode_Replace(object str, object substr, object replstr, Py_ssize_t maxcount)
    str PyUnicode_Translate(object str, object table, const char* errors)
    str PyUnicode_Format(object format, object args)
    list PyUnicode_Split(object s, object sep, Py_ssize_t maxsplit)
    list PyUnicode_Splitlines(object s, int keepends)
    Py_ssize_t PyUnicode_Count(object str, object substr, Py_ssize_t start, Py_ssize_t end) except -1
    int PyUnicode_Contains(object container, object element) except -1
    Py_ssize_t PyUnicode_Tailmatch(object str, object substr, Py_ssize_t start, Py_ssize_t end, int direction) except -1
    int PyUnicode_Compare(object left, object right) except? -1
    int PyUnicode_CompareWithASCIIString(object left, const char* right)
    object PyUnicode_RichCompare(object left, object right, int op)
    Py_ssize_t PyUnicode_Find(object text, object part, Py_ssize_t start, Py_ssize_t end, int direction) except -2
    Py_ssize_t PyUnicode_FindChar(object text, Py_UCS4 part, Py_ssize_t start, Py_ssize_t end, int direction) except -2

    str PyUnicode_Decode(const char* s, Py_ssize_t size, const char* encoding, const char* errors)
    str PyUnicode_DecodeASCII(const char* string, Py_ssize_t length, const char* errors)
    str PyUnicode_DecodeLatin1(const char* string, Py_ssize_t length, const char* errors)
    str PyUnicode_DecodeUTF8(const char* string, Py_ssize_t length, const char* errors)
    str PyUnicode_DecodeUTF8Stateful(const char* string, Py_ssize_t length, const char* errors, Py_ssize_t* consumed)
    str PyUnicode_DecodeUTF16(const char* string, Py_ssize_t length, const char* errors, int* byteorder)
    str PyUnicode_DecodeUTF16Stateful(const char* string, Py_ssize_t length, const char* errors, int* byteorder,
                                      Py_ssize_t* consumed)
    str PyUnicode_DecodeUTF32(const char* string, Py_ssize_t length, const char* errors, int* byteorder)
    str PyUnicode_DecodeUnicodeEscape(const char* string, Py_ssize_t length, const char* errors)
    str PyUnicode_DecodeRawUnicodeEscape(const char* string, Py_ssize_t length, const char* errors)
    str PyUnicode_DecodeCharmap(const char* string, Py_ssize_t length, object mapping, const char* errors)
    str PyUnicode_DecodeLocale(const char* str, const char* errors)
    str PyUnicode_DecodeFSDefault(const char* s)
    str PyUnicode_DecodeFSDefaultAndSize(const char* s, Py_ssize_t size)

    const char* PyUnicode_AsUTF8(object unicode) except NULL
    const char* PyUnicode_AsUTF8AndSize(object unicode, Py_ssize_t* size) except NULL
    bytes PyUnicode_AsEncodedString(object unicode, const char* encoding, const char* errors)
    bytes PyUnicode_AsASCIIString(object unicode)
    bytes PyUnicode_AsLatin1String(object unicode)
    bytes PyUnicode_AsUTF8String(object unicode)
    bytes PyUnicode_AsUTF16String(object unicode)
    bytes PyUnicode_AsUTF32String(object unicode)
    bytes PyUnicode_AsUnicodeEscapeString(object unicode)
    bytes PyUnicode_AsRawUnicodeEscapeString(object unicode)
    bytes PyUnicode_AsCharmapString(object unicode, object mapping)
    bytes PyUnicode_EncodeLocale(object unicode, const char* errors)
    bytes PyUnicode_EncodeFSDefault(object unicode)

cdef extern from "Python.h" nogil:
    bint Py_UNICODE_ISSPACE(Py_UCS4 character)
    bint Py_UNICODE_ISLOWER(Py_UCS4 character)
    bint Py_UNICODE_ISUPPER(Py_UCS4 character)
    bint Py_UNICODE_ISTITLE(Py_UCS4 character)
    bint Py_UNICODE_ISLINEBREAK(Py_UCS4 character)
    bint Py_UNICODE_ISDECIMAL(Py_UCS4 character)
    bint Py_UNICODE_ISDIGIT(Py_UCS4 character)
    bint Py_UNICODE_ISNUMERIC(Py_UCS4 character)
    bint Py_UNICODE_ISALPHA(Py_UCS4 character)
    bint Py_UNICODE_ISALNUM(Py_UCS4 character)
    bint Py_UNICODE_ISPRINTABLE(Py_UCS4 character)
    Py_UCS4 Py_UNICODE_TOLOWER(Py_UCS4 character)
    Py_UCS4 Py_UNICODE_TOUPPER(Py_UCS4 character)
    Py_UCS4 Py_UNICODE_TOTITLE(Py_UCS4 character)
    int Py_UNICODE_TODECIMAL(Py_UCS4 character)
    int Py_UNICODE_TODIGIT(Py_UCS4 character)
    double Py_UNICODE_TONUMERIC(Py_UCS4 character)

cdef extern from "Python.h":
    bint PyUnicode_IsIdentifier(object text)
