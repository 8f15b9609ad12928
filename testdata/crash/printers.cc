// Prints its stack with the library that a macro chooses. A mark in a comment names a line for the tests.
#if defined(GLOG)
#include <glog/logging.h>
#define SHOW(target) *target = 1
#elif defined(BOOST)
#include <boost/stacktrace.hpp>
#include <iostream>
#define SHOW(target) std::cerr << boost::stacktrace::stacktrace()
#elif defined(STANDARD)
#include <iostream>
#include <stacktrace>
#define SHOW(target) std::cerr << std::stacktrace::current()
#else
#include <execinfo.h>
#define SHOW(target) void *frames[16]; backtrace_symbols_fd(frames, backtrace(frames, 16), 2)
#endif

volatile int sink;

__attribute__((noinline)) void leaf(int *target)
{
    SHOW(target); // @leaf
    sink = 1;
}

__attribute__((noinline)) void middle(int *target)
{
#ifdef EDITED
    sink = 4;
#endif
    leaf(target); // @middle
    sink = 2;
}

int main(int argc, char **argv)
{
#ifdef GLOG
    google::InstallFailureSignalHandler();
#endif
    middle((int *)argv[argc]); // @main
    sink = 3;
}
