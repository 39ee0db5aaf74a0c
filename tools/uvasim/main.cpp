#include "uvasim/command.hpp"

int main(int argc, char** argv) { return uvasim::api::run_command_line(argc, argv); }
