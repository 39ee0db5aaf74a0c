// A scenario is loaded, its settings are checked, and its first steps are worked out.

#include "tools/fuzz/harness.hpp"

#include <filesystem>

#include "models/machine/machine_settings.hpp"
#include "models/machine/simulation.hpp"
#include "sim/formats/scenario/input/yaml.hpp"
#include "sim/host/embedded_files.hpp"
#include "sim/host/input_watcher.hpp"

namespace uvasim::fuzz {
namespace {

/// Every file is the shipped one of the same name, or else empty. So is a compiler's output, and
/// none is run.
struct ShippedFilesOnly : InputWatcher {
  std::optional<std::string> stand_in(const std::string& path) override {
    const std::string end = "/" + std::filesystem::path(path).filename().string();
    for (const EmbeddedFile& file : embedded_files()) {
      if (file.path.ends_with(end)) return UVASIM_SOURCE_DIR "/" + std::string(file.path);
    }
    return "/dev/null";
  }
};

/// Traces are streamed, so nothing stands in for them. An escape could spell the word.
bool may_name_trace(std::string_view bytes) {
  return bytes.find("trace") != std::string_view::npos ||
         bytes.find_first_of(std::string_view("\\\0", 2)) != std::string_view::npos;
}

}  // namespace

void try_bytes(std::string_view bytes) {
  constexpr int most_steps = 100;
  const SourceFile source{"input.yaml", std::string(bytes)};
  if (may_name_trace(bytes)) {
    scenario::YamlDocument(std::make_shared<const SourceFile>(source)).parse();
    return;
  }
  ShippedFilesOnly files;
  const scenario::Scenario loaded = scenario::load_scenario(source, {}, settings_catalogue());
  const MachineSettings settings(loaded.platform);
  for (const scenario::Thread& thread : loaded.threads) {
    scenario::StepCursor steps(thread.steps);
    for (int count = 0; count < most_steps && steps.next() != nullptr;) ++count;
  }
}

}  // namespace uvasim::fuzz
