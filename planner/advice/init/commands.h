// Kept until the commands use first_map.h.
#pragma once

#include "advice/init/draft.h"
