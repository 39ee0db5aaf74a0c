#include "sim/formats/scenario/presets.hpp"
#include "tests/sim/scenario/bench.hpp"

namespace uvasim::scenario {
namespace {

std::string with_nodes(const std::string& nodes) {
  return "platform: {extends: small.yaml, nodes: {" + nodes + "}}";
}

}  // namespace

TEST_CASE("Settings apply in the order platform, design, set, --set") {
  const Bench bench;
  const std::string design = "design: {set: {gpu0.link.gen: 4}}\n";
  const std::string set = "set: {gpu0: {link.gen: 5}}\n";
  CHECK(setting(bench.load("{}"), "gpu1.link.gen") == "3");
  CHECK(setting(bench.load("{}"), "gpu0.link.gen") == "2");
  CHECK(setting(bench.load(design), "gpu0.link.gen") == "4");
  CHECK(setting(bench.load(set + design), "gpu0.link.gen") == "5");
  CHECK(setting(bench.load(set + design, {.settings = {"gpu0.link.gen=1", "gpu0.link.gen = 6"}}),
                "gpu0.link.gen") == "6");
}

TEST_CASE("A null removes an inherited node or link") {
  const Bench bench;
  bench.write("linked.yaml", R"(extends: small.yaml
nodes: {gpu2: {type: gpu, parent: root}}
links: {all: {between: [gpu0, gpu1, gpu2]}, host: {between: [cpu, gpu2]}})");
  const auto with = [](const std::string& keys) {
    return "platform: {extends: linked.yaml, " + keys + "}";
  };
  CHECK(bench.load(with("links: {all: null}")).platform.links.at(0).name == "host");

  const Platform smaller = bench.load(with("nodes: {gpu2: null}")).platform;
  CHECK(smaller.nodes_of(NodeType::gpu).size() == 2);
  REQUIRE(smaller.links.size() == 1);
  CHECK(smaller.links[0].between == smaller.nodes_of(NodeType::gpu));

  const auto error = [&](const std::string& keys) { return bench.error(with(keys)); };
  CHECK_THAT(error("links: {al: null}"), StartsWith("1:42:") && Contains("did you mean 'all'"));
  CHECK_THAT(error("nodes: {switch0: ~}"), StartsWith("1:42:") && Contains("is the parent of"));
  CHECK_THAT(error("nodes: {gpu2: null}, links: {host: {between: [cpu, gpu2]}}"),
             Contains("has no node 'gpu2'"));
  for (const std::string section : {"links", "nodes", "driver", "sim"}) {
    CHECK_THAT(error(section + ": null"), Contains("would change nothing"));
    CHECK(error(section + ": ") == "no error");
  }
}

TEST_CASE("Every kind of setting is read, and checked") {
  const Bench bench;
  const auto value = [&](const std::string& path, const std::string& text) {
    return setting(bench.load("params: {n: 2}", {.settings = {path + "=" + text}}), path);
  };
  CHECK(value("gpu0.memory.size", "n * 8GB") == "16 GiB");
  CHECK(value("gpu0.memory.bandwidth", "3.35 TB/s") == "3.35 TB/s");
  CHECK(value("gpu0.memory.latency", "40 cycles") == "40 cycles");
  CHECK(value("gpu0.memory.latency", "0.3 us") == "300 ns");
  CHECK(value("gpu0.memory.efficiency", "3/4") == "0.75");
  CHECK(value("gpu0.watchdog", "1ms") == "1 ms");
  CHECK(value("gpu0.ats", "True") == "true");
  CHECK(value("iommu.mode", "disabled") == "disabled");
  CHECK(value("sim.seed", "0xFFFFFFFFFFFFFFFF") == "18446744073709551615");

  const auto error = [&](const std::string& argument) {
    return bench.error("{}", {.settings = {argument}});
  };
  CHECK(error("gpu0.link.gen=7") == "1:15: gpu0.link.gen: '7' is not between 1 and 6");
  CHECK_THAT(error("gpu0.memory.size=4K"), Contains("between 1 MiB and 1 TiB"));
  CHECK_THAT(error("gpu0.link.lanes=3"), Contains("power of two"));
  CHECK_THAT(error("gpu0.watchdog=5 cycles"), Contains("expected a time"));
  CHECK_THAT(error("gpu0.clock=1980"), Contains("expected a frequency"));
  CHECK_THAT(error("gpu0.memory.bandwidth=25 GB"), Contains("expected a bandwidth"));
  CHECK_THAT(error("gpu0.ats=maybe"), Contains("true or false"));
  CHECK_THAT(error("iommu.mode=translat"), Contains("did you mean 'translate'?"));
  CHECK_THAT(error("gpu0.ats="), Contains("missing"));
  CHECK_THAT(error("gpu0.ats"), Contains("PATH=VALUE"));
}

TEST_CASE("An unknown path suggests a known one") {
  const Bench bench;
  const auto error = [&](const std::string& argument) {
    return bench.error("{}", {.settings = {argument}});
  };
  CHECK_THAT(error("gpu0.link.lane=8"), Contains("did you mean 'gpu0.link.lanes'?"));
  CHECK_THAT(error("gpu0.bandwidth=8"), Contains("did you mean 'gpu0.memory.bandwidth'?"));
  CHECK_THAT(error("gpu0.link.width=8"), Contains("link.gen, link.lanes"));
  CHECK_THAT(error("drivr.staging=8"), Contains("did you mean 'driver'?"));
  CHECK_THAT(error("cpu.parent=root"), Contains("unknown setting 'cpu.parent'"));
}

TEST_CASE("A wildcard sets the nodes that have the setting") {
  const Bench bench;
  const Scenario scenario = bench.load("set: {'*.link.gen': 6, g*u*1.link.lanes: 4}");
  CHECK(setting(scenario, "switch0.link.gen") == "6");
  CHECK(setting(scenario, "gpu1.link.gen") == "6");
  CHECK(setting(scenario, "gpu1.link.lanes") == "4");
  CHECK(setting(scenario, "gpu0.link.lanes") == "16");

  CHECK_THAT(bench.error("set: {nic*.ats: true}"), Contains("no node matches 'nic*'"));
  CHECK(bench.error("design: {nic*.ats: true}") == "no error");
  CHECK_THAT(bench.error("design: {gpu*.atss: true}"), Contains("'gpu*.ats'?"));
}

TEST_CASE("A platform extends another, and a node overrides its part") {
  const Bench bench;
  bench.write("parts/base.yaml", "{type: gpu, clock: 2 GHz, memory: {size: 2 GiB}, ats: true}");
  bench.write("parts/big.yaml", "{extends: base.yaml, memory.size: 8 GiB}");
  bench.write("more/wide.yaml", R"(
extends: ../small.yaml
driver: {staging: 2 MiB}
nodes:
  gpu0: {link: {lanes: 8}}
  gpu2: {part: ../parts/big.yaml, parent: root, clock: 3 GHz}
)");
  const Scenario scenario = bench.load("platform: more/wide.yaml");
  CHECK(scenario.platform.name == "wide");
  CHECK(scenario.platform.features == std::vector<std::string>{"p2p"});
  CHECK(scenario.platform.nodes_of(NodeType::gpu).size() == 3);
  CHECK(setting(scenario, "gpu0.link.gen") == "2");
  CHECK(setting(scenario, "gpu0.link.lanes") == "8");
  CHECK(setting(scenario, "gpu2.ats") == "true");
  CHECK(setting(scenario, "gpu2.memory.size") == "8 GiB");
  CHECK(setting(scenario, "gpu2.clock") == "3 GHz");
  CHECK(setting(scenario, "driver.staging") == "2 MiB");

  CHECK_THAT(bench.error(with_nodes("switch0: {part: parts/big.yaml}")),
             Contains("this part is a gpu"));
  bench.write("loop.yaml", "extends: ./loop.yaml");
  CHECK_THAT(bench.error("platform: loop.yaml"), Contains("circle"));
  CHECK_THAT(bench.error("platform: nonesuch"), Contains("neither a built-in platform nor a file"));
}

TEST_CASE("A design extends another, and says what it needs") {
  const Bench bench;
  bench.write("base.yaml", "{needs: [ats], set: {gpu*.ats: true, driver.staging: 2 MiB}}");
  bench.write("mine.yaml", "{extends: base.yaml, driver: {staging: 4 MiB}}");
  const Scenario scenario = bench.load("design: mine.yaml");
  CHECK(scenario.design == "mine");
  CHECK(scenario.design_needs == std::vector<std::string>{"ats"});
  CHECK(setting(scenario, "gpu1.ats") == "true");
  CHECK(setting(scenario, "driver.staging") == "4 MiB");
  CHECK_THAT(bench.error("design: {extend: base.yaml}"), Contains("did you mean 'extends'?"));
}

TEST_CASE("Packets are routed through the tree") {
  using Route = std::vector<NodeIndex>;
  enum : NodeIndex { cpu, root, iommu, switch0, gpu0, gpu1 };
  const Bench bench;
  const Platform platform = bench.load("{}").platform;
  CHECK(platform.children_of(root) == Route{iommu, switch0});
  CHECK(platform.route(gpu0, gpu1) == Route{gpu0, switch0, gpu1});
  CHECK(platform.route(cpu, gpu1) == Route{cpu, root, switch0, gpu1});
  CHECK(platform.route(gpu0, gpu0) == Route{gpu0});

  const Scenario moved = bench.load("set: {gpu1.parent: root}");
  CHECK(moved.platform.route(gpu0, gpu1) == Route{gpu0, switch0, root, gpu1});
  CHECK(setting(moved, "gpu1.parent") == "root");
}

TEST_CASE("A topology must be one tree") {
  const Bench bench;
  const auto error = [&](const std::string& nodes) { return bench.error(with_nodes(nodes)); };
  CHECK_THAT(error("cpu1: {type: cpu}"), Contains("has 'cpu' already"));
  CHECK_THAT(error("gpu2: {type: gpu}"), Contains("needs a 'parent'"));
  CHECK_THAT(error("gpu00: {ats: true}"), Contains("needs a 'type'; did you mean 'gpu0'?"));
  CHECK_THAT(error("gpu1: {parent: swich0}"), Contains("did you mean 'switch0'?"));
  CHECK_THAT(error("gpu1: {parent: gpu0}"), Contains("a socket or a switch"));
  CHECK_THAT(error("iommu: {parent: switch0}"), Contains("must be the root complex,"));
  CHECK_THAT(error("switch0: {parent: s1}, s1: {type: switch, parent: switch0}"),
             Contains("s1 -> switch0"));
  CHECK_THAT(error("pinned: {type: gpu, parent: root}"), Contains("cannot name a node"));
  CHECK_THAT(error("gpu-2: {type: gpu, parent: root}"), Contains("cannot name a node"));
  CHECK_THAT(bench.error("platform: {nodes: {cpu: {type: cpu}}}"), Contains("type root_complex"));
}

TEST_CASE("A platform needs a GPU only for the steps that use one") {
  const Bench bench;
  const std::string text = R"(
platform: {nodes: {c: {type: cpu}, r: {type: root_complex}, i: {type: iommu, parent: r}}}
buffers: {a: {size: 64}}
)";
  CHECK(bench.steps(text + "steps: [host: {read: a}]").size() == 1);
  CHECK_THAT(bench.error(text + "steps: [dma: {read: a}]"), Contains("needs a GPU"));
}

