#pragma once

namespace uvasim::api {

/// All of the `uvasim` command, with the policies and models that the program has added. Call it
/// once, with main's arguments, and return what it does: it forks, handles signals, and may start
/// the program again.
int run_command_line(int argc, char** argv);

}  // namespace uvasim::api
