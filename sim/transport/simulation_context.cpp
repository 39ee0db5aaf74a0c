#include "sim/transport/simulation_context.hpp"

#include <cstdlib>

#include "sim/transport/systemc.hpp"

// The library refers to sc_main even in a program that has a main of its own.
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return EXIT_FAILURE; }

namespace uvasim {

// The library's static objects point into its first context, so that one is kept, and never run.
SimulationContext::SimulationContext() : first_(sc_core::sc_get_curr_simcontext()) {
  sc_core::sc_curr_simcontext = new sc_core::sc_simcontext;
}

SimulationContext::~SimulationContext() {
  // Looking for the next time frees the cancelled notifications, which the destructor does not.
  sc_core::sc_time unused;
  sc_core::sc_curr_simcontext->next_time(unused);
  delete sc_core::sc_curr_simcontext;
  sc_core::sc_curr_simcontext = first_;
}

void SimulationContext::end() {
  if (!sc_core::sc_end_of_simulation_invoked()) sc_core::sc_curr_simcontext->end();
}

}  // namespace uvasim
