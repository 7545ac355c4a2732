# One race of irace for each trial, over the columns of a wide table of scores. It prints a line for each: the
# winner's column from 0, the evaluations used, and the CPU seconds.
# usage: Rscript irace.R TRIALS TABLE.csv
suppressMessages(library(irace))
given <- commandArgs(trailingOnly = TRUE)
scores <- as.matrix(read.csv(given[2]))
count <- ncol(scores)
parameters <- readParameters(text = sprintf('arm "" c (%s)', paste(seq_len(count), collapse = ",")))

for (trial in seq_len(as.integer(given[1]))) {
  columns <- sample(count)
  used <- 0
  pull <- function(experiment, scenario) {
    used <<- used + 1
    list(cost = -scores[as.integer(experiment$instance), columns[as.integer(experiment$configuration$arm)]])
  }
  scenario <- list(
    targetRunner = pull, instances = seq_len(nrow(scores)), deterministic = 1, maxExperiments = length(scores),
    nbIterations = 1, nbConfigurations = count, minNbSurvival = 1, elitist = 0, firstTest = 8, eachTest = 8,
    quiet = TRUE, logFile = "", seed = sample.int(1e9, 1),
    initConfigurations = data.frame(arm = as.character(seq_len(count)))
  )
  cost <- system.time(best <- suppressWarnings(irace(scenario, parameters)))
  cat(columns[as.integer(best$arm[1])] - 1, used, cost[["user.self"]], "\n")
}
