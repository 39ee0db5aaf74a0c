#include "tests/sim/trace/bench.hpp"

namespace uvasim::testing {
namespace {

const std::string nsys_rows =
    "1000000,2000,,0.004,2048.000,Pinned,Device,GPU (0),7,[CUDA memcpy Host-to-Device]\n"
    "1003000,500,8,,,,,GPU (0),7,\"k(int, \"\"x\"\")\"\n"
    "1004000,1577110,,67.109,42547.020,Device,Pageable,GPU (0),9,[CUDA memcpy DtoH]\n";
const Lines nsys_events{"copy 0+2000 s7 4096 pinned>device", "kernel 3000+500 s7",
                        "copy 4000+1577110 s9 67109000 device>pageable"};

TEST_CASE("nsys: a small size comes back from the rate, and a large one does not") {
  const Read profile = read(nsys_header + nsys_rows);
  CHECK(profile.format == trace::Format::nsys);
  CHECK(profile.records == nsys_events);
}

TEST_CASE("nsys: a table gives the same events however it was saved") {
  const std::string table = nsys_header + nsys_rows;
  const std::string german = replaced(replaced(table, ",", ";"), ".", ",");
  const std::string saved = GENERATE_COPY(
      "Generating SQLite file...\nProcessing [a.sqlite] with [cuda_gpu_trace.py]...\n\n" + table +
          "\nTime (%),Total Time (ns),Name\n100.0,500,k\n",
      german, replaced(german, "1004000", "1.004.000"), replaced(table, ",", "\t"),
      replaced(table, ",,,,,", ",None,None,None,None,"), replaced(table, "\n", ",,\r\n") + ",,,,\n",
      replaced(table, "1577110", "\"1,577,110\""),
      std::string("name,stream,size [KiB],duration_us,start (sec),SrcMemKd,DstMemKd\n"
                  "[CUDA memcpy DtoH],9,65536.1328125,1577.11,0.001004,Device,Pageable\n"
                  "[CUDA memcpy HtoD],7,4,2,0.001,Pinned,Device\nk,7,,0.5,1.003e-3,,\n"));
  CAPTURE(saved);
  CHECK(read(saved).records == nsys_events);
}

TEST_CASE("nsys: a cut, damaged or ambiguous row is refused at its line") {
  const std::string table = nsys_header + nsys_rows;
  for (const std::size_t lost : {3, 25, 60, 75}) {
    CHECK_THAT(refusal(table.substr(0, table.size() - lost)), StartsWith("t:4:"));
  }
  CHECK_THAT(refusal(replaced(table, ",500,", ",5oo,")), StartsWith("t:3:9:"));
  CHECK_THAT(refusal(replaced(table, "1003000,", "1.23457E+11,")), Contains("rounded"));
  CHECK_THAT(refusal(replaced(table, "1003000,", "1.00E+06,")), Contains("rounded"));
  CHECK_THAT(refusal("Start (us);Duration (us);Strm;Name\n1,500;2;7;k\n"), Contains("thousands"));
  CHECK_THAT(refusal("Start,Duration,Strm,Name\n1,2,7,k\n"), Contains("no unit"));
  CHECK_THAT(refusal(replaced(table, "[CUDA memcpy DtoH]", "download")), Contains("has a size"));
  CHECK_THAT(refusal(replaced(table, "Duration (ns)", "Length")), Contains("lacks a column"));
  CHECK_THAT(refusal(nsys_header), Contains("no GPU event"));
}

TEST_CASE("nsys: the program's output does not end the table") {
  const std::string output =
      GENERATE("Total time 5, Avg 3, Max 4", "Total,Avg,Max\n5,3,4", "\"a stray quote", "12,5");
  CAPTURE(output);
  CHECK(read(replaced(nsys_header + nsys_rows, "1003000,", output + "\n1003000,")).records ==
        nsys_events);
}

TEST_CASE("nsys: a fraction of a byte, a short row and an open quote are refused") {
  const std::string table = nsys_header + nsys_rows;
  CHECK_THAT(refusal(replaced(table, "Bytes (MB)", "Bytes")),
             StartsWith("t:2:") && Contains("whole number"));
  CHECK_THAT(refusal(nsys_header + "999000,20\n" + nsys_rows),
             StartsWith("t:2:") && Contains("2 cells"));
  CHECK_THAT(refusal(table.substr(0, table.find("int,"))),
             StartsWith("t:3:") && Contains("closing quote"));
}

TEST_CASE("nsys: a row that was cut within its first cell is refused") {
  const std::string cut = GENERATE("1", "10035\n", "\"10035\r\n", "1003.5\n\n");
  CHECK_THAT(refusal(nsys_header + nsys_rows + cut), StartsWith("t:5:") && Contains("first cell"));
}

TEST_CASE("nsys: a mark that could be read both ways is not guessed at") {
  const std::string header = "Start (us),Duration (us),Strm,Name,Day\n";
  CHECK(read(header + "0,1.500,7,k,24.12.2025\n").records == Lines{"kernel 0+1500 s7"});
  CHECK(read(header + "\"0,5\",\"1,500\",7,k,\n").records == Lines{"kernel 0+1500 s7"});
  CHECK(read(header + "0.5,\"1,500\",7,k,\n").records == Lines{"kernel 0+1500000 s7"});
  CHECK_THAT(refusal(header + "0,\"1,500\",7,k,\n"), StartsWith("t:2:4:") && Contains("thousands"));
  CHECK_THAT(refusal(header + "\"0,5\",1234.567,7,k,\n"), Contains("expected a time"));
}

TEST_CASE("nsys: a mistyped kind of memory is noted") {
  const std::string table = nsys_header + nsys_rows;
  CHECK_THAT(read(table).notes, !Contains("kind of memory"));
  CHECK_THAT(read(replaced(table, "Pinned", "Pined")).notes,
             Contains("1 copy named a kind of memory"));
}

TEST_CASE("PyTorch: output may follow a profile, but not another profile") {
  const std::string file = kineto_file(kineto_entry("kernel", "k", 50, 5, ""));
  CHECK(refusal(file + "{\"loss\": 1}\n").empty());
  CHECK_THAT(refusal(file + file), StartsWith("t:6:") && Contains("second profile"));
}

TEST_CASE("nvprof: units come from their row, and sizes are binary") {
  const Read profile = read(
      "==9== NVPROF is profiling process 9\n"
      "\"Start\",\"Duration\",\"Grid X\",\"Size\",\"Stream\",\"Unified Memory\",\"Name\"\n"
      "ms,us,,KB,,B,\n"
      "1.500000,8.250000,,39.062500,\"13\",,\"[CUDA memcpy HtoD]\"\n"
      "1.550000,,,,,\"PC 0x40\",\"[Unified Memory CPU page faults]\"\n"
      "1.600000,1.000000,,,,4096.000000,\"[Unified Memory Memcpy DtoH]\"\n"
      "1.700000,1.000000,,1.000000,\"13\",,\"[CUDA memset]\"\n");
  CHECK(profile.format == trace::Format::nvprof);
  CHECK(profile.records == Lines{"copy 0+8250 s13 40000 host>device",
                                 "migration 100000+1000 s0 4096 device>host",
                                 "fill 200000+1000 s13 1024 device>device"});
}

TEST_CASE("PyTorch: work is put in the order of its calls, and counted once") {
  const std::string file = kineto_file(
      kineto_entry("kernel", "k", 50, 5, R"("correlation": 3, "stream": 7, "grid": [1, 1, 1])") +
      kineto_entry("gpu_memcpy", "Memcpy HtoD (Pinned -> Device)", 70, 2,
                   R"("correlation": 2, "stream": 8, "bytes": 64)") +
      kineto_entry("cuda_runtime", "cudaMemcpyAsync", 10, 5, R"("correlation": 2)") +
      kineto_entry("cuda_runtime", "cudaLaunchKernel", 20, 5, R"("correlation": 3)") +
      kineto_entry("gpu_user_annotation", "step", 50, 30, "") +
      kineto_entry("cuda_runtime", "cudaDeviceSynchronize", 30, 50, R"("correlation": 4)"));
  CHECK(read(file).records == Lines{"copy 60000+2000 s8 64 pinned>device", "kernel 40000+5000 s7",
                                    "host_wait 20000+50000 s0"});
  CHECK(read(file, {1}).records.front() == "kernel 30000+5000 s7");
}

TEST_CASE("PyTorch: old categories, times since 1970 and what profilers get wrong are read") {
  const Read profile = read(R"json([
{"ph": "X", "cat": "Kernel", "name": "k<"a">\q", "tid": "stream 7", "ts": 1700000000000000.001, "dur": 1},
{"ph": "X", "cat": "Memcpy", "name": "Memcpy HtoD (Host -> Device)", "tid": 2,
 "ts": 1700000000000002.004, "dur": 0.5, "args": {"memory bandwidth (GB/s)": inf}}])json");
  CHECK(profile.records == Lines{"kernel 0+1000 s7", "copy 2003+500 s2"});
  CHECK_THAT(profile.notes, Contains("1 transfer had no size"));
}

TEST_CASE("PyTorch: what is mended may lie across the end of a piece of the file") {
  const std::string entry = kineto_entry("kernel", R"(a "b" \\)", 1, 1, R"("rate": Infinity)");
  for (std::size_t padding = 0; padding < 160; ++padding) {
    CHECK(refusal(kineto_file(entry) + std::string(padding, ' ')).empty());
  }
}

TEST_CASE("PyTorch: a cut or damaged file, or one without a GPU, is refused") {
  const std::string file = kineto_file(kineto_entry("kernel", "k", 50, 5, ""));
  CHECK_THAT(refusal(file.substr(0, file.size() - 3)), StartsWith("t:4:") && Contains("cut"));
  CHECK_THAT(refusal(replaced(file, "50,", "50;")), StartsWith("t:3:") && Contains("damaged"));
  CHECK_THAT(refusal(replaced(file, "50,", "-5,")), StartsWith("t:3:") && Contains("'ts'"));
  CHECK_THAT(refusal(replaced(file, "kernel", "cpu_op")), Contains("ProfilerActivity.CUDA"));
}

}  // namespace
}  // namespace uvasim::testing
