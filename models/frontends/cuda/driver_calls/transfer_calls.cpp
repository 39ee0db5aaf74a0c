#include "models/frontends/cuda/call_table.hpp"
#include "models/frontends/cuda/calls/transfers.hpp"

namespace uvasim::runtime {
namespace {

// As CUmemorytype.
constexpr int in_host = 1;
constexpr int in_device = 2;
constexpr int anywhere = 4;

/// Half of CUDA_MEMCPY3D.
struct BoxEnd {
  Position at;
  Size level = 0;
  int type = 0;
  Address host = 0;
  Address device = 0;
  std::array<Handle, 2> array{};
  Size pitch = 0;
  Size rows = 0;
};
struct Box {
  BoxEnd from;
  BoxEnd to;
  Extent3 extent;
};

/// Half of CUDA_MEMCPY2D.
struct RowsEnd {
  Size x;
  Size y;
  int type;
  Address host;
  Address device;
  Handle array;
  Size pitch;
};
struct Rows {
  RowsEnd from;
  RowsEnd to;
  Size width;
  Size height;
};

template <CopyKind Kind>
Copy run_of_bytes(Caller& /*caller*/, Address to, Address from, Size bytes) {
  return {{to}, {from}, bytes, Kind};
}

Copy between_contexts(Caller& caller, Address to, Handle to_context, Address from,
                      Handle from_context, Size bytes) {
  const auto device_of = [&](Handle context) {
    return caller.runtime.device_at(caller.runtime.contexts.at(context)->ordinal).id;
  };
  return {{to, {}, device_of(to_context)},
          {from, {}, device_of(from_context)},
          bytes,
          CopyKind::device_to_device};
}

Copy copy_within(Caller& caller, const Box& box) {
  const auto end_of = [&](const BoxEnd& end) {
    if (end.type != in_host && end.type != in_device && end.type != anywhere)
      return end_within(*caller.runtime.arrays.at(end.array[0]), end.at, box.extent);
    const PitchedPointer whole{end.type == in_host ? end.host : end.device,
                               end.pitch != 0 ? end.pitch : box.extent.width, box.extent.width,
                               end.rows != 0 ? end.rows : box.extent.height};
    return end_within(whole, end.at, box.extent);
  };
  const int kind = (box.from.type != in_host ? 2 : 0) + (box.to.type != in_host ? 1 : 0);
  return {end_of(box.to), end_of(box.from),
          product_of(box.extent.width, box.extent.height, box.extent.depth),
          box.from.type == anywhere || box.to.type == anywhere ? CopyKind::inferred
                                                               : static_cast<CopyKind>(kind)};
}

Copy copy_of_box(Caller& caller, Address parameters) {
  return copy_within(caller, caller.load<Box>(parameters));
}

Copy copy_of_rows(Caller& caller, Address parameters) {
  const auto rows = caller.load<Rows>(parameters);
  const auto end_of = [](const RowsEnd& end) {
    return BoxEnd{{end.x, end.y}, 0, end.type, end.host, end.device, {end.array}, end.pitch};
  };
  return copy_within(caller, {end_of(rows.from), end_of(rows.to), {rows.width, rows.height, 1}});
}

template <class Element>
Fill fill_of_rows(Caller& /*caller*/, Address start, Size pitch, Element value, Size width,
                  Size height) {
  return fill_of_elements(start, pitch, value, sizeof value, width, height);
}

template <class Element>
Fill fill_of_run(Caller& caller, Address start, Element value, Size count) {
  return fill_of_rows(caller, start, 0, value, count, 1);
}

Task<CommandPtr> issue_flag(Caller& caller, driver::FlagRequest request,
                            driver::Queueing queueing) {
  request.by = queueing.device;
  const auto found = caller.runtime.memory.find(request.at.address.value, queueing.device);
  require(found && request.at.address.value % sizeof request.value == 0);
  request.at = found->place.pointer();
  caller.runtime.memory.note_use(request.at);
  Task<CommandPtr> call = caller.host().use_flag(request, std::move(queueing));
  const CommandPtr command = co_await call;
  caller.runtime.follow(
      command, caller.step(request.polling ? "poll" : "set_flag", found->place.allocation->name()));
  co_return command;
}

Task<> write_value(Caller& caller, Handle stream, Address address, std::uint32_t value) {
  return caller.queue(stream,
                      make_work(Work::Type::fill, issue_flag,
                                driver::FlagRequest{.at = {{}, {address}}, .value = value}));
}

Task<> wait_for_value(Caller& caller, Handle stream, Address address, std::uint32_t value,
                      unsigned flags) {
  constexpr unsigned at_least = 0;
  constexpr unsigned equal = 1;
  constexpr Time interval = 500ns;
  require(flags == at_least || flags == equal, Error::not_supported);
  const driver::FlagRequest request{
      .at = {{}, {address}}, .value = value, .polling = {{flags == at_least, interval}}};
  return caller.queue(stream, make_work(Work::Type::wait, issue_flag, request));
}

void add_copy_node(Caller& caller, Out<Handle> node, Handle graph, Address dependencies, Size count,
                   Address parameters) {
  caller.add_node(node, graph, dependencies, count, copy_work(copy_of_box(caller, parameters)));
}

using Inferred = Forms<run_of_bytes<CopyKind::inferred>>;
using Upload = Forms<run_of_bytes<CopyKind::host_to_device>>;
using Download = Forms<run_of_bytes<CopyKind::device_to_host>>;
using Within = Forms<run_of_bytes<CopyKind::device_to_device>>;

const CallRegistration transfer_calls{
    {"cuMemcpy", Inferred::waiting},
    {"cuMemcpyAsync", Inferred::streamed},
    {"cuMemcpyHtoD_v2", Upload::waiting},
    {"cuMemcpyHtoDAsync_v2", Upload::streamed},
    {"cuMemcpyDtoH_v2", Download::waiting},
    {"cuMemcpyDtoHAsync_v2", Download::streamed},
    {"cuMemcpyDtoD_v2", Within::waiting},
    {"cuMemcpyDtoDAsync_v2", Within::streamed},
    {"cuMemcpyPeer", Forms<between_contexts>::waiting},
    {"cuMemcpyPeerAsync", Forms<between_contexts>::streamed},
    {"cuMemcpy2D_v2", Forms<copy_of_rows>::waiting},
    {"cuMemcpy2DUnaligned_v2", Forms<copy_of_rows>::waiting},
    {"cuMemcpy2DAsync_v2", Forms<copy_of_rows>::streamed},
    {"cuMemcpy3D_v2", Forms<copy_of_box>::waiting},
    {"cuMemcpy3DAsync_v2", Forms<copy_of_box>::streamed},
    {"cuMemsetD8_v2", Forms<fill_of_run<std::uint8_t>>::waiting},
    {"cuMemsetD8Async", Forms<fill_of_run<std::uint8_t>>::streamed},
    {"cuMemsetD16_v2", Forms<fill_of_run<std::uint16_t>>::waiting},
    {"cuMemsetD16Async", Forms<fill_of_run<std::uint16_t>>::streamed},
    {"cuMemsetD32_v2", Forms<fill_of_run<std::uint32_t>>::waiting},
    {"cuMemsetD32Async", Forms<fill_of_run<std::uint32_t>>::streamed},
    {"cuMemsetD2D8_v2", Forms<fill_of_rows<std::uint8_t>>::waiting},
    {"cuMemsetD2D8Async", Forms<fill_of_rows<std::uint8_t>>::streamed},
    {"cuMemsetD2D16_v2", Forms<fill_of_rows<std::uint16_t>>::waiting},
    {"cuMemsetD2D16Async", Forms<fill_of_rows<std::uint16_t>>::streamed},
    {"cuMemsetD2D32_v2", Forms<fill_of_rows<std::uint32_t>>::waiting},
    {"cuMemsetD2D32Async", Forms<fill_of_rows<std::uint32_t>>::streamed},
    {"cuStreamWriteValue32", write_value},
    {"cuStreamWriteValue32_v2", write_value},
    {"cuStreamWaitValue32", wait_for_value},
    {"cuStreamWaitValue32_v2", wait_for_value},
    {"cuGraphAddMemcpyNode", add_copy_node},
};

}  // namespace
}  // namespace uvasim::runtime
