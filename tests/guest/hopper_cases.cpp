// Tensor maps and clusters, through the driver API.

#include <array>

#include "tests/guest/driver.hpp"

namespace guest {
namespace {

/// Each block adds a box of four words to the row that its rank gives.
constexpr const char* box_adder = R"(.version 8.0
.target sm_90
.address_size 64
.visible .entry add(.param .align 64 .b8 map[128]) {
  .shared .align 128 .b8 tile[64];
  .reg .b32 %r; .reg .b64 %d;
  st.shared.v4.u32 [tile], {1, 2, 3, 4};
  fence.proxy.async;
  mov.u64 %d, map; cvta.param.u64 %d, %d; mov.u32 %r, %cluster_ctarank;
  cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%d, {4, %r}], [tile];
  cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;
})";

struct ClusterLaunch {
  explicit ClusterLaunch(unsigned blocks, unsigned together)
      : grid{blocks, 1, 1}, attribute{4, 0, together, 1, 1} {}

  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block{1, 1, 1};
  unsigned shared = 0;
  Handle stream = nullptr;
  const void* attributes = &attribute;
  unsigned attribute_count = 1;
  alignas(8) std::array<unsigned, 18> attribute;
};

const Case tensor_maps("driver-clusters", [] {
  enter_primary_context();
  Pointer rows = 0;
  OK(cuMemAlloc_v2(&rows, 4096));
  OK(cuMemsetD32_v2(rows, 0, 1024));
  alignas(64) std::array<char, 128> map{};
  const auto encode = [&](Pointer start, std::uint64_t stride, unsigned columns) {
    const std::array<std::uint64_t, 2> shape{16, 16};
    const std::array<unsigned, 2> box{columns, 1};
    const std::array<unsigned, 2> steps{1, 1};
    return cuTensorMapEncodeTiled(map.data(), 2, 2, start, shape.data(), &stride, box.data(),
                                  steps.data(), 0, 0, 0, 0);
  };
  EXPECT(encode(rows + 4, 64, 4), 1);
  EXPECT(encode(rows, 72, 4), 1);
  EXPECT(encode(rows, 64, 3), 1);
  OK(encode(rows + 2048, 64, 4));
  OK(cuTensorMapReplaceAddress(map.data(), rows));

  Handle function = function_in(box_adder);
  void* argument = map.data();
  const auto launch = [&](unsigned blocks, unsigned together) {
    const ClusterLaunch shape(blocks, together);
    return cuLaunchKernelEx(&shape, function, &argument, nullptr);
  };
  constexpr int invalid_cluster_size = 912;
  EXPECT(launch(5, 2), invalid_cluster_size);
  EXPECT(launch(16, 16), invalid_cluster_size);
  OK(launch(6, 2));
  EXPECT(word_at(rows + 64 + 20), 6);
  OK(cuFuncSetAttribute(function, 14, 1));
  OK(launch(16, 16));
  EXPECT(word_at(rows + 988), 4);

  int pairs = 0;
  int eights = 0;
  const ClusterLaunch of_two(16, 2);
  const ClusterLaunch of_eight(16, 8);
  OK(cuOccupancyMaxActiveClusters(&pairs, function, &of_two));
  OK(cuOccupancyMaxActiveClusters(&eights, function, &of_eight));
  EXPECT(eights > 0 && 4 * eights < pairs, true);
});

}  // namespace
}  // namespace guest
