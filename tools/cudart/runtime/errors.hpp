#pragma once

#include "tools/cudart/client.hpp"

namespace uvasim::cudart {

/// Keeps the thread's last error.
Error note(const link::Reply& reply);

}  // namespace uvasim::cudart
