#pragma once

// SQLite tables whose rows are covered by a checksum. Nothing here knows what the rows mean.

#include <concepts>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace SQLite {
class Database;
class Statement;
} // namespace SQLite

namespace topcut {

/// A file does not hold what was written to it.
struct damage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws `damage` unless something holds.
void expect_intact(bool holds, const char* otherwise);

struct table_layout {
  const char* name;
  std::vector<std::string> columns; ///< Each with its type.
  /// How to select the same columns from a format 1 file. Null if that lacks the table.
  const char* in_format_1 = nullptr;
};

using table_value =
    std::variant<std::monostate, std::int64_t, double, std::string_view, std::span<const std::byte>>;

/// The values of one row, which last until the next row is read. A wrong type throws `damage`.
class table_row {
public:
  explicit table_row(SQLite::Statement& statement);

  std::span<const table_value> values() const { return values_; }
  std::uint64_t count(std::size_t column) const;
  std::optional<double> number(std::size_t column) const;
  std::string text(std::size_t column) const;

  /// Adds a blob's numbers to a list, and returns how many there were.
  template <class Number>
  std::size_t append_to(std::vector<Number>& list, std::size_t column) const {
    const auto bytes = blob(column);
    const std::size_t size = bytes.size() / sizeof(Number);
    list.resize(list.size() + size);
    if (size > 0)
      std::memcpy(&list[list.size() - size], bytes.data(), size * sizeof(Number));
    return size;
  }

  std::span<const std::byte> blob(std::size_t column) const;

private:
  std::vector<table_value> values_;
};

/// Visits the rows of a table in the order of their ids, and then throws `damage` unless their checksum
/// holds.
void read_table(SQLite::Database& database, const table_layout& table, int format,
                const std::function<void(const table_row&)>& visit);

/// Changes tables within a transaction, and keeps their checksums up to date.
class table_writer {
public:
  explicit table_writer(SQLite::Database& database);
  ~table_writer();

  void create(const table_layout& table);

  /// Takes a value for each column. An empty optional or list is NULL.
  void insert(const table_layout& table, const auto&... values) { insert_row(table, {to_value(values)...}); }

  void erase_if(const table_layout& table, const std::function<bool(const table_row&)>& unwanted);

  /// Writes the checksums. It comes last.
  void finish();

private:
  struct open_table {
    std::unique_ptr<SQLite::Statement> insert;
    std::uint64_t added = 0; ///< To its checksum.
  };

  static table_value to_value(std::integral auto count) { return static_cast<std::int64_t>(count); }
  static table_value to_value(double number) { return to_value(std::optional(number)); }
  static table_value to_value(std::optional<double> number);
  static table_value to_value(std::string_view text) { return text; }
  template <class Number>
  static table_value to_value(const std::vector<Number>& list) {
    return list.empty() ? table_value() : std::as_bytes(std::span(list));
  }

  void insert_row(const table_layout& table, std::initializer_list<table_value> values);

  SQLite::Database& database_;
  std::map<const table_layout*, open_table> tables_;
};

} // namespace topcut
