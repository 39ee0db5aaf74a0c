#include <ostream>

#include "sim/formats/cuda/compiler.hpp"
#include "sim/host/files.hpp"
#include "tools/uvasim/outputs.hpp"

namespace uvasim::cli {
namespace {

const Option output_option{"--output", "FILE", "Write the PTX here, not to standard output",
                           PathUse::written_or_dash};

ExitStatus compile_module(const Arguments& arguments) {
  const Outputs outputs(arguments);
  const Word& input = arguments.operands.front();
  const SourceFile ptx = cuda::compile(*read_source(input.text, input.where), input.where);
  outputs.write(arguments.has(output_option) ? "" : ptx.text,
                {{output_option, [&](std::ostream& out) { out << ptx.text; }}});
  return ExitStatus::done;
}

const CommandRegistration compile_registration(
    Purpose::look_up, {"compile",
                       "Print the PTX that a .cu module runs as",
                       {{"FILE", "kernels in CUDA C", true, PathUse::read}},
                       {output_option},
                       compile_module});

}  // namespace
}  // namespace uvasim::cli
