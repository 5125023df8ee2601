// The externs of tasks, channels, mutexes and handles, as runtime/tasks/library.h states them.
#include "tests/interpreter/access.h"
#include "tests/interpreter/calls.h"
#include "tests/interpreter/externs.h"
#include "tests/interpreter/raw_memory.h"
#include "tests/interpreter/sending.h"
#include "tests/interpreter/tasks.h"

namespace glen::interpreter {
namespace {

/// False if the current task is under the lock already.
bool acquire(Machine& machine, Lock& lock) {
  if (lock == machine.scheduler.current()) return false;
  waitUntil(machine, [&] { return !lock; });
  lock = machine.scheduler.current();
  return true;
}

void adoptCell(Machine& machine, AllocationId cell) {
  machine.races.forget(cell);
  adopt(machine, contentsOf(machine.memory[cell]));
}

// Boxes and tasks.

Box& boxOf(const ExternCall& call) {
  return *call.machine.shared.boxesByAllocation.at(call.pointer(0).allocation);
}

/// A `u8` takes no cast, and so lies in the bytes themselves.
AllocationId valueOf(const Box& box) { return box.parts.contains(0) ? box.parts.at(0) : box.bytes; }

Value newBox(const ExternCall& call) {
  SharedObjects& shared = call.machine.shared;
  Pointer bytes = allocateScratch(call.machine, call.bits(0));
  shared.boxesByAllocation[bytes.allocation] = &shared.boxes.emplace_back(Box{bytes.allocation});
  return pointerValue(bytes);
}

Value letGoOfBox(const ExternCall& call) {
  Box& box = boxOf(call);
  bool isLast = --box.holderCount == 0;
  if (isLast) adoptCell(call.machine, valueOf(box));
  return numberValue(isLast);
}

Value freeBox(const ExternCall& call) {
  Box& box = boxOf(call);
  for (auto [offset, part] : box.parts) freeAllocation(call.machine, rawPointerTo({part}));
  freeAllocation(call.machine, rawPointerTo({box.bytes}));
  return {};
}

Value lockBox(const ExternCall& call) {
  Box& box = boxOf(call);
  if (!acquire(call.machine, box.lock)) return numberValue(false);
  adoptCell(call.machine, valueOf(box));
  return numberValue(true);
}

Value unlockBox(const ExternCall& call) {
  Box& box = boxOf(call);
  giveUp(call.machine, contentsOf(call.machine.memory[valueOf(box)]));
  box.lock = {};
  return {};
}

Value startTask(const ExternCall& call) {
  Machine& machine = call.machine;
  Box& box = boxOf(call);
  AllocationId arguments = box.parts.rbegin()->second;
  giveUp(machine, contentsOf(machine.memory[arguments]));
  spawn(machine, [&machine, &box, arguments, run = call.pointer(1)] {
    adoptCell(machine, arguments);
    callPointer(machine, run, pointerValue(rawPointerTo({box.bytes})));
    box.hasReturned = true;
  });
  return numberValue(true);
}

Value joinTask(const ExternCall& call) {
  Box& box = boxOf(call);
  waitUntil(call.machine, [&] { return box.hasReturned; });
  adoptCell(call.machine, valueOf(box));
  return {};
}

void addBoxExterns(ExternTable& table) {
  table["glen_new_box"] = newBox;
  table["glen_hold_box"] = [](const ExternCall& call) {
    ++boxOf(call).holderCount;
    return Value();
  };
  table["glen_let_go_of_box"] = letGoOfBox;
  table["glen_free_box"] = freeBox;
  table["glen_lock_box"] = lockBox;
  table["glen_unlock_box"] = unlockBox;
  table["glen_start_task"] = startTask;
  table["glen_join_task"] = joinTask;
  table["glen_detach_task"] = [](const ExternCall&) { return Value(); };
}

// Channels. A message is all of the local whose address is passed.

Channel& channelOf(const ExternCall& call) {
  liveAllocation(call.machine, call.pointer(0));
  return call.machine.shared.channels.at(call.pointer(0).allocation);
}

uint32_t& endCountOf(const ExternCall& call) {
  return call.bits(1) ? channelOf(call).senderCount : channelOf(call).receiverCount;
}

Value sendMessage(const ExternCall& call) {
  Channel& channel = channelOf(call);
  waitUntil(call.machine, [&] {
    return channel.receiverCount == 0 || channel.messages.size() < channel.capacity;
  });
  if (channel.receiverCount == 0) return numberValue(false);
  const Allocation& local = liveAllocation(call.machine, call.pointer(1));
  giveUp(call.machine, contentsOf(local));
  channel.messages.push_back({local.element, valueIn(local.scalars)});
  return numberValue(true);
}

Value receiveMessage(const ExternCall& call) {
  Channel& channel = channelOf(call);
  std::chrono::milliseconds patience(call.integer(2));
  waitUntil(
      call.machine, [&] { return channel.senderCount == 0 || !channel.messages.empty(); },
      patience.count() < 0 ? Scheduler::Forever : patience);
  if (channel.messages.empty()) return numberValue(false);
  const Channel::Message& message = channel.messages.front();
  adopt(call.machine, {message.shape, message.value});
  store(call.machine, {call.pointer(1).allocation}, message.value);
  channel.messages.pop_front();
  return numberValue(true);
}

void addChannelExterns(ExternTable& table) {
  table["glen_new_channel"] = [](const ExternCall& call) {
    Pointer name = allocateScratch(call.machine, 0);
    call.machine.shared.channels[name.allocation].capacity = call.bits(0);
    return pointerValue(name);
  };
  table["glen_send_message"] = sendMessage;
  table["glen_receive_message"] = receiveMessage;
  table["glen_add_channel_end"] = [](const ExternCall& call) {
    ++endCountOf(call);
    ++channelOf(call).holderCount;
    return Value();
  };
  table["glen_close_channel_end"] = [](const ExternCall& call) {
    return numberValue(--endCountOf(call) == 0);
  };
  table["glen_let_go_of_channel"] = [](const ExternCall& call) {
    return numberValue(--channelOf(call).holderCount == 0);
  };
  table["glen_free_channel"] = [](const ExternCall& call) {
    freeScratch(call.machine, call.pointer(0));
    return Value();
  };
}

// Handles.

Handle& handleOf(const ExternCall& call) { return call.machine.shared.handles.at(call.bits(0)); }

Value newHandle(const ExternCall& call) {
  std::map<uint64_t, Handle>& handles = call.machine.shared.handles;
  // Like a real handle, it is far from any small number and from any other handle.
  constexpr uint64_t GoldenRatio = 0x9E3779B97F4A7C15;
  uint64_t bits = (handles.size() + 1) * GoldenRatio;
  giveUp(call.machine, contentsOf(liveAllocation(call.machine, call.pointer(0))));
  handles[bits] = {call.pointer(0), call.integer(1)};
  return numberValue(bits);
}

Value lockHandle(const ExternCall& call) {
  enum Status : uint8_t { Locked, Stale, LockedAlready };
  if (!call.machine.shared.handles.contains(call.bits(0))) return numberValue(Stale);
  Handle& handle = handleOf(call);
  if (!acquire(call.machine, handle.lock)) return numberValue(LockedAlready);
  if (handle.isTaken || handle.type != call.integer(1)) {
    handle.lock = {};
    return numberValue(Stale);
  }
  adoptCell(call.machine, handle.value.allocation);
  return numberValue(Locked);
}

void addHandleExterns(ExternTable& table) {
  table["glen_new_handle"] = newHandle;
  table["glen_lock_handle"] = lockHandle;
  table["glen_handle_value"] = [](const ExternCall& call) {
    return pointerValue(handleOf(call).value);
  };
  table["glen_unlock_handle"] = [](const ExternCall& call) {
    giveUp(call.machine, contentsOf(liveAllocation(call.machine, handleOf(call).value)));
    handleOf(call).lock = {};
    return Value();
  };
  table["glen_retire_handle"] = [](const ExternCall& call) {
    handleOf(call).isTaken = true;
    handleOf(call).lock = {};
    return Value();
  };
}

} // namespace

void addTaskExterns(ExternTable& table) {
  addBoxExterns(table);
  addChannelExterns(table);
  addHandleExterns(table);
}

} // namespace glen::interpreter
