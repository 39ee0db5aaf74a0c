#include "uvasim/device_model.hpp"

#include <utility>

#include "models/hardware/external/external_device.hpp"
#include "models/machine/simulation.hpp"
#include "tools/library/api/new_names.hpp"

namespace uvasim::api {

const std::string& Slot::name() const { return device_->node_name; }

std::uint64_t Slot::setting(const std::string& key) const {
  const external::ExternalSettings& settings = device_->settings;
  if (const auto* value = find_in(settings.of_models, settings.model + "." + key)) return *value;
  throw std::out_of_range(fmt::format("the model '{}' has no setting '{}'", settings.model, key));
}

void Slot::add_statistic(const std::string& key, std::uint64_t& counter,
                         const std::string& meaning) {
  device_->add_statistic(key, counter, meaning);
}

void Slot::interrupt(std::uint32_t vector) { device_->interrupts.raise(vector); }

tlm::tlm_initiator_socket<>& Slot::bar_socket() { return device_->bar_socket(); }

tlm::tlm_target_socket<>& Slot::dma_socket() { return device_->dma_socket(); }

void Slot::keep(std::shared_ptr<void> part) { device_->keep(std::move(part)); }

void add_device_model(const std::string& name, std::function<std::shared_ptr<void>(Slot&)> make,
                      const std::vector<ModelSetting>& settings) {
  require_new_name(name, "device model", external::model_names());
  external::Model model{checked_settings(settings)};
  model.make = [make = std::move(make)](external::ExternalDevice& device) {
    Slot slot(device);
    return make(slot);
  };
  external::models()[name] = std::move(model);
  renew_settings_catalogue();
}

}  // namespace uvasim::api
