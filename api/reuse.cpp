#include "api/reuse.hpp"

#include "arms/pull_rules.hpp"
#include "store/run_file.hpp"
#include "store/stored_json.hpp"

#include <topcut/report.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

namespace topcut {
namespace {

/// A source without the settings that say only where and how patiently it is run.
std::string what_it_measures(source values) {
  std::visit(
      [](auto& held) {
        if constexpr (requires { held.retries; }) {
          held.retries = 0;
          held.on_failure.reset();
        }
        if constexpr (requires { held.folder; }) {
          held.folder.clear();
          held.timeout_seconds.reset();
        }
      },
      values);
  return to_stored_json(values);
}

void check_can_reuse(const source_traits& source, const options& options) {
  if (!source.paid || source.totals)
    throw error("reuse", "Only single pulls of a program, a function or a person are stored, so this run has "
                         "nothing to reuse. Remove `reuse`.");
  if (options.correlated)
    throw error("reuse",
                "Correlated arms must be observed together, so old pulls cannot serve. Remove `reuse`.");
  if (source.timed && !options.force_reuse)
    throw error("reuse",
                "Timings of another run were taken under another load, which could decide the answer. "
                "Remove `reuse`, or set `force_reuse: true` if the machine is as it was.");
}

/// A row's name and fields, whatever the order of its columns.
std::string identity_of(const roster& rows, std::size_t row) {
  std::map<std::string_view, std::string_view> fields;
  for (std::size_t field = 0; field < rows.fields.size(); ++field)
    fields.emplace(rows.fields[field], rows.cell(row, field));
  std::string identity = fmt::format("{}:{}", rows.names[row].size(), rows.names[row]);
  for (const auto& [name, cell] : fields)
    identity += fmt::format("{}:{}{}:{}", name.size(), name, cell.size(), cell);
  return identity;
}

/// For each old row, the new one that is the same.
std::vector<std::optional<arm_index>> matching_rows(const roster& old_rows, const roster& new_rows) {
  std::unordered_map<std::string, arm_index> positions;
  for (arm_index row = 0; row < new_rows.size(); ++row)
    positions.emplace(identity_of(new_rows, row), row);
  std::vector<std::optional<arm_index>> matches(old_rows.size());
  for (std::size_t row = 0; row < old_rows.size(); ++row)
    if (auto match = positions.extract(identity_of(old_rows, row)))
      matches[row] = match.mapped();
  return matches;
}

/// The item of each pull number, in a run with this seed.
std::vector<arm_index> item_order(const roster& items, std::uint64_t seed) {
  return permutation(items.size(), stream(seed, purpose::items));
}

/// Moves the items to the positions from which the seed's shuffle takes them in the old run's order. New
/// items fall between the old ones at random, so the whole order is still a random one.
std::shared_ptr<const roster> in_old_order(const roster& items, const roster& old_items, std::uint64_t seed) {
  const auto matches = matching_rows(old_items, items);
  std::vector<arm_index> shared;
  std::vector<bool> is_shared(items.size());
  for (const arm_index old_item : item_order(old_items, seed))
    if (const auto item = matches[old_item]) {
      shared.push_back(*item);
      is_shared[*item] = true;
    }
  auto wanted = permutation(items.size(), stream(seed, purpose::items).fork(items.size()));
  for (std::size_t next = 0; arm_index& item : wanted)
    if (is_shared[item])
      item = shared[next++];

  roster moved = items;
  const std::size_t width = items.fields.size();
  for (std::size_t number = 0; const arm_index position : item_order(items, seed)) {
    const std::size_t item = wanted[number++];
    moved.names[position] = items.names[item];
    for (std::size_t field = 0; field < width; ++field) {
      moved.cells[position * width + field] = items.cell(item, field);
      if (!items.types.empty())
        moved.types[position * width + field] = items.types[item * width + field];
    }
  }
  return std::make_shared<const roster>(std::move(moved));
}

/// Gives old pulls the arms, items and numbers of a new run.
class pull_matcher {
public:
  pull_matcher(const run_setup& setup, pull_count seed_offset)
      : setup_(setup),
        needs_same_seed_(setup.problem.paired && !setup.arms.items && !setup.source().ignores_seed),
        next_number_(setup.arms.size()) {
    pull_rules rules = setup.rules;
    rules.seed_offset = seed_offset;
    maker_.follow(rules);
    if (setup.arms.items) {
      number_of_item_.resize(setup.arms.items->size());
      for (arm_index number = 0; const arm_index item : item_order(*setup.arms.items, rules.seed))
        number_of_item_[item] = number++;
    }
  }

