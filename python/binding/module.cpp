// `topcut._native`: the public headers, as the Python files beside it need them.

#include "polled_run.hpp"
#include "pull_type.hpp"

#include <topcut/analyze.hpp>
#include <topcut/report.hpp>
#include <topcut/run.hpp>
#include <topcut/stored.hpp>
#include <topcut/version.hpp>

#include <pybind11/stl.h>

#include <sstream>

namespace topcut::python {
namespace {

using without_gil = py::call_guard<py::gil_scoped_release>;
using shared_roster = std::shared_ptr<const roster>;

/// pybind11 holds no pointer to const.
struct roster_handle {
  shared_roster rows;

  static std::optional<roster_handle> of(const shared_roster& rows) {
    return rows ? std::optional(roster_handle{rows}) : std::nullopt;
  }
};

/// Names and paths can hold any bytes.
py::str decoded(const std::string& text) {
  return py::bytes(text).attr("decode")("utf-8", "replace");
}

std::optional<std::size_t> python_exception_in(const std::exception& failure) {
  try {
    std::rethrow_if_nested(failure);
  } catch (const python_exception& cause) {
    return cause.number;
  } catch (...) { // NOLINT(bugprone-empty-catch): any other cause is in the text.
  }
  return std::nullopt;
}

void raise_in_python(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const error& failure) {
    const py::object raised = py::module_::import("topcut._errors")
                                  .attr("from_library")(for_terminal(failure.what()),
                                                        dynamic_cast<const run_error*>(&failure) != nullptr,
                                                        python_exception_in(failure));
    PyErr_SetObject(py::type::handle_of(raised).ptr(), raised.ptr());
  }
}

/// Reads keys that have no scenario, such as `retries`, as they are read beside a command.
scenario read_loose_keys(key_values flags) {
  flags.insert(flags.begin(), {{"arms", "[any]"}, {"command", "true"}});
  return load_scenario("", flags);
}

function_source function_with(const std::string& name, const key_values& flags) {
  const auto program = std::get<program_source>(read_loose_keys(flags).arms.source);
  return {.retries = program.retries, .on_failure = program.on_failure, .short_seeds = true, .name = name};
}

amendments amendments_from(const key_values& flags, const std::optional<std::string>& folder) {
  const scenario read = read_loose_keys(flags);
  const auto& program = std::get<program_source>(read.arms.source);
  const bool has_retries = read.places.contains("retries");
  return {.budget = read.options.budget,
          .folder = folder,
          .timeout_seconds = program.timeout_seconds,
          .retries = has_retries ? std::optional(program.retries) : std::nullopt,
          .on_failure = program.on_failure,
          .max_cost = read.options.max_cost,
          .deadline_seconds = read.options.deadline_seconds};
}

std::unique_ptr<polled_run> start_run(scenario loaded, std::optional<std::size_t> jobs) {
  return std::make_unique<polled_run>(
      [loaded = std::move(loaded), jobs](pull_function function, const options& controls) mutable {
        if (auto* own = std::get_if<function_source>(&loaded.arms.source); own != nullptr && own->short_seeds)
          own->function = std::move(function);
        loaded.options.jobs = jobs;
        loaded.options.stop = controls.stop;
        loaded.options.on_tick = controls.on_tick;
        loaded.options.on_notice = controls.on_notice;
        return run(std::move(loaded));
      });
}

std::unique_ptr<polled_run> resume_run(const std::string& file, const key_values& flags,
                                       const std::optional<std::string>& folder, bool has_function,
                                       std::optional<std::size_t> jobs) {
  return std::make_unique<polled_run>(
      [=, changes = amendments_from(flags, folder)](pull_function function, options controls) mutable {
        if (has_function)
          changes.function = std::move(function);
        controls.jobs = jobs;
        return resume(file, changes, controls);
      });
}

roster_handle make_roster(std::vector<std::string> names, std::vector<std::string> fields,
                          std::vector<std::string> cells, const std::vector<bool>& are_text) {
  roster rows{std::move(names), std::move(fields), std::move(cells)};
  rows.types.reserve(are_text.size());
  for (const bool is_text : are_text)
    rows.types.push_back(is_text ? cell_type::text : cell_type::json);
  return {std::make_shared<const roster>(std::move(rows))};
}

void bind_roster(py::module_& module) {
  py::class_<roster_handle>(module, "Roster")
      .def(py::init(&make_roster))
      .def_property_readonly("names", [](const roster_handle& self) { return self.rows->names; })
      .def_property_readonly("fields", [](const roster_handle& self) { return self.rows->fields; })
      .def("cells_json", [](const roster_handle& self) {
        std::string list;
        for (std::size_t row = 0; row < self.rows->size(); ++row)
          for (std::size_t field = 0; field < self.rows->fields.size(); ++field)
            list += (list.empty() ? "" : ",") + self.rows->cell_json(row, field);
        return decoded('[' + list + ']');
      });
}

void bind_scenario(py::module_& module) {
  py::class_<scenario>(module, "Scenario")
      .def(py::init(&load_scenario), without_gil())
      .def_static(
          "stored", [](const std::string& file) { return scenario{.arms = stored_arms(file)}; },
          without_gil())
      .def_property(
          "arms", [](const scenario& self) { return roster_handle::of(self.arms.roster); },
          [](scenario& self, const roster_handle& given) { self.arms.roster = given.rows; })
      .def_property(
          "items", [](const scenario& self) { return roster_handle::of(self.arms.items); },
          [](scenario& self, const roster_handle& given) { self.arms.items = given.rows; })
      .def_property_readonly(
          "takes_function",
          [](const scenario& self) { return std::holds_alternative<function_source>(self.arms.source); })
      .def_readonly("tables_read", &scenario::tables_read)
      .def("store_in", [](scenario& self, const std::string& file) { self.options.store = file; })
      .def("use_function", [](scenario& self, const std::string& name,
                              const key_values& flags) { self.arms.source = function_with(name, flags); })
      .def("use_manual", [](scenario& self, bool totals) { self.arms.source = manual_source{totals}; });
}

template <void (*Write)(std::ostream&, const result&)>
std::string written(const result& outcome) {
  std::ostringstream out;
  Write(out, outcome);
  return std::move(out).str();
}

void bind_result(py::module_& module) {
  py::class_<result>(module, "Result")
      .def_readonly("answer", &result::answer)
      .def_property_readonly("fell_short", &result::fell_short)
      .def_property_readonly("roster", [](const result& self) { return roster_handle{self.roster}; })
      .def("table", written<write_table>, without_gil())
      .def("json", written<write_json>, without_gil())
      .def("html", written<write_html>, without_gil());
  module.def("show", [](const std::string& file) { return show(file); }, without_gil());
}

void answer_request(pull_request& self, const py::buffer& values, decltype(reply::records) records,
                    decltype(reply::failure) failure) {
  const py::buffer_info doubles = values.request();
  if (doubles.format != "d" || doubles.ndim != 1 || doubles.strides.front() != sizeof(double))
    throw py::type_error("The values must be a flat array of doubles.");
  const auto* first = static_cast<const double*>(doubles.ptr);
  self.answer({{first, first + doubles.size}, std::move(records), std::move(failure)});
}

void bind_run(py::module_& module) {
  module.attr("Pull") = make_pull_type();
  py::class_<pull_factory>(module, "PullFactory")
      .def(py::init<py::object, py::tuple, py::tuple, py::tuple, py::tuple>());
  py::class_<pull_request, std::shared_ptr<pull_request>>(module, "PullRequest")
      .def("pulls",
           [](const pull_request& self, const pull_factory& factory) { return factory.make(self.pulls()); })
      .def("packed",
           [](const pull_request& self) {
             return py::bytes(reinterpret_cast<const char*>(self.pulls().data()), self.pulls().size_bytes());
           })
      .def("answer", answer_request);
  py::class_<polled_run>(module, "Run")
      .def_static("start", start_run)
      .def_static("resume", resume_run)
      .def("take", &polled_run::take, without_gil())
      .def("notices",
           [](polled_run& self) {
             auto notices = self.take_notices();
             std::ranges::transform(notices, notices.begin(), for_terminal);
             return notices;
           })
      .def("progress",
           [](polled_run& self) {
             const progress now = self.latest_progress();
             return std::tuple(now.rounds, now.open, now.pulls, now.seconds, now.cost);
           })
      .def("stop", &polled_run::stop)
      .def("abandon", &polled_run::abandon)
      .def("result", &polled_run::get, py::return_value_policy::copy, without_gil());
}

void bind_manual_run(py::module_& module) {
  using optional_number = std::optional<double>;
  py::class_<measurement>(module, "Measurement")
      .def(py::init<std::size_t, double, std::optional<pull_count>, optional_number, optional_number>());
  py::class_<manual_run>(module, "ManualRun")
      .def(py::init([](const scenario& loaded) { return manual_run(loaded.arms, loaded.options); }))
      .def(py::init<const std::string&>())
      .def("ask",
           [](const manual_run& self, const pull_factory& factory) {
             py::list wanted;
             for (const request& each : self.ask())
               wanted.append(
                   py::make_tuple(each.id, each.round, factory.make({&each.pull, 1})[0], each.pulls));
             return wanted;
           })
      .def("tell", [](manual_run& self, const std::vector<measurement>& values,
                      bool replace) { return self.tell(values, replace); })
      .def("standing", &manual_run::standing);
}

py::list next_names(const results_table& table, std::size_t count) {
  const arms& candidates = table.scenario.arms;
  py::list names;
  for (const auto& [arm, item] : next_measurements(table, count)) {
    const bool is_known = item && *item < candidates.items->size();
    names.append(py::make_tuple(decoded(candidates.roster->names[arm]),
                                is_known ? py::object(decoded(candidates.items->names[*item])) : py::none()));
  }
  return names;
}

void bind_analysis(py::module_& module) {
  py::class_<results_table>(module, "ResultsTable")
      .def(py::init(&load_results), without_gil())
      .def_property_readonly("tables_read",
                             [](const results_table& self) { return self.scenario.tables_read; })
      .def("analyze", analyze, without_gil())
      .def("next_measurements", next_names);
}

} // namespace
} // namespace topcut::python

PYBIND11_MODULE(_native, module) {
  using namespace topcut::python;
  py::register_local_exception_translator(raise_in_python);
  module.attr("version") = topcut::version();
  bind_roster(module);
  bind_scenario(module);
  bind_result(module);
  bind_run(module);
  bind_manual_run(module);
  bind_analysis(module);
}
