#pragma once

#include <memory>

namespace uvasim::driver {
class Observer;
}

namespace uvasim::inspect {

/// Watches one run, and adds the mistakes that it finds to Result::findings.
std::shared_ptr<driver::Observer> make_memory_checker();

}  // namespace uvasim::inspect
