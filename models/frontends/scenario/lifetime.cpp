#include "models/frontends/scenario/lifetime.hpp"

#include <algorithm>

#include "sim/formats/scenario/fill.hpp"

namespace uvasim::frontend {

using scenario::BufferIndex;

// Pointers that lie far apart leave the pages between them untouched.
scenario::HostAccess writing_of(BufferIndex buffer, std::uint64_t bytes,
                                const scenario::Fill* contents) {
  scenario::HostAccess access{.at = {buffer}, .write = true, .bytes = bytes};
  if (contents != nullptr && contents->pointer_spacing > base_page_size) {
    access.stride = contents->pointer_spacing;
  }
  return access;
}

template <class Action>
Task<> OneShot::take_step(std::string op, BufferIndex buffer, Action action) {
  if (workload_.log.has_failed()) co_return;
  const scenario::Buffer& declared = buffers_.declared(buffer);
  ThreadRunner& thread = *std::ranges::find(threads_, declared.process, &ThreadRunner::process);
  const scenario::Step step{.op = op, .where = declared.where, .action = action};
  co_await thread.run_step(step, true);
}

Task<> OneShot::begin() {
  const std::vector<BufferIndex> all = buffers_.all_declared();
  buffers_.require_room_for_fills();
  for (const BufferIndex index : all) {
    Task<> step = take_step("alloc", index, scenario::Alloc{index, buffers_.declared(index).bytes});
    co_await step;
  }
  for (const BufferIndex index : all) {
    if (workload_.log.has_failed()) co_return;
    const scenario::Buffer& declared = buffers_.declared(index);
    if (buffers_.is_input(index) && buffers_.is_on_host(index)) {
      Task<> step =
          take_step("host", index, writing_of(index, declared.bytes, declared.fill.get()));
      co_await step;
    }
    buffers_.fill(index, declared.fill.get());
  }
}

Task<> OneShot::end() {
  for (std::size_t thread = 0; thread < threads_.size(); ++thread) {
    if (workload_.scenario.threads[thread].background) continue;
    co_await workload_.traces.end_lifetime(threads_[thread].host());
  }
  std::vector<BufferIndex> left = buffers_.all_declared();
  std::erase_if(left, [this](BufferIndex index) {
    return buffers_[index]->is_freed || is_still_in_use(index);
  });
  for (const BufferIndex index : left) {
    if (!*buffers_[index]->is_written_by_device || !buffers_.is_on_host(index)) continue;
    Task<> step =
        take_step("host", index,
                  scenario::HostAccess{.at = {index}, .bytes = buffers_.declared(index).bytes});
    co_await step;
  }
  for (const BufferIndex index : left) {
    Task<> step = take_step("free", index, scenario::Free{index});
    co_await step;
  }
}

// A free would wait for the work of a thread in the background, which need have no end.
bool OneShot::is_still_in_use(BufferIndex buffer) const {
  return std::ranges::any_of(workload_.scenario.threads, [&](const scenario::Thread& each) {
    return each.background && each.process == buffers_.declared(buffer).process;
  });
}

}  // namespace uvasim::frontend
