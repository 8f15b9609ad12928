// Panics in a thread of its own.
#[inline(never)]
fn pick(items: &[u32], index: usize) -> u32 {
    items[index] // @pick
}

fn main() {
    std::panic::set_hook(Box::new(|_| std::process::abort()));
    let index = std::env::args().count() + 5;
    let (go, wait) = std::sync::mpsc::channel();
    let worker = std::thread::spawn(move || wait.recv().map(|()| pick(&[1, 2], index) + 1));
    go.send(()).unwrap();
    println!("{}", worker.join().unwrap().unwrap());
}
