#include <map>

#include "models/hardware/translation/tlb_prefetcher.hpp"

namespace uvasim {
namespace {

/// Follows one stream in each space, once two misses in a row are the same distance apart.
class StridePrefetcher : public TlbPrefetcher {
 public:
  explicit StridePrefetcher(std::uint32_t degree) : degree_(degree) {}

  void on_miss(const Miss& miss, std::vector<VirtualAddress>& guesses) override {
    Stream& stream = streams_[miss.space];
    const auto page = static_cast<std::int64_t>(miss.page.value / miss.page_size);
    const std::int64_t distance = page - std::exchange(stream.last_page, page);
    // The pages that were fetched ahead do not miss.
    if (distance != stream.stride && distance != stream.stride * (degree_ + 1)) {
      stream.stride = distance;
      return;
    }
    for (std::int64_t ahead = 1; stream.stride != 0 && ahead <= degree_; ++ahead)
      guesses.push_back(
          {static_cast<std::uint64_t>(page + ahead * stream.stride) * miss.page_size});
  }

 private:
  struct Stream {
    std::int64_t last_page = 0;
    std::int64_t stride = 0;
  };

  std::int64_t degree_;
  std::map<SpaceId, Stream> streams_;
};

const bool stride_is_registered = TlbPrefetchers::add<StridePrefetcher>("stride");

}  // namespace
}  // namespace uvasim
