#pragma once

#include <iosfwd>
#include <memory>

#include "models/driver/terms/observer.hpp"

namespace uvasim::frontend {

/// Watches a run, and gives it as a trace in uvasim's own CSV.
class Recorder : public driver::Observer {
 public:
  /// After the run.
  virtual void write(std::ostream& out) const = 0;
};

/// With `by_pages`, each kernel is its footprint.
std::unique_ptr<Recorder> make_recorder(bool by_pages = false);

}  // namespace uvasim::frontend
