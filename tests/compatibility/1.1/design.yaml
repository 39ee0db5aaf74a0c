version: 1
name: Direct copies
description: One address space, with copies straight between devices
extends: uva
needs: [unified-addressing, peer-access]
iommu.invalidation: lazy
set:
  driver: {peer_copies: auto}
  'gpu*.l1_tlb.entries': 8
