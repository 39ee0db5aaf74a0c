#include "tools/analysis/recording/recorder.hpp"
#include "tools/uvasim/single_run.hpp"

namespace uvasim::cli {
namespace {

const Option record_option{"--record", "FILE", "Write every access as a CSV trace, to replay",
                           PathUse::written};

AddOn make_recording(const Arguments& arguments) {
  if (!arguments.has(record_option)) return {};
  const std::shared_ptr recorder = frontend::make_recorder();
  const Output trace{record_option, [recorder](std::ostream& out) { recorder->write(out); }};
  return {recorder, [trace](const Result& /*result*/) { return std::vector{trace}; }};
}

const AddOnRegistration record_registration({record_option}, make_recording);

}  // namespace
}  // namespace uvasim::cli
