#include "models/frontends/cuda/program_runner.hpp"

#include <csignal>
#include <cstdio>
#include <cstring>

#include "models/frontends/cuda/dispatcher.hpp"
#include "models/frontends/cuda/quiet_watch.hpp"
#include "sim/host/interruption.hpp"

namespace uvasim::runtime {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto idle_pause = 100ms;
constexpr auto stillness_pause = 200us;
constexpr auto between_looks = 1ms;
// A host function that blocks for longer may be waiting for another thread's call.
constexpr auto host_function_patience = 2s;
// A thread that makes no call may be about to set the flag on which a kernel spins.
constexpr auto thread_patience = 20s;
constexpr Time poll_interval = 500ns;
constexpr int first_signal_status = 129;
constexpr int polls_between_looks = 64;

}  // namespace

class ProgramRunner::Turns {
 public:
  Turns(const scenario::Program& program, const driver::HostProcess& process, Result& result,
        const Terminal& terminal)
      : recorder(result),
        events_(process.events()),
        process_(process),
        output_(terminal.output),
        server_(program, round_up(host_memory().size(), PhysicalMemory::chunk_bytes), output_),
        dispatcher_(server_, process_, recorder, program.command.front()),
        tasks_(events_) {
    dispatcher_.before_reply = terminal.before_turn;
    host_memory().keep_in(server_.memory_file());
    process.confine({link::window_start}, link::window_bytes);
  }
  void run(const std::function<void()>& simulate) {
    // The events run out while a host function holds up all of the work.
    for (bool is_stuck = false; !is_ending_; is_stuck = true) {
      events_.soon([this, is_stuck] { listen(is_stuck); });
      try {
        simulate();
      } catch (const Interrupted&) {
        server_.pass_on_interruption();
        recorder.finish();
        throw;
      }
    }
    report();
  }

  void look_for_calls() {
    const Clock::time_point now = Clock::now();
    if (now - last_look_ < between_looks || is_ending_ || is_following_program_) return;
    last_look_ = now;
    if (server_.receive({})) listen_soon();
  }

  bool may_yet_store(Time since) {
    if (std::exchange(spinning_since_, since) != since) spinning_from_ = Clock::now();
    return !is_ending_ && (!server_.are_all_calling() || server_.shares_memory()) &&
           Clock::now() - spinning_from_ < thread_patience;
  }

  Recorder recorder;

 private:
  PhysicalMemory& host_memory() { return process_.host_frames(); }

  void listen_soon() {
    if (!std::exchange(will_listen_, true)) events_.soon([this] { listen(false); });
  }

  /// The program's turn. It returns once there is something to simulate.
  void listen(bool is_stuck) {
    will_listen_ = true;  // until this ends, a call that does is seen here
    const Clock::time_point start = Clock::now();
    quiet_.restart();
    for (std::chrono::microseconds pause{}; !is_ending_;) {
      throw_if_interrupted();
      const bool has_news = server_.receive(pause);
      if (has_news) quiet_.restart();
      dispatcher_.tidy();
      Runtime* runtime = dispatcher_.first_with_work();
      const bool runs_function = dispatcher_.runs_host_function();
      is_stuck = is_stuck && !has_news;

      if (server_.exit_status()) {
        tasks_.spawn(end());
      } else if (server_.has_requests() || (under_way_ > 0 && !is_stuck)) {
        pause = stillness_pause;
        if (!server_.is_still()) continue;
        if (server_.has_requests()) {
          for (const Server::Request& each : server_.take_requests()) tasks_.spawn(serve(each));
          pause = {};
        } else if (!runs_function || Clock::now() - start > host_function_patience) {
          break;
        }
      } else if (is_stuck && under_way_ > 0 && !runs_function && server_.are_all_calling()) {
        recorder.add_fault({.kind = FaultKind::deadlock,
                            .device = process_.name_of(std::nullopt),
                            .message = "the host waits for work that can never end"});
        is_ending_ = true;
        events_.stop();
      } else if (runtime != nullptr && under_way_ == 0) {
        const bool has_waited = !has_news && pause == quiet_.pause();
        if (auto condition = has_waited ? quiet_.look(*runtime, server_) : nullptr) {
          tasks_.spawn(follow_program(*runtime, std::move(condition)));
          break;
        }
        pause = quiet_.pause();
      } else {
        pause = idle_pause;
      }
    }
    will_listen_ = false;
    last_look_ = Clock::now();
  }

