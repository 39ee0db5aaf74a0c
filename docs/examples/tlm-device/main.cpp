// The uvasim command, with a device model that knows nothing of it.

#include <memory>
#include <uvasim/command.hpp>
#include <uvasim/device_model.hpp>

#include "running_sum.hpp"

namespace {

std::shared_ptr<RunningSum> make_running_sum(uvasim::api::Slot& slot) {
  auto device = std::make_shared<RunningSum>("running_sum", slot.setting("burst_words"));
  slot.bind_bar(device->registers);
  slot.bind_dma(device->dma);
  slot.add_statistic("words_added", device->words_added, "Words read and summed");
  return device;
}

}  // namespace

int main(int argc, char** argv) {
  uvasim::api::add_device_model("running_sum", make_running_sum,
                                {{"burst_words", 1024, "Words read at once", 1, 1 << 20}});
  return uvasim::api::run_command_line(argc, argv);
}
