#include <filesystem>

#include "sim/formats/trace/accesses/fields.hpp"
#include "sim/formats/trace/accesses/gpu_readers.hpp"
#include "sim/formats/trace/accesses/readers.hpp"
#include "sim/formats/trace/input/text.hpp"
#include "sim/host/files.hpp"

// kernelslist.g, which names a file for each kernel.
namespace uvasim::trace {
namespace {

constexpr std::string_view upload_command = "MemcpyHtoD,";
constexpr std::array<std::string_view, 5> packed_endings{"", ".xz", ".gz", ".zst", ".bz2"};

bool is_kernel_header(std::string_view line) {
  return line.starts_with("-kernel name") || line.starts_with("-grid dim");
}

bool names_kernel_file(std::string_view line) {
  for (const std::string_view ending : packed_endings) {
    if (line.ends_with(ending)) line.remove_suffix(ending.size());
  }
  return (line.ends_with(".traceg") || line.ends_with(".trace") || line.ends_with(".tracez")) &&
         !contains(line, ": ") && !line.starts_with('#');
}

bool is_kernel_list(Input& input) { return !any_line(input.head(), is_kernel_header); }

/// People pack and unpack the files after the list is written, and move them with it.
std::string find_kernel_file(std::string_view line, const std::string& list) {
  const std::string written = resolve_path(std::string(line), list);
  std::string beside = resolve_path(std::filesystem::path(line).filename().string(), list);
  if (file_exists(written)) return written;
  for (const std::string_view ending : packed_endings) {
    if (beside.ends_with(ending)) beside.resize(beside.size() - ending.size());
  }
  for (const std::string_view ending : packed_endings) {
    if (std::string path = beside + std::string(ending); file_exists(path)) return path;
  }
  return written;
}

Phase read_upload(const Input& input, std::string_view line) {
  line.remove_prefix(upload_command.size());
  Phase upload{Phase::Kind::upload};
  upload.address = read_hex(input, trimmed(take_until(line, ",")), "a copy's address");
  upload.bytes = read_decimal(input, trimmed(take_until(line, ",")), "a copy's size");
  require_addressable(input, upload.address, upload.bytes);
  return upload;
}

void read_listed_kernel(const Input& list, SassReader& sass) {
  const SourceLocation named_at{std::make_shared<SourceFile>(SourceFile{list.name(), {}}),
                                static_cast<std::uint32_t>(list.line_number()), 1};
  Source source(find_kernel_file(trimmed(list.line()), list.name()), named_at);
  Input input(source, sass.reading.on_progress());
  refuse_non_traces(input);
  if (!read_accelsim_kernel(input, sass)) ++sass.empty_kernels;
}

}  // namespace

void read_accelsim(Input& input, SassReader& sass) {
  Reading& reading = sass.reading;
  if (!is_kernel_list(input)) {
    if (reading.take() && !read_accelsim_kernel(input, sass)) {
      input.fail_file("this kernel's trace has a header, but no instructions");
    }
    return;
  }
  while (!reading.is_full() && input.next_line()) {
    const std::string_view line = trimmed(input.line());
    if (line.starts_with(upload_command)) {
      Phase upload = read_upload(input, line);
      upload.processor = sass.writer.processors.chosen;
      if (reading.has_begun()) sass.writer.add(upload);
    } else if (names_kernel_file(line)) {
      if (reading.take()) read_listed_kernel(input, sass);
    } else if (line.starts_with("kernel") || (!line.empty() && upload_command.starts_with(line))) {
      input.fail("expected a kernel's file, such as kernel-1.traceg, or a whole copy");
    } else if (!line.empty()) {
      ++sass.other_lines;
    }
  }
}

std::vector<std::string> files_named_by(Source& source) {
  std::vector<std::string> files;
  Input input(source);
  if (!is_kernel_list(input)) return files;
  while (input.next_line()) {
    const std::string_view line = trimmed(input.line());
    if (names_kernel_file(line)) files.push_back(find_kernel_file(line, input.name()));
  }
  return files;
}

bool is_accelsim_line(std::string_view line) {
  return is_kernel_header(line) || line.starts_with(upload_command) ||
         (names_kernel_file(line) && contains(line, "kernel") && !contains(line, " "));
}

}  // namespace uvasim::trace
