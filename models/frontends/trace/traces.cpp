#include "models/frontends/trace/traces.hpp"

#include <filesystem>

#include "models/frontends/trace/mapping_replay.hpp"
#include "models/frontends/trace/profile_replay.hpp"
#include "models/frontends/trace/script_replay.hpp"
#include "sim/formats/trace/format.hpp"

namespace uvasim::frontend {

Task<driver::CommandPtr> Traces::replay(const scenario::Trace& step, driver::HostThread& host,
                                        driver::StreamPtr stream) {
  Use& use = uses_[{&host, step.source.get()}];
  scenario::Trace in_any_stream = step;
  in_any_stream.stream.clear();
  if (use.latest == nullptr || !(use.latest->step() == in_any_stream)) {
    use.latest = replays_.emplace_back(make_replay(in_any_stream, host, use)).get();
  }
  return use.latest->run(std::move(stream));
}

Task<> Traces::end_lifetime(const driver::HostThread& host) {
  // By its place, since threads in the background may add more.
  for (std::size_t place = 0; place < replays_.size(); ++place) {  // NOLINT(modernize-loop-convert)
    if (&replays_[place]->host() == &host) co_await replays_[place]->end_lifetime();
  }
}

std::unique_ptr<Replay> Traces::make_replay(const scenario::Trace& step, driver::HostThread& host,
                                            Use& use) {
  const Replay::Parts parts{scenario_, host, totals_, replays_.size()};
  if (trace::is_cpu_trace(step.format))
    return std::make_unique<CpuReplay>(step, parts, windows_for(step, host, use));
  if (step.format == trace::Format::ftrace) return std::make_unique<MappingReplay>(step, parts);
  if (trace::is_profile(step.format)) return std::make_unique<ProfileReplay>(step, parts);
  return std::make_unique<ScriptReplay>(step, parts);
}

// The threads of one of DynamoRIO's folders share their memory.
HostWindows& Traces::windows_for(const scenario::Trace& step, const driver::HostThread& host,
                                 Use& use) {
  if (step.format != trace::Format::drmemtrace) return use.windows;
  return shared_windows_[{host.process().id(),
                          std::filesystem::path(step.source->name()).parent_path()}];
}

void Traces::report(Result& result) const {
  constexpr std::size_t most_shown = 8;
  const std::size_t first = result.sections.size();
  for (const auto& replay : replays_) replay->report(result);
  if (replays_.size() <= most_shown) return;
  result.sections.resize(first + most_shown);
  result.sections.back().blocks.emplace_back(view::Paragraph{
      std::to_string(replays_.size() - most_shown) + " more replays are only in the statistics."});
}

}  // namespace uvasim::frontend
