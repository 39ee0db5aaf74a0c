extends: uva-pinned
set: {iommu.mode: passthrough}