  void add(const std::string& path, const stored_run& old) {
    const auto arms = matching_rows(*old.arms.roster, *setup_.arms.roster);
    const auto items = old.arms.items ? matching_rows(*old.arms.items, *setup_.arms.items) : decltype(arms)();
    for_each_pull(old, [&](stored_pull pull) {
      unused_offset_ = std::max(unused_offset_, old.numbering.seed_offset + pull.number + 1);
      if (!arms[pull.arm] || (!items.empty() && !items[pull.item]))
        return;
      pull.arm = *arms[pull.arm];
      if (!items.empty()) {
        pull.item = *items[pull.item];
        pull.number = pull.number / items.size() * number_of_item_.size() + number_of_item_[pull.item];
      } else if (!setup_.problem.paired) {
        pull.number = number_in_turn(pull);
      }
      if (std::isnan(pull.record.value) || (needs_same_seed_ && !has_own_seed(pull)))
        return;
      if (!all_allowed({&pull.record.value, 1}, setup_.rules))
        throw error("reuse",
                    fmt::format("In {}, a value of arm {} is {}", path, setup_.arms.roster->names[pull.arm],
                                why_not_allowed(pull.record.value, setup_.rules)));
      pulls_.try_emplace({pull.arm, pull.number}, pull);
    });
  }

  void finish(stored_run& stored) const {
    for (const auto& [key, pull] : pulls_) {
      stored.reused.log.add(pull.arm, pull.number, pull.record);
      stored.reused.seeds.push_back(pull.seed);
      if (setup_.arms.items)
        stored.reused.items.push_back(pull.item);
    }
    // If an old pull has moved to another number, the seed that it had must not come again at the old one.
    if (!std::ranges::all_of(pulls_, [&](const auto& each) { return has_own_seed(each.second); }))
      stored.numbering.seed_offset = unused_offset_;
  }

private:
  /// An arm's unpaired pulls are its first in the new run. One that is in two files counts once.
  pull_count number_in_turn(const stored_pull& pull) {
    const auto [entry, is_new] = numbers_.try_emplace({pull.arm, pull.seed}, next_number_[pull.arm]);
    next_number_[pull.arm] += is_new ? 1 : 0;
    return entry->second;
  }

  /// True if the new run would give this number the same seed.
  bool has_own_seed(const stored_pull& old) const {
    pull fresh;
    maker_.make(old.arm, old.number, {&fresh, 1});
    return fresh.seed == old.seed;
  }

  const run_setup& setup_;
  bool needs_same_seed_; ///< The seed is all that pairs the arms.
  pull_maker maker_;
  std::vector<arm_index> number_of_item_;
  std::vector<pull_count> next_number_;
  std::map<std::pair<arm_index, std::uint64_t>, pull_count> numbers_;
  pull_count unused_offset_ = 0;
  std::map<std::pair<arm_index, pull_count>, stored_pull> pulls_; ///< Of two alike, the first stays.
};

std::size_t pulls_in_run(const stored_run& run) {
  return run.pulls.seeds.size() + run.reused.seeds.size();
}

void check_same_design(const std::string& path, const stored_run& old, const run_setup& setup) {
  if ((old.arms.items == nullptr) != (setup.arms.items == nullptr))
    throw error("reuse", fmt::format("{} has {}, so its pulls cannot serve this run. Remove it from `reuse`.",
                                     path, old.arms.items ? "items" : "no items"));
  if (old.options.paired != setup.problem.paired)
    throw error(
        "reuse",
        fmt::format("{0} has `paired: {1}`, so its pulls serve only such a run. Set `paired: {1}`, or "
                    "remove it from `reuse`.",
                    path, !setup.problem.paired));
}

} // namespace

earlier_runs::earlier_runs(const arms& candidates, const options& options) {
  for (const std::string& path : options.reuse) {
    check_can_reuse(traits_of(candidates.source), options);
    try {
      runs_.push_back({path, read_run(path)});
    } catch (const error& failure) {
      throw error("reuse", failure.what());
    }
    if (!options.force_reuse &&
        what_it_measures(runs_.back().run.arms.source) != what_it_measures(candidates.source))
      throw error(
          "reuse",
          fmt::format(
              "{} got its values from another command or function, or read them in another way. If both "
              "measure the same, set `force_reuse: true` (`--force-reuse`).",
              path));
    if (pulls_in_run(runs_.back().run) > pulls_in_run(runs_.front().run))
      std::swap(runs_.front(), runs_.back());
  }
}

void earlier_runs::line_up(arms& candidates, options& options) const {
  if (runs_.empty())
    return;
  const stored_run& largest = runs_.front().run;
  if (!options.seed)
    options.seed = largest.options.seed;
  // A function knows an item by its position, so its items stay where they are.
  const bool by_name = !traits_of(candidates.source).function;
  if (by_name && candidates.items && largest.arms.items && options.seed == largest.options.seed)
    candidates.items = in_old_order(*candidates.items, *largest.arms.items, options.seed.value());
}

void earlier_runs::copy_pulls(const run_setup& setup, stored_run& stored) const {
  if (runs_.empty())
    return;
  stored.numbering.seed_offset = runs_.front().run.numbering.seed_offset;
  pull_matcher matcher(setup, stored.numbering.seed_offset);
  std::size_t offered = 0;
  for (const auto& [path, old] : runs_) {
    check_same_design(path, old, setup);
    matcher.add(path, old);
    offered += pulls_in_run(old);
  }
  matcher.finish(stored);
  const std::size_t taken = stored.reused.seeds.size();
  if (setup.options.on_notice)
    setup.options.on_notice(fmt::format(
        "{} of {} earlier pulls can be reused.{}", with_commas(taken), with_commas(offered),
        taken < offered ? " The others failed, are there twice, or differ in their arm, item or paired seed."
                        : ""));
}

} // namespace topcut
