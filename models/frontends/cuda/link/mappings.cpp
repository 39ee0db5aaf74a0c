#include "models/frontends/cuda/link/mappings.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "sim/base/diagnostics.hpp"

namespace uvasim::runtime {
namespace {

/// Maps a part of a System V segment, or gives MAP_FAILED.
void* attach_part(int segment, std::uint64_t offset, std::uint64_t bytes) {
  shmid_ds status{};
  if (shmctl(segment, IPC_STAT, &status) != 0) return MAP_FAILED;
  void* const whole = shmat(segment, nullptr, 0);
  if (whole == MAP_FAILED) return MAP_FAILED;
  void* const part = mremap(static_cast<std::byte*>(whole) + offset, 0, bytes, MREMAP_MAYMOVE);
  munmap(whole, status.shm_segsz);
  return part;
}

}  // namespace

void Mappings::read() {
  areas_.clear();
  std::ifstream list(folder_ + "/maps");
  for (std::string line; std::getline(list, line);) {
    Area area;
    std::uint64_t end = 0;
    std::string rights;
    unsigned major_number = 0;
    unsigned minor_number = 0;
    char mark = 0;
    std::istringstream fields(line);
    fields >> std::hex >> area.address >> mark >> end >> rights >> area.offset >> major_number >>
        mark >> minor_number >> std::dec >> area.inode;
    if (!fields || rights.size() < 4) continue;
    std::getline(fields >> std::ws, area.path);
    area.bytes = end - area.address;
    area.protection = (rights[0] == 'r' ? PROT_READ : 0) | (rights[1] == 'w' ? PROT_WRITE : 0) |
                      (rights[2] == 'x' ? PROT_EXEC : 0);
    area.is_shared = rights[3] == 's';
    area.device = makedev(major_number, minor_number);
    areas_[end] = std::move(area);
  }
}

Mappings::Area* Mappings::area_at(std::uint64_t address) {
  const auto find = [&]() -> Area* {
    const auto found = areas_.upper_bound(address);
    return found != areas_.end() && found->second.address <= address ? &found->second : nullptr;
  };
  if (find() == nullptr) read();
  return find();
}

std::optional<std::vector<Mappings::Piece>> Mappings::pieces_of(std::uint64_t address,
                                                                std::uint64_t bytes) {
  std::vector<Piece> pieces;
  for (const std::uint64_t end = address + bytes; address < end; address += pieces.back().bytes) {
    const Area* area = area_at(address);
    if (area == nullptr || (area->protection & (PROT_READ | PROT_WRITE)) == 0) return std::nullopt;
    pieces.push_back({address, std::min(end, area->address + area->bytes) - address,
                      area->protection, area->is_shared});
  }
  return pieces;
}

// Only root may open a mapping itself. Others need the file's name, or one of the process's
// descriptors: the stand-in runtime keeps one for each shared mapping.
FileDescriptor Mappings::open_file_of(const Area& area) const {
  namespace fs = std::filesystem;
  const int access = ((area.protection & PROT_WRITE) != 0 ? O_RDWR : O_RDONLY) | O_CLOEXEC;
  const auto open_if_same = [&](const fs::path& path, bool has_its_name) {
    struct stat status {};
    // On btrfs and overlays, a file and its mapping differ in their devices.
    const bool is_same = stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
                         status.st_ino == area.inode &&
                         (has_its_name || status.st_dev == area.device);
    return is_same ? open(path.c_str(), access) : -1;
  };
  int number = open_if_same(area.path, true);
  std::error_code error;
  for (fs::directory_iterator entry(folder_ + "/fd", error), end;
       number < 0 && !error && entry != end; entry.increment(error)) {
    std::error_code is_closed;
    number = open_if_same(*entry, fs::read_symlink(*entry, is_closed) == area.path);
  }
  return number < 0 ? FileDescriptor() : FileDescriptor(number, "");
}

std::byte* Mappings::map_too(const Piece& piece) {
  Area* area = area_at(piece.address);
  if (area == nullptr) return nullptr;
  const std::uint64_t offset = area->offset + (piece.address - area->address);
  void* pages = MAP_FAILED;
  if (area->path.starts_with("/SYSV")) {
    pages = attach_part(static_cast<int>(area->inode), offset, piece.bytes);
  } else {
    if (!area->file.is_open()) area->file = open_file_of(*area);
    struct stat status {};
    if (area->file.is_open() && fstat(*area->file, &status) == 0) {
      const std::uint64_t last_page =
          offset + piece.bytes - static_cast<std::uint64_t>(getpagesize());
      if (last_page >= static_cast<std::uint64_t>(status.st_size)) return nullptr;
      // A private mapping shows the file's changes too, as long as nothing writes to it.
      const int sharing = (piece.protection & PROT_WRITE) != 0 ? MAP_SHARED : MAP_PRIVATE;
      pages = mmap(nullptr, piece.bytes, PROT_READ | PROT_WRITE, sharing | MAP_NORESERVE,
                   *area->file, static_cast<off_t>(offset));
    }
  }
  has_mapped_too_ = true;
  if (pages != MAP_FAILED) return static_cast<std::byte*>(pages);
  throw InputError({},
                   "the program gives a GPU its shared mapping of {} at {:#x}, "
                   "which uvasim cannot map too. Only ordinary files and shared "
                   "memory, in pages of 4 KiB, can be simulated",
                   area->path, piece.address);
}

}  // namespace uvasim::runtime
