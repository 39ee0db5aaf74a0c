#include "sim/formats/scenario/workload/actions.hpp"
#include "sim/formats/trace/format.hpp"

namespace uvasim::scenario {
namespace {

/// Each step() is followed by its keys, in the order in which messages list them.
struct StepDeclarer {
  using enum Takes;
  using enum Key::Need;

  static constexpr Key device{"device", name, "A GPU or an FPGA; by default the first"};
  static constexpr Key any_device{"device", name, "By default, every device"};
  static constexpr Key device_or_cpu{"device", name, "By default, the CPU"};
  static constexpr Key stream{"stream", text, "Any name; by default the device's own stream"};
  static constexpr Key event{"event", text, "Any name"};
  static constexpr Key buffer{"buffer", name, "A buffer's name"};
  static constexpr Key start{"buffer", pointer, "Where to start"};
  static constexpr Key bytes{"bytes", whole, "By default, the rest of the buffer"};
  static constexpr Key byte_value{"value", whole, "The byte to write; 0 by default", -128};
  static constexpr Key pattern{
      "pattern", choice, "The order of the accesses; a chase follows pointers", 0, pattern_names};

  void step(std::string_view op, StepReader* reader, std::string_view meaning) {
    all.push_back({op, meaning, reader});
  }
  void key(Key declared, Key::Need need = optional) {
    all.back().keys.emplace_back(declared).need = need;
  }
  void keys(const Keys& declared) {
    for (const Key& each : declared) key(each);
  }

  void declare_work() {
    step("launch", read_launch, "Runs a kernel");
    key({"kernel", text, "Its name in the PTX, or in C++"}, required);
    key({"grid", dimensions, "Blocks: a number, or up to three"}, required);
    key({"block", dimensions, "Threads of a block: a number, or up to three"}, required);
    key({"cluster", dimensions, "Blocks of a cluster, unless the kernel says"});
    key({"args", arguments,
         "Pointers, numbers, tensor maps, and lists of typed fields for structs"});
    key({"shared", whole, "Bytes of dynamic shared memory"});
    key({"registers", whole, "Of each thread; by default an estimate", 1});
    keys({{"device", name, "A GPU; by default the first"}, stream});

    step("touch", read_touch, "Stands for a kernel by the pages that it uses, and changes no byte");
    keys({{"read", pointers, "What it reads"}, {"write", pointers, "What it writes"}});
    key({"bytes", whole, "Of each; by default, the rest of its buffer", 1});
    key({"pattern", choice, "The order of its requests", 0, touch_pattern_names});
    key({"share", real, "Of each page's lines; 1 by default"});
    key({"fetches", real, "How often each of those is asked for beyond L1; 1 by default"});
    key({"size", whole, "Bytes of a line that each request is for; all 128 by default", 1});
    key({"time", duration, "The least that it takes, as for its computing"});
    keys({{"device", name, "A GPU; by default the first"}, stream});

    step("copy", read_copy, "Copies, as cudaMemcpyAsync does");
    key({"from", pointer, "The source"}, required);
    key({"to", pointer, "The destination"}, required);
    key({"bytes", whole, "By default, to the end of the shorter side"});
    key({"kind", choice, "The direction; by default the pointers tell", 0, copy_kind_names});
    key({"by", name, "The device whose engine copies"});
    keys({{"through", name, "An FPGA whose streaming stage it passes"}, stream});

    step("memset", read_memset, "Sets bytes to one value");
    key(start, required);
    keys({byte_value, bytes, stream});

    step("host", read_host, "The CPU reads or writes, through its MMU and caches");
    key({"read", pointer, "What to read"}, alternative);
    key({"write", pointer, "What to write"}, alternative);
    keys({byte_value, bytes, pattern, {"stride", whole, "Bytes from one access to the next", 1}});
    key({"count", whole, "Accesses; by default once over the bytes"});
    key({"wait", flag, "Whether it first waits for earlier work on the buffer"});

    step("dma", read_dma, "A device masters the bus");
    key(device);
    key({"read", pointer, "What to read"}, alternative);
    key({"write", pointer, "What to write"}, alternative);
    keys({byte_value, {"size", whole, "Bytes of each transfer; 4 KiB by default", 1}});
    key({"count", whole, "Transfers; by default once over the window"});
    keys({{"window", whole, "The bytes that the transfers fall in", 1}, pattern});
    key({"outstanding", whole, "Transfers under way at once; by default the device's limit", 1});
    keys({{"rate", measure, "The most to move in a second, such as 2 GB/s"}, stream});

    step("trace", read_trace, "Replays a trace or a profile");
    key({"file", text, "The trace, which may be compressed"}, required);
    key({"format", choice, "By default it is detected", 0, trace::format_names});
    keys({{"device", name, "The CPU or a device; by default whichever suits the format"}, stream});
    key({"skip", whole, "Records to pass over first"});
    key({"limit", whole, "The most records to replay", 1});
    key({"gaps", choice, "A profile's time between calls", 0, gap_names});
    key({"host_memory", choice, "What a profile's copies take it to be", 0, host_memory_names});
  }

