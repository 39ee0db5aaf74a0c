#include "models/hardware/translation/tlb_prefetcher.hpp"

namespace uvasim {
namespace {

/// Fetches the pages behind each miss.
class NextPagePrefetcher : public TlbPrefetcher {
 public:
  explicit NextPagePrefetcher(std::uint32_t /*degree*/) {}

  std::int64_t on_miss(SpaceId /*space*/, std::int64_t /*page*/) override { return 1; }
};

const bool next_page_is_registered = TlbPrefetchers::add<NextPagePrefetcher>("next_page");

}  // namespace
}  // namespace uvasim
