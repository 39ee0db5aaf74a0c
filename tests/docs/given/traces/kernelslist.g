MemcpyHtoD,0x7f0010000000,128
kernel-1.traceg
