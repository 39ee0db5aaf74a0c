#include "sim/base/diagnostics.hpp"
#include "tools/fuzz/harness.hpp"

int LLVMFuzzerTestOneInput(const unsigned char* data, std::size_t size) {
  try {
    uvasim::fuzz::try_bytes({reinterpret_cast<const char*>(data), size});
  } catch (const uvasim::InputError& error) {
    if (!error.where().file) std::fprintf(stderr, "%s\n", error.what());
    uvasim::fuzz::insist(error.where().file != nullptr, "an error has a place");
  }
  return 0;
}
