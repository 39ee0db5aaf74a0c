#include "tools/analysis/profile/counter_sampler.hpp"

#include <algorithm>
#include <utility>

namespace uvasim::profile {

using report::Series;

CounterSampler::CounterSampler(const Environment& environment, const Machine& machine)
    : statistics_(environment.statistics), machine_(machine), links_(machine.link_use()) {
  for (std::size_t link = 0; link < links_.size(); ++link) {
    follow_link(link, " down", &LinkUse::downstream_bytes, &LinkUse::downstream_busy);
    follow_link(link, " up", &LinkUse::upstream_bytes, &LinkUse::upstream_busy);
  }
  for (const Statistic& statistic : statistics_.snapshot()) {
    const std::string& name = statistic.name;
    if (!name.ends_with("tlb.misses") && !name.ends_with(".atc.misses")) continue;
    series_.push_back({Series::Kind::tlb_misses, name.substr(0, name.rfind('.'))});
    follow([&counters = tlb_misses_[name]] {
      Counter sum = 0;
      for (const Counter* counter : counters) sum += *counter;
      return static_cast<double>(sum);
    });
  }
  for (const Resource& resource : environment.resources) {
    series_.push_back({Series::Kind::busy_nanoseconds, resource.description});
    follow([busy = resource.busy] { return to_nanoseconds(busy()); });
  }
  find_tlbs();
  extend_to(1);
}

void CounterSampler::find_tlbs() {
  for (auto& [name, counters] : tlb_misses_) counters = statistics_.counters_of(name);
}

void CounterSampler::follow(std::function<double()> total, Amounts amounts) {
  probes_.push_back({series_.size() - 1, amounts, std::move(total)});
}

void CounterSampler::follow_link(std::size_t link, const char* way, std::uint64_t LinkUse::*bytes,
                                 Time LinkUse::*busy) {
  const std::string& name = links_[link].name;
  const bool is_in_tree = name.find('.') == std::string::npos;
  series_.push_back({Series::Kind::link_bytes, name + (is_in_tree ? " link" : "") + way});
  follow([this, link, bytes] { return static_cast<double>(links_[link].*bytes); });
  follow([this, link, busy] { return to_nanoseconds(links_[link].*busy); },
         &Series::wire_nanoseconds);
}

void CounterSampler::read() {
  links_ = machine_.link_use();
  for (Probe& probe : probes_) {
    const double total = probe.total();
    const double amount = total - std::exchange(probe.last, total);
    amounts_of(probe).back() += amount;
    if (probe.amounts == &Series::amounts) series_[probe.series].in_window += amount;
  }
}

void CounterSampler::start_afresh() {
  links_ = machine_.link_use();
  for (Probe& probe : probes_) probe.last = probe.total();
  for (Series& series : series_) series.in_window = 0;
}

void CounterSampler::halve() {
  for (const Probe& probe : probes_) {
    std::vector<double>& amounts = amounts_of(probe);
    for (std::size_t index = 1; index < amounts.size(); ++index) {
      const double amount = std::exchange(amounts[index], 0);
      amounts[index / 2] += amount;
    }
    amounts.resize((amounts.size() + 1) / 2);
  }
}

void CounterSampler::extend_to(std::size_t intervals) {
  for (const Probe& probe : probes_) amounts_of(probe).resize(intervals);
}

std::vector<Series> CounterSampler::take() {
  probes_.clear();
  std::erase_if(
      series_, [](const Series& series) { return *std::ranges::max_element(series.amounts) <= 0; });
  return std::move(series_);
}

}  // namespace uvasim::profile
