language: c++
base_os_version: ubuntu-24-04
sanitizers: [address, undefined] # MemorySanitizer would need Highway and libcsv built with it