TEST_CASE("An FPGA is a device, but runs no kernels and holds no managed memory") {
  const Bench bench;
  const std::string buffers = "\nbuffers: {a: {size: 64, memory: fpga0}}\n";
  const std::string beside = with_nodes("fpga0: {type: fpga, parent: switch0}") + buffers;
  const Scenario scenario = bench.load(beside);
  CHECK(scenario.platform.devices() == std::vector<NodeIndex>{4, 5, 6});
  CHECK(scenario.buffers.at(0).device == 6);
  CHECK(bench.last<Dma>(beside + "steps: [dma: {read: a}]").device == 4);
  CHECK(bench.last<Peer>(beside + "steps: [peer: {to: fpga0}]").to == 6);
  CHECK(bench.last<Copy>(beside + "steps: [copy: {from: a, to: a, by: fpga0}]").by == 6U);
  CHECK_THAT(bench.error(beside + "steps: [prefetch: {buffer: a, to: fpga0}]"),
             Contains("for the CPU and GPUs"));

  bench.write("k.ptx", ".version 7.0\n.target sm_70\n.address_size 64\n.entry k() { ret; }\n");
  CHECK_THAT(
      bench.error(beside +
                  "modules: k.ptx\nsteps: [launch: {kernel: k, grid: 1, block: 1, device: fpga0}]"),
      Contains("expected a GPU, but 'fpga0' has type fpga"));

  const std::string alone = R"(
platform:
  nodes: {c: {type: cpu}, r: {type: root_complex}, i: {type: iommu, parent: r},
          fpga0: {type: fpga, parent: r}})";
  CHECK(bench.last<Dma>(alone + buffers + "steps: [dma: {read: a}]").device == 3);
}

