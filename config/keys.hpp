#pragma once

// What the table in key_table.hpp says of keys, and what is done for all of them.

#include "config/readers.hpp"

#include <string>
#include <vector>

namespace topcut {

enum class key_section { top, pull, study, family };

struct described_key {
  std::string name{};
  std::string summary{};
  std::vector<std::string> beside{}; ///< The forms of `pull`, or the families, that take it.
  value_rules rules{};
};

const std::vector<described_key>& keys_in(key_section section);

/// The names in a section. With a `form`, only those that it takes.
std::vector<std::string> key_names(key_section section, std::string_view form = "");

/// True for `command`, `replay` and the like.
bool is_pull_form(std::string_view name);

/// How the flag of this key is read.
flag_form flag_form_of(std::string_view name);

/// The keys that give way when `key` is set from outside the file, itself among them.
std::vector<std::string> rivals_of(const std::string& key);

// Each sets the members that are keys from `map`, or to their defaults.
void read_keys(const setting& map, options& options);
void read_keys(const setting& map, program_source& program);
void read_keys(const setting& map, study_plan& study);

// Each throws an `error` with its key for a value that is out of range, however that was set.
void check_keys(const options& options, const source& values);
void check_keys(const study_plan& study);

} // namespace topcut
