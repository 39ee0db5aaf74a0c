// usage: app [--size N]

#include <cstdlib>
#include <vector>

#include "kernels.cu"

int main(int argc, char** argv) {
  const int n = argc == 3 ? std::atoi(argv[2]) : 1024;
  const std::size_t bytes = n * sizeof(float);
  std::vector<float> values(n, 6);
  float* in = nullptr;
  float* out = nullptr;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMemcpy(in, values.data(), bytes, cudaMemcpyHostToDevice);
  blur<<<(n + 255) / 256, 256>>>(in, out, n);
  values[1] = 0;
  cudaMemcpy(values.data(), out, bytes, cudaMemcpyDeviceToHost);
  return values[1] == 6 ? 0 : 1;
}
