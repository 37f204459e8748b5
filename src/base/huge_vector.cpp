#include "banyan/base/huge_vector.hpp"

#include <sys/mman.h>

#include <new>

namespace banyan {

void HugePages::grow(std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const std::size_t wanted = (bytes + bytes / 4 + kHugePage - 1) / kHugePage * kHugePage;
  void* moved = data_ == nullptr ? ::mmap(nullptr, wanted, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                                 : ::mremap(data_, bytes_, wanted, MREMAP_MAYMOVE);
  if (moved == MAP_FAILED) throw std::bad_alloc{};
  if (wanted > kHugePage) ::madvise(moved, wanted, MADV_HUGEPAGE);
  data_ = moved;
  bytes_ = wanted;
}

void HugePages::release() {
  if (data_ != nullptr) ::munmap(data_, bytes_);
  data_ = nullptr;
  bytes_ = 0;
}

}  // namespace banyan
