#include "tools/analysis/profile/profiler.hpp"
#include "tools/analysis/report/html/page.hpp"
#include "tools/analysis/report/trace_events.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/single_run.hpp"

namespace uvasim::cli {
namespace {

const Option timeline_option{"--timeline", "FILE", "Write a timeline that Perfetto opens",
                             PathUse::written};

std::vector<Output> profile_outputs(const Result& result, const report::Profile& profile) {
  return {{timeline_option,
           [&](std::ostream& out) { report::write_trace_events(out, result, profile.timeline); }},
          {report_option, [&](std::ostream& out) { report::write_html(out, result, profile); }}};
}

AddOn make_profile_add_on(const Arguments& arguments) {
  const std::optional<Word> timeline = arguments.last(timeline_option);
  if (timeline && arguments.has(functional_option)) {
    timeline->fail("a --functional run keeps no time, so it has no timeline");
  }
  if (!timeline && !arguments.has(report_option)) return {};
  const std::shared_ptr profiler = profile::make_profiler(
      arguments.has(report_option) ? profile::Detail::everything : profile::Detail::timeline);
  return {profiler, [profiler](const Result& result) {
            return profile_outputs(result, profiler->profile());
          }};
}

const AddOnRegistration profile_registration({report_option, timeline_option}, make_profile_add_on);

}  // namespace
}  // namespace uvasim::cli
