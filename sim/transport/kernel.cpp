#include "sim/transport/kernel.hpp"

#include <cstdlib>

#include "sim/base/diagnostics.hpp"
#include "sim/transport/systemc.hpp"

// The library refers to sc_main even in a program that has a main of its own.
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return EXIT_FAILURE; }

namespace uvasim {

// The library's static objects point into its first context, so that one is kept, and never run.
Kernel::FreshContext::FreshContext()
    : first(sc_core::sc_get_curr_simcontext()), first_scale(std::exchange(time_scale, {})) {
  sc_core::sc_curr_simcontext = new sc_core::sc_simcontext;
}

Kernel::FreshContext::~FreshContext() {
  // Looking for the next time frees the cancelled notifications, which the destructor does not.
  sc_core::sc_time unused;
  sc_core::sc_curr_simcontext->next_time(unused);
  delete sc_core::sc_curr_simcontext;
  sc_core::sc_curr_simcontext = first;
  time_scale = first_scale;
}

Kernel::Kernel() {
  scheduler_.set_halt([this] {
    has_halted_ = true;
    sc_core::sc_pause();
  });
}

bool Kernel::run(Time until) {
  has_halted_ = false;
  const auto has_more = [this] {
    return !has_halted_ && !scheduler_.is_stopped() &&
           sc_core::sc_get_status() == sc_core::SC_PAUSED && sc_core::sc_pending_activity();
  };
  do {  // another module may pause the kernel
    sc_core::sc_start(to_systemc(until - scheduler_.now()), sc_core::SC_EXIT_ON_STARVATION);
  } while (has_more() &&
           to_systemc(until - scheduler_.now()) > sc_core::sc_time_to_pending_activity());
  scheduler_.rethrow();
  if (!scheduler_.is_stopped() && sc_core::sc_get_status() == sc_core::SC_STOPPED) {
    throw InputError({}, "an external device's model called sc_stop() before the steps had ended");
  }
  return !has_more();
}

void Kernel::end() {
  if (!sc_core::sc_end_of_simulation_invoked()) sc_core::sc_curr_simcontext->end();
}

}  // namespace uvasim
