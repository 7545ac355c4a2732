#include "protocols/correlated/halving.hpp"
#include "protocols/correlated/race.hpp"
#include "protocols/correlated/successive.hpp"
#include "protocols/fixed_confidence/adaptive_race.hpp"
#include "protocols/fixed_confidence/elimination.hpp"
#include "protocols/fixed_confidence/lucb.hpp"
#include "protocols/fixed_confidence/race.hpp"
#include "protocols/fixed_time/collab.hpp"
#include "protocols/fixed_time/focus.hpp"
#include "protocols/fixed_time/general.hpp"
#include "protocols/fixed_time/halving.hpp"
#include "protocols/fixed_time/improved.hpp"
#include "protocols/fixed_time/sar.hpp"
#include "protocols/fixed_time/simple.hpp"
#include "protocols/fixed_time/uniform.hpp"
#include "protocols/paired/item_race.hpp"
#include "protocols/paired/paired_focus.hpp"
#include "protocols/paired/paired_race.hpp"
#include "protocols/selection/two_step.hpp"

#include <topcut/error.hpp>

namespace topcut {

catalogue::catalogue() {
  // Those that `auto` chooses come first.
  add(adaptive_race_info());
  add(race_info());
  add(focus_info());
  add(item_race_info());
  add(paired_race_info());
  add(paired_focus_info());
  add(correlated_race_info());
  add(correlated_halving_info());
  add(elimination_info());
  add(lucb_info());
  add(simple_info());
  add(collab_info());
  add(general_info());
  add(improved_info());
  add(two_step_info());
  add(halving_info());
  add(sar_info());
  add(uniform_info());
  add(se_c_info());
  add(sr_c_info());
}

void catalogue::add(protocol_info entry) {
  if (entry.name.empty() || entry.name == "auto" || find(entry.name) != nullptr)
    throw error("The protocol name `" + entry.name + "` is not free. Choose another.");
  if (!entry.make)
    throw error("The protocol `" + entry.name + "` has no `make` function.");
  entries_.push_back(std::move(entry));
}

const protocol_info* catalogue::find(const std::string& name) const {
  const auto found = std::ranges::find(entries_, name, &protocol_info::name);
  return found == entries_.end() ? nullptr : &*found;
}

} // namespace topcut
