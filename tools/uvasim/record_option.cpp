#include "tools/analysis/recording/recorder.hpp"
#include "tools/uvasim/single_run.hpp"

namespace uvasim::cli {
namespace {

const Option record_option{"--record", "FILE", "Write every access as a CSV trace, to replay",
                           PathUse::written};

class Recording final : public AddOn {
 public:
  driver::Observer* observer() override { return recorder_.get(); }
  std::vector<Output> outputs(const Result& /*result*/) override {
    return {{record_option, [this](std::ostream& out) { recorder_->write(out); }}};
  }

 private:
  std::unique_ptr<frontend::Recorder> recorder_ = frontend::make_recorder();
};

std::unique_ptr<AddOn> make_recording(const Arguments& arguments) {
  return arguments.has(record_option) ? std::make_unique<Recording>() : nullptr;
}

const AddOnRegistration record_registration([] { return std::vector{record_option}; },
                                            make_recording);

}  // namespace
}  // namespace uvasim::cli
