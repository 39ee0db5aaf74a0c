version: 1
description: A small GPU
type: gpu
extends: tesla-c2050
sms: 2
memory: {size: 256 MiB}
