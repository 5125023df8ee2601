fn main() {
    let sizes: Vec<i32> = std::env::args().skip(1).map(|word| word.parse().unwrap()).collect();
    let (count, capacity, senders) = (sizes[0], sizes[1], sizes[2]);
    let (sender, receiver) = std::sync::mpsc::sync_channel::<i32>(capacity as usize);
    for _ in 0..senders {
        let out = sender.clone();
        std::thread::spawn(move || (0..count).for_each(|n| out.send(n).unwrap()));
    }
    drop(sender);
    println!("{}", receiver.iter().map(i64::from).sum::<i64>());
}
