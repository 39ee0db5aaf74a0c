#include "sim/formats/trace/cpu/readers.hpp"

namespace uvasim::trace {

const std::vector<CpuAccess>* CpuReader::next_batch() {
  constexpr int batch_records = 2048;
  if (has_ended_) return nullptr;
  batch_.clear();
  for (int count = 0; count < batch_records && !has_ended_; ++count) {
    has_ended_ = reading_.is_full() || !read_record();
  }
  if (instructions_ > 0) add(0, 0, false);
  if (has_ended_) {
    reading_.note(
        "Instructions take only their issue slots (cpu.issue_width): fetches, branches and system "
        "calls are not simulated. Each page is pageable, and faults when first touched.");
    finish();
  }
  return &batch_;
}

std::unique_ptr<CpuReader> open_cpu_trace(Source& source, Format format, Reading& reading) {
  if (format == Format::drmemtrace) return open_drmemtrace(source, reading);
  return format == Format::lackey ? open_lackey(source, reading)
                                  : open_champsim(source, format, reading);
}

}  // namespace uvasim::trace
