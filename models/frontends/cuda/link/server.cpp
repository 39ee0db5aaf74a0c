#include "models/frontends/cuda/link/server.hpp"

#include <poll.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

namespace uvasim::runtime {

namespace {

std::int64_t host_now() { return std::chrono::steady_clock::now().time_since_epoch() / 1ns; }

}  // namespace

Server::Server(const scenario::Program& program, std::uint64_t memory_bytes, int output)
    : memory_file_(memfd_create("uvasim", MFD_CLOEXEC), "cannot make the host's memory"),
      memory_bytes_(memory_bytes) {
  std::array<int, 2> ends{};
  const char* const failure = "cannot prepare for the program";
  or_throw(ftruncate(*memory_file_, static_cast<off_t>(memory_bytes)), failure);
  or_throw(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), failure);
  control_ = {ends[0], ""};
  const FileDescriptor others_end(ends[1], "");
  const FileDescriptor clock_file(memfd_create("uvasim-clock", MFD_CLOEXEC), failure);
  or_throw(ftruncate(*clock_file, sizeof *clock_), failure);
  void* const page =
      mmap(nullptr, sizeof *clock_, PROT_READ | PROT_WRITE, MAP_SHARED, *clock_file, 0);
  or_throw(page == MAP_FAILED ? -1 : 0, failure);
  clock_ = new (page) link::SharedClock(host_now());
  child_.emplace(program, std::array{*others_end, *memory_file_, *clock_file}, output);
}

Server::~Server() {
  for (const auto& process : processes_) process->hang_up();
  munmap(clock_, sizeof *clock_);
}

bool Server::receive(std::chrono::microseconds timeout) {
  if (exit_status_) return false;
  std::erase_if(processes_, [](const auto& process) { return !process->is_alive(); });
  std::vector<pollfd> watched{{*control_, POLLIN}};
  for (const auto& process : processes_) watched.push_back({*process->socket(), POLLIN});
  std::vector<int> ids;
  for (const auto& [id, thread] : threads_) {
    watched.push_back({*thread.socket, POLLIN});
    ids.push_back(id);
  }
  const timespec limit{timeout.count() / 1'000'000, timeout.count() % 1'000'000 * 1000};
  if (ppoll(watched.data(), watched.size(), &limit, nullptr) <= 0) {
    exit_status_ = child_->status();  // something that it started may still hold the socket
    return exit_status_.has_value();
  }
  for (std::size_t index = 0; index < processes_.size(); ++index) {
    if (watched[1 + index].revents != 0) processes_[index]->hang_up();
  }
  for (std::size_t index = 0; index < ids.size(); ++index) {
    if (watched[1 + processes_.size() + index].revents != 0) read_from(ids[index]);
  }
  if (watched[0].revents != 0) accept();
  return true;
}

void Server::accept() {
  link::Envelope envelope;
  if (TEMP_FAILURE_RETRY(recvmsg(*control_, &envelope.message, MSG_CMSG_CLOEXEC)) <= 0) {
    exit_status_ = child_->status(true);
    return;
  }
  const cmsghdr* rights = CMSG_FIRSTHDR(&envelope.message);
  if (rights == nullptr) return;
  int number = -1;
  std::memcpy(&number, CMSG_DATA(rights), sizeof number);
  FileDescriptor socket(number, "cannot take a thread's socket");

  const link::Hello& hello = envelope.hello;
  if (hello.takes_orders == 0) {
    const auto process = std::ranges::find(processes_, hello.process, &RemoteProcess::id);
    if (process != processes_.end()) threads_[hello.thread] = {std::move(socket), *process};
  } else if (constexpr std::size_t most_at_once = 48; processes_.size() < most_at_once) {
    const bool is_welcome = true;
    link::send_all(*socket, &is_welcome, sizeof is_welcome);
    processes_.push_back(
        std::make_shared<RemoteProcess>(hello, std::move(socket), *memory_file_, memory_bytes_));
  }
}

void Server::read_from(int thread) {
  Thread& own = threads_[thread];
  Request request{thread, own.process};
  running_since_.erase(thread);
  if (link::receive_all(*own.socket, &request.call, sizeof request.call)) {
    request.call.name.back() = '\0';
    own.process->mappings().forget();  // it has had a turn
    requests_.push_back(request);
    own.is_calling = true;
    own.stops_clock = !link::awaits_function(request.call);
  } else {
    if (own.is_calling && own.stops_clock) clock_->end_call(host_now());
    threads_.erase(thread);
    std::erase_if(requests_, [thread](const Request& each) { return each.thread == thread; });
    ended_.push_back(thread);
  }
}

bool Server::has_api_requests() const {
  return std::ranges::any_of(requests_, [](const Request& each) {
    return std::strcmp(each.call.name.data(), link::touch_call) != 0;
  });
}

std::vector<Server::Request> Server::take_requests() {
  std::ranges::sort(requests_, {}, &Request::thread);
  return std::exchange(requests_, {});
}

void Server::reply(int thread, link::Reply reply, const std::string& body) {
  const auto found = threads_.find(thread);
  if (found == threads_.end()) return;
  found->second.is_calling = false;
  reply.body_bytes = body.size();
  const std::string message = std::string(reinterpret_cast<char*>(&reply), sizeof reply) + body;
  link::send_all(*found->second.socket, message.data(), message.size());
}

bool Server::is_calling(int thread) const {
  const auto found = threads_.find(thread);
  return found != threads_.end() && found->second.is_calling;
}

bool Server::are_all_calling() const {
  return std::ranges::all_of(processes_, [this](const auto& process) {
    const auto calling = std::ranges::count_if(threads_, [&](const auto& entry) {
      return entry.second.is_calling && entry.second.process == process;
    });
    return !process->is_alive() || process->thread_count() == static_cast<std::size_t>(calling);
  });
}

std::vector<RemoteProcess::ThreadState> Server::all_threads() const {
  std::vector<RemoteProcess::ThreadState> all;
  for (const auto& process : processes_)
    std::ranges::copy(process->threads(), std::back_inserter(all));
  return all;
}

bool Server::are_all_calling_or_asleep() const {
  return std::ranges::all_of(
      all_threads(), [this](const auto& each) { return each.is_asleep || is_calling(each.id); });
}

bool Server::shares_memory() const {
  return std::ranges::any_of(
      processes_, [](const auto& process) { return process->mappings().has_mapped_too(); });
}

// It looks twice, since one thread may wake another and fall asleep between their turns.
bool Server::is_still() {
  constexpr std::uint64_t ticks_of_patience = 5;  // of 10 ms
  if (are_all_calling()) return true;
  for (int look = 0; look < 2; ++look) {
    for (const RemoteProcess::ThreadState& thread : all_threads()) {
      if (is_calling(thread.id)) continue;
      if (thread.is_asleep) {
        running_since_.erase(thread.id);
        continue;
      }
      const std::uint64_t since =
          running_since_.try_emplace(thread.id, thread.cpu_ticks).first->second;
      if (thread.cpu_ticks < since + ticks_of_patience) return false;
    }
  }
  return !receive({});  // or one of them fell asleep in a call that we have not seen
}

}  // namespace uvasim::runtime
