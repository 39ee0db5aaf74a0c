#include "tests/models/bench.hpp"

#include <stdexcept>

#include "models/machine/simulation.hpp"
#include "tests/models/statistic.hpp"

#ifndef UVASIM_TEST_THREADS
#define UVASIM_TEST_THREADS 1
#endif

namespace uvasim::testing {

Counter Outcome::count(const std::string& statistic) const { return counter(stats, statistic); }

double Outcome::nanoseconds(const std::string& statistic) const {
  for (const Statistic& each : stats) {
    if (each.name == statistic) return std::get<double>(each.value);
  }
  throw std::out_of_range("no statistic " + statistic);
}

std::optional<std::uint64_t> Outcome::address(const std::string& buffer,
                                              const std::string& device) const {
  for (const BufferResult& each : buffers) {
    for (const auto& [side, start] : each.addresses) {
      if (each.name == buffer && side == device) return start;
    }
  }
  return std::nullopt;
}

const StepResult& Outcome::step(const std::string& step_name, std::uint64_t index) const {
  for (const StepResult& each : steps) {
    if (each.name == step_name && each.index == index) return each;
  }
  throw std::out_of_range("no step " + step_name);
}

Names Outcome::implicit_copies() const {
  Names copies;
  for (const StepResult& each : steps) {
    if (each.implicit) copies.push_back(each.detail);
  }
  return copies;
}

std::string Outcome::complaints() const {
  std::string text;
  for (const Fault& fault : faults) text += fault.step + ": " + fault.message + "\n";
  for (const Mismatch& mismatch : mismatches)
    text += mismatch.step + ": " + mismatch.message + "\n";
  return text;
}

scenario::Scenario load(const std::string& text, const Settings& settings) {
  std::string whole = text + "\nmodules: [kernels.ptx]\n";
  if (text.find("platform:") == std::string::npos) whole += "platform: platform.yaml\n";
  return scenario::load_scenario(SourceFile{UVASIM_SOURCE_DIR "/tests/models/case.yaml", whole},
                                 {.settings = settings}, settings_catalogue());
}

Settings operator+(Settings first, const Settings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Outcome attempt(const std::string& text, const Settings& settings, Mode mode) {
  scenario::Scenario loaded = load(text, settings);
  if (mode == Mode::one_shot) loaded.lifetime = scenario::Lifetime::one_shot;
  return {
      simulate(loaded, {.functional = mode == Mode::functional, .threads = UVASIM_TEST_THREADS})};
}

Outcome run(const std::string& text, const Settings& settings, Mode mode) {
  Outcome outcome = attempt(text, settings, mode);
  CAPTURE(settings, mode);
  INFO(text << "\n" << outcome.complaints());
  REQUIRE(name_of(outcome.status) == "ok");
  return outcome;
}

Fault fault_of(const std::string& text, const Settings& settings, Mode mode) {
  const Outcome outcome = attempt(text, settings, mode);
  CAPTURE(settings, mode);
  INFO(text << "\n" << outcome.complaints());
  REQUIRE(name_of(outcome.status) == "fault");
  REQUIRE(outcome.faults.size() == 1);
  return outcome.faults.front();
}

}  // namespace uvasim::testing
