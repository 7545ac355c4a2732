#include "stats/quantiles.hpp"

#include "stats/numbers.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>

#include <numbers>

namespace topcut {
namespace {

using in_doubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

} // namespace

double normal_tail(double z) {
  return std::erfc(z / std::numbers::sqrt2) / 2;
}

double upper_normal_quantile(double chance) {
  return std::numbers::sqrt2 * boost::math::erfc_inv(2 * chance, in_doubles());
}

double student_radius(double count, double m2, double score2) {
  return std::sqrt(m2 / count * std::expm1(score2 / (count - 1.5)));
}

double upper_student_quantile(double degrees, double chance) {
  return -quantile(boost::math::students_t_distribution<double, in_doubles>(degrees), chance);
}

double least_rate(double events, double trials, double chance) {
  return events == 0 ? 0 : boost::math::ibeta_inv(events, trials - events + 1, chance, in_doubles());
}

std::pair<double, double> binomial_interval(std::size_t events, std::size_t trials) {
  return {least_rate(real(events), real(trials), 0.025),
          1 - least_rate(real(trials - events), real(trials), 0.025)};
}

} // namespace topcut
