// The externs of stdlib/tasks and stdlib/core/handles.glen. The library severs each value before it
// comes here, and knows its type. The runtime only keeps bytes, and orders the threads.
#pragma once

#include <cstdint>

namespace glen::runtime {

class Channel;

/// What came of locking a handle. stdlib/core/handles.glen repeats the values.
enum class HandleStatus : int32_t { Locked = 0, Stale = 1, LockedAlready = 2 };

} // namespace glen::runtime

extern "C" {

// A *box* is memory for any value, with a lock and a count of its holders. It starts with one.

void* glen_new_box(uint64_t bytes);
void glen_hold_box(void* box);
/// Says whether that was the last holder, who then drops what is in the box and frees it.
bool glen_let_go_of_box(void* box);
void glen_free_box(void* box);
/// False if the caller runs under the lock already.
bool glen_lock_box(void* box);
void glen_unlock_box(void* box);

/// Calls `run(box)` on a new thread, and says whether the system gave one. The thread must be
/// joined or detached, once, while the box is held.
bool glen_start_task(void* box, void (*run)(void*));
void glen_join_task(void* box);
void glen_detach_task(void* box);

/// It starts with one sender and one receiver.
glen::runtime::Channel* glen_new_channel(int32_t capacity, int32_t messageSize);
/// Waits for room, and copies the message in. False if no receiver is left.
bool glen_send_message(glen::runtime::Channel* channel, const void* message);
/// Waits for a message, for ever if `millis` is negative. False if none comes, or none can.
bool glen_receive_message(glen::runtime::Channel* channel, void* message, int64_t millis);
void glen_add_channel_end(glen::runtime::Channel* channel, bool isSender);
/// Says whether that was the last end of its kind.
bool glen_close_channel_end(glen::runtime::Channel* channel, bool isSender);
/// Comes after each close. Says whether all ends are gone, so that the channel is to be freed.
bool glen_let_go_of_channel(glen::runtime::Channel* channel);
void glen_free_channel(glen::runtime::Channel* channel);

/// Enters `value` in the table. A handle is never zero.
uint64_t glen_new_handle(void* value, int32_t type);
glen::runtime::HandleStatus glen_lock_handle(uint64_t handle, int32_t type);
// These need the handle to be locked.
void* glen_handle_value(uint64_t handle);
void glen_unlock_handle(uint64_t handle);
/// Unlocks it, and makes it stale.
void glen_retire_handle(uint64_t handle);

} // extern "C"
