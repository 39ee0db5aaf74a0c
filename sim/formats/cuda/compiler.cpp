#include "sim/formats/cuda/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>
#include <system_error>

#include "sim/base/text.hpp"
#include "sim/formats/cuda/compiler_messages.hpp"
#include "sim/formats/cuda/dependencies.hpp"
#include "sim/host/embedded_files.hpp"
#include "sim/host/files.hpp"
#include "sim/host/input_watcher.hpp"
#include "sim/host/interruption.hpp"
#include "sim/host/process.hpp"

namespace uvasim::cuda {
namespace {

constexpr const char* compiler_variable = "UVASIM_CUDA_COMPILER";
constexpr int oldest_clang = 14;
constexpr int newest_clang = 30;

// The compiler sees only these names in a temporary folder, never a user's path: nvcc hands its
// arguments to a shell.
constexpr const char* module_copy = "uvasim-module.cu";
constexpr const char* module_folder = "uvasim-beside";  // a link to the module's own folder
constexpr const char* prelude_folder = "workloads/include";
constexpr const char* ptx_file = "uvasim-module.ptx";
constexpr const char* rule_file = "uvasim-module.d";

/// Headers of NVIDIA's toolkit for which the prelude stands in.
constexpr std::array<const char*, 8> toolkit_headers{"cuda.h",
                                                     "cuda_runtime.h",
                                                     "cuda_runtime_api.h",
                                                     "device_launch_parameters.h",
                                                     "device_functions.h",
                                                     "vector_types.h",
                                                     "vector_functions.h",
                                                     "math_functions.h"};

/// This header of libstdc++ has `__attribute__((__noinline__))`, which CUDA's macro would break.
constexpr std::string_view shared_ptr_shim = R"(#pragma push_macro("__noinline__")
#undef __noinline__
#include_next <bits/shared_ptr_base.h>
#pragma pop_macro("__noinline__")
)";

std::filesystem::path choose_compiler(const SourceLocation& named_at) {
  if (const char* chosen = std::getenv(compiler_variable); chosen != nullptr && *chosen != 0) {
    if (const auto path = find_program(chosen)) return *path;
    throw InputError(named_at, "{} is '{}', but there is no such program", compiler_variable,
                     chosen);
  }
  std::vector<std::string> names{"nvcc", "clang"};
  for (int version = newest_clang; version >= oldest_clang; --version) {
    names.push_back(fmt::format("clang-{}", version));
  }
  for (const std::string& name : names) {
    if (const auto path = find_program(name)) return *path;
  }
  throw InputError(named_at,
                   "a .cu module needs clang or nvcc, and neither is on PATH; install clang "
                   "('sudo apt-get install clang'), or name a .ptx module instead");
}

std::vector<std::string> nvcc_arguments() {
  return {"-ptx", "-arch=compute_80", "-std=c++17", "--expt-relaxed-constexpr", "-lineinfo", "-w"};
}

std::vector<std::string> clang_arguments() {
  return {// Optimised PTX 7.0, with line information.
          "-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_80", "-Xclang", "-target-feature",
          "-Xclang", "+ptx70", "-S", "-O3", "-std=c++17", "-gline-tables-only",
          // A kernel means the same on Arm, whose own char is unsigned.
          "-fsigned-char",
          // Errors only, a line each.
          "-w", "-fno-caret-diagnostics", "-fno-color-diagnostics", "-fno-crash-diagnostics",
          // Our prelude, whether or not a toolkit is installed.
          "-nocudainc", "-nocudalib", "--cuda-path=.", "-isystem", prelude_folder, "-include",
          "uvasim_prelude.cuh"};
}

void write_prelude(const TemporaryFolder& folder) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with(prelude_folder)) folder.write(file.path, file.text);
  }
  const std::filesystem::path prelude(prelude_folder);
  for (const char* header : toolkit_headers) folder.write(prelude / header, "");
  folder.write(prelude / "bits/shared_ptr_base.h", shared_ptr_shim);
}

/// The user's name for a file that the compiler mentions, if the file is the user's.
std::optional<std::string> users_name(std::string_view path, const SourceFile& source) {
  if (path.ends_with(module_copy)) return source.name;
  const std::string link = std::string(module_folder) + "/";
  const std::size_t start = path.find(link);
  if (start == std::string_view::npos) return std::nullopt;
  return resolve_path(std::string(path.substr(start + link.size())), source.name);
}

