#include "sim/base/result/bottleneck.hpp"

#include <fmt/format.h>

#include <cctype>

namespace uvasim {
namespace {

std::string whole_percent(Time part, Time whole) {
  return fmt::format("{:.0f}%", 100 * fraction_of(part, whole));
}

std::string reason_for(const Result& result, const TimeShare& share) {
  if (share.causes.empty()) return "";
  const Cause& cause = share.causes.front();
  if (cause.limit == Limit::calls) {
    return share.time > result.time_in(Activity::driver_call)
               ? ", and the devices keep up with them: the host cannot issue work fast enough"
               : ": there is too little work for each call";
  }
  if (cause.limit == Limit::submission) return ", limited by " + cause.description;

  const LimitKind kind = kind_of(cause.limit);
  const bool is_software = kind == LimitKind::service || kind == LimitKind::overhead;
  const bool moves_pages = is_paging(share.activity) && !is_software;
  const bool is_for_each_piece = is_copy(share.activity) && kind >= LimitKind::stall &&
                                 result.count("driver.staged_bytes") > 0;
  return fmt::format(", limited by {}{} for {} of that{}",
                     moves_pages ? "moving pages, which wait for " : "", cause.description,
                     whole_percent(cause.time, share.time),
                     is_for_each_piece ? "; each staging buffer pays it anew" : "");
}

}  // namespace

std::string describe_bottleneck(const Result& result) {
  if (!result.limiting) return "";
  const TimeShare& share = *result.limiting;
  std::string sentence = fmt::format("{} take {} of the time{}{}.", describe(share.activity),
                                     whole_percent(share.time, result.window()),
                                     result.window() < result.time ? " after the warm-up" : "",
                                     reason_for(result, share));
  sentence[0] = static_cast<char>(std::toupper(sentence[0]));
  return sentence;
}

}  // namespace uvasim
