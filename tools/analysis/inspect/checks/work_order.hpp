#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tools/analysis/inspect/checks/agents.hpp"

namespace uvasim::inspect {

/// A host thread, or a command in a stream.
struct Actor {
  Knowledge known;
  std::uint32_t chain = 0;
  std::uint32_t position = 0;    // a thread's moves on whenever another learns of it
  const Agent* agent = nullptr;  // from its first access on

  /// What one knows who has waited for it.
  Knowledge with_itself() const {
    Knowledge all = known;
    all.add(party::chain(chain), position + 1);
    return all;
  }
  /// For a thread: hands on all that it has done so far.
  Knowledge share() {
    Knowledge all = with_itself();
    ++position;
    return all;
  }
};

struct Work : Actor {
  Actor* thread = nullptr;  // that queued it
  std::string stream;
  bool is_by_thread = false;
  std::vector<std::shared_ptr<const Work>> after;  // until it starts
};

/// What streams, events and waits guarantee of the order of commands, whatever their times were.
class WorkOrder {
 public:
  using Command = std::shared_ptr<const void>;

  Actor& thread(std::uint32_t index);

  std::shared_ptr<Work> queue(Actor& thread, const Command& command);
  /// Null for a command that was never queued.
  std::shared_ptr<Work> find(const Command& command) const;
  void start(Work& work);
  /// Whoever follows `both` follows these two, which have ended.
  void join(const Command& both, const Command& first, const Command& second);

 private:
  std::shared_ptr<Work> add(const Command& command);
  std::uint32_t choose_chain(const Work& work);

  std::map<std::uint32_t, Actor> threads_;
  std::map<std::weak_ptr<const void>, std::shared_ptr<Work>, std::owner_less<>> commands_;
  std::size_t tidy_at_ = 0;
  std::vector<std::uint32_t> chain_lengths_;
  std::uint32_t last_tried_ = 0;  // of the chains
};

}  // namespace uvasim::inspect
