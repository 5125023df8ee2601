#include "tests/interpreter/scheduler.h"

#include <thread>

namespace glen::interpreter {
namespace {

constexpr size_t MostTasks = 256;
constexpr std::chrono::seconds LongestWait(3);

} // namespace

Scheduler::~Scheduler() {
  isOver_ = true;
  for (Task& task : llvm::concat<Task>(tasks_, returned_)) {
    if (!task.thread.joinable()) continue;
    task.turn.release();
    task.thread.join();
  }
}

void Scheduler::spawn(std::function<void()> body) {
  if (tasks_.size() == MostTasks) overBudget("tasks");
  auto task = tasks_.emplace(tasks_.end(), TaskId(taskCount_++));
  task->thread = llvm::thread(std::optional<unsigned>(2 * TaskStackBytes),
                              [this, task, body = std::move(body)] { runTask(task, body); });
}

void Scheduler::runTask(Position task, const std::function<void()>& body) {
  try {
    awaitTurn(*task);
    body();
    for (Task& earlier : returned_) earlier.thread.join();
    returned_.clear();
    auto following = std::next(task);
    returned_.splice(returned_.end(), tasks_, task);
    current_ = nextFrom(following);
  } catch (const Halt& halt) {
    halt_ = halt;
    current_ = tasks_.begin();
  } catch (const Cancellation&) {
    return;
  }
  current_->turn.release();
}

void Scheduler::wait(llvm::function_ref<bool()> isReady, Duration patience) {
  Task& self = *current_;
  self.isReady = isReady;
  self.deadline = patience < Forever - now_ ? now_ + patience : Forever;
  current_ = nextFrom(std::next(current_));
  if (&*current_ == &self) return;
  current_->turn.release();
  awaitTurn(self);
}

void Scheduler::awaitTurn(Task& task) {
  task.turn.acquire();
  if (isOver_) throw Cancellation();
  if (halt_) throw Halt(*halt_);
}

/// When every task waits for a time, the real clock passes it too, so that the program sees it
/// pass.
Scheduler::Position Scheduler::nextFrom(Position start) {
  auto canGoOn = [&](const Task& task) {
    return !task.isReady || task.deadline <= now_ || task.isReady();
  };
  if (auto later = std::find_if(start, tasks_.end(), canGoOn); later != tasks_.end()) return later;
  if (auto earlier = std::find_if(tasks_.begin(), start, canGoOn); earlier != start) return earlier;
  auto first = std::ranges::min_element(tasks_, {}, &Task::deadline);
  if (first->deadline == Forever) deadlock();
  if (first->deadline - now_ > LongestWait) overBudget("time");
  std::this_thread::sleep_for(first->deadline - now_);
  now_ = first->deadline;
  return first;
}

} // namespace glen::interpreter
