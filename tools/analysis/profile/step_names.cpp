#include "tools/analysis/profile/step_names.hpp"

#include <map>
#include <utility>

namespace uvasim::profile {
namespace {

using report::Span;

bool is_the_step(const Span& span, const StepResult& step) {
  switch (span.kind) {
    case Span::Kind::kernel: return step.op == "launch" && span.start == step.start;
    // On its engine, a transfer may have started later than in its stream.
    case Span::Kind::copy: return span.bytes == step.bytes && span.start >= step.start;
    case Span::Kind::dma: return step.op == "dma" && span.start >= step.start;
    default:
      return step.op != "launch" && step.op != "copy" && step.op != "dma" &&
             span.start == step.start;
  }
}

void rename(Span& span, const StepResult& step) {
  const bool says_enough = span.kind == Span::Kind::kernel || span.kind == Span::Kind::copy ||
                           span.kind == Span::Kind::dma;
  if (!says_enough) span.name = step.detail.empty() ? step.op : step.op + " " + step.detail;
  if (!step.name.empty() && step.name != span.name) span.name = step.name + ": " + span.name;
  span.thread.reset();
}

}  // namespace

void name_after_steps(std::vector<report::Track>& tracks, std::span<const StepResult> steps) {
  std::multimap<std::pair<std::uint32_t, Time>, Span*> by_end;
  for (report::Track& track : tracks) {
    for (std::vector<Span>& lane : track.lanes) {
      for (Span& span : lane) {
        if (span.thread) by_end.insert({{*span.thread, span.end}, &span});
      }
    }
  }
  for (const StepResult& step : steps) {
    const auto [first, last] = by_end.equal_range({step.thread, step.end});
    for (auto each = first; each != last; ++each) {
      Span& span = *each->second;
      if (span.thread && is_the_step(span, step)) rename(span, step);
    }
  }
}

}  // namespace uvasim::profile
