#include "tests/interpreter/tasks.h"

namespace glen::interpreter {
namespace {

constexpr uint64_t StepsPerTurn = 20'000;

/// What the machine holds of the running task, taken out while another runs.
class Suspension {
public:
  explicit Suspension(Machine& machine)
      : machine_(machine), scopes_(machine.freezer.exchangeScopes({{}})),
        races_(std::exchange(machine.races, {})), stack_(machine.budget.stack), site_(machine.site),
        depth_(std::exchange(machine.depth, 0)),
        interpolatedText_(std::exchange(machine.interpolatedText, {})) {
    machine.stepsOfTurn = 0;
  }

  void resume() {
    machine_.freezer.exchangeScopes(std::move(scopes_));
    machine_.races = std::move(races_);
    machine_.budget.stack = stack_;
    machine_.site = site_;
    machine_.depth = depth_;
    machine_.interpolatedText = std::move(interpolatedText_);
  }

private:
  Machine& machine_;
  std::vector<Freezer::Scope> scopes_;
  RaceDetector races_;
  Budget::Stack stack_;
  Location site_;
  uint32_t depth_;
  std::string interpolatedText_;
};

/// A `Halt` of another task passes through here, and leaves that task's position in the machine.
void endTurn(Machine& machine, llvm::function_ref<bool()> isReady, Scheduler::Duration patience) {
  Suspension suspension(machine);
  machine.scheduler.wait(isReady, patience);
  suspension.resume();
}

} // namespace

void spawn(Machine& machine, std::function<void()> body) {
  machine.scheduler.spawn([&machine, site = machine.site, body = std::move(body)] {
    machine.budget.stack = Budget::Stack::fromHere(Scheduler::TaskStackBytes);
    machine.site = site;
    body();
  });
}

void waitUntil(Machine& machine, llvm::function_ref<bool()> isReady, Scheduler::Duration patience) {
  if (!isReady()) endTurn(machine, isReady, patience);
}

void spendTurn(Machine& machine, uint64_t steps) {
  machine.budget.spendSteps(steps);
  if (!machine.scheduler.hasOtherTasks()) return;
  machine.scheduler.advanceClock(steps * StepDuration);
  machine.stepsOfTurn += steps;
  if (machine.stepsOfTurn >= StepsPerTurn)
    endTurn(machine, [] { return true; }, Scheduler::Forever);
}

} // namespace glen::interpreter
