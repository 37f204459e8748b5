#include "banyan/upkeep/inspect.hpp"

#include <fmt/format.h>

#include "banyan/upkeep/deep_check.hpp"
#include "banyan/upkeep/salvaged_manifest.hpp"
#include "banyan/upkeep/share.hpp"

namespace banyan {
namespace {

/// Verifies and counts the files of orphans. They are few, so one rank reads them.
void count_orphans(const TreeDirectory& directory, Inspection& found) {
  for (const Path& path : directory.orphan_files(found.manifest.number)) {
    try {
      const auto header = PartFile::read_header(path);
      if (!header) throw damage(path, "it has no header");
      const PartFile file{path, *header, std::filesystem::file_size(path)};
      std::uint64_t records = 0;
      for (auto number = header->first_partition; number < header->end_partition; ++number) {
        records += file.partition(number).records.size();
        if (number % 256 == 0) file.release_pages();
      }
      found.tally[Tally::kOrphans] += records;
      found.sound_orphan_files.push_back(path);
    } catch (const Damage& damage) {
      found.problems.add(damage);
    }
  }
}

/// Collective. Reads or maps every file, so that the checkpoint may be removed afterwards.
void open_files(const Comm& comm, const TreeDirectory& directory, Inspection& found,
                std::optional<TreeView>& share) {
  found.manifest = share_manifest(comm, [&] {
    SalvagedManifest salvaged = salvage_manifest(directory, found.problems);
    found.is_manifest_borrowed = salvaged.is_borrowed;
    return salvaged.manifest;
  });
  comm.broadcast(found.is_manifest_borrowed);
  comm.together([&] {
    share.emplace(directory.checkpoint(found.manifest.number), found.manifest, own_partitions(comm),
                  OnFlaw::kNote);
    if (!comm.is_leader()) return;
    try {
      found.history = found.is_manifest_borrowed ? directory.history(found.manifest.number)
                                                 : directory.history(found.manifest);
    } catch (const Damage& damage) {
      found.problems.add(damage);
    } catch (const Error&) {
      found.problems.add(
          damage(directory.checkpoint(found.manifest.number) / TreeDirectory::kHistory,
                 "it cannot be read"));
    }
    count_orphans(directory, found);
  });
}

/// Collective. Starts again if a growing job retires the checkpoint before its files are open.
Inspection open_newest(const Comm& comm, const TreeDirectory& directory,
                       std::optional<TreeView>& share) {
  while (true) {
    Inspection found;
    const auto was_retired = [&] {
      const std::uint64_t number = found.manifest.number;
      return comm.any(number > 0 && !std::filesystem::exists(directory.checkpoint(number)));
    };
    try {
      open_files(comm, directory, found, share);
      if (!was_retired()) return found;
    } catch (const SharedError&) {
      if (!was_retired()) throw;
    }
  }
}

void compare_with_manifest(const Path& file, Inspection& found) {
  const auto report = [&](std::string_view what, const auto& stated, const auto& counted) {
    found.problems.add(damage(
        file, fmt::format("it gives {} as {}, but the files give {}", what, stated, counted)));
  };
  const Manifest& manifest = found.manifest;
  if (found.digest != manifest.digest) {
    report("the digest", fmt::format("{:016x}", manifest.digest),
           fmt::format("{:016x}", found.digest));
  }
  if (found.tally == manifest.tally) return;
  const std::uint64_t before = found.problems.count();
  const auto stated = metrics_of_last(History{{.tally = manifest.tally}});
  const auto counted = metrics_of_last(History{{.tally = found.tally}});
  for (std::size_t i = 0; i < stated.size(); ++i) {
    const auto* count = std::get_if<std::int64_t>(&stated[i].value);
    if (count == nullptr || stated[i].value == counted[i].value) continue;
    report(stated[i].name, *count, std::get<std::int64_t>(counted[i].value));
  }
  if (found.problems.count() == before) {
    found.problems.add(
        damage(file, "its count of links or its histogram is not that of the files"));
  }
}

void look_for_roots(const Comm& comm, const TreeView& share, Problems& problems) {
  for (const Position& root : share.manifest().roots) {
    const Partition partition = partition_of(key_of(root));
    if (owner_of(partition, comm.size()) != comm.rank() || share.find(root)) continue;
    const BlockEntry absent{.position = pack(root)};
    problems.add(share, partition, &absent, "this root is not stored");
  }
}

}  // namespace

Inspection inspect(const Comm& comm, const TreeDirectory& directory, bool deep, bool regions) {
  std::optional<TreeView> share;
  Inspection found = open_newest(comm, directory, share);
  const Census census = take_census(comm, *share, found.problems);
  const std::uint64_t orphans = comm.sum(found.tally[Tally::kOrphans]);
  found.digest = census.digest;
  found.tally = census.tally;
  found.tally[Tally::kOrphans] = orphans;
  for (const int count : {Tally::kCalculated, Tally::kDrawsLost}) {
    found.tally[count] = found.manifest.tally[count];
  }

  // With a part unread, every count is off and every link to it is loose: that is no news.
  if (census.is_complete && !found.is_manifest_borrowed) {
    const Path manifest = directory.checkpoint(found.manifest.number) / TreeDirectory::kManifest;
    look_for_roots(comm, *share, found.problems);
    if (deep || census.is_suspicious) check_deeply(comm, *share, found.problems);
    if (comm.is_leader()) compare_with_manifest(manifest, found);
  }
  found.problems.gather(comm);
  if (regions && found.is_ok()) found.regions = measure_regions(comm, *share);
  return found;
}

}  // namespace banyan
