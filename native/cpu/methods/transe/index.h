// All that other methods may use of TransE.
#pragma once

#include "cpu/methods/transe/courses.h"
#include "cpu/methods/transe/influence.h"
