#include "tools/fuzz/harness.hpp"

int LLVMFuzzerTestOneInput(const unsigned char* data, std::size_t size) {
  uvasim::fuzz::attempt([&] {
    uvasim::fuzz::try_bytes({reinterpret_cast<const char*>(data), size});
  });
  return 0;
}
