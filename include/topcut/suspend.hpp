#pragma once

namespace topcut {

/// Does what Ctrl-Z should do: stops this process together with the programs that it is running, and returns
/// once all go on. If SIGCONT is blocked in every thread, no pause counts towards a timing or a `timeout`.
void suspend_with_programs();

} // namespace topcut
