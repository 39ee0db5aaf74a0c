#include "uvasim/workload.hpp"

#include <stdexcept>
#include <utility>

#include "tools/library/api/yaml_entries.hpp"

namespace uvasim::api {

Workload Workload::from_file(std::string file_or_name) {
  Workload workload;
  workload.name_ = std::move(file_or_name);
  workload.is_file_ = true;
  return workload;
}

Workload Workload::from_yaml(std::string text, std::string name) {
  Workload workload;
  workload.name_ = std::move(name);
  workload.given_text_ = std::move(text);
  return workload;
}

Workload& Workload::add_param(const std::string& name, const std::string& value) {
  return append(params_, mapping_entry(name, value));
}

Workload& Workload::add_module(const std::string& file) {
  return append(modules_, list_entry(report::json_string(file)));
}

Workload& Workload::add_buffer(const std::string& name, const std::string& yaml) {
  return append(buffers_, mapping_entry(name, yaml));
}

Workload& Workload::add_step(const std::string& yaml) { return append(steps_, list_entry(yaml)); }

Workload& Workload::fill(const std::string& buffer, const void* data, std::size_t bytes) {
  const auto* first = static_cast<const std::byte*>(data);
  fills_[buffer].assign(first, first + bytes);
  return *this;
}

Workload& Workload::keep(const std::string& buffer) {
  kept_.insert(buffer);
  return *this;
}

Workload& Workload::append(std::string& section, const std::string& entry) {
  if (is_file_ || given_text_) {
    throw std::logic_error("nothing can be added to the workload that was given as '" + name_ +
                           "'");
  }
  section += entry;
  return *this;
}

std::string Workload::text() const {
  return given_text_.value_or("version: 1\n" + section("params", params_) +
                              section("modules", modules_) + section("buffers", buffers_) +
                              section("steps", steps_));
}

}  // namespace uvasim::api
