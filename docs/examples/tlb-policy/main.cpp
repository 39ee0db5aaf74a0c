// The uvasim command, with one more replacement policy for its TLBs.

#include <cstdint>
#include <memory>
#include <uvasim/command.hpp>
#include <uvasim/tlb_policy.hpp>
#include <vector>

namespace {

/// Evicts the entry that was used last. In a loop over too many pages, that one is needed latest.
class MostRecentlyUsed : public uvasim::api::TlbPolicy {
 public:
  explicit MostRecentlyUsed(const uvasim::api::TlbShape& shape) : last_way_(shape.sets) {}

  void on_hit(std::uint32_t set, std::uint32_t way) override { last_way_[set] = way; }
  void on_fill(std::uint32_t set, std::uint32_t way) override { last_way_[set] = way; }
  std::uint32_t victim(std::uint32_t set) override { return last_way_[set]; }

 private:
  std::vector<std::uint32_t> last_way_;
};

}  // namespace

int main(int argc, char** argv) {
  uvasim::api::add_tlb_policy("mru", [](const uvasim::api::TlbShape& shape) {
    return std::make_unique<MostRecentlyUsed>(shape);
  });
  return uvasim::api::run_command_line(argc, argv);
}
