#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "sim/formats/scenario/data/elements.hpp"
#include "sim/formats/scenario/scenario.hpp"

namespace uvasim::scenario {

/// The buffer that a name stands for at some point in the steps.
struct Binding {
  BufferIndex index = 0;
  BufferShape shape;
  bool allocated = true;  // false once it is freed, when the name is a dangling pointer
};

/// All of a scenario's buffers, and what each name means so far in one thread. Every `alloc` step
/// has a buffer of its own, and gives its name to it each time that it runs.
class BufferTable {
 public:
  const std::vector<Buffer>& all() const { return buffers_; }

  /// Adds a buffer that exists before time zero.
  void declare(Buffer buffer, const BufferShape& shape);
  /// A module's variable, of which each process has its own. It is added when first named.
  const Binding& symbol(Buffer buffer, const BufferShape& shape);
  void set_fill(BufferIndex index, std::shared_ptr<const Fill> fill);

  /// Announces that some step allocates this name, so that its meaning can change.
  void expect_alloc(const std::string& name);
  bool is_allocated_by_step(std::string_view name) const;
  /// Runs the `alloc` step that has these keys.
  BufferIndex allocate(const Yaml& keys, Buffer buffer, const BufferShape& shape);
  void release(std::string_view name);

  /// Lets the other threads name the buffer that an `alloc` step of this one makes.
  void share(const Yaml& keys, Buffer buffer, const BufferShape& shape);
  /// Gives each name the meaning that it has before the thread's first step.
  void start_thread(std::size_t thread);
  /// Whether the name means nothing in this thread because it could mean several others' buffers.
  bool is_ambiguous(std::string_view name) const { return ambiguous_.contains(name); }

  /// Null if the name means nothing yet.
  const Binding* find(std::string_view name);
  std::vector<std::string> names() const;

  /// How often a name whose meaning can change was looked up, and how often a meaning changed.
  std::uint64_t changeable_uses() const { return changeable_uses_; }
  std::uint64_t changes() const { return changes_; }

 private:
  using Bindings = std::map<std::string, Binding, std::less<>>;
  struct Shared {
    std::size_t thread = 0;
    Binding binding;
  };

  BufferIndex buffer_of_step(const Yaml& keys, Buffer buffer);

  std::vector<Buffer> buffers_;
  Bindings declared_;
  Bindings bindings_;
  std::map<std::tuple<std::size_t, std::size_t, std::string>, Binding> symbols_;
  std::size_t thread_ = 0;
  // By thread too, since an alias can give several threads the same steps.
  std::map<std::pair<std::size_t, const Yaml*>, BufferIndex> alloc_steps_;
  std::map<std::string, std::vector<Shared>> shared_;
  std::set<std::string, std::less<>> ambiguous_;
  std::set<std::string, std::less<>> allocated_names_;
  std::set<std::string> allocated_stems_;  // of names that go on with a value
  std::uint64_t changeable_uses_ = 0;
  std::uint64_t changes_ = 0;
};

}  // namespace uvasim::scenario
