#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "tools/cudart/core/core.hpp"

namespace uvasim::cudart {
namespace {

Descriptors inherited;
int order_socket = -1;
Error link_error = Error::success;  // why there is no simulator
const char* complaint = nullptr;    // about that, until it has been made
sem_t is_taking_orders;
pthread_key_t thread_end;
UVASIM_THREAD_LOCAL int own_socket = -1;
UVASIM_THREAD_LOCAL bool was_work_left = false;
UVASIM_THREAD_LOCAL void* own_signal_stack = nullptr;

void refuse_calls(Error error, const char* reason) {
  link_error = error;
  complaint = reason;
}

/// A new socket to the simulator, for this thread.
int open_socket(bool takes_orders) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) give_up();
  link::Envelope envelope;
  link::Hello& hello = envelope.hello = {getpid(), gettid(), takes_orders ? 1 : 0};
  const char* const visible = takes_orders ? std::getenv("CUDA_VISIBLE_DEVICES") : nullptr;
  hello.has_chosen_devices = visible != nullptr ? 1 : 0;
  if (visible != nullptr)
    std::strncpy(hello.chosen_devices.data(), visible, hello.chosen_devices.size() - 1);
  cmsghdr* rights = CMSG_FIRSTHDR(&envelope.message);
  rights->cmsg_len = CMSG_LEN(sizeof(int));
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), &ends[1], sizeof(int));
  if (TEMP_FAILURE_RETRY(sendmsg(inherited.control, &envelope.message, MSG_NOSIGNAL)) < 0)
    give_up();
  close(ends[1]);
  return ends[0];
}

void* take_orders(void* /*unused*/) {
  hide_own_cpu_time();
  const int socket = order_socket = open_socket(true);
  bool is_welcome = false;
  if (!link::receive_all(socket, &is_welcome, sizeof is_welcome))
    refuse_calls(Error::devices_unavailable, "too many processes use the simulated GPUs at once");
  sem_post(&is_taking_orders);
  if (is_welcome) obey_orders(socket, inherited.memory);
  return nullptr;
}

void* run_host_functions(void* /*unused*/) {
  using Function = void(std::uint64_t, std::uint64_t, std::uint64_t);
  for (link::HostFunction next;;) {
    if (request(link::next_function_call, &next).error != Error::success) return nullptr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    reinterpret_cast<Function*>(next.function)(next.arguments[0], next.arguments[1],
                                               next.arguments[2]);
  }
}

// The program's signals go to the program's threads.
void start_thread(void* (*work)(void*)) {
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  pthread_t thread{};
  if (pthread_create(&thread, nullptr, work, nullptr) != 0) give_up();
  pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void carry_out(const char* body, std::uint64_t bytes) {
  for (const char* const end = body + bytes; body < end;) {
    link::Effect effect;
    std::memcpy(&effect, body, sizeof effect);
    body += sizeof effect;
    if (effect.kind == link::Effect::Kind::store) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      std::memcpy(reinterpret_cast<void*>(effect.address), body, effect.bytes);
    } else {
      std::fwrite(body, 1, effect.bytes,
                  effect.kind == link::Effect::Kind::print ? stdout : stderr);
    }
    body += effect.bytes;
  }
}

link::Reply talk(const link::Call& call) {
  if (own_socket < 0) {
    own_socket = open_socket(false);
    own_signal_stack = add_signal_stack();
    pthread_setspecific(thread_end, &thread_end);
  }
  link::Reply reply;
  if (!link::send_all(own_socket, &call, sizeof call) ||
      !link::receive_all(own_socket, &reply, sizeof reply)) {
    give_up();
  }
  if (reply.body_bytes > 0) {  // read whole, since a store may fault and make a call of its own
    auto* body = static_cast<char*>(std::malloc(reply.body_bytes));
    if (body == nullptr || !link::receive_all(own_socket, body, reply.body_bytes)) give_up();
    carry_out(body, reply.body_bytes);
    std::free(body);
  }
  was_work_left = reply.is_work_left != 0;
  return reply;
}

void connect_process() {
  inherited = find_descriptors();
  if (inherited.control < 0) {
    refuse_calls(Error::no_device,
                 "this libcudart needs the descriptors that 'uvasim exec' hands to its program");
    return;
  }
  sem_init(&is_taking_orders, 0, 0);
  start_thread(take_orders);
  while (sem_wait(&is_taking_orders) != 0) continue;
  if (link_error != Error::success) return;

  pthread_key_create(&thread_end, [](void* /*unused*/) {
    close(own_socket);
    own_socket = -1;
    remove_signal_stack(own_signal_stack);
  });
  pthread_atfork(nullptr, nullptr, [] {
    close(order_socket);  // or the simulator would not see the parent end
    was_work_left = false;
    refuse_calls(Error::initialization_error,
                 "a process that was forked after a call of CUDA cannot use it, as on a real GPU");
  });
  separate_forks();
  catch_faults();
  start_thread(run_host_functions);
  send_registrations([](const link::Call& call) { talk(call); });
}

}  // namespace

Descriptors find_descriptors() {
  const char* text = std::getenv(link::variable);
  char* rest = nullptr;
  if (text == nullptr || std::strtol(text, &rest, 10) != link::version) return {};
  Descriptors found;
  for (int* each : {&found.control, &found.memory, &found.clock})
    *each = static_cast<int>(std::strtol(rest, &rest, 10));
  int type = 0;
  socklen_t size = sizeof type;
  const bool is_ours =
      getsockopt(found.control, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_SEQPACKET;
  return is_ours ? found : Descriptors{};
}

void give_up() {
  std::fflush(stdout);
  _exit(EXIT_FAILURE);
}

bool has_left_work() { return was_work_left; }

void uvasim_exchange(const link::Call* call, link::Reply* reply) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  const int callers_errno = errno;
  if (link::awaits_function(*call)) {
    *reply = talk(*call);
  } else if (!keep_if_registration(*call)) {
    const InCall in_call;
    pthread_once(&once, connect_process);
    *reply = link_error == Error::success ? talk(*call) : link::Reply{link_error};
    if (complaint != nullptr && call->name[0] == 'c') {  // and not the compiler's own calls
      std::fprintf(stderr, "uvasim: %s\n", complaint);
      complaint = nullptr;
    }
  }
  errno = callers_errno;
}

}  // namespace uvasim::cudart
