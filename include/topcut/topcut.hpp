#pragma once

// The whole library, but for the CAF interface in <topcut/actors.hpp>. docs/library.md is its guide.

#include <topcut/analyze.hpp>
#include <topcut/cluster.hpp>
#include <topcut/limits.hpp>
#include <topcut/report.hpp>
#include <topcut/run.hpp>
#include <topcut/stored.hpp>
#include <topcut/version.hpp>
