#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "models/hardware/common/journal.hpp"
#include "sim/base/fault.hpp"
#include "sim/base/result/view.hpp"
#include "sim/formats/scenario/scenario.hpp"

namespace uvasim::explain {

/// One byte, read or written by the CPU or a device.
struct Question {
  scenario::NodeIndex node = 0;
  std::optional<scenario::BufferIndex> buffer;  // without one, `offset` is the address
  std::uint64_t offset = 0;
  bool is_write = false;
  std::string before_step;  // empty to come after all steps
};

struct AddressField {
  std::string name;
  unsigned low_bit = 0;
  unsigned bits = 0;
  std::uint64_t value = 0;
};

struct Attempt {
  std::string name;  // "cold" or "warm"
  std::vector<Hop> hops;

  Time time() const;
};

/// How the CPU or a device comes to the byte. Each address is there only if the one before is.
struct ViewOfByte {
  std::string device;
  std::uint64_t pointer = 0;
  std::optional<std::uint64_t> on_bus;  // if its access leaves the node
  std::optional<std::uint64_t> physical;
  std::string memory;  // whose that is, or why it does not get there
};

struct Explanation {
  std::string title;
  std::uint64_t address = 0;
  std::string table;  // whose table `fields` index; empty if none translates the address
  std::uint64_t table_address = 0;  // the address that it translates
  std::vector<AddressField> fields;
  std::vector<Attempt> attempts;
  std::optional<Fault> fault;  // of the last attempt, or of a step before them
  std::vector<ViewOfByte> views;
};

/// Builds the scenario's machine, carries out the steps that change mappings, and then makes the
/// access twice. Throws an InputError as `simulate` does.
Explanation explain_access(const scenario::Scenario& scenario, const Question& question);

view::Page page_of(const Explanation& explanation);
void write_json(std::ostream& out, const Explanation& explanation);

}  // namespace uvasim::explain
