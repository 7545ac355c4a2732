#include "store/table.hpp"

#include "stats/stream.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace topcut {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are stored as little-endian bytes");

/// Each step is a bijection of the state, so a change within one word always changes the hash.
class row_hash {
public:
  explicit row_hash(std::span<const table_value> values) {
    for (const table_value& value : values) {
      add_word(value.index() + 1);
      std::visit([this](const auto& held) { add(held); }, value);
    }
  }

  std::uint64_t value() const { return state_; }

private:
  void add_word(std::uint64_t word) { state_ = scramble(state_ ^ word); }
  void add(std::monostate /*null*/) {}
  void add(std::int64_t count) { add_word(static_cast<std::uint64_t>(count)); }
  void add(double number) { add_word(std::bit_cast<std::uint64_t>(number + 0.0)); } // SQLite makes 0 of -0.
  void add(std::string_view text) { add(std::as_bytes(std::span(text))); }

  void add(std::span<const std::byte> bytes) {
    add_word(bytes.size());
    std::uint64_t word = 0;
    for (; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
      std::memcpy(&word, bytes.data(), sizeof word);
      add_word(word);
    }
    for (const std::byte rest : bytes)
      add_word(static_cast<std::uint64_t>(rest));
  }

  std::uint64_t state_ = 0;
};

struct value_binder {
  SQLite::Statement& statement;
  int position;

  void operator()(std::monostate /*null*/) const { statement.bind(position); }
  void operator()(std::int64_t count) const { statement.bind(position, count); }
  void operator()(double number) const { statement.bind(position, number); }
  void operator()(std::string_view text) const { statement.bind(position, std::string(text)); }
  void operator()(std::span<const std::byte> bytes) const {
    statement.bindNoCopy(position, bytes.data(), static_cast<int>(bytes.size()));
  }
};

table_value value_of(const SQLite::Column& column) {
  if (column.isNull())
    return {};
  if (column.isInteger())
    return column.getInt64();
  if (column.isFloat())
    return column.getDouble();
  const bool is_text = column.isText();
  const void* bytes = column.getBlob();
  const auto size = static_cast<std::size_t>(column.getBytes());
  if (is_text)
    return std::string_view(static_cast<const char*>(bytes), size);
  return std::span(static_cast<const std::byte*>(bytes), size);
}

/// Empty for NULL.
template <class Type>
std::optional<Type> value_as(const table_value& value) {
  const auto* held = std::get_if<Type>(&value);
  expect_intact(held != nullptr || value.index() == 0, "a value has the wrong type");
  return held != nullptr ? std::optional(*held) : std::nullopt;
}

std::string column_names(const table_layout& table) {
  std::string names;
  for (const std::string& column : table.columns)
    names += (names.empty() ? "" : ", ") + column.substr(0, column.find(' '));
  return names;
}

std::uint64_t stored_checksum(SQLite::Database& database, const table_layout& table) {
  SQLite::Statement row(database, "SELECT checksum FROM checksums WHERE name = ?");
  row.bind(1, table.name);
  expect_intact(row.executeStep(), "a table has no checksum");
  return table_row(row).count(0);
}

} // namespace

void expect_intact(bool holds, const char* otherwise) {
  if (!holds)
    throw damage(otherwise);
}

table_row::table_row(SQLite::Statement& statement) {
  values_.reserve(static_cast<std::size_t>(statement.getColumnCount()));
  for (int column = 0; column < statement.getColumnCount(); ++column)
    values_.push_back(value_of(statement.getColumn(column)));
}

std::uint64_t table_row::count(std::size_t column) const {
  return static_cast<std::uint64_t>(value_as<std::int64_t>(values_[column]).value_or(0));
}

std::optional<double> table_row::number(std::size_t column) const {
  return value_as<double>(values_[column]);
}

std::string table_row::text(std::size_t column) const {
  return std::string(value_as<std::string_view>(values_[column]).value_or(""));
}

std::span<const std::byte> table_row::blob(std::size_t column) const {
  return value_as<std::span<const std::byte>>(values_[column]).value_or(std::span<const std::byte>());
}

void read_table(SQLite::Database& database, const table_layout& table, int format,
                const std::function<void(const table_row&)>& visit) {
  if (format == 1 && table.in_format_1 == nullptr)
    return;
  SQLite::Statement rows(database,
                         fmt::format("SELECT {} FROM {} ORDER BY rowid",
                                     format == 1 ? table.in_format_1 : column_names(table), table.name));
  std::uint64_t checksum = 0;
  while (rows.executeStep()) {
    const table_row row(rows);
    checksum += row_hash(row.values()).value();
    visit(row);
  }
  if (format > 1 && checksum != stored_checksum(database, table))
    throw damage(fmt::format("the table `{}` does not match its checksum", table.name));
}

table_writer::table_writer(SQLite::Database& database) : database_(database) {}

table_writer::~table_writer() = default;

void table_writer::create(const table_layout& table) {
  database_.exec(
      fmt::format("CREATE TABLE IF NOT EXISTS checksums (name TEXT NOT NULL, checksum INTEGER NOT NULL);"
                  "DROP TABLE IF EXISTS {0}; CREATE TABLE {0} ({1});"
                  "INSERT INTO checksums (name, checksum) VALUES ('{0}', 0)",
                  table.name, fmt::join(table.columns, ", ")));
}

table_value table_writer::to_value(std::optional<double> number) {
  return number && !std::isnan(*number) ? table_value(*number) : table_value();
}

void table_writer::insert_row(const table_layout& table, std::initializer_list<table_value> values) {
  open_table& open = tables_[&table];
  if (!open.insert)
    open.insert = std::make_unique<SQLite::Statement>(
        database_, fmt::format("INSERT INTO {} ({}) VALUES ({})", table.name, column_names(table),
                               fmt::join(std::string(table.columns.size(), '?'), ", ")));
  for (int position = 0; const table_value& value : values)
    std::visit(value_binder{*open.insert, ++position}, value);
  open.insert->exec();
  (*open.insert).reset();
  open.added += row_hash(values).value();
}

void table_writer::erase_if(const table_layout& table,
                            const std::function<bool(const table_row&)>& unwanted) {
  SQLite::Statement rows(database_, fmt::format("SELECT {}, rowid FROM {}", column_names(table), table.name));
  SQLite::Statement remove(database_, fmt::format("DELETE FROM {} WHERE rowid = ?", table.name));
  while (rows.executeStep())
    if (const table_row row(rows); unwanted(row)) {
      tables_[&table].added -= row_hash(row.values().first(table.columns.size())).value();
      remove.bind(1, static_cast<std::int64_t>(row.count(table.columns.size())));
      remove.exec();
      remove.reset();
    }
}

void table_writer::finish() {
  SQLite::Statement update(database_, "UPDATE checksums SET checksum = ? WHERE name = ?");
  for (const auto& [table, open] : tables_) {
    update.bind(1, static_cast<std::int64_t>(stored_checksum(database_, *table) + open.added));
    update.bind(2, table->name);
    update.exec();
    update.reset();
  }
  tables_.clear();
}

} // namespace topcut
