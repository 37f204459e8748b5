#pragma once

#include <cstddef>
#include <span>

#include "banyan/base/files.hpp"

namespace banyan {

/// Reading a mapped file raises SIGBUS if the disk fails, the file is cut short, or another node
/// of a network file system removes it. While this lives, that ends the program with a message
/// that names the file, and exit code 3.
class BusErrorMessage {
 public:
  BusErrorMessage(const Path& file, std::span<const std::byte> mapped);
  BusErrorMessage(const BusErrorMessage&) = delete;
  BusErrorMessage& operator=(const BusErrorMessage&) = delete;
  ~BusErrorMessage();

 private:
  const std::byte* start_;
};

}  // namespace banyan
