// With the linker's --wrap, sends the arrays that a module allocates through Python's allocator, where they can fail.
#include <stddef.h>

void* PyMem_RawMalloc(size_t size);
void* PyMem_RawCalloc(size_t count, size_t size);
void PyMem_RawFree(void* block);

void* __wrap_malloc(size_t size) { return PyMem_RawMalloc(size); }
void* __wrap_calloc(size_t count, size_t size) { return PyMem_RawCalloc(count, size); }
void __wrap_free(void* block) { PyMem_RawFree(block); }
