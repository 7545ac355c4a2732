#include "report/json_writer.hpp"

#include "text/display.hpp"

#include <fmt/compile.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <utility>

namespace topcut::reporting {

void json_writer::value(std::string_view text) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    literal("\"");
    append(text);
    buffer_.push_back('"');
    return;
  }
  // JSON is read on terminals too, so text with any control character is escaped down to ASCII.
  const bool only_ascii = one_line(text) != text;
  literal(nlohmann::json(text).dump(-1, ' ', only_ascii, nlohmann::json::error_handler_t::replace));
}

void json_writer::encoded(std::string_view json) {
  if (std::ranges::all_of(json, [](char byte) { return byte >= ' ' && byte <= '~'; }) ||
      one_line(json) == json)
    literal(json);
  else if (const auto parsed = nlohmann::json::parse(json, nullptr, false); !parsed.is_discarded())
    literal(parsed.dump(-1, ' ', true));
  else
    value(json);
}

void json_writer::value(double number) {
  if (!std::isfinite(number)) {
    value(std::nullopt);
    return;
  }
  separate(false);
  fmt::format_to(fmt::appender(buffer_), FMT_COMPILE("{}"), number);
}

json_writer& json_writer::key(std::string_view name) {
  separate(depth_ == 1);
  after_key_ = true;
  value(name);
  append(": ");
  after_key_ = true;
  return *this;
}

void json_writer::separate(bool own_line) {
  if (std::exchange(after_key_, false))
    return;
  if (!std::exchange(first_, false))
    append(own_line ? "," : ", ");
  if (own_line)
    append(depth_ == 1 ? "\n  " : "\n    ");
}

void json_writer::literal(std::string_view text) {
  separate(false);
  append(text);
}

void json_writer::open(char bracket) {
  separate(depth_ == 2 && bracket == '{');
  buffer_.push_back(bracket);
  ++depth_;
  first_ = true;
}

void json_writer::close(char bracket) {
  constexpr std::size_t chunk_bytes = 1 << 16;
  --depth_;
  first_ = false;
  if (depth_ == 0)
    append("\n");
  buffer_.push_back(bracket);
  if (depth_ == 0)
    append("\n");
  if (depth_ == 0 || buffer_.size() >= chunk_bytes) {
    out_.write(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
    buffer_.clear();
  }
}

} // namespace topcut::reporting
