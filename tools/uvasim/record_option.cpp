#include "tools/analysis/recording/recorder.hpp"
#include "tools/uvasim/single_run.hpp"

namespace uvasim::cli {
namespace {

const Option record_option{"--record", "FILE", "Write every access as a CSV trace, to replay",
                           PathUse::written};

const Option record_pages_option{
    "--record-pages", "FILE",
    "The same with each kernel as its footprint, which replays in seconds", PathUse::written};

template <const Option& Chosen>
AddOn make_recording(const Arguments& arguments) {
  if (!arguments.has(Chosen)) return {};
  const std::shared_ptr recorder = frontend::make_recorder(&Chosen == &record_pages_option);
  const Output trace{Chosen, [recorder](std::ostream& out) { recorder->write(out); }};
  return {recorder, [trace](const Result& /*result*/) { return std::vector{trace}; }};
}

const AddOnRegistration record_registration({record_option}, make_recording<record_option>);
const AddOnRegistration record_pages_registration({record_pages_option},
                                                  make_recording<record_pages_option>);

}  // namespace
}  // namespace uvasim::cli
