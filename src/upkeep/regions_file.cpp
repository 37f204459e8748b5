#include <fmt/format.h>

#include "banyan/chess/material.hpp"
#include "banyan/store/hdf5.hpp"
#include "banyan/upkeep/regions.hpp"

namespace banyan {
namespace {

using hdf5::checked;
using hdf5::Handle;

constexpr std::string_view kRegionsFormat = "banyan regions 1";

/// "KRPvKR"
std::string material_name(std::uint64_t signature) {
  std::string name;
  for (const Color color : {kWhite, kBlack}) {
    name += color == kWhite ? "K" : "vK";
    for (const PieceType type : {kQueen, kRook, kBishop, kKnight, kPawn}) {
      name.append(signature / material_unit(color, type) % 16, kPieceLetters[type]);
    }
  }
  return name;
}

hid_t new_group(hid_t parent, const char* name) {
  return H5Gcreate2(parent, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
}

void set_count(hid_t object, const char* name, std::uint64_t count) {
  const Handle space{H5Screate(H5S_SCALAR)};
  const Handle attribute{
      H5Acreate2(object, name, H5T_NATIVE_INT64, space, H5P_DEFAULT, H5P_DEFAULT)};
  checked(H5Awrite(attribute, H5T_NATIVE_INT64, &count));
}

void write_class_column(hid_t table, hdf5::Dataset about, std::span<const DrawClass> classes,
                        std::uint64_t DrawClass::* member) {
  std::vector<std::uint64_t> values;
  for (const DrawClass& one : classes) values.push_back(one.*member);
  about.shape = {values.size()};
  hdf5::write_dataset(table, about, H5T_NATIVE_INT64, values.data());
}

void write_class_counts(hid_t table, std::span<const DrawClass> classes) {
  write_class_column(table, {"regions", "regions", "Regions that reach into the class"}, classes,
                     &DrawClass::regions);
  write_class_column(table, {"positions", "positions", "Distinct drawn positions"}, classes,
                     &DrawClass::positions);
  write_class_column(table, {"proven", "positions", "Those drawn whoever wins every open leaf"},
                     classes, &DrawClass::proven);
}

void write_materials(hid_t table, std::span<const DrawClass> classes) {
  std::vector<std::string> names;
  names.reserve(classes.size());  // The pointers stay valid.
  std::vector<const char*> texts;
  for (const DrawClass& one : classes) {
    texts.push_back(names.emplace_back(material_name(one.key)).c_str());
  }
  hdf5::write_dataset(table, {"material", "1", "White's men, 'v', and Black's", {texts.size()}},
                      Handle{hdf5::text_type()}, static_cast<const void*>(texts.data()));
  write_class_counts(table, classes);
}

void write_measurement(hid_t group, const Manifest& manifest, const DrawRegions& regions) {
  set_count(group, "checkpoint_number", manifest.number);
  set_count(group, "calculated_positions", manifest.tally[Tally::kCalculated]);
  for (const auto& [name, count] : regions.totals()) set_count(group, name, count);

  const Handle sizes{new_group(group, "by_size")};
  write_class_column(sizes, {"size", "positions", "Regions of this size, up to twice as much"},
                     regions.by_size, &DrawClass::key);
  write_class_counts(sizes, regions.by_size);
  const Handle distances{new_group(group, "by_distance")};
  write_class_column(distances, {"distance", "plies", "The shortest path from a root"},
                     regions.by_distance, &DrawClass::key);
  write_class_counts(distances, regions.by_distance);
  write_materials(Handle{new_group(group, "by_material")}, regions.by_material);
}

/// A copy in memory of the file so far, so that a crash cannot harm the earlier measurements.
hid_t open_regions(const Path& path) {
  if (!std::filesystem::exists(path)) {
    const hid_t file = hdf5::file_in_memory();
    hdf5::set_attribute(file, "format", kRegionsFormat);
    return file;
  }
  std::string image = read_file(path);
  checked(H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr));
  try {
    if (image.find(kRegionsFormat) != std::string::npos) {
      return hdf5::file_in_memory(std::move(image));
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the message below says more.
  }
  throw bad_input(fmt::format("{}: damaged, or not this version's regions", path.string()),
                  "Move it away, and the measurements start afresh.");
}

}  // namespace

void save_regions(const TreeDirectory& directory, const Manifest& manifest,
                  const DrawRegions& regions) {
  const Path path = directory.path() / "regions.h5";
  const Handle file{open_regions(path)};
  const std::string name = directory.checkpoint(manifest.number).filename();
  if (checked(H5Lexists(file, name.c_str(), H5P_DEFAULT)) > 0) {
    checked(H5Ldelete(file, name.c_str(), H5P_DEFAULT));
  }
  write_measurement(Handle{new_group(file, name.c_str())}, manifest, regions);
  replace_file(path, hdf5::image_of(file));
}

}  // namespace banyan
