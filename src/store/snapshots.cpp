#include "banyan/store/snapshots.hpp"

#include "banyan/store/hdf5.hpp"

namespace banyan {
namespace {

using hdf5::checked;
using hdf5::Handle;
using Column = std::vector<MetricValue>;

template <class T>
void write_column(hid_t group, const Metric& metric, const Column& column, hid_t type) {
  std::vector<T> values;
  values.reserve(column.size());
  for (const MetricValue& value : column) values.push_back(std::get<T>(value));
  const hsize_t rows = values.size();
  const Handle space{H5Screate_simple(1, &rows, nullptr)};
  const Handle options{H5Pcreate(H5P_DATASET_CREATE)};
  checked(H5Pset_obj_track_times(options, false));  // The same rows give the same bytes.
  const Handle dataset{
      H5Dcreate2(group, metric.name.c_str(), type, space, H5P_DEFAULT, options, H5P_DEFAULT)};
  checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  hdf5::set_attribute(dataset, "units", metric.unit);
  hdf5::set_attribute(dataset, "long_name", metric.meaning);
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
    } else {
      write_column<std::int64_t>(group, metrics[i], columns[i], H5T_NATIVE_INT64);
    }
  }
}

}  // namespace

std::string snapshots_file_image(const History& history) {
  const Handle access{H5Pcreate(H5P_FILE_ACCESS)};
  checked(H5Pset_fapl_core(access, std::size_t{1} << 16, false));
  // The library looks on disk for a file of this name even so; none can exist below /dev/null.
  const Handle file{H5Fcreate("/dev/null/snapshots", H5F_ACC_TRUNC, H5P_DEFAULT, access)};
  hdf5::set_attribute(file, "format", "banyan snapshots 1");
  write_group(file, history);
  checked(H5Fflush(file, H5F_SCOPE_GLOBAL));
  std::string image(checked(H5Fget_file_image(file, nullptr, 0)), '\0');
  checked(H5Fget_file_image(file, image.data(), image.size()));
  return image;
}

}  // namespace banyan
