#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "sim/host/file_descriptor.hpp"
#include "tools/analysis/sweep/store/stored_result.hpp"

namespace uvasim::sweep {

/// Where a sweep keeps everything. Each file appears whole or not at all, and all but the table
/// are named by a fingerprint, so that processes on many computers can add to one folder.
/// Whatever cannot be written throws an InputError.
class Folder {
 public:
  /// Touches nothing.
  Folder(std::filesystem::path root, SourceLocation named_at)
      : root_(std::move(root)), named_at_(std::move(named_at)) {}
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  /// Makes the folder if need be, and keeps other sweeps out of it for as long as this lives.
  /// Throws an InputError if another is at work there, or if someone else's files are in the way.
  void claim();

  /// The same check of what is there, which touches nothing.
  void require_ours() const;

  /// Whether the path is that of the table, or lies in one of the sweep's own folders.
  bool owns(const std::filesystem::path& path) const;
  /// Copies the table to a new file in "earlier" if it has a row for any other point than these.
  std::optional<std::filesystem::path> set_aside_table_unless_within(
      const std::set<std::string>& ids) const;

  const std::filesystem::path& root() const { return root_; }
  std::filesystem::path table() const { return root_ / "results.csv"; }
  std::filesystem::path earlier_tables() const { return root_ / "earlier"; }
  std::filesystem::path points() const { return root_ / "points"; }
  std::filesystem::path inputs() const { return root_ / "inputs"; }
  std::filesystem::path batches() const { return root_ / "slurm"; }
  /// From the root.
  static std::string point_file(const std::string& id) { return "points/" + id + ".json"; }

  void make_folder(const std::filesystem::path& path) const;
  void write(const std::filesystem::path& path, std::string_view text) const;
  void keep_inputs(const std::map<std::string, std::string>& files) const;

  bool has_point(const std::string& id) const;
  /// Nothing if the point is missing or damaged.
  std::optional<StoredResult> read_point(const std::string& id) const;
  void write_point(const std::string& id, std::string_view text) const;
  /// What the point's process printed.
  void write_log(const std::string& id, std::string_view text) const;
  void forget_point(const std::string& id) const;

 private:
  [[noreturn]] void refuse(const std::string& reason) const;
  std::filesystem::path log_file(const std::string& id) const;
  void lock();
  void remove_leftovers() const;

  std::filesystem::path root_;
  SourceLocation named_at_;
  FileDescriptor lock_;
  bool is_claimed_ = false;
};

}  // namespace uvasim::sweep
