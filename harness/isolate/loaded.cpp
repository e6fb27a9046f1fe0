#include "harness/isolate/loaded.h"

#include <link.h>
#include <sys/wait.h>

#include <map>
#include <set>

#include "harness/isolate/heap.h"

namespace respawn {
namespace {

const link_map& link_map_of(const std::string& library) {
  link_map* loaded = nullptr;
  dlinfo(dlopen(library.c_str(), RTLD_LAZY), RTLD_DI_LINKMAP, static_cast<void*>(&loaded));
  return *loaded;
}

void run_destructors(const std::string& library) {
  std::map<std::int64_t, std::uintptr_t> tags;
  for (const auto* entry = link_map_of(library).l_ld; entry->d_tag != DT_NULL; ++entry)
    tags[entry->d_tag] = entry->d_un.d_val;
  const auto* first = reinterpret_cast<void (*const*)()>(base_of(library) + tags[DT_FINI_ARRAY]);
  for (std::size_t i = tags[DT_FINI_ARRAYSZ] / sizeof(void*); i-- > 0;) first[i]();
}

/// The words of the statics, and of each block that those lead to, without any tag bits.
std::set<std::uintptr_t> plain_pointers(const std::string& library) {
  constexpr std::uintptr_t kAddressBits = 0xFFFF'FFFF'FFF8;
  auto* const copy = from_libc<void*(void*, const void*, std::size_t)>("memmove");
  std::set<std::uintptr_t> pointers;
  for (auto to_scan = writable_segments(library); !to_scan.empty();) {
    const std::span<const std::uint8_t> bytes = to_scan.back();
    to_scan.pop_back();
    for (std::size_t offset = 0; offset + sizeof(void*) <= bytes.size(); offset += sizeof(void*)) {
      std::uintptr_t word = 0;
      copy(&word, &bytes[offset], sizeof word);
      const auto* block = std::bit_cast<const std::uint8_t*>(word & kAddressBits);
      if (pointers.insert(word & kAddressBits).second)
        to_scan.emplace_back(block, size_of_block(block));
    }
  }
  return pointers;
}

}  // namespace

const std::uint8_t* base_of(const std::string& library) {
  return std::bit_cast<const std::uint8_t*>(link_map_of(library).l_addr);
}

std::vector<std::span<const std::uint8_t>> writable_segments(const std::string& library) {
  const std::uint8_t* base = base_of(library);
  const auto* header = reinterpret_cast<const ElfW(Ehdr)*>(base);
  std::vector<std::span<const std::uint8_t>> segments;
  for (const ElfW(Phdr) & segment :
       std::span(reinterpret_cast<const ElfW(Phdr)*>(base + header->e_phoff), header->e_phnum)) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0)
      segments.emplace_back(base + segment.p_vaddr, segment.p_memsz);
  }
  return segments;
}

// LeakSanitizer knows only plain pointers. So it is shown a plain copy of each tagged one, and a
// block that the code frees when it is unloaded is no leak, however the code finds it.
void check_leaks(const std::string& library) {
  auto* const finds_a_leak = from_runtime<int()>("__lsan_do_recoverable_leak_check");
  if (finds_a_leak == nullptr) return;
  const std::set<std::uintptr_t> shown = plain_pointers(library);
  const pid_t unloading = fork();
  if (unloading == 0) {
    close(STDERR_FILENO);
    alarm(10);  // a destructor may wait for a thread, which a fork does not have
    run_destructors(library);
    _exit(finds_a_leak());
  }
  int status = 1;
  if (unloading > 0) waitpid(unloading, &status, 0);
  if (status != 0 && finds_a_leak() != 0) _exit(1);
}

}  // namespace respawn
