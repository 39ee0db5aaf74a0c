#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace uvasim {
struct Result;
}

namespace uvasim::api {

enum class Status : std::uint8_t { ok, mismatch, fault };

struct Step {
  std::string name;         // empty if it has none
  std::uint64_t index = 0;  // counts its repetitions
  std::string op;           // "launch", "copy", ...
  double start_ns = 0;
  double end_ns = 0;
  double duration_ns = 0;
  std::uint64_t bytes = 0;
  std::string detail;                  // for people
  std::optional<std::uint64_t> value;  // that an `mmio` step has read
};

struct Fault {
  std::string kind;  // "illegal_address", "iommu_fault", ...
  std::string device;
  std::optional<std::uint64_t> address;
  std::string step;
  std::string message;
};

/// What a run found. Its members mean what those of the JSON result do.
class Result {
 public:
  /// Of no run.
  Result() = default;

  Status status = Status::ok;
  double time_ns = 0;
  std::vector<Step> steps;
  std::vector<Fault> faults;
  std::map<std::string, double> stats;
  /// Of the buffers that the workload keeps, unless they are not allocated at the end.
  std::map<std::string, std::vector<std::byte>> contents;

  /// Throws std::out_of_range if no such step has ended.
  const Step& step(const std::string& name, std::uint64_t index = 0) const;

  /// A kept buffer as elements.
  template <class Element>
  std::vector<Element> values(const std::string& buffer) const {
    static_assert(std::is_trivially_copyable_v<Element>);
    const std::vector<std::byte>& bytes = bytes_of(buffer);
    std::vector<Element> elements(bytes.size() / sizeof(Element));
    if (!elements.empty()) {
      std::memcpy(elements.data(), bytes.data(), elements.size() * sizeof(Element));
    }
    return elements;
  }

  // As `uvasim run` writes them: for --json, on standard output, and on standard error.
  std::string json() const;
  std::string summary() const;
  std::string problems() const;

 private:
  friend class Machine;

  explicit Result(std::shared_ptr<const uvasim::Result> whole);
  const uvasim::Result& whole() const;
  const std::vector<std::byte>& bytes_of(const std::string& buffer) const;

  std::shared_ptr<const uvasim::Result> whole_;
};

}  // namespace uvasim::api
