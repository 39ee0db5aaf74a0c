// usage: guest CASE [plain|lz4|zstd|no-ptx|damaged]

#include <fstream>
#include <map>
#include <sstream>

#include "tests/guest/guest.hpp"
#include "tests/sim/cuda/fat_binary_builder.hpp"

namespace guest {
namespace {

std::map<std::string, std::function<void()>>& cases() {
  static std::map<std::string, std::function<void()>> all;
  return all;
}

std::string fat_binary(const std::string& form) {
  using uvasim::cuda::Packing;
  std::ostringstream ptx;
  ptx << std::ifstream(GUEST_PTX).rdbuf();
  const Packing packing = form == "plain" ? Packing::plain
                          : form == "lz4" ? Packing::lz4
                                          : Packing::zstd;
  std::string made = uvasim::cuda::build_fat_binary({{ptx.str(), packing, 90, form != "no-ptx"}});
  if (form == "damaged") made[96] = 'x';
  return made;
}

}  // namespace

Case::Case(const char* name, std::function<void()> body) { cases()[name] = std::move(body); }

}  // namespace guest

int main(int argc, char** argv) {
  using namespace guest;
  const std::string code = fat_binary(argc > 2 ? argv[2] : "zstd");
  const struct {
    int magic, version;
    const char *code, *unused;
  } wrapper{0x466243B1, 1, code.data(), nullptr};
  binary = __cudaRegisterFatBinary(&wrapper);
  for (const char* kernel : {increase, shake_hands, count, contend, fetch, greet, strange}) {
    __cudaRegisterFunction(binary, kernel, kernel, kernel);
  }
  __cudaRegisterVar(binary, step, step, step);
  __cudaRegisterManagedVar(binary, &tally, "tally", "tally");
  cases().at(argv[1])();
  std::puts("done");
}
