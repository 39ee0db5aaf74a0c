#pragma once

#include <list>

#include "models/driver/placement/ranges.hpp"
#include "models/driver/terms/command.hpp"

namespace uvasim::driver {

class Streams;

/// The commands that have named some memory.
class Uses {
 public:
  enum class Which : std::uint8_t { all, writes, in_default_streams };

  struct Use {
    CommandPtr command;
    bool writes = false;
    bool is_in_default_stream = false;
    bool is_kernel = false;
    Ranges written;
  };

  explicit Uses(const Streams& streams) : streams_(&streams) {}

  void add(Use use);
  /// Adds what must end before those uses have.
  void add_to(Commands& commands, Which which);
  /// Adds the writes of these bytes in default streams, those of kernels only if asked.
  void add_writers_to(Commands& commands, const Ranges& ranges, bool with_kernels) const;

 private:
  /// Returns false if it has not ended.
  bool retire(const Use& use);

  const Streams* streams_;
  std::list<Use> uses_;
  CommandPtr ended_reads_;  // these two stand for the uses that have left that list
  CommandPtr ended_writes_;
};

}  // namespace uvasim::driver
