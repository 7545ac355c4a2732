#pragma once

#include <topcut/arms.hpp>
#include <topcut/error.hpp>

#include <nlohmann/json_fwd.hpp>

namespace topcut {

/// A record that cannot be kept. It stops the run: were it scored as a failure, the length of a transcript
/// would decide between arms. The message goes on from "The pull failed: ".
class bad_record : public error {
public:
  using error::error;
};

/// The record in a number, a boolean, null or an object. Its value is NaN unless it has a finite one. Throws
/// `bad_record`.
std::optional<record> record_in(nlohmann::json given);

/// The same from a program's text, which may write a bare number in any of C's decimal forms.
std::optional<record> read_record(std::string_view text);

} // namespace topcut
