#include "sim/ptx/module.hpp"
#include "tests/sim/scenario/bench.hpp"

namespace uvasim::scenario {
namespace {

constexpr std::string_view example_kernels = R"(
.version 7.0
.target sm_70
.address_size 64
.global .align 4 .f32 weights[4];
.const .align 4 .b8 _ZN2ns5tableE[8];
.visible .entry mixed(.param .u64 p, .param .u8 c, .param .u32 n, .param .f32 f, .param .b64 d) { ret; }
.visible .entry record(.param .u8 c, .param .align 8 .b8 s[24]) { ret; }
.visible .entry _ZN2ns4onceEv() { ret; }
.visible .entry _Z5twiceIfEvv() { ret; }
.visible .entry _Z5twiceIdEvv() { ret; }
)";

class LaunchBench : public Bench {
 public:
  LaunchBench() { write("k.ptx", example_kernels); }

  static std::string scenario(const std::string& step) {
    return "modules: [k.ptx]\nparams: {n: 1000}\nbuffers: {x: {size: 64}, y: {size: "
           "64}}\nsteps:\n- " +
           step;
  }
  static std::string launching(const std::string& keys) {
    return scenario("launch: {grid: 1, block: 1, " + keys + "}");
  }

  std::string kernel_called(const std::string& name) const {
    const Scenario loaded = load(launching("kernel: " + name));
    return std::get<Launch>(StepCursor(loaded.threads.at(0).steps).next()->action).kernel->name;
  }
};

template <class T>
T parameter_at(const Launch& launch, std::size_t offset) {
  T value{};
  std::memcpy(&value, &launch.parameters.at(offset), sizeof value);
  return value;
}

}  // namespace

TEST_CASE_METHOD(LaunchBench, "Arguments are stored as their parameters' types") {
  const auto launch =
      last<Launch>(scenario("launch: {kernel: mixed, grid: [ceil(n / 256), 2], block: 2048, "
                            "shared: 1K, registers: 32, args: [y + n * 4, true, -n, 2, 0.1]}"));
  CHECK(launch.grid == simt::Dim3{4, 2, 1});
  CHECK(launch.block.x == 2048);
  CHECK(launch.dynamic_shared == 1024);
  CHECK(launch.registers == 32U);
  REQUIRE(launch.pointers.size() == 1);
  CHECK(launch.pointers[0].pointer.buffer == 1);
  CHECK(launch.pointers[0].pointer.offset == 4000);
  CHECK(parameter_at<std::uint8_t>(launch, 8) == 1);
  CHECK(parameter_at<std::int32_t>(launch, 12) == -1000);
  CHECK(parameter_at<float>(launch, 16) == 2.0F);
  CHECK(parameter_at<double>(launch, 24) == 0.1);
}

TEST_CASE_METHOD(LaunchBench, "A decimal point makes a float only of an untyped parameter") {
  const auto launch =
      last<Launch>(launching("kernel: mixed, args: [0, 2.0, n * 1.5, 0, -3155014733082185]"));
  CHECK(launch.pointers.empty());
  CHECK(parameter_at<std::uint8_t>(launch, 8) == 2);
  CHECK(parameter_at<std::uint32_t>(launch, 12) == 1500);
  CHECK(parameter_at<std::int64_t>(launch, 24) == -3155014733082185);

  const auto other = last<Launch>(launching("kernel: mixed, args: [9.6 MB, 0, -2.0, 1.1K, 2.0]"));
  CHECK(parameter_at<std::uint64_t>(other, 0) == 10'066'330);
  CHECK(parameter_at<std::int32_t>(other, 12) == -2);
  CHECK(parameter_at<float>(other, 16) == 1126.4F);
  CHECK(parameter_at<double>(other, 24) == 2.0);
}

TEST_CASE_METHOD(LaunchBench, "A struct's fields are aligned as in C") {
  const auto launch = last<Launch>(
      launching("kernel: record, args: [1, [{u8: 7}, {u64: x + 8}, {s16: [1, -0.002 * n]}]]"));
  CHECK(parameter_at<std::uint8_t>(launch, 8) == 7);
  CHECK(launch.pointers.at(0).offset == 16);
  CHECK(parameter_at<std::int16_t>(launch, 26) == -2);
}

TEST_CASE_METHOD(LaunchBench, "Wrong arguments are refused by name") {
  const auto mixed = [&](const std::string& args) {
    return error(launching("kernel: mixed, args: [" + args + "]"));
  };
  CHECK_THAT(mixed("x"), Contains("the kernel 'mixed' takes 5 arguments, but is given 1"));
  CHECK_THAT(mixed("z, 0, 0, 0, 0"),
             Contains("argument 1 of 'mixed': there is no buffer or param 'z'"));
  CHECK_THAT(mixed("x, 256, 0, 0, 0"), Contains("at most 255"));
  CHECK_THAT(mixed("x, 0, y, 0, 0"), Contains("'y' is a pointer"));
  CHECK_THAT(mixed("x, 0, n / 3, 0, 0"), Contains("not a whole number"));
  CHECK_THAT(mixed("x, 0, 2.5, 0, 0"), Contains("not a whole number"));
  CHECK_THAT(error(launching("kernel: record, args: [1, [{u64: [1, 2, 0.5]}]]")),
             Contains("not a whole number"));
  CHECK_THAT(error(launching("kernel: record, args: [1, x]")), Contains("struct of 24 bytes"));
  CHECK_THAT(error(launching("kernel: record, args: [1, [{u64: x}]]")),
             Contains("struct of 8 bytes"));
}

TEST_CASE_METHOD(LaunchBench, "A kernel goes by any name that is unique") {
  CHECK(kernel_called("once") == "_ZN2ns4onceEv");
  CHECK(kernel_called("ns::once") == "_ZN2ns4onceEv");
  CHECK(kernel_called("twice<double>") == "_Z5twiceIdEvv");
  CHECK(kernel_called("_Z5twiceIfEvv") == "_Z5twiceIfEvv");
  CHECK_THAT(error(launching("kernel: twice")), Contains("ambiguous") && Contains("twice<float>"));
  CHECK_THAT(error(launching("kernel: mixd")),
             StartsWith("5:") && Contains("did you mean 'mixed'?"));
  CHECK_THAT(error("modules: [k.cubin]"), Contains(".ptx or a .cu"));
  CHECK_THAT(error("modules: [kk.ptx]"), StartsWith("1:11: cannot read"));
}

TEST_CASE_METHOD(LaunchBench, "A module's variable becomes a buffer when a step names it") {
  const std::string text =
      scenario("copy: {from: x, to: table}\n- copy: {from: weights + 4, to: x}");
  const std::vector<Buffer> buffers = load(text).buffers;
  REQUIRE(buffers.size() == 4);
  CHECK(buffers[2].name == "_ZN2ns5tableE");
  CHECK(buffers[3].memory == Memory::symbol);
  CHECK(last<Copy>(text).bytes == 12);
  CHECK_THAT(error(scenario("free: {buffer: weights}")), Contains("cannot be freed"));
}

}  // namespace uvasim::scenario
