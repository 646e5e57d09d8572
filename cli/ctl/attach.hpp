// The verb `attach`.
#pragma once

#include "cli/ctl/verb.hpp"

namespace bubbles::ctl {

void dive_into_bubble(Invocation& in);

}  // namespace bubbles::ctl
