#include "banyan/store/record_scan.hpp"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <random>

namespace banyan::test {
namespace {

void expect_scan_agrees_with(Layout layout, std::size_t size) {
  std::minstd_rand random{size};
  std::vector<Record> records;
  std::vector<Score> expected_scores;
  std::vector<std::uint16_t> expected_others;
  for (std::size_t place = 0; place < size; ++place) {
    const auto score = static_cast<Score>(random() % (2 * kMate + 1) - kMate);
    const std::array choices{layout.leaf(Leaf::open(score)), layout.link(score, 1, {0xffff, 5}),
                             layout.leaf(Leaf::final(LeafKind::kCheckmate))};
    const std::size_t choice = random() % choices.size();
    records.push_back(choices[choice]);
    expected_scores.push_back(choice == 2 ? Score{-kMate} : score);
    if (choice != 0) expected_others.push_back(place);
  }
  std::vector<Score> scores(size);
  std::vector<std::uint16_t> others(size);
  others.resize(scan_records(layout, records, scores.data(), others.data()).size());
  EXPECT_EQ(scores, expected_scores);
  EXPECT_EQ(others, expected_others);
}

TEST(RecordScan, ReadsEveryLengthAndLayoutOnEveryInstructionSet) {
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    hwy::SetSupportedTargetsForTest(left);
    for (std::size_t size = 0; size <= 218; ++size) {
      expect_scan_agrees_with(Layout::narrow(), size);
      expect_scan_agrees_with(Layout::wide(), size);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace banyan::test
