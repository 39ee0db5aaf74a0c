#include "tools/analysis/inspect/memory_checker.hpp"
#include "tools/uvasim/single_run.hpp"

namespace uvasim::cli {
namespace {

const Option check_memory_option{
    "--check-memory", "", "Find accesses out of bounds, uninitialised reads, races and the like"};

AddOn make_memory_check(const Arguments& arguments) {
  return {arguments.has(check_memory_option) ? inspect::make_memory_checker() : nullptr};
}

const AddOnRegistration check_memory_registration({check_memory_option}, make_memory_check);

}  // namespace
}  // namespace uvasim::cli
