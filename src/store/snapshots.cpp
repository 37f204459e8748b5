#include "banyan/store/snapshots.hpp"

#include <functional>

#include "banyan/chess/fen.hpp"
#include "banyan/store/hdf5.hpp"

namespace banyan {
namespace {

using hdf5::checked;
using hdf5::Handle;
using Column = std::vector<MetricValue>;

struct Dataset {
  std::string name;
  std::string_view unit;
  std::string meaning;
  std::vector<hsize_t> shape;
};

void write_dataset(hid_t group, const Dataset& about, hid_t type, const void* values) {
  const Handle space{
      H5Screate_simple(static_cast<int>(about.shape.size()), about.shape.data(), nullptr)};
  const Handle options{H5Pcreate(H5P_DATASET_CREATE)};
  checked(H5Pset_obj_track_times(options, false));  // The same rows give the same bytes.
  const Handle dataset{
      H5Dcreate2(group, about.name.c_str(), type, space, H5P_DEFAULT, options, H5P_DEFAULT)};
  checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  hdf5::set_attribute(dataset, "units", about.unit);
  hdf5::set_attribute(dataset, "long_name", about.meaning);
}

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
  const Handle access{H5Pcreate(H5P_FILE_ACCESS)};
  checked(H5Pset_fapl_core(access, std::size_t{1} << 16, false));
  // The library looks on disk for a file of this name even so; none can exist below /dev/null.
  const Handle file{H5Fcreate("/dev/null/snapshots", H5F_ACC_TRUNC, H5P_DEFAULT, access)};
  describe_tree(file, manifest);
  write_group(file, history);
  write_histogram(file, history);
  checked(H5Fflush(file, H5F_SCOPE_GLOBAL));
  std::string image(checked(H5Fget_file_image(file, nullptr, 0)), '\0');
  checked(H5Fget_file_image(file, image.data(), image.size()));
  return image;
}

}  // namespace banyan
