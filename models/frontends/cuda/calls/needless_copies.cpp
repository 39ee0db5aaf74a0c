#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "models/frontends/cuda/calls/copy_ends.hpp"
#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::runtime {
namespace {

/// Moves bytes between `data` and adjacent ones at the host's end of a copy.
void exchange_run(Runtime& runtime, const ResolvedEnd& end, Size offset, std::span<std::byte> data,
                  bool is_write) {
  if (!end.found) {
    const Address address = end.given.address + offset;
    const bool is_done =
        is_write ? runtime.remote->write(address, data) : runtime.remote->read({{address, data}});
    if (is_done || !runtime.remote->is_alive()) return;
    throw MachineFault(FaultKind::illegal_address, runtime.process.name_of(std::nullopt),
                       fmt::format("the program has no such memory at {:#x}", address), address);
  }
  const driver::Place start = end.found->place + offset;
  if (!is_write) return runtime.process.read(start, data);
  runtime.process.write(start, data.size(), [&](Size at, std::span<std::byte> out) {
    std::copy_n(data.data() + (at - start.offset), out.size(), out.data());
  });
}

void exchange_with_host(Runtime& runtime, const ResolvedEnd& end, Size done,
                        std::span<std::byte> data, bool is_write) {
  const driver::Layout& layout = end.given.layout;
  while (!data.empty()) {
    const auto run = data.first(std::min(data.size(), layout.adjacent_from(done)));
    exchange_run(runtime, end, layout.offset_of(done), run, is_write);
    done += run.size();
    data = data.subspan(run.size());
  }
}

std::size_t digest_of(Runtime& runtime, const ResolvedEnd& end, Size bytes) {
  std::size_t digest = 0;
  std::string piece;
  for (Size done = 0; done < bytes; done += piece.size()) {
    piece.resize(std::min(bytes - done, MiB));
    exchange_with_host(runtime, end, done, std::as_writable_bytes(std::span(piece)), false);
    boost::hash_combine(digest, std::hash<std::string>()(piece));
  }
  return digest;
}

}  // namespace

Task<bool> needs_both_ends(Caller& caller, ResolvedEnd to, ResolvedEnd from, Size bytes,
                           driver::Queueing queueing) {
  Runtime& runtime = caller.runtime;
  if (is_waiting_form(queueing)) {
    const driver::Commands earlier = runtime.process.work_before(queueing);
    co_await caller.wait_for(earlier);
  }
  const std::size_t digest = digest_of(runtime, from, bytes);
  const auto [known, is_new] =
      runtime.memory.pairs.contents.try_emplace({from.given.address, bytes}, digest);
  co_return !is_new && std::exchange(known->second, digest) == digest &&
      digest_of(runtime, to, bytes) != digest;
}

Task<CommandPtr> leave_copy_out(Caller& caller, ResolvedEnd to, ResolvedEnd from, Copy copy,
                                driver::Queueing queueing) {
  Runtime& runtime = caller.runtime;
  const bool is_upload = from.is_on_host();
  const ResolvedEnd& on_host = is_upload ? from : to;
  const ResolvedEnd& on_device = is_upload ? to : from;
  for (Size done = 0, run = 0; done < copy.bytes; done += run) {
    run = std::min({copy.bytes - done, copy.from.layout.adjacent_from(done),
                    copy.to.layout.adjacent_from(done)});
    runtime.memory.pairs.note_merged(
        on_host.given.address + on_host.given.layout.offset_of(done),
        on_device.given.address + on_device.given.layout.offset_of(done), run, is_upload);
  }

  driver::InPlaceAccess access{{on_device.found->place, on_device.given.layout},
                               copy.bytes,
                               is_upload,
                               !is_waiting_form(queueing)};
  access.exchange = [&runtime, on_host, is_upload](Size done, std::span<std::byte> data) {
    exchange_with_host(runtime, on_host, done, data, !is_upload);
  };
  // As in CUDA, the program's own memory has been read, or written, when the call returns. A
  // graph's is used when its node's turn has come.
  const bool is_due_now = access.is_asynchronous && !on_host.found && !queueing.is_prepaid;
  if (is_due_now && is_upload) {
    const auto kept = std::make_shared<std::vector<std::byte>>(copy.bytes);
    access.exchange(0, *kept);
    access.exchange = [kept](Size done, std::span<std::byte> data) {
      std::copy_n(kept->data() + done, data.size(), data.data());
    };
  }
  if (is_due_now && !is_upload) access.is_asynchronous = false;

  const CommandPtr command = co_await caller.host().access_in_place(access, queueing);
  runtime.follow(command, caller.step("host", (is_upload ? "writes " : "reads ") + on_device.name(),
                                      copy.bytes));
  const driver::Commands own{command};
  if (access.is_asynchronous) co_return command;
  co_await caller.wait_for(own);
  if (!is_upload)
    runtime.memory.pairs.contents[{to.given.address, copy.bytes}] =
        digest_of(runtime, from, copy.bytes);
  co_return command;
}

}  // namespace uvasim::runtime
