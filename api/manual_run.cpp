// `manual_run`, and the CSV sheet by which its requests go out and come back.

#include "api/manual_rounds.hpp"
#include "api/replay.hpp"
#include "config/csv.hpp"
#include "engine/check.hpp"
#include "text/reading.hpp"

#include <topcut/report.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace topcut {
namespace {

run_setup check_manual(arms candidates, const options& options) {
  if (!std::holds_alternative<manual_source>(candidates.source))
    candidates.source = manual_source{};
  return check(std::move(candidates), options);
}

std::unique_ptr<manual_rounds> open_manual(const std::string& path, run_file::access wanted,
                                           std::shared_ptr<const catalogue> protocols) {
  std::optional<run_file> file(std::in_place, path, wanted);
  stored_run stored = file->load();
  if (!std::holds_alternative<manual_source>(stored.arms.source))
    throw error(fmt::format("{} is no manual run, so it has nothing to ask or be told. Use `{}`.", path,
                            line_to_type("resume", path)));
  if (wanted == run_file::access::read)
    file.reset();
  run_setup setup = check_stored(stored, {.protocols = std::move(protocols)});
  return std::make_unique<manual_rounds>(std::move(setup), std::move(file), std::move(stored));
}

/// A spreadsheet may have made 7 of 007, or TRUE of true.
bool may_be_same_name(std::string_view written, std::string_view name) {
  return same_word(written, trimmed(name)) ||
         (parse_number(written) && parse_number(written) == parse_number(name));
}

/// A spreadsheet may have marked the thousands of a seed.
bool has_digits_of(std::string written, std::uint64_t seed) {
  std::erase_if(written, [](char each) { return each < '0' || each > '9'; });
  return written == std::to_string(seed);
}

/// The columns that the sheet has for itself. A field of the same name gets a prefix.
const std::vector<std::string>& own_columns(bool totals) {
  static const std::vector<std::string> for_pulls{"pull", "arm", "seed", "item", "value"};
  static const std::vector<std::string> for_totals{"round", "arm", "pulls", "sum", "sd"};
  return totals ? for_totals : for_pulls;
}

std::vector<std::string> sheet_header(const arms& candidates, bool totals) {
  const auto& own = own_columns(totals);
  std::vector<std::string> header(own.begin(), own.begin() + (candidates.items ? 4 : 3));
  for (const auto& [rows, prefix] :
       {std::pair(candidates.roster, "arm "), std::pair(candidates.items, "item ")})
    for (std::size_t field = 0; rows && field < rows->fields.size(); ++field) {
      const auto clashes = [&, name = rows->fields[field]](const std::string& other) {
        return same_word(name, other);
      };
      const bool taken = std::ranges::any_of(own, clashes) || std::ranges::any_of(header, clashes);
      header.push_back((taken ? prefix : "") + rows->fields[field]);
    }
  header.insert(header.end(), own.begin() + (totals ? 3 : 4), own.end());
  return header;
}

std::vector<std::string> sheet_row(const arms& candidates, bool totals, const request& options) {
  std::vector row{std::to_string(totals ? options.round : options.id),
                  candidates.roster->names[options.pull.arm],
                  std::to_string(totals ? options.pulls : options.pull.seed)};
  if (candidates.items)
    row.push_back(candidates.items->names[options.pull.item]);
  for (const auto& [rows, index] :
       {std::pair(candidates.roster, options.pull.arm), std::pair(candidates.items, options.pull.item)})
    for (std::size_t field = 0; rows && field < rows->fields.size(); ++field)
      row.push_back(rows->cell(index, field));
  row.resize(row.size() + (totals ? 2 : 1));
  return row;
}

std::size_t write_sheet(std::ostream& out, const manual_rounds& rounds) {
  const auto missing = rounds.ask();
  write_csv_row(out, sheet_header(rounds.candidates(), rounds.takes_totals()));
  for (const request& each : missing)
    write_csv_row(out, sheet_row(rounds.candidates(), rounds.takes_totals(), each));
  return missing.size();
}

/// Also checks the arm and the seed, which catches rows that were sorted apart or belong to another run.
std::size_t pull_in_row(const csv_table& sheet, std::size_t row, const manual_rounds& rounds) {
  const std::size_t id = sheet.count(row, sheet.column("pull"));
  if (id < 1 || id > rounds.requests().size())
    sheet.refuse(row, sheet.column("pull"),
                 "No such pull has been asked for. Use the rows that `ask` gives.");
  const pull& options = rounds.requests()[id - 1].pull;
  const std::string& name = rounds.candidates().roster->names[options.arm];
  if (const auto arm = sheet.find("arm");
      arm && !may_be_same_name(sheet.field(row, *arm), name) && sheet.cell(row, *arm) != name)
    sheet.refuse(
        row, *arm,
        fmt::format("Pull {} is of arm {}. If a spreadsheet has changed the names, delete that column.", id,
                    quoted_excerpt(name)));
  if (const auto seed = sheet.find("seed");
      seed && !sheet.cell(row, *seed).empty() &&
      !has_digits_of(std::string(sheet.cell(row, *seed)), options.seed) &&
      sheet.count(row, *seed) != options.seed)
    sheet.refuse(row, *seed,
                 fmt::format("Pull {} has the seed {}. Is this the sheet of another run?", id, options.seed));
  return id;
}

/// Finds the request of a round and an arm.
class totals_index {
public:
  explicit totals_index(const manual_rounds& rounds) {
    for (const request& each : rounds.requests())
      ids_[each.round][rounds.candidates().roster->names[each.pull.arm]] = each.id;
  }

