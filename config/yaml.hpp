#pragma once

#include "config/setting.hpp"

namespace topcut {

/// UTF-8 without a byte-order mark, and with each line ended by LF. Messages call it `name`.
std::string plain_text(std::string_view bytes, const std::string& name);

/// Reads one YAML document as the value of `key`, within the limits on size, depth and aliases.
setting parse_yaml(std::string_view bytes, const origin& source, const std::string& key = "");

/// One line of YAML that reads back as `value`.
std::string to_yaml(const setting& value);

} // namespace topcut
