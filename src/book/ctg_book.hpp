#pragma once

#include <atomic>

#include "banyan/base/error.hpp"
#include "buckets.hpp"
#include "ctg_format.hpp"
#include "entry.hpp"

namespace banyan::ctg {

class Reader : public Book {
 public:
  explicit Reader(const Path& path);

  [[nodiscard]] std::vector<BookMove> stored_moves(const BookPosition& place) const override;
  Notes for_each_node(const NodeVisitor& visit) const override;
  [[nodiscard]] std::uint64_t move_count() const override;

  /// Through the index.
  [[nodiscard]] std::optional<Record> find(const Key& key) const;
  void for_each_record(const std::function<void(const Record&)>& visit) const;

 protected:
  [[nodiscard]] std::uint64_t identity(const BookPosition& place) const override;
  void for_each_key(const KeySet& known, const KeyVisitor& visit) const override;

 private:
  /// Visits each position that has moves, as it is stored, unless its identity is `known`.
  void for_each_other(const KeySet& known,
                      const std::function<void(const BookPosition&)>& visit) const;
  /// The bytes of its records.
  [[nodiscard]] std::string_view page(std::uint64_t number) const;
  Record take_record(std::string_view& records) const;
  [[nodiscard]] Error damaged(std::string_view extension, std::string_view why) const;

  Path path_;
  MappedFile pages_file_, bitmap_file_, slots_file_;
  std::string_view pages_, bitmap_, slots_;            ///< Without their headers.
  mutable std::atomic<std::uint64_t> move_count_ = 0;  ///< 0 until it is asked for.
};

/// Takes positions in any order, and sorts them by hash on disk.
class Writer : public BookWriter {
 public:
  Writer(Path path, const Path& spill_directory, std::uint64_t memory_bytes, Weighting weighting);

  void add(std::span<const Entry> entries) override;
  /// Keeps a record of another book as it is, with what the model has no place for.
  void copy(const Record& record);
  std::uint64_t finish(Notes& notes) override;

 private:
  /// Something that is known of a position.
  struct Part {
    enum Kind : std::uint8_t {
      kCopiedCounts,
      kCopiedMove,
      kMove,           ///< With the counts of the games that left by it.
      kArrival,        ///< With the counts of the games that came by one move.
      kSharedArrival,  ///< With counts that other arrivals may repeat.
    };
    std::uint64_t key;  ///< The hash with its bits reversed, so that each page is a range.
    Key position;
    Kind kind;
    std::uint8_t code = 0, annotation = 0;
    std::uint64_t rank = 0;  ///< Higher moves are listed first.
    Statistics statistics;
  };
  class Pages;

  void put(Part part);
  void add_move(const BookNode& node, const BookMove& move, bool has_own_weight);
  void write_all(const Buckets<Part>& buckets, Pages& pages);
  void write_bucket(const Buckets<Part>& buckets, std::size_t bucket, Pages& pages);
  std::string record_of(std::span<const Part> parts);

  Path path_;
  Weighting weighting_;
  std::size_t most_parts_;
  Buckets<Part> parts_;
  std::uint64_t moves_ = 0, games_ = 0;
  std::uint64_t uncodable_ = 0, invented_ = 0, scaled_ = 0, scores_ = 0, learnt_ = 0;
  bool has_games_ = false;
};

}  // namespace banyan::ctg
