#pragma once

#include <iosfwd>

#include "sim/base/result/view.hpp"
#include "tools/teaching/litmus/analysis.hpp"

namespace uvasim::litmus {

view::Page page_of(const Test& test, const Analysis& analysis);
void write_json(std::ostream& out, const Test& test, const Analysis& analysis);

}  // namespace uvasim::litmus
