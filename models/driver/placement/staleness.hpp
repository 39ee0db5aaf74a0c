#pragma once

#include <deque>
#include <memory>

#include "models/driver/placement/ranges.hpp"
#include "models/driver/terms/command.hpp"

namespace uvasim::driver {

class WrittenPages;

Ranges ranges_of(const WrittenPages& written);

/// The bytes of a mirror's half that are out of date once all the work issued so far is done. What
/// a kernel writes elsewhere is known only when it has ended.
class Staleness {
 public:
  void add(const Ranges& ranges) { certain_ += ranges; }
  /// Those of `ranges` that the kernel turns out to write.
  void add(Ranges ranges, CommandPtr kernel, std::shared_ptr<const WrittenPages> written);
  void add(const Staleness& other);
  void remove(const Ranges& ranges);
  /// Removes and gives the part that lies within these.
  Staleness take(const Ranges& ranges);

  bool is_empty() const { return certain_.empty() && doubts_.empty(); }
  /// All that may be out of date, which is exact once the kernels have ended.
  Ranges at_most();

 private:
  struct Doubt {
    Ranges ranges;
    CommandPtr kernel;
    std::shared_ptr<const WrittenPages> written;
  };

  /// False if its kernel has not ended.
  bool settle(const Doubt& doubt);

  Ranges certain_;
  std::deque<Doubt> doubts_;
};

}  // namespace uvasim::driver