  std::size_t id_in_row(const csv_table& sheet, std::size_t row) const {
    const auto round = ids_.find(sheet.count(row, sheet.column("round")));
    if (round == ids_.end())
      sheet.refuse(row, sheet.column("round"),
                   "No such round has been asked for. Use the rows that `ask` gives.");
    const std::string name(sheet.name(row, sheet.column("arm")));
    if (const auto exact = round->second.find(name); exact != round->second.end())
      return exact->second;
    const auto alike = [&](const auto& entry) {
      return may_be_same_name(name, entry.first) || sheet.cell(row, sheet.column("arm")) == entry.first;
    };
    if (std::ranges::count_if(round->second, alike) != 1)
      sheet.refuse(row, sheet.column("arm"),
                   "That round asks for no arm of this name. Write it as `ask` gives it.");
    return std::ranges::find_if(round->second, alike)->second;
  }

private:
  std::map<std::size_t, std::map<std::string, std::size_t>> ids_;
};

} // namespace

manual_run::manual_run(arms candidates, const options& options)
    : rounds_(std::make_unique<manual_rounds>(check_manual(std::move(candidates), options))) {}

manual_run::manual_run(const std::string& file, std::shared_ptr<const catalogue> protocols)
    : rounds_(open_manual(file, run_file::access::write, std::move(protocols))) {}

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

std::size_t write_plan(std::ostream& out, const std::string& file,
                       std::shared_ptr<const catalogue> protocols) {
  return write_sheet(out, *open_manual(file, run_file::access::read, std::move(protocols)));
}

std::size_t manual_run::tell_file(const std::string& path, bool replace) {
  const bool totals = rounds_->takes_totals();
  const csv_table sheet = read_csv(path, own_columns(totals));
  const std::size_t value_column = sheet.column(totals ? "sum" : "value");
  const auto index = totals ? std::optional<totals_index>(*rounds_) : std::nullopt;
  std::vector<measurement> values;
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < sheet.rows(); ++row) {
    const auto value = sheet.number_or_blank(row, value_column);
    if (!value)
      continue;
    measurement told{index ? index->id_in_row(sheet, row) : pull_in_row(sheet, row, *rounds_), *value};
    if (totals)
      told.pulls = sheet.count(row, sheet.column("pulls"));
    if (const auto sd = sheet.find("sd"); sd && totals)
      told.sd = sheet.number_or_blank(row, *sd);
    values.push_back(told);
    rows.push_back(row);
  }
  try {
    return rounds_->tell(values, replace);
  } catch (const bad_measurement& failure) {
    throw error(fmt::format("{}: {} Nothing was stored.", sheet.place(rows[failure.index]), failure.what()));
  }
}

} // namespace topcut
