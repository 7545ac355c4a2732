#include "cli/arguments.hpp"

#include "cli/analyze.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"

#include <CLI/CLI.hpp>

#include <filesystem>
#include <iostream>

namespace topcut::cli {
namespace {

/// Lets a count be written as 1e6, and refuses anything that is not a whole number of 0 or more.
const CLI::Validator whole_number(
    [](std::string& text) {
      double value = 0;
      if (!CLI::detail::lexical_cast(text, value) || !(value >= 0 && value <= 0x1p53) ||
          value != std::floor(value))
        return "\"" + text + "\" is no whole number of 0 or more";
      text = std::to_string(static_cast<std::uint64_t>(value));
      return std::string();
    },
    "");

template <class T>
CLI::Option* add_optional(CLI::App& command, const std::string& name, std::optional<T>& into,
                          const std::string& help) {
  CLI::Option* option = command.add_option_function<T>(name, [&into](const T& value) { into = value; }, help);
  return std::is_integral_v<T> ? option->transform(whole_number)->type_name("N") : option;
}

void add_destinations(CLI::App& command, destinations& out) {
  command.add_flag("--json", out.json, "Print the result as JSON")->group("Output");
  command.add_option("--csv", out.csv, "Also write the result as CSV")->type_name("FILE")->group("Output");
  command.add_option("--html", out.html, "Also write the result as one web page")
      ->type_name("FILE")
      ->group("Output");
}

void add_verbose(CLI::App& command, destinations& out) {
  command
      .add_flag("--verbose", out.verbose,
                "Also print what a confidence means, the protocol, the agents and the complexity")
      ->group("Output");
}

void add_placement(CLI::App& command, placement& where) {
  const std::string group = "Where to pull";
  add_optional(command, "--jobs", where.jobs, "Local slots (default: the usable cores, or 1 for timings)")
      ->group(group);
  auto* listen = command.add_option("--listen", where.cluster.address, "Let workers join at this address");
  auto* key = command.add_option("--key", where.cluster.key_file, "The file from `topcut keygen`");
  auto* workers =
      command.add_option("--workers", where.cluster.workers, "Wait for this many workers (default 1)");
  listen->type_name("HOST:PORT")->needs(key)->group(group);
  key->type_name("FILE")->needs(listen)->group(group);
  workers->transform(whole_number)->type_name("N")->needs(listen)->group(group);
}

void add_key(CLI::App& command, const scenario_key& key, key_values& flags, const std::string& group) {
  std::string flag = "--" + key.name;
  std::ranges::replace(flag, '_', '-');
  const auto set = [&flags, name = key.name](const std::string& value) { flags.emplace_back(name, value); };
  auto* option = command.add_option_function<std::string>(flag, set, key.summary)->type_name("VALUE");
  option->group(group);
  if (key.is_switch)
    option->expected(0, 1)->default_str("true");
}

void add_scenario(CLI::App& command, scenario_arguments& given) {
  command.add_option("scenario", given.file, "A YAML file, whose keys the flags override")->type_name("FILE");
  for (const scenario_key& key : scenario_keys())
    add_key(command, key, given.flags, key.under_pull ? "Keys under `pull`" : "Scenario keys");
  add_placement(command, given.placement);
  add_destinations(command, given.out);
}

void add_analyze(CLI::App& command, analyze_arguments& given) {
  command.add_option("table", given.file, "The results, as CSV, JSON or JSON Lines")
      ->type_name("FILE")
      ->required();
  for (const scenario_key& key : scenario_keys())
    if (is_analyze_key(key))
      add_key(command, key, given.flags, "Scenario keys");
  add_destinations(command, given.out);
  add_verbose(command, given.out);
  add_optional(command, "--next", given.next, "Print the N measurements that would help most, as CSV")
      ->excludes("--json", "--csv", "--html");
}

void add_run(CLI::App& command, run_arguments& given) {
  command.add_flag("--dry-run", given.dry_run,
                   "Check the scenario and show what it would do, pulling nothing");
  auto* store =
      command.add_option("--store", given.store, "The run file to create (default: one in topcut-runs/)");
  command.add_flag("--no-store", given.no_store, "Keep no run file")->excludes(store->type_name("FILE"));
  add_scenario(command, given);
  add_verbose(command, given.out);
}

void add_study(CLI::App& command, study_arguments& given) {
  add_optional(command, "--trials", given.trials, "Trials for each combination of the sweep");
  add_optional(command, "--success", given.success,
               "Search for the budget that is right in this share of trials");
  add_scenario(command, given);
}

void add_amendments(CLI::App& command, amendments& changes) {
  add_optional(command, "--budget", changes.budget, "Raise the budget to this many pulls in all");
  add_optional(command, "--max-cost", changes.max_cost, "Raise the most that the pulls may cost in all");
  const auto set_deadline = [&changes](const std::string& text) {
    changes.deadline_seconds = parse_duration(text);
  };
  command
      .add_option_function<std::string>("--deadline", set_deadline,
                                        "Raise the time of all sittings together, such as 2h")
      ->type_name("TIME");
  add_optional(command, "--timeout", changes.timeout_seconds, "Change the seconds that one pull may take");
  add_optional(command, "--retries", changes.retries, "Change the further tries of a failed pull");
  add_optional(command, "--on-failure", changes.on_failure,
               "From now on, record this value for a failed pull");
  const auto set_folder = [&changes](const std::string& path) {
    changes.folder = std::filesystem::absolute(path);
  };
  command.add_option_function<std::string>("--folder", set_folder, "Start the program here, if it has moved");
}

void add_worker(CLI::App& command, worker_options& controls) {
  command.add_option("--connect", controls.address, "The run's --listen address")
      ->type_name("HOST:PORT")
      ->required();
  command.add_option("--key", controls.key_file, "The file from `topcut keygen`")
      ->type_name("FILE")
      ->required();
  add_optional(command, "--jobs", controls.jobs, "Slots (default: the usable cores, or 1 for timings)");
  command.add_flag("--once", controls.once, "Exit when the first run ends");
}

int protocols_command(bool json) {
  json ? write_json(std::cout, catalogue()) : write_table(std::cout, catalogue());
  return exit_done;
}

int keygen_command(const std::string& file) {
  generate_key(file);
  say("Wrote " + file + ". Whoever holds it can run commands on your workers, so guard it like an SSH key.");
  return exit_done;
}

} // namespace

int dispatch(int count, const char* const* arguments) {
  CLI::App app("Finds the best m of n noisy candidates with few measurements, and says how sure it is.",
               "topcut");
  app.set_version_flag("--version", std::string("topcut ") + version());
  app.footer(
      "Exit codes: 0 done, 1 the run failed, 2 bad input, 3 a confidence was not reached, 130 interrupted.");
  app.require_subcommand(0, 1);
  std::function<int()> chosen;
  const auto add = [&](const std::string& name, const std::string& help,
                       std::function<int()> action) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&chosen, action = std::move(action)] {
      chosen = action;
    });
  };
  run_arguments run;
  analyze_arguments analyze;
  study_arguments study;
  stored_arguments stored;
  worker_options worker;
  const auto add_stored = [&](const std::string& name, const std::string& help, auto* action) -> CLI::App& {
    CLI::App& command = add(name, help, [&stored, action] { return action(stored); });
    command.add_option("run", stored.file, "The run file")->type_name("FILE")->required();
    return command;
  };

  add_run(add("run", "Find the best arms of a scenario", [&] { return run_command(run); }), run);
  add_analyze(
      add("analyze", "Say what a table of results supports", [&] { return analyze_command(analyze); }),
      analyze);
  add_study(
      add("study", "Run many seeded trials over a sweep of settings", [&] { return study_command(study); }),
      study);
  CLI::App& resume = add_stored("resume", "Continue a stored run", resume_command);
  add_amendments(resume, stored.changes);
  add_placement(resume, stored.placement);
  CLI::App& show = add_stored("show", "Print the standing or the result of a stored run", show_command);
  show.add_flag("--pulls", stored.pulls, "Print every stored pull as CSV");
  add_stored("ask", "Print the pulls that a manual run needs, as CSV", ask_command);
  CLI::App& tell = add_stored("tell", "Store the measured values of a manual run", tell_command);
  tell.add_option("results", stored.sheet, "The CSV from `ask`, filled in wholly or in part")
      ->type_name("FILE")
      ->required();
  tell.add_flag("--replace", stored.replace, "Correct stored values, until one of a later round is told");
  for (CLI::App* command : {&resume, &show, &tell}) {
    add_destinations(*command, stored.out);
    add_verbose(*command, stored.out);
  }
  show.get_option("--pulls")->excludes("--json", "--csv", "--html");
  add("keygen", "Write a key file for a cluster", [&] { return keygen_command(worker.key_file); })
      .add_option("file", worker.key_file, "The file to create")
      ->type_name("FILE")
      ->required();
  add_worker(add("worker", "Pull for runs on another machine", [&] { return worker_command(worker); }),
             worker);
  add("protocols", "List the protocols", [&] {
    return protocols_command(stored.out.json);
  }).add_flag("--json", stored.out.json, "Print the list as JSON");

  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& failure) {
    const auto command = app.get_subcommands();
    throw error(std::string(failure.what()) + ". See `topcut " +
                (command.empty() ? "" : command[0]->get_name() + " ") + "--help`.");
  }
  if (chosen)
    return chosen();
  std::cerr << app.help();
  return exit_bad_input;
}

} // namespace topcut::cli
