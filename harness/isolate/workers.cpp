#include "harness/isolate/workers.h"

#include <unistd.h>

#include <deque>
#include <thread>

#include "harness/io/stop.h"
#include "harness/isolate/process.h"

namespace respawn {

void run_workers(std::size_t count, const std::function<std::string(std::size_t)>& work,
                 const std::function<bool(std::size_t, const std::string&)>& take,
                 const std::function<void()>& while_waiting, unsigned at_once) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::seconds kGrace{1};  // to hand in what they have
  constexpr unsigned kMaxWorkers = 8;        // each may hold a child with a large heap
  if (at_once == 0) at_once = std::clamp(std::thread::hardware_concurrency(), 1U, kMaxWorkers);
  std::deque<ChildProcess> workers;  // of the jobs from `taken` on
  std::vector<ChildProcess*> running;
  auto give_up = Clock::time_point::max();
  for (std::size_t taken = 0; taken < count && Clock::now() < give_up;) {
    while (taken + workers.size() < count && running.size() < at_once) {
      const auto send_result = [&, job = taken + workers.size()](int pipe) {
        const std::string bytes = work(job);
        std::FILE* parent = fdopen(pipe, "w");
        std::fwrite(bytes.data(), 1, bytes.size(), parent);
        _exit(std::fflush(parent));
      };
      running.push_back(&workers.emplace_back(send_result, kTidyUpAndEnd));
    }
    if (workers.front().has_ended()) {
      if (!take(taken++, workers.front().output)) return;
      workers.pop_front();
      continue;
    }
    ChildProcess::wait_for_any(running);
    if (std::ranges::any_of(running, &ChildProcess::status))
      throw std::runtime_error("a worker process has died, perhaps out of memory");
    std::erase_if(running, std::mem_fn(&ChildProcess::has_ended));
    while_waiting();
    if (must_stop()) give_up = std::min(give_up, Clock::now() + kGrace);
  }
}

}  // namespace respawn
