modules: [core-collectives.ptx]
buffers:
  out: {type: u32, count: 7981, memory: gpu0}
  each_any32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/each_any32.npy}}
steps:
  - launch: {kernel: vote_sync_all_pred, grid: 1, block: 256, args: [out + 0, each_any32]}
  - launch: {kernel: vote_sync_all_pred_partial, grid: 1, block: 256, args: [out + 1024, each_any32]}
  - launch: {kernel: vote_sync_any_pred, grid: 1, block: 256, args: [out + 2048, each_any32]}
  - launch: {kernel: vote_sync_any_pred_partial, grid: 1, block: 256, args: [out + 3072, each_any32]}
  - launch: {kernel: vote_sync_uni_pred, grid: 1, block: 256, args: [out + 4096, each_any32]}
  - launch: {kernel: vote_sync_uni_pred_partial, grid: 1, block: 256, args: [out + 5120, each_any32]}
  - launch: {kernel: vote_sync_ballot_b32, grid: 1, block: 256, args: [out + 6144, each_any32]}
  - launch: {kernel: vote_sync_ballot_b32_partial, grid: 1, block: 256, args: [out + 7168, each_any32]}
  - launch: {kernel: vote_sync_ballot_b32_negated, grid: 1, block: 256, args: [out + 8192, each_any32]}
  - launch: {kernel: vote_sync_ballot_b32_negated_partial, grid: 1, block: 256, args: [out + 9216, each_any32]}
  - launch: {kernel: match_any_sync_b32, grid: 1, block: 256, args: [out + 10240, each_any32]}
  - launch: {kernel: match_any_sync_b32_partial, grid: 1, block: 256, args: [out + 11264, each_any32]}
  - launch: {kernel: match_all_sync_b32, grid: 1, block: 256, args: [out + 12288, each_any32]}
  - launch: {kernel: match_all_sync_b32_partial, grid: 1, block: 256, args: [out + 14336, each_any32]}
  - launch: {kernel: match_any_sync_b64, grid: 1, block: 256, args: [out + 16384, each_any32]}
  - launch: {kernel: match_all_sync_b64, grid: 1, block: 256, args: [out + 17408, each_any32]}
  - launch: {kernel: redux_sync_add_s32, grid: 1, block: 256, args: [out + 19456, each_any32]}
  - launch: {kernel: redux_sync_add_s32_partial, grid: 1, block: 256, args: [out + 20480, each_any32]}
  - launch: {kernel: redux_sync_min_u32, grid: 1, block: 256, args: [out + 21504, each_any32]}
  - launch: {kernel: redux_sync_min_s32, grid: 1, block: 256, args: [out + 22528, each_any32]}
  - launch: {kernel: redux_sync_max_u32, grid: 1, block: 256, args: [out + 23552, each_any32]}
  - launch: {kernel: redux_sync_max_s32, grid: 1, block: 256, args: [out + 24576, each_any32]}
  - launch: {kernel: redux_sync_and_b32, grid: 1, block: 256, args: [out + 25600, each_any32]}
  - launch: {kernel: redux_sync_or_b32, grid: 1, block: 256, args: [out + 26624, each_any32]}
  - launch: {kernel: redux_sync_xor_b32, grid: 1, block: 256, args: [out + 27648, each_any32]}
  - launch: {kernel: redux_sync_max_s32_halves, grid: 1, block: 256, args: [out + 28672, each_any32]}
  - launch: {kernel: activemask_b32, grid: 1, block: 256, args: [out + 29696]}
  - launch: {kernel: activemask_b32_short_warp, grid: 1, block: 45, args: [out + 30720]}
  - launch: {kernel: activemask_b32_divergent, grid: 1, block: 256, args: [out + 30900]}
  - expect: {buffer: out, file: expected/core-collectives.npy}
