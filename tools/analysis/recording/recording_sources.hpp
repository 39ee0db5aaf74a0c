#pragma once

#include <functional>
#include <memory>

#include "tools/analysis/recording/recorded_rows.hpp"

namespace uvasim::frontend {

constexpr std::string_view op_for(simt::AccessKind kind) {
  return kind == simt::AccessKind::load    ? "read"
         : kind == simt::AccessKind::store ? "write"
                                           : "atomic";
}

/// Who makes some accesses, and the stream that their rows go in.
struct RecordedAgent {
  RecordedRows& rows;
  Pasid process = 0;
  driver::Side device;
  std::size_t stream = 0;
};

/// Makes one row of accesses that follow each other at a stride.
class RunRecorder {
 public:
  explicit RunRecorder(const RecordedAgent& agent) : agent_(agent) {}

  void add(driver::Pointer at, std::uint64_t bytes, bool is_write);
  void flush();

 private:
  RecordedAgent agent_;
  RecordedRow run_;
};

// Stand-ins that record the accesses to global memory, and pass everything on.
std::unique_ptr<gpu::KernelSource> record_kernel(const RecordedAgent& agent,
                                                 gpu::KernelSource& kernel);
std::unique_ptr<cpu::AccessStream> record_accesses(const RecordedAgent& agent,
                                                   cpu::AccessStream& accesses,
                                                   std::function<void()> on_end);

}  // namespace uvasim::frontend
