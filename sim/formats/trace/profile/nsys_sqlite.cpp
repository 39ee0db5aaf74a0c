// What `nsys export --type sqlite` writes.

#include <unordered_map>

#include "sim/base/lookup.hpp"
#include "sim/formats/trace/profile/call_joiner.hpp"
#include "sim/formats/trace/profile/database.hpp"

namespace uvasim::trace {
namespace {

/// A kernel comes before the migrations that start with it.
constexpr std::pair<std::int64_t, Event::Kind> start_order(const Event& event) {
  return {event.start, event.kind};
}

class NsysDatabase {
 public:
  NsysDatabase(Input& input, Profile& profile) : database_(input), profile_(profile) {
    database_.for_each_row("StringIds", [this](const Row& row) {
      constexpr std::size_t longest_name = 4096;
      strings_[row.number("id").value_or(-1)] = row.text("value").substr(0, longest_name);
    });
    for (const auto& [kind, read] : {std::pair("KERNEL", &NsysDatabase::read_kernel),
                                     {"MEMCPY", &NsysDatabase::read_copy},
                                     {"MEMSET", &NsysDatabase::read_fill},
                                     {"RUNTIME", &NsysDatabase::read_call}})
      database_.for_each_row(std::string("CUPTI_ACTIVITY_KIND_") + kind,
                             std::bind_front(read, this));
    give_faults_to_kernels();
  }

  CallJoiner calls;

 private:
  using Row = Database::Row;
  /// A GPU's latest kernel.
  struct Running {
    Event kernel;
    Pages pages;
    std::optional<std::int64_t> first_fault;
    std::int64_t last_fault_end = 0;
  };

  // Each process counts its own calls and streams.
  std::uint64_t of_process(const Row& row, std::string_view column) {
    constexpr int thread_bits = 24;
    const std::int64_t process =
        row.number("globalPid").value_or(row.number("globalTid").value_or(0)) >> thread_bits;
    const std::uint64_t place = processes_.try_emplace(process, processes_.size()).first->second;
    const auto own = static_cast<std::uint32_t>(row.number(column).value_or(0));
    return own == 0 ? 0 : place << 32 | own;
  }

  Event read_event(const Row& row, Event::Kind kind) {
    Event event{kind};
    event.start = event.call_start = row.require("start", latest_ns);
    event.end = std::max(event.start, row.require("end", latest_ns));
    event.call_end = event.is_work() ? event.start : event.end;
    event.correlation = of_process(row, "correlationId");
    if (!event.is_work()) return event;
    event.device = static_cast<std::uint32_t>(row.number("deviceId").value_or(0));
    event.stream = of_process(row, "streamId");
    if (kind != Event::Kind::kernel) event.bytes = row.require("bytes", most_copied_bytes);
    return event;
  }

  void read_call(const Row& row) {
    if (row.number("start") < 0) return;  // from before the session
    calls.add_call(strings_[row.number("nameId").value_or(-1)], read_event(row, Event::Kind::call));
  }

  void read_kernel(const Row& row) {
    Event kernel = read_event(row, Event::Kind::kernel);
    const std::string& name =
        strings_[row.number("shortName").value_or(row.number("demangledName").value_or(-1))];
    kernel.name = profile_.kernel_names.add(name);
    kernel.is_collective = name.starts_with("nccl");
    by_start_.add(kernel);
  }

  void read_fill(const Row& row) { calls.add(read_event(row, Event::Kind::fill)); }

