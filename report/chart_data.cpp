#include "report/chart_data.hpp"

#include "report/derived.hpp"
#include "report/figures.hpp"
#include "report/json_writer.hpp"
#include "text/display.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

namespace topcut::reporting {
namespace {

constexpr std::size_t most_drawn_intervals = 24;
constexpr std::size_t most_unbinned_arms = 60;
constexpr std::size_t most_drawn_rounds = 10;
constexpr std::size_t most_drawn_leaders = 16;
constexpr std::size_t most_mapped_arms = 30;
constexpr std::size_t widest_label = 120;

void write_intervals(json_writer& json, const result& result, const std::vector<bool>& chosen) {
  auto rows = rows_around_cut(result, result.task == task_kind::correlated ? 0 : most_drawn_intervals);
  std::erase_if(rows, [&](std::size_t row) { return !estimate_of(result, result.arms[row]); });
  const auto arms = shown_arms(result, rows);
  const auto names = distinct_names(result, arms, widest_label);
  const auto close = close_calls(result);
  const value_format format(arms, result.timed);
  json.member("unit", format.unit());
  json.member("exponent", format.exponent());
  std::size_t next = 0;
  json.key("intervals").objects(rows, [&](std::size_t row) {
    const arm_result& arm = arms[next];
    json.member("rank", row + 1);
    json.member("name", names[next++]);
    json.member("chosen", chosen[arm.arm]);
    json.member("close", close[row]);
    json.member("value", arm.mean);
    json.member("low", arm.low);
    json.member("high", arm.high);
    json.member("pulls", arm.pulls);
    json.key("texts").list(std::vector{format.mean(arm), format.low(arm), format.high(arm)});
  });
}

/// The rows at which bins begin, and the end. Bins widen away from the cut, where the pulls thin out.
std::vector<std::size_t> bin_edges(const result& result) {
  const std::size_t count = result.arms.size();
  const std::size_t cut = std::min(result.places, count);
  const std::size_t growth = count <= most_unbinned_arms ? count + 1 : count <= 10'000 ? 6 : 3;
  std::set<std::size_t> edges{0, count};
  for (std::size_t distance = 0; distance < count; distance += 1 + distance / growth) {
    edges.insert(cut - std::min(cut, distance));
    edges.insert(std::min(count, cut + distance));
  }
  return {edges.begin(), edges.end()};
}

void write_pull_bins(json_writer& json, const result& result, const std::vector<bool>& chosen) {
  const auto edges = bin_edges(result);
  std::size_t first = 0;
  json.key("bins").objects(std::span(edges).subspan(1), [&](std::size_t end) {
    pull_count pulls = 0;
    for (const arm_result& arm : std::span(result.arms).subspan(first, end - first))
      pulls += arm.pulls;
    json.member("first", first + 1);
    json.member("last", end);
    json.member("name", clipped(result.name(result.arms[first].arm), widest_label));
    json.member("chosen", chosen[result.arms[first].arm]);
    json.member("pulls", pulls);
    first = end;
  });
}

/// Evenly spaced rounds, with the first and the last.
std::vector<round_summary> drawn_rounds(const std::vector<round_summary>& history) {
  const std::size_t count = std::min(most_drawn_rounds, history.size());
  std::vector<round_summary> drawn;
  drawn.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    drawn.push_back(history[i * (history.size() - 1) / std::max<std::size_t>(1, count - 1)]);
  return drawn;
}

/// Each arm that led, the latest leaders first, with its place after each round.
void write_leaders(json_writer& json, const result& result, const std::vector<bool>& chosen) {
  const auto rounds = drawn_rounds(result.history);
  std::vector<arm_result> arms;
  for (std::size_t i = rounds.size(); i-- > 0;)
    for (const std::size_t arm : rounds[i].leaders)
      if (!std::ranges::contains(arms, arm, &arm_result::arm))
        arms.push_back({.arm = arm});
  json.member("all_rounds", result.history.size());
  json.member("all_leaders", arms.size());
  arms.resize(std::min(most_drawn_leaders, arms.size()));
  const auto names = distinct_names(result, arms, widest_label);
  json.key("rounds").list(rounds, [&](const round_summary& round) { json.value(round.round); });
  std::size_t next = 0;
  json.key("leaders").objects(arms, [&](const arm_result& arm) {
    json.member("name", names[next++]);
    json.member("chosen", chosen[arm.arm]);
    json.key("places").list(rounds, [&](const round_summary& round) {
      const auto match = std::ranges::find(round.leaders, arm.arm);
      json.value(match == round.leaders.end() ? std::nullopt
                                              : std::optional(match - round.leaders.begin() + 1));
    });
  });
}

void write_heat_map(json_writer& json, const result& result, const std::vector<bool>& chosen) {
  const correlation_result& sets = result.correlation.value();
  auto pairs = sets.pairs;
  pairs.append_range(sets.nearby_pairs);
  std::set<std::size_t> paired;
  for (const pair_estimate& pair : pairs)
    paired.insert({pair.first, pair.second});
  std::vector<arm_result> arms;
  std::map<std::size_t, std::size_t> position;
  for (const arm_result& arm : result.arms)
    if (paired.contains(arm.arm) && arms.size() < most_mapped_arms) {
      position[arm.arm] = arms.size();
      arms.push_back(arm);
    }
  std::erase_if(pairs, [&](const pair_estimate& pair) {
    return !position.contains(pair.first) || !position.contains(pair.second);
  });
  const auto names = distinct_names(result, arms, widest_label);
  json.key("arms").objects(arms, [&](const arm_result& arm) {
    json.member("name", names[position[arm.arm]]);
    json.member("chosen", chosen[arm.arm]);
  });
  json.key("pairs").objects(pairs, [&](const pair_estimate& pair) {
    json.member("first", position[pair.first]);
    json.member("second", position[pair.second]);
    json.member("correlation", pair.correlation);
  });
}

} // namespace

std::string chart_data(const result& result) {
  const auto chosen = answer_flags(result);
  std::ostringstream out;
  json_writer json(out);
  json.object([&] {
    json.member("arms", result.arms.size());
    json.member("pulls", result.pulls);
    json.member("measure", fmt::format("{}{}", estimates_differ(result) ? "estimated " : "",
                                       result.geometric ? "geometric mean" : "mean"));
    json.member("minimize", result.goal == goal::minimize);
    json.member("select", result.task == task_kind::select);
    json.member("confidence", percent(result.interval_confidence));
    json.member("approximate", result.intervals_approximate);
    json.member("exact", result.status == status::exact);
    write_intervals(json, result, chosen);
    write_pull_bins(json, result, chosen);
    write_leaders(json, result, chosen);
    if (result.correlation)
      json.key("heat_map").object([&] { write_heat_map(json, result, chosen); });
  });
  return out.str();
}

} // namespace topcut::reporting
