"""Numba's reduction, and users' kernels on copied and on managed arrays."""

import numpy
from numba import cuda


@cuda.jit
def reverse(x):
    i = cuda.grid(1)
    mirrored = x[x.size - 1 - i]
    cuda.cg.this_grid().sync()
    x[i] = mirrored


@cuda.jit
def increase(x):
    x[cuda.grid(1)] += 1


host = numpy.arange(1024.0)
device = cuda.to_device(host)
reverse[8, 128](device)
numpy.testing.assert_array_equal(device.copy_to_host(), host[::-1])
assert cuda.reduce(lambda a, b: a + b)(device) == host.sum()

managed = cuda.managed_array(host.size)
managed[:] = host
increase[8, 128](managed)
cuda.synchronize()
numpy.testing.assert_array_equal(managed, host + 1)
