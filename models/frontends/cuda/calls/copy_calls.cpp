#include "models/frontends/cuda/call_table.hpp"
#include "models/frontends/cuda/calls/transfers.hpp"

// Each copy and fill has a form that waits, and one with a stream as its last parameter.
namespace uvasim::runtime {
namespace {

struct PeerBoxCopy {
  BoxCopy::End from;
  int from_ordinal;
  BoxCopy::End to;
  int to_ordinal;
  Extent3 extent;
};

Copy linear(Caller& /*caller*/, Address to, Address from, Size bytes, CopyKind kind) {
  return {{to}, {from}, bytes, kind};
}

Copy between_peers(Caller& caller, Address to, int to_ordinal, Address from, int from_ordinal,
                   Size bytes) {
  return {{to, {}, caller.runtime.device_at(to_ordinal).id},
          {from, {}, caller.runtime.device_at(from_ordinal).id},
          bytes,
          CopyKind::device_to_device};
}

// A module's variables may have to wait for room, so these do not take the usual forms.
Task<> copy_with_symbol(Caller& caller, Copy copy, Address symbol, Size offset, CopyKind with_host,
                        std::optional<Handle> stream) {
  const Symbol found = co_await caller.runtime.modules.symbol(caller, symbol);
  require(offset <= found.bytes && copy.bytes <= found.bytes - offset);
  require(copy.kind == with_host || copy.kind >= CopyKind::device_to_device,
          Error::invalid_memcpy_direction);
  (with_host == CopyKind::host_to_device ? copy.to : copy.from) = {
      found.address + offset, {}, caller.device()};
  co_await carry_out(caller, copy, stream);
}

template <class... Stream>
struct SymbolCopies {
  static Task<> to(Caller& caller, Address symbol, Address from, Size bytes, Size offset,
                   CopyKind kind, Stream... stream) {
    return copy_with_symbol(caller, {{}, {from}, bytes, kind}, symbol, offset,
                            CopyKind::host_to_device, {stream...});
  }
  static Task<> from(Caller& caller, Address to, Address symbol, Size bytes, Size offset,
                     CopyKind kind, Stream... stream) {
    return copy_with_symbol(caller, {{to}, {}, bytes, kind}, symbol, offset,
                            CopyKind::device_to_host, {stream...});
  }
};

CopyEnd rows_at(Address start, Size pitch, Size width, Size height) {
  require(width <= pitch, Error::invalid_pitch_value);
  return end_within(PitchedPointer{start, pitch, width, height}, {}, {width, height, 1});
}

CopyEnd rows_of(Caller& caller, Handle array, Size x, Size y, Size width, Size height) {
  return end_within(*caller.runtime.arrays.at(array), {x, y}, {width, height, 1});
}

Copy rows(Caller& /*caller*/, Address to, Size to_pitch, Address from, Size from_pitch, Size width,
          Size height, CopyKind kind) {
  return {rows_at(to, to_pitch, width, height), rows_at(from, from_pitch, width, height),
          product_of(width, height), kind};
}

Copy rows_to_array(Caller& caller, Handle array, Size x, Size y, Address from, Size pitch,
                   Size width, Size height, CopyKind kind) {
  return {rows_of(caller, array, x, y, width, height), rows_at(from, pitch, width, height),
          width * height, kind};
}

Copy rows_from_array(Caller& caller, Address to, Size pitch, Handle array, Size x, Size y,
                     Size width, Size height, CopyKind kind) {
  return {rows_at(to, pitch, width, height), rows_of(caller, array, x, y, width, height),
          width * height, kind};
}

Copy rows_between_arrays(Caller& caller, Handle to, Size to_x, Size to_y, Handle from, Size x,
                         Size y, Size width, Size height, CopyKind kind) {
  return {rows_of(caller, to, to_x, to_y, width, height),
          rows_of(caller, from, x, y, width, height), width * height, kind};
}

// An array's rows are adjacent, so a run of bytes may go on from one into the next.
CopyEnd run_of(Caller& caller, Handle handle, Size x, Size y, Size bytes) {
  const Array& array = *caller.runtime.arrays.at(handle);
  require(x < array.texels.width && y < array.texels.height &&
          bytes <= (array.texels.height - y) * array.texels.pitch - x);
  return {array.texels.pointer + y * array.texels.pitch + x, {}, array.device};
}

Copy to_array(Caller& caller, Handle array, Size x, Size y, Address from, Size bytes,
              CopyKind kind) {
  return {run_of(caller, array, x, y, bytes), {from}, bytes, kind};
}

Copy from_array(Caller& caller, Address to, Handle array, Size x, Size y, Size bytes,
                CopyKind kind) {
  return {{to}, run_of(caller, array, x, y, bytes), bytes, kind};
}

Copy between_arrays(Caller& caller, Handle to, Size to_x, Size to_y, Handle from, Size x, Size y,
                    Size bytes, CopyKind kind) {
  return {run_of(caller, to, to_x, to_y, bytes), run_of(caller, from, x, y, bytes), bytes, kind};
}

Copy box(Caller& caller, Address parameters) {
  return copy_of(caller, caller.load<BoxCopy>(parameters));
}

Copy box_between_peers(Caller& caller, Address parameters) {
  const auto given = caller.load<PeerBoxCopy>(parameters);
  Copy copy = copy_of(caller, {given.from, given.to, given.extent, CopyKind::device_to_device});
  copy.from.device = caller.runtime.device_at(given.from_ordinal).id;
  copy.to.device = caller.runtime.device_at(given.to_ordinal).id;
  return copy;
}

Fill fill_linear(Caller& /*caller*/, Address start, int value, Size bytes) {
  return {{start}, FillPattern::of(static_cast<unsigned>(value)), bytes};
}

Fill fill_rows(Caller& /*caller*/, Address start, Size pitch, int value, Size width, Size height) {
  return fill_of_elements(start, pitch, static_cast<unsigned>(value), 1, width, height);
}

Fill fill_box(Caller& /*caller*/, PitchedPointer target, int value, Extent3 extent) {
  return {end_within(target, {}, extent), FillPattern::of(static_cast<unsigned>(value)),
          product_of(extent.width, extent.height, extent.depth)};
}

/// The attributes are hints.
Task<> copy_batch(Caller& caller, Address targets, Address sources, Address sizes, Size count,
                  std::array<Size, 3> /*attributes*/, Handle stream) {
  const auto to = caller.load<Address>(targets, count);
  const auto from = caller.load<Address>(sources, count);
  const auto bytes = caller.load<Size>(sizes, count);
  for (Size i = 0; i < count; ++i) {
    Task<> one =
        carry_out(caller, linear(caller, to[i], from[i], bytes[i], CopyKind::inferred), stream);
    co_await one;
  }
}

Task<> copy_batch_of_12(Caller& caller, Address targets, Address sources, Address sizes, Size count,
                        std::array<Size, 4> /*attributes_and_failed*/, Handle stream) {
  return copy_batch(caller, targets, sources, sizes, count, {}, stream);
}

const CallRegistration copy_calls{
    {"cudaMemcpyBatchAsync", copy_batch},
    {"cudaMemcpyBatchAsync@12", copy_batch_of_12},
    {"cudaMemcpy", Forms<linear>::waiting},
    {"cudaMemcpyAsync", Forms<linear>::streamed},
    {"cudaMemcpyPeer", Forms<between_peers>::waiting},
    {"cudaMemcpyPeerAsync", Forms<between_peers>::streamed},
    {"cudaMemcpyToSymbol", SymbolCopies<>::to},
    {"cudaMemcpyToSymbolAsync", SymbolCopies<Handle>::to},
    {"cudaMemcpyFromSymbol", SymbolCopies<>::from},
    {"cudaMemcpyFromSymbolAsync", SymbolCopies<Handle>::from},
    {"cudaMemcpy2D", Forms<rows>::waiting},
    {"cudaMemcpy2DAsync", Forms<rows>::streamed},
    {"cudaMemcpy2DToArray", Forms<rows_to_array>::waiting},
    {"cudaMemcpy2DToArrayAsync", Forms<rows_to_array>::streamed},
    {"cudaMemcpy2DFromArray", Forms<rows_from_array>::waiting},
    {"cudaMemcpy2DFromArrayAsync", Forms<rows_from_array>::streamed},
    {"cudaMemcpy2DArrayToArray", Forms<rows_between_arrays>::waiting},
    {"cudaMemcpyToArray", Forms<to_array>::waiting},
    {"cudaMemcpyToArrayAsync", Forms<to_array>::streamed},
    {"cudaMemcpyFromArray", Forms<from_array>::waiting},
    {"cudaMemcpyFromArrayAsync", Forms<from_array>::streamed},
    {"cudaMemcpyArrayToArray", Forms<between_arrays>::waiting},
    {"cudaMemcpy3D", Forms<box>::waiting},
    {"cudaMemcpy3DAsync", Forms<box>::streamed},
    {"cudaMemcpy3DPeer", Forms<box_between_peers>::waiting},
    {"cudaMemcpy3DPeerAsync", Forms<box_between_peers>::streamed},
    {"cudaMemset", Forms<fill_linear>::waiting},
    {"cudaMemsetAsync", Forms<fill_linear>::streamed},
    {"cudaMemset2D", Forms<fill_rows>::waiting},
    {"cudaMemset2DAsync", Forms<fill_rows>::streamed},
    {"cudaMemset3D", Forms<fill_box>::waiting},
    {"cudaMemset3DAsync", Forms<fill_box>::streamed},
};

}  // namespace
}  // namespace uvasim::runtime