/// nvcc gives no column; the first thing on the line is the best guess.
std::uint32_t first_column(const SourceFile& file, std::uint32_t line) {
  std::istringstream lines(file.text);
  std::string text;
  while (line > 0 && std::getline(lines, text)) --line;
  return static_cast<std::uint32_t>(text.find_first_not_of(" \t") + 1);
}

/// Points at the user's own line, even if the error shows itself inside a header of ours.
InputError explain_failure(const std::filesystem::path& compiler, const ProgramOutcome& outcome,
                           const SourceFile& source, const SourceLocation& named_at) {
  const std::vector<CompilerMessage> messages = first_error(outcome.errors);
  for (const CompilerMessage& message : messages) {
    const std::optional<std::string> name = users_name(message.file, source);
    if (!name) continue;
    const auto file = *name == source.name ? std::make_shared<const SourceFile>(source)
                                           : read_source(*name, named_at);
    const auto column = message.column > 0 ? message.column : first_column(*file, message.line);
    return {{file, message.line, column}, messages.front().text};
  }
  constexpr std::size_t longest_quote = 1000;
  std::string quote = (outcome.errors + outcome.output).substr(0, longest_quote);
  quote.erase(quote.find_last_not_of('\n') + 1);
  return {named_at, fmt::format("{} could not compile '{}' (exit status {}){}{}", compiler.string(),
                                source.name, outcome.status, quote.empty() ? "" : ":\n", quote)};
}

/// Makes the `.file` directives name the user's files, and nothing that is temporary.
std::string with_users_names(const std::string& ptx, const SourceFile& source) {
  std::istringstream lines(ptx);
  std::string result;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t open = line.find('"');
    const std::size_t close = line.rfind('"');
    if (line.starts_with("\t.file") && open < close) {
      const std::string path = line.substr(open + 1, close - open - 1);
      std::string name =
          users_name(path, source).value_or(path.substr(path.find_last_of("/\"") + 1));
      std::replace_if(
          name.begin(), name.end(), [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
      line = fmt::format("{}\"{}\"", line.substr(0, open), name);
    }
    result.append(line).append("\n");
  }
  return result;
}

/// Our own prelude, the only other source of headers, is a part of the simulator.
void note_headers(const std::string& rule, const SourceFile& source) {
  for (const std::string& path : prerequisites_in(rule)) {
    if (const std::optional<std::string> name = users_name(path, source)) {
      note_ingredient(*name);
    } else if (path.starts_with('/')) {
      note_ingredient(path);
    }
  }
}

std::string compile_with(const std::filesystem::path& compiler, const SourceFile& source,
                         const SourceLocation& named_at) {
  const bool is_nvcc = contains(compiler.filename().string(), "nvcc");
  const InterruptionGuard guard;
  const TemporaryFolder folder;
  folder.write(module_copy, source.text);
  std::filesystem::create_directory_symlink(std::filesystem::absolute(source.name).parent_path(),
                                            folder.path() / module_folder);
  if (!is_nvcc) write_prelude(folder);

  std::vector<std::string> arguments = is_nvcc ? nvcc_arguments() : clang_arguments();
  arguments.insert(arguments.end(),
                   {"-I", module_folder, "-MD", "-MF", rule_file, "-o", ptx_file, module_copy});
  const ProgramOutcome outcome =
      run_program(compiler, arguments, folder.path(), /*is_contained=*/true);
  const std::string ptx = folder.read(ptx_file);
  if (outcome.status != 0 || ptx.empty())
    throw explain_failure(compiler, outcome, source, named_at);
  note_ingredient(compiler);
  note_headers(folder.read(rule_file), source);
  return with_users_names(ptx, source);
}

}  // namespace

SourceFile compile(const SourceFile& source, const SourceLocation& named_at) {
  try {
    const auto make = [&] { return compile_with(choose_compiler(named_at), source, named_at); };
    return {source.name + ".ptx", derived_input(source.name + " as PTX", make)};
  } catch (const std::system_error& error) {
    throw InputError(named_at, "cannot compile '{}': {}", source.name, error.what());
  }
}

}  // namespace uvasim::cuda
