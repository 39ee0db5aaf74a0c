// The uvasim command, with more policies for managed memory.

#include <uvasim/command.hpp>

#include "block_stride.hpp"
#include "clock.hpp"
#include "lfu.hpp"
#include "refault.hpp"

int main(int argc, char** argv) {
  namespace api = uvasim::api;
  api::add_eviction_policy("refault", api::make<Refault>,
                           {{"patience", 1, "Blocks in a row that must come back", 1}});
  api::add_eviction_policy("clock", api::make<Clock>);
  api::add_eviction_policy("lfu", api::make<Lfu>);
  api::add_page_prefetcher("block_stride", api::make<BlockStride>,
                           {{"depth", 4, "Blocks that are sent for at once", 0, 64}});
  return api::run_command_line(argc, argv);
}
