// Builds a machine, sends data to its FPGA and back, and reads the result.

#include <iostream>
#include <numeric>
#include <string>
#include <uvasim/machine.hpp>
#include <vector>

namespace api = uvasim::api;

int main() try {
  api::Machine machine;
  machine.add_node("cpu", "{type: cpu}")
      .add_node("root", "{type: root_complex}")
      .add_node("iommu", "{type: iommu, parent: root, mode: translate}")
      .add_node("fpga0", "{type: fpga, parent: root, link: {gen: 3}}");

  std::vector<int> data(1 << 18);
  std::iota(data.begin(), data.end(), 0);
  api::Workload workload;
  workload.add_param("n", std::to_string(data.size()))
      .add_buffer("sent", "{type: s32, count: n, memory: pinned}")
      .add_buffer("card", "{type: s32, count: n, memory: fpga0}")
      .add_buffer("back", "{type: s32, count: n, memory: pinned}")
      .add_step("copy: {name: down, from: sent, to: card}")
      .add_step("copy: {from: card, to: back}")
      .fill("sent", data.data(), data.size() * sizeof(int))
      .keep("back");

  for (const char* lanes : {"1", "4"}) {
    const api::Result result = machine.set("fpga0.link.lanes", lanes).run(workload);
    if (result.status != api::Status::ok || result.values<int>("back") != data) {
      std::cerr << "the data did not come back\n" << result.problems();
      return 1;
    }
    const api::Step& down = result.step("down");
    std::cout << 'x' << lanes << ": " << static_cast<double>(down.bytes) / down.duration_ns
              << " GB/s, " << result.stats.at("iommu.page_walks") << " page walks\n";
  }
} catch (const api::InputError& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
