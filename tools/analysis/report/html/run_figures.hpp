#pragma once

#include "sim/base/result/result.hpp"
#include "tools/analysis/report/html/document.hpp"
#include "tools/analysis/report/profile.hpp"

/// The data of a run's figures, as the scripts that draw them want it. Times are nanoseconds.
namespace uvasim::report::html {

Json timeline_figure(const Result& result, const Profile& profile);
Json breakdown_figure(const Result& result);
Json busiest_parts_figure(const Result& result, const Profile& profile);
Json topology_figure(const Result& result, const Profile& profile);
Json residency_figure(const Result& result, const Profile& profile);
Json address_figure(const Profile& profile);
Json code_figure(const Result& result, const Profile& profile);

}  // namespace uvasim::report::html
