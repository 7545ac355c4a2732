#include "arms/server_format.hpp"

#include "arms/json_text.hpp"
#include "arms/record.hpp"
#include "text/reading.hpp"

#include <fmt/format.h>

#include <exception>

namespace topcut {

request_writer::request_writer(const arms& candidates)
    : has_items_(candidates.items), arms_(candidates.roster.get(), "arm"),
      items_(candidates.items.get(), "item") {}

const std::string& request_writer::row_cache::members(std::size_t row) {
  auto& [cached_row, cached_text] = entries_[row % entries_.size()];
  if (cached_row == row)
    return cached_text;
  std::string& text = latest_;
  text = fmt::format("\"{}\":{}", key_, json_string(rows_->names[row]));
  for (std::size_t field = 0; field < rows_->fields.size(); ++field)
    text += fmt::format(",{}:{}", json_string(rows_->fields[field]), rows_->cell_json(row, field));
  if (constexpr std::size_t most_cached_bytes = 1024; text.size() <= most_cached_bytes) {
    cached_row = row;
    cached_text = text;
  }
  return text;
}

void request_writer::append_object(const pull& which) {
  line_.append("{").append(arms_.members(which.arm));
  if (has_items_)
    line_.append(",").append(items_.members(which.item));
  const fmt::format_int seed(which.seed);
  line_.append(",\"seed\":").append(seed.data(), seed.size()).append("}");
}

const std::string& request_writer::write(std::span<const pull> pulls) {
  line_ = "[";
  for (const pull& each : pulls) {
    line_.append(line_.size() > 1 ? "," : "");
    append_object(each);
  }
  return line_.append("]\n");
}

const std::string& request_writer::write_one(const pull& which) {
  line_.clear();
  append_object(which);
  return line_.append("\n");
}

// The array is cut by hand, so that plain numbers need no JSON parser and each record has its own limit.
bool read_reply(std::string_view line, pull_results results) {
  line = trimmed(line);
  if (!line.starts_with('[') || !line.ends_with(']'))
    return false;
  const auto elements = split_json_list(line.substr(1, line.size() - 2), results.size());
  if (elements.size() != results.size())
    return false;
  std::vector<record> records;
  records.reserve(elements.size());
  std::exception_ptr refusal;
  try {
    for (const std::string_view element : elements) {
      auto read = read_record(element);
      if (!read)
        return false;
      records.push_back(std::move(*read));
    }
  } catch (const bad_record&) {
    refusal = std::current_exception(); // The pulls before it are kept, and so the message names its own.
  }
  for (std::size_t i = 0; i < records.size(); ++i)
    results.set(i, records[i]);
  if (refusal)
    std::rethrow_exception(refusal);
  return true;
}

} // namespace topcut
