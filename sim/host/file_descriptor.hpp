#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace uvasim {

/// Passes on a system call's result, or throws std::system_error if that is a failure.
template <class Number>
Number or_throw(Number result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

/// A file descriptor that is closed at the end of its life.
class FileDescriptor {
 public:
  FileDescriptor() = default;
  /// Takes a system call's result, and throws std::system_error if that is a failure.
  FileDescriptor(int number, const char* purpose) : number_(or_throw(number, purpose)) {}
  FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~FileDescriptor() {
    if (is_open()) close(number_);
  }

  bool is_open() const { return number_ >= 0; }
  int operator*() const { return number_; }

 private:
  int number_ = -1;
};

}  // namespace uvasim
