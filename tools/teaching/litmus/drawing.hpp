#pragma once

#include <span>
#include <string>

#include "sim/base/result/view.hpp"
#include "tools/teaching/litmus/cycles.hpp"

namespace uvasim::litmus {

/// "a", "b", ...: what a diagram and the text beside it call an event that is not initial.
std::string tag_of(const EventGraph& graph, std::size_t event);

/// The events by thread, the cycle marked, and what else passes between threads.
view::Diagram draw(const Execution& execution, const Orders& orders, std::span<const Edge> cycle);

}  // namespace uvasim::litmus
