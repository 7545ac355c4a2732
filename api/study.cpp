#include "api/execute_run.hpp"
#include "api/located.hpp"
#include "api/study_cell.hpp"
#include "config/keys.hpp"
#include "config/variations.hpp"
#include "stats/numbers.hpp"

#include <topcut/limits.hpp>
#include <topcut/run.hpp>

#include <fmt/core.h>

#include <chrono>
#include <exception>
#include <random>

namespace topcut {
namespace {

/// Every combination, with the last key changing fastest.
std::vector<key_values> combinations(const study_plan& plan) {
  check_keys(plan);
  std::vector<key_values> all{{}};
  for (const auto& [key, values] : plan.sweep) {
    if (values.empty() || all.size() * values.size() > limits::study_cells)
      throw error("study", fmt::format("A sweep must have from 1 to {} combinations.", limits::study_cells));
    std::vector<key_values> longer;
    for (const key_values& start : all)
      for (const std::string& value : values)
        longer.emplace_back(start).emplace_back(key, value);
    all = std::move(longer);
  }
  return all;
}

/// The settings that make the instance and the question, as opposed to the way of answering it.
key_values question_of(key_values settings) {
  std::erase_if(settings, [](const auto& each) {
    return each.first == "agents" || each.first == "rounds" || each.first.starts_with("protocol");
  });
  return settings;
}

/// Times compare only at equal success. A budget that was given fixes the time, whatever the error.
bool has_earned_time(const study_cell& cell, bool searched) {
  return cell.mean_time > 0 && (searched || !cell.budget || cell.certified == cell.trials);
}

void add_speedups(std::vector<study_cell>& cells, std::span<const std::optional<std::size_t>> round_caps,
                  bool searched) {
  std::map<key_values, double> fastest_alone;
  for (const study_cell& cell : cells)
    if (cell.agents == 1 && has_earned_time(cell, searched)) {
      double& fastest = fastest_alone.emplace(question_of(cell.settings), infinity).first->second;
      fastest = std::min(fastest, cell.mean_time);
    }
  if (std::ranges::none_of(cells, [](const study_cell& cell) { return cell.agents > 1; }))
    return;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto alone = fastest_alone.find(question_of(cells[i].settings));
    if (alone == fastest_alone.end() || !has_earned_time(cells[i], searched))
      continue;
    cells[i].speedup = alone->second / cells[i].mean_time;
    if (round_caps[i])
      cells[i].paper_speedup = std::pow(real(cells[i].agents), 1 - 1 / real(*round_caps[i]));
  }
}

class study_runner {
public:
  study_runner(const scenario& loaded, std::function<void(const study_progress&)> on_tick)
      : loaded_(loaded), on_tick_(std::move(on_tick)),
        grid_(located(loaded, [&] { return combinations(loaded.study); })) {
    result_.success = loaded.study.success;
    result_.seed = loaded.options.seed.value_or(std::random_device()());
  }

  study_result run() {
    const scenario_variations variations(loaded_);
    for (const key_values& settings : grid_) {
      if (loaded_.options.stop.stop_requested())
        break;
      try {
        result_.cells.push_back(run_cell(settings.empty() ? loaded_ : variations.with(settings)));
      } catch (const error& failure) {
        if (std::ranges::all_of(result_.cells, [](const study_cell& cell) { return cell.trials == 0; }))
          throw;
        std::throw_with_nested(study_error(failure.what(), conclude(true)));
      }
      result_.cells.back().settings = settings;
    }
    // A sweep may well have corners that cannot be run, but not only those.
    if (!actors_ && !result_.cells.empty())
      throw error(result_.cells.front().refused.value());
    return conclude(loaded_.options.stop.stop_requested());
  }

private:
  study_result conclude(bool interrupted) {
    add_speedups(result_.cells, round_caps_, result_.success.has_value());
    result_.interrupted = interrupted;
    result_.seconds = seconds();
    return std::move(result_);
  }

  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  study_cell run_cell(const scenario& settings) {
    round_caps_.push_back(settings.options.rounds);
    std::optional<cell_runner> runner;
    std::size_t slots = 0;
    try {
      runner.emplace(settings, result_.seed);
      slots = local_slots(runner->candidates(), loaded_.options, loaded_.study.trials);
    } catch (const error& failure) {
      return {.protocol = settings.options.protocol.name, .refused = settings.locate(failure).what()};
    }
    if (!actors_)
      actors_.emplace(nullptr, loaded_.options, slots, nullptr);
    actors_->set_arms(runner->candidates());
    return runner->run(*actors_, [&](std::size_t trials, double share) {
      if (on_tick_)
        on_tick_({grid_.size(), real(result_.cells.size()) + std::min(1.0, share), trials, seconds()});
    });
  }

  const scenario& loaded_;
  std::function<void(const study_progress&)> on_tick_;
  std::vector<key_values> grid_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<run_actors> actors_;
  std::vector<std::optional<std::size_t>> round_caps_;
  study_result result_;
};

} // namespace

study_result study(const scenario& loaded, const std::function<void(const study_progress&)>& on_tick) {
  if (!loaded.options.reuse.empty())
    throw loaded.locate(error("reuse", "Each trial of a study needs pulls of its own. Remove `reuse`."));
  return study_runner(loaded, on_tick).run();
}

} // namespace topcut
