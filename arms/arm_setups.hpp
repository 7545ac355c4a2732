#pragma once

namespace topcut {

class arm_setups {};

} // namespace topcut
