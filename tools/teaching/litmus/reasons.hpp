#pragma once

#include "sim/base/result/view.hpp"
#include "tools/teaching/litmus/refutation.hpp"

namespace uvasim::litmus {

view::Section why_allowed(const Execution& example);
view::Section why_forbidden(const Refutation& refutation);

}  // namespace uvasim::litmus
