#include "tests/sim/ptx/harness.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <cstring>

#include "sim/base/units.hpp"
#include "sim/ptx/instructions/vector_level.hpp"

namespace uvasim::ptx::testing {

std::shared_ptr<const Module> module_of(std::string_view text) {
  return load_module({"test.ptx", ".version 8.0\n.target sm_90\n" + std::string(text)});
}

std::shared_ptr<const Module> module_with(std::string_view body, std::string_view declarations) {
  return module_of(std::string(declarations) + R"(
.visible .entry k(.param .u64 out) {
  .reg .pred %p<8>; .reg .b16 %h<8>;
  .reg .b32 %r<16>, %t;
  .reg .b64 %x<8>, %out;
  ld.param.u64 %out, [out];
  mov.u32 %t, %tid.x;
)" + std::string(body) +
                   "\n}\n");
}

Gpu::Gpu(std::shared_ptr<const Module> module) : module_(std::move(module)), memory_(0x10000) {
  const auto image = memory_.begin() + (image_address - out_address);
  std::ranges::copy(module_->initial_image(image_address), image);
  launch.image_address = image_address;
  launch.constants.assign(image, image + static_cast<std::ptrdiff_t>(module_->constant_bytes()));
}

Gpu::Gpu(std::shared_ptr<const Module> module, simt::Dim3 block, simt::Dim3 grid)
    : Gpu(std::move(module)) {
  launch.kernel = module_->find_kernel("k");
  launch.grid = grid;
  launch.block = block;
  launch.parameters.resize(launch.kernel->parameter_bytes);
  std::memcpy(launch.parameters.data(), &out_address, sizeof out_address);
}

std::uint64_t Gpu::allocate(std::uint64_t bytes) {
  const std::uint64_t offset = round_up(memory_.size(), 256);
  memory_.resize(offset + bytes);
  return out_address + offset;
}

std::span<std::byte> Gpu::memory_at(std::uint64_t address, std::uint64_t bytes) {
  return std::span(memory_).subspan(address - out_address, bytes);
}

bool Gpu::run() {
  Block block(launch);
  for (std::uint64_t index = 0; index < launch.grid.volume(); ++index) {
    block.start(index, 0);
    for (int round = 0; !block.finished(); ++round) {
      if (round == 1'000'000) FAIL("the kernel does not end");
      bool moved = false;
      for (unsigned warp = 0; warp < block.warp_count() && !fault; ++warp)
        moved |= step(block.warp(warp));
      if (!moved) deadlock = block.describe_wait();
      if (!moved || fault) return false;
    }
  }
  counts = block.take_counts();
  return true;
}

bool Gpu::step(Warp& warp) {
  simt::MemoryAccess access;
  switch (warp.run(observer).stop) {
    case simt::Stop::memory:
      if (!warp.begin_access(access)) {
        fault = warp.fault();
      } else if (access.space == simt::Space::global) {
        serve(access);
        if (access.returns_data()) warp.finish_access(access);
      }
      return true;
    case simt::Stop::signal: signal(warp); return true;
    case simt::Stop::barrier:
    case simt::Stop::exit: warp.synchronize(); return true;
    case simt::Stop::fault: fault = warp.fault(); return true;
    case simt::Stop::blocked:
    case simt::Stop::finished: return false;
    default: return true;
  }
}

void Gpu::signal(Warp& warp) {
  const simt::Signal outcome = warp.signal({});
  if (outcome.kind == simt::Signal::Kind::fault) fault = warp.fault();
  for (auto left = outcome.kind == simt::Signal::Kind::copies ? outcome.count : 0; left > 0;) {
    simt::MemoryAccess access;
    if (!warp.begin_bulk_access(access)) return void(fault = warp.fault());
    if (access.space == simt::Space::global) serve(access);
    if (access.returns_data()) warp.finish_access(access);
    warp.end_bulk_access(access.bulk.copy, 0);
    if (access.bulk.is_last) --left;
  }
}

void Gpu::serve(simt::MemoryAccess& access) {
  for_each_bit(access.lanes, [&](unsigned lane) {
    std::byte* const place = &memory_.at(access.addresses[lane] - out_address);
    std::byte* const data = access.data_of(lane);
    switch (access.kind) {
      case simt::AccessKind::load: std::memcpy(data, place, access.lane_bytes); break;
      case simt::AccessKind::store: std::memcpy(place, data, access.lane_bytes); break;
      case simt::AccessKind::prefetch: break;
      default: simt::apply(access.atomic, place, data, access.expected_of(lane));
    }
  });
}

std::uint64_t Gpu::read(std::uint64_t offset, unsigned bytes) const {
  std::uint64_t value = 0;
  std::memcpy(&value, &memory_.at(offset), bytes);
  return value;
}

std::vector<std::uint32_t> results_of(std::string_view body, unsigned threads,
                                      std::string_view declarations) {
  Gpu gpu(module_with(
              std::string(body) + " mad.wide.u32 %x7, %t, 4, %out; st.global.b32 [%x7+4096], %r0;",
              declarations),
          {threads});
  const bool finished = gpu.run();
  INFO((gpu.fault ? gpu.fault->message : gpu.deadlock));
  REQUIRE(finished);
  return each(threads, [&](unsigned thread) { return gpu.read(4096 + 4 * thread, 4); });
}

std::uint64_t result_of(const std::string& text) {
  const char kind = text[text.find('%', text.rfind(';') + 1) + 1];
  const std::string store = kind == 'p'   ? "selp.b32 %r0, 1, 0, %p0; st.global.b32 [%out], %r0;"
                            : kind == 'h' ? "st.global.b16 [%out], %h0;"
                            : kind == 'x' ? "st.global.b64 [%out], %x0;"
                                          : "st.global.b32 [%out], %r0;";
  Gpu gpu(module_with(text + "; " + store), {32});
  REQUIRE(gpu.run());
  return gpu.read(0, 8);
}

void check_examples(std::initializer_list<Example> examples) {
  const VectorLevel best = vector_level();
  for (const VectorLevel level : {VectorLevel::baseline, VectorLevel::avx2, VectorLevel::avx512}) {
    if (level > best) break;
    vector_level() = level;
    for (const Example& example : examples) {
      CAPTURE(example.text, level);
      CHECK(result_of(example.text) == example.result);
    }
  }
}

}  // namespace uvasim::ptx::testing
