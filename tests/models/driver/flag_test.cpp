#include "tests/models/bench.hpp"

namespace uvasim::testing {

TEST_CASE("A poll's deadlock speaks of halves only if its flag is in a mirrored buffer") {
  const std::string device = GENERATE("cpu", "gpu0");
  const auto message_with = [&](const std::string& memory) {
    return fault_of("buffers: {flag: {size: 4, memory: " + memory +
                    "}}\nsteps: [poll: {at: flag, value: 1, device: " + device + "}]")
        .message;
  };
  CHECK_THAT(message_with("mirrored"), Contains("its own half"));
  CHECK_THAT(message_with("pinned"), Contains("no work is left") && !Contains("half"));
}

}  // namespace uvasim::testing
