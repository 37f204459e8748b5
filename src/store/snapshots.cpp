#include "banyan/store/snapshots.hpp"

#include <functional>

#include "banyan/chess/fen.hpp"
#include "banyan/store/hdf5.hpp"

namespace banyan {
namespace {

using hdf5::Handle;
using hdf5::write_dataset;
using Column = std::vector<MetricValue>;

template <class Held, class Written = Held, class Convert = std::identity>
void write_column(hid_t group, const Metric& metric, const Column& column, hid_t type,
                  Convert convert = {}) {
  std::vector<Written> values;
  values.reserve(column.size());
  for (const MetricValue& value : column) values.push_back(convert(std::get<Held>(value)));
  write_dataset(group, {metric.name, metric.unit, metric.meaning, {values.size()}}, type,
                static_cast<const void*>(values.data()));
}

void write_histogram(hid_t file, const History& history) {
  constexpr std::size_t kBins = Tally::kBinStarts.size();
  std::array<Score, kBins> highest{};
  for (std::size_t bin = 0; bin < kBins; ++bin) {
    highest[bin] = bin + 1 < kBins ? static_cast<Score>(Tally::kBinStarts[bin + 1] - 1) : kMate;
  }
  std::vector<std::uint64_t> counts;
  for (const Snapshot& row : history) {
    for (int i = Tally::kHistogram; i < Tally::kCounts; ++i) counts.push_back(row.tally[i]);
  }
  const Handle group{H5Gcreate2(file, "score_histogram", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)};
  write_dataset(group, {"lowest", "centipawns", "Lowest score for White in the bin", {kBins}},
                H5T_NATIVE_INT16, Tally::kBinStarts.data());
  write_dataset(group, {"highest", "centipawns", "Highest score for White in the bin", {kBins}},
                H5T_NATIVE_INT16, highest.data());
  write_dataset(
      group,
      {"counts", "positions", "Stored positions, by snapshot and bin", {history.size(), kBins}},
      H5T_NATIVE_INT64, counts.data());
}

void describe_tree(hid_t file, const Manifest& manifest) {
  const Settings& settings = manifest.settings;
  hdf5::set_attribute(file, "format", "banyan snapshots 1");
  hdf5::set_attribute(file, "evaluator",
                      manifest.evaluators.empty() ? "" : manifest.evaluators.back());
  hdf5::set_attribute(file, "chess960", settings.chess960 ? "true" : "false");
  hdf5::set_attribute(file, "roots", std::to_string(manifest.roots.size()));
  if (!manifest.roots.empty()) {
    hdf5::set_attribute(file, "first_root", to_fen(manifest.roots.front(), settings.chess960));
  }
  for (const NumericSetting& setting : kNumericSettings) {
    hdf5::set_attribute(file, std::string{setting.name}.c_str(),
                        std::to_string(settings.*setting.member));
  }
}

void write_group(hid_t file, const History& history) {
  const std::vector<Metric> metrics = metrics_of_last(history);
  std::vector<Column> columns(metrics.size());
  for (std::size_t rows = 1; rows <= history.size(); ++rows) {
    const std::vector<Metric> row = metrics_of_last(std::span{history}.first(rows));
    for (std::size_t i = 0; i < row.size(); ++i) columns[i].push_back(row[i].value);
  }
  const Handle group{H5Gcreate2(file, "snapshots", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)};
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    if (std::holds_alternative<double>(metrics[i].value)) {
      write_column<double>(group, metrics[i], columns[i], H5T_NATIVE_DOUBLE);
    } else if (std::holds_alternative<std::string>(metrics[i].value)) {
      write_column<std::string, const char*>(group, metrics[i], columns[i],
                                             Handle{hdf5::text_type()},
                                             [](const std::string& text) { return text.c_str(); });
    } else {
      write_column<std::int64_t>(group, metrics[i], columns[i], H5T_NATIVE_INT64);
    }
  }
}

}  // namespace

std::string snapshots_file_image(const Manifest& manifest, const History& history) {
  const Handle file{hdf5::file_in_memory()};
  describe_tree(file, manifest);
  write_group(file, history);
  write_histogram(file, history);
  return hdf5::image_of(file);
}

}  // namespace banyan
