#include "banyan/base/units.hpp"

#include <gmock/gmock.h>

#include <random>

#include "support/refusal.hpp"

namespace banyan::test {
namespace {

using testing::HasSubstr;

TEST(Units, CountsAreReadAsPeopleWriteThem) {
  for (const char* text :
       {"1500000", "1.5M", "1.5m", "1500k", "1,500,000", "1_500_000", "1 500 000", "1.5e6"}) {
    EXPECT_EQ(parse_count(text), 1'500'000) << text;
  }
  EXPECT_EQ(parse_count("600B"), 600'000'000'000);
  EXPECT_EQ(parse_count("4.1B"), 4'100'000'000);
}

TEST(Units, ADoubtfulCountIsRefused) {
  for (const char* text :
       {"", "-1", "1.5", "1,5M", "200.000", "1.000.000", "5x", "M", "inf", "nan", "1e30", "1M2"}) {
    EXPECT_THAT(refusal([&] { return parse_count(text); }), HasSubstr("is not a count")) << text;
  }
}

TEST(Units, CountsSurviveBeingPrinted) {
  std::mt19937_64 random{1};
  for (int i = 0; i < 1000; ++i) {
    const std::uint64_t count = random() >> (14 + random() % 50);
    EXPECT_EQ(parse_count(with_commas(count)), count);
  }
}

TEST(Units, SizesArePowersOf1024) {
  EXPECT_EQ(parse_size("512M"), 512ULL << 20);
  for (const char* text : {"4G", "4g", "4 GB", "4GiB"}) EXPECT_EQ(parse_size(text), 4ULL << 30);
  EXPECT_EQ(parse_size("1.5T"), 3ULL << 39);
  EXPECT_THAT(refusal([] { return parse_size("80%"); }), HasSubstr("is not a size"));
}

TEST(Units, DurationsAddUp) {
  EXPECT_EQ(parse_duration("0.5s").count(), 0.5);
  EXPECT_EQ(parse_duration("90").count(), 90);
  EXPECT_EQ(parse_duration("1h 30m").count(), 5400);
  EXPECT_EQ(parse_duration("7D").count(), 7 * 86'400);
  for (const char* text : {"", "1h30", "0h30", "1:30", "-5s", "soon"}) {
    EXPECT_THAT(refusal([&] { return parse_duration(text); }), HasSubstr("not a duration")) << text;
  }
}

TEST(Units, FiguresRoundIntoTheNextUnit) {
  EXPECT_EQ(format_count(999), "999");
  EXPECT_EQ(format_count(999'600), "1M");
  EXPECT_EQ(format_count(1'234'567'890), "1.23B");
  EXPECT_EQ(format_size(1.5 * (1 << 30)), "1.5 GiB");
  EXPECT_EQ(format_duration(Seconds{59.7}), "1m00s");
  EXPECT_EQ(format_duration(Seconds{187'200}), "2d04h");
  EXPECT_EQ(format_date(1'000'000'000), "2001-09-09T01:46:40Z");
}

}  // namespace
}  // namespace banyan::test
