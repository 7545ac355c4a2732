#include "arms/server_format.hpp"

#include "arms/json_text.hpp"
#include "stats/numbers.hpp"
#include "text/reading.hpp"

#include <fmt/format.h>

namespace topcut {

request_writer::request_writer(const arms& candidates)
    : has_items_(candidates.items), arms_(candidates.roster.get(), "arm"),
      items_(candidates.items.get(), "item") {}

const std::string& request_writer::row_cache::members(std::size_t row) {
  auto& [cached_row, text] = entries_[row % entries_.size()];
  if (cached_row == row)
    return text;
  cached_row = row;
  text = fmt::format("\"{}\":{}", key_, json_string(rows_->names[row]));
  for (std::size_t field = 0; field < rows_->fields.size(); ++field)
    text += fmt::format(",{}:{}", json_string(rows_->fields[field]), rows_->cell_json(row, field));
  return text;
}

const std::string& request_writer::write(std::span<const pull> pulls) {
  line_ = "[";
  for (const pull& each : pulls) {
    line_.append(line_.size() > 1 ? ",{" : "{").append(arms_.members(each.arm));
    if (has_items_)
      line_.append(",").append(items_.members(each.item));
    const fmt::format_int seed(each.seed);
    line_.append(",\"seed\":").append(seed.data(), seed.size()).append("}");
  }
  return line_.append("]\n");
}

// A flat array needs no JSON parser, and this way Python's NaN and Infinity are failed pulls and not
// nonsense.
bool read_reply(std::string_view line, std::span<double> values) {
  line = trimmed(line);
  if (!line.starts_with('[') || !line.ends_with(']'))
    return false;
  line.remove_prefix(1);
  std::vector<double> read;
  read.reserve(values.size());
  while (!line.empty() && read.size() < values.size()) {
    const std::size_t end = std::min(line.find(','), line.size() - 1);
    const auto word = trimmed(line.substr(0, end));
    const auto value = parse_number(word);
    if (!value && word != "null" && word != "NaN" && word != "Infinity" && word != "-Infinity")
      return false;
    read.push_back(value.value_or(not_a_number));
    line.remove_prefix(end + 1);
  }
  if (!line.empty() || read.size() != values.size())
    return false;
  std::ranges::copy(read, values.begin());
  return true;
}

} // namespace topcut
