// The stored pulls of a run as CSV.

#include "store/run_file.hpp"

#include <topcut/report.hpp>
#include <topcut/stored.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace topcut {
namespace {

/// Extras of further names share one column, so that the table grows no faster than the pulls.
constexpr std::size_t most_extra_columns = 200;

std::string number_or_blank(std::optional<double> number) {
  return number ? fmt::format("{}", *number) : "";
}

void write_totals(std::ostream& out, const stored_run& run) {
  const bool has_costs =
      std::ranges::any_of(run.totals, [](const told_total& each) { return each.cost.has_value(); });
  const auto write = [&](const std::vector<std::string>& row) {
    write_csv_row(out, std::span(row).first(row.size() - (has_costs ? 0 : 1)));
  };
  auto totals = run.totals;
  std::ranges::sort(totals, {}, [](const told_total& each) { return std::pair(each.round, each.arm); });
  write({"round", "arm", "pulls", "sum", "sd", "cost"});
  for (const told_total& each : totals)
    write({std::to_string(each.round), run.arms.roster->names[each.arm], std::to_string(each.pulls),
           number_or_blank(each.sum), number_or_blank(each.sd), number_or_blank(each.cost)});
}

/// A column is there only if some pull has something to put in it.
class pull_columns {
public:
  explicit pull_columns(const stored_run& run)
      : run_(run), penalty_(traits_of(run.arms.source).on_failure), has_reused_(!run.reused.seeds.empty()),
        has_costs_(!run.pulls.log.costs.empty() || !run.reused.log.costs.empty()) {
    if (run.arms.items)
      header_.insert(header_.begin() + 1, "item");
    if (has_reused_)
      header_.emplace_back("reused");
    if (has_costs_)
      header_.emplace_back("cost");
    for (const keyed_pulls* pulls : {&run.reused, &run.pulls})
      for (const std::string& extras : pulls->log.extras)
        for (const auto& [name, text] : members_of(extras))
          add_extra(name);
    if (has_more_)
      add_heading("other extras");
  }

  const std::vector<std::string>& header() const { return header_; }

  std::vector<std::string> row(const stored_pull& pull) const {
    const bool failed = std::isnan(pull.record.value);
    std::vector<std::string> cells{
        run_.arms.roster->names[pull.arm], std::to_string(pull.number), std::to_string(pull.seed),
        number_or_blank(failed ? penalty_ : pull.record.value), failed ? "true" : "false"};
    if (run_.arms.items)
      cells.insert(cells.begin() + 1, run_.arms.items->names[pull.item]);
    if (has_reused_)
      cells.emplace_back(pull.reused ? "true" : "false");
    if (has_costs_)
      cells.push_back(number_or_blank(pull.record.cost));
    cells.resize(header_.size());
    for (auto& [name, text] : members_of(pull.record.extras))
      if (const auto column = extra_columns_.find(name); column != extra_columns_.end())
        cells[column->second] = std::move(text);
      else
        cells.back() += fmt::format("{}{}: {}", cells.back().empty() ? "" : "\n", name, text);
    return cells;
  }

private:
  void add_heading(std::string name) {
    while (name.empty() || std::ranges::contains(header_, name))
      name.insert(0, "extra ");
    header_.push_back(std::move(name));
  }

  void add_extra(const std::string& name) {
    if (extra_columns_.contains(name))
      return;
    has_more_ = extra_columns_.size() == most_extra_columns;
    if (has_more_)
      return;
    extra_columns_[name] = header_.size();
    add_heading(name);
  }

  const stored_run& run_;
  std::optional<double> penalty_;
  bool has_reused_;
  bool has_costs_;
  bool has_more_ = false;
  std::vector<std::string> header_{"arm", "number", "seed", "value", "failed"};
  std::map<std::string, std::size_t> extra_columns_;
};

} // namespace

void write_pulls(std::ostream& out, const std::string& file) {
  const stored_run run = read_run(file);
  if (traits_of(run.arms.source).totals) {
    write_totals(out, run);
    return;
  }
  const pull_columns columns(run);
  write_csv_row(out, columns.header());
  for_each_pull(run, [&](const stored_pull& pull) { write_csv_row(out, columns.row(pull)); });
}

} // namespace topcut
