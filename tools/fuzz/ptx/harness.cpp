// PTX text is parsed, decoded and linked, and each kernel that passes is run.

#include "tools/fuzz/harness.hpp"

#include "sim/ptx/inspect/module_text.hpp"
#include "sim/ptx/inspect/plain_names.hpp"
#include "tools/fuzz/kernel_runner.hpp"

void uvasim::fuzz::try_bytes(std::string_view bytes) {
  const auto module = ptx::load_module({"input", std::string(bytes)}, ptx::Checking::on_use);
  std::optional<ptx::ModuleText> text;
  for (const ptx::Kernel& kernel : module->kernels()) {
    ptx::plain_name(kernel.name);
    if (kernel.unsupported) {
      insist(kernel.unsupported->where().file != nullptr, "an error has a place");
      continue;
    }
    run_kernel(*module, kernel);
    if (!text) text.emplace(kernel.where.file);
    text->of(kernel, 0);
    text->spelling_of(kernel, 0);
  }
}
