#include "banyan/upkeep/salvaged_manifest.hpp"

#include <fmt/format.h>

#include <boost/range/adaptor/reversed.hpp>

namespace banyan {
namespace {

/// Makes `manifest` describe the part files in `folder`, from the first whose header fits.
void describe_parts(Manifest& manifest, const Path& folder) {
  std::vector<std::uint64_t> sizes;
  for (int part = 0; part < Comm::kMaxRanks; ++part) {
    std::error_code missing;
    const auto size = std::filesystem::file_size(folder / TreeDirectory::part_name(part), missing);
    if (missing) continue;
    sizes.resize(part + 1);
    sizes[part] = size;
  }
  for (int part = 0; part < std::ssize(sizes); ++part) {
    const auto header = PartFile::read_header(folder / TreeDirectory::part_name(part));
    // The last files may be lost too.
    for (int parts = static_cast<int>(sizes.size()); header && parts <= Comm::kMaxRanks; ++parts) {
      const PartitionRange range = partitions_of(part, parts);
      if (range.first != header->first_partition || range.end != header->end_partition) continue;
      manifest.stamp = header->stamp;
      manifest.settings.layout = Layout::with_address_bits(static_cast<int>(header->address_bits));
      manifest.part_sizes = sizes;
      manifest.part_sizes.resize(parts);
      return;
    }
  }
}

}  // namespace

std::optional<Manifest> read_either_manifest(const TreeDirectory& directory, std::uint64_t number,
                                             Problems& problems) {
  std::optional<Manifest> found;
  std::optional<Error> refusal;
  for (const char* copy : {TreeDirectory::kManifest, TreeDirectory::kSpareManifest}) {
    try {
      Manifest read = directory.manifest(number, copy);
      if (!found) found = std::move(read);
    } catch (const Damage& damage) {
      problems.add(damage);
    } catch (const Error& error) {
      // Such as a newer format version, which is only damage if the other copy says otherwise.
      refusal = error;
      problems.add(damage(directory.checkpoint(number) / copy, "it cannot be read"));
    }
  }
  if (refusal && !found) throw Error{*refusal};
  return found;
}

SalvagedManifest salvage_manifest(const TreeDirectory& directory, Problems& problems) {
  const std::vector<std::uint64_t> numbers = directory.checkpoints();
  const std::uint64_t newest = numbers.back();
  Problems of_older;
  for (const std::uint64_t number : boost::adaptors::reverse(numbers)) {
    auto manifest = read_either_manifest(directory, number, number == newest ? problems : of_older);
    if (!manifest) continue;
    if (number != newest) describe_parts(*manifest, directory.checkpoint(newest));
    manifest->number = newest;
    return {*std::move(manifest), number != newest};
  }
  if (directory.has_newer_than(newest)) return salvage_manifest(directory, problems = {});
  throw Error{Fault::kAnswerIsNo,
              fmt::format("{}: damaged: no checkpoint has a manifest or a spare left, so the roots "
                          "and settings are unknown",
                          directory.path().string()),
              "Copy any older checkpoint's folder back from a backup, then run `banyan inspect "
              "--repair`."};
}

}  // namespace banyan
