#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

namespace uvasim {
namespace detail {

template <class T>
struct TaskValue {
  std::optional<T> value;

  void return_value(T result) { value = std::move(result); }
  T take() { return std::move(*value); }
};

template <>
struct TaskValue<void> {
  void return_void() {}
  void take() {}
};

}  // namespace detail

/// A coroutine that runs in simulated time. It starts when it is awaited or on start(), and
/// passes its result or exception to whoever awaits it. Destroying it abandons it.
template <class T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : detail::TaskValue<T> {  // NOLINT(readability-identifier-naming)
    std::coroutine_handle<> waiter = std::noop_coroutine();
    std::exception_ptr error;
    bool started = false;

    struct ResumeWaiter : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> task) noexcept {
        return task.promise().waiter;
      }
    };

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    ResumeWaiter final_suspend() noexcept { return {}; }
    void unhandled_exception() { error = std::current_exception(); }
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  /// Runs it up to its first wait.
  void start() {
    if (!std::exchange(handle_.promise().started, true)) handle_.resume();
  }
  bool done() const { return handle_.done(); }

  // A task that ends without waiting returns to its caller, so a loop of them needs no stack.
  bool await_ready() {
    start();
    return done();
  }
  void await_suspend(std::coroutine_handle<> waiter) { handle_.promise().waiter = waiter; }
  T await_resume() {
    if (handle_.promise().error) std::rethrow_exception(handle_.promise().error);
    return handle_.promise().take();
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

/// Runs the tasks side by side until all have ended, and then throws the first one's exception.
inline Task<> when_all(std::vector<Task<>> tasks) {
  for (Task<>& task : tasks) task.start();
  std::exception_ptr error;
  for (Task<>& task : tasks) {
    try {
      co_await task;
    } catch (...) {
      if (!error) error = std::current_exception();
    }
  }
  if (error) std::rethrow_exception(error);
}

/// Lets a coroutine await a call that answers through a callback, which must come later:
/// `co_await answer<Status>([&](auto done) { port.submit(request, done); })`.
template <class T, class Call>
auto answer(Call call) {
  struct Awaiter : std::suspend_always {
    Call call;
    T value{};

    void await_suspend(std::coroutine_handle<> waiter) {
      call([this, waiter](T result) {
        value = std::move(result);
        waiter.resume();
      });
    }
    T await_resume() { return std::move(value); }
  };
  return Awaiter{{}, std::move(call)};
}

}  // namespace uvasim
