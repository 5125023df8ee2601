// Works out what a command that compiles is to read, from its operands and its project.
#pragma once

#include "driver/options.h"

namespace glen::driver {

/// Sorts the operands into the program's path, files to link in, and a filter of tests. With no
/// path, the program is the project around the current folder.
void takeProgramOperands(Options& options);

/// Adds the dependencies and the C of the project that holds the program, if one does.
void addProjectInputs(Options& options);

/// The folder of the project around the current one, for a command that was given no path.
std::string defaultPath(const Options& options);

} // namespace glen::driver
