#include "models/hardware/translation/translation.hpp"

#include "sim/base/lookup.hpp"

namespace uvasim {

void declare_page_size(SettingsDeclarer& declarer, std::string_view key, std::uint64_t& size,
                       std::string_view meaning, bool optional) {
  declarer.size(key, size, {optional ? 0.0 : base_page_size, GiB, true}, meaning);
  declarer.require(is_among(size, page_sizes) || size == 0, {key},
                   "a page is 4, 16 or 64 KiB, 2 MiB or 1 GiB");
}

}  // namespace uvasim
