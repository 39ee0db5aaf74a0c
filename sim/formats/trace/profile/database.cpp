#include "sim/formats/trace/profile/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <fstream>

#include "sim/base/lookup.hpp"

namespace uvasim::trace {

std::optional<std::int64_t> Database::Row::number(std::string_view column) const {
  const int* place = find_in(columns_, column);
  if (place == nullptr || sqlite3_column_type(statement_, *place) != SQLITE_INTEGER)
    return std::nullopt;
  return sqlite3_column_int64(statement_, *place);
}

std::int64_t Database::Row::require(std::string_view column, std::int64_t most) const {
  const std::int64_t value = number(column).value_or(-1);
  if (value < 0 || value > most)
    input_->fail_file(fmt::format("row {} of {} needs a number from 0 to {} for '{}'", number_,
                                  table_, most, column));
  return value;
}

std::string_view Database::Row::text(std::string_view column) const {
  const int* place = find_in(columns_, column);
  const unsigned char* cell = place != nullptr ? sqlite3_column_text(statement_, *place) : nullptr;
  return cell != nullptr ? reinterpret_cast<const char*>(cell) : "";
}

Database::Database(Input& input) : input_(input) {
  const std::filesystem::path path = folder_.path() / "profile.sqlite";
  std::ofstream copy(path, std::ios::binary);
  for (std::string_view piece; !(piece = input.peek(1)).empty(); input.consume(piece.size()))
    copy << piece;
  if (!copy.flush())
    input.fail_file(fmt::format("there is no room for a working copy in {}",
                                folder_.path().parent_path().string()));
  sqlite3* opened = nullptr;
  const int code = sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READONLY, nullptr);
  handle_.reset(opened, sqlite3_close);
  if (code != SQLITE_OK) refuse();
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);  // one might never end
}

void Database::for_each_row(const std::string& table,
                            const std::function<void(const Row&)>& visit) const {
  Row row;
  row.input_ = &input_;
  row.table_ = table;
  if (sqlite3_prepare_v2(handle_.get(), ("SELECT * FROM " + table).c_str(), -1, &row.statement_,
                         nullptr) != SQLITE_OK) {
    if (std::string_view(sqlite3_errmsg(handle_.get())).starts_with("no such table")) return;
    refuse();
  }
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> owner(row.statement_,
                                                                         sqlite3_finalize);
  for (int place = 0; place < sqlite3_column_count(row.statement_); ++place)
    row.columns_[sqlite3_column_name(row.statement_, place)] = place;
  for (int code = 0; (code = sqlite3_step(row.statement_)) != SQLITE_DONE;) {
    if (code != SQLITE_ROW) refuse();
    ++row.number_;
    visit(row);
  }
}

void Database::refuse() const {
  input_.fail_file(
      fmt::format("this database is damaged or cut: {}", sqlite3_errmsg(handle_.get())));
}

}  // namespace uvasim::trace
