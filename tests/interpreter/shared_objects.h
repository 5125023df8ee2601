// What several tasks may hold at once. runtime/tasks/library.h says what each is.
#pragma once

#include "tests/interpreter/shapes.h"

#include <map>

namespace glen::interpreter {

/// The task that is under a lock. Absent if it is free.
using Lock = TaskId;

/// The library sees a box as bytes, and casts parts of them. Each part is an allocation here.
struct Box {
  AllocationId bytes;
  /// By offset. The value is at 0, and a task's arguments come after it.
  std::map<int32_t, AllocationId> parts;
  uint32_t holderCount = 1;
  Lock lock;
  bool hasReturned = false;
};

struct Channel {
  struct Message {
    const Shape* shape;
    Value value;
  };

  size_t capacity = 0;
  std::deque<Message> messages;
  uint32_t senderCount = 1;
  uint32_t receiverCount = 1;
  /// The ends that have not let go of it.
  uint32_t holderCount = 2;
};

struct Handle {
  Pointer value;
  int64_t type = 0;
  Lock lock;
  bool isTaken = false;
};

/// Nothing is removed, so a task that waits may keep a reference to any of these.
struct SharedObjects {
  std::deque<Box> boxes;
  /// By the allocation of its bytes, and by that of each part.
  DenseMap<AllocationId, Box*> boxesByAllocation;
  /// By the empty allocation that stands for it.
  std::map<AllocationId, Channel> channels;
  /// By its bits.
  std::map<uint64_t, Handle> handles;
};

} // namespace glen::interpreter
