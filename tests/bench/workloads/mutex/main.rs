use std::sync::{Arc, Mutex};

fn main() {
    let n: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let total = Arc::new(Mutex::new(0i64));
    let shared = Arc::clone(&total);
    let task = std::thread::spawn(move || (0..n).for_each(|i| *shared.lock().unwrap() += i));
    task.join().unwrap();
    println!("{}", total.lock().unwrap());
}
