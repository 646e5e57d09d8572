// Making a database cluster takes ten times as long as copying one, so the tests share a template.
#pragma once

#include "support/home.hpp"

namespace bubbles::test {

// The template is what the built supervisor leaves after its first start. It is made again when that program changes.
void copy_fresh_cluster_into(const Home& home);

}  // namespace bubbles::test
