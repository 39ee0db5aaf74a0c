#pragma once

#include <elf.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace uvasim::cudart {

/// The functions of a program or library that is loaded, as its file lists them.
class LoadedObject {
 public:
  struct Function {
    const char* name = nullptr;
    std::byte* entry = nullptr;
    std::size_t bytes = 0;
  };

  /// `table` is SHT_SYMTAB or SHT_DYNSYM. It has no functions if the file lacks that.
  LoadedObject(const char* path, std::uintptr_t base, unsigned table);
  LoadedObject(const LoadedObject&) = delete;
  LoadedObject& operator=(const LoadedObject&) = delete;
  ~LoadedObject();

  /// Quick, and true if it has a symbol that ends so.
  bool mentions(const char* name) const;
  std::size_t most_functions() const { return symbols_.size(); }

  /// Names from SHT_DYNSYM last as long as the object is loaded, and others as long as this.
  template <class Visit>
  void for_each_function(Visit visit) const {
    for (const Elf64_Sym& symbol : symbols_) {
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF ||
          symbol.st_name >= names_.size())
        continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      visit(Function{&names_[symbol.st_name], reinterpret_cast<std::byte*>(base_ + symbol.st_value),
                     symbol.st_size});
    }
  }

 private:
  template <class T>
  std::span<const T> part(std::uint64_t offset, std::uint64_t count) const;

  std::uintptr_t base_;
  std::span<std::byte> file_;
  std::span<const Elf64_Sym> symbols_;
  std::span<const char> names_;
};

/// Sends every call of some functions elsewhere, by rewriting their code.
class Redirections {
 public:
  explicit Redirections(std::size_t most);
  Redirections(const Redirections&) = delete;
  Redirections& operator=(const Redirections&) = delete;
  ~Redirections();

  /// A `label` takes the place of the sixth argument.
  void add(const LoadedObject::Function& function, void* target, const void* label = nullptr);
  /// False if the system does not let code be changed.
  bool apply();

 private:
  struct Entry {
    std::byte* entry;
    std::size_t bytes;
    void* target;
    const void* label;
  };

  Entry* entries_;
  std::size_t count_ = 0;
};

// static_runtime.cpp and closed_libraries.cpp. Each does nothing to an object of another kind.
void redirect_static_runtime(const char* path, std::uintptr_t base);
void redirect_closed_library(const char* path, std::uintptr_t base);

}  // namespace uvasim::cudart
