#pragma once

#include <vector>

#include "banyan/tree/key_index.hpp"

namespace banyan {

/// A set of well-mixed 64-bit keys, quickest at saying that one is absent.
class KeySet {
 public:
  [[nodiscard]] bool contains(Key key) const {
    if (!index_.may_hold(key)) return false;
    bool found = false;
    index_.for_each_candidate(key, [&](BlockIndex place) { found |= keys_[place] == key; });
    return found;
  }
  void prefetch(Key key) const { index_.prefetch_filter(key); }

  /// False if it was there already.
  bool insert(Key key) {
    index_.prefetch_slot(key);
    if (contains(key)) return false;
    if (!index_.has_room_for(keys_.size() + 1)) {
      index_.reset(2 * keys_.size());
      for (BlockIndex place = 0; place < keys_.size(); ++place) index_.insert(keys_[place], place);
    }
    index_.insert(key, keys_.size());
    keys_.push_back(key);
    return true;
  }

 private:
  std::vector<Key> keys_;
  KeyIndex index_;
};

}  // namespace banyan
