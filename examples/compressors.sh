#!/bin/sh
# A timing race from one command line: which compressor and level is fastest on a small text?
# Further flags, such as --html race.html, are passed on.
exec topcut run --top 1 --goal minimize --confidence 95% --tolerance 10% --rewards normal --budget 1000 \
  --arms '{grid: {tool: [gzip, bzip2, xz], level: [1, 6]}}' --value wall_time \
  --command '{tool} -{level} --stdout /usr/share/common-licenses/GPL-3' "$@"
