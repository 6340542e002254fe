// The program's `operator new`. A translation makes millions of small nodes and frees most of them at its end, which
// cost a third of its time in malloc and as much again in page faults. Here each thread cuts blocks in turn from huge
// pages, and keeps those that are freed in a list for each size. Only large blocks go back to the system.
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <new>

// The sanitizers must see every block.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define PYXC_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define PYXC_SANITIZED
#endif
#endif

#ifndef PYXC_SANITIZED

namespace {

constexpr size_t kAlignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
constexpr size_t kHugePage = size_t{2} << 20U;
constexpr size_t kLargestPooled = size_t{128} << 10U;
constexpr size_t kCacheLine = 64;
constexpr size_t kAhead = 16 * kCacheLine;  // Fresh memory is fetched so far before it is given out.

// The word before each block holds its class of size, or this.
constexpr size_t kFromMalloc = 0;
constexpr size_t kHeader = sizeof(size_t);

// Sizes, header included, go up in steps of the alignment to here, and then in eight steps for each doubling.
constexpr size_t kFineLimit = 16 * kAlignment;
constexpr size_t kClasses = 16 + 8 * std::bit_width(kLargestPooled / kFineLimit) + 1;

struct FreeBlock {
  FreeBlock* next;
};

struct Pool {
  char* next = nullptr;
  size_t left = 0;
  bool are_huge_pages_slow = false;
  FreeBlock* freed[kClasses] = {};
};

constinit thread_local Pool pool;

size_t& header_of(void* block) { return static_cast<size_t*>(block)[-1]; }

// Rounds `size` up to the largest of its class, which it gives.
size_t classify(size_t& size) {
  const size_t doublings = std::bit_width((size - 1) / kFineLimit);
  const size_t steps = (size - 1) / kAlignment >> doublings;
  size = (steps + 1) * kAlignment << doublings;
  return 8 * doublings + steps + 1;
}

char* map_pages(size_t size, int flags) {
  void* mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  return static_cast<char*>(mapped);
}

// One takes a fifth of the time that as many small pages do, unless a virtual machine has given it back to its host.
// Then it takes five times as long, and so will those after it.
char* map_huge_page() {
  char* mapped = map_pages(2 * kHugePage, 0);  // so that one lies inside; the rest is never touched
  char* start = mapped + (-reinterpret_cast<uintptr_t>(mapped) & (kHugePage - 1));
  madvise(start, kHugePage, MADV_HUGEPAGE);
  const auto before = std::chrono::steady_clock::now();
  *static_cast<volatile char*>(start) = 0;
  pool.are_huge_pages_slow = std::chrono::steady_clock::now() - before > std::chrono::milliseconds(2);
  return start;
}

void refill() {
  // A thread that does little should not pay for clearing much.
  const bool is_first = pool.next == nullptr;
  const size_t size = is_first ? kHugePage / 8 : kHugePage;
  char* start = is_first                   ? map_pages(size, 0)
                : pool.are_huge_pages_slow ? map_pages(size, MAP_POPULATE)
                                           : map_huge_page();
  pool.next = start + kAlignment;
  pool.left = size - kAlignment;
}

void* allocate_large(size_t size) {
  char* start = size < SIZE_MAX - kAlignment ? static_cast<char*>(malloc(size + kAlignment)) : nullptr;
  if (start == nullptr) throw std::bad_alloc();
  header_of(start + kAlignment) = kFromMalloc;
  return start + kAlignment;
}

}  // namespace

void* operator new(size_t size) {
  if (size > kLargestPooled) return allocate_large(size);
  size += kHeader;
  const size_t size_class = classify(size);
  if (FreeBlock* block = pool.freed[size_class]) {
    pool.freed[size_class] = block->next;
    __builtin_prefetch(block->next, 1);
    return block;
  }
  if (pool.left < size) refill();
  char* block = pool.next;
  pool.next += size;
  pool.left -= size;
  for (size_t line = 0; line < std::min(size, kAhead); line += kCacheLine)
    __builtin_prefetch(pool.next + kAhead - line, 1);
  header_of(block) = size_class;
  return block;
}

void operator delete(void* block) noexcept {
  if (block == nullptr) return;
  const size_t size_class = header_of(block);
  if (size_class == kFromMalloc) return free(static_cast<char*>(block) - kAlignment);
  pool.freed[size_class] = new (block) FreeBlock{pool.freed[size_class]};
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }

#endif
