#include "arms/value_reader.hpp"

#include "text/reading.hpp"

#include <topcut/error.hpp>

#include <boost/regex.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace topcut {
namespace {

using reading = std::variant<double, std::string>;

std::string_view last_line(std::string_view output) {
  output = trimmed(output);
  return trimmed(output.substr(output.find_last_of("\r\n") + 1));
}

reading read_last_line(std::string_view output) {
  const auto line = last_line(output);
  if (const auto value = parse_number(line))
    return *value;
  if (line.empty())
    return "printed nothing, and its last line must be a number";
  return fmt::format(
      "printed {} last, which is no finite number. To read another part of its output, set `value` to "
      "{{regex: ...}} or {{json: ...}}",
      quoted_excerpt(line));
}

reading read_last_match(const boost::regex& pattern, std::string_view output) {
  std::optional<std::string> found;
  const boost::cregex_iterator end;
  for (boost::cregex_iterator match(output.data(), output.data() + output.size(), pattern,
                                    boost::match_not_dot_newline);
       match != end; ++match)
    found = match->str(pattern.mark_count() > 0 ? 1 : 0);
  if (!found)
    return fmt::format("printed nothing that matches the `regex`. Its last line was {}",
                       quoted_excerpt(last_line(output)));
  if (const auto value = parse_number(trimmed(*found)))
    return *value;
  return fmt::format("printed {} where the `regex` reads, which is no finite number", quoted_excerpt(*found));
}

reading read_json_pointer(const nlohmann::json::json_pointer& pointer, std::string_view output) {
  auto document = nlohmann::json::parse(output, nullptr, false);
  if (document.is_discarded())
    document = nlohmann::json::parse(last_line(output), nullptr, false);
  if (document.is_discarded())
    return fmt::format("printed no JSON. Its last line was {}", quoted_excerpt(last_line(output)));
  if (document.contains(pointer)) {
    const auto& value = document[pointer];
    if (value.is_number() || value.is_boolean())
      return value.is_number() ? value.get<double>() : double(value.get<bool>());
  }
  return fmt::format("printed JSON with no number at {}", pointer.to_string());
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
