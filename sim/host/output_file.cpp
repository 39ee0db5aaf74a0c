#include "sim/host/output_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <system_error>

#include "sim/host/interruption.hpp"

namespace uvasim {
namespace {

namespace fs = std::filesystem;

constexpr int max_link_depth = 40;
constexpr std::string_view temporary_pattern = ".uvasim-XXXXXX";

bool names_standard_output(const std::string& path) {
  struct stat file {};
  struct stat output {};
  return path == "-" || (stat(path.c_str(), &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
                         file.st_dev == output.st_dev && file.st_ino == output.st_ino);
}

/// Whether the path is of the form /dev/fd/3: the file behind it is someone's open stream.
bool names_descriptor(const fs::path& path) {
  std::error_code ignored;
  const fs::path folder = fs::canonical(path.parent_path(), ignored);
  return folder.native().starts_with("/proc/") && folder.filename() == "fd";
}

/// The mode of the file that is being replaced, or else that of any new file.
mode_t mode_for(const fs::path& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) == 0) return file.st_mode & 0777;
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

}  // namespace

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path whole = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : whole;
}

OutputFile::OutputFile(std::string path, SourceLocation named_at)
    : name_(std::move(path)), named_at_(std::move(named_at)), target_(name_) {
  if (name_.empty()) fail("the name is empty");
  if (names_standard_output(name_)) return;
  kind_ = follow_links();
  const bool exists = access(target_.c_str(), F_OK) == 0;
  fail_unless(exists ? access(target_.c_str(), W_OK) == 0 : errno == ENOENT);
  if (kind_ != Kind::file) return;
  const InterruptionGuard guard;
  unlink(make_temporary().c_str());
}

bool OutputFile::is_temporary(const fs::path& path) {
  const std::string name = path.filename();
  return name.size() == temporary_pattern.size() &&
         name.starts_with(temporary_pattern.substr(0, temporary_pattern.find('X')));
}

void OutputFile::protect(const fs::path& input) const {
  std::error_code ignored;
  if (kind_ == Kind::file && fs::equivalent(target_, input, ignored)) {
    fail("it is an input of this run");
  }
}

void OutputFile::write(const std::function<void(std::ostream&)>& contents) const {
  if (kind_ == Kind::file) return replace_file(contents);
  std::ofstream stream;
  if (kind_ == Kind::stream) stream.open(target_, std::ios::app);
  std::ostream& out = kind_ == Kind::stream ? stream : std::cout;
  contents(out);
  const bool is_written = out.flush().good();
  out.clear();  // or else the next write would fail without a reason
  fail_unless(is_written || errno == EPIPE);
}

void OutputFile::fail(std::string_view reason) const {
  const std::string what = name_ == "-" ? "standard output" : fmt::format("'{}'", name_);
  throw InputError(named_at_, "cannot write {}: {}", what, reason);
}

void OutputFile::fail_unless(bool succeeded) const {
  if (!succeeded) fail(std::generic_category().message(errno));
}

OutputFile::Kind OutputFile::follow_links() {
  std::error_code ignored;
  if (fs::is_directory(target_, ignored)) fail("it is a folder");
  if (fs::is_other(target_, ignored)) return Kind::stream;
  for (int depth = 0; depth < max_link_depth && fs::is_symlink(target_, ignored); ++depth) {
    if (names_descriptor(target_)) return Kind::stream;
    target_ = target_.parent_path() / fs::read_symlink(target_, ignored);
  }
  return Kind::file;
}

fs::path OutputFile::make_temporary() const {
  std::string path = target_.parent_path() / temporary_pattern;
  const int descriptor = mkstemp(path.data());
  fail_unless(descriptor >= 0);
  close(descriptor);
  return path;
}

void OutputFile::replace_file(const std::function<void(std::ostream&)>& contents) const {
  const InterruptionGuard guard;
  const fs::path temporary = make_temporary();
  guard.end_at_once([temporary](const siginfo_t& /*signal*/) { unlink(temporary.c_str()); });
  try {
    std::ofstream out(temporary, std::ios::binary);
    contents(out);
    out.close();
    fail_unless(out.good());
    chmod(temporary.c_str(), mode_for(target_));  // some file systems have no modes
    fail_unless(rename(temporary.c_str(), target_.c_str()) == 0);
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

}  // namespace uvasim
