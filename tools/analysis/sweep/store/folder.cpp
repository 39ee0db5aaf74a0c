#include "tools/analysis/sweep/store/folder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <fstream>

#include "sim/host/output_file.hpp"
#include "tools/analysis/sweep/store/fingerprint.hpp"
#include "tools/analysis/sweep/store/json_file.hpp"

namespace uvasim::sweep {
namespace {

namespace fs = std::filesystem;

constexpr const char* marker_name = ".uvasim-sweep.json";
constexpr const char* lock_name = ".uvasim-sweep.lock";

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

/// Each row ends with its point's file.
bool has_only_rows_of(const fs::path& table, const std::set<std::string>& ids) {
  std::ifstream lines(table);
  std::string line;
  std::getline(lines, line);  // the headings
  while (std::getline(lines, line)) {
    if (!ids.contains(fs::path(line.substr(line.rfind(',') + 1)).stem())) return false;
  }
  return true;
}

}  // namespace

Folder::~Folder() {
  if (is_claimed_) remove_leftovers();  // of points that were killed as they wrote
}

void Folder::claim() {
  require_ours();
  make_folder(root_);
  lock();
  is_claimed_ = true;
  if (!is_there(root_ / marker_name)) {
    write(root_ / marker_name, fmt::format("{{\"version\": {}}}\n", format_version));
  }
  make_folder(points());
  make_folder(inputs());
  remove_leftovers();
}

void Folder::require_ours() const {
  // In this order, since another sweep may be making the folder just now.
  std::optional<fs::path> in_the_way;
  for (const fs::path& path : {batches(), inputs(), points(), table()}) {
    if (is_there(path)) in_the_way = path.filename();
  }
  if (is_there(root_ / marker_name)) {
    read_json(root_ / marker_name, named_at_, "a sweep's own file", [](const json&) { return 0; });
  } else if (in_the_way) {
    refuse(fmt::format("no sweep made the '{}' in it", in_the_way->string()));
  }
}

bool Folder::owns(const fs::path& path) const {
  const fs::path whole = resolved(path);
  for (const fs::path& own :
       {table(), root_ / marker_name, points(), inputs(), batches(), earlier_tables()}) {
    if (whole == resolved(own) || whole.parent_path() == resolved(own)) return true;
  }
  return false;
}

std::optional<fs::path> Folder::set_aside_table_unless_within(
    const std::set<std::string>& ids) const {
  std::error_code error;
  if (!fs::is_regular_file(table(), error) || has_only_rows_of(table(), ids)) return std::nullopt;
  make_folder(earlier_tables());
  for (int number = 1;; ++number) {
    const fs::path place = earlier_tables() / fmt::format("results-{}.csv", number);
    if (is_there(place)) continue;
    write(place, read_bytes(table(), named_at_, std::numeric_limits<std::uint64_t>::max()));
    return place;
  }
}

void Folder::lock() {
  const int opened = open((root_ / lock_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (opened < 0) refuse(std::generic_category().message(errno));
  lock_ = FileDescriptor(opened, "open");
  // This kind of lock works over NFS, ends with its process and does not pass to the points'.
  struct flock whole {};
  whole.l_type = F_WRLCK;
  // Some file systems have no locks. Two sweeps there waste work, but damage nothing.
  if (fcntl(*lock_, F_SETLK, &whole) == 0 || (errno != EAGAIN && errno != EACCES)) return;
  const bool is_known = fcntl(*lock_, F_GETLK, &whole) == 0 && whole.l_pid > 0;
  refuse(fmt::format("another sweep{} is at work there",
                     is_known ? fmt::format(" (process {})", whole.l_pid) : ""));
}

void Folder::remove_leftovers() const {
  using namespace std::chrono_literals;
  // A task of Slurm's may be writing just now.
  const auto cutoff = fs::file_time_type::clock::now() - (is_there(batches()) ? 1h : 0h);
  for (const fs::path& folder : {root_, points(), inputs()}) {
    std::error_code error;
    for (fs::directory_iterator it(folder, error); !error && it != end(it); it.increment(error)) {
      std::error_code ignored;
      if (OutputFile::is_temporary(it->path()) && it->last_write_time(ignored) <= cutoff) {
        fs::remove(it->path(), ignored);
      }
    }
  }
}

void Folder::refuse(const std::string& reason) const {
  throw InputError(named_at_, "cannot sweep into '{}': {}", root_.string(), reason);
}

void Folder::make_folder(const fs::path& path) const {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) refuse(error.message());
}

void Folder::write(const fs::path& path, std::string_view text) const {
  OutputFile(path, {}).write([&](std::ostream& out) { out << text; });
}

void Folder::keep_inputs(const std::map<std::string, std::string>& files) const {
  for (const auto& [name, bytes] : files) {
    if (fingerprint_of_file(inputs() / name) != name) write(inputs() / name, bytes);
  }
}

bool Folder::has_point(const std::string& id) const { return is_there(root_ / point_file(id)); }

std::optional<StoredResult> Folder::read_point(const std::string& id) const {
  if (!has_point(id)) return std::nullopt;
  try {
    return read_result(root_ / point_file(id), {});
  } catch (const InputError&) {
    return std::nullopt;  // as after a power cut
  }
}

void Folder::write_point(const std::string& id, std::string_view text) const {
  write(root_ / point_file(id), text);
}

fs::path Folder::log_file(const std::string& id) const {
  return (root_ / point_file(id)).replace_extension(".log");
}

void Folder::write_log(const std::string& id, std::string_view text) const {
  write(log_file(id), text);
}

void Folder::forget_point(const std::string& id) const {
  for (const fs::path& file : {root_ / point_file(id), log_file(id)}) {
    std::error_code error;
    fs::remove(file, error);
    if (error) refuse(error.message());
  }
}

}  // namespace uvasim::sweep
