#include "arms/value_reader.hpp"

#include "arms/json_text.hpp"
#include "arms/record.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>

#include <boost/regex.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace topcut {
namespace {

std::string_view last_line(std::string_view output) {
  output = trimmed(output);
  return trimmed(output.substr(output.find_last_of("\r\n") + 1));
}

output_reading no_value(std::string complaint) {
  return {.complaint = std::move(complaint)};
}

bool has_value(const std::optional<record>& given) {
  return given && !std::isnan(given->value);
}

output_reading read_last_line(std::string_view output) {
  const auto line = last_line(output);
  const auto given = read_record(line);
  if (has_value(given))
    return {*given};
  if (line.empty())
    return no_value("printed nothing, and its last line must be a number");
  return {given.value_or(record{}),
          fmt::format("printed {} last, which {}. To read another part of its output, set `value` to "
                      "{{regex: ...}} or {{json: ...}}",
                      quoted_excerpt(line),
                      given && line.starts_with('{') ? "has no finite number as its \"value\""
                                                     : "is no finite number")};
}

output_reading read_last_match(const boost::regex& pattern, std::string_view output) {
  std::optional<std::string> last;
  try {
    const boost::cregex_iterator end;
    for (boost::cregex_iterator match(output.data(), output.data() + output.size(), pattern,
                                      boost::match_not_dot_newline);
         match != end; ++match)
      last = match->str(pattern.mark_count() > 0 ? 1 : 0);
  } catch (const std::runtime_error&) {
    return no_value("printed text on which the `regex` takes too long. Make the `regex` simpler");
  }
  if (!last)
    return no_value(fmt::format("printed nothing that matches the `regex`. Its last line was {}",
                                quoted_excerpt(last_line(output))));
  if (const auto given = read_record(*last); has_value(given))
    return {*given};
  return no_value(
      fmt::format("printed {} where the `regex` reads, which is no finite number", quoted_excerpt(*last)));
}

/// Discarded if neither the output nor its last line is JSON.
nlohmann::json json_in_output(std::string_view output) {
  try {
    if (auto whole = parse_lenient_json(output); !whole.is_discarded())
      return whole;
  } catch (const bad_record&) { // NOLINT(bugprone-empty-catch): a log may open brackets that it never closes.
  }
  return parse_lenient_json(last_line(output));
}

output_reading read_json_pointer(const nlohmann::json::json_pointer& pointer, std::string_view output) {
  auto document = json_in_output(output);
  if (document.is_discarded())
    return no_value(fmt::format("printed no JSON. Its last line was {}", quoted_excerpt(last_line(output))));
  std::optional<record> given;
  try {
    given = record_in(std::move(document.at(pointer)));
  } catch (const nlohmann::json::exception&) { // NOLINT(bugprone-empty-catch): the pointer leads nowhere.
  }
  return {given.value_or(record{}),
          has_value(given) ? "" : fmt::format("printed JSON with no number at {}", pointer.to_string())};
}

} // namespace

value_reader make_value_reader(const program_source& program) {
  try {
    if (program.value == value_form::regex)
      return std::bind_front(read_last_match, boost::regex(program.pattern));
    if (program.value == value_form::json)
      return std::bind_front(read_json_pointer, nlohmann::json::json_pointer(program.pattern));
  } catch (const boost::regex_error& failure) {
    throw error("value", fmt::format("The `regex` is not valid: {}", failure.what()));
  } catch (const nlohmann::json::exception&) {
    throw error("value", fmt::format("{} is no JSON pointer. Write one such as /result/cost.",
                                     quoted_excerpt(program.pattern)));
  }
  return read_last_line;
}

} // namespace topcut
