#include "tools/uvasim/saved_buffers.hpp"

#include "sim/base/lookup.hpp"
#include "sim/formats/scenario/data/arrays.hpp"

namespace uvasim::cli {

SavedBuffers::SavedBuffers(Arguments given) : arguments_(std::move(given)) {
  for (const Word& word : arguments_.all(save_option)) {
    const sweep::Setting parts = sweep::split_setting(word, "BUFFER=FILE.npy, such as c=c.npy");
    if (!contents.try_emplace(parts.path.text).second)
      parts.path.fail("'{}' is saved already", parts.path.text);
    saved_.push_back(
        {parts.path, {save_option.name + " " + parts.path.text, "FILE", "", PathUse::written}});
    arguments_.options.emplace_back(saved_.back().option, parts.value);
  }
}

void SavedBuffers::check(const scenario::Scenario& scenario) {
  for (Saved& each : saved_) {
    const std::string& name = each.buffer.text;
    for (const scenario::Buffer& buffer : scenario.buffers) {
      if (buffer.name == name) each.dtype = buffer.dtype;
    }
    if (each.dtype.empty())
      each.buffer.fail("the scenario has no buffer '{}'{}", name,
                       did_you_mean(name, names_of(scenario.buffers)));
    if (scenario.lifetime == scenario::Lifetime::one_shot)
      each.buffer.fail("a one-shot run frees its buffers, so none is left to save");
  }
}

void SavedBuffers::add_outputs(std::vector<Output>& outputs) const {
  for (const Saved& each : saved_) {
    const std::vector<std::byte>* bytes = find_in(contents, each.buffer.text);
    if (bytes == nullptr || bytes->empty()) continue;
    outputs.push_back({each.option, [&each, bytes](std::ostream& out) {
                         out << scenario::npy_header(each.dtype, bytes->size());
                         out.write(reinterpret_cast<const char*>(bytes->data()),
                                   std::ssize(*bytes));
                       }});
  }
}

void SavedBuffers::require_all() const {
  for (const Saved& each : saved_) {
    if (!contents.contains(each.buffer.text))
      each.buffer.fail("'{}' is not allocated when the run ends, and so was not saved",
                       each.buffer.text);
  }
}

}  // namespace uvasim::cli
