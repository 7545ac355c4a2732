#include "api/sheet.hpp"

#include "tables/data_table.hpp"
#include "text/reading.hpp"

#include <topcut/limits.hpp>
#include <topcut/report.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace topcut {
namespace {

/// A spreadsheet may have made 7 of 007, or TRUE of true.
bool may_be_same_name(std::string_view written, std::string_view name) {
  return same_word(trimmed(written), trimmed(name)) ||
         (parse_number(written) && parse_number(written) == parse_number(name));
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

std::vector<std::string> sheet_row(const arms& candidates, bool totals, const request& asked) {
  std::vector row{std::to_string(totals ? asked.round : asked.id), candidates.roster->names[asked.pull.arm],
                  std::to_string(totals ? asked.pulls : asked.pull.seed)};
  if (candidates.items)
    row.push_back(candidates.items->names[asked.pull.item]);
  for (const auto& [rows, index] :
       {std::pair(candidates.roster, asked.pull.arm), std::pair(candidates.items, asked.pull.item)})
    for (std::size_t field = 0; rows && field < rows->fields.size(); ++field)
      row.push_back(rows->cell(index, field));
  row.resize(row.size() + (totals ? 2 : 1));
  return row;
}

/// A field called `cost` has a column of that name already.
const char* cost_heading(const arms& candidates) {
  const bool taken =
      candidates.roster->field("cost") || (candidates.items && candidates.items->field("cost"));
  return taken ? "pull cost" : "cost";
}

/// Finds the request that each row of a sheet answers.
class row_matcher {
public:
  row_matcher(const data_table& sheet, manual_rounds& rounds)
      : sheet_(sheet), rounds_(rounds), arms_(*rounds.setup().arms.roster) {
    maker_.follow(rounds.setup().rules);
    for (arm_index arm = 0; arm < arms_.size(); ++arm)
      arm_named_.emplace(arms_.names[arm], arm);
    for (const stored_request& each : rounds.requests())
      last_round_ = std::max(last_round_, each.round);
  }

  std::size_t id_in(std::size_t row) {
    if (rounds_.takes_totals())
      return id_of_total(row);
    const std::size_t id = sheet_.count(row, sheet_.column("pull"));
    if (rounds_.is_unknown_id(id))
      return id_by_contents(row);
    const auto asked = rounds_.find(id);
    if (!asked)
      sheet_.refuse(row, sheet_.column("pull"),
                    "No such pull has been asked for. Use the rows that `ask` gives.");
    check_row(row, *asked);
    return id;
  }

private:
  bool may_name(std::size_t row, std::size_t column, const std::string& name) const {
    return may_be_same_name(sheet_.field(row, column), name) || sheet_.cell(row, column) == name;
  }

  /// A spreadsheet may have marked the thousands of a seed, or given it a decimal part.
  std::optional<std::uint64_t> seed_in(std::size_t row) const {
    const auto column = sheet_.find("seed");
    if (!column || sheet_.cell(row, *column).empty())
      return std::nullopt;
    std::string digits(sheet_.cell(row, *column));
    const std::size_t last_mark = digits.find_last_not_of("0123456789");
    std::erase_if(digits, [](char each) { return each < '0' || each > '9'; });
    const bool grouped = last_mark + 4 == sheet_.cell(row, *column).size() && digits.size() <= 10;
    return grouped ? std::stoull(digits) : sheet_.count(row, *column);
  }

  /// Catches rows that were sorted apart, or belong to another run.
  void check_row(std::size_t row, const request& asked) const {
    const std::string& name = arms_.names[asked.pull.arm];
    if (const auto arm = sheet_.find("arm"); arm && !may_name(row, *arm, name))
      sheet_.refuse(
          row, *arm,
          fmt::format("Pull {} is of arm {}. If a spreadsheet has changed the names, delete that column.",
                      asked.id, quoted_excerpt(name)));
    if (seed_in(row).value_or(asked.pull.seed) != asked.pull.seed)
      sheet_.refuse(row, sheet_.column("seed"),
                    fmt::format("Pull {} has the seed {}. Is this the sheet of another run?", asked.id,
                                asked.pull.seed));
  }

  arm_index arm_in(std::size_t row) const {
    const std::size_t column = sheet_.column("arm");
    if (const auto exact = arm_named_.find(sheet_.name(row, column)); exact != arm_named_.end())
      return exact->second;
    const auto alike = [&](const std::string& name) { return may_name(row, column, name); };
    if (std::ranges::count_if(arms_.names, alike) != 1)
      sheet_.refuse(row, column, "The run has no arm of just this name. Write it as `ask` gives it.");
    return static_cast<arm_index>(std::ranges::find_if(arms_.names, alike) - arms_.names.begin());
  }

  std::size_t id_of_total(std::size_t row) {
    const std::size_t round = sheet_.count(row, sheet_.column("round"));
    if (round < 1 || round > last_round_)
      sheet_.refuse(row, sheet_.column("round"),
                    "No such round has been asked for. Use the rows that `ask` gives.");
    const arm_index arm = arm_in(row);
    if (!rounds_.was_asked(arm, round) && !rounds_.has_unknown_ids())
      sheet_.refuse(row, sheet_.column("arm"),
                    "That round asks for no arm of this name. Use the rows that `ask` gives.");
    return rounds_.id_of(arm, round);
  }

  /// The number of an arm's pull with this seed. Format 1 handed out no number as high as today's first id.
  std::optional<pull_count> number_with(arm_index arm, std::uint64_t seed) {
    auto& numbers = numbers_[rounds_.setup().problem.paired ? 0 : arm];
    while (!numbers.contains(seed) && rounds_.is_unknown_id(numbers.size() + 1)) {
      pull next;
      maker_.make(arm, numbers.size(), {&next, 1});
      numbers.emplace(next.seed, numbers.size());
    }
    return numbers.contains(seed) ? std::optional(numbers.at(seed)) : std::nullopt;
  }

  /// A format 1 file did not store what its ids meant, and today's rules may plan otherwise. So its rows
  /// count for what they say.
  std::size_t id_by_contents(std::size_t row) {
    const auto seed = seed_in(row);
    if (!seed || !sheet_.find("arm"))
      sheet_.refuse(
          row, sheet_.column("pull"),
          "An earlier topcut handed out this sheet, so only `arm` and `seed` can tell what a row measured. "
          "Put those columns back as `ask` gave them. Nothing was stored.");
    const arm_index arm = arm_in(row);
    const auto number = number_with(arm, *seed);
    if (!number)
      sheet_.refuse(row, sheet_.column("seed"),
                    "This arm has no pull with that seed. Is this the sheet of another run?");
    const std::size_t id = rounds_.id_of(arm, *number);
    const auto& items = rounds_.setup().arms.items;
    if (const auto column = sheet_.find("item"); column && items)
      if (const std::string& name = items->names[rounds_.find(id)->pull.item]; !may_name(row, *column, name))
        sheet_.refuse(
            row, *column,
            fmt::format("That seed goes with the item {}. If a spreadsheet has changed the names, delete "
                        "that column.",
                        quoted_excerpt(name)));
    return id;
  }

  const data_table& sheet_;
  manual_rounds& rounds_;
  const roster& arms_;
  pull_maker maker_;
  std::unordered_map<std::string_view, arm_index> arm_named_;
  std::size_t last_round_ = 0;
  std::map<arm_index, std::unordered_map<std::uint64_t, pull_count>> numbers_;
};

/// Empty for a row that is not filled in. An arm that got no pulls has no sum to fill in.
std::optional<measurement> measurement_in(const data_table& sheet, std::size_t row, bool totals) {
  const auto value = sheet.number_or_blank(row, sheet.column(totals ? "sum" : "value"));
  if (!value && !(totals && sheet.cell(row, sheet.column("pulls")) == "0"))
    return std::nullopt;
  measurement told{.value = value.value_or(0)};
  if (totals)
    told.pulls = sheet.count(row, sheet.column("pulls"));
  if (const auto sd = sheet.find("sd"); sd && totals)
    told.sd = sheet.number_or_blank(row, *sd);
  return told;
}

} // namespace

std::size_t write_sheet(std::ostream& out, const manual_rounds& rounds) {
  const auto missing = rounds.ask();
  write_csv_row(out, sheet_header(rounds.setup().arms, rounds.takes_totals()));
  for (const request& each : missing)
    write_csv_row(out, sheet_row(rounds.setup().arms, rounds.takes_totals(), each));
  return missing.size();
}

std::size_t tell_sheet(manual_rounds& rounds, const std::string& path, bool replace) {
  const bool totals = rounds.takes_totals();
  const data_table sheet(read_table_file(path), path, own_columns(totals), data_table::writer::topcut);
  sheet.column(totals ? "sum" : "value"); // Even a sheet with no rows must have it.
  const auto cost_column = sheet.find(cost_heading(rounds.setup().arms));
  row_matcher matcher(sheet, rounds);
  std::vector<measurement> values;
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < sheet.rows(); ++row)
    if (auto told = measurement_in(sheet, row, totals)) {
      told->id = matcher.id_in(row);
      told->cost = cost_column ? sheet.number_or_blank(row, *cost_column) : std::nullopt;
      values.push_back(*told);
      rows.push_back(row);
    }
  try {
    return rounds.tell(values, replace);
  } catch (const bad_measurement& failure) {
    throw error(fmt::format("{}: {} Nothing was stored.", sheet.place(rows[failure.index]), failure.what()));
  }
}

} // namespace topcut
