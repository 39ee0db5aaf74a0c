#include <map>

#include "models/hardware/translation/tlb_prefetcher.hpp"

namespace uvasim {
namespace {

/// Follows one stream in each space, once two misses in a row are the same distance apart.
class StridePrefetcher : public TlbPrefetcher {
 public:
  explicit StridePrefetcher(std::uint32_t degree) : degree_(degree) {}

  std::int64_t on_miss(SpaceId space, std::int64_t page) override {
    Stream& stream = streams_[space];
    const std::int64_t distance = page - stream.last_page;
    stream.last_page = page;
    // The pages that were fetched ahead do not miss.
    if (distance == stream.stride || distance == stream.stride * (degree_ + 1))
      return stream.stride;
    stream.stride = distance;
    return 0;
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
