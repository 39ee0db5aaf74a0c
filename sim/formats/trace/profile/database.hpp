#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "sim/formats/trace/input/input.hpp"
#include "sim/host/process.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace uvasim::trace {

/// An SQLite file, of which it keeps a copy since that may be packed or piped. Throws InputError.
class Database {
 public:
  class Row {
   public:
    /// Nothing if the cell is NULL, or the table lacks the column.
    std::optional<std::int64_t> number(std::string_view column) const;
    /// One that must be there, from 0 to `most`.
    std::int64_t require(std::string_view column, std::int64_t most) const;
    std::string_view text(std::string_view column) const;

   private:
    friend class Database;
    const Input* input_ = nullptr;
    std::string table_;
    std::uint64_t number_ = 0;
    sqlite3_stmt* statement_ = nullptr;
    std::map<std::string, int, std::less<>> columns_;
  };

  explicit Database(Input& input);

  /// A table that is absent has no rows.
  void for_each_row(const std::string& table, const std::function<void(const Row&)>& visit) const;

 private:
  [[noreturn]] void refuse() const;

  Input& input_;
  TemporaryFolder folder_;
  std::shared_ptr<sqlite3> handle_;
};

}  // namespace uvasim::trace
