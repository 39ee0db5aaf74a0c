#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/workload/actions.hpp"
#include "sim/formats/trace/accesses/footprint_row.hpp"

namespace uvasim::scenario {

Action read_touch(const Yaml& keys, Scope& scope) {
  Touch touch{.device = scope.gpu_of(keys), .stream = scope.stream_of(keys)};
  const std::optional<std::uint64_t> bytes =
      scope.optional_number(keys, "bytes", 1, trace::FootprintRow::most_bytes);
  for (const std::string_view key : {"read", "write"}) {
    const Yaml* pointers = keys.find(key);
    if (pointers == nullptr) continue;
    for (const Yaml* pointer : one_or_many(*pointers)) {
      const Reach reach = scope.pointer(*pointer);
      touch.parts.push_back({reach.pointer, bytes.value_or(reach.bytes), key == "write"});
    }
  }
  if (touch.parts.empty()) keys.fail("'touch' needs something to 'read' or to 'write'");
  if (const Yaml* pattern = keys.find("pattern"))
    touch.pattern = static_cast<Pattern>(read_choice(*pattern, "pattern", touch_pattern_names));
  if (const Yaml* share = keys.find("share")) {
    touch.share = read_real(*share, scope.params);
    if (!(touch.share > 0 && touch.share <= 1))
      share->fail("a share of each page's lines is above 0, and at most 1");
  }
  if (const Yaml* fetches = keys.find("fetches")) {
    touch.fetches = read_real(*fetches, scope.params);
    if (!(touch.fetches >= 1 && touch.fetches <= trace::FootprintRow::most_fetches)) {
      fetches->fail("a line is fetched from 1 to {} times; for fewer lines, give 'share'",
                    trace::FootprintRow::most_fetches);
    }
    for (const Touch::Part& part : touch.parts) {
      if (trace::FootprintRow::is_too_much(part.bytes, touch.fetches))
        fetches->fail("this makes more requests than can be counted");
    }
  }
  touch.size =
      static_cast<std::uint32_t>(scope.optional_number(keys, "size", 1, 128).value_or(touch.size));
  if (const Yaml* time = keys.find("time")) {
    touch.time = read_time(*time, scope.params);
    if (touch.time > longest_delays) time->fail("a kernel may take 30 days");
  }
  return touch;
}

}  // namespace uvasim::scenario
