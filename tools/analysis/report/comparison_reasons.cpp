#include "tools/analysis/report/comparison_reasons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "sim/base/text.hpp"

namespace uvasim::report {
namespace {

constexpr double notable_factor = 1.2;  // between two counts
constexpr std::size_t most_pieces_of_evidence = 2;

const TimeShare& share_in(const ComparedDesign& design, Activity activity) {
  static const TimeShare none;
  const auto found = std::ranges::find(design.breakdown, activity, &TimeShare::activity);
  return found != design.breakdown.end() ? *found : none;
}

std::optional<Cause> main_cause(const TimeShare& rival, const TimeShare& winner) {
  std::optional<Cause> greatest;
  Time grown{};  // other causes may have shrunk, and only passed their blame on
  for (Cause cause : rival.causes) {
    for (const Cause& same : winner.causes) {
      if (same.limit == cause.limit) cause.time -= same.time;
    }
    grown += std::max(cause.time, Time::zero());
    if (!greatest || cause.time > greatest->time) greatest = std::move(cause);
  }
  const Time all = std::max(grown, rival.time - winner.time);
  return greatest && 5 * greatest->time >= 3 * all ? greatest : std::nullopt;
}

bool is_notably_more(std::uint64_t amount, std::uint64_t other) {
  return static_cast<double>(amount) > notable_factor * static_cast<double>(other);
}

/// The name under which `rival` has the most bytes beyond `winner`'s, if that is notable.
std::optional<std::string> largest_excess(const Amounts<std::uint64_t>& rival,
                                          const Amounts<std::uint64_t>& winner) {
  std::optional<std::string> largest;
  std::uint64_t most = 0;
  for (const auto& [name, bytes] : rival) {
    if (!is_notably_more(bytes, winner.of(name)) || bytes - winner.of(name) <= most) continue;
    most = bytes - winner.of(name);
    largest = name;
  }
  return largest;
}

bool is_of_faults(const Excess& loss) {
  return loss.activity == Activity::faults ||
         (loss.cause && loss.cause->limit == Limit::cpu_faults);
}
bool is_of_links(const Excess& loss) {
  return loss.cause &&
         (loss.cause->limit == Limit::link || loss.cause->limit == Limit::direct_link);
}
bool is_of_drivers_bytes(const Excess& loss) {
  return is_paging(loss.activity) || loss.activity == Activity::staging ||
         loss.activity == Activity::copy_between_devices;
}

/// The counts in which the rival does notably worse, of those that bear on its `losses`.
std::vector<std::string> evidence_against(const ComparedDesign& rival, const ComparedDesign& winner,
                                          std::span<const Excess> losses) {
  const auto bears = [&](bool (*is_so)(const Excess&)) {
    return std::ranges::any_of(losses, is_so);
  };
  const auto against = [](std::uint64_t amount, const std::string& text) {
    return amount > 0 ? fmt::format(" (against {})", text) : "";
  };
  std::vector<std::string> evidence;
  if (bears(is_of_faults) && is_notably_more(rival.page_faults, winner.page_faults)) {
    evidence.push_back(count_of(rival.page_faults, "page fault") +
                       against(winner.page_faults, std::to_string(winner.page_faults)));
  }
  if (const auto link = largest_excess(rival.link_bytes, winner.link_bytes);
      link && bears(is_of_links)) {
    const std::uint64_t fewer = winner.link_bytes.of(*link);
    evidence.push_back(fmt::format("{} over the {} link{}",
                                   format_bytes(rival.link_bytes.of(*link)), *link,
                                   against(fewer, format_bytes(fewer))));
  }
  if (const auto way = largest_excess(rival.driver_bytes, winner.driver_bytes);
      way && bears(is_of_drivers_bytes)) {
    const std::uint64_t fewer = winner.driver_bytes.of(*way);
    evidence.push_back(fmt::format("{} {}{}", format_bytes(rival.driver_bytes.of(*way)), *way,
                                   against(fewer, format_bytes(fewer))));
  }
  evidence.resize(std::min(evidence.size(), most_pieces_of_evidence));
  return evidence;
}

}  // namespace

std::vector<Excess> excesses_of(const ComparedDesign& rival, const ComparedDesign& winner) {
  std::vector<Excess> excesses;
  for (std::size_t index = 0; index < activity_count; ++index) {
    const auto activity = static_cast<Activity>(index);
    if (activity == Activity::period) continue;  // it only takes up what the work leaves
    const TimeShare& own = share_in(rival, activity);
    const TimeShare& other = share_in(winner, activity);
    const bool overlaps_less = activity == Activity::kernel && 2 * other.work > 3 * other.time &&
                               2 * (own.work - other.work) < own.time - other.time;
    excesses.push_back({activity, own.time - other.time,
                        overlaps_less ? std::nullopt : main_cause(own, other), overlaps_less});
  }
  std::ranges::stable_sort(excesses, std::greater(), &Excess::time);
  return excesses;
}

// The largest loss; then the next, and the largest gain, if they are a quarter of it or more.
std::string describe_losses(const ComparedDesign& rival, const ComparedDesign& winner,
                            const std::string& metric) {
  std::vector<Excess> excesses = excesses_of(rival, winner);
  if (metric != time_metric && metric != one_shot_metric)
    std::erase_if(excesses, [](const Excess& each) { return each.activity == Activity::warm_up; });
  const Excess& largest = excesses.front();
  if (largest.time <= Time{}) return "";
  const Time notable = largest.time / 4;
  const std::span losses(excesses.data(), excesses[1].time > notable ? 2 : 1);

  std::string text =
      fmt::format("spends {} more on {}", format_time(largest.time), describe(largest.activity));
  if (largest.cause && largest.cause->limit != Limit::calls) {
    text += fmt::format(" (mostly for {})", largest.cause->description);
  }
  if (largest.overlaps_less) text += " (mostly since fewer run side by side)";
  if (losses.size() > 1) {
    text += fmt::format(" and {} more on {}", format_time(losses[1].time),
                        describe(losses[1].activity));
  }
  if (const Excess& gain = excesses.back(); - gain.time > notable) {
    text += fmt::format(", but {} less on {}", format_time(-gain.time), describe(gain.activity));
  }
  const std::vector<std::string> evidence = evidence_against(rival, winner, losses);
  return evidence.empty() ? text : text + ", with " + list_of(evidence);
}

}  // namespace uvasim::report
