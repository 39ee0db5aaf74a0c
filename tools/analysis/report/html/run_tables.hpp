#pragma once

#include "sim/base/result/result.hpp"
#include "tools/analysis/report/profile.hpp"

namespace uvasim::report::html {

view::Table steps_table(const Result& result);
view::Table buffers_table(const Result& result, const Profile& profile);
view::Table kernels_table(const Result& result, const Profile& profile);
view::Table statistics_table(const Result& result);
view::Table settings_table(const Result& result);

}  // namespace uvasim::report::html
