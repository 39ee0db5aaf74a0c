#include "sim/formats/scenario/workload/actions.hpp"
#include "sim/formats/trace/format.hpp"

namespace uvasim::scenario {
namespace {
namespace declared {

using enum Takes;

constexpr Key needed(Key key, Key::Need need = Key::Need::required) {
  key.need = need;
  return key;
}
constexpr Key either(Key key) { return needed(key, Key::Need::alternative); }

constexpr Key device{"device", name, "A GPU or an FPGA; by default the first"};
constexpr Key any_device{"device", name, "By default, every device"};
constexpr Key device_or_cpu{"device", name, "By default, the CPU"};
constexpr Key stream{"stream", text, "Any name; by default the device's own stream"};
constexpr Key event{"event", text, "Any name"};
constexpr Key buffer = needed({"buffer", name, "A buffer's name"});
constexpr Key start = needed({"buffer", pointer, "Where to start"});
constexpr Key bytes{"bytes", whole, "By default, the rest of the buffer"};
constexpr Key to_read = either({"read", pointer, "What to read"});
constexpr Key to_write = either({"write", pointer, "What to write"});
constexpr Key byte_value{"value", whole, "The byte to write; 0 by default", -128};
constexpr Key pattern{"pattern", choice, "The order of the accesses; a chase follows pointers", 0,
                      pattern_names};
constexpr Key flag_at = needed({"at", pointer, "A u32"});

std::vector<Operation> work_steps() {
  return {{"launch",
           "Runs a kernel",
           read_launch,
           {needed({"kernel", text, "Its name in the PTX, or in C++"}),
            needed({"grid", dimensions, "Blocks: a number, or up to three"}),
            needed({"block", dimensions, "Threads of a block: a number, or up to three"}),
            {"args", arguments, "Pointers, numbers, and lists of typed fields for structs"},
            {"shared", whole, "Bytes of dynamic shared memory"},
            {"registers", whole, "Of each thread; by default an estimate", 1},
            {"device", name, "A GPU; by default the first"},
            stream}},
          {"copy",
           "Copies, as cudaMemcpyAsync does",
           read_copy,
           {needed({"from", pointer, "The source"}),
            needed({"to", pointer, "The destination"}),
            {"bytes", whole, "By default, to the end of the shorter side"},
            {"kind", choice, "The direction; by default it follows from the pointers", 0,
             copy_kind_names},
            {"by", name, "The device whose engine copies"},
            {"through", name, "An FPGA whose streaming stage it passes"},
            stream}},
          {"memset", "Sets bytes to one value", read_memset, {start, byte_value, bytes, stream}},
          {"host",
           "The CPU reads or writes, through its MMU and caches",
           read_host,
           {to_read,
            to_write,
            byte_value,
            bytes,
            pattern,
            {"stride", whole, "Bytes from one access to the next", 1},
            {"count", whole, "Accesses; by default once over the bytes"},
            {"wait", flag, "Whether it first waits for earlier work on the buffer"}}},
          {"dma",
           "A device masters the bus",
           read_dma,
           {device,
            to_read,
            to_write,
            byte_value,
            {"size", whole, "Bytes of each transfer; 4 KiB by default", 1},
            {"count", whole, "Transfers; by default once over the window"},
            {"window", whole, "The bytes that the transfers fall in", 1},
            pattern,
            {"outstanding", whole, "Transfers under way at once; by default the device's limit", 1},
            {"rate", measure, "The most to move in a second, such as 2 GB/s"},
            stream}},
          {"trace",
           "Replays a trace or a profile",
           read_trace,
           {needed({"file", text, "The trace, which may be compressed"}),
            {"format", choice, "By default it is detected", 0, trace::format_names},
            {"device", name, "The CPU or a device; by default whichever suits the format"},
            stream,
            {"skip", whole, "Records to pass over first"},
            {"limit", whole, "The most records to replay", 1},
            {"gaps", choice, "A profile's time between calls", 0, gap_names},
            {"host_memory", choice, "What a profile's copies take the host's memory to be", 0,
             host_memory_names}}}};
}

std::vector<Operation> memory_steps() {
  Keys alloc_keys = buffer_keys();
  alloc_keys.insert(alloc_keys.begin(), buffer);
  return {{"alloc", "Allocates a buffer, which takes time", read_alloc, alloc_keys},
          {"free", "Frees a buffer", read_free, {buffer}},
          {"register",
           "Locks a buffer's pages and maps them, as cudaHostRegister does",
           read_register,
           {buffer, any_device}},
          {"unregister", "Undoes a register", read_unregister, {buffer, any_device}},
          {"peer",
           "Lets one device reach another's memory",
           read_peer,
           {device,
            needed({"to", name, "The device whose memory it is"}),
            {"enable", flag, "True by default"}}},
          {"prefetch",
           "Moves managed memory ahead of its use",
           read_prefetch,
           {start,
            bytes,
            {"to", name, "The CPU, a GPU or a memory node; by default the first GPU"},
            stream}},
          {"advise",
           "Gives advice on managed memory, as cudaMemAdvise does",
           read_advise,
           {start,
            bytes,
            {"to", name, "The node that advice of 'true' stands for; by default the first GPU"},
            {"read_mostly", flag, "Whether each reader keeps a copy"},
            {"preferred_location", name, "The CPU or a GPU, or true"},
            {"accessed_by", names, "The CPU or a GPU, a list of them, or true"}}}};
}

std::vector<Operation> control_steps() {
  return {
      {"record",
       "Marks a place in a stream with an event",
       read_record,
       {needed(event), device, stream}},
      {"wait", "Holds a stream up until an event", read_wait, {needed(event), device, stream}},
      {"sync",
       "The host waits for all work, or for a device, a stream or an event",
       read_sync,
       {any_device, stream, event}},
      {"signal",
       "Writes a flag in memory, after the stream's earlier writes",
       read_signal,
       {flag_at, {"value", whole, "What to write; 1 by default"}, device_or_cpu, stream}},
      {"poll",
       "Reads a flag in memory until it has a value",
       read_poll,
       {flag_at,
        {"value", whole, "What to wait for; 1 by default"},
        {"at_least", whole, "The least value to wait for"},
        {"interval", duration, "The least time between reads; 100 ns by default"},
        device_or_cpu,
        stream}},
      {"mmio",
       "The CPU reads or writes a register of an external device",
       read_mmio,
       {{"device", name, "A node of type external; by default the first"},
        either({"read", whole, "The register's offset in the BAR"}),
        either({"write", whole, "The register's offset in the BAR"}),
        {"size", whole, "1, 2, 4 or 8 bytes; 4 by default, or 8 for an address", 1},
        {"value", whole, "The number to write"},
        {"address_of", pointer, "Writes the device's bus address for this"},
        {"equals", whole, "The number that the read must give"},
        {"until", whole, "Reads again until it gives this number"},
        {"timeout", duration, "For until; 100 ms by default"}}},
      {"reset_stats", "Ends a warm-up", [](const Yaml&, Scope&) -> Action { return ResetStats{}; }},
      {"delay",
       "The host is busy for a time, or with a device or a stream, that is",
       read_delay,
       {needed({"time", duration, "Such as 10 us"}), device_or_cpu, stream}},
      {"expect",
       "Checks a buffer, in no time",
       read_expect,
       {buffer,
        either({"crc32", whole, "zlib's checksum of all its bytes"}),
        either({"equals", name, "Another buffer of the same size"}),
        either({"values", reals, "Its leading elements"}),
        either({"file", text, "Its leading elements, as a .npy or raw file"}),
        {"atol", tolerance, "The absolute tolerance"},
        {"rtol", tolerance, "The tolerance relative to what is expected"}}},
      {"repeat",
       "Repeats steps",
       nullptr,
       {needed({"times", whole, "How often"}),
        {"index", name, "A param that counts from 0 inside"},
        {"every", duration, "A period between the starts"},
        needed({"steps", steps, "What to repeat"})}}};
}

}  // namespace declared
}  // namespace

const Keys& buffer_keys() {
  using enum Takes;
  static const Keys keys{
      {"type", choice, "Of its elements; u8 by default", 0, element_type_names},
      {"count", whole, "Its length in elements", 1},
      {"size", whole, "Its length in bytes", 1},
      {"memory", memory, "A kind of memory or a node's name; left out, the design decides"},
      {"page_size", whole, "4 KiB, 64 KiB, 2 MiB or 1 GiB, in place of the owner's", 4096},
      {"fill", fill, "Its first contents; zero by default"},
      {"process", text, "The process that owns it; the first by default"}};
  return keys;
}

const std::vector<Operation>& operations() {
  static const std::vector<Operation> all = [] {
    std::vector<Operation> kinds;
    for (const auto& some :
         {declared::work_steps(), declared::memory_steps(), declared::control_steps()})
      kinds.insert(kinds.end(), some.begin(), some.end());
    for (Operation& step : kinds) {
      step.keys.push_back({"name", Takes::text, "Under which results list the step"});
      step.keys.push_back({"fault", Takes::choice,
                           "The step must fault in this way, and then the run goes on", 0,
                           fault_kind_names});
    }
    return kinds;
  }();
  return all;
}

std::vector<std::string_view> names_of(const Keys& keys) {
  std::vector<std::string_view> all(keys.size());
  std::ranges::transform(keys, all.begin(), &Key::name);
  return all;
}

}  // namespace uvasim::scenario
