#include "tests/sim/base/scratch_folder.hpp"
#include "tests/sim/trace/bench.hpp"

namespace uvasim::testing {
namespace {

std::string one_warp(const std::string& lines) {
  return accelsim_header() + accelsim_block(0, {lines});
}

TEST_CASE("Accel-Sim: every version, grouped or raw, gives the same records") {
  const std::string load = "0090 0000000d 1 R0 LDG.E 1 R4 4 2 0x7f0010000100 8 -16";
  const Lines wanted{"kernel", "0.0 d global 4B 7f0010000100..7f00100000f8"};
  for (const std::string& line : {"0 0 0 0 " + load, load, "12 " + load, load + " 64",
                                  load + " 0 -1 NoVal ", load + " 0 0 Val 1 0x5"}) {
    CAPTURE(line);
    CHECK(read(one_warp(line + "\n")).records == wanted);
  }
  for (const std::string prefix : {"0 0 0 0 ", "0 0 0 0 77 3 ", "0 0 0 0 77 3 1200 "}) {
    CHECK(read(accelsim_header() + prefix + load + " 0\n").records == wanted);
  }
}

TEST_CASE(
    "Accel-Sim: addresses are listed, strided or stepped, and generic ones find their space") {
  CHECK(read(one_warp("0000 80000001 0 STG.E.64 2 R2 R4 8 0 0x5000 0x9008\n"
                      "0010 0000fff0 1 R0 LD.E 1 R2 4 1 0x7f0001000040 -4\n"
                      "0020 00000004 0 ST.E.U8 2 R2 R4 1 2 0x7f0003000001\n"))
            .records == Lines{"kernel", "0.0 80000001 global 8B 5000..9008",
                              "0.0 fff0 shared 4B 7f0001000040..7f0001000014",
                              "0.0 4 local 1B 7f0003000001..7f0003000001"});
}

TEST_CASE("Accel-Sim: an empty mask, null addresses and unknown opcodes are counted, not fatal") {
  const Read kernel =
      read(one_warp("0000 00000000 1 R28 LD.E.64 1 R24 8 1 0x0 0\n"
                    "0010 00000007 1 R0 LDG.E 1 R2 4 0 0x0 0x5000 0x0\n"
                    "0020 ffffffff 1 R0 WARBLE.X 0 0\n"
                    "0030 ffffffff 1 R1 WARBLE 0 0\n"));
  CHECK(kernel.records ==
        Lines{"kernel", "0.0 0", "0.0 7 global 4B 5000..5000", "0.0 ffffffff", "0.0 ffffffff"});
  CHECK_THAT(kernel.notes, Contains("2 active lanes had a null address") && Contains("WARBLE (2)"));
}

TEST_CASE("Accel-Sim: a raw trace is sorted by warp, and has LDGSTS twice") {
  CHECK(read(accelsim_header(2, 64) + "1 0 0 1 0000 00000001 0 LDGSTS.E 2 R0 R2 4 2 0x10\n" +
             "0 0 0 0 0000 00000003 0 NOP 0 0\n" + "1 0 0 0 0000 00000007 0 NOP 0 0\n" +
             "1 0 0 1 0000 00000001 0 LDGSTS.E 2 R0 R2 4 2 0x5000\n")
            .records == Lines{"kernel", "0.0 3", "1.0 7", "1.1 1 global 4B 5000..5000"});
}

TEST_CASE("Accel-Sim: a kernel that was cut anywhere in a block is refused") {
  const std::string whole = one_warp("0000 00000003 1 R0 LDG.E 1 R2 4 1 0x5000 48\n");
  for (std::size_t length = whole.find("#traces"); length + 1 < whole.size(); ++length) {
    CAPTURE(length);
    CHECK_THAT(refusal(whole.substr(0, length)), StartsWith("t:"));
  }
}

TEST_CASE("Accel-Sim: damage is refused at its line and word") {
  const std::string whole = one_warp("0000 00000007 1 R0 LDG.E 1 R2 4 2 0x5000 4 4\n");
  CHECK_THAT(refusal(replaced(whole, " 4 4\n", " 4\n")), StartsWith("t:18:") && Contains("a step"));
  CHECK_THAT(refusal(replaced(whole, "4 2 0x", "4 7 0x")), StartsWith("t:18:33:"));
  CHECK_THAT(refusal(replaced(whole, "insts = 1", "insts = 2")), Contains("lacks 1 instruction"));
  CHECK_THAT(refusal(replaced(whole, "warp = 0", "warp = 1")), Contains("a warp of the block"));
  CHECK_THAT(refusal(replaced(whole, "block = 0", "block = 1")), Contains("outside the grid"));
}

TEST_CASE_METHOD(ScratchFolder, "Accel-Sim: a list's copies may come anywhere, even last") {
  write("kernel-1.traceg", one_warp("0000 00000001 0 NOP 0 0\n"));
  write("kernel-2.traceg.xz", one_warp("0000 00000002 0 NOP 0 0\n"));
  trace::Source list(write("kernelslist.g",
                           "cudaMalloc,0x5000,64\nMemcpyHtoD,0x5000,64\nkernel-1.traceg.xz\n"
                           "MemcpyHtoD,0x5000,4\nkernel-2.traceg\nMemcpyHtoD,0x5000,8"),
                     {});
  CHECK(read(list).records ==
        Lines{"upload", "kernel", "0.0 1", "upload", "kernel", "0.0 2", "upload"});
  CHECK(read(list, {1, 1}).records == Lines{"upload", "kernel", "0.0 2"});
  CHECK_THAT(refusal("MemcpyHtoD,0x5000,64\nkernel-9.traceg\n"),
             StartsWith("t:2:1:") && Contains("cannot read"));
  CHECK_THAT(refusal("MemcpyHtoD,0x5000\n"), Contains("a copy's size"));
}

TEST_CASE("NVBit: old and new lines give the same kernels, however launches are numbered") {
  const auto launch = [](int id) {
    return fmt::format(
        "MEMTRACE: CTX 0x1 - LAUNCH - Kernel pc 0x2 - Kernel name k<1 - 2>(int, int) "
        "- grid launch id {} - grid size 2,1,1 - block size 64,1,1 - nregs 8 - shmem "
        "0 - cuda stream id 0\n",
        id);
  };
  const std::string old = "Kernel k - grid size 2,1,1 - block size 64,1,1 - nregs 8 - shmem 0\n";
  const std::string first = "CTA 1,0,0 - warp 41 - LDG.E.U16 - " + nvbit_lanes(0x5000, 2);
  const std::string second = "CTA 0,0,0 - warp 7 - STS - " + nvbit_lanes(0);
  const std::string lead = "MEMTRACE: CTX 0x1 - grid_launch_id ";
  const Lines wanted{"kernel", "1.0 3 global 2B 5000..5004", "kernel",
                     "0.0 ffffffff shared 4B 0..7c"};

  CHECK(read("--- NVBit Loaded ---\n" + old + first + "sum = 3\n" + old + second).records ==
        wanted);
  const std::string accesses = lead + "0 - " + first + lead + "1 - " + second;
  CHECK(read(launch(0) + launch(1) + accesses).records == wanted);
  CHECK(read(launch(1) + launch(2) + accesses).records == wanted);
  CHECK(read(accesses).records == wanted);
  CHECK(read(launch(0) + launch(1) + accesses, {0, 1}).records.size() == 2);
}

TEST_CASE("NVBit: a short line or a changed tool is refused") {
  const std::string line = "CTA 0,0,0 - warp 1 - LDG.E - " + nvbit_lanes(0x5000);
  CHECK_THAT(refusal(line + line.substr(0, 300)), StartsWith("t:2:") && Contains("cut"));
  CHECK_THAT(refusal(line.substr(0, line.size() - 4)), Contains("shorter"));
  CHECK_THAT(refusal(replaced(line, "LDG.E - ", "LDG.E - Data 7 - ")), Contains("changed tool"));
}

TEST_CASE("uvasim's CSV: rows become phases, and a GPU's rows lanes") {
  CHECK(read("device,op,address,bytes,count,stride\n"
             "cpu,write,0x1000,64,8,\ncpu,atomic,4096,4,,\n"
             "gpu0,read,0x1000,4,33,8\ngpu0,write,0x2000 0x3000,48,,\n,sync\n")
            .records == Lines{"accesses", "S 1000,64 x8", "L 1000,4 x1", "S 1000,4 x1", "kernel",
                              "0.0 ffffffff global 4B 1000..10f8", "0.1 1 global 4B 1100..1100",
                              "0.2 3f global 16B 2000..3020", "sync"});
}

TEST_CASE("uvasim's CSV: columns may be renamed and moved, and mistakes are located") {
  const Lines wanted{"accesses", "L 1000,2048 x1"};
  CHECK(read("My trace\n\nSize (KiB);Addr;Type\n2;0X1000;Load\n;;\n").records == wanted);
  CHECK(read("op,address,bytes\nr,0x1000,\"2,048\"\n").records == wanted);
  const std::string header = "device,op,address,bytes\n";
  CHECK_THAT(refusal(header + "gpu7,read,0,4\n"), StartsWith("t:2:1:") && Contains("cpu, gpu0"));
  CHECK_THAT(refusal(header + "cpu,read,1.39E+14,4\n"), StartsWith("t:2:10:") && Contains("hex"));
  CHECK_THAT(refusal(header + "cpu,read,0xffffffffffffffff,4\n"), Contains("no memory holds"));
  CHECK_THAT(refusal(header + "cpu,read,0,2.5\n"), Contains("whole number"));
  CHECK_THAT(refusal(header + "# a note!\n#REF!,read,0,4\n"), StartsWith("t:3:1:"));
  CHECK_THAT(refusal("# uvasim trace 2\n" + header), Contains("only version 1"));
}

TEST_CASE("uvasim's CSV: what could be misread is refused, and other columns are passed over") {
  const Lines wanted{"accesses", "L 1000,1500000 x1"};
  CHECK(read("pc,op,address,bytes,notes,,comment,\n1,r,0x1000,1.5e+06,a,,b,\n").records == wanted);
  CHECK(read("op,address,bytes\nr,0x1000,1.500000E+06\n").records == wanted);
  CHECK_THAT(refusal("op,address,bytes\nr,0x1000,1.50E+06\n"),
             StartsWith("t:2:10:") && Contains("rounded"));
  CHECK_THAT(refusal("devcie,op,address,bytes\ngpu0,r,0,4\n"), Contains("did you mean 'device'"));
  CHECK_THAT(refusal("op,address,bytes,Counts\nr,0,4,2\n"), Contains("did you mean 'count'"));
  CHECK_THAT(refusal("op,address,bytes,Bytes\nr,0,4,64\n"), Contains("two columns 'bytes'"));
  CHECK_THAT(refusal("op;address;bytes\nr;1 048 576;4\n"), Contains("one address or several"));
  CHECK(read("op;address;bytes\nr;4096 8192;4\n").records.size() == 3);
}

TEST_CASE("uvasim's CSV: what could be misread is refused, in the user's own letters") {
  const std::string header = "device,op,address,bytes\n";
  CHECK_THAT(refusal(header + "cpu,read,0,1.000\n"), Contains("thousands separator"));
  CHECK(read(header + "cpu,read,0,1.000\ncpu,read,8,8.0\n").records ==
        Lines{"accesses", "L 0,1 x1", "L 8,8 x1"});
  CHECK_THAT(refusal("op,address,bytes,stride (KiB)\nread,0,4,1\n"), Contains("must be in bytes"));
  CHECK_THAT(refusal(header + "g\u00E9,read,0,4\n"), Contains("no 'g\u00E9'"));
  CHECK_THAT(refusal(header + "cpu\u00A0,read,0,4\n"), Contains("no-break space"));
}

}  // namespace
}  // namespace uvasim::testing
