#include "sim/formats/scenario/workload/actions.hpp"

#include <algorithm>

#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/machine/topology.hpp"

namespace uvasim::scenario {
namespace {

std::uint8_t byte_value_of(const Yaml& keys, const Scope& scope) {
  const Yaml* value = keys.find("value");
  if (value == nullptr) return 0;
  const Number number = read_number(*value, scope.params).amount;
  return static_cast<std::uint8_t>(encode_element(*value, number, ElementType::u8));
}

bool flag_of(const Yaml& keys, std::string_view key, bool otherwise) {
  const Yaml* value = keys.find(key);
  return value != nullptr ? read_flag(*value) : otherwise;
}

/// An external one too.
NodeIndex read_any_device(const Yaml& name, const Scope& scope) {
  const NodeIndex node = read_node(name, scope.platform);
  return is_device(scope.platform.nodes[node].type) ? node : scope.device(name);
}

/// What `host` and `dma` have in common.
struct AccessKeys {
  Reach reach;
  bool write = false;
  std::uint8_t value = 0;
  Pattern pattern = Pattern::sequential;
};

AccessKeys read_access_keys(const Yaml& keys, Scope& scope) {
  const Yaml::Entry direction = keys.one_of({"read", "write"});
  AccessKeys access{scope.pointer(*direction.value), direction.key->text() == "write",
                    byte_value_of(keys, scope)};
  if (const Yaml* value = keys.find("value"); value != nullptr && !access.write) {
    value->fail("only a 'write' takes a value");
  }
  if (const Yaml* pattern = keys.find("pattern")) {
    access.pattern = static_cast<Pattern>(read_choice(*pattern, "pattern", pattern_names));
    if (access.pattern == Pattern::chase && access.write) {
      pattern->fail("a chase reads the pointers that it follows, and cannot be a 'write'");
    }
  }
  return access;
}

/// Each transfer of a chase starts with the next one's address.
void read_chase_extent(const Yaml& keys, const Scope& scope, Dma& dma) {
  constexpr std::uint64_t address_bytes = 8;
  dma.size = scope.optional_number(keys, "size").value_or(address_bytes);
  if (dma.size < address_bytes) {
    keys.require("size").fail(
        "a transfer of a chase starts with an address, so it has at least 8 bytes");
  }
  const std::optional<std::uint64_t> count = scope.optional_number(keys, "count");
  if (count == 0U)
    keys.require("count").fail(
        "a chase makes at least one transfer; without 'count' it goes once round");
  dma.count = count.value_or(0);
}

}  // namespace

Action read_copy(const Yaml& keys, Scope& scope) {
  const Reach from = scope.pointer(keys.require("from"));
  const Reach to = scope.pointer(keys.require("to"));
  const Yaml* kind = keys.find("kind");
  Copy copy{.from = from.pointer,
            .to = to.pointer,
            .bytes = scope.optional_number(keys, "bytes").value_or(std::min(from.bytes, to.bytes)),
            .kind = static_cast<CopyKind>(
                kind != nullptr ? read_choice(*kind, "kind", copy_kind_names) : 0),
            .by = scope.optional_device(keys, "by"),
            .stream = scope.stream_of(keys)};
  if (const Yaml* through = keys.find("through")) {
    const NodeIndex fpga = scope.device(*through);
    if (scope.platform.nodes[fpga].type != NodeType::fpga) {
      through->fail("only an FPGA has a streaming stage, and '{}' is a GPU", through->text());
    }
    if (copy.by.value_or(fpga) != fpga) {
      keys.require("by").fail("a copy through '{}' is made by its engine; leave 'by' out",
                              through->text());
    }
    copy.by = fpga;
    copy.is_through_stage = true;
  }
  return copy;
}

Action read_memset(const Yaml& keys, Scope& scope) {
  const Reach target = scope.pointer(keys.require("buffer"));
  return Memset{.target = target.pointer,
                .value = byte_value_of(keys, scope),
                .bytes = scope.optional_number(keys, "bytes").value_or(target.bytes),
                .stream = scope.stream_of(keys)};
}

Action read_host(const Yaml& keys, Scope& scope) {
  const AccessKeys access = read_access_keys(keys, scope);
  return HostAccess{.at = access.reach.pointer,
                    .write = access.write,
                    .value = access.value,
                    .bytes = scope.optional_number(keys, "bytes", 1).value_or(access.reach.bytes),
                    .pattern = access.pattern,
                    .stride = scope.optional_number(keys, "stride", 1),
                    .count = scope.optional_number(keys, "count"),
                    .wait = flag_of(keys, "wait", true)};
}

Action read_dma(const Yaml& keys, Scope& scope) {
  constexpr std::uint64_t usual_size = 4 * KiB;
  constexpr std::uint64_t most_outstanding = 1 << 20;
  const AccessKeys access = read_access_keys(keys, scope);
  Dma dma{.device = scope.device_of(keys),
          .at = access.reach.pointer,
          .write = access.write,
          .value = access.value,
          .pattern = access.pattern,
          .outstanding = scope.optional_number(keys, "outstanding", 1, most_outstanding),
          .stream = scope.stream_of(keys)};

  const std::optional<std::uint64_t> window = scope.optional_number(keys, "window", 1);
  const std::uint64_t room = window.value_or(access.reach.bytes);
  if (dma.pattern == Pattern::chase) {
    read_chase_extent(keys, scope, dma);
  } else {
    dma.size = scope.optional_number(keys, "size", 1).value_or(std::min(room, usual_size));
    dma.count = scope.optional_number(keys, "count").value_or(std::max(room, dma.size) / dma.size);
  }
  if (window && dma.size > room) {
    keys.require("window").fail("a transfer of {} bytes does not fit in the window of {}", dma.size,
                                room);
  }
  if (const Yaml* rate = keys.find("rate")) {
    dma.rate = read_bandwidth(*rate, scope.params);
    const double bytes =
        static_cast<double>(dma.size) * static_cast<double>(std::max<std::uint64_t>(dma.count, 1));
    if (!(bytes <= dma.rate->bytes_per_second * longest_delays.count())) {
      rate->fail("at this rate the transfers would take more than 30 days");
    }
  }
  // A transfer that overruns its buffer is the machine's to find.
  dma.window = std::max(room, dma.size);
  return dma;
}

Action read_register(const Yaml& keys, Scope& scope) {
  Register registration{.buffer = scope.buffer(keys.require("buffer")).index};
  if (const Yaml* name = keys.find("device")) registration.device = read_any_device(*name, scope);
  return registration;
}

Action read_unregister(const Yaml& keys, Scope& scope) {
  Action action = read_register(keys, scope);
  std::get<Register>(action).enable = false;
  return action;
}

Action read_unmap(const Yaml& keys, Scope& scope) {
  const Yaml& start = keys.require("buffer");
  Map map{.at = scope.pointer(start).pointer,
          .bytes = scope.optional_number(keys, "bytes", 1),
          .enable = false};
  const Buffer& buffer = scope.buffers.all()[map.at.buffer];
  if (!is_among(buffer.memory,
                std::array{Memory::by_design, Memory::pageable, Memory::pinned, Memory::expander}))
    start.fail("only the host's plain memory can be mapped; make '{}' pageable or pinned",
               buffer.name);
  map.device =
      keys.has("device") ? read_any_device(keys.require("device"), scope) : scope.device_of(keys);
  if (const Yaml* direction = keys.find("direction"))
    map.direction =
        static_cast<DmaDirection>(read_choice(*direction, "direction", dma_direction_names));
  return map;
}

Action read_map(const Yaml& keys, Scope& scope) {
  Map map = std::get<Map>(read_unmap(keys, scope));
  map.bytes = map.bytes.value_or(scope.pointer(keys.require("buffer")).bytes);
  map.enable = true;
  return map;
}

Action read_peer(const Yaml& keys, Scope& scope) {
  const Yaml& to = keys.require("to");
  const Peer peer{scope.device_of(keys), scope.device(to), flag_of(keys, "enable", true)};
  if (peer.device == peer.to) to.fail("'{}' cannot be its own peer", to.text());
  return peer;
}

Action read_record(const Yaml& keys, Scope& scope) {
  return Record{keys.require("event").text(), scope.device_of(keys), scope.stream_of(keys)};
}

Action read_wait(const Yaml& keys, Scope& scope) {
  return Wait{keys.require("event").text(), scope.device_of(keys), scope.stream_of(keys)};
}

Action read_sync(const Yaml& keys, Scope& scope) {
  return Sync{scope.optional_device(keys, "device"), scope.stream_of(keys), keys.text_of("event")};
}

Action read_delay(const Yaml& keys, Scope& scope) {
  const bool on_device = keys.has("device") || keys.has("stream");
  return Delay{read_time(keys.require("time"), scope.params),
               on_device ? std::optional(scope.device_of(keys)) : std::nullopt,
               scope.stream_of(keys)};
}

Step read_step(const Operation& operation, const Yaml& op, const Yaml& keys, Scope& scope) {
  Step step{.op = op.text(), .where = op.where(), .action = operation.read(keys, scope)};
  step.name = keys.text_of("name");
  if (const Yaml* fault = keys.find("fault")) {
    step.expected_fault = static_cast<FaultKind>(read_choice(*fault, "fault", fault_kind_names));
  }
  return step;
}

}  // namespace uvasim::scenario
