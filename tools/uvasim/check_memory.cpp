#include "tools/analysis/inspect/memory_checker.hpp"
#include "tools/uvasim/single_run.hpp"

namespace uvasim::cli {
namespace check_memory {
namespace {

const Option option{"--check-memory", "",
                    "Find accesses out of bounds, uninitialised reads, races and the like"};

class MemoryCheck final : public AddOn {
 public:
  driver::Observer* observer() override { return checker_.get(); }

 private:
  std::shared_ptr<driver::Observer> checker_ = inspect::make_memory_checker();
};

std::vector<Option> options() { return {option}; }

std::unique_ptr<AddOn> make(const Arguments& arguments) {
  return arguments.has(option) ? std::make_unique<MemoryCheck>() : nullptr;
}

const AddOnRegistration registration(options, make);

}  // namespace
}  // namespace check_memory
}  // namespace uvasim::cli