  void read_copy(const Row& row) {
    constexpr std::array<std::string_view, 14> ways{"",     "HtoD", "DtoH", "HtoA", "AtoH",
                                                    "AtoA", "AtoD", "DtoA", "DtoD", "HtoH",
                                                    "PtoP", "HtoD", "DtoH", "DtoD"};
    constexpr std::array<std::string_view, 7> kinds{"Pageable", "Pinned", "Device", "Array",
                                                    "Managed",  "Device", "Managed"};
    constexpr std::size_t first_of_migrations = 11;
    const auto word = [&](const auto& words, std::string_view column) {
      const auto number = static_cast<std::size_t>(row.number(column).value_or(-1));
      return number < words.size() ? words.at(number) : "";
    };
    const auto way = static_cast<std::size_t>(row.number("copyKind").value_or(0));
    const bool migrates = way >= first_of_migrations && way < ways.size();
    Event copy = read_event(row, migrates ? Event::Kind::migration : Event::Kind::copy);
    if (!set_ends(copy, word(ways, "copyKind"), word(kinds, "srcKind"), word(kinds, "dstKind")))
      copy.bytes.reset();
    if (copy.from == Event::Memory::device && copy.to == copy.from && row.number("dstDeviceId")) {
      copy.peer = static_cast<std::uint32_t>(*row.number("dstDeviceId"));
      copy.device = static_cast<std::uint32_t>(row.number("srcDeviceId").value_or(*copy.device));
    }
    if (!migrates || row.number("virtualAddress").value_or(0) == 0 || copy.bytes == 0U)
      return calls.add(copy);
    read_migration(row, copy);
  }

  void read_migration(const Row& row, Event migration) {
    constexpr std::int64_t prefetch = 1;
    constexpr std::int64_t eviction = 4;
    const std::int64_t cause = row.number("migrationCause").value_or(0);
    if (cause == eviction) return;  // the driver's own doing, here too
    migration.address = row.require("virtualAddress", std::int64_t{1} << 57);
    migration.is_fault = cause != prefetch;
    migration.device = migration.peer.value_or(*migration.device);
    profile_.managed.add(PageRange::around(*migration.address, *migration.bytes));
    migration.is_fault&& migration.to == Event::Memory::device ? by_start_.add(migration)
                                                               : calls.add(migration);
  }

  void give_faults_to_kernels() {
    std::map<std::uint32_t, Running> latest;
    for (auto cursor = by_start_.cursor(); const std::optional<Event> event = cursor.next();) {
      Running* running = find_in(latest, *event->device);
      if (event->kind == Event::Kind::kernel) {
        if (running != nullptr) close(*running);
        latest[*event->device] = {*event};
      } else if (running != nullptr && event->start <= running->kernel.end) {
        running->pages.add(PageRange::around(*event->address, *event->bytes));
        running->kernel.migrated_bytes += *event->bytes;
        running->first_fault = running->first_fault.value_or(event->start);
        running->last_fault_end = std::max(running->last_fault_end, event->end);
      } else {
        calls.add(*event);
      }
    }
    for (auto& entry : latest) close(entry.second);
  }

  // It is taken to have waited from its start, if it faulted soon, until its last page had come.
  void close(Running& running) {
    constexpr std::int64_t longest_service_ns = 1'000'000;
    Event& kernel = running.kernel;
    if (running.first_fault) {
      kernel.faulted = profile_.spool.store(running.pages.ranges());
      kernel.unfaulted_ns =
          std::max<std::int64_t>(*running.first_fault - kernel.start - longest_service_ns, 0) +
          std::max<std::int64_t>(kernel.end - running.last_fault_end, 0);
    }
    calls.add(kernel);
  }

  Database database_;
  Profile& profile_;
  std::unordered_map<std::int64_t, std::string> strings_;
  std::map<std::int64_t, std::uint64_t> processes_;
  SortedSpool<Event, start_order> by_start_;
};

}  // namespace

void read_nsys_sqlite(Input& input, Events& events, Profile& profile) {
  if (NsysDatabase(input, profile).calls.join(events, profile)) return;
  input.fail_file(
      "this database has no work of a GPU; record with 'nsys profile --trace cuda'. Export one of "
      "nvprof's with 'nvprof -i FILE --print-gpu-trace --csv'");
}

}  // namespace uvasim::trace
