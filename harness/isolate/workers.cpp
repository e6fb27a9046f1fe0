#include "harness/isolate/workers.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <deque>
#include <system_error>
#include <thread>
#include <utility>

#include "harness/io/progress.h"

namespace respawn {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kGrace{1};  // to hand in what they have
constexpr unsigned kMaxWorkers = 8;        // each may hold a child with a large heap

class Worker {
 public:
  explicit Worker(const std::function<std::string()>& work) {
    std::array<int, 2> ends{};
    std::fflush(nullptr);
    if (pipe2(ends.data(), O_CLOEXEC) != 0 || (process_ = fork()) < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot start a worker");
    }
    if (process_ == 0) be_the_worker(work, ends[1]);
    close(ends[1]);
    pipe = ends[0];
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    if (done()) return;
    end_child(process_);
    reap();
  }

  bool done() const { return pipe < 0; }

  void read_some() {
    std::array<char, 1U << 16U> block;
    const ssize_t count = read(pipe, block.data(), block.size());
    if (count > 0) result.append(block.data(), static_cast<std::size_t>(count));
    if (count == 0 && reap() != 0)
      throw std::runtime_error("a worker process has died, perhaps out of memory");
  }

  int pipe = -1;
  std::string result;

 private:
  [[noreturn]] static void be_the_worker(const std::function<std::string()>& work,
                                         int pipe) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    ignore_interrupts();
    const std::string bytes = work();
    std::FILE* parent = fdopen(pipe, "w");
    std::fwrite(bytes.data(), 1, bytes.size(), parent);
    _exit(std::fflush(parent));
  }

  int reap() {
    close(std::exchange(pipe, -1));
    int status = 0;
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
    return status;
  }

  pid_t process_ = 0;
};

}  // namespace

void run_workers(std::size_t count, const std::function<std::string(std::size_t)>& work,
                 const std::function<bool(std::size_t, const std::string&)>& take,
                 const std::function<void()>& while_waiting, unsigned at_once) {
  const std::ptrdiff_t cores =
      at_once > 0 ? at_once : std::clamp(std::thread::hardware_concurrency(), 1U, kMaxWorkers);
  std::deque<Worker> workers;  // of the jobs from `taken` on
  auto give_up = Clock::time_point::max();
  for (std::size_t taken = 0; taken < count && Clock::now() < give_up;) {
    while (taken + workers.size() < count &&
           std::ranges::count(workers, false, &Worker::done) < cores) {
      workers.emplace_back([&, job = taken + workers.size()] { return work(job); });
    }
    if (workers.front().done()) {
      if (!take(taken++, workers.front().result)) return;
      workers.pop_front();
      continue;
    }
    std::vector<pollfd> pipes;
    pipes.reserve(workers.size());
    for (const Worker& worker : workers) pipes.push_back({worker.pipe, POLLIN, 0});
    poll(pipes.data(), pipes.size(), 100);
    for (std::size_t i = 0; i < pipes.size(); ++i) {
      if (pipes[i].revents != 0) workers[i].read_some();
    }
    while_waiting();
    if (must_stop()) give_up = std::min(give_up, Clock::now() + kGrace);
  }
}

}  // namespace respawn
