// Source files, and positions in them.
#pragma once

#include "support/common.h"
#include "support/id.h"

namespace glen {

/// A byte offset into all source files, laid end to end.
using Location = Id<struct LocationTag>;
using FileId = Id<struct FileTag>;

struct SourceFile {
  /// As the user would write it.
  std::string path;
  /// Without a byte-order mark.
  std::string text;
  Location start;

  Location locationAt(size_t offset) const { return Location(start.index + offset); }
  uint32_t offsetOf(Location location) const { return location.index - start.index; }
};

/// A location as people name it. Lines and columns count from 1; a column counts code points.
struct Position {
  FileId file;
  unsigned line = 0;
  unsigned column = 0;
  /// The whole line, without its ending, and the part of it that precedes the location.
  StringRef lineText;
  StringRef textBefore;
};

class Sources {
public:
  FileId add(std::string path, StringRef text);

  const SourceFile& operator[](FileId id) const { return files_[id]; }
  auto ids() const { return files_.ids(); }
  size_t totalBytes() const { return nextStart_; }

  FileId fileOf(Location location) const;
  Position positionOf(Location location) const;
  /// `FILE:LINE:COLUMN`.
  std::string describe(Location location) const;

private:
  const std::vector<uint32_t>& lineStarts(FileId id) const;

  StableVector<FileId, SourceFile> files_;
  mutable IdVector<FileId, std::vector<uint32_t>> lineStarts_;
  size_t nextStart_ = 0;
};

} // namespace glen
