#include "tests/support/catch.hpp"
#include "tests/support/samples.hpp"

namespace topcut::testing {

TEST_CASE("report: a CSV cell is never a formula") {
  const auto row = [](const std::vector<std::string>& cells) {
    std::ostringstream out;
    write_csv_row(out, cells);
    return out.str();
  };
  CHECK(row({"=1+1", "+a", "-O2", "@x", "-inf", "-1+2"}) == "'=1+1,'+a,'-O2,'@x,'-inf,'-1+2\n");
  CHECK(row({"'=x", "'tis", "'"}) == "''=x,'tis,'\n");
  CHECK(row({"\t=1", "\r=1", "a;=1"}) == "\"'\t=1\",\"'\r=1\",\"a;=1\"\n");
  CHECK(row({"-5", "+0.5", "-1e-12", "007", "a=b", ""}) == "-5,+0.5,-1e-12,007,a=b,\n");
  CHECK(row({"a,b", "say \"x\"", "two\nlines", " pad"}) ==
        "\"a,b\",\"say \"\"x\"\"\",\"two\nlines\",\" pad\"\n");
}

TEST_CASE("report: CSV has a row for each arm, and no heading twice") {
  auto result = renamed(sample_result(2, 1), {{"b", "=1+1"}, {"mean", "flags"}, {"0.2", "-O2", "0.4", ""}});
  result.answer = {1};
  result.arms = {{1, -0.5, -0.75, -0.25, 8, 1}, {0}};
  CHECK(as_csv(result) == "rank,arm,answer,mean,low,high,pulls,failures,field_mean,flags,estimate,chance\n"
                          "1,'=1+1,true,-0.5,-0.75,-0.25,8,1,0.4,,-0.5,\n"
                          "2,b,false,,,,0,0,0.2,'-O2,,\n");
}

TEST_CASE("report: CSV adds estimates, costs and extras after the fields, which keep their names") {
  auto result = renamed(sample_best_guess(), {{"a", "b", "c", "d"}, {"cost"}, {"low", "", "", ""}});
  result.simulated = true;
  result.arms.resize(1);
  result.arms[0].low = result.arms[0].high = std::nullopt;
  CHECK(as_csv(result) == "rank,arm,answer,mean,low,high,pulls,failures,cost,estimate,chance,simulated,claim,"
                          "measured_cost,'=tokens\n"
                          "1,a,true,0.65,,,4000,0,low,0.9,0.724,true,population,0.002,812\n");
}

TEST_CASE("report: a study's CSV has a row for each cell") {
  auto study = sample_budget_study();
  study.cells = {study.cells[2], study.cells[3]};
  CHECK(as_csv(study) ==
        "protocol,budget,used_protocol,agents,used_budget,trials,errors,error_rate,error_low,error_high,"
        "certified,mean_pulls,mean_time,mean_rounds,max_rounds,speedup,paper_speedup,refused\n"
        "focus,100000,focus,16,100000,1000,0,0,0,0.003682,0,100000,6250,4.5,5,,,\n"
        "simple,1000,,,,0,,,,,,,,,,,,\"`simple` needs a budget of at least 4,000.\"\n");
}

} // namespace topcut::testing
