// The steps that drive an external device.

#include <bit>
#include <initializer_list>

#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/workload/actions.hpp"

namespace uvasim::scenario {
namespace {

void refuse_keys(const Yaml& keys, std::initializer_list<std::string_view> refused,
                 std::string_view taker) {
  for (const std::string_view key : refused) {
    if (const Yaml* value = keys.find(key)) value->fail("only {} takes '{}'", taker, key);
  }
}

Time timeout_of(const Yaml& keys, Scope& scope) {
  const Yaml* timeout = keys.find("timeout");
  return timeout != nullptr ? read_time(*timeout, scope.params) : Time(100ms);
}

}  // namespace

Action read_interrupt(const Yaml& keys, Scope& scope) {
  constexpr std::uint64_t last_vector = 2047;  // of MSI-X
  return Mmio{.device = scope.device_of(keys, NodeType::external, "a node of type external",
                                        "only an external device has interrupts to wait for, and"),
              .timeout = timeout_of(keys, scope),
              .interrupt = scope.optional_number(keys, "vector", 0, last_vector).value_or(0)};
}

Action read_mmio(const Yaml& keys, Scope& scope) {
  const Yaml::Entry direction = keys.one_of({"read", "write"});
  const Yaml* pointer = keys.find("address_of");
  Mmio mmio{.device = scope.device_of(keys, NodeType::external, "a node of type external",
                                      "only an external device has registers for 'mmio', and"),
            .offset = read_unsigned(*direction.value, scope.params, 0, largest_buffer),
            .size = static_cast<std::uint32_t>(
                scope.optional_number(keys, "size", 1, 8).value_or(pointer != nullptr ? 8 : 4)),
            .write = direction.key->text() == "write"};
  if (!std::has_single_bit(mmio.size)) keys.require("size").fail("the size is 1, 2, 4 or 8 bytes");
  const auto value_of = [&](std::string_view key) {
    return scope.optional_number(keys, key, 0, ~std::uint64_t{0} >> (64 - 8 * mmio.size));
  };

  const bool polls = keys.has("until");
  if (!polls) refuse_keys(keys, {"timeout"}, "a read with 'until'");
  if (mmio.write) {
    refuse_keys(keys, {"equals", "until"}, "a 'read'");
    keys.one_of({"value", "address_of"});
    mmio.value = value_of("value");
    if (pointer != nullptr) mmio.address_of = scope.pointer(*pointer).pointer;
    return mmio;
  }
  refuse_keys(keys, {"value", "address_of"}, "a 'write'");
  mmio.value = value_of(polls ? "until" : "equals");
  if (polls) {
    keys.one_of({"equals", "until"});
    mmio.timeout = timeout_of(keys, scope);
  }
  return mmio;
}

}  // namespace uvasim::scenario
