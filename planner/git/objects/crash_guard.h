// The part of damage_guards.h that a program turns on for itself.
#pragma once

namespace ciplan::git {

// From now on, a crash while an object is read prints an error about damage and exits with 3. Any other is left alone.
void guard_against_damaged_packs();

}  // namespace ciplan::git
