// A mark in a comment names a line for the tests.
#[inline(never)]
fn give_up() {
    panic!("on purpose"); // @panic
}

fn main() {
    give_up(); // @main
}
