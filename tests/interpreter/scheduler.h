// Runs the tasks of a program one at a time, in turns that are the same in every run. Each task has
// a thread for the sake of its stack, and only the thread whose turn it is runs.
#pragma once

#include "tests/interpreter/halt.h"
#include "tests/interpreter/value.h"

#include "llvm/Support/thread.h"

#include <chrono>
#include <list>
#include <semaphore>

namespace glen::interpreter {

class Scheduler {
public:
  /// Time as the program spends it, which is by its steps and its waits.
  using Duration = std::chrono::nanoseconds;
  static constexpr Duration Forever = Duration::max();
  /// How much stack a spawned task may use.
  static constexpr size_t TaskStackBytes = size_t{8} << 20;

  /// The calling thread is the first task.
  Scheduler() : current_(tasks_.emplace(tasks_.end(), TaskId(0))) {}
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  /// Unwinds the tasks that have not returned.
  ~Scheduler();

  TaskId current() const { return current_->id; }
  bool hasOtherTasks() const { return tasks_.size() > 1; }

  /// `body` runs once it has a turn. If it throws a `Halt`, the first task's wait throws that.
  void spawn(std::function<void()> body);
  /// Gives the other tasks their turns, and goes on once `isReady` or after `patience`. Ends the
  /// run if no task can ever go on.
  void wait(llvm::function_ref<bool()> isReady, Duration patience);
  void advanceClock(Duration elapsed) { now_ += elapsed; }

private:
  struct Task {
    explicit Task(TaskId id) : id(id) {}

    TaskId id;
    std::binary_semaphore turn{0};
    /// Absent until it first waits.
    llvm::function_ref<bool()> isReady;
    Duration deadline = Forever;
    llvm::thread thread;
  };
  using Position = std::list<Task>::iterator;
  /// Thrown into a task when the run is over.
  struct Cancellation {};

  void runTask(Position task, const std::function<void()>& body);
  void awaitTurn(Task& task);
  Position nextFrom(Position start);

  /// Those that have not returned.
  std::list<Task> tasks_;
  /// The last that has, whose thread may not have ended.
  std::list<Task> returned_;
  Position current_;
  uint32_t taskCount_ = 1;
  Duration now_{0};
  std::optional<Halt> halt_;
  bool isOver_ = false;
};

} // namespace glen::interpreter
