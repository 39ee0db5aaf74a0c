#include "sim/formats/scenario/workload/actions.hpp"
#include "sim/formats/trace/format.hpp"
#include "tools/uvasim/schema/parts.hpp"

namespace uvasim::cli::schema {
namespace {

/// What the loader's own list of a step's keys does not say.
struct StepMeaning {
  std::string description;
  Keys keys;  // unless they are among the usual ones
  Names required;
  Names alternatives;
};

json pointer(const std::string& description) {
  return described(description + ": a buffer's name, perhaps plus bytes",
                   with(text(), "type", Names{"string", "boolean"}));
}

json node(const std::string& description) { return described(description, name()); }

Keys usual_step_keys() {
  return {{"name", described("Under which results list the step", text())},
          {"fault", described("The step must fault in this way, and then the run goes on",
                              choice_among(fault_kind_names))},
          {"device", node("A GPU or an FPGA; by default the first")},
          {"stream", described("Any name; by default the device's own stream", text())},
          {"event", described("Any name", text())},
          {"buffer", described("A buffer's name", name())},
          {"bytes", described("By default, the rest of the buffer", whole())},
          {"read", pointer("What to read")},
          {"write", pointer("What to write")},
          {"value", described("The byte to write; 0 by default", whole(-128))},
          {"pattern", described("The order of the accesses; a chase follows pointers",
                                choice({"sequential", "random", "chase"}))},
          {"at", pointer("A u32")}};
}

StepMeaning launch_meaning() {
  const json dimensions = with(with(one_or_many(whole()), "minItems", 1), "maxItems", 3);
  json field = R"({"type": "object", "minProperties": 1, "maxProperties": 1})"_json;
  field["propertyNames"] = element_type();
  field["additionalProperties"] = one_or_many(text());
  return {"Runs a kernel",
          {{"kernel", described("Its name in the PTX, or in C++", text())},
           {"grid", described("Blocks: a number, or up to three", dimensions)},
           {"block", described("Threads of a block: a number, or up to three", dimensions)},
           {"args", described("Pointers, numbers, and lists of typed fields for structs",
                              list_of(any_of({text(), list_of(field)})))},
           {"shared", described("Bytes of dynamic shared memory", whole())},
           {"registers", described("Of each thread; by default an estimate", whole(1))},
           {"device", node("A GPU; by default the first")}},
          {"kernel", "grid", "block"}};
}

std::map<std::string, StepMeaning> meanings_of_accesses() {
  const json kinds =
      choice({"default", "host_to_device", "device_to_host", "device_to_device", "host_to_host"});
  return {
      {"copy",
       {"Copies, as cudaMemcpyAsync does",
        {{"from", pointer("The source")},
         {"to", pointer("The destination")},
         {"bytes", described("By default, to the end of the shorter side", whole())},
         {"kind", described("The direction; by default it follows from the pointers", kinds)},
         {"by", node("The device whose engine copies")},
         {"through", node("An FPGA whose streaming stage it passes")}},
        {"from", "to"}}},
      {"memset", {"Sets bytes to one value", {{"buffer", pointer("Where to start")}}, {"buffer"}}},
      {"host",
       {"The CPU reads or writes, through its MMU and caches",
        {{"stride", described("Bytes from one access to the next", whole(1))},
         {"count", described("Accesses; by default once over the bytes", whole())},
         {"wait", described("Whether it first waits for earlier work on the buffer", flag())}},
        {},
        {"read", "write"}}},
      {"dma",
       {"A device masters the bus",
        {{"size", described("Bytes of each transfer; 4 KiB by default", whole(1))},
         {"count", described("Transfers; by default once over the window", whole())},
         {"window", described("The bytes that the transfers fall in", whole(1))},
         {"outstanding",
          described("Transfers under way at once; by default the device's limit", whole(1))},
         {"rate", described("The most to move in a second, such as 2 GB/s", measure())}},
        {},
        {"read", "write"}}},
      {"mmio",
       {"The CPU reads or writes a register of an external device",
        {{"device", node("A node of type external; by default the first")},
         {"read", described("The register's offset in the BAR", whole())},
         {"write", described("The register's offset in the BAR", whole())},
         {"size", described("1, 2, 4 or 8 bytes; 4 by default, or 8 for an address", whole(1))},
         {"value", described("The number to write", whole())},
         {"address_of", pointer("Writes the device's bus address for this")},
         {"equals", described("The number that the read must give", whole())},
         {"until", described("Reads again until it gives this number", whole())},
         {"timeout", described("For until; 100 ms by default", duration())}},
        {},
        {"read", "write"}}},
      {"trace",
       {"Replays a trace or a profile",
        {{"file", described("The trace, which may be compressed", text())},
         {"format", described("By default it is detected", choice_among(trace::format_names))},
         {"device", node("The CPU or a device; by default whichever suits the format")},
         {"skip", described("Records to pass over first", whole())},
         {"limit", described("The most records to replay", whole(1))},
         {"gaps", described("A profile's time between calls", choice({"keep", "drop"}))},
         {"host_memory", described("What a profile's copies take the host's memory to be",
                                   choice({"recorded", "pinned", "pageable"}))}},
        {"file"}}}};
}

std::map<std::string, StepMeaning> meanings_of_memory_steps(Definitions& definitions) {
  const json any_device = node("By default, every device");
  return {{"alloc", {"Allocates a buffer, which takes time", buffer_keys(definitions), {"buffer"}}},
          {"free", {"Frees a buffer", {}, {"buffer"}}},
          {"register",
           {"Locks a buffer's pages and maps them, as cudaHostRegister does",
            {{"device", any_device}},
            {"buffer"}}},
          {"unregister", {"Undoes a register", {{"device", any_device}}, {"buffer"}}},
          {"peer",
           {"Lets one device reach another's memory",
            {{"to", node("The device whose memory it is")},
             {"enable", described("True by default", flag())}},
            {"to"}}},
          {"prefetch",
           {"Moves managed memory ahead of its use",
            {{"buffer", pointer("Where to start")},
             {"to", node("The CPU, a GPU or a memory node; by default the first GPU")}},
            {"buffer"}}},
          {"advise",
           {"Gives advice on managed memory, as cudaMemAdvise does",
            {{"buffer", pointer("Where to start")},
             {"to", node("The node that advice of 'true' stands for; by default the first GPU")},
             {"read_mostly", described("Whether each reader keeps a copy", flag())},
             {"preferred_location", node("The CPU or a GPU, or true")},
             {"accessed_by",
              described("The CPU or a GPU, a list of them, or true", one_or_many(name()))}},
            {"buffer"}}},
          {"expect",
           {"Checks a buffer, in no time",
            {{"crc32", described("zlib's checksum of all its bytes", whole())},
             {"equals", described("Another buffer of the same size", name())},
             {"values", described("Its leading elements", one_or_many(real()))},
             {"file", described("Its leading elements, as a .npy or raw file", text())},
             {"atol", described("The absolute tolerance", with(real(), "minimum", 0))},
             {"rtol",
              described("The tolerance relative to what is expected", with(real(), "minimum", 0))}},
            {"buffer"},
            {"crc32", "equals", "values", "file"}}}};
}

std::map<std::string, StepMeaning> meanings_of_ordering_steps() {
  const json or_cpu = node("By default, the CPU");
  return {{"record", {"Marks a place in a stream with an event", {}, {"event"}}},
          {"wait", {"Holds a stream up until an event", {}, {"event"}}},
          {"sync",
           {"The host waits for all work, or for a device, a stream or an event",
            {{"device", node("By default, every device")}}}},
          {"signal",
           {"Writes a flag in memory, after the stream's earlier writes",
            {{"value", described("What to write; 1 by default", whole())}, {"device", or_cpu}},
            {"at"}}},
          {"poll",
           {"Reads a flag in memory until it has a value",
            {{"value", described("What to wait for; 1 by default", whole())},
             {"at_least", described("The least value to wait for", whole())},
             {"interval", described("The least time between reads; 100 ns by default", duration())},
             {"device", or_cpu}},
            {"at"}}},
          {"delay",
           {"The host is busy for a time, or with a device or a stream, that is",
            {{"time", described("Such as 10 us", duration())}, {"device", or_cpu}},
            {"time"}}},
          {"reset_stats", {"Ends a warm-up"}}};
}

json operation_schema(const scenario::Operation& operation, StepMeaning meaning) {
  meaning.keys.merge(usual_step_keys());
  Keys keys{{"name", meaning.keys.at("name")}, {"fault", meaning.keys.at("fault")}};
  for (const std::string_view key : operation.keys) {
    keys.emplace(key, meaning.keys.at(std::string(key)));
  }
  return described(meaning.description,
                   operation.name == "alloc"
                       ? buffer_of(keys, meaning.required)
                       : mapping(keys, meaning.required, meaning.alternatives));
}

json repeat_schema(Definitions& definitions) {
  const Keys keys{{"name", described("For people", text())},
                  {"times", described("How often", whole())},
                  {"index", described("A param that counts from 0 inside", name())},
                  {"every", described("A period between the starts", duration())},
                  {"steps", step_list(definitions)}};
  return described("Repeats steps", mapping(keys, {"times", "steps"}));
}

json any_step(Definitions& definitions) {
  std::map<std::string, StepMeaning> meanings{{"launch", launch_meaning()}};
  meanings.merge(meanings_of_accesses());
  meanings.merge(meanings_of_memory_steps(definitions));
  meanings.merge(meanings_of_ordering_steps());

  Keys steps{{"repeat", repeat_schema(definitions)}};
  Names bare;
  for (const scenario::Operation& operation : scenario::operations()) {
    const StepMeaning& meaning = meanings.at(std::string(operation.name));
    steps.emplace(operation.name, operation_schema(operation, meaning));
    if (meaning.required.empty() && meaning.alternatives.empty()) bare.emplace_back(operation.name);
  }
  json with_keys = mapping(steps);
  with_keys.update(R"({"type": "object", "minProperties": 1, "maxProperties": 1})"_json);
  return any_of({with_keys, choice(bare)});
}

}  // namespace

json step_list(Definitions& definitions) {
  return described("What the host issues, in order",
                   list_of(definitions.refer("step", [&] { return any_step(definitions); })));
}

}  // namespace uvasim::cli::schema
