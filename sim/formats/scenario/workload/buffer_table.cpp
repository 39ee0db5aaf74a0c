#include "sim/formats/scenario/workload/buffer_table.hpp"

#include <algorithm>

#include "sim/base/lookup.hpp"
#include "sim/formats/scenario/input/names.hpp"

namespace uvasim::scenario {

void BufferTable::declare(Buffer buffer, const BufferShape& shape) {
  bindings_[buffer.name] = declared_[buffer.name] = {buffers_.size(), shape};
  buffers_.push_back(std::move(buffer));
}

const Binding& BufferTable::symbol(Buffer buffer, const BufferShape& shape) {
  const auto [entry, is_new] = symbols_.try_emplace({buffer.process, buffer.module, buffer.name},
                                                    Binding{buffers_.size(), shape});
  if (is_new) buffers_.push_back(std::move(buffer));
  return entry->second;
}

void BufferTable::set_fill(BufferIndex index, std::shared_ptr<const Fill> fill) {
  if (!buffers_[index].fill) buffers_[index].fill = std::move(fill);
}

void BufferTable::expect_alloc(const std::string& name) {
  allocated_names_.insert(name);
  if (const std::size_t end = name.find('$'); end != std::string::npos)
    allocated_stems_.insert(name.substr(0, end));
}

bool BufferTable::is_allocated_by_step(std::string_view name) const {
  return allocated_names_.contains(name) ||
         std::ranges::any_of(allocated_stems_, [name](const std::string& stem) {
           return name.size() > stem.size() && name.starts_with(stem) &&
                  is_digit(name[stem.size()]);
         });
}

BufferIndex BufferTable::buffer_of_step(const Yaml& keys, Buffer buffer) {
  const auto [step, is_new] = alloc_steps_.try_emplace({thread_, &keys}, buffers_.size());
  if (is_new) buffers_.push_back(std::move(buffer));
  return step->second;
}

BufferIndex BufferTable::allocate(const Yaml& keys, Buffer buffer, const BufferShape& shape) {
  const BufferIndex index = buffer_of_step(keys, std::move(buffer));
  bindings_[buffers_[index].name] = {index, shape};
  ++changes_;
  return index;
}

void BufferTable::release(std::string_view name) {
  if (Binding* binding = find_in(bindings_, name)) binding->allocated = false;
  ++changes_;
}

void BufferTable::share(const Yaml& keys, Buffer buffer, const BufferShape& shape) {
  const BufferIndex index = buffer_of_step(keys, std::move(buffer));
  shared_[buffers_[index].name].push_back({thread_, {index, shape}});
}

void BufferTable::start_thread(std::size_t thread) {
  thread_ = thread;
  bindings_ = declared_;
  ambiguous_.clear();
  const auto is_own = [&](const Shared& shared) { return shared.thread == thread; };
  for (const auto& [name, makers] : shared_) {
    if (declared_.contains(name) || std::ranges::any_of(makers, is_own)) continue;
    if (makers.size() == 1) {
      bindings_[name] = makers.front().binding;
    } else {
      ambiguous_.insert(name);
    }
  }
}

const Binding* BufferTable::find(std::string_view name) {
  if (is_allocated_by_step(name)) ++changeable_uses_;
  return find_in(bindings_, name);
}

std::vector<std::string> BufferTable::names() const { return names_in(bindings_); }

}  // namespace uvasim::scenario
