#pragma once

#include "claret/array.hpp"
#include "claret/compile.hpp"
#include "claret/creation.hpp"
#include "claret/device.hpp"
#include "claret/elementwise.hpp"
#include "claret/error.hpp"
#include "claret/eval.hpp"
#include "claret/iterate.hpp"
#include "claret/reduce.hpp"
#include "claret/shape.hpp"
