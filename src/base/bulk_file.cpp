#include "banyan/base/bulk_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <thread>

#include "banyan/base/error.hpp"

namespace banyan {

BulkFile::BulkFile(const Path& path, std::uint64_t head_bytes)
    : file_{path, O_WRONLY | O_CREAT | O_EXCL},
      filled_{head_bytes % kBufferBytes},
      handed_over_{head_bytes - filled_} {
  for (HugePages& pages : buffers_) pages.reserve(kBufferBytes);
  set_direct(true);
}

void BulkFile::append(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const std::size_t taken = std::min(bytes.size(), kBufferBytes - filled_);
    std::memcpy(buffer() + filled_, bytes.data(), taken);
    filled_ += taken;
    bytes = bytes.subspan(taken);
    if (filled_ == kBufferBytes) hand_over();
  }
}

void BulkFile::finish(std::span<const std::byte> head) {
  if (writing_.valid()) writing_.get();
  set_direct(false);  // The rest is not aligned.
  write_at(handed_over_, {buffer(), filled_});
  write_at(0, head);
  file_.sync_and_close();
}

void BulkFile::hand_over() {
  if (writing_.valid()) writing_.get();
  writing_ = std::async(&BulkFile::write_at, this, handed_over_, std::span{buffer(), filled_});
  std::this_thread::yield();  // A rank is often bound to one core, which the writer needs to start.
  handed_over_ += filled_;
  filled_ = 0;
  filling_ = &buffers_[filling_ == buffers_.data() ? 1 : 0];
}

void BulkFile::write_at(std::uint64_t offset, std::span<const std::byte> bytes) {
  try {
    file_.seek(offset);
    file_.write(bytes);
    if (!is_direct_) file_.start_syncing(offset, bytes.size());
  } catch (const Error&) {
    if (!is_direct_) throw;
    // Some file systems refuse only now, and a write cut short by a limit gives the wrong cause.
    set_direct(false);
    write_at(offset, bytes);
  }
}

void BulkFile::set_direct(bool is_wanted) {
  is_direct_ = ::fcntl(file_.descriptor(), F_SETFL, is_wanted ? O_DIRECT : 0) == 0 && is_wanted;
}

}  // namespace banyan