  Task<> serve(Server::Request request) {
    const int weight = link::awaits_function(request.call) ? 0 : 1;
    under_way_ += weight;
    co_await dispatcher_.serve(request);
    under_way_ -= weight;
    listen_soon();
  }

  /// Lets time pass for a program that waits without a call.
  Task<> follow_program(Runtime& runtime, QuietWatch::Condition has_happened) {
    ++under_way_;
    is_following_program_ = true;
    for (int polls = 1; runtime.has_work(); ++polls) {
      co_await events_.sleep(poll_interval);
      if (polls % polls_between_looks == 0) server_.receive({});
      if (has_happened() || server_.has_api_requests() || server_.exit_status()) break;
    }
    server_.show_time(events_.now());
    quiet_.let_go(runtime);
    is_following_program_ = false;
    --under_way_;
    listen_soon();
  }

  /// The work that a program leaves behind is finished, unless the program was killed.
  Task<> end() {
    is_ending_ = true;
    const std::vector<Runtime*> left = dispatcher_.runtimes();
    for (Runtime* runtime : left) runtime->host_functions.abandon();
    for (Runtime* runtime : left) {
      if (server_.exit_status() >= first_signal_status) break;
      const driver::Commands work = runtime->process.all_work();
      for (const CommandPtr& command : work) co_await command->done.wait();
      co_await dispatcher_.settle(*runtime);
    }
    events_.soon([this] { events_.stop(); });
  }

  void report() {
    recorder.finish();
    Result& result = recorder.result();
    result.program_status = server_.exit_status();
    if (const int status = result.program_status.value_or(0); status != 0) {
      result.notes.push_back(status < first_signal_status || status - 128 >= NSIG
                                 ? "The program ended with status " + std::to_string(status) + "."
                                 : "The program was killed by a signal: " +
                                       std::string(strsignal(status - 128)) + ".");
    }
    if (!dispatcher_.has_had_calls())
      result.notes.emplace_back("The program made no call of CUDA.");
    for (const Runtime* runtime : dispatcher_.runtimes()) {
      for (const auto& [is_error, text] : runtime->printed)
        dprintf(is_error ? STDERR_FILENO : output_, "%s", text.c_str());
    }
  }

  EventQueue& events_;
  const driver::HostProcess process_;
  int output_;
  Server server_;
  Dispatcher dispatcher_;
  QuietWatch quiet_;
  int under_way_ = 0;  // calls that wait for simulated time
  bool will_listen_ = false;
  bool is_following_program_ = false;
  bool is_ending_ = false;
  Clock::time_point last_look_;
  Time spinning_since_ = Time::min();
  Clock::time_point spinning_from_;
  TaskGroup tasks_;
};

ProgramRunner::ProgramRunner(const scenario::Program& program, const driver::HostProcess& process,
                             Result& result, const Terminal& terminal)
    : turns_(std::make_unique<Turns>(program, process, result, terminal)) {}
ProgramRunner::~ProgramRunner() = default;

void ProgramRunner::run(const std::function<void()>& simulate) { turns_->run(simulate); }
void ProgramRunner::look_for_calls() { turns_->look_for_calls(); }
bool ProgramRunner::may_yet_store(Time since) { return turns_->may_yet_store(since); }

std::uint64_t ProgramRunner::steps_issued() const { return turns_->recorder.result().steps.size(); }

std::uint64_t ProgramRunner::steps_done() const { return turns_->recorder.steps_done(); }

}  // namespace uvasim::runtime
