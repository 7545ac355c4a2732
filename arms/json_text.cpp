#include "arms/json_text.hpp"

#include "text/reading.hpp"

#include <nlohmann/json.hpp>

namespace topcut {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

bool is_json_number(std::string_view text) {
  return parse_number(text) && nlohmann::json::accept(text);
}

} // namespace topcut
