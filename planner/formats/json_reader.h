#pragma once

#include "formats/json.h"
