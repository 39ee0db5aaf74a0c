#pragma once

#include <array>
#include <cstdint>

#include "tests/properties/thread.hpp"

namespace uvasim::properties {

// Each adds a random step to the thread, and does the same to the reference and the ledger. One
// that finds nothing to work on adds nothing.

// transfer_steps.cpp
void add_copy(Thread& thread);
void add_memset(Thread& thread);
void add_host_access(Thread& thread);
void add_dma(Thread& thread);
void add_mapped_dma(Thread& thread);
void access_from_host(Thread& thread, const Range& range);

// kernel_steps.cpp
void add_affine_kernel(Thread& thread);
void add_copy_kernel(Thread& thread);
void add_atomic_kernels(Thread& thread);
void add_contention(Thread& thread);
void launch_affine(Thread& thread, const Node& gpu, const Range& range);
void launch_tally(Thread& thread, const Node& gpu, const Range& range);

// driver_steps.cpp
void add_alloc(Thread& thread);
void add_free(Thread& thread);
void add_registration(Thread& thread);
void add_peer(Thread& thread);
void add_prefetch(Thread& thread);
void add_advice(Thread& thread);
void add_delay(Thread& thread);
void add_checkpoint(Thread& thread);

// experiment_steps.cpp
void add_handshake(Thread& thread);
void add_move(Thread& thread);
void add_paced_repeat(Thread& thread);
void add_reset(Thread& thread);

// illegal_steps.cpp
void add_illegal_copy(Thread& thread);
void add_illegal_access(Thread& thread);

struct StepKind {
  void (*add)(Thread&);
  std::uint64_t weight;
};

inline constexpr auto step_kinds = std::to_array<StepKind>({
    {add_copy, 10},         {add_memset, 2},         {add_host_access, 4},    {add_dma, 5},
    {add_affine_kernel, 5}, {add_copy_kernel, 3},    {add_atomic_kernels, 3}, {add_contention, 4},
    {add_alloc, 2},         {add_free, 1},           {add_registration, 4},   {add_peer, 3},
    {add_prefetch, 3},      {add_advice, 3},         {add_delay, 1},          {add_checkpoint, 1},
    {add_handshake, 2},     {add_move, 2},           {add_paced_repeat, 1},   {add_reset, 1},
    {add_illegal_copy, 1},  {add_illegal_access, 2}, {add_mapped_dma, 3},
});

}  // namespace uvasim::properties
