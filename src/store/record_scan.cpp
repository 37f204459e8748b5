#include "banyan/store/record_scan.hpp"

#include <array>
#include <bit>

#define HWY_DISABLED_TARGETS \
  (HWY_SSE4 | HWY_AVX3_DL | HWY_RVV | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_TARGET_INCLUDE "store/record_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace banyan::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

HWY_FLATTEN std::size_t scan(Layout layout, std::span<const Record> records, Score* scores,
                             Record* others) {
  for (std::size_t i = 0; i < records.size(); ++i) scores[i] = Layout::score(records[i]);

  const hn::CappedTag<std::uint64_t, 8> lanes;
  const auto open_leaf = [layout](Score score) {
    return static_cast<std::uint64_t>(layout.leaf(Leaf::open(score)));
  };
  const auto open = hn::Set(lanes, open_leaf(-1));
  const auto score_bits = hn::Set(lanes, open_leaf(-1) ^ open_leaf(0));
  std::size_t found = 0;
  std::size_t next = 0;
  // Highway's Compress is slower than this, since GCC copies its table on every call.
  for (; next + 64 <= records.size(); next += 64) {
    const auto* const bits = reinterpret_cast<const std::uint64_t*>(&records[next]);
    std::uint64_t places = 0;
    for (std::size_t i = 0; i < 64; i += hn::Lanes(lanes)) {
      std::array<std::uint8_t, 8> mask{};
      const auto is_other = hn::Ne(hn::Or(hn::LoadU(lanes, bits + i), score_bits), open);
      hn::StoreMaskBits(lanes, is_other, mask.data());
      places |= std::uint64_t{mask[0]} << i;
    }
    for (; places != 0; places &= places - 1)
      others[found++] = records[next + std::countr_zero(places)];
  }
  for (const Record record : records.subspan(next)) {
    if (!layout.is_open(record)) others[found++] = record;
  }
  return found;
}

}  // namespace banyan::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace banyan {

HWY_EXPORT(scan);

std::size_t scan_records(Layout layout, std::span<const Record> records, Score* scores,
                         Record* others) {
  return HWY_DYNAMIC_DISPATCH(scan)(layout, records, scores, others);
}

}  // namespace banyan
#endif
