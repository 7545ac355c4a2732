#include "stats/stream.hpp"

#include <Random123/philox.h>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/chi_squared_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include <numeric>

namespace topcut {
namespace {

std::array<std::uint64_t, 2> philox(std::uint64_t key, std::uint64_t domain, std::uint64_t counter) {
  const auto block = r123::Philox2x64{}({{counter, domain}}, {{key}});
  return {block[0], block[1]};
}

} // namespace

stream stream::fork(std::uint64_t label) const {
  return stream(philox(key_, 1, label)[0]);
}

stream::result_type stream::operator()() {
  if (drawn_ % 2 == 0)
    block_ = philox(key_, 0, drawn_);
  return block_[drawn_++ % 2];
}

std::uint64_t stream::below(std::uint64_t count) {
  return boost::random::uniform_int_distribution<std::uint64_t>(0, count - 1)(*this);
}

double stream::normal() {
  return boost::random::normal_distribution<double>()(*this);
}

double stream::chi_squared(double degrees) {
  return degrees > 0 ? boost::random::chi_squared_distribution<double>(degrees)(*this) : 0;
}

pull_count stream::binomial(pull_count trials, double chance) {
  if (trials == 0 || chance <= 0)
    return 0;
  if (chance >= 1)
    return trials;
  // Setting the distribution up costs as much as about this many single draws.
  constexpr pull_count few = 8;
  if (trials <= few) {
    pull_count successes = 0;
    for (pull_count trial = 0; trial < trials; ++trial)
      successes += uniform() < chance ? 1 : 0;
    return successes;
  }
  const boost::random::binomial_distribution<std::int64_t> law(static_cast<std::int64_t>(trials), chance);
  return static_cast<pull_count>(law(*this));
}

std::vector<arm_index> all_arms(std::size_t count) {
  std::vector<arm_index> arms(count);
  std::ranges::iota(arms, 0);
  return arms;
}

std::vector<arm_index> permutation(std::size_t count, stream random) {
  auto order = all_arms(count);
  random.shuffle(order);
  return order;
}

} // namespace topcut
