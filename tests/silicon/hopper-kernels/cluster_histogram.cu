// A histogram of 32768 bins, which the four blocks of a cluster hold between them in their shared
// memories.
#include <cooperative_groups.h>

extern "C" __global__ void __cluster_dims__(4)
    cluster_histogram(const unsigned* x, unsigned* z, unsigned n) {
  constexpr unsigned share = 8192;
  __shared__ unsigned bins[share];
  auto cluster = cooperative_groups::this_cluster();
  for (unsigned i = threadIdx.x; i < share; i += blockDim.x) bins[i] = 0;
  cluster.sync();
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(cluster.map_shared_rank(bins, x[i] / share) + x[i] % share, 1);
  cluster.sync();
  for (unsigned i = threadIdx.x; i < share; i += blockDim.x)
    atomicAdd(z + cluster.block_rank() * share + i, bins[i]);
}
