#pragma once

#include <cstddef>
#include <utility>

namespace topcut {

/// After this many equal values, a normal variable is taken to have no variance.
inline constexpr std::size_t constant_after = 512;

/// The chance that a standard normal exceeds `z`.
double normal_tail(double z);

/// The point that a standard normal exceeds with this chance.
double upper_normal_quantile(double chance);

/// Wallace's (1959) bound on the deviation of a Student mean whose normal score has the square `score2`.
double student_radius(double count, double m2, double score2);

/// The point that Student's t exceeds with this chance.
double upper_student_quantile(double degrees, double chance);

/// The exact (Clopper-Pearson) lower bound on a binomial rate, which is too high with at most this chance.
double least_rate(double events, double trials, double chance);

/// The exact (Clopper-Pearson) 95% interval of a binomial rate.
std::pair<double, double> binomial_interval(std::size_t events, std::size_t trials);

} // namespace topcut
