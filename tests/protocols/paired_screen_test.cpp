#include "protocols/paired/paired_screen.hpp"
#include "stats/numbers.hpp"
#include "stats/stream.hpp"
#include "tests/support/catch.hpp"

namespace topcut::testing {
namespace {

/// Twelve arms with values in [0, 1], the highest first. Some tables are noisy, rounded, or drift.
std::vector<std::vector<double>> screened_table(stream& random, std::size_t count) {
  const double noise = square(random.uniform());
  const double drift = random.below(3) == 0 ? 0.5 : 0;
  const bool rounds = random.below(3) == 0;
  std::vector<std::vector<double>> rows(12);
  for (std::size_t t = 0; t < count; ++t) {
    const double item = random.uniform() / 2;
    for (std::size_t arm = 0; arm < rows.size(); ++arm) {
      const double trend = (arm % 2 == 0 ? drift : -drift) * (real(t) / real(count) - 0.5);
      const double value =
          std::clamp(0.5 - real(arm) / 25 + item + trend + noise * (random.uniform() - 0.5), 0.0, 1.0);
      rows[arm].push_back(rounds ? std::round(value) : value);
    }
  }
  return rows;
}

} // namespace

TEST_CASE("the screen of a large paired race shows only what the full test shows, and much of that") {
  const bool bets = GENERATE(true, false);
  stream random(1, purpose::instance);
  int full = 0;
  int screened = 0;
  int unfounded = 0;
  for (int table = 0; table < 300; ++table) {
    const std::size_t count = 100 + random.below(200);
    const paired_design design{
        bets, 1e-4, bets && table % 2 == 0 ? std::optional(count + 1 + random.below(count)) : std::nullopt,
        table % 5 == 0 ? 12U : 0U};
    const auto values = screened_table(random, count);
    const std::vector<paired_comparison::values> rows(values.begin(), values.end());
    const paired_comparison rule(design);
    const paired_screen screen(design, rows, false);
    const double slack = random.uniform() / 10;
    const double slack_for_all = screen.slack_for_all(6);
    for (std::size_t i = 0; i < rows.size(); ++i)
      for (std::size_t j = 0; j < rows.size(); ++j) {
        // The Student bound alone, without the guard on the differences' skew.
        const auto wins = [&](double allowed) {
          const double least = rule.least_slack(rows[i], rows[j], allowed);
          return least <= allowed || (!bets && least == infinity);
        };
        full += rule.beats(rows[i], rows[j], slack) ? 1 : 0;
        screened += screen.beats(i, j, slack) ? 1 : 0;
        unfounded += (screen.beats(i, j, slack) || j >= screen.beaten_from(i, slack)) && !wins(slack) ? 1 : 0;
        unfounded += i < screen.first_to_beat(j) && !wins(0) ? 1 : 0;
        unfounded += i < 6 && j >= 6 && slack_for_all < infinity && !wins(slack_for_all) ? 1 : 0;
      }
  }
  CHECK(unfounded == 0);
  CHECK(3 * screened > full);
}

} // namespace topcut::testing
