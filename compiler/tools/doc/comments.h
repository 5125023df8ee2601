// What the source text says about a declaration: its doc comment and its signature.
#pragma once

#include "syntax/file.h"

namespace glen::tools {

/// The heading of the function, method, type, variant, field or constant whose name is at `name`,
/// or null if `file` declares none there.
const syntax::Heading* findHeading(const syntax::File& file, Location name);

/// The `///` lines that stand right above a declaration or among its attributes, without their
/// slashes and with no final newline. It is empty if there are none.
std::string docComment(const Sources& sources, const syntax::File& file,
                       const syntax::Heading& heading);

/// The same for the `///` lines that open a file, if a blank line parts them from what follows.
std::string fileComment(const Sources& sources, const syntax::File& file);

/// A declaration as it is written, but on one line and without attributes, comments or body.
std::string signatureText(const Sources& sources, const syntax::File& file,
                          const syntax::Heading& heading);

} // namespace glen::tools
