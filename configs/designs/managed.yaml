description: Pages migrate to whichever processor faults on them
needs: [unified-addressing, replayable-faults]
set:
  driver.address_space: unified
  driver.default_memory: managed
  driver.prefetch_on_launch: false
