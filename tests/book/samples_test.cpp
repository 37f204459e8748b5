// Real files, and other programs' readings of ours.

#include <fstream>
#include <set>
#include <sstream>

#include "../../src/book/ctg_book.hpp"
#include "banyan/book/games.hpp"
#include "banyan/chess/notation.hpp"
#include "book_program.hpp"
#include "support/shared_data.hpp"

namespace banyan::test {
namespace {

using Samples = BookTest;
using TableRow = std::map<std::string, std::string>;

std::vector<TableRow> read_table(const Path& file) {
  std::ifstream in{file};
  std::vector<std::string> titles;
  std::vector<TableRow> rows;
  std::string line;
  std::getline(in, line);
  for (std::istringstream cells{line}; std::getline(cells, line, '\t');) titles.push_back(line);
  while (std::getline(in, line)) {
    std::istringstream cells{line};
    TableRow& row = rows.emplace_back();
    for (const std::string& title : titles) std::getline(cells, row[title], '\t');
  }
  return rows;
}

GameCounts count_games(const Path& file, int plies = kAllPlies) {
  return for_each_game(file, {.plies = plies}, [](const Game&) {}, {});
}

/// Each move as "uci:code:annotation", or with `uci_only` as UCI.
std::string moves_of(const ctg::Record& record, const Position& position, bool uci_only) {
  std::string text;
  for (std::size_t i = 0; i < record.moves.size(); i += 2) {
    const Move move = ctg::move_of(position, record.moves[i]).value();
    text += ' ' + to_uci(move, false);
    if (uci_only) continue;
    text += fmt::format(":{:02x}:{:02x}", ctg::code_of(position, move).value(),
                        record.moves[i + 1] & 255);
  }
  return text.empty() ? "-" : text.substr(1);
}

void expect_entries(const Path& book, const std::vector<TableRow>& rows) {
  const ctg::Reader reader{book};
  std::size_t records = 0;
  reader.for_each_record(
      [&](const ctg::Record& record) { records += ctg::position_of(record.key) ? 1 : 0; });
  EXPECT_EQ(records, rows.size());
  for (TableRow row : rows) {
    const BookPosition place = BookPosition::parse(row["fen"]);
    const ctg::Record record = reader.find(ctg::key_of(place)).value();
    EXPECT_EQ(moves_of(record, place.position, false), row["moves"]);
    const auto read = ctg::Statistics::read(record.statistics);
    std::string expected;
    for (const char* column :
         {"games", "wins", "losses", "draws", "score10", "own_rated", "own_rating_sum", "opp_rated",
          "opp_rating_sum", "marks", "weight", "eval"}) {
      expected += row[column] + ' ';
    }
    EXPECT_EQ(fmt::format("{} {} {} {} {} {} {} {} {} {:02x} {} {} ", read.games, read.wins,
                          read.losses, read.draws, read.tenths, read.own.count, read.own.sum,
                          read.opponent.count, read.opponent.sum, read.marks,
                          static_cast<std::int8_t>(read.weight), read.evaluation),
              expected);
  }
}

TEST_F(Samples, GamesAndPliesEqualWhatTwoOtherReadersFind) {
  SKIP_WITHOUT(shared_data("pgn"));
  for (TableRow row : read_table(shared_data("pgn/counts.tsv"))) {
    if (row["agree"] != "yes") continue;
    const GameCounts counts = count_games(shared_data("pgn") / row["file"]);
    EXPECT_EQ(std::to_string(counts.games), row["games"]) << row["file"];
    EXPECT_EQ(std::to_string(counts.plies), row["plies"]) << row["file"];
    EXPECT_EQ(count_games(shared_data("pgn") / row["file"], 3).games, counts.games) << row["file"];
  }
}

TEST_F(Samples, OddFilesReadAsCleanOnes) {
  SKIP_WITHOUT(shared_data("pgn-quirks"));
  const std::map<std::string, std::uint64_t> skipped{
      {"crazyhouse.pgn", 1}, {"antichess.pgn", 2}, {"illegal-move.pgn", 1}};
  for (TableRow row : read_table(shared_data("pgn-quirks/counts.tsv"))) {
    const GameCounts counts = count_games(shared_data("pgn-quirks") / row["file"]);
    EXPECT_EQ(std::to_string(counts.games + counts.skipped), row["games"]) << row["file"];
    if (skipped.contains(row["file"])) {
      EXPECT_EQ(counts.skipped, skipped.at(row["file"]));
    } else {
      EXPECT_EQ(counts.skipped, 0U) << row["file"];
      EXPECT_EQ(std::to_string(counts.plies), row["plies"]) << row["file"];
    }
  }
}

TEST_F(Samples, CtgBooksReadAsTheirTablesSayAndCopyWhole) {
  SKIP_WITHOUT(shared_data("ctg"));
  for (const char* name : {"simple", "synthetic"}) {
    const std::string base = shared_data("ctg") / name / name;
    const auto rows = read_table(base + ".expected.tsv");
    expect_entries(base + ".ctg", rows);
    make({"copy.ctg", base + ".ctg"});
    expect_entries(here / "copy.ctg", rows);
  }
  // Other readers rely on the bounds in these headers, which ours ignores.
  EXPECT_EQ(bytes("copy.ctb"), read_file(shared_data("ctg/synthetic/synthetic.ctb")));
  EXPECT_EQ(bytes("copy.cto").substr(0, 16),
            read_file(shared_data("ctg/synthetic/synthetic.cto")).substr(0, 16));
  const ctg::Reader reader{shared_data("ctg/synthetic/synthetic.ctg")};
  for (TableRow row : read_table(shared_data("ctg/synthetic/synthetic.probes.tsv"))) {
    const BookPosition place = BookPosition::parse(row["fen"]);
    const auto record = reader.find(ctg::key_of(place));
    EXPECT_EQ(record ? "1" : "0", row["found"]) << row["fen"];
    EXPECT_EQ(record ? moves_of(*record, place.position, true) : "-", row["moves"]);
  }
}

TEST_F(Samples, CtgKeysFlipMirrorAndPadAsTheFormatSays) {
  for (const auto& [fen, hash] : std::map<std::string, std::uint32_t>{
           {"startpos", 0xeb7ed3d7},
           {"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3", 0x8c978593},
           {"rnbqkb1r/ppp1pppp/5n2/3pP3/8/8/PPPP1PPP/RNBQKBNR w KQkq d6", 0x206cdc55},
           {"1k1r1bnr/pppqp2p/2n2P2/3p3b/3P2pP/2N1B3/PPPQ1PP1/1K1R1BNR b - h3", 0x173cc1f4},
           {"8/8/8/4k3/8/8/1P6/1KN5 w - -", 0xd2136061}}) {
    EXPECT_EQ(ctg::key_of(BookPosition::parse(fen)).hash(), hash) << fen;
  }
}

TEST_F(Samples, PolyglotBooksCopyWhole) {
  SKIP_WITHOUT(shared_data("polyglot"));
  for (const auto& [name, moves] : {std::pair{"rodent.bin", 175'355 - 128},
                                    {"gm2001.bin", 30'416},
                                    {"tricky.bin", 14'758},
                                    {"micro.bin", 4'775 - 1},
                                    {"lasker-trap.bin", 7}}) {
    EXPECT_EQ(make({"copy.bin", shared_data("polyglot") / name})["entries"], moves) << name;
  }
}

TEST_F(Samples, PolyglotMakesAndReadsTheSameBook) {
  const std::string polyglot = "/usr/games/polyglot";
  SKIP_WITHOUT(polyglot);
  std::string games;
  for (const std::string& game : random_games(300, 4)) games += game;
  make_of(games, "ours.bin", {"--min-games", "3"});
  const auto listing = [&](const std::string& book) {
    EXPECT_EQ(
        run({polyglot, "dump-book", "-bin", book, "-color", "white", "-out", "list"}).exit_code, 0);
    std::set<std::string> words;  // Each move with its share. Equal weights may come in any order.
    std::istringstream text{bytes("list")};
    for (std::string word; text >> word;) {
      if (word.ends_with("%}")) words.insert(word);
    }
    return words;
  };
  ASSERT_EQ(run({polyglot, "make-book", "-pgn", "games.pgn", "-bin", "theirs.bin"}).exit_code, 0);
  EXPECT_GT(listing("ours.bin").size(), 20U);
  EXPECT_EQ(listing("ours.bin"), listing("theirs.bin"));
  make({"sorted.bin", "theirs.bin"});
  EXPECT_TRUE(bytes("sorted.bin") == bytes("ours.bin"));
}

TEST_F(Samples, H5pyReadsTheColumnsAsTheManualSays) {
  const std::string python = "/usr/bin/python3";
  SKIP_WITHOUT(python);
  if (run({python, "-c", "import h5py"}).exit_code != 0) GTEST_SKIP() << "h5py is absent";
  make_of(repeated("1. e4 1-0\n", 70'000) + "1. d4 d5 2. c4 e6 3. Nc3 Nf6 1-0", "book.h5");
  const std::string manual = read_file(Path{BANYAN_SOURCE_DIR} / "docs/format-book.md");
  const std::size_t start = manual.find("import h5py");
  EXPECT_EQ(output({python, "-c", manual.substr(start, manual.find("```", start) - start)}),
            "70000\n");
}

}  // namespace
}  // namespace banyan::test