TEST_CASE("Links are merged, and set, like nodes") {
  const Bench bench;
  bench.write("linked.yaml", R"(
extends: small.yaml
links:
  nvlink0: {between: [gpu0, gpu1], bandwidth: 450 GB/s}
  c2c: {between: [cpu, gpu0], coherent: true}
)");
  const std::string text = "platform: {extends: linked.yaml, links: {c2c: {between: [gpu1, cpu]}}}";
  const Scenario scenario = bench.load(text, {.settings = {"c2*.bandwidth=1 TB/s"}});
  REQUIRE(scenario.platform.links.size() == 2);
  CHECK(scenario.platform.links[1].between == std::vector<NodeIndex>{5, 0});
  CHECK(setting(scenario, "nvlink0.bandwidth") == "450 GB/s");
  CHECK(setting(scenario, "nvlink0.coherent") == "false");
  CHECK(setting(scenario, "c2c.bandwidth") == "1 TB/s");
  CHECK(setting(scenario, "c2c.coherent") == "true");

  CHECK_THAT(bench.error(text, {.settings = {"c2c.bandwith=1"}}), Contains("'c2c.bandwidth'?"));
  CHECK_THAT(bench.error(text, {.settings = {"c2c.between=gpu0"}}), Contains("only in a platform"));
  CHECK(bench.error("design: {'*.coherent': false}") == "no error");
}

