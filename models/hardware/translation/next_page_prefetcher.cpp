#include "models/hardware/translation/tlb_prefetcher.hpp"

namespace uvasim {
namespace {

/// Fetches the pages behind each miss.
class NextPagePrefetcher : public TlbPrefetcher {
 public:
  explicit NextPagePrefetcher(std::uint32_t degree) : degree_(degree) {}

  void on_miss(const Miss& miss, std::vector<VirtualAddress>& guesses) override {
    for (std::uint64_t ahead = 1; ahead <= degree_; ++ahead)
      guesses.push_back(miss.page + ahead * miss.page_size);
  }

 private:
  std::uint32_t degree_;
};

const bool next_page_is_registered = TlbPrefetchers::add<NextPagePrefetcher>("next_page");

}  // namespace
}  // namespace uvasim
