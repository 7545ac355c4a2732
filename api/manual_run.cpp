#include "api/manual_rounds.hpp"
#include "api/sheet.hpp"

#include <fmt/core.h>

namespace topcut {
namespace {

checked_run check_manual(arms candidates, const options& options) {
  if (!traits_of(candidates.source).manual)
    candidates.source = manual_source{};
  return check_new(std::move(candidates), options);
}

std::unique_ptr<manual_rounds> take_up_manual(const std::string& path, std::optional<run_file> file,
                                              stored_run stored, std::shared_ptr<const catalogue> protocols) {
  if (!traits_of(stored.arms.source).manual)
    throw error(fmt::format("{} is no manual run, so it has nothing to ask or be told. Use `{}`.", path,
                            line_to_type("resume", path)));
  run_setup setup = check_stored(stored, {.protocols = std::move(protocols)});
  return std::make_unique<manual_rounds>(checked_run{std::move(setup), std::move(stored), std::move(file)});
}

} // namespace

manual_run::manual_run(arms candidates, const options& options)
    : rounds_(std::make_unique<manual_rounds>(check_manual(std::move(candidates), options))) {}

manual_run::manual_run(const std::string& file, std::shared_ptr<const catalogue> protocols) {
  auto [opened, stored] = run_file::open(file);
  rounds_ = take_up_manual(file, std::move(opened), std::move(stored), std::move(protocols));
}

manual_run::manual_run(manual_run&&) noexcept = default;
manual_run& manual_run::operator=(manual_run&&) noexcept = default;
manual_run::~manual_run() = default;

std::vector<request> manual_run::ask() const {
  return rounds_->ask();
}

std::size_t manual_run::tell(std::span<const measurement> values, bool replace) {
  try {
    return rounds_->tell(values, replace);
  } catch (const bad_measurement& failure) {
    throw error(fmt::format("Request {}: {} Nothing was stored.", values[failure.index].id, failure.what()));
  }
}

result manual_run::standing() const {
  return rounds_->standing();
}

void manual_run::write_plan(std::ostream& out) const {
  write_sheet(out, *rounds_);
}

std::size_t manual_run::tell_file(const std::string& path, bool replace) {
  return tell_sheet(*rounds_, path, replace);
}

std::size_t write_plan(std::ostream& out, const std::string& file,
                       std::shared_ptr<const catalogue> protocols) {
  return write_sheet(out, *take_up_manual(file, std::nullopt, read_run(file), std::move(protocols)));
}

} // namespace topcut
