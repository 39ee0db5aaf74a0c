#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <new>
#include <system_error>

#include "sim/base/floating_point.hpp"
#include "sim/base/text.hpp"
#include "sim/host/huge_heap.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/parser.hpp"
#include "uvasim/command.hpp"

namespace uvasim::cli {
namespace {

ExitStatus dispatch(int argc, char** argv) {
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const std::vector<Command> commands = all_commands();
    const Invocation invocation = parse_command_line(words, commands);
    if (invocation.command != nullptr) return invocation.command->run(invocation.arguments);
    print(invocation.answer);
    return ExitStatus::done;
  } catch (const InputError& error) {
    std::cerr << printable(error.what(), "\n\t") << '\n';
    return ExitStatus::bad_input;
  } catch (const std::bad_alloc&) {
    std::cerr << "error: this computer has too little free memory for the simulation; make its "
                 "buffers, caches or TLBs smaller, or use fewer devices or steps\n";
  } catch (const std::system_error& error) {
    std::cerr << "error: " << printable(error.what(), "\n\t") << '\n';
  } catch (const std::exception& error) {
    std::cerr << "internal error: " << printable(error.what(), "\n\t") << '\n';
  }
  return ExitStatus::host_failure;
}

}  // namespace
}  // namespace uvasim::cli

int uvasim::api::run_command_line(int argc, char** argv) {
  const DefaultFloatingPoint arithmetic;
  // A closed pipe or a limit on file size then fails a write, and we can tidy up.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Or else the next file that we open would take the place of a closed stream.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  prefer_huge_heap();
  return static_cast<int>(cli::dispatch(argc, argv));
}
