// Each function's comment is its short name. Where GNU and LLVM name a lambda differently, it says "lambda".
volatile int sink;
#define KEEP [[gnu::noinline, gnu::used]]

template <class T> concept Small = sizeof(T) <= 8;
template <bool B, class T> struct If { using type = T; };
template <class... T> struct List {};
struct Base { virtual int first() { return sink; } };  // Base::first
struct Side { virtual int second() = 0; };

namespace ns {
template <class T> struct Box : Base, Side {
  KEEP Box() { sink = 1; }  // ns::Box::Box
  KEEP ~Box() noexcept { sink = 2; }  // ns::Box::~Box
  KEEP int second() override { return sink; }  // ns::Box::second
  KEEP int moved() const volatile && { return sink; }  // ns::Box::moved
  KEEP int operator()(int (*)(char)) const { return sink; }  // ns::Box::operator()
  KEEP int operator[](List<T, T>) { return sink; }  // ns::Box::operator[]
  template <class U> bool operator<(U) { return sink; }  // ns::Box::operator<
  template <Small U> bool operator<<(U) { return sink; }  // ns::Box::operator<<
  template <class U> bool operator>>(U) { return sink; }  // ns::Box::operator>>
  KEEP bool operator>(int) { return sink; }  // ns::Box::operator>
  KEEP int operator<=>(char) { return sink; }  // ns::Box::operator<=>
  KEEP Box *operator->() { return this; }  // ns::Box::operator->
  KEEP int operator&() { return sink; }  // ns::Box::operator&
  KEEP operator const char *() const { return nullptr; }  // ns::Box::operator char const*
  KEEP operator List<T>() { return {}; }  // ns::Box::operator List
  KEEP static void operator delete[](void *) { sink = 3; }  // ns::Box::operator delete[]
  KEEP int explicitly(this Box const &) { return sink; }  // ns::Box::explicitly
};
template <class T> KEEP void (*pointer(T))(char) { return nullptr; }  // ns::pointer
template <class T> KEEP int (&array(T))[3] { static int all[3]; return all; }  // ns::array
template <int N> KEEP typename If<(N < 3), int>::type less() { return sink; }  // ns::less
template <class T> KEEP auto compared(T a) -> decltype(a > 1) { return sink; }  // ns::compared
[[gnu::abi_tag("v2")]] KEEP int tagged() { return sink; }  // ns::tagged
KEEP int my_operator(int) { return sink; }  // ns::my_operator
template <class T> KEEP int constrained(T v) requires(sizeof(T) > 2) && Small<T> {  // ns::constrained
  return [](auto x) __attribute__((noinline)) { return x + sink; }(v);  // ns::constrained::lambda::operator()
}
struct Outer {
  KEEP int method(int v) const {  // ns::Outer::method
    struct Local { KEEP static int inside(long) { return sink; } };  // ns::Outer::method::Local::inside
    return Local::inside(v) + [](int x) __attribute__((noinline)) { return x + sink; }(v);  // ns::Outer::method::lambda::operator()
  }
};
}
namespace {
KEEP int hidden(List<void(int), int[2]>) { return sink; }  // (anonymous namespace)::hidden
}

int main(int count, char **) {  // main
  ns::Box<List<int, void (*)(int)>> box;
  return (box < 1) + (box << 1) + (box >> 1) + !ns::pointer(1) + ns::array(1)[0] + ns::less<1>() + ns::compared(count) +
         ns::constrained(count) + ns::Outer{}.method(count);
}
