#include "tests/properties/script.hpp"

#include <algorithm>

namespace uvasim::properties {
namespace {

// Each half of a mirrored buffer would get only its own additions.
bool conflict(const Access& a, const Access& b) {
  if (a.range.buffer != b.range.buffer) return false;
  if (a.range.buffer->memory == Memory::mirrored) return a.use != Use::read || b.use != Use::read;
  return a.range.overlaps(b.range) && (a.use != b.use || a.use == Use::write);
}

}  // namespace

bool Script::Queue::follows(const Queue& earlier) const {
  if (!stream.empty() && !earlier.stream.empty()) return stream == earlier.stream;
  return device != nullptr && device == earlier.device;
}

Mapping Script::Queue::keys() const {
  return stream.empty() ? Mapping().add("device", device->name) : Mapping().add("stream", stream);
}

void Script::write(std::string_view op, const Mapping& keys) {
  text_ += fmt::format("      - {}: {}\n", op, keys.text());
}

void Script::queue(std::string_view op, Mapping keys, const Node* device,
                   const Accesses& accesses) {
  const std::string stream = dice_.pick({"", "a", "b", "c", "d"});
  const Queue queue{stream.empty() ? "" : thread_ + stream, device};
  for (const Queue& rival : rivals_of(accesses)) order(rival, queue);
  write(op, keys.add_if(!stream.empty(), "stream", queue.stream));
  for (const Access& access : accesses) pending_.push_back({queue, access});
}

void Script::access(Mapping keys, const Access& access) {
  if (dice_.one_in(2)) {
    for (const Queue& rival : rivals_of({access})) wait_for(rival);
    write("host", keys.add("wait", false));
    return;
  }
  write("host", keys);
  std::erase_if(pending_, [&](const Pending& each) {
    return each.access.range.buffer == access.range.buffer;
  });
}

void Script::sync() {
  write("sync", {});
  pending_.clear();
}

std::vector<Script::Queue> Script::rivals_of(const Accesses& accesses) const {
  std::vector<Queue> rivals;
  for (const Pending& earlier : pending_) {
    const auto conflicts = [&](const Access& each) { return conflict(earlier.access, each); };
    const auto is_same = [&](const Queue& each) { return each == earlier.queue; };
    if (std::any_of(accesses.begin(), accesses.end(), conflicts) &&
        std::none_of(rivals.begin(), rivals.end(), is_same)) {
      rivals.push_back(earlier.queue);
    }
  }
  return rivals;
}

void Script::order(const Queue& earlier, const Queue& later) {
  if (later.follows(earlier)) return;
  if (earlier.has_name() && later.has_name() && !dice_.one_in(4)) {
    const std::string event = record(earlier);
    write("wait", later.keys().add("event", event));
  } else {
    wait_for(earlier);
  }
}

void Script::wait_for(const Queue& queue) {
  if (!queue.has_name()) return sync();
  write("sync", dice_.one_in(2) ? queue.keys() : Mapping().add("event", record(queue)));
  std::erase_if(pending_, [&](const Pending& each) { return each.queue == queue; });
}

std::string Script::record(const Queue& queue) {
  std::string event = fmt::format("{}e{}", thread_, events_++);
  write("record", queue.keys().add("event", event));
  return event;
}

}  // namespace uvasim::properties