TEST_CASE("A link joins devices, or the CPU and one device, and only once") {
  const Bench bench;
  const auto error = [&](const std::string& links) {
    return bench.error(
        "platform: {extends: small.yaml, nodes: {f: {type: fpga, parent: root}},\nlinks: {" +
        links + "}}");
  };
  CHECK(error("a: {between: [gpu0, gpu1, f]}, b: {between: [cpu, f]}") == "no error");
  CHECK(error("a: {between: [gpu0, gpu0]}") == "2:29: 'gpu0' is on this link already");
  CHECK_THAT(error("a: {coherent: true}"), Contains("needs 'between'"));
  CHECK_THAT(error("a: {between: gpu0}"), Contains("two or more nodes"));
  CHECK_THAT(error("a: {between: [gpu0, root]}"), Contains("'root' has type root_complex"));
  CHECK_THAT(error("a: {between: [cpu, gpu0, gpu1]}"), Contains("exactly one device"));
  CHECK_THAT(error("a: {between: [cpu, f]}, b: {between: [f, cpu]}"),
             Contains("the link 'a' already"));
  CHECK_THAT(error("a: {between: [gpu0, gpu1, f]}, b: {between: [f, gpu1]}"),
             Contains("'gpu1' and 'f' share"));
  CHECK_THAT(error("gpu0: {between: [gpu0, gpu1]}"), Contains("names a node"));
  CHECK_THAT(error("driver: {between: [gpu0, gpu1]}"), Contains("cannot name a link"));
}

TEST_CASE("A machine loads without a workload") {
  const Bench bench;
  const Scenario machine = load_machine(
      {bench.path("small.yaml"), bench.path("plain.yaml"), {"sim.seed=7"}}, small_catalogue());
  CHECK(setting(machine, "sim.seed") == "7");
  CHECK(StepCursor(machine.threads.at(0).steps).next() == nullptr);
}

TEST_CASE("A scenario that is loaded again takes new options, but reads no data file twice") {
  const Bench bench;
  bench.write("data.bin", "four");
  bench.write("case.yaml",
              "{platform: small.yaml, design: plain.yaml, buffers: {a: {fill: {file: data.bin}}}}");
  ScenarioFile file(bench.path("case.yaml"));
  CHECK(setting(file.load({}, small_catalogue()), "sim.seed") == "1");
  bench.write("data.bin", "longer now");
  const Scenario again = file.load({.settings = {"sim.seed=2"}}, small_catalogue());
  CHECK(setting(again, "sim.seed") == "2");
  CHECK(again.buffers.at(0).bytes == 4);
}

TEST_CASE("Every preset describes itself") {
  for (const PresetKind kind :
       {PresetKind::platform, PresetKind::design, PresetKind::part, PresetKind::workload}) {
    for (const Preset& preset : presets(kind)) {
      INFO(preset.name);
      CHECK_FALSE(preset.description.empty());
    }
  }
}

}  // namespace uvasim::scenario