  void declare_memory() {
    step("alloc", read_alloc, "Allocates a buffer, which takes time");
    key(buffer, required);
    keys(buffer_keys());
    step("free", read_free, "Frees a buffer");
    key(buffer, required);
    step("register", read_register, "Locks and maps a buffer's pages, as cudaHostRegister does");
    key(buffer, required);
    key(any_device);
    step("unregister", read_unregister, "Undoes a register");
    key(buffer, required);
    key(any_device);

    step("map", read_map,
         "Maps part of a buffer of the host for a device, as Linux's DMA API does");
    key(start, required);
    keys({{"bytes", whole, bytes.meaning, 1}, device});
    key({"direction", choice, "Of its data; both by default", 0, dma_direction_names});

    step("unmap", read_unmap, "Ends the mapping that starts there");
    key(start, required);
    keys({{"bytes", whole, "By default, the mapping's", 1}, device});
    key({"direction", choice, "By default, the mapping's", 0, dma_direction_names});

    step("peer", read_peer, "Lets one device reach another's memory");
    key(device);
    key({"to", name, "The device whose memory it is"}, required);
    key({"enable", flag, "True by default"});

    step("prefetch", read_prefetch, "Moves managed memory ahead of its use");
    key(start, required);
    keys(
        {bytes, {"to", name, "The CPU, a GPU or a memory node; by default the first GPU"}, stream});

    step("advise", read_advise, "Gives advice on managed memory, as cudaMemAdvise does");
    key(start, required);
    keys({bytes, {"to", name, "The node that 'true' stands for; by default the first GPU"}});
    key({"read_mostly", flag, "Whether each reader keeps a copy"});
    key({"preferred_location", name, "The CPU or a GPU, or true"});
    key({"accessed_by", names, "The CPU or a GPU, a list of them, or true"});
  }

  void declare_control() {
    step("record", read_record, "Marks a place in a stream with an event");
    key(event, required);
    keys({device, stream});
    step("wait", read_wait, "Holds a stream up until an event");
    key(event, required);
    keys({device, stream});
    step("sync", read_sync, "The host waits for all work, or for a device, a stream or an event");
    keys({any_device, stream, event});

    step("signal", read_signal, "Writes a flag in memory, after the stream's earlier writes");
    key({"at", pointer, "A u32"}, required);
    keys({{"value", whole, "What to write; 1 by default"}, device_or_cpu, stream});

    step("poll", read_poll, "Reads a flag in memory until it has a value");
    key({"at", pointer, "A u32"}, required);
    key({"value", whole, "What to wait for; 1 by default"});
    key({"at_least", whole, "The least value to wait for"});
    key({"interval", duration, "The least time between reads; 100 ns by default"});
    keys({device_or_cpu, stream});

    step("mmio", read_mmio, "The CPU reads or writes a register of an external device");
    key({"device", name, "A node of type external; by default the first"});
    key({"read", whole, "The register's offset in the BAR"}, alternative);
    key({"write", whole, "The register's offset in the BAR"}, alternative);
    key({"size", whole, "1, 2, 4 or 8 bytes; 4 by default, or 8 for an address", 1});
    key({"value", whole, "The number to write"});
    key({"address_of", pointer, "Writes the device's bus address for this"});
    key({"equals", whole, "The number that the read must give"});
    key({"until", whole, "Reads again until it gives this number"});
    key({"timeout", duration, "For until; 100 ms by default"});

    step("interrupt", read_interrupt, "The CPU waits for an external device's next interrupt");
    key({"device", name, "A node of type external; by default the first"});
    key({"vector", whole, "Which of its interrupts; 0 by default"});
    key({"timeout", duration, "100 ms by default"});

    const auto read_reset = [](const Yaml&, Scope&) -> Action { return ResetStats{}; };
    step("reset_stats", read_reset, "Ends a warm-up");
    step("delay", read_delay, "The host is busy for a time, or with a device or a stream, that is");
    key({"time", duration, "Such as 10 us"}, required);
    keys({device_or_cpu, stream});

    step("expect", read_expect, "Checks a buffer, in no time");
    key(buffer, required);
    key({"crc32", whole, "zlib's checksum of all its bytes"}, alternative);
    key({"equals", name, "Another buffer of the same size"}, alternative);
    key({"values", reals, "Its leading elements"}, alternative);
    key({"file", text, "Its leading elements, as a .npy or raw file"}, alternative);
    key({"atol", tolerance, "The absolute tolerance"});
    key({"rtol", tolerance, "The tolerance relative to what is expected"});

    step("repeat", nullptr, "Repeats steps");
    key({"times", whole, "How often"}, required);
    key({"index", name, "A param that counts from 0 inside"});
    key({"every", duration, "A period between the starts"});
    key({"steps", steps, "What to repeat"}, required);
  }

  StepDeclarer() {
    declare_work();
    declare_memory();
    declare_control();
    for (Operation& each : all) {
      each.keys.push_back({"name", text, "Under which results list the step"});
      each.keys.push_back({"fault", choice, "One that it must meet", 0, fault_kind_names});
    }
  }

  std::vector<Operation> all;
};

}  // namespace

const Keys& buffer_keys() {
  using enum Takes;
  static const Keys keys{
      {"type", choice, "Of its elements; u8 by default", 0, element_type_names},
      {"count", whole, "Its length in elements", 1},
      {"size", whole, "Its length in bytes", 1},
      {"memory", memory, "A kind of memory or a node's name; left out, the design decides"},
      {"page_size", whole, "4, 16 or 64 KiB, 2 MiB or 1 GiB, in place of the owner's", 4096},
      {"fill", fill, "Its first contents; zero by default"},
      {"process", text, "The process that owns it; the first by default"}};
  return keys;
}

const std::vector<Operation>& operations() {
  static const StepDeclarer declared;
  return declared.all;
}

}  // namespace uvasim::scenario
