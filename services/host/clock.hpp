// Nothing in the host has a timer: each part says when it next has something to do, and the loop sleeps until then.
#pragma once

#include <chrono>

namespace bubbles::host {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Milliseconds = std::chrono::milliseconds;

constexpr Time never = Time::max();

}  // namespace bubbles::host
