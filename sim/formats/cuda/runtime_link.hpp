#pragma once

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "sim/formats/cuda/runtime_errors.hpp"

/// What the stand-in libraries and the simulator say to each other. A program inherits three
/// descriptors: a socket, over which each of its threads sends a Hello with a socket of its own,
/// the file that holds the simulated host's memory, and one with a SharedClock.
namespace uvasim::cuda::link {

inline constexpr int version = 2;
/// Holds the version and the descriptors.
inline constexpr const char* variable = "UVASIM_LINK";

/// All that the runtime allocates lies here, where Linux puts nothing.
inline constexpr std::uint64_t window_start = 0x2000'0000'0000;
inline constexpr std::uint64_t window_bytes = 0x0400'0000'0000;
constexpr bool is_in_window(std::uint64_t address) { return address - window_start < window_bytes; }

struct Hello {
  std::int32_t process = 0;
  std::int32_t thread = 0;
  std::int32_t takes_orders = 0;  // as the first thread of a process does; the others make calls
  std::int32_t has_chosen_devices = 0;
  std::array<char, 1024> chosen_devices{};  // CUDA_VISIBLE_DEVICES
};

/// A function by its name. Each argument starts a new word.
struct Call {
  std::array<char, 64> name{};
  std::array<std::uint64_t, 15> words{};
  std::int64_t cuda_major = 0;  // of the runtime that it was made to, if any
};

/// As cudaIpcMemHandle_t and cudaIpcEventHandle_t.
struct IpcHandle {
  std::array<std::uint64_t, 8> words{};
};

/// (address, is_write): succeeds if the access that faulted may be tried again.
inline constexpr const char* touch_call = "uvasimTouch";
/// (HostFunction*): says that the last one has returned, and waits for the next.
inline constexpr const char* next_function_call = "uvasimNextHostFunction";

/// (nanoseconds): lets so much time pass, or less if the devices are then idle.
inline constexpr const char* sleep_call = "uvasimSleep";
/// (link, void*): stores what cuLinkComplete has made.
inline constexpr const char* linked_image_call = "uvasimGetLinkedImage";
/// (const char*): these two end the simulation, with the name of a function or of a file.
inline constexpr const char* closed_library_call = "uvasimRefuseClosedLibrary";
inline constexpr const char* own_runtime_call = "uvasimRefuseOwnRuntime";

/// Such a call is always under way, and nothing waits for it.
inline bool awaits_function(const Call& call) {
  return std::string_view(call.name.data()) == next_function_call;
}

struct ClosedLibrary {
  std::string_view prefix;  // of its functions' names, and of its own after "lib"
  std::string_view title;
};
inline constexpr auto closed_libraries =
    std::to_array<ClosedLibrary>({{"cublas", "cuBLAS"},
                                  {"cudnn", "cuDNN"},
                                  {"cufft", "cuFFT"},
                                  {"curand", "cuRAND's host API"},
                                  {"cusolver", "cuSOLVER"},
                                  {"cusparse", "cuSPARSE"},
                                  {"cutensor", "cuTENSOR"},
                                  {"nccl", "NCCL"},
                                  {"nppi", "NPP"},
                                  {"npps", "NPP"},
                                  {"nvjpeg", "nvJPEG"}});

constexpr const ClosedLibrary* closed_library_of(std::string_view name) {
  for (const ClosedLibrary& library : closed_libraries) {
    if (name.starts_with(library.prefix)) return &library;
  }
  return nullptr;
}

struct HostFunction {
  std::uint64_t function = 0;
  std::array<std::uint64_t, 3> arguments{};
};

/// Followed by `body_bytes` of Effects.
struct Reply {
  Error error = Error::success;
  Error sticky_error = Error::success;
  std::uint64_t body_bytes = 0;
  std::uint64_t is_work_left = 0;
};

/// What the calling thread does with the `bytes` that follow.
struct Effect {
  enum class Kind : std::uint8_t { store, print, print_error };

  Kind kind = Kind::store;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
};

/// Something to do to the program's memory. Orders come behind their count, and one byte answers
/// them: whether all could be obeyed.
struct Order {
  enum class Kind : std::uint8_t {
    to_file,
    from_file,
    map,
    unmap,
    protect,
    forget,     // drops the pages from the page table, so that a touch shows there
    lend,       // moves the program's own pages into the file
    take_back,  // and out again
  };

  Kind kind = Kind::to_file;
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  std::uint64_t offset = 0;  // in the file
  int protection = 0;
};

/// These two fail once the other side has gone.
inline bool send_all(int socket, const void* data, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t sent = sendto(socket, static_cast<const char*>(data) + done, bytes - done,
                                MSG_NOSIGNAL, nullptr, 0);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) done += static_cast<std::size_t>(sent);
  }
  return true;
}

inline bool receive_all(int socket, void* data, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t got =
        recvfrom(socket, static_cast<char*>(data) + done, bytes - done, 0, nullptr, nullptr);
    if (got == 0 || (got < 0 && errno != EINTR)) return false;
    if (got > 0) done += static_cast<std::size_t>(got);
  }
  return true;
}

/// A Hello and its socket, for sendmsg and recvmsg.
struct Envelope {
  Envelope() = default;
  Envelope(const Envelope&) = delete;
  Envelope& operator=(const Envelope&) = delete;

  Hello hello;
  iovec data{&hello, sizeof hello};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{.msg_iov = &data,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
};

}  // namespace uvasim::cuda::link
