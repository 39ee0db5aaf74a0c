#include "tools/analysis/profile/profiler.hpp"
#include "tools/analysis/report/html/run_page.hpp"
#include "tools/analysis/report/trace_events.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/single_run.hpp"

namespace uvasim::cli {
namespace {

const Option timeline_option{"--timeline", "FILE", "Write a timeline that Perfetto opens",
                             PathUse::written};

class ProfileAddOn final : public AddOn {
 public:
  explicit ProfileAddOn(profile::Detail detail) : profiler_(profile::make_profiler(detail)) {}

  driver::Observer* observer() override { return profiler_.get(); }

  std::vector<Output> outputs(const Result& result) override {
    const report::Profile& profile = profiler_->profile();
    return {{timeline_option,
             [&](std::ostream& out) { report::write_trace_events(out, result, profile.timeline); }},
            {report_option, [&](std::ostream& out) { report::write_html(out, result, profile); }}};
  }

 private:
  std::unique_ptr<profile::Profiler> profiler_;
};

std::vector<Option> profile_options() { return {report_option, timeline_option}; }

std::unique_ptr<AddOn> make_profile_add_on(const Arguments& arguments) {
  const std::optional<Word> timeline = arguments.last(timeline_option);
  if (timeline && arguments.has(functional_option)) {
    throw InputError(timeline->where, "a --functional run keeps no time, so it has no timeline");
  }
  if (!timeline && !arguments.has(report_option)) return nullptr;
  return std::make_unique<ProfileAddOn>(arguments.has(report_option) ? profile::Detail::everything
                                                                     : profile::Detail::timeline);
}

const AddOnRegistration profile_registration(profile_options, make_profile_add_on);

}  // namespace
}  // namespace uvasim::cli
