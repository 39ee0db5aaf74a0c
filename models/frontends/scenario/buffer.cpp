#include "models/frontends/scenario/buffer.hpp"

namespace uvasim::frontend {

void Instance::note_use(const driver::CommandPtr& command, bool writes, const std::string& stream) {
  while (!uses.empty() && retire(uses.front())) uses.pop_front();
  uses.push_back({command, writes});
  if (writes) last_stream = stream;
}

void Instance::add_uses(driver::Commands& commands, bool writers_only) {
  uses.remove_if([this](const Use& use) { return retire(use); });
  if (ended_reads && !writers_only) commands.push_back(ended_reads);
  if (ended_writes) commands.push_back(ended_writes);
  for (const Use& use : uses) {
    if (use.writes || !writers_only) commands.push_back(use.command);
  }
}

bool Instance::retire(const Use& use) {
  if (!use.command->done.is_open()) return false;
  driver::CommandPtr& ended = use.writes ? ended_writes : ended_reads;
  ended = streams->join(ended, use.command);
  return true;
}

driver::Commands Buffer::latest_work() {
  driver::Commands work;
  for (auto& entry : instances) entry.second.add_uses(work, false);
  return work;
}

void Buffer::note_write(const Instance& written) {
  is_blank = false;
  if (!is_mirrored) return;
  for (auto& entry : instances) entry.second.is_newest = &entry.second == &written;
}

}  // namespace uvasim::frontend
