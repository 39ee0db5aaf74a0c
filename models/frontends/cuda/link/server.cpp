#include "models/frontends/cuda/link/server.hpp"

#include <poll.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

namespace uvasim::runtime {

Server::Server(const scenario::Program& program, std::uint64_t memory_bytes, int output)
    : memory_file_(memfd_create("uvasim", MFD_CLOEXEC), "cannot make the host's memory"),
      memory_bytes_(memory_bytes) {
  std::array<int, 2> ends{};
  const char* const failure = "cannot prepare for the program";
  or_throw(ftruncate(*memory_file_, static_cast<off_t>(memory_bytes)), failure);
  or_throw(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), failure);
  control_ = {ends[0], ""};
  child_.emplace(program, FileDescriptor(ends[1], ""), memory_file_, output);
}

bool Server::receive(std::chrono::microseconds timeout) {
  if (exit_status_) return false;
  std::vector<pollfd> watched{{*control_, POLLIN}, {process_ ? *process_->socket() : -1, POLLIN}};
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
  if (watched[1].revents != 0) process_->hang_up();
  for (std::size_t index = 0; index < ids.size(); ++index) {
    if (watched[index + 2].revents != 0) read_from(ids[index]);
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
    if (process_ && hello.process == process_->id()) threads_[hello.thread] = {std::move(socket)};
  } else if (!process_ || !process_->is_alive()) {
    const bool is_welcome = true;
    link::send_all(*socket, &is_welcome, sizeof is_welcome);
    process_ =
        std::make_shared<RemoteProcess>(hello, std::move(socket), *memory_file_, memory_bytes_);
  }
}

void Server::read_from(int thread) {
  Request request{thread};
  running_since_.erase(thread);
  if (link::receive_all(*threads_[thread].socket, &request.call, sizeof request.call)) {
    request.call.name.back() = '\0';
    process_->mappings().forget();  // it has had a turn
    requests_.push_back(request);
    threads_[thread].is_calling = true;
  } else {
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
  const auto calling =
      std::ranges::count_if(threads_, [](const auto& entry) { return entry.second.is_calling; });
  return !process_ || !process_->is_alive() ||
         process_->thread_count() == static_cast<std::size_t>(calling);
}

bool Server::are_all_calling_or_asleep() const {
  return std::ranges::all_of(process_->threads(), [this](const auto& each) {
    return each.is_asleep || is_calling(each.id);
  });
}

// It looks twice, since one thread may wake another and fall asleep between their turns.
bool Server::is_still() {
  constexpr std::uint64_t ticks_of_patience = 5;  // of 10 ms
  if (are_all_calling()) return true;
  for (int look = 0; look < 2; ++look) {
    for (const RemoteProcess::ThreadState& thread : process_->threads()) {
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
