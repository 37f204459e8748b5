#pragma once

namespace banyan::test {

inline constexpr const char* kStart = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
inline constexpr const char* kMiddlegame =
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
inline constexpr const char* kPawnEnding = "8/8/8/4k3/8/8/4P3/4K3 w - - 0 1";
inline constexpr const char* kRookEnding = "8/8/8/4k3/8/8/8/R3K3 w - - 0 1";
inline constexpr const char* kMateInOne = "7k/8/6K1/8/8/8/8/R7 w - - 0 1";
inline constexpr const char* kChess960 =
    "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 0 1";

}  // namespace banyan::test
