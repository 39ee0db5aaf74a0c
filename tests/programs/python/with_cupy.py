"""CuPy's own operations and a user's kernel, against NumPy."""

import cupy
import numpy

host = numpy.random.default_rng(1).random((64, 48), dtype=numpy.float32)
device = cupy.asarray(host)

for operation in (
    lambda xp, x: xp.sin(x) + 2 * x,
    lambda xp, x: x.sum(axis=0),
    lambda xp, x: x[x > 0.5],
    lambda xp, x: xp.cumsum(x),
    lambda xp, x: xp.sort(x.ravel()),
):
    numpy.testing.assert_allclose(operation(cupy, device).get(), operation(numpy, host), rtol=1e-4)

triple = cupy.RawKernel(
    'extern "C" __global__ void triple(float* x) { x[blockIdx.x * 48 + threadIdx.x] *= 3; }',
    "triple",
)
triple((64,), (48,), (device,))
numpy.testing.assert_array_equal(device.get(), 3 * host)
