#include "tests/properties/system.hpp"

#include <algorithm>
#include "sim/base/units.hpp"
#include "tests/properties/mapping.hpp"
#include "tests/properties/tuning.hpp"

namespace uvasim::properties {
namespace {

class SystemBuilder {
 public:
  SystemBuilder(System& system, Dice& dice) : system_(system), dice_(dice) {}

  void build() {
    choose_design();
    add_host();
    for (auto left = dice_.below(5); left > 0; --left) add_switch();
    for (auto left = dice_.between(1, 3); left > 0; --left) add_gpu();
    for (auto left = dice_.below(3); left > 0; --left) add_fpga();
    for (const char* name : {"fabric0", "fabric1"}) {
      if (dice_.one_in(3)) add_fabric(name);
    }
    system_.has_expander =
        dice_.one_in(5) && std::none_of(system_.devices.begin(), system_.devices.end(),
                                        [](const Node* device) { return device->is_narrow; });
    if (system_.has_expander)
      declare("cxl0",
              Mapping().add("type", dice_.pick({"memory", "socket"})).add("parent", "root"));
    const std::string settings = driver().text();
    system_.text = fmt::format("platform:\n  nodes:\n{}  links: {}\ndesign: {}\nset: {}\n", nodes_,
                               links_.text(), system_.design, settings);
  }

 private:
  void choose_design() {
    const std::string design = system_.design = dice_.pick(
        {"separate", "uva", "uva-pinned", "zero-copy", "managed", "managed-prefetch", "svm"});
    if (design == "zero-copy") system_.default_memory = Memory::pinned;
    if (design == "svm") system_.default_memory = Memory::pageable;
    if (design.starts_with("managed")) system_.default_memory = Memory::managed;
    system_.pins_low = dice_.one_in(4);
  }

  void add_host() {
    const std::string mode = system_.design == "svm"
                                 ? "translate"
                                 : dice_.pick({"disabled", "passthrough", "translate", "nested"});
    system_.translates = mode == "translate" || mode == "nested";
    declare("cpu", tuned_cpu(dice_).add("type", "cpu").add("memory.size", "8 GiB"));
    declare("root", Mapping().add("type", "root_complex"));
    declare("iommu",
            tuned_iommu(dice_).add("type", "iommu").add("parent", "root").add("mode", mode));
  }

  void add_switch() {
    Node& node = add_node("switch", system_.switches.size());
    node.redirects = dice_.one_in(3);
    system_.switches.push_back(&node);
    attach(node, Mapping().add("type", "switch").add("acs_redirect", node.redirects));
  }

  void add_gpu() {
    Node& gpu = add_node("gpu", system_.gpus.size());
    gpu.is_gpu = true;
    gpu.memory_bytes = dice_.pick<std::uint64_t>({0, 512 * KiB, MiB, 4 * MiB, GiB, GiB});
    const bool is_small = gpu.memory_bytes > 0 && gpu.memory_bytes < GiB;
    gpu.page_size = dice_.pick({4 * KiB, 64 * KiB, is_small ? 4 * KiB : 2 * MiB});
    // An integrated GPU's own buffers cannot be bounced.
    gpu.is_narrow = dice_.one_in(5) && (system_.translates || !gpu.is_integrated());
    system_.gpus.push_back(&gpu);
    add_device(gpu, tuned_gpu(dice_).add("type", "gpu").add("page_size", gpu.page_size));
  }

  void add_fpga() {
    Node& fpga = add_node("fpga", system_.devices.size() - system_.gpus.size());
    fpga.memory_bytes = GiB;
    fpga.page_size = 2 * MiB;
    fpga.is_narrow = dice_.one_in(3);
    add_device(fpga, tuned_fpga(dice_).add("type", "fpga"));
  }

  void add_device(Node& device, Mapping keys) {
    const bool is_odd_one_out = dice_.one_in(8);
    device.is_separate = (system_.design == "separate") != is_odd_one_out;
    if (dice_.one_in(6)) add_host_link(device);
    const bool has_ats = dice_.one_in(3) || system_.design == "svm";
    device.uses_ats = system_.translates && (has_ats || device.is_coherent);
    device.has_cache = device.is_coherent && dice_.one_in(2);
    system_.devices.push_back(&device);
    attach(device, keys.add("memory.size", device.memory_bytes)
                       .add_if(device.is_narrow, "address_bits", 32)
                       .add_if(has_ats, "ats", true)
                       .add_if(device.has_cache, "cache.size", "4K")
                       .add_if(is_odd_one_out, "address_space",
                               device.is_separate ? "separate" : "unified"));
  }

  void add_host_link(Node& device) {
    device.host_link = "cpu_" + device.name;
    device.is_coherent = dice_.one_in(2);
    link(device.host_link, "cpu, " + device.name, device.is_coherent);
  }

  void add_fabric(const std::string& name) {
    std::vector<Node*> members;
    for (Node& node : system_.nodes) {
      const bool is_device = node.page_size != 0;
      if (is_device && node.fabric.empty() && !dice_.one_in(3)) members.push_back(&node);
    }
    if (members.size() < 2) return;
    std::string names;
    for (Node* member : members) {
      member->fabric = name;
      names += (names.empty() ? "" : ", ") + member->name;
    }
    link(name, names, false);
  }

  Mapping driver() {
    system_.peer_copies = dice_.pick({"auto", "auto", "staged", "direct"});
    return tuned_driver(dice_)
        .add("driver.peer_copies", system_.peer_copies)
        .add_if(system_.pins_low, "driver.pinned_zone", "low");
  }

  Node& add_node(std::string_view type, std::size_t number) {
    const bool is_at_root = system_.switches.empty() || dice_.one_in(4);
    return system_.nodes.emplace_back(Node{fmt::format("{}{}", type, number),
                                           is_at_root ? nullptr : dice_.pick(system_.switches)});
  }

  void attach(const Node& node, Mapping keys) {
    declare(node.name, keys.add("parent", node.parent != nullptr ? node.parent->name : "root")
                           .add("link", tuned_link(dice_).text()));
  }

  void declare(const std::string& name, const Mapping& keys) {
    nodes_ += fmt::format("    {}: {}\n", name, keys.text());
  }

  void link(const std::string& name, const std::string& members, bool is_coherent) {
    links_.add(name, tuned_direct_link(dice_)
                         .add("between", "[" + members + "]")
                         .add_if(is_coherent, "coherent", true)
                         .text());
  }

  System& system_;
  Dice& dice_;
  std::string nodes_;
  Mapping links_;
};

}  // namespace

System::System(Dice& dice) { SystemBuilder(*this, dice).build(); }

}  // namespace uvasim::properties
