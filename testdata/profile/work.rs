// Spends its time in iterator adapters, which are all inlined. Usage: work ROUNDS
use std::hint::black_box;

#[inline(never)]
fn grind(steps: u64) -> u64 {
    (0..steps).map(|i| black_box(i).wrapping_mul(31)).fold(0, u64::wrapping_add)
}

fn main() {
    let rounds: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    black_box(grind(rounds * 10000));
}
