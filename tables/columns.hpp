#pragma once

#include "tables/data_table.hpp"

#include <map>
#include <set>

namespace topcut {

/// The key `columns`, and what has been read with it.
struct table_columns {
  std::map<std::string, std::string> roles{}; ///< The user's name for `arm`, `item`, `value` or `count`.
  std::vector<std::string> ignore{};          ///< A name that starts with * is an ending.
  std::vector<std::string> keep{};            ///< Doubtful names that are arms after all.
  std::set<std::string> seen{};               ///< The columns of all tables, in lower case.
  std::vector<std::string> sentences{};       ///< What was read from each table.

  /// `expected` are the usual names of its columns.
  data_table open(std::string bytes, const std::string& name, std::vector<std::string> expected);

  /// The column that the user named for a role, or else the one with the role's own name.
  std::optional<std::size_t> find(const data_table& table, const std::string& role) const;

  bool ignores(std::string_view name) const;
  bool keeps(std::string_view name) const;

  /// The key as it would be written, for a message.
  std::string yaml(const std::string& list = "", const std::vector<std::string>& additions = {}) const;

  /// Adds the sentence for a table. `uses` has what each column was read as, or nothing.
  void describe(const data_table& table, std::size_t rows, const std::vector<std::string>& uses);
};

} // namespace topcut
