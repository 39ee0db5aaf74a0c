#include "models/frontends/cuda/link/remote_process.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "sim/base/units.hpp"

namespace uvasim::runtime {
namespace {

constexpr std::uint64_t page_bytes = 4 * KiB;

std::optional<RemoteProcess::ThreadState> state_in(const std::filesystem::path& task) {
  std::string line;
  if (!std::getline(std::ifstream(task / "stat"), line)) return std::nullopt;
  std::istringstream fields(line.substr(line.rfind(')') + 1));  // behind its name
  char state = 'R';
  fields >> state;
  std::string skipped;
  for (int field = 0; field < 10; ++field) fields >> skipped;
  std::uint64_t user = 0;
  std::uint64_t system = 0;
  fields >> user >> system;
  return RemoteProcess::ThreadState{std::stoi(line), state != 'R' && state != 'D', user + system};
}

}  // namespace

RemoteProcess::RemoteProcess(const link::Hello& hello, FileDescriptor orders, int memory_file,
                             std::uint64_t scratch)
    : hello_(hello),
      orders_(std::move(orders)),
      memory_file_(memory_file),
      scratch_(scratch),
      folder_("/proc/" + std::to_string(hello.process)),
      mappings_(folder_) {}

bool RemoteProcess::obey(const Orders& orders) {
  if (orders.empty()) return true;
  const std::uint64_t count = orders.size();
  std::string message(reinterpret_cast<const char*>(&count), sizeof count);
  message.append(reinterpret_cast<const char*>(orders.data()), count * sizeof(link::Order));
  std::uint8_t is_done = 0;
  if (!link::send_all(*orders_, message.data(), message.size()) ||
      !link::receive_all(*orders_, &is_done, sizeof is_done)) {
    hang_up();
  }
  return is_done != 0;
}

bool RemoteProcess::read(const std::vector<Piece>& pieces) {
  Orders orders;
  std::uint64_t offset = scratch_;
  for (const Piece& piece : pieces) {
    orders.push_back({link::Order::Kind::to_file, piece.address, piece.bytes.size(), offset});
    offset += piece.bytes.size();
  }
  if (!obey(orders)) return false;
  return std::ranges::equal(pieces, orders, [this](const Piece& piece, const link::Order& order) {
    return pread(memory_file_, piece.bytes.data(), order.bytes, static_cast<off_t>(order.offset)) ==
           std::ssize(piece.bytes);
  });
}

bool RemoteProcess::write(std::uint64_t address, std::span<const std::byte> bytes) {
  return pwrite(memory_file_, bytes.data(), bytes.size(), static_cast<off_t>(scratch_)) ==
             std::ssize(bytes) &&
         obey({{link::Order::Kind::from_file, address, bytes.size(), scratch_}});
}

std::string RemoteProcess::read_string(std::uint64_t address) {
  std::string text;
  for (std::size_t searched = 0;
       text.find('\0', searched) == std::string::npos;) {  // the next page may not be there
    const std::uint64_t next = address + (searched = text.size());
    std::string part(page_bytes - next % page_bytes, '\0');
    read({{next, std::as_writable_bytes(std::span(part))}});
    text += part;
  }
  return text.substr(0, text.find('\0'));
}

std::size_t RemoteProcess::thread_count() const {
  struct stat tasks {};
  const bool is_known = stat((folder_ + "/task").c_str(), &tasks) == 0 && tasks.st_nlink >= 3;
  return is_known ? tasks.st_nlink - 3 : threads().size();
}

std::vector<RemoteProcess::ThreadState> RemoteProcess::threads() const {
  std::vector<ThreadState> all;
  std::error_code error;
  for (std::filesystem::directory_iterator task(folder_ + "/task", error), end;
       !error && task != end; task.increment(error)) {
    const auto state = state_in(*task);
    if (state && state->id != hello_.thread) all.push_back(*state);
  }
  return all;
}

bool RemoteProcess::add_present_pages(std::uint64_t address, std::uint64_t bytes,
                                      std::vector<std::uint64_t>& pages) const {
  const int number = open((folder_ + "/pagemap").c_str(), O_RDONLY | O_CLOEXEC);
  if (number < 0) return false;
  const FileDescriptor table(number, "");
  std::vector<std::uint64_t> entries(bytes / page_bytes);
  const std::span<std::byte> room = std::as_writable_bytes(std::span(entries));
  const auto offset = static_cast<off_t>(address / page_bytes * sizeof(std::uint64_t));
  if (pread(*table, room.data(), room.size(), offset) != std::ssize(room)) return false;
  for (std::size_t page = 0; page < entries.size(); ++page) {
    if (entries[page] >> 63 != 0) pages.push_back(address + page * page_bytes);
  }
  return true;
}

}  // namespace uvasim::runtime
