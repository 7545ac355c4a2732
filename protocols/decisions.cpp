#include "protocols/decisions.hpp"

namespace topcut::paper {

std::vector<arm_index> guess::top_arms() const {
  return at_positions(arms, top);
}

decisions::decisions(std::vector<arm_index> arms, std::size_t places, std::uint64_t seed, watcher on_decided)
    : arms_(std::move(arms)), places_(places), order_(seed), on_decided_(std::move(on_decided)),
      tallies_(arms_.size()), margins_(arms_.size()), open_(all_arms(arms_.size())) {}

decisions decisions::of(context& run) {
  return {all_arms(run.problem.arms), run.problem.places, run.problem.seed,
          [&run](const decisions& open_arms) { open_arms.show(run.standing); }};
}

std::vector<arm_index> decisions::arms_at(std::span<const arm_index> positions) const {
  return at_positions(arms_, {positions.begin(), positions.end()});
}

guess decisions::best_guess() const {
  guess best{arms_, std::vector<double>(arms_.size()),
             joined(accepted_, std::span(open_).first(places_left()))};
  std::ranges::transform(tallies_, best.means.begin(), &tally::mean);
  std::ranges::sort(best.top);
  return best;
}

task<done> decisions::pull_open(pull_count count) {
  // The plan goes by position, so that it says nothing of the ranks to whoever measures.
  auto positions = open_;
  std::ranges::sort(positions);
  plan jobs;
  for (const arm_index position : positions)
    jobs.pull(arms_[position], count);
  const auto results = co_await play_round(std::move(jobs));
  // Totals from outside may hold other counts than planned. With the planned weight, drift cancels anyway.
  for (std::size_t i = 0; i < results.tallies.size(); ++i)
    if (results.tallies[i].count > 0)
      add(positions[i], {.count = count, .mean = results.tallies[i].mean});
  rank();
  co_return done{};
}

void decisions::forget_open() {
  for (const arm_index position : open_)
    tallies_[position] = {};
}

void decisions::decide(std::span<const arm_index> accepted, std::span<const arm_index> rejected) {
  std::vector<bool> leaves(arms_.size());
  for (const auto side : {accepted, rejected})
    for (const arm_index position : side)
      leaves[position] = true;
  accepted_.append_range(accepted);
  std::erase_if(open_, [&](arm_index position) { return leaves[position]; });
  ensure(accepted_.size() <= places_ && places_left() <= open_.size(), "the places left can be filled");
  rank();
  if (on_decided_)
    on_decided_(*this);
}

void decisions::decide_ends(std::size_t best, std::size_t worst) {
  decide(std::span(open_).first(best), std::span(open_).last(worst));
}

void decisions::keep_nearest(std::size_t count) {
  const std::size_t cut = places_left();
  std::size_t above = cut;
  std::size_t below = open_.size() - cut;
  while (above + below > std::max<std::size_t>(count, 2)) {
    // Equal gaps take from the longer side, which keeps both sides of the cut filled.
    const std::pair top_gap(mean_at(cut - above) - mean_at(cut), above);
    const std::pair bottom_gap(mean_at(cut - 1) - mean_at(cut + below - 1), below);
    --(below == 1 || (above > 1 && top_gap > bottom_gap) ? above : below);
  }
  decide_ends(cut - above, open_.size() - cut - below);
}

void decisions::show(standing& now) const {
  now.answer = best_guess().top_arms();
  now.open = decided() ? std::vector<arm_index>() : arms_at(open_);
}

void decisions::rank() {
  order_.sort(open_, by_mean(tallies_));
  if (decided())
    return;
  const double cut = (mean_at(places_left() - 1) + mean_at(places_left())) / 2;
  for (const arm_index position : open_)
    margins_[position] = tallies_[position].mean - cut;
}

} // namespace topcut::paper
