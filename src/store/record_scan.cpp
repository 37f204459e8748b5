#include "banyan/store/record_scan.hpp"

#include <algorithm>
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
                             std::uint16_t* others) {
  const hn::CappedTag<std::uint64_t, 8> wide;
  const hn::Rebind<std::uint16_t, decltype(wide)> low;
  const hn::Rebind<Score, decltype(wide)> narrow;
  const std::size_t lanes = hn::Lanes(wide);
  const std::size_t size = records.size();
  std::size_t found = 0;
  if (size < lanes) {
    for (std::size_t i = 0; i < size; ++i) {
      scores[i] = Layout::score(records[i]);
      if (!layout.is_open(records[i])) others[found++] = i;
    }
    return found;
  }

  const auto open_leaf = [layout](Score score) {
    return static_cast<std::uint64_t>(layout.leaf(Leaf::open(score)));
  };
  const auto open = hn::Set(wide, open_leaf(-1));
  const auto score_bits = hn::Set(wide, open_leaf(-1) ^ open_leaf(0));
  for (std::size_t start = 0; start < size; start += 64) {
    std::uint64_t places = 0;
    for (std::size_t next = start; next < std::min(start + 64, size); next += lanes) {
      const std::size_t at =
          std::min(next, size - lanes);  // The last vector overlaps the one before.
      const auto bits = hn::LoadU(wide, reinterpret_cast<const std::uint64_t*>(&records[at]));
      const auto fields = hn::BitCast(narrow, hn::TruncateTo(low, bits));
      hn::StoreU(hn::ShiftRight<1>(hn::ShiftLeft<1>(fields)), narrow, scores + at);
      std::array<std::uint8_t, 8> mask{};
      hn::StoreMaskBits(wide, hn::Ne(hn::Or(bits, score_bits), open), mask.data());
      places |= std::uint64_t{mask[0]} >> (next - at) << (next - start);
    }
    for (; places != 0; places &= places - 1) others[found++] = start + std::countr_zero(places);
  }
  return found;
}

}  // namespace banyan::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace banyan {

HWY_EXPORT(scan);

std::span<std::uint16_t> scan_records(Layout layout, std::span<const Record> records, Score* scores,
                                      std::uint16_t* others) {
  return {others, HWY_DYNAMIC_DISPATCH(scan)(layout, records, scores, others)};
}

}  // namespace banyan
#endif
