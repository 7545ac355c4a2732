// Any bytes from a server or a command give sound records, failed pulls or a refusal.

#include "arms/json_text.hpp"
#include "arms/record.hpp"
#include "arms/server_format.hpp"
#include "arms/value_reader.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

namespace {

void require(bool holds) {
  if (!holds)
    std::abort();
}

/// `read` writes some results, and says whether it took the text.
template <class Read>
void check_reading(std::size_t pulls, Read read) {
  std::vector<double> values(pulls, 7);
  topcut::pull_details details;
  try {
    if (!read(topcut::pull_results(values, &details)))
      require(values == std::vector<double>(pulls, 7) && details.costs.empty() && details.extras.empty());
  } catch (const topcut::bad_record&) { // NOLINT(bugprone-empty-catch): what was written is checked below.
  }
  for (const double value : values)
    require(!std::isinf(value));
  for (const double cost : details.costs)
    require(std::isnan(cost) || (cost >= 0 && std::isfinite(cost)));
  for (const std::string& extras : details.extras)
    require(extras.empty() || (!extras.contains('\n') && nlohmann::json::parse(extras).is_object()));
}

void read_as_output(std::string_view text) {
  using topcut::make_value_reader;
  static const std::array readers{
      make_value_reader({}),
      make_value_reader({.value = topcut::value_form::regex, .pattern = "cost: (\\S+)"}),
      make_value_reader({.value = topcut::value_form::json, .pattern = "/runs/0/cost"})};
  for (const topcut::value_reader& read : readers)
    check_reading(1, [&](topcut::pull_results results) {
      const topcut::output_reading reading = read(text);
      require(std::isnan(reading.given.value) != reading.complaint.empty());
      results.set(0, reading.given);
      return true;
    });
}

/// Leniency must not change what strict JSON means.
void compare_with_strict_json(std::string_view text) {
  const auto strict = nlohmann::json::parse(text, nullptr, false);
  if (!strict.is_discarded() && std::ranges::count(text, '[') + std::ranges::count(text, '{') <= 100 &&
      !text.contains('\0'))
    require(topcut::parse_lenient_json(text) == strict);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  for (const auto pulls :
       {std::size_t{1}, std::size_t{2}, static_cast<std::size_t>(std::ranges::count(text, ',')) + 1})
    check_reading(pulls, [&](topcut::pull_results results) { return topcut::read_reply(text, results); });
  read_as_output(text);
  read_as_output(R"({"value":1,"cost":)" + text + '}');
  compare_with_strict_json(text);
  return 0;
}
